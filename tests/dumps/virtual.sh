#!/bin/bash
# An overflow in a virtual thread gets its dump and its report, also with frames that were frozen.
# shellcheck source=tests/dumps/common.sh
source "$(dirname "$0")/common.sh"

cat > "$scratch/Virtual.java" << 'END'
public class Virtual {
    static int descend(int n) {
        if (n == 100) {
            Thread.yield();
        }
        return descend(n + 1) + 1;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread.ofVirtual().name("diver").start(() -> descend(0)).join();
    }
}
END
"$JAVAC" -J-XX:TieredStopAtLevel=1 -g -d "$scratch" "$scratch/Virtual.java"

capture "$VITRO" -Xss200k -cp "$scratch" Virtual
mapfile -t dumps < <(sed -n 's/^vitro: .* dumped to //p' <<< "$err")
expect 0 1 'Exception in thread "diver" java.lang.StackOverflowError' 'Thread "diver" is' \
    'Cycle of 1 frame' 'Virtual.descend'
core "${dumps[0]}" 'print n > 100' 'backtrace 1' | holds '
    .[0].result.value and .[1].result.frames[0].method == "descend"'
