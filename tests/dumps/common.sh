# shellcheck shell=bash
# shellcheck source=tests/support/check.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/check.sh"

export XDG_STATE_HOME=$scratch/state
folder=$XDG_STATE_HOME/vitro/dumps
# Written by: vitro -Xss200k -cp classes Overflows mutual
# shellcheck disable=SC2034
fixture=$ROOT/tests/dumps/version-1.vdump
# Written by: vitro -Xint -Xss700k -cp classes Overflows varied
# shellcheck disable=SC2034
packed_fixture=$ROOT/tests/dumps/version-2.vdump

# overflow [OPTION...] -- KIND...: runs Overflows with an empty dump folder, and sets $dumps.
overflow() {
    rm -rf "$folder"
    capture "$VITRO" -cp "$CLASSES/dumps" "${@/#--/Overflows}"
    # Another thread may be part of the way through a line.
    mapfile -t dumps < <(sed -n 's/.*vitro: .* dumped to //p' <<< "$err")
}

# expect STATUS DUMPS [TEXT...]: of the last run, whose standard error has each text.
expect() {
    [[ $status == "$1" && ${#dumps[@]} == "$2" ]] || fail_briefly "expected status $1 and $2 dumps"
    local text
    for text in "${@:3}"; do
        [[ $err == *"$text"* ]] || fail_briefly "expected a mention of: $text"
    done
}

fail_briefly() {
    err=$(grep -v $'^\tat ' <<< "$err")
    fail_command "$@"
}

# Keeps the replies among vdb's lines. jq refuses a lone surrogate, so that is spelt another way.
replies() {
    sed -E 's/([^\\])\\ud800/\1<d800>/g' | jq -c 'select(.command)'
}

# core FILE COMMAND...: vdb's replies, as JSON Lines.
core() {
    printf '%s\n' "${@:2}" | { timeout 60 "$VDB" -nx --json --core "$1" || (($? == 1)); } |
        replies
}

# holds FILTER: jq's filter is true of the array of the replies on standard input.
holds() {
    local replies
    replies=$(cat)
    jq -se "$1" <<< "$replies" > /dev/null || fail "$1 is not true of: ${replies:0:3000}"
}
