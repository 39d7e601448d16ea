#!/bin/bash
# In a recording, Math's functions are accurate, and give the very same bits on every machine. A
# released recording depends on those bits, so these digests must never change.
# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

record run.vrec -Xbatch -ea Functions
digests='exp de6445831a94816
log bb2ff7ecd11e0dd0
log10 2d612e911edb86ef
pow c205496563bb6296
sin d5b60b97aab42332
cos ca4c316e63e4d110
tan 1c71e592ecca5b9d'
[[ $status == 0 && $out == "$digests" ]] || fail_command "expected other bits"
expect_same_replay run.vrec interpreted
