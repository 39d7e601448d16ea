#!/bin/bash
# The Debian package has both programs, their manual pages and completion, and works anywhere.

# shellcheck source=tests/support/check.sh
source "$(dirname "$0")/../support/check.sh"
cd "$scratch"

expect_mention generated cpack --config "$BUILD/CPackConfig.cmake" -B package
for dependency in libc6 libedit2 libzydis libnettle; do
    expect_mention "$dependency" dpkg-deb --field package/*.deb Depends
done
expect_mention '| openjdk-25-jdk-headless' dpkg-deb --field package/*.deb Recommends
dpkg-deb --extract package/*.deb 'moved é'
prefix="$scratch/moved é/usr"

# The installed JDK home serves the build's JDK, and one in the cache any other.
export XDG_CACHE_HOME=$scratch/cache
home=$("$prefix/bin/vitro" --jdk-home)
[[ $home == "$prefix/lib/vitro/jdk" || $home == "$XDG_CACHE_HOME"/* ]] || fail "the home is $home"
expect_output "$home" "$prefix/bin/vitro" -cp "$CLASSES/launch" Report java.home
expect_output Vitro "$prefix/lib/vitro/jdk/bin/java" -cp "$CLASSES/launch" Report java.vm.vendor
expect_mention "$home" "$prefix/bin/vdb" --batch -ex run -cp "$CLASSES/launch" \
    Report java.home
for program in vitro vdb; do
    [[ -s $prefix/share/man/man1/$program.1 ]] || fail "$program has no manual page"
    # shellcheck source=/dev/null
    source "$prefix/share/bash-completion/completions/$program"
    complete -p $program
done

COMP_LINE='vitro -XX:DumpOn=un' COMP_POINT=19 _vitro vitro un =
[[ ${COMPREPLY[*]} == uncaught ]] || fail "completion gave: ${COMPREPLY[*]}"
