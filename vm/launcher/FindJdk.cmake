# Sets VITRO_JDK to the JDK whose JNI headers the build uses, and to which Vitro's JDK home links.
# What is built runs with any supported JDK.

set(JDK_RELEASES 17 21 25)

# find_jdk(RESULT RELEASE [HOME...]): a JDK of that release, or empty. After the given homes it
# searches as the vitro command does: JAVA_HOME, PATH, system folders.
function(find_jdk result release)
  set(${result} "" PARENT_SCOPE)
  set(candidates ${ARGN} $ENV{JAVA_HOME})
  string(REPLACE ":" ";" path "$ENV{PATH}")
  foreach(folder ${path})
    if(EXISTS ${folder}/javac)
      file(REAL_PATH ${folder}/javac javac)
      cmake_path(SET home NORMALIZE ${javac}/../..)
      list(APPEND candidates ${home})
    endif()
  endforeach()
  file(GLOB installed /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*)
  foreach(home ${candidates} ${installed})
    if(EXISTS ${home}/include/jni.h AND EXISTS ${home}/release)
      file(STRINGS ${home}/release version REGEX "^JAVA_VERSION=\"${release}[.\"]")
      if(version)
        # Through `lib`, so that Vitro's own JDK home leads to the real one.
        file(REAL_PATH ${home}/lib lib)
        cmake_path(GET lib PARENT_PATH home)
        set(${result} ${home} PARENT_SCOPE)
        return()
      endif()
    endif()
  endforeach()
endfunction()

# The oldest, because the classes that it compiles for the tests run on all.
foreach(release ${JDK_RELEASES})
  if(NOT VITRO_JDK)
    find_jdk(found ${release})
    set(VITRO_JDK ${found} CACHE PATH "A JDK, for its JNI headers and Vitro's JDK home" FORCE)
  endif()
endforeach()
if(NOT VITRO_JDK)
  message(FATAL_ERROR "No JDK 17, 21 or 25 was found. Install one (on Debian 12, "
                      "openjdk-17-jdk-headless), or set JAVA_HOME or -DVITRO_JDK.")
endif()
