#!/bin/bash
# A debugger that comes late cannot change a run that is being recorded. In the past, vdb says why
# an object is absent, and it steps back from the very end.

# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

mkfifo input output
"$VITRO" -XX:Record=run.vrec -cp "$CLASSES/recording" Endings wait < input > output &
program=$!
exec {to}> input {from}< output
read -r _ <&"$from"
read -r _ <&"$from"
for _ in first second; do
    capture "$VDB" --batch --attach "$program" -ex backtrace
    [[ $status != 0 && $out$err == *'could spoil'*'vdb --replay'* && $out != *'#0'* ]] ||
        fail_command "expected a refusal"
done
capture "$VDB" --batch --replay run.vrec -ex run -ex backtrace
[[ $status == 0 && $out == *Endings.main* ]] || fail_command "expected the run so far"
kill -KILL "$program"
wait "$program" 2> /dev/null || true
exec {to}>&- {from}<&-

for option in onjcmd=y onuncaught=y,launch=true onthrow=java.lang.Error,launch=true; do
    capture "$VITRO" -XX:Record=late.vrec -cp "$CLASSES/recording" \
        "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=unix:door,$option" Endings return
    [[ $status == 1 && $err == *'cannot be used with a recording'* ]] || fail_command "expected a refusal"
done

# shellcheck disable=SC2016
capture "$VDB" --batch --replay run.vrec -ex 'break Endings.main' -ex run -ex 'print arguments' \
    -ex 'goto start' -ex 'print $1[0]'
[[ $out$err == *'No such object: at this time it is yet to be created'* ]] ||
    fail_command "expected the cause"

# Its last ticks have more instructions than a trace notes before it leaps ahead.
record absent.vrec Absent
capture "$VDB" --batch --replay absent.vrec -ex run -ex reverse-step
[[ $status == 0 && $out == *'Shutdown.halt@'* && $out$err != *failed* ]] ||
    fail_command "expected a step back from the end"
