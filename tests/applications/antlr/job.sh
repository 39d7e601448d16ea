# shellcheck shell=bash disable=SC2034,SC2154
# ANTLR generates a parser.
needs antlr4 || return 0
arguments=(-cp "$(jars antlr4 antlr4-runtime antlr3-runtime stringtemplate4 treelayout)" org.antlr.v4.Tool
    -visitor -o "$products" "$job/Sums.g4")
