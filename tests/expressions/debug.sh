# shellcheck shell=bash
# shellcheck source=tests/support/check.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/check.sh"

# debug hotspot|vitro CLASS_PATH CLASS: runs the commands on standard input, and prints JSON Lines.
# Some of them may fail.
debug() {
    if [[ $1 == vitro ]]; then
        timeout 120 "$VDB" -nx --json -cp "$2" "$3" || (($? == 1))
        return
    fi
    local announcement
    exec 3< <(exec timeout 120 "$JAVA" -XX:TieredStopAtLevel=1 -cp "$2" \
        -agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0 "$3")
    read -r announcement <&3
    sed 's/^run$/continue/' | timeout 120 "$VDB" -nx --json --attach "127.0.0.1:${announcement##* }" ||
        (($? == 1))
}
