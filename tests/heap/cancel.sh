#!/bin/bash
# A query on the whole heap gives up when a Cancel follows it, and the next one still works.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

coproc vm { exec "$VITRO" -agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0 \
    -XX:CollectEvery=0 -cp "$CLASSES/heap" Population 1000000; }
# shellcheck disable=SC2154
trap 'kill "$vm_PID"; rm -rf "$scratch"' EXIT
read -r announcement <&"${vm[0]}"
read -r _ <&"${vm[0]}"
exec 3<> "/dev/tcp/127.0.0.1/${announcement##* }"

# packet SET COMMAND BYTE...: in printf's notation.
packet() {
    printf '\\x%02x' 0 0 0 $((9 + $#)) 0 0 0 1 0 "$@"
}

# send PACKETS: in one write, so that they arrive together.
send() {
    printf '%b' "$1" > "$scratch/packets"
    cat "$scratch/packets" >&3
}

# Prints the next reply's error.
reply() {
    local header
    read -ra header < <(head -c 11 <&3 | od -An -tu1)
    head -c $(((header[1] << 16 | header[2] << 8 | header[3]) - 11)) <&3 > /dev/null
    echo $((header[9] << 8 | header[10]))
}

send JDWP-Handshake
head -c 14 <&3 > /dev/null
hello=$(packet 200 1) cancel=$(packet 200 2) cancelled=903
send "$hello"
reply > /dev/null
for query in "$(packet 202 3 7 0)" "$(packet 202 3 7 1)" "$(packet 202 8)" \
    "$(packet 202 12 0 0 0 0 0 0 0 0 0 0 0 1)" "$(packet 202 14 0 0 0 1)"; do
    errors=$(send "$query$cancel" && reply && reply && send "$query" && reply)
    [[ ${errors//$'\n'/ } == "$cancelled 0 0" ]] || fail "the errors after $query are $errors"
done
