#!/bin/bash
# An OutOfMemoryError comes at the same allocation, and with the same trace, in either tier.

# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

record run.vrec -Xmx8m Exhaustion
[[ $status == 0 && $out == *"implicit exceptions "* ]] || fail_command "expected every kind"
expect_same_replay run.vrec default interpreted

record interpreted.vrec -Xint -Xmx8m Exhaustion
expect_same_replay interpreted.vrec
