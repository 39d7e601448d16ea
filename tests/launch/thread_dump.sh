#!/bin/bash
# SIGQUIT and jstack give the threads, their locks and their deadlock, jmap gives the heap, and
# the program goes on.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

coproc program { exec "$VITRO" -cp "$CLASSES/launch" Deadlock; }
process=$!
exec {output}<&"${program[0]}" {input}>&"${program[1]}"
trap 'kill -KILL $process 2> /dev/null || true; rm -rf "$scratch"' EXIT

read -r -t 60 -u "$output" _
kill -QUIT $process
while IFS= read -r -t 60 -u "$output" line && [[ $line != 'Found 1 deadlock.' ]]; do
    echo "$line"
done > dump
expect_mention 'Found 1 deadlock.' "${JAVA%java}jstack" $process
expect_mention Vitro "${JAVA%java}jcmd" $process VM.version
expect_mention created "${JAVA%java}jmap" -dump:live,file=first.hprof $process
expect_mention created "${JAVA%java}jcmd" $process GC.heap_dump -all "$PWD/second.hprof"
expect_output 'JAVA PROFILE 1.0.2' head -c 18 first.hprof
expect_output 'JAVA PROFILE 1.0.2' head -c 18 second.hprof
capture "${JAVA%java}jcmd" $process GC.heap_dump first.hprof
[[ $out$err == *'File exists'* ]] || fail_command "expected the reason for the refusal"
if ((RELEASE >= 21)); then
    expect_mention Created "${JAVA%java}jcmd" $process Thread.dump_to_file "$PWD/threads.txt"
    expect_mention '"first"' cat threads.txt
    expect_mention 'exists' "${JAVA%java}jcmd" $process Thread.dump_to_file "$PWD/threads.txt"
fi
echo >&"$input"
wait $process
[[ ! -e /tmp/.java_pid$process ]] || fail "the attach socket outlives its process"

while IFS= read -r pattern; do
    grep -qE -- "$pattern" dump || fail "no line matches $pattern in: $(< dump)"
done << 'END'
^"main" #[13] (\[[0-9]+\] )?prio=5 .* runnable
^   java.lang.Thread.State: BLOCKED \(on object monitor\)$
at java.util.concurrent.locks.LockSupport.park\(java.base@[0-9][^/]*/LockSupport.java:[0-9]+\)$
at Deadlock.lambda\$main\$0\(Deadlock.java:9\)$
- locked <0x[0-9a-f]{16}> \(a java.lang.Class for Deadlock\)$
- waiting to lock <0x[0-9a-f]{16}> \(a java.lang.Class for Deadlock\)$
- parking to wait for  <0x[0-9a-f]{16}> \(a java.util.concurrent.locks.ReentrantLock
^Found one Java-level deadlock:$
^  which is held by "first"$
^  which is held by "second\\(u001b|033)\[2J\\n"$
END

# Two threads wait for each other's classes.
coproc classes { exec "$VITRO" -cp "$CLASSES/transcripts" Waits classes linger; }
process=$!
read -r -t 60 -u "${classes[0]}" _
# shellcheck disable=SC2016
for text in '- waiting on the Class initialization monitor for Waits$Parent' \
    $'the initialization of Waits$Child,\n  which is run by "child"' 'Found 1 deadlock.'; do
    expect_mention "$text" "${JAVA%java}jstack" $process
done
echo >&"${classes[1]}"
wait $process
