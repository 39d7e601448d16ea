#!/bin/bash
# Fails each system call that a run makes, one place in the VM at a time: from its first call on, from
# its middle one and at its last. The VM must then do its work, or end with a message.
# It must never crash, hang or give a wrong value.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

export LIMIT=60 VDB JAVA
preload=(env LD_PRELOAD=libfailing.so LD_LIBRARY_PATH="$BUILD/tests/lib")
vitro=("${preload[@]}" "$VITRO" -XX:MaxRAM=256m -cp "$CLASSES/system")

# A call that the VM comes to use must be added to failing.c, or to the list of those that cannot fail
# with valid arguments.
check_that_all_are_known() {
    local infallible='alarm|clock_gettime|exit|geteuid|getpid|gettid|pause|sched_yield|sigaction|time'
    local unknown
    unknown=$(comm -23 <(comm -12 <(system_calls) <(symbols -u "$BUILD/lib/vitro/libjvm.so" "$VITRO")) \
        <(symbols --defined-only "$BUILD/tests/lib/libfailing.so") | grep -vxE "$infallible" || true)
    [[ -z $unknown ]] || fail "failing.c cannot fail these: $unknown"
}

system_calls() {
    cc -dM -E -include sys/syscall.h - < /dev/null | sed -n 's/^#define SYS_\([a-z0-9_]*\) .*/\1/p' | sort
}

symbols() {
    nm -D -j "$@" | sed 's/@.*//' | sort -u
}

memory() {
    capture "${vitro[@]}" -Xlog:gc:file=gc.log Workout memory
}

files() {
    mkdir boot && cp "$CLASSES/system/Workout.class" boot
    capture "${vitro[@]}" -Xss256k -Xbootclasspath/a:boot -XX:OnOutOfMemoryError=true Workout files
}

# The debugger may lose its connection, and then says so.
debugged() {
    capture "${preload[@]}" "$VDB" --batch -ex 'break Workout.done' -ex run -ex continue -cp "$CLASSES/system" Workout idle
}

# visited TOOLS OPTION...: runs a shell command while the program waits, with $pid and $port set. A
# tool may be turned away, but not left waiting, and the program must go on.
visited() {
    # shellcheck disable=SC2016 # the inner shell expands these
    capture bash -c 'coproc vm { exec "$@"; }
        pid=$vm_PID port=0
        exec 3<&"${vm[0]}" 4>&"${vm[1]}"
        while read -r line <&3 && [[ $line != ready ]]; do echo "$line"; port=${line##* }; done
        [[ $line != ready ]] || { eval "$0" > /dev/null 2>&1; echo >&4; }
        cat <&3
        wait "$pid"' "$1" "${vitro[@]}" "${@:2}" Workout attached
}

# shellcheck disable=SC2016 # so it does these
attached() {
    visited '"$VDB" --batch --attach "127.0.0.1:$port"; "$VDB" --batch --attach "$pid"' \
        -agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0
}

# shellcheck disable=SC2016
diagnosed() {
    visited '"${JAVA%java}jcmd" -J-XX:TieredStopAtLevel=1 -J-Dsun.tools.attach.attachTimeout=300 "$pid" VM.version'
}

# in_fresh_folder SCENARIO
in_fresh_folder() {
    cd "$scratch"
    rm -rf work && mkdir work && cd work
    XDG_STATE_HOME=$scratch/work "$1"
}

has_worked() {
    [[ $status == 0 && $out == *done* ]]
}

has_said_why() {
    [[ $status == [12] && $out$err =~ [Ee]rror|ERROR|[Cc]annot|vitro:|did\ not\ start|connection ]]
}

sweep() {
    CALL_LOG=$scratch/$1.log in_fresh_folder "$1"
    has_worked || fail_command "$1 does not work even with no failure"
    local count place first
    while read -r count place; do
        # Start-up is the same in each scenario, and is swept once.
        [[ ${swept[$place]:-0} -lt $count ]] || continue
        swept[$place]=$count
        for first in $(printf '%s\n' 1 $((count / 2 + 1)) "$count" | sort -nu); do
            FAIL_AT=$place FAIL_FROM=$first in_fresh_folder "$1" < /dev/null
            if [[ $out$err =~ WRONG|fatal: ]] || ! { has_worked || has_said_why; }; then
                fail_command "$1, when call $first at $place fails"
            fi
        done
    done < <(sort "$scratch/$1.log" | uniq -c)
}

declare -A swept
check_that_all_are_known
for scenario in memory files debugged attached diagnosed; do
    sweep $scenario
done
((${#swept[@]} > 50)) || fail "only ${#swept[@]} places were found"
echo "failed ${#swept[@]} places"
