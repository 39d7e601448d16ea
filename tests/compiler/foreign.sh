#!/bin/bash
# since: 25
# Loops over segments run on vectors, critical functions are leaves, and a hardened service can
# make downcalls and upcalls.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

kernels=(--enable-native-access=ALL-UNNAMED -cp "$CLASSES/bench-25")

answer=$("$JAVA" "${kernels[@]}" Segments 3)
expect_output "$answer" "$VITRO" -Xbatch -XX:+VerifyGraphs -XX:PrintGraphs=Segments.fill \
    "${kernels[@]}" Segments 3
[[ $err == *VECTOR_LOOP* ]] || fail_command "expected a vector loop"

answer=$("$JAVA" "${kernels[@]}" NativeCalls 3)
expect_output "$answer" "$BUILD/tests/bin/hardened" no-gain "$VITRO" -Xbatch -XX:+VerifyGraphs \
    -XX:PrintGraphs=NativeCalls.call "${kernels[@]}" NativeCalls 3
[[ $err == *CALL_LEAF* ]] || fail_command "expected a leaf call"
expect_output "$answer" "$BUILD/tests/bin/hardened" no-gain "$VITRO" -Xint "${kernels[@]}" NativeCalls 3

! "$BUILD/tests/bin/hardened" no-shared "$VITRO" -Xint -XX:DumpOn=none "${kernels[@]}" NativeCalls 3 \
    2> "$scratch/refused" || fail "an upcall stub was made without executable memory"
grep -q 'OutOfMemoryError: Failed to allocate upcall stub' "$scratch/refused" || fail "$(< "$scratch/refused")"
