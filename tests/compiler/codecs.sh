#!/bin/bash
# Digests, ciphers and Base64 give the published test vectors, and HotSpot's results on random
# inputs. They do so without Nettle too. emulated.sh takes the processor's instructions away.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

program=(-cp "$CLASSES/compiler" Codecs 400)
answer=$("$JAVA" "${program[@]}")

expect_output "$answer" "$VITRO" -Xbatch -XX:+PrintIntrinsics "${program[@]}"
for method in MD5.implCompress0 SHA.implCompress0 SHA2.implCompress0 SHA5.implCompress0 \
    implECB{En,De}crypt CipherBlockChaining.impl{En,De}crypt implCrypt processBlocks {en,de}codeBlock; do
    [[ $err == *"$method("* ]] || fail "$method was not replaced"
done

for name in libnettle.so.{8..12}; do
    : > "$scratch/$name"
done
LD_LIBRARY_PATH=$scratch expect_output "$answer" "$VITRO" -Xbatch -XX:+PrintIntrinsics "${program[@]}"
[[ $err != *implCompress0\(* ]] || fail "a digest was replaced without its library"
