#!/bin/bash
# Both collections on the first x86-64 processors, which have no POPCNT.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

expect_output 'done' qemu-x86_64 -cpu qemu64 "$VITRO" -Xint -Xmx64m -cp "$CLASSES/system" Workout memory
