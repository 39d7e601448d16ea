#!/bin/bash
# jdb, the JDK's JDI and Eclipse's browse a served dump, one after another.
# shellcheck disable=SC2016 # A $ in single quotes is for vdb or Java.
# shellcheck source=tests/dumps/common.sh
source "$(dirname "$0")/common.sh"

exec 3< <(exec timeout 120 "$VDB" -nx --core "$fixture" --serve 127.0.0.1:0 2>&1)
server=$!
trap 'kill "$server"; rm -rf "$scratch"' EXIT
port=$(grep -m1 -oE '[0-9]+$' <&3)

for client in jdk eclipse; do
    expect_output 'grouped true
deep true, suspended true
load "config" 0.1 [-9223372036854775808, 9223372036854775807]
Overflows$Node "n0"
monitors 1
invoke refused
resume refused
still true' "$JAVA" -XX:TieredStopAtLevel=1 \
        -cp "$CLASSES/dumps:/usr/share/java/eclipse-jdt-debug.jar:/usr/share/java/eclipse-osgi.jar" Browse "$client" "$port"
done

main=$(zcat "$fixture" | jq 'select(.record == "header") | .thread')
printf '%s\n' threads "thread $main" where up locals quit > "$scratch/commands"
expect_mention 'Overflows.load (Overflows.java:' "${JAVA%/*}/jdb" -attach "127.0.0.1:$port" < "$scratch/commands"
[[ $out == *'node = instance of Overflows$Node'* ]] || fail_command "jdb shows no locals"
