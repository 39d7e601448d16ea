#!/bin/bash
# A method that cannot be compiled stays interpreted, and the compiler says why.
# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"

# Five small methods of 60,000 slots each, which would all be inlined into the first.
variables=$(seq -s , -f 'v%g' 30000)
{
    echo 'class Wide { static int[] kept; static int level5(int n) { kept = new int[1]; return n; }'
    for level in 0 1 2 3 4; do
        echo "static int level$level(int n) { long $variables; return level$((level + 1))(n) + 1; }"
    done
    echo 'public static void main(String[] arguments) {'
    echo 'int sum = 0; for (int i = 0; i < 300; i++) sum += level0(i); System.out.println(sum); } }'
} > "$scratch/Wide.java"
"$JAVAC" -J-XX:TieredStopAtLevel=1 "$scratch/Wide.java"

# refused TEXT OPTION...
refused() {
    expect_output 46350 "$VITRO" -Xss8m -XX:+PrintCompilation "${@:2}" -cp "$scratch" Wide
    [[ $err == *"not compiled"*"$1"* ]] || fail_command "expected a refusal with: $1"
}

refused 'Wide.level0: it is too large' -Xbatch
refused 'the space for compiled code is full' -Xcomp -XX:CodeSpaceSize=32k
