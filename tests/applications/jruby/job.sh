# shellcheck shell=bash disable=SC2034,SC2154
# JRuby compiles Ruby to invokedynamic.
needs jruby || return 0
arguments=(-cp /usr/share/jruby/lib/jruby.jar -Djruby.home=/usr/share/jruby
    -Djffi.boot.library.path=/usr/share/jruby/lib/jni -Djruby.compile.invokedynamic=true org.jruby.Main
    --disable-gems "$job/shapes.rb" "$(size 20000 1000000)")
