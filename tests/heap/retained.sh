#!/bin/bash
# [SEED]: retained sizes in random graphs are those found by brute force, live and in a dump.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

commands=()
for node in {0..179}; do
    commands+=(-ex "heap retained limit 0 Tangle.nodes[$node].referent")
done
"$VDB" --batch --json -ex 'break Tangle.stop' -ex run "${commands[@]}" -ex 'dump /full tangle.vdump' \
    -cp "$CLASSES/heap" Tangle "${1:-1}" > live
"$VDB" --batch --json --core tangle.vdump "${commands[@]}" > dump
jq -j 'select(.stream == "stdout").text' live > expected
[[ $(sort -u expected | wc -l) -gt 10 ]] || fail "the graphs are too plain"
for run in live dump; do
    jq 'select(.result.holders).result.count' $run | diff expected - || fail "the $run sizes differ"
done
