# shellcheck shell=bash disable=SC2034,SC2154
# Maven builds a project offline, from Debian's artifacts, and Surefire forks a VM for its tests.
needs maven junit4 libmaven-compiler-plugin-java libmaven-resources-plugin-java libsurefire-java ||
    return 0
cp -rs /usr/share/maven-repo "$work/repository"
arguments=(-cp "$(jars plexus-classworlds)" -Dclassworlds.conf=/usr/share/maven/bin/m2.conf
    -Dmaven.home=/usr/share/maven "-Dmaven.multiModuleProjectDirectory=$job" "-Duser.home=$work"
    org.codehaus.plexus.classworlds.launcher.Launcher --offline --quiet --batch-mode -f "$job/pom.xml"
    "-Dmaven.repo.local=$work/repository" "-Dproducts=$products" "-Dwork=$work" test)
