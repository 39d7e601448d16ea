#!/bin/bash
# Compact source files, preview features, class-file versions and the options of newer releases.
# since: 21

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

# A preview in 21, and final in 25.
cat > Compact.java << 'END'
String greeting = "hello";

void main() {
    System.out.println(greeting + " from " + getClass().getName());
}
END
expect_mention 'hello from Compact' "$VITRO" --enable-preview --source "$RELEASE" Compact.java
expect_mention 'hello from Compact' "$VDB" --batch -ex run --enable-preview --source "$RELEASE" Compact.java

# with_version MINOR MAJOR: makes Report.class claim that version.
with_version() {
    cp "$CLASSES"/launch/Report*.class .
    printf '%b' "$(printf '\\x%02x' $(($1 >> 8)) $(($1 & 255)) 0 "$2")" |
        dd of=Report.class bs=1 seek=4 conv=notrunc status=none
}

newest=$((RELEASE + 44))
for version in "0 $newest" "0 $((newest + 1))" "65535 $newest" "65535 $((newest - 1))"; do
    # shellcheck disable=SC2086
    with_version $version
    expect_as_hotspot Report java.class.version
    expect_as_hotspot --enable-preview Report java.class.version
done

export CLASSPATH=$CLASSES/launch
expect_as_hotspot Report java.vm.specification.version
expect_refusal 'expected enabled or disabled' "$VITRO" --finalization=perhaps Report x
if ((RELEASE >= 25)); then
    expect_as_hotspot --illegal-native-access=deny --sun-misc-unsafe-memory-access=warn \
        Report sun.misc.unsafe.memory.access
else
    expect_refusal --illegal-native-access "$VITRO" --illegal-native-access=deny Report x
fi
