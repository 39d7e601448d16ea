#!/bin/bash
# A program that makes and drops classes, versions, names, threads or monitors does not grow.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

printf '%s\n' 'Premain-Class: Churn' 'Can-Redefine-Classes: true' > manifest
"$JAR" --create --file churn.jar --manifest manifest
# A sanitizer would otherwise hold back all that is freed.
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:quarantine_size_mb=1
churn=("$VITRO" -Xms16m -Xmx16m -cp "$CLASSES/launch" -javaagent:churn.jar Churn)

for tier in -Xmixed -Xcomp; do
    VITRO_OPTIONS=$tier expect_output $'level\nthe first trace still has line 20' "${churn[@]}" swaps 500
done
for kind in loaders:4000 hidden:10000 proxies:4000 missing:20000 strings:10000 monitors:5000 threads:2000; do
    expect_output level "${churn[@]}" "${kind%:*}" "${kind#*:}"
done
