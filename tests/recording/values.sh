#!/bin/bash
# Time, hashes, figures of the machine and the clearing of references repeat in any mode.

# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

GREETING=hello record mixed.vrec -Xmx32m -ea Values
[[ $status == 0 && $out == *" hello"* ]] || fail_command "expected the program's output"
expect_same_replay mixed.vrec interpreted compiled default+collecting

record interpreted.vrec -Xint -Xmx32m -XX:+RecordChaos Values
expect_same_replay interpreted.vrec
