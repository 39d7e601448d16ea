#!/bin/bash
# Packed frames, locks and objects read as they were.
# shellcheck disable=SC2016 # A $ in single quotes is for vdb or Java.
# shellcheck source=tests/dumps/common.sh
source "$(dirname "$0")/common.sh"

# has_packed FILE KIND...
has_packed() {
    local kind
    for kind in "${@:2}"; do
        zgrep -q "^{\"record\":\"$kind\".*\"packed\":" "$1" || fail "no $kind are packed in $1"
    done
}

# Every frame, with values of every kind, beside the live stop's. Frames that keep
# deoptimising would overflow too soon.
commands=('set fold off' 'backtrace full' 'info locks' 'frame 2000' 'info frame' 'info operands')
printf '%s\n' 'catch throw java.lang.StackOverflowError' run "${commands[@]}" |
    timeout 100 "$VDB" -nx --json -- -Xss700k -XX:-DeoptimizeALot -cp "$CLASSES/dumps" Overflows varied |
    replies | tail -n +3 > "$scratch/live"
holds "length == ${#commands[@]} and all(.ok) and (.[1].result.frames | length) > 5000" < "$scratch/live"
has_packed "$folder"/* frames locks objects
core last "${commands[@]}" | cmp "$scratch/live" - || fail "the dump differs from the live stop"

# Every later version must open this, and the manual's jq program must read it.
has_packed "$packed_fixture" frames locks objects
core "$packed_fixture" 'info overflow' 'frame -2004' 'print n' 'print ratio' 'print part == 1f / n' \
    'print hash == ((1L << 63) + 1500) * 6364136223846793005L + 1' 'print node.name' 'info frame' | holds '
    .[0].result.count == 1544 and [.[2:7][].result.value] == [1502, -1515, true, true, "n0"] and .[7].ok'
zcat "$packed_fixture" | jq -c -f "$ROOT/docs/examples/frames.jq" |
    holds '[.[] | select(.[1] == "Overflows.varied")[3]] | reverse == [range(1; 4633)]'

# More objects than a dump keeps.
overflow -Xss200k -Xmx256m -XX:CollectEvery=0 -- crowded
has_packed "${dumps[0]}" objects outlines
core last 'frame -3' 'print first[100001].'{number,half,next} 'info object first[100001]' 'print first[2999999]' |
    holds '[.[1:4][].result.value] == [-100001, 50000.5, "crowded"] and .[4].result.size == 32 and
    (.[5].result | .type == "Overflows$Link" and .id and (.text | test("left out")))'
