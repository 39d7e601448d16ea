#!/bin/bash
# No intrinsic shows on the clock. The program reads the time before each call, so a replay checks
# the ticks of every one.
# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

"$BUILD/tests/bin/intrinsic-rows" > rows
record run.vrec -Xbatch -XX:+VerifyGraphs --add-exports java.base/jdk.internal.misc=ALL-UNNAMED \
    -cp "$CLASSES/compiler" Intrinsics rows
[[ $status == 0 && $out == *implCompress0* ]] || fail_command "expected a line for each intrinsic"
expect_same_replay run.vrec interpreted
