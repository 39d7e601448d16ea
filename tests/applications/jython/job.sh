# shellcheck shell=bash disable=SC2034,SC2154
# until: 17
# Jython compiles Python and its library to class files, and calls the C library through JNI.
needs jython || return 0
arguments=(-Dpython.home=/usr/share/jython -Dpython.cachedir.skip=true -jar "$(jars jython)" -B
    "$job/words.py" "$(size abcdefg abcdefghij)")
