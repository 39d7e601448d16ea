#!/bin/bash
# The Debian package has both programs, their manual pages and completion, and works anywhere.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

expect_mention generated cpack --config "$BUILD/CPackConfig.cmake" -B package
for dependency in openjdk-17-jdk-headless libc6 libedit2 libzydis; do
    expect_mention "$dependency" dpkg-deb --field package/*.deb Depends
done
dpkg-deb --extract package/*.deb 'moved é'
prefix="$scratch/moved é/usr"

expect_output "$prefix/lib/vitro/jdk" "$prefix/bin/vitro" -cp "$CLASSES/launch" Report java.home
expect_output Vitro "$prefix/lib/vitro/jdk/bin/java" -cp "$CLASSES/launch" Report java.vm.vendor
expect_mention "$prefix/lib/vitro/jdk" "$prefix/bin/vdb" --batch -ex run -cp "$CLASSES/launch" \
    Report java.home
for program in vitro vdb; do
    [[ -s $prefix/share/man/man1/$program.1 ]] || fail "$program has no manual page"
    # shellcheck source=/dev/null
    source "$prefix/share/bash-completion/completions/$program"
    complete -p $program
done

COMP_LINE='vitro -XX:DumpOn=un' COMP_POINT=19 _vitro vitro un =
[[ ${COMPREPLY[*]} == uncaught ]] || fail "completion gave: ${COMPREPLY[*]}"
