#!/bin/bash
# Downcalls, upcalls and segments replay without the C functions.
# since: 25

# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

"$JAVAC" -d classes "$ROOT/tests/recording/foreign/Foreign.java"
record run.vrec --enable-native-access=ALL-UNNAMED -cp classes Foreign
[[ $status == 0 && $out == *$'\n9 ['*"a thread of C's"*written*'C puts'* ]] ||
    fail_command "expected the program's output"
expect_replay_alone run.vrec
expect_same_replay run.vrec interpreted
