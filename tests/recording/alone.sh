#!/bin/bash
# A replay needs neither a JDK nor the program's files, and touches nothing outside.

# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

cp -r "$CLASSES/recording" classes
record run.vrec -cp classes -Xmx32m Values
rm -r classes

capture strace -f -qq -o trace -e trace=%file,%network,%process "$VITRO" -XX:Replay=run.vrec
[[ "$out"$'\n'"$err"$'\n'"status $status" == "$recorded" ]] || fail_command "expected: $recorded"
grep -q 'open.*run.vrec' trace || fail "expected a trace of the replay's system calls"
! grep -F -e "$JAVA_HOME" -e /jdk -e classes trace || fail "the replay looked for the JDK or the program"
sed -i '\|"/proc/self/|d' trace # naming a thread writes there
! grep -E 'O_WRONLY|O_RDWR|O_CREAT|^[0-9]+ +(mkdir|unlink|rename|link|symlink|socket|connect|v?fork)' trace ||
    fail "the replay touched the outside"
[[ $(grep -c execve trace) == 1 ]] || fail "the replay started a process"
