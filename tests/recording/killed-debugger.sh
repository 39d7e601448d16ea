#!/bin/bash
# Killing vdb in the past leaves no process and no file, in a replay and in a live run.
# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

program=(-cp "$CLASSES/jdwp-programs" Rewind)
"$VITRO" -XX:Record=run.vrec "${program[@]}" > /dev/null
mkdir home
mkfifo input output

# A live run's front is nobody's child, so its processes are known by their environment.
marked_processes() {
    grep -lsxzF "TMPDIR=$scratch/home" /proc/[0-9]*/environ | cut -d/ -f3 || true
}

# kill_in_the_past FIRST-COMMAND ARGUMENT...
kill_in_the_past() {
    TMPDIR=$scratch/home XDG_STATE_HOME=$scratch/home XDG_RUNTIME_DIR=$scratch/home \
        "$VDB" --batch "${@:2}" < input > output &
    local vdb=$! line pid pids
    disown
    exec 3> input 4< output
    printf '%s\n' "$1" 'break Rewind.square' run reverse-finish 'print square(5)' >&3
    while read -r line <&4 || fail "vdb has ended"; [[ $line != *'= 25' ]]; do :; done
    mapfile -t pids < <(marked_processes)
    ((${#pids[@]} >= 5)) || fail "expected vdb, a front, a checkpoint, the present and its copy"
    kill -KILL "$vdb"
    for pid in "${pids[@]}"; do
        while grep -qsxzF "TMPDIR=$scratch/home" "/proc/$pid/environ"; do :; done
    done
    exec 3>&- 4<&-
    [[ -z $(marked_processes) && -z $(find home -type f) ]] || fail "left: $(marked_processes; find home -type f)"
}

kill_in_the_past 'echo replaying' --replay run.vrec
kill_in_the_past record "${program[@]}"
