#!/bin/bash
# Every way of naming a program, and every way of choosing Vitro.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

classes=$CLASSES/launch
vm=$BUILD/lib/vitro
mkdir 'jars é'
"$JAR" --create --file 'jars é/report.jar' --main-class Report -C "$classes" .

expect_as_hotspot -cp "$classes" -Dx='é b' -Dempty -Dx2=a=b Report x empty x2 -server -Xss1m
expect_as_hotspot -jar 'jars é/report.jar' java.class.path sun.java.command
expect_as_hotspot -cp 'jars é/*' Report java.class.path
expect_as_hotspot -Xbootclasspath/a:"$classes" Report loader
expect_as_hotspot -p "$CLASSES/launch-module" -m demo/demo.Main
expect_as_hotspot -p "$CLASSES/launch-module" --add-modules java.sql \
    --add-opens java.base/java.util=demo --add-opens java.base/java.lang=demo -m demo/demo.Main
expect_as_hotspot "$ROOT/tests/launch/java/Report.java" java.vm.version
printf '# a comment\r\n-cp "%s"\r\n"-Dx=from a file" Report' "$classes" > arguments
expect_as_hotspot @arguments x

export CLASSPATH=$classes
expect_output Vitro "$VITRO" -server Report java.vm.vendor
expect_output Vitro "$JAVA" -XXaltjvm="$vm" Report java.vm.vendor
expect_output Vitro "$vm/jdk/bin/java" Report java.vm.vendor
expect_output Vitro env JAVA_HOME="$vm/jdk" PATH="$vm/jdk/bin" java Report java.vm.vendor
expect_output Vitro "$BUILD/tests/bin/embedder" -Djava.class.path="$classes"
expect_output $'Vitro\nexit 7' "$BUILD/tests/bin/embedder" -Djava.class.path="$classes" exit
expect_output Vitro "$VITRO" Parent home -cp "$classes" Report java.vm.vendor
expect_output Vitro "$VITRO" Parent "$JAVA" Report java.vm.vendor
expect_output Vitro "$JAVA" -XXaltjvm="$vm" Parent home -cp "$classes" Report java.vm.vendor

mkdir -p other/bin
echo 'JAVA_VERSION="26.0.1"' > other/release
expect_output Vitro env JAVA_HOME="$scratch/other" "$VITRO" Report java.vm.vendor

expect_mention "Vitro 64-Bit Server VM (build $("$JAVA" Report java.vm.version)" "$VITRO" -version
expect_mention Vitro "$VITRO" --version
expect_mention -XX:DumpOn "$VITRO" --help
