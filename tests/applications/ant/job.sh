# shellcheck shell=bash disable=SC2034,SC2154
# until: 17
# Ant compiles, archives and runs a project, all in its own VM.
needs ant || return 0
# Left to itself, the launcher would load every jar beside its own, in the order of the folder.
arguments=(-cp "$(jars ant-launcher)" -Dant.home=/usr/share/ant -Dant.library.dir=/usr/share/ant/lib
    org.apache.tools.ant.launch.Launcher
    -silent -nouserlib -f "$job/build.xml" "-Dproducts=$products" "-Dwork=$work")
