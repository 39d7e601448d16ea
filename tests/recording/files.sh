#!/bin/bash
# Where a recording goes, who may read it, and what happens when it cannot grow.

# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

run=(-cp "$CLASSES/recording" Endings)

umask 0
record run.vrec Endings return
[[ $(stat -c %a run.vrec) == 600 ]] || fail "a recording must be private"

# Neither a file nor a link's target is replaced.
echo precious > taken
ln -s target link
for name in taken link; do
    expect_mention began "$VITRO" -XX:Record=$name "${run[@]}" return
    expect_output "$out" "$VITRO" -XX:Replay=$name.1
done
[[ $(< taken) == precious && ! -e target ]] || fail "a file was replaced"

expect_mention began "$VITRO" -XX:Record=new/folder/ "${run[@]}" return
expect_mention began "$VITRO" -XX:Record=new/%p.vrec "${run[@]}" return
compgen -G 'new/folder/vitro-[0-9]*-1.vrec' > /dev/null || fail "expected a name in the folder"
compgen -G 'new/[0-9]*.vrec' > /dev/null || fail "expected the process id in the name"

expect_refusal 'cannot record to absent/run.vrec: No such file' \
    "$VITRO" -XX:Record=absent/run.vrec "${run[@]}" return
expect_refusal 'cannot replay absent.vrec: No such file' "$VITRO" -XX:Replay=absent.vrec
expect_refusal 'cannot replay taken: it is not a recording' "$VITRO" -XX:Replay=taken
expect_refusal 'cannot replay new: Is a directory' "$VITRO" -XX:Replay=new
expect_refusal 'remove Endings' "$VITRO" -XX:Replay=run.vrec Endings
VITRO_OPTIONS=-XX:Replay=run.vrec expect_refusal "vitro's command line" "$VITRO" "${run[@]}" return

# ends_early FILE CAUSE REASON COMMAND...: one message, and the program goes on to its end.
ends_early() {
    capture "${@:4}" -XX:Record="$1" "${run[@]}" chatter 1500
    [[ $status == 0 && $out == *$'\n1499 '* && $err == *"$2"*"the program goes on" &&
        $err != *$'\n'* ]] || fail_command "expected one message, about: $2"
    (($(stat -c %s "$1") <= limit * 1024)) || fail "$1 has passed its limit"
    expect_partial_replay "$1" "$out" "$3"
    [[ $out == *$'\n1 '* ]] || fail_command "expected the replay to come to the program's loop"
}

limit=$(($(stat -c %s run.vrec) / 1024 + 500))
ends_early limited.vrec 'size limit' 'size limit' "$VITRO" -XX:RecordLimit=${limit}k
# To the writer, a limit on the size of files is a full disk.
ends_early full.vrec 'File too large' 'no more could be written' \
    prlimit --fsize=$((limit * 1024)) "$VITRO"
