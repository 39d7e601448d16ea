#!/bin/bash
# Usage: code.sh FIRST_SEED CLASSES CALLS
# Generated code gives HotSpot's results in every tier, and the interpreter's frames: the same
# offsets, slots, operands and monitors. HotSpot cannot judge those, for it drops dead values.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

program=(--add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
    --add-opens java.base/java.lang=ALL-UNNAMED -cp "$CLASSES/programs-classfiles" RandomCode "$@")

"$JAVA" -Xint "${program[@]}" 2> /dev/null | cut -d ' ' -f 1,2 > "$scratch/results"
"$VITRO" -Xint "${program[@]}" frames > "$scratch/frames" 2> /dev/null
cut -d ' ' -f 1,2 "$scratch/frames" | diff "$scratch/results" - || fail "the interpreter's results differ"

for tier in -Xbatch -Xcomp '-Xbatch -XX:+DeoptimizeALot' '-Xbatch -XX:CollectEvery=997'; do
    read -ra options <<< "$tier"
    capture "$VITRO" -XX:+UseCompiler -XX:+VerifyGraphs "${options[@]}" "${program[@]}" frames
    diff "$scratch/frames" - <<< "$out" || fail "results or frames differ with $tier: $err"
    [[ $status == 0 && ($err == [1-9]* || $tier == *Deoptimize*) ]] || fail "with $tier: $err"
done
