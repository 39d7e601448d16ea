#!/bin/bash
# Which classes are verified, by default and under -Xverify.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

cat > Bad.java << 'END'
public class Bad {
    static int unused() { return 0x4142; }
    public static void main(String[] arguments) { System.out.println("ran"); }
}
END
"$JAVAC" -J-XX:TieredStopAtLevel=1 Bad.java
# ireturn becomes areturn.
LC_ALL=C sed -i 's/AB\xac/AB\xb0/' Bad.class

expect_refusal VerifyError "$VITRO" Bad
expect_output ran "$VITRO" -Xverify:none Bad
expect_refusal VerifyError "$VITRO" -Xverify:none -Xverify:all Bad
expect_output ran "$VITRO" -Xbootclasspath/a:. Bad
expect_refusal VerifyError "$VITRO" -Xverify:all -Xbootclasspath/a:. Bad
