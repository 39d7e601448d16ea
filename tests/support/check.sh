# shellcheck shell=bash
# For tests written in shell. Gives the tools' paths (from ctest, or for the `build` folder and
# JAVA_HOME), the JDK's RELEASE, a $scratch folder that goes at exit, Vitro's modes, and assertions.
set -euo pipefail

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
: "${BUILD:=$ROOT/build}"
: "${VITRO:=$BUILD/bin/vitro}" "${VDB:=$BUILD/bin/vdb}" "${CLASSES:=$BUILD/tests/classes}"
: "${JAVA:=$(dirname "$(realpath "${JAVA_HOME:-$BUILD/lib/vitro/jdk}/bin/javac")")/java}"
: "${JAVAC:=${JAVA}c}"
export JAR=${JAVA%java}jar JAVA_HOME=${JAVA%/bin/java}
: "${RELEASE:=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$JAVA_HOME/release")}"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# mode_options MODE [PERIOD]: the VM options of a mode such as "compiled+collecting".
mode_options() {
    local part
    for part in ${1//+/ }; do
        case $part in
            default) ;;
            interpreted) printf '%s ' -Xint ;;
            compiled) printf '%s ' -Xcomp ;;
            deoptimizing) printf '%s ' -Xcomp -XX:+DeoptimizeALot ;;
            always-deoptimizing) printf '%s ' -Xcomp -XX:+DeoptimizeALot -XX:DeoptimizeGap=0 ;;
            collecting) printf '%s ' "-XX:CollectEvery=${2:-997}" -XX:+VerifyHeap ;;
            *) printf '%s ' "-unknown-mode-$part" ;;
        esac
    done
}

# The modes that MODES asks for, or else the test's USUAL_MODES.
chosen_modes() {
    if [[ ${MODES:-} == all ]]; then
        echo {default,interpreted,compiled,deoptimizing,always-deoptimizing}{,+collecting}
    else
        echo "${MODES:-${USUAL_MODES:-default}}"
    fi
}

# capture COMMAND...: sets $out, $err and $status.
capture() {
    command_line=$*
    status=0
    out=$(timeout --kill-after 5 "${LIMIT:-120}" "$@" 2> "$scratch/stderr") || status=$?
    err=$(< "$scratch/stderr")
}

fail_command() {
    printf '$ %s\n--- stdout\n%s\n--- stderr\n%s\n--- status %s\n' \
        "$command_line" "$out" "$err" "$status" >&2
    fail "$@"
}

# expect_output TEXT COMMAND...: it succeeds and prints exactly this.
expect_output() {
    capture "${@:2}"
    [[ $status == 0 && $out == "$1" ]] || fail_command "expected the output: $1"
}

# expect_mention TEXT COMMAND...: it succeeds and says this somewhere.
expect_mention() {
    capture "${@:2}"
    [[ $status == 0 && $out$err == *"$1"* ]] || fail_command "expected a mention of: $1"
}

# expect_refusal TEXT COMMAND...: it exits with status 1 and says this somewhere.
expect_refusal() {
    capture "${@:2}"
    [[ $status == 1 && $out$err == *"$1"* ]] || fail_command "expected a refusal with: $1"
}

# expect_as_hotspot ARGUMENT...: both VMs print the same, and exit alike.
expect_as_hotspot() {
    capture "$JAVA" -XX:TieredStopAtLevel=1 "$@"
    local expected="$out"$'\n'"$err"$'\n'"status $status"
    capture "$VITRO" "$@"
    [[ "$out"$'\n'"$err"$'\n'"status $status" == "$expected" ]] ||
        fail_command "HotSpot gives: $expected"
}
