# shellcheck shell=bash disable=SC2034,SC2154
# Rhino compiles JavaScript to class files and runs it.
needs rhino || return 0
arguments=(-cp "$(jars js)" org.mozilla.javascript.tools.shell.Main -version 200 -opt 9 "$job/queens.js"
    "$(size 8 11)")
