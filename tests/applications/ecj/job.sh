# shellcheck shell=bash disable=SC2034,SC2154
# Eclipse's compiler, on some of the test programs.
needs ecj || return 0
mapfile -t sources < <(grep -L '^// since:' "$ROOT"/tests/programs/threads/*.java)
arguments=(-cp "$(jars eclipse-jdt-core)" org.eclipse.jdt.internal.compiler.batch.Main -17 -nowarn
    -proc:none -encoding UTF-8 -d "$products" "$ROOT"/tests/support/java "${sources[@]}"
    "$ROOT"/tests/programs/classfiles/samples)
