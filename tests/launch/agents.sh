#!/bin/bash
# Java agents transform, retransform and redefine classes as on HotSpot.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

"$JAR" --create --file boot.jar -C "$CLASSES/launch" Report.class
cat > manifest << 'END'
Premain-Class: Agent
Agent-Class: SelfAttach
Can-Redefine-Classes: true
Can-Retransform-Classes: true
Can-Set-Native-Method-Prefix: true
Boot-Class-Path: boot.jar
END
"$JAR" --create --file agent.jar --manifest manifest -C "$CLASSES/launch-agent" .

command=("-javaagent:agent.jar=red,tan" "-javaagent:agent.jar=tan,sky" Instrumented)
expect_as_hotspot -Xshare:off "${command[@]}"
expected=$out
[[ $expected == *'sky two'*'sky six'*'sky one'*'one sky'*'Thanks to'*'no room!!'* ]] ||
    fail_command "the agents had no effect"
for mode in $(chosen_modes); do
    read -ra flags <<< "$(mode_options "$mode")"
    expect_output "$expected" "$VITRO" "${flags[@]}" "${command[@]}"
done

expect_as_hotspot -Xshare:off -Djdk.attach.allowAttachSelf -cp agent.jar SelfAttach agent.jar
[[ $out == *'red two' ]] || fail_command "the attached agent had no effect"
expect_refusal "not enabled" "$VITRO" -XX:-EnableDynamicAgentLoading -Djdk.attach.allowAttachSelf -cp agent.jar \
    SelfAttach agent.jar
