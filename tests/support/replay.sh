# shellcheck shell=bash disable=SC2154
# Makes a comparison with HotSpot a test of recording too. With REPLAY_MODES set, such as to
# "interpreted compiled", each of Vitro's runs is recorded, and then replayed in each of those modes.
# RECORD_OPTIONS may add -XX:+RecordChaos.

recording=$scratch/run.vrec
recording_options=()
if [[ -n ${REPLAY_MODES:-} ]]; then
    read -ra recording_options <<< "${RECORD_OPTIONS:-}"
    recording_options+=("-XX:Record=$recording")
fi

# replays_agree OUT ERR STATUS [PERIOD]: each replay of the last run prints what is in those two files
# and exits so, in an empty folder and with no JDK. The recording then goes.
replays_agree() {
    local mode flags result differs=0 empty
    for mode in ${REPLAY_MODES:-}; do
        read -ra flags <<< "$(mode_options "$mode" "${4:-}")"
        empty=$(mktemp -dp "$scratch") result=0
        (cd "$empty" && JAVA_HOME=$empty exec timeout --kill-after 5 "${LIMIT:-280}" "$VITRO" \
            "${flags[@]}" "-XX:Replay=$recording") < /dev/null > "$empty.out" 2> "$empty.err" ||
            result=$?
        if ! cmp -s "$1" "$empty.out" || ! cmp -s "$2" "$empty.err" || ((result != $3)); then
            diff -a "$1" "$empty.out" | head -n 10 || true
            diff -a "$2" "$empty.err" | head -n 30 || true
            echo "FAILED: the replay in mode $mode differs; its status is $result, and was $3"
            differs=1
        fi
        rmdir "$empty" || differs=1
    done
    rm -f "$recording"
    return $differs
}
