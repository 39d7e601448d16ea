#!/bin/bash
# Java agents transform and swap classes again in a replay, also one that a tool has attached.

# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

"$JAR" --create --file boot.jar -C "$CLASSES/launch" Report.class
printf '%s\n' 'Premain-Class: Agent' 'Agent-Class: SelfAttach' 'Boot-Class-Path: boot.jar' \
    Can-{{Redefine,Retransform}-Classes,Set-Native-Method-Prefix}': true' > manifest
"$JAR" --create --file agent.jar --manifest manifest -C "$CLASSES/launch-agent" .

record started.vrec -javaagent:agent.jar=red,tan -javaagent:agent.jar=tan,sky Instrumented
[[ $out == *'sky two'*'sky six'*'one sky'* ]] || fail_command "the agents had no effect"
expect_replay_alone started.vrec

record attached.vrec -Djdk.attach.allowAttachSelf -cp agent.jar SelfAttach agent.jar
[[ $out == *'red two' ]] || fail_command "the attached agent had no effect"
rm agent.jar boot.jar
expect_replay_alone attached.vrec
