# shellcheck shell=bash
# Completion for vdb: the options that it lists itself, files, and the classes in the current folder.
_vdb() {
    local words=
    case $3 in
        --attach) words=$(pgrep -u "$UID" -x 'vitro|java') ;;
        --core | --replay) words=$(compgen -f -- "$2")$'\n'last ;;
        --session) words=$("$1" --sessions | sed '1d; s/ .*//') ;;
        -x | -ex | -cp | -jar | --java | --idle | --record | --runs | --seed | --sourcepath) ;;
        *)
            if [[ $2 == -* ]]; then
                words=$("$1" --help | sed -n 's/^  \(-[a-z-]*\).*/\1/p')$'\n-cp\n-jar'
            else
                words=$(compgen -f -- "$2" | sed -n '/\$/d; s/\.class$//p; /\.java$/p')
            fi
            ;;
    esac
    local IFS=$'\n'
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}
complete -o default -F _vdb vdb
