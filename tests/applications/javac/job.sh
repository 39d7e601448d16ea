# shellcheck shell=bash disable=SC2034,SC2154
# The JDK's compiler, on some of the test programs.
arguments=(-m jdk.compiler/com.sun.tools.javac.Main -encoding UTF-8 -d "$products"
    "@$ROOT/tests/programs/javac-options" -sourcepath "$ROOT/tests/support/java:$ROOT/tests/programs/language"
    "$ROOT"/tests/programs/{language,threads}/*.java)
