#!/bin/bash
# Java agents transform, retransform and redefine classes as on HotSpot.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

"$JAR" --create --file boot.jar -C "$CLASSES/launch" Report.class
cat > manifest << 'END'
Premain-Class: Agent
Can-Redefine-Classes: true
Can-Retransform-Classes: true
Can-Set-Native-Method-Prefix: true
Boot-Class-Path: boot.jar
END
"$JAR" --create --file agent.jar --manifest manifest -C "$CLASSES/launch-agent" .

command=("-javaagent:agent.jar=red,tan" "-javaagent:agent.jar=tan,sky" Instrumented)
expect_as_hotspot -Xshare:off "${command[@]}"
expected=$out
[[ $expected == *'sky two'*'sky six'*'six sky'*'sky one'*'Thanks to'*'no such bit!'* ]] ||
    fail_command "the agents had no effect"
for mode in $(chosen_modes); do
    read -ra flags <<< "$(mode_options "$mode")"
    expect_output "$expected" "$VITRO" "${flags[@]}" "${command[@]}"
done
