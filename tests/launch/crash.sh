#!/bin/bash
# A crash on any thread prints native and Java frames, and the process dies by its signal.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

ulimit -c 0
# The VM would pass each signal on to AddressSanitizer's handler.
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:handle_segv=0:handle_sigbus=0:handle_sigfpe=0
# expect_crash SIGNAL PATTERN ARGUMENT...
expect_crash() {
    capture "$VITRO" -Xint -Djava.library.path="$BUILD/tests/lib" -cp "$CLASSES/launch" "${@:3}"
    [[ $status == $((128 + $(kill -l "$1"))) ]] || fail_command "expected death by SIG$1"
    # shellcheck disable=SC2053
    [[ $err == *SIG$1*$2* ]] || fail_command "expected a report like: $2"
}

expect_crash SEGV 'address 0x8*Native frames*interpreter_resume (interpreter.c:*) in libjvm.so*Crash.scribble*line 6*Crash.main' \
    Crash scribble
overflow='Native frames*descend *libFaults.so*Java frames*Crash.exhaust()I, native'
expect_crash SEGV "$overflow*Crash.main" Crash exhaust
expect_crash SEGV "$overflow*Thread.run" Crash started
expect_crash SEGV "$overflow" Crash attached
expect_crash ABRT 'give_up*runs no Java code' Crash foreign

expect_crash SEGV Executing '-XX:ErrorFile=error %p.log' '-XX:OnError=cp "error %p.log" copy; touch second' Crash scribble
[[ $(< copy) == *Crash.scribble* && -e second ]] || fail "the report's file or a command is missing"

# The program comes to its end during the commands.
mkfifo crashed
expect_crash ABRT Executing "-XX:OnError=echo > crashed; \"\$VITRO\" -version; touch last" Crash outlived
[[ -e last ]] || fail "the commands were cut short"

expect_crash ABRT Crash.main -Xmx16m -XX:+CrashOnOutOfMemoryError Crash allocate
[[ $out == 'Aborting due to java.lang.OutOfMemoryError: Java heap space' ]] || fail_command "expected the reason"
