#!/bin/bash
# Which JDK runs: JAVA_HOME's, then PATH's. Child processes and Vitro's JDK home follow the choice.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

export XDG_CACHE_HOME=$scratch/cache
question=(-cp "$CLASSES/launch" Report java.vm.vendor java.specification.version)
answer=Vitro$'\n'$RELEASE
vm=$BUILD/lib/vitro

expect_output "$answer" "$VITRO" "${question[@]}"
expect_output "$answer" "$vm/jdk/bin/java" "${question[@]}"
expect_output "$answer" env -u JAVA_HOME "$JAVA" -XXaltjvm="$vm" "${question[@]}"
expect_mention "$answer" "$VDB" --batch -ex run "${question[@]}"
expect_output "$answer" env -u JAVA_HOME PATH="$scratch:$JAVA_HOME/bin:$PATH" "$VITRO" "${question[@]}"

# A child that is started by java.home, with no environment at all.
expect_output "$answer" "$VITRO" -cp "$CLASSES/launch" Parent home "${question[@]}"
home=$("$VITRO" --jdk-home)
expect_output "$answer" env JAVA_HOME="$home" "$home/bin/java" "${question[@]}"
expect_mention "javac $RELEASE" "$home/bin/javac" -version

# Without a cache, java.home is the real JDK, and children still find Vitro by the environment.
expect_output "$answer" env XDG_CACHE_HOME=/dev/null/cache "$VITRO" "${question[@]}"

# A later release is passed over with one line, and refused if its own launcher loads Vitro.
mkdir -p later/{bin,lib}
cp "$JAVA" later/bin
cp "$JAVA_HOME"/lib/{libjli.so,libjava.so,jvm.cfg} later/lib
echo 'JAVA_VERSION="26.0.1"' > later/release
expect_output "$answer" env JAVA_HOME="$scratch/later" PATH="$scratch/later/bin:$JAVA_HOME/bin" \
    "$VITRO" "${question[@]}"
[[ $err == *'JDK 17, 21 or 25: its version is 26.0.1' && $err != *$'\n'* ]] ||
    fail_command "expected one line about JAVA_HOME"
expect_refusal 'class library of JDK 17, 21 or 25' later/bin/java -XXaltjvm="$vm" -version
