# shellcheck shell=bash disable=SC2034,SC2154
# JUnit 5 runs a suite with parameters, extensions, time limits and failures.
needs junit5 || return 0
compile 'junit-jupiter-*[a-z]' junit-platform-{commons,engine,launcher} opentest4j apiguardian-api univocity-parsers
arguments=(-cp "$class_path" Suite)
