#!/bin/bash
# The VM shares its process: with a host's signal handlers and break, and with JNI libraries' names.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

host=$BUILD/tests/bin/host
library=$BUILD/lib/vitro/libjvm.so

expect_output 'page 1, pipes 1' "$host" before
ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0:handle_segv=0 \
    expect_output 'page 1, pipes 1' env LD_PRELOAD="$BUILD/lib/vitro/jdk/lib/libjsig.so" "$host" after
expect_output 'page 0, pipes 0' "$host" break

expect_output 4 "$VITRO" -XX:DumpPath="$scratch" -Djava.library.path="$BUILD/tests/lib" \
    -cp "$CLASSES/launch" Namesakes
needed=$(objdump -p "$library" | awk '$1 == "NEEDED" && $2 !~ /^(lib[cm]|lib(a|ub)san|ld-linux.*)\.so/')
[[ -z $needed ]] || fail "libjvm lends these to every JNI library: $needed"
exported=$(nm -D --defined-only "$library" | awk '$3 !~ /^(JNI|JVM|jio)_/')
[[ -z $exported ]] || fail "libjvm exports: $exported"

expect_mention :/usr/lib64:/lib64: "$VITRO" -cp "$CLASSES/launch" Report java.library.path
