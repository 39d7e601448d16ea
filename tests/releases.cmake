# The JDKs that the tests run on. The build's JDK runs every test under its plain name. Each newer
# one runs a selection again, as jdk21/NAME or jdk25/NAME.

option(VITRO_TEST_EVERYTHING "Run every test on each JDK, not only a selection" OFF)

# What differs most between releases: the VM's contract with the library, and a walk through each
# feature that reads the library's objects.
set(selection
    programs/jni/Natives
    "programs/language/(Features|Hello|Uncaught)"
    "programs/library/(ClassQueries|HiddenClasses|MethodHandleLookups|ReflectiveCalls|Serialization|StackInspection)"
    "programs/(memory/(Beans|Unloading)|threads/(Concurrency|LifeCycle))"
    "launch/(agents|choice|thread_dump)"
    compiler/intrinsics
    heap/export
    "jdwp/jdi"
    "dumps/(reading|recursions)"
    "expressions/cases-vitro"
    "transcripts/(backwards|familiar|handovers|tutorial)"
    "recording/(agents|alone|jni|outside|turns|values)"
    values/library
    "applications/(jackson|junit)")
if(VITRO_TEST_EVERYTHING)
  # The other suites, such as the unit tests and fuzzers, do not depend on the class library.
  set(selection "(programs|applications|launch|recording|transcripts|jdwp|expressions|dumps|values|places|heap|compiler)/.*")
endif()

file(STRINGS ${VITRO_JDK}/release version REGEX "^JAVA_VERSION=")
string(REGEX MATCH "[0-9]+" BUILD_RELEASE "${version}")
set(JDK_${BUILD_RELEASE} ${VITRO_JDK})

# scripts/test installs JDKs in the cache, and reads jdks.txt to say which it left out.
set(cache $ENV{XDG_CACHE_HOME})
if(NOT cache)
  set(cache $ENV{HOME}/.cache)
endif()
string(REPLACE ":" ";" named_jdks "$ENV{VITRO_TEST_JDKS}")
set(TESTED_RELEASES ${BUILD_RELEASE})
file(WRITE ${PROJECT_BINARY_DIR}/tests/jdks.txt "${BUILD_RELEASE} ${VITRO_JDK}\n")
foreach(release ${JDK_RELEASES})
  if(release GREATER BUILD_RELEASE)
    find_jdk(JDK_${release} ${release} ${named_jdks} ${cache}/vitro/jdk${release}/lib/jvm)
    if(JDK_${release})
      list(APPEND TESTED_RELEASES ${release})
      file(APPEND ${PROJECT_BINARY_DIR}/tests/jdks.txt "${release} ${JDK_${release}}\n")
    endif()
  endif()
endforeach()

# releases_within(RESULT SINCE UNTIL): those of the tested releases. An empty bound is open.
function(releases_within result since until)
  set(within "")
  foreach(release ${TESTED_RELEASES})
    if(NOT release LESS "${since}" AND NOT release GREATER "${until}")
      list(APPEND within ${release})
    endif()
  endforeach()
  set(${result} ${within} PARENT_SCOPE)
endfunction()

# releases_of_file(RESULT FILE): the SINCE and UNTIL arguments for a test whose file has lines such
# as "// since: 21" or "# until: 17".
function(releases_of_file result file)
  file(STRINGS ${file} lines REGEX "^(//|#) (since|until): [0-9]+")
  string(REGEX MATCHALL "(since|until): [0-9]+" bounds "${lines}")
  string(TOUPPER "${bounds}" bounds)
  string(REPLACE ": " ";" bounds "${bounds}")
  set(${result} ${bounds} PARENT_SCOPE)
endfunction()
