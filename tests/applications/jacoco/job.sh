# shellcheck shell=bash disable=SC2034,SC2154
# until: 17
# JaCoCo's agent instruments a program, which then reports its own coverage.
needs libjacoco-java || return 0
compile org.jacoco.core asm-all
(cd "$work" && "$JAR" --extract --file "$(jars org.jacoco.agent)" jacocoagent.jar)
arguments=("-javaagent:$work/jacocoagent.jar=output=none,includes=Coverage*" -cp "$class_path" Coverage)
