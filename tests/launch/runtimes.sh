#!/bin/bash
# Runtimes other than an installed JDK: made by jlink, or packaged without a release file.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

[[ -d $JAVA_HOME/jmods ]] || exit 77 # jlink needs them, and some builds of JDK 25 have none

export CLASSPATH=$CLASSES/launch
jlink() {
    "${JAVA%java}jlink" -J-XX:TieredStopAtLevel=1 --add-modules java.base "$@"
}

jlink --compress=2 --add-options='-Da=linked -Db="linked too" -Dc=linked' --output zipped
answer=$'Vitro\nlinked\nlinked too\nline'
question=(-Dc=line Report java.vm.vendor a b c)
JAVA_HOME=$scratch/zipped expect_output "$answer" "$VITRO" "${question[@]}"
expect_output "$answer" "$VITRO" Parent zipped/bin/java "${question[@]}"

jlink --compress=1 --strip-native-commands --output shared
JAVA_HOME=$scratch/shared expect_output "$scratch/shared" "$VITRO" Report java.home

version=$("$JAVA" Report java.vm.version)
for home in "$scratch"/{zipped,shared}; do
    rm "$home/release"
    JAVA_HOME=$home expect_output "$home"$'\n'"$version" "$VITRO" Report java.home java.vm.version
    [[ -z $err ]] || fail_command "expected no notice"
done

# A prefix such as /usr or conda's has only a link to the JDK's command.
mkdir -p prefix/bin
ln -s ../../zipped/bin/java prefix/bin/java
JAVA_HOME=$scratch/prefix expect_output "$(realpath zipped)" "$VITRO" Report java.home
[[ -z $err ]] || fail_command "expected no notice"

mkdir other
JAVA_HOME=$scratch/other expect_mention 'other) is not a JDK' "$VITRO" Report x
echo 'JAVA_VERSION="26.0.1"' > other/release
JAVA_HOME=$scratch/other expect_mention 'its version is 26.0.1' "$VITRO" Report x

# Only the earlier updates of JDK 17 import this one, and they do not load without it.
expect_mention JVM_IsThreadAlive nm -D --defined-only "$BUILD/lib/vitro/libjvm.so"
