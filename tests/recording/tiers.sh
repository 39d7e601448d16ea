#!/bin/bash
# The tiers keep the same clock: what one records under chaos, the others replay.
# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

record_in() {
    record "run$1.vrec" "$1" -ea -Xss256k -XX:DumpOn=none -XX:+RecordChaos -XX:RecordSeed="${SEED:-1}" Tiers
    [[ $status == 0 && $out == *overflows* ]] || fail_command "expected every part to run"
}

record_in -Xbatch
expect_same_replay run-Xbatch.vrec interpreted compiled
record_in -Xint
expect_same_replay run-Xint.vrec default deoptimizing
