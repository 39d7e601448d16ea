#!/bin/bash
# Each kind of recursion gets its dump and its report.
# shellcheck disable=SC2016 # A $ in single quotes is for vdb or Java.
# shellcheck source=tests/dumps/common.sh
source "$(dirname "$0")/common.sh"

overflow -- direct
expect 1 1 'Exception in thread "main" java.lang.StackOverflowError' 'Cycle of 1 frame' 'do not repeat'
core "${dumps[0]}" 'backtrace -2' 'print n + 3 == $depth' 'print $exception' | holds '
    .[0].result.depth > 10000 and [.[0].result.frames[].method] == ["run", "main"] and
    .[1].result.value and .[2].result.type == "java.lang.StackOverflowError"'
report=$(sed -n '/^Thread "main"/,/The arguments/p' <<< "$err")
with_values=$(core last 'info overflow' | jq -r .result.text)
[[ $with_values == *'direct(n = 0, total = 0, label = "go")'* ]] || fail "vdb shows the values"
[[ $(grep -v ' turn (frame' <<< "$with_values") == "$report" ]] || fail "the reports differ"

overflow -Xss200k -- mutual
expect 1 1 'Overflows.load (Overflows.java:' 'Cycle of 2 frames' 'repeat every 3 turns'

# It wraps the error at each level, and so allocates too much for the usual stress.
overflow -Xss200k -XX:CollectEvery=50000 -- reflective
expect 1 1 'Overflows.reflective' 'java.lang.reflect.Method.invoke' 'repeat every turn'

overflow -Xss200k -- lambda
expect 1 1 'Cycle of 2 frames' 'lambda$run$' 'do not repeat'

overflow -Xss200k -- toString
expect 1 1 'Overflows$Node.toString' 'repeat every 2 turns'

overflow -Xss200k -- irregular
expect 1 1 'no fixed order' 'Overflows.irregular' 'Overflows.detour'
(($(sed -n '/^Thread "main"/,$p' <<< "$err" | wc -l) <= 24)) || fail_briefly "over one screen"

# The recursion lies deep in the library, many frames from both the program and its start.
overflow -Xss200k -- library
nearest=$(grep -n 'the nearest frame' "$ROOT/tests/dumps/Overflows.java" | cut -d: -f1)
expect 1 1 'java.util.ArrayList.hashCode' "more"$'\n'"    Overflows.hashItself (Overflows.java:$nearest)"

overflow -Xss200k -- threads
expect 0 1
core "${dumps[0]}" 'print label' | holds '.[0].result.value | startswith("worker-")'

overflow -Xss200k -Xmx8m -- caught:full
expect 0 1
core "${dumps[0]}" 'print label' 'print kept' | holds '.[0].result.value == "full" and .[1].result.id'

overflow -Xss200k -Xcomp -- mutual
expect 1 1 'repeat every 3 turns'

# The manual's example.
capture "$VITRO" -Xss200k -cp "$CLASSES/dumps" Config
[[ $err == *'Config.lookup'*'repeat every 2 turns'* ]] || fail_briefly "Config's report"
core last 'up 1000000' down 'print settings["home"]' | holds '.[2].result.value == "$data"'
