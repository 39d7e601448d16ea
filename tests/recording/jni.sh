#!/bin/bash
# A user's JNI library is replayed without it: its callbacks, threads, writes and output.

# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

record run.vrec -Djava.library.path="$BUILD/tests/lib" -XX:+RecordChaos Callbacks
[[ $status == 0 && $out == '600 '*outermost*'C says'*'imported found'*'the end'*'last word'* &&
    $err == *NoSuchMethodError*'Array region'*'C complains'* ]] ||
    fail_command "expected the program's output"
expect_replay_alone run.vrec
! grep libCallbacks trace || fail "the replay looked for the library"
expect_same_replay run.vrec interpreted+collecting

record quit.vrec -Djava.library.path="$BUILD/tests/lib" Callbacks quit
[[ $status == 7 && $out == 'C gives up'* ]] || fail_command "expected the library to exit"
expect_same_replay quit.vrec

# A thread that has attached itself has no creator to step back to.
capture "$VDB" --batch --replay run.vrec -ex 'tbreak Callbacks.hear' -ex run -ex when \
    -ex reverse-step -ex when
[[ $status == 0 && $(grep -c '^The time is' <<< "$out") == 2 &&
    $(grep '^The time is' <<< "$out" | uniq | wc -l) == 1 ]] || fail_command "expected the step to stay"
