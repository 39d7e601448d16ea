#!/bin/bash
# Usage: released.sh COMMIT. Builds that commit, records with it, and replays with this build.
# Recordings hold the classes of the JDK, so none can be kept in the repository.

# shellcheck source=tests/recording/common.sh
source "$(dirname "$0")/common.sh"

git -C "$ROOT" cat-file -e "$1^{commit}" 2> /dev/null || fail "this clone lacks the commit $1"
old=$BUILD/released/$1
if [[ ! -e $old/built ]]; then
    mkdir -p "$old"
    git -C "$ROOT" archive "$1" | tar -x -C "$old"
    cmake -S "$old" -B "$old/build" > /dev/null
    cmake --build "$old/build" --parallel "$(nproc)" --target vitro jvm > /dev/null
    touch "$old/built"
fi
RECORDER=$old/build/bin/vitro

# replays ARGUMENT...
replays() {
    rm -f run.vrec
    record run.vrec "$@"
    expect_same_replay run.vrec default interpreted compiled
}

replays -Xmx32m Values
replays -Xmx32m -XX:+RecordChaos Values
for ending in exit throw overflow memory; do
    replays -Xmx16m Endings $ending
done
# The compiler is a large program: it has lambdas, reflection, files and the module image.
replays -m jdk.compiler/com.sun.tools.javac.Main -verbose -d classes "$ROOT/tests/recording/Values.java"
