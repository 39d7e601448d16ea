#!/bin/bash
# Every kind of switch between threads repeats in any mode, and a deadlock can end a recording.

# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

scenes=(compute spin locks virtual queue pipe initialize interrupt signal control)

record fair.vrec Turns "${scenes[@]}"
[[ $status == 0 && $out == *control* ]] || fail_command "expected every scene"
expect_same_replay fair.vrec interpreted default

record chaos.vrec -XX:+RecordChaos -XX:RecordSeed=3 Turns "${scenes[@]}"
[[ $status == 0 && $out == *control* ]] || fail_command "expected every scene"
expect_same_replay chaos.vrec interpreted default

record cycle.vrec -XX:+ExitOnDeadlock Turns cycle
[[ $status == 70 && $err == "vitro: deadlock: threads wait for each other's locks"*Turns.cycle* ]] ||
    fail_command "expected the cycle"
expect_same_replay cycle.vrec

record stall.vrec -XX:+ExitOnDeadlock Turns stall
[[ $status == 70 && $err == "vitro: deadlock: every thread waits"*Turns.stall* ]] ||
    fail_command "expected the stall"
expect_same_replay stall.vrec
