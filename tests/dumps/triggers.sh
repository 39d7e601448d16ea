#!/bin/bash
# Which errors write a dump, and how many.
# shellcheck source=tests/dumps/common.sh
source "$(dirname "$0")/common.sh"

overflow -Xss200k -- caught:direct caught:direct caught:mutual caught:direct caught:mutual
expect 0 2
[[ $out == $'caught\ncaught\ncaught\ncaught\ncaught' && $(wc -l <<< "$err") == 2 ]] || fail_briefly "one line each"

overflow -Xss200k -XX:DumpLimit=1 -- caught:direct caught:mutual caught:lambda
expect 0 1 'limit of 1'
[[ $(wc -l <<< "$err") == 2 ]] || fail_briefly "the limit is announced once"

# An uncaught overflow has its own dump, taken at the throw, past the limit and when it is wrapped.
overflow -Xss200k -XX:DumpLimit=1 -- caught:mutual rethrown
expect 1 2 'Cycle of 1 frame'
core "${dumps[1]}" 'print label' | holds '.[0].result.value == "again"'
overflow -Xss200k -XX:DumpLimit=0 -- direct
expect 1 1

# And when its handler ends the process.
overflow -Xss200k -- exiting caught:mutual direct
expect 3 2
overflow -Xss200k -- exiting threads
expect 3 1
overflow -XX:DumpOn=uncaught -- exiting first
expect 3 1 'IllegalArgumentException dumped'

# An error that recurs has one dump and one report, caught or not, within the limit or past it.
count() { grep -c "$1" <<< "$err"; }
for limit in 0 4; do
    overflow -Xss200k -XX:DumpLimit=$limit -XX:MaxJavaStackTraceDepth=3 -- requests
    expect 0 1 "the same error has a dump already: ${dumps[0]}"
    [[ $(count 'frames deep') == 1 && $(count 'a dump already') == 29 ]] || fail_briefly "one report"
    overflow -Xss200k -XX:DumpLimit=$limit -XX:MaxJavaStackTraceDepth=3 -- storing
    expect 0 1
done
overflow -Xss200k -- caught:direct direct
expect 1 1 "vdb --core ${dumps[0]}"
overflow -Xss200k -- caught:irregular caught:irregular caught:reflective caught:reflective irregular
expect 1 2
overflow -XX:DumpOn=uncaught -- failing second
expect 1 2 'NumberFormatException dumped' 'IllegalArgumentException dumped'

overflow -Xss200k -XX:DumpOn=none -- direct
expect 1 0
[[ ! -e $folder && $err != *Cycle* ]] || fail_briefly "none leaves no trace"

overflow -Xmx16m -- memory
expect 1 0
overflow -Xmx16m -XX:DumpOn=oom -- memory
expect 1 1 'OutOfMemoryError dumped'
core "${dumps[0]}" 'backtrace' | holds 'any(.[0].result.frames[]; .method == "run")'

# The heap stays full while the thread ends, which is no further error.
overflow -Xmx8m -XX:CollectEvery=0 -XX:DumpOn=oom -- exhausted
expect 1 1

overflow -XX:DumpOn=uncaught -- caught:first second
expect 1 1 'IllegalArgumentException dumped'
core "${dumps[0]}" 'print kind + local' | holds '.[0].result.value == "second42"'

overflow -XX:DumpOn=overflow,java.lang.IllegalArgumentException -- caught:first caught:second
expect 0 1
core "${dumps[0]}" 'print kind' | holds '.[0].result.value == "first"'

overflow -XX:DumpOn=overflw -- direct
expect 1 0 'not "overflw"'
