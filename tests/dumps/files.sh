#!/bin/bash
# A dump is private, replaces nothing, and its failure costs one message.
# shellcheck source=tests/dumps/common.sh
source "$(dirname "$0")/common.sh"

(umask 0 && overflow -Xss200k -- caught:direct)
[[ $(stat -c %a "$folder" "$folder"/*) == $'700\n600' ]] || fail "modes: $(ls -laR "$folder")"
zcat "$folder"/* | holds '.[0].format == "vitro-dump" and .[0].version == 2 and .[-1].record == "end"'

echo mine > "$scratch/taken"
ln -s "$scratch/target" "$scratch/taken.1"
overflow -Xss200k -XX:DumpPath="$scratch/taken" -- caught:direct caught:mutual
[[ ${dumps[*]} == "$scratch/taken.2 $scratch/taken.3" && $(< "$scratch/taken") == mine && ! -e $scratch/target ]] ||
    fail_briefly "taken names"

overflow -Xss200k -XX:DumpPath="$scratch/new földer/%p/" -- caught:direct
[[ ${dumps[0]} =~ /new\ földer/[0-9]+/vitro- && -f ${dumps[0]} ]] || fail_briefly "a new folder"

expect_one_complaint() {
    expect 0 0 "$1"
    [[ $out == $'caught\ncaught' && $(wc -l <<< "$err") == 1 ]] || fail_briefly "one message, and it goes on"
}
overflow -Xss200k -XX:DumpPath="$scratch/taken/below" -- caught:direct caught:mutual
expect_one_complaint 'Not a directory'

# on_tmpfs OPTIONS COMMAND...: with a file system of its own as the dump folder, which it then lists.
on_tmpfs() {
    mkdir -p "$folder"
    # shellcheck disable=SC2016
    capture unshare --map-root-user --mount sh -c \
        'mount -t tmpfs -o "$1" tmpfs "$0" && shift && "$@" && ls -A "$0"' "$folder" "$@"
    dumps=()
}
# Containers and some kernels allow no namespaces. There the limit below has to stand in.
on_tmpfs size=64k true
if ((status == 0)); then
    program=("$VITRO" -Xss200k -cp "$CLASSES/dumps" Overflows caught:direct caught:mutual)
    on_tmpfs size=64k "${program[@]}"
    expect_one_complaint 'No space left on device'
    on_tmpfs ro "${program[@]}"
    expect_one_complaint 'Read-only file system'
else
    echo "A full and a read-only file system were not tried: $err"
fi

(
    ulimit -f 8
    overflow -Xss200k -- caught:direct caught:mutual
    expect_one_complaint 'File too large'
    overflow -Xss200k -XX:DumpLimit=1 -XX:MaxJavaStackTraceDepth=9 -- caught:direct caught:mutual direct
    expect 1 0 'File too large' 'Cycle of 1 frame'
    [[ $(grep -c '^vitro:' <<< "$err") == 1 ]] || fail_briefly "one message, also past the limit"
    [[ -z $(ls -A "$folder") ]] || fail "a partial file is left"
)

# with_old_dumps NAME:SIZE...: runs the program beside these files, oldest first, and sets $left.
with_old_dumps() {
    local file age=$#
    rm -rf "$folder" && mkdir -p "$folder"
    for file; do
        truncate -s "${file#*:}" "$folder/${file%:*}"
        touch -d "$((age--)) hours ago" "$folder/${file%:*}"
    done
    capture "$VITRO" -Xss200k -cp "$CLASSES/dumps" Overflows caught:direct caught:mutual
    left=$(for file; do [[ ! -e $folder/${file%:*} ]] || echo "${file%:*}"; done | xargs)
}

# Old dumps make room, and each is named; nothing else in the folder does.
kept=(keep.vdump vitro-1-1-KEEP.vdump vitro-1.vdump vitro-1-1.vdump.bak vitro-2024-01-05.vdump)
with_old_dumps "${kept[@]/%/:2G}" vitro-1-1.vdump:2G vitro-1-1.2.vdump:2G
[[ $left == "${kept[*]}" && $(grep -c "removed the old dump $folder/vitro-1-1" <<< "$err") == 2 ]] ||
    fail_briefly "pruning left $left"

# What a process writes does not count against the dumps of others.
with_old_dumps vitro-1-1.vdump:$((2 ** 30 - 1))
[[ $left == vitro-1-1.vdump && $err != *removed* ]] || fail_briefly "pushed out"

# Nor does a process that has filled the folder keep its dumps at the cost of older ones.
with_old_dumps vitro-1-1.vdump:1M vitro-2-1.vdump:1M vitro-3-{1,2,3}.vdump:400M
[[ $left == 'vitro-1-1.vdump vitro-2-1.vdump vitro-3-2.vdump vitro-3-3.vdump' ]] || fail "left $left"
