#!/bin/bash
# A crash prints native and Java frames, and the process dies by its signal.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

ulimit -c 0
capture "$VITRO" -Xint -cp "$CLASSES/launch" Crash
[[ $status == $((128 + $(kill -l SEGV))) ]] || fail_command "expected death by SIGSEGV"
[[ $err == *SIGSEGV*'address 0x8'*'Native frames'*libjvm.so*Crash.scribble*'line 5'*Crash.main* ]] ||
    fail_command "expected both traces"
