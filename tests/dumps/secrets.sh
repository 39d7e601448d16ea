#!/bin/bash
# The program's values stay off standard error, and its environment out of a default dump.
# shellcheck source=tests/dumps/common.sh
source "$(dirname "$0")/common.sh"

overflow -Xss200k -- mutual
expect 1 1 'repeat every 3 turns'
[[ $err != *' = '* && $err != *'Node#'* ]] || fail_briefly "a value in the report"

# A handler of the program's own decides what is printed.
overflow -Xss200k -- handled direct
[[ $err == "vitro: StackOverflowError dumped to ${dumps[0]}"$'\nsorry' ]] || fail_briefly "two lines"

export TOKEN=not-for-dumps EMPTY=
mentions() { zcat "${dumps[0]}" | grep -c "$TOKEN" || true; }

overflow -Xss200k -- copying direct
(($(mentions) == 0)) || fail "the dump has the environment"
core "${dumps[0]}" 'print java.lang.ProcessEnvironment.theEnvironment' 'print "" + label' |
    holds '(.[0].result.text | contains("left out")) and .[1].result.value == "go"'

overflow -Xss200k -- environment
(($(mentions) > 0)) || fail "a frame reaches the environment, and the dump lacks it"

overflow -Xss200k -XX:+DumpFullHeap -- copying direct
(($(mentions) > 0)) || fail "a full dump lacks the environment"
