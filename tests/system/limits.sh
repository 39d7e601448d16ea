#!/bin/bash
# Limits on addresses and on committed memory. `ulimit -d` counts what strict overcommit does.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

# limited RESULT LIMIT MEBIBYTES ARGUMENT...: the program says whether it got what it asked for.
limited() {
    expect_output "$1" prlimit "--$2=$(($3 << 20))" "$VITRO" -cp "$CLASSES/system" "${@:4}"
}

# Only what the heap uses is committed, and a refusal is an error that the program can catch.
limited true data 500 -Xmx20g Demanding memory 100
limited false data 500 -Xmx20g Demanding memory 600
limited true data 1500 -Xmx1g Demanding threads 200
limited false data 500 -Xmx1g Demanding threads 2000
expect_refusal 'refused the memory for the initial heap' prlimit --data=$((300 << 20)) "$VITRO" -Xms1g -version

limited true as 8000 Demanding threads 500
limited true as 8000 -Xmx4g Demanding memory 60
limited false as 2000 -Xmx64m Demanding threads 2000
expect_refusal 'could not reserve' prlimit --as=$((2000 << 20)) "$VITRO" -Xmx4g -version

# Eden grows to repay the scanning of deep stacks, and for no shallow one.
expect_output true "$VITRO" -Xmx1g -Xss64m -cp "$CLASSES/system" Demanding frames 100000
expect_output false "$VITRO" -Xmx1g -Xss64m -cp "$CLASSES/system" Demanding frames 100
