#!/bin/bash
# A dump answers as the live stop did.
# shellcheck disable=SC2016 # A $ in single quotes is for vdb or Java.
# shellcheck source=tests/dumps/common.sh
source "$(dirname "$0")/common.sh"

commands=('backtrace full 3' 'backtrace -5' 'info overflow' 'info frame' 'info locks' 'frame 1'
    'info slots' 'info operands' 'disassemble' 'up 1000000' 'down 2' 'info locals' 'info scope'
    'print settings["sizes"][2]' 'info object settings' 'print $age(odd)' 'info class Overflows'
    'info constants Overflows' 'print Overflows.LOCK')
printf '%s\n' 'catch throw java.lang.StackOverflowError' run "dump $scratch/asked" "${commands[@]}" |
    timeout 60 "$VDB" -nx --json -- -Xss200k -cp "$CLASSES/dumps" Overflows mutual |
    replies | tail -n +4 > "$scratch/live"
holds "length == ${#commands[@]} and all(.ok)" < "$scratch/live"
for dump in "$scratch/asked" last; do
    core "$dump" "${commands[@]}" | diff "$scratch/live" - || fail "$dump differs from the live stop"
done

# Every later version must open this, with neither the program nor a JDK.
JAVA_HOME=/nowhere core "$fixture" 'info overflow' 'up 1000000' 'down 2' 'info locals' 'print settings' \
    'print ratio' 'disassemble' 'heap' 'heap histogram' 'print settings.toString()' 'continue' | holds '
    .[0].result.period == 3 and [.[0].result.lead_in[].method] == ["main", "run", "load"] and
    [.[3].result.variables[1, 2, 3].text | sub("#[0-9]+"; "")] == ["NaN", "\"nul\\u0000 lone\\ud800\"",
        "long[] (length 2) {-9223372036854775808, 9223372036854775807}"] and
    (.[4].result.text | test("\"sizes\" -> .*1, 2, 3")) and .[5].result.value == 0.1 and .[6].ok and
    (.[7].result.spaces | length) == 5 and (.[8].error | test("DumpFullHeap")) and
    (.[9].error | test("dump")) and (.[10].error | test("dump"))'

# Nothing is lost of a NaN or a name, and jq reads it all.
overflow -Xss200k -- odd
zcat "${dumps[0]}" | jq -r .record | tail -n 1 | grep -qx end || fail "jq stops early"
core last 'frame -3' 'print/x '{signed,rounded,payload} 'info threads' | holds '
    [.[1:4][].result.text] == ["0xffc00001", "0x15ae43fd", "0xfff8000000000123"] and
    .[4].result.threads[0].name == "lone<d800>beef \ufffdd800 nul\u0000 \ud83d\ude00"'

# Constants need no use by the program.
core last 'print '{Long.MAX_VALUE,Short.MIN_VALUE,Unused.LIMIT,java.nio.file.AccessMode.READ} | holds '
    [.[:3][].result.value] == ["9223372036854775807", -32768, 1] and (.[3].error | test("AccessMode is not among"))'

# Past the budget an object keeps its id and type.
overflow -Xss200k -Xmx256m -- large
core last 'up 1000000' 'down 2' 'print first[8 << 20]' 'print first[(9 << 20) - 1]' 'print second.next.name' | holds '
    .[2].result.value == "0" and (.[3].error | test("[Ll]eft out")) and .[4].result.value == "n1"'

# A huge map leaves room for the contents of its first entries.
overflow -Xss200k -Xmx256m -XX:CollectEvery=0 -- cache
core last 'frame -3' 'print first.get('{7,60000,900000}')' | holds '
    [.[1:3][].result.value] == ["v7", "v60000"] and (.[3].error | test("[Ll]eft out"))'

overflow -Xss200k -XX:+DumpFullHeap -- leak
core last 'heap histogram' 'heap path kept[0]' 'heap referrers kept[0]' "heap export $scratch/heap.hprof" | holds '
    (.[0].result.classes[] | select(.class == "Overflows$Node") | .count) == 2 and
    (.[1].result.root.text | test("Overflows.kept")) and [.[1].result.path[1:][].via] == ["elementData", "0"] and
    .[2].ok and .[3].ok'
[[ $(head -c 18 "$scratch/heap.hprof") == 'JAVA PROFILE 1.0.2' ]] || fail "no HPROF file"

# A refused definition leaves a mirror without a class in the heap.
overflow -Xss200k -XX:+DumpFullHeap -XX:CollectEvery=0 -- caught:redefining direct
capture "$VDB" -nx --batch --core "${dumps[0]}" -ex 'heap histogram'
[[ $status == 0 && $out$err != *incomplete* ]] || fail_command "the dump does not open whole"
