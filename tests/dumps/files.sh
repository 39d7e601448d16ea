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

# Old dumps make room, but nothing else in the folder does.
mkdir -p "$folder"
truncate -s 2G "$folder"/{vitro-1-1.vdump,keep.vdump}
capture "$VITRO" -Xss200k -cp "$CLASSES/dumps" Overflows caught:direct
[[ ! -e $folder/vitro-1-1.vdump && -e $folder/keep.vdump ]] || fail "pruning: $(ls "$folder")"
