#!/bin/bash
# Usage: seed.sh FILE. Writes the dump that the fuzzers start from.
# shellcheck source=tests/dumps/common.sh
source "$(dirname "$0")/../dumps/common.sh"

rm -f "$1"
overflow -Xint -Xss400k -XX:+DumpFullHeap -XX:DumpPath="$1" -- mutual
expect 1 1
zcat "$1" | holds 'any(.record == "frames" and .packed) and any(.record == "roots")'
