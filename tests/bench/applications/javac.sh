# shellcheck shell=bash disable=SC2034,SC2154
# An application sets `arguments` to java's command line, and may prepare files in $scratch.
arguments=(-m jdk.compiler/com.sun.tools.javac.Main -encoding UTF-8 -d "$scratch/javac"
    "@$ROOT/tests/programs/javac-options" -sourcepath "$ROOT/tests/support/java"
    "$ROOT"/tests/programs/{language,threads}/*.java)
