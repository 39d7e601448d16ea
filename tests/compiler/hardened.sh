#!/bin/bash
# A hardened service gets compiled code. Where that is impossible, Vitro says so once.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

program=(-Xbatch -cp "$CLASSES/compiler" Passes)
answer=$("$VITRO" -Xint "${program[@]}")

expect_output "$answer" "$BUILD/tests/bin/hardened" no-gain "$VITRO" -XX:+PrintCompilation "${program[@]}"
[[ $err == *"compiled Passes."* && $err != *slowly* ]] || fail_command "expected compiled code"

expect_output "$answer" "$BUILD/tests/bin/hardened" no-shared "$VITRO" "${program[@]}"
[[ $err == "vitro: running slowly, without the compiler: no executable memory"* && $err != *$'\n'* ]] ||
    fail_command "expected one notice"

expect_output "$answer" "$BUILD/tests/bin/hardened" no-shared "$VITRO" -Xint "${program[@]}"
[[ -z $err ]] || fail_command "expected no notice"
