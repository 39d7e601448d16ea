#!/bin/bash
# A recording that is cut or damaged replays as far as it is sound, and says how far that is.

# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

record whole.vrec Endings chatter 500
whole=$out
size=$(stat -c %s whole.vrec)

head -c $((size - 50000)) whole.vrec > cut.vrec
expect_partial_replay cut.vrec "$whole" 'is cut short'
[[ $out == *$'\n1 '* ]] || fail_command "expected the replay to come to the program's loop"

cp whole.vrec damaged.vrec
printf 'not what was here' | dd of=damaged.vrec bs=1 seek=$((size - 50000)) conv=notrunc status=none
expect_partial_replay damaged.vrec "$whole" 'is damaged; it is sound as far as byte'
[[ $out == *$'\n1 '* ]] || fail_command "expected the replay to come to the program's loop"

# While the VM still boots.
for length in 300000 500000 800000; do
    head -c $length whole.vrec > cut.vrec
    expect_partial_replay cut.vrec '' 'is cut short'
done
head -c 1000 whole.vrec > cut.vrec
expect_refusal 'no sound event, and is cut short' "$VITRO" -XX:Replay=cut.vrec

cp whole.vrec newer.vrec
printf '\x7f' | dd of=newer.vrec bs=1 seek=8 conv=notrunc status=none
expect_refusal 'newer than this Vitro' "$VITRO" -XX:Replay=newer.vrec
