#!/bin/bash
# A loopback peer that is another user is refused, unless anyuser=y. Only root can be two users.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
[[ $EUID == 0 ]] || exit 77

# answer COMMAND...: what the server that it starts says to a handshake from `user`, another user
# by default, whose socket is of IPv4 unless `host` is an IPv6 address.
answer() {
    coproc vm { exec "$@" 2> "$scratch/refusals"; }
    local pid=$! announcement
    read -r announcement <&"${vm[0]}"
    # shellcheck disable=SC2016
    setpriv --reuid "${user:-65534}" bash -c 'exec 3<> "/dev/tcp/$1/$0"
        printf JDWP-Handshake >&3; head -c 14 <&3' "${announcement##* }" "${host:-127.0.0.1}" \
        2> /dev/null || true
    kill -KILL "$pid" 2> /dev/null || true
}

agent=-agentlib:jdwp=transport=dt_socket,server=y,address=0
program=(-cp "$CLASSES/jdwp-programs" Subject values)
[[ $(answer "$VITRO" "$agent" "${program[@]}") == "" ]] || fail "another user was admitted"
grep -q "anyuser=y" "$scratch/refusals" || fail "the refusal does not name anyuser=y"
[[ $(answer "$VITRO" "$agent,anyuser=y" "${program[@]}") == JDWP-Handshake ]] ||
    fail "anyuser=y did not admit another user"

# Java's clients reach 127.0.0.1 through an IPv6 socket, where the kernel has those.
hosts=(127.0.0.1)
[[ ! -e /proc/net/tcp6 ]] || hosts+=(::ffff:127.0.0.1)
hardened=("$BUILD/tests/bin/without-netlink" "$VITRO" "$agent" "${program[@]}")
for address in "${hosts[@]}"; do
    [[ $(host=$address user=0 answer "${hardened[@]}") == JDWP-Handshake ]] ||
        fail "without netlink, the same user was refused at $address"
    [[ $(host=$address answer "${hardened[@]}") == "" ]] ||
        fail "without netlink, another user was admitted at $address"
    grep -q "uid 65534" "$scratch/refusals" || fail "without netlink, the user is not named"
done

[[ $(answer "$VDB" -nx --core "$ROOT/tests/dumps/version-2.vdump" --serve 0) == "" ]] ||
    fail "another user was admitted to a dump"
grep -q "user" "$scratch/refusals" || fail "a served dump does not say why it refused"

coproc jdb { exec setpriv --reuid 65534 "$JAVA_HOME/bin/jdb" -listen 0 2>&1; }
listener=$!
read -r announcement <&"${jdb[0]}"
"$VITRO" "-agentlib:jdwp=transport=dt_socket,suspend=n,address=${announcement##*:}" \
    -cp "$CLASSES/jdwp-programs" Subject values > "$scratch/refusals" 2>&1 || true
kill -KILL "$listener" 2> /dev/null || true
grep -q "anyuser=y" "$scratch/refusals" || fail "the VM connected out to another user's debugger"
