#!/bin/bash
# Arithmetic on constants gives the very bits that the interpreter does.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

program=(-cp "$CLASSES/compiler" Folds 150)
expected=$("$VITRO" -Xint "${program[@]}")
expect_output "$expected" "$VITRO" -Xbatch -XX:+VerifyGraphs -XX:+PrintCompilation "${program[@]}"
(($(grep -c 'compiled Folds[$]Formulas.*applyAsLong' <<< "$err") >= 150)) || fail "not compiled"
# Java leaves the bits of a NaN open, and later HotSpots give others.
((RELEASE > 17)) || expect_output "$expected" "$JAVA" -Xint "${program[@]}"
