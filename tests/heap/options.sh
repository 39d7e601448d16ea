#!/bin/bash
# The options that size the heap, and the log of collections.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

sizes() {
    expect_output "$1" "$VITRO" "${@:2}" -cp "$CLASSES/heap" Sizes
}

sizes '16 of 256' -XX:MaxRAM=1g
sizes '48 of 4096' -XX:MaxRAM=16g
sizes '2 of 64' -XX:MaxRAM=128m
sizes '102 of 512' -XX:MaxRAM=1g -XX:MaxRAMPercentage=50 -XX:InitialRAMPercentage=9.9
sizes '32 of 32' -XX:MaxRAM=16g -Xmx32m
sizes '512 of 512' -XX:MaxRAM=1g -Xms512m
sizes '8 of 64' -Xms8m -Xmx64m
sizes '2 of 2' -Xmx2m
sizes '30 of 100' -XX:MaxRAM=1g -Xmn10m -Xmx100m
sizes '64 of 64' -Xms64m -Xmx64m -Xmn1g
sizes '64 of 64' -Xms64m -Xmx64m -XX:NewRatio=1 -XX:SurvivorRatio=1 -XX:MaxTenuringThreshold=0

expect_refusal 'larger than the maximum' "$VITRO" -Xms64m -Xmx32m -version
expect_refusal 'the least is' "$VITRO" -Xmx1m -version
expect_mention 'Vitro' "$VITRO" -Xms31g -Xmx31g --version
[[ $err == 'Vitro limits the heap (-Xmx) to 26g, not 31744m: its references have 32 bits' ]] ||
    fail_command "expected one line about the limit"

capture "$VITRO" -XX:CollectEvery=0 -verbose:gc -Xms32m -Xmx32m -cp "$CLASSES/heap" Sizes
line='\[[0-9.]+s\]\[info\]\[gc\] GC\(0\) Pause Full \(System.gc\(\)\) [0-9]+M->0M\(32M\) [0-9.]+ms'
[[ $out =~ $line ]] || fail_command "expected a line of the log"
sizes '32 of 32' -XX:CollectEvery=0 -verbose:gc -Xms32m -Xmx32m -XX:+DisableExplicitGC
