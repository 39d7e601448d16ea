#!/bin/bash
# Frames of a removed method and of a retained lambda can be read, live and in a dump.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

mkdir edited
cat > Old.java << 'END'
import java.nio.file.*;
public class Old {
    static void pause() {}
    static void removed(Runnable task) { pause(); task.run(); } // only at first
    public static void main(String[] arguments) throws Exception {
        Files.write(Path.of("Old.class"), Files.readAllBytes(Path.of("edited/Old.class")));
        removed(() -> pause()); // only at first
    }
}
END
grep -v 'only at first' Old.java > edited/Old.java
"$JAVAC" -g Old.java
"$JAVAC" -g edited/Old.java

live=$("$VDB" -nx --batch -ex 'break Old.pause' -ex run -ex reload -ex continue -ex backtrace \
    -ex 'dump old.vdump' Old)
dumped=$("$VDB" -nx --batch --core old.vdump -ex backtrace)
# shellcheck disable=SC2016
retained='#1  Old.lambda$main$0$obsolete'
[[ $live == *"$retained"*'Old.removed'*'[old code]'* ]] || fail "wrong live frames: $live"
[[ $dumped == *"$retained"*'#4  '* ]] || fail "wrong frames in the dump: $dumped"
