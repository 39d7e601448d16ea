# shellcheck shell=bash
# Completion for vitro: its options, files, and the classes in the current folder.
_vitro() {
    local line=${COMP_LINE:0:COMP_POINT}
    local word=${line##* }
    local options=(-cp -jar -p -m -D -ea -da -javaagent: --add-opens --add-exports --add-modules
        --enable-preview -Xss -Xms -Xmx -Xmn -Xint -Xcomp -verbose:gc -verbose:class --help --version
        '-agentlib:jdwp=transport=dt_socket,server=y,address=' -XX:MaxMetaspaceSize= -XX:NewRatio=
        -XX:SurvivorRatio= -XX:MaxTenuringThreshold= -XX:DumpPath= -XX:DumpLimit=
        '-XX:DumpOn='{overflow,oom,uncaught,none} -XX:+DumpFullHeap -XX:Record= -XX:+RecordChaos
        -XX:RecordSeed= -XX:RecordLimit= -XX:Replay= -XX:CheckpointMemory=)
    COMPREPLY=()
    if [[ $word == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "${options[*]}" -- "$word")
        if [[ ${COMPREPLY[0]:-} =~ ([:=]|^-D|^-X(ss|m.))$ ]]; then
            compopt -o nospace 2> /dev/null
        fi
        # Bash replaces only what follows the last colon or equals sign.
        COMPREPLY=("${COMPREPLY[@]#"${word%"${word##*[:=]}"}"}")
    elif [[ $3 != -cp && $3 != -jar && $3 != -p ]]; then
        mapfile -t COMPREPLY < <(compgen -f -X '!*.class' -- "$word" | sed '/\$/d; s/\.class$//')
    fi
}
complete -o default -F _vitro vitro
