# shellcheck shell=bash disable=SC2034,SC2154
# Ant compiles, archives and runs a project, all in its own VM.
needs ant || return 0
arguments=(-cp "$(jars ant-launcher)" -Dant.home=/usr/share/ant org.apache.tools.ant.launch.Launcher
    -silent -nouserlib -f "$job/build.xml" "-Dproducts=$products" "-Dwork=$work")
