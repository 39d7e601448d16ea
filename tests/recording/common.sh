# shellcheck shell=bash
# For the tests of recordings, which run in $scratch.

# shellcheck source=tests/support/check.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/check.sh"
cd "$scratch"

# The status of a replay that cannot reach its program's exit.
# shellcheck disable=SC2034
HALTED=65

# record FILE ARGUMENT...: runs one of this folder's programs, and sets $recorded besides what
# `capture` sets. RECORDER may name another vitro.
record() {
    capture "${RECORDER:-$VITRO}" -XX:Record="$1" -cp "$CLASSES/recording" "${@:2}"
    recorded="$out"$'\n'"$err"$'\n'"status $status"
    [[ -f $1 ]] || fail_command "expected a recording"
}

# expect_same_replay FILE [MODE...]: it prints and exits as the last run that was recorded.
expect_same_replay() {
    local mode modes=("${@:2}")
    for mode in "${modes[@]:-default}"; do
        # shellcheck disable=SC2046
        capture "$VITRO" $(mode_options "$mode" 20011) -XX:Replay="$1"
        [[ "$out"$'\n'"$err"$'\n'"status $status" == "$recorded" ]] ||
            fail_command "the recorded run gave: $recorded"
    done
}

# expect_partial_replay FILE OUTPUT REASON: it prints a start of OUTPUT, and one line with REASON.
expect_partial_replay() {
    capture "$VITRO" -XX:Replay="$1"
    [[ $status == "$HALTED" && $2 == "$out"* && $err == "vitro: the replay stops at tick "*"$3"* &&
        $err != *$'\n'* ]] || fail_command "expected a replay that stops with: $3"
}

# expect_replay_alone FILE: it replays without the JDK, and touches nothing. It leaves a `trace`.
expect_replay_alone() {
    capture strace -f -qq -o trace -e trace=%file,%network,%process "$VITRO" -XX:Replay="$1"
    [[ "$out"$'\n'"$err"$'\n'"status $status" == "$recorded" ]] || fail_command "expected: $recorded"
    grep -q "open.*$1" trace || fail "expected a trace of the replay's system calls"
    ! grep -F -e "$JAVA_HOME" -e /jdk trace || fail "the replay looked for the JDK"
    sed -i '\|"/proc/self/|d' trace # naming a thread writes there
    ! grep -E 'O_WRONLY|O_RDWR|O_CREAT|^[0-9]+ +(mkdir|unlink|rename|link|symlink|socket|connect|v?fork)' trace ||
        fail "the replay touched the outside"
    [[ $(grep -c execve trace) == 1 ]] || fail "the replay started a process"
}
