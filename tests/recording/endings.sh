#!/bin/bash
# However a run ends, its replay prints and exits alike.

# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

# ends_with STATUS ARGUMENT...
ends_with() {
    rm -f run.vrec
    record run.vrec "${@:2}"
    [[ $status == "$1" ]] || fail_command "expected the status $1"
    expect_same_replay run.vrec default interpreted
}

ends_with 0 Endings return
ends_with 42 Endings exit
ends_with 7 Endings halt
ends_with 1 Endings throw
ends_with 1 Absent
ends_with 0 -version
ends_with 1 -Djava.system.class.loader=Absent Endings return
ends_with 0 -verbose:class -XX:+FlightRecorder Endings return
JAVA_TOOL_OPTIONS=-Dunused ends_with 0 Endings return
ends_with 1 -Xmx16m Endings memory
ends_with 1 -Xmx16m -Xint Endings memory
ends_with 3 -Xmx16m -XX:+ExitOnOutOfMemoryError Endings memory

# The replay repeats what the VM said of its dump, but writes none.
ends_with 1 -XX:DumpPath=dumps/ Endings overflow
[[ $(find dumps -type f | wc -l) == 1 ]] || fail "expected the recorded run's dump alone"

# Nothing is lost in a kill.
mkfifo input output
"$VITRO" -XX:Record=killed.vrec -cp "$CLASSES/recording" Endings wait < input > output &
program=$!
exec {to}> input {from}< output
read -r began <&"$from"
read -r _ <&"$from"
kill -KILL "$program"
wait "$program" 2> /dev/null || true
exec {to}>&- {from}<&-
expect_partial_replay killed.vrec "$began"$'\nwaiting' 'was killed'
[[ $out == "$began"* ]] || fail_command "expected the first line"
