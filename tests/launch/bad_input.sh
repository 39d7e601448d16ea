#!/bin/bash
# Each mistake gets a message that names its cause, and status 1.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

expect_as_hotspot Absent
expect_as_hotspot -jar absent.jar
expect_as_hotspot -m absent
expect_as_hotspot -Xnonsense Report
expect_as_hotspot -XX:+Nonsense Report
expect_as_hotspot -Xmx12q Report
expect_as_hotspot -Xss1x Report
expect_as_hotspot -javaagent:absent.jar Report
expect_refusal 'MaxTenuringThreshold=17: expected 0 to 16' "$VITRO" -XX:MaxTenuringThreshold=17 Report
expect_refusal 'Invalid thread stack size: -Xss1k' "$VITRO" -Xss1k Report
expect_refusal 'larger' "$VITRO" -Xms64m -Xmx32m Report
expect_refusal 'no native agents' "$VITRO" -agentpath:/absent/libprofiler.so Report
VITRO_OPTIONS='-Dx="open' expect_refusal 'Unmatched quote in VITRO_OPTIONS' "$VITRO" Report
expect_refusal Usage "$VITRO"

echo 'not a jar' > text.jar
expect_as_hotspot -jar text.jar

class=$CLASSES/launch/Report.class
head -c 200 "$class" > Report.class
expect_as_hotspot Report
{ head -c 7 "$class" && printf F && tail -c +9 "$class"; } > Report.class
expect_refusal 'class file version 70.0' "$VITRO" Report
cp "$class" Renamed.class
expect_as_hotspot Renamed
