#!/bin/bash
# Under qemu-user there is compiled code, and on a processor that lacks an extension one notice.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

program=(-Xmx64m -Xbatch -cp "$CLASSES/compiler")
answer=$("$VITRO" -Xint "${program[@]}" Passes)
export QEMU_LD_PREFIX=/

expect_output "$answer" qemu-x86_64 -cpu max "$VITRO" -XX:+PrintCompilation "${program[@]}" Passes
[[ $err == *"compiled Passes."* && $err != *slowly* ]] || fail_command "expected compiled code"

# New code takes the place of freed code, of which the emulator must run no old translation.
expect_output "$("$VITRO" -Xint "${program[@]}" Folds 12)" \
    qemu-x86_64 -cpu max "$VITRO" "${program[@]}" Folds 12

# Without the instructions for AES, SHA and carry-less products, the library's own ciphers run.
expect_output "$("$JAVA" -cp "$CLASSES/compiler" Codecs 140)" qemu-x86_64 -cpu max,-aes,-vaes,-pclmulqdq,-sha-ni \
    "$VITRO" -XX:+PrintIntrinsics "${program[@]}" Codecs 140
[[ $err == *implCompress0\(* && $err != *'intrinsic com/sun/crypto'* ]] ||
    fail_command "expected intrinsics for digests, and none for ciphers"

# Signal handlers work too: a write to a pipe that nobody reads is survived.
exec {unread}> >(true)
wait $!
timeout -s KILL 120 qemu-x86_64 -cpu max "$VITRO" -version 2>&"$unread" || fail "SIGPIPE was fatal"

for lack in qemu64:SSE4.2 max,-popcnt:POPCNT Nehalem:AVX max,-avx2:AVX2 max,-fma:FMA \
    max,-bmi1,-bmi2:BMI1 max,-bmi2:BMI2 max,-abm:LZCNT; do
    expect_output "$answer" qemu-x86_64 -cpu "${lack%:*}" "$VITRO" "${program[@]}" Passes
    [[ $(grep -c "without the compiler: this processor lacks ${lack#*:} " <<< "$err") == 1 ]] ||
        fail_command "expected one notice"
done
