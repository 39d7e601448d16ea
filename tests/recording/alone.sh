#!/bin/bash
# A replay needs neither a JDK nor the program's files, and touches nothing outside.

# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

cp -r "$CLASSES/recording" classes
record run.vrec -cp classes -Xmx32m Values
rm -r classes

expect_replay_alone run.vrec
! grep -F classes trace || fail "the replay looked for the program"
