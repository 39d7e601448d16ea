# shellcheck shell=bash disable=SC2034,SC2154
# Groovy compiles and runs a script, with metaclasses, traits and builders.
needs groovy || return 0
arguments=(-cp "$(jars groovy-all)" groovy.ui.GroovyMain "$job/orders.groovy" "$(size 3000 600000)")
