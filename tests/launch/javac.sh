#!/bin/bash
# javac, through many collections of a small heap, writes the same class files as on HotSpot.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

sources=("$ROOT"/tests/bench/kernels/*.java "$ROOT"/tests/launch/{java,agent}/*.java)
"$JAVAC" -J-XX:TieredStopAtLevel=1 -g -encoding UTF-8 -d expected "${sources[@]}"
capture "$JAVAC" -J-XXaltjvm="$BUILD/lib/vitro" -J-Xmx64m -J-Xmn4m -J-verbose:gc -J-showversion \
    -g -encoding UTF-8 -d actual "${sources[@]}"
[[ $status == 0 && $err == *Vitro* ]] || fail_command "javac did not finish on Vitro"
(($(grep -c 'M->\|K->' <<< "$out") >= 10)) || fail_command "expected many collections"
diff -r expected actual
