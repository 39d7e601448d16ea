#!/bin/bash
# A service that may not write to /tmp, or has no /proc, still runs and says nothing about it.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

export CLASSPATH=$CLASSES/launch
# Attaching to its own counters makes the VM try for its file at once.
counters=(--add-exports java.base/jdk.internal.perf=ALL-UNNAMED OwnCounters)

# confined SETUP COMMAND...: runs the command after that shell command, in a namespace of its own.
# shellcheck disable=SC2016
confined=(unshare --map-root-user --mount sh -c 'eval "$0" && exec "$@"')

expect_output cafec0c0 env -u HOME "$VITRO" "${counters[@]}"

# A file of the VM's must not take the number of a closed standard descriptor.
"$VITRO" -Xlog:gc:file=gc.log "${counters[@]}" >&- 2>&-
[[ -f gc.log && $(< gc.log) != *cafec0c0* ]] || fail "the program's output is in the collector's log"

if ! "${confined[@]}" 'mount -t tmpfs tmpfs /proc' true 2> /dev/null; then
    echo "This machine allows no mount namespace, so /tmp and /proc stay as they are."
    exit
fi

expect_output cafec0c0 "${confined[@]}" 'mount --rbind /tmp /tmp && mount -o remount,bind,ro /tmp' \
    "$VITRO" "${counters[@]}"
[[ -z $err ]] || fail_command "expected silence"

# AddressSanitizer itself needs /proc.
if [[ $(objdump -p "$VITRO") != *libasan* ]]; then
    expect_mention "dumped to $scratch" "${confined[@]}" 'mount -t tmpfs tmpfs /proc' \
        "$VITRO" -XX:DumpPath="$scratch" -Djava.library.path="$BUILD/tests/lib" Namesakes
fi
