#!/bin/bash
# -XX:+HeapDumpOnOutOfMemoryError names its file and speaks as HotSpot's does.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

# transcript VM OPTION...: what it prints and which files it leaves, without the numbers.
transcript() {
    rm -rf "$scratch/run"
    mkdir -p "$scratch/run/folder"
    cd "$scratch/run"
    echo precious > taken
    capture "$1" -Xmx16m -XX:+HeapDumpOnOutOfMemoryError "${@:2}" -cp "$CLASSES/heap" Exhausted
    { echo "$out$err $status" && find . -type f -printf '%p %M ' -exec head -c 9 {} \; -printf '\n' | sort; } |
        sed -E 's/pid[0-9]+/pid/; s/[0-9]+ bytes in [0-9]+\.[0-9]{3} secs//'
}

as_hotspot() {
    local expected
    expected=$(transcript "$JAVA" "$@")
    transcript "$VITRO" "$@" | diff <(echo "$expected") - || fail "with: $*"
}
as_hotspot
as_hotspot -XX:HeapDumpPath=folder -XX:+ExitOnOutOfMemoryError
as_hotspot -XX:HeapDumpPath=named
as_hotspot -XX:HeapDumpPath=taken
as_hotspot -XX:HeapDumpPath=no/where
