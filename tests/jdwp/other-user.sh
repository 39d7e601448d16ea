#!/bin/bash
# A loopback peer that is another user is refused, unless anyuser=y. Only root can be two users.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
[[ $EUID == 0 ]] || exit 77

# answer OPTIONS: what the VM says to another user's handshake.
answer() {
    coproc vm { exec "$VITRO" "-agentlib:jdwp=transport=dt_socket,server=y,address=0$1" \
        -cp "$CLASSES/jdwp-programs" Subject values 2> "$scratch/refusals"; }
    local pid=$! announcement
    read -r announcement <&"${vm[0]}"
    # shellcheck disable=SC2016
    setpriv --reuid 65534 bash -c 'exec 3<> "/dev/tcp/127.0.0.1/$0"
        printf JDWP-Handshake >&3; head -c 14 <&3' "${announcement##* }" 2> /dev/null || true
    kill -KILL "$pid" 2> /dev/null || true
}

[[ $(answer "") == "" ]] || fail "another user was admitted"
grep -q "anyuser=y" "$scratch/refusals" || fail "the refusal does not name anyuser=y"
[[ $(answer ,anyuser=y) == JDWP-Handshake ]] || fail "anyuser=y did not admit another user"
