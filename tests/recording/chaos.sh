#!/bin/bash
# Chaos finds races that a plain run seldom shows, and the failing run replays.

# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

# Each of these fails under about one seed in twenty or more, so only a broken search misses it.
MOST_SEEDS=500

# expect_found RACE FAILURE
expect_found() {
    local seed
    for ((seed = 1; seed <= MOST_SEEDS; seed++)); do
        rm -f run.vrec
        record run.vrec -XX:+RecordChaos -XX:RecordSeed="$seed" Races "$1"
        if [[ $status != 0 ]]; then
            [[ $out == *"$2"* ]] || fail_command "expected: $2"
            expect_same_replay run.vrec default interpreted
            return
        fi
    done
    fail "chaos did not find $1"
}

expect_found lostUpdateInLoop 'lost an update'
expect_found checkThenAct 'opened twice'
expect_found straightAfterStart 'saw half of a change'
expect_found earlyPublication 'saw empty settings'
expect_found stolenWakeUp NoSuchElementException

# A seed fixes what would otherwise differ from run to run, and another seed changes it.
record first.vrec -XX:+RecordChaos -XX:RecordSeed=7 Turns orders
first=$recorded
record again.vrec -XX:+RecordChaos -XX:RecordSeed=7 Turns orders
[[ $recorded == "$first" ]] || fail_command "the same seed gave: $first"
record other.vrec -XX:+RecordChaos -XX:RecordSeed=8 Turns orders
[[ $recorded != "$first" ]] || fail_command "expected another seed to give other orders"
