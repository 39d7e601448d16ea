# shellcheck shell=bash disable=SC2034,SC2154
# until: 17
# Mockito mocks final classes, which Byte Buddy's agent retransforms.
needs libmockito-java || return 0
compile mockito-core byte-buddy byte-buddy-agent objenesis
mkdir -p "$work/classes/mockito-extensions"
echo mock-maker-inline > "$work/classes/mockito-extensions/org.mockito.plugins.MockMaker"
arguments=("-javaagent:$(jars byte-buddy-agent)" -cp "$class_path" Mocks)
