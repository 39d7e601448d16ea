#!/bin/bash
# Files, mapped memory, sockets, zlib, child processes and management beans replay without them.

# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

record mixed.vrec Outside
[[ $status == 0 && $out == *$'\ninherited '*$'\nafter the child\n>channel '*sent*named*strict* &&
    $err == 'inherited '* ]] || fail_command "expected the program's output"
rm data line
expect_replay_alone mixed.vrec
expect_same_replay mixed.vrec interpreted

record interpreted.vrec -Xint -XX:+RecordChaos Outside
expect_same_replay interpreted.vrec default+collecting
