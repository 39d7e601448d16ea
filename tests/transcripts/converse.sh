# shellcheck shell=bash
# For tests that must do something between two of vdb's commands.

# open_vdb ARGUMENT...: sets $vdb_pid.
open_vdb() {
    coproc conversation { exec "$VDB" --echo ${VM_OPTION:+"$VM_OPTION"} "$@" 2>&1; }
    # shellcheck disable=SC2154,SC2034
    vdb_pid=$conversation_PID
    exec 4<&"${conversation[0]}" 5>&"${conversation[1]}"
}

# say COMMAND...: runs them, and prints what vdb answers.
say() {
    local line
    printf '%s\n' "$@" 'echo done' >&5
    while IFS= read -r line <&4 && [[ $line != '(vdb) echo done' ]]; do
        echo "${line/#(vdb)/vdb:}"
    done
    read -r line <&4
}

# The process that vdb has launched, as opposed to its watchdog.
launched_pid() {
    pgrep -P "$vdb_pid" -x 'java|vitro'
}
