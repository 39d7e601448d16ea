# shellcheck shell=bash disable=SC2034,SC2154
# The JDK's compiler, on some of the test programs or, at length, on the JDK's HTTP client.
arguments=(-m jdk.compiler/com.sun.tools.javac.Main -encoding UTF-8 -d "$products")
if [[ $(size tests library) == tests ]]; then
    mapfile -t sources < <(grep -L '^// since:' "$ROOT"/tests/programs/{language,threads}/*.java)
    arguments+=("@$ROOT/tests/programs/javac-options" -cp "$(jars asm-all)" "${sources[@]}"
        -sourcepath "$ROOT/tests/support/java:$ROOT/tests/programs/language")
elif needs openjdk-17-source; then
    (cd "$work" && "$JAR" xf "${JAVA%/bin/java}/lib/src.zip" java.net.http)
    mapfile -t sources < <(find "$work/java.net.http" -name '*.java' | sort)
    arguments+=("${sources[@]}")
fi
