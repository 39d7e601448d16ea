#!/bin/bash
# Each row of the intrinsic table names a method of this JDK. Each expander fires, and gives the
# very bits that the interpreter does.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

"$BUILD/tests/bin/intrinsic-rows" > "$scratch/rows"
program=(--add-exports java.base/jdk.internal.misc=ALL-UNNAMED
    -cp "$CLASSES/compiler" Intrinsics "$scratch/rows")

"$VITRO" -Xint "${program[@]}" > "$scratch/interpreted"
"$VITRO" -Xbatch -XX:+VerifyGraphs -XX:+PrintIntrinsics "${program[@]}" \
    > "$scratch/compiled" 2> "$scratch/log" || fail "$(grep -v '^\[jit\]' "$scratch/log")"
diff "$scratch"/{interpreted,compiled} || fail "the tiers differ"

sed -n 's|^\[jit\] intrinsic \(.*\) in .*/Caller\..*|\1|p' "$scratch/log" | sort -u > "$scratch/fired"
cut -d ' ' -f 1 "$scratch/compiled" | sort -u > "$scratch/called"
[[ -s $scratch/called ]] || fail "no intrinsic was called"
silent=$(comm -13 "$scratch"/{fired,called})
[[ -z $silent ]] || fail "these did not fire: $silent"

# Both tiers could be wrong alike, so the special cases that Java defines are checked too.
expect_as_hotspot -cp "$CLASSES/compiler" Powers
