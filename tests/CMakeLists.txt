# Each folder here that has a CMakeLists.txt is a suite. docs/testing.md describes them.

include(releases.cmake)

# The oracle and the compiler are the JDK's own, on HotSpot.
set(JAVA ${VITRO_JDK}/bin/java)
set(JAVAC ${VITRO_JDK}/bin/javac)
set(VITRO ${PROJECT_BINARY_DIR}/bin/vitro)
set(VDB ${PROJECT_BINARY_DIR}/bin/vdb)
set(ASM_JAR /usr/share/java/asm-all.jar)
set(CLASSES ${PROJECT_BINARY_DIR}/tests/classes)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# add_java(NAME [SINCE release] [WITH_ASM] SOURCES files... [OPTIONS javac options...])
# Compiles once, at build time, into ${CLASSES}/NAME, with the oldest JDK that will do, if there is
# one. The target is NAME-classes. WITH_ASM puts the ASM library's classes there too.
function(add_java name)
  cmake_parse_arguments(PARSE_ARGV 1 java WITH_ASM SINCE "SOURCES;OPTIONS")
  releases_within(releases "${java_SINCE}" "")
  if(NOT releases)
    return()
  endif()
  list(GET releases 0 release)
  set(stamp ${CLASSES}/${name}.stamp)
  set(unpack_asm "")
  if(java_WITH_ASM)
    list(APPEND java_OPTIONS -cp ${ASM_JAR})
    set(unpack_asm COMMAND unzip -q ${ASM_JAR} org/* -d ${CLASSES}/${name})
  endif()
  add_custom_command(OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${CLASSES}/${name}
    COMMAND ${JDK_${release}}/bin/javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC
            -encoding UTF-8 -proc:none -d ${CLASSES}/${name} ${java_OPTIONS} ${java_SOURCES}
    ${unpack_asm}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${java_SOURCES}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Compiling Java: ${name}"
    VERBATIM)
  add_custom_target(${name}-classes ALL DEPENDS ${stamp})
endfunction()

# add_check(NAME [SINCE release] [UNTIL release] command...)
# A test that finds JAVA, JAVAC, RELEASE, VITRO, VDB, CLASSES and BUILD in its environment. It sees
# none of the user's Java options, and its dumps stay in the build folder. A test of Vitro's
# debugging is repeated in each mode that MODES names. One with SINCE runs on each JDK from that
# release on, whether or not releases.cmake selects it. Exit status 77 means "skipped".
function(add_check name)
  cmake_parse_arguments(PARSE_ARGV 1 check "" "SINCE;UNTIL" "")
  releases_within(releases "${check_SINCE}" "${check_UNTIL}")
  # One at a time, since CMake allows a pattern only nine groups.
  set(selected ${check_SINCE})
  foreach(pattern ${selection})
    if(name MATCHES "^(${pattern})$")
      set(selected TRUE)
    endif()
  endforeach()
  foreach(release ${releases})
    if(release EQUAL BUILD_RELEASE)
      add_check_on(${release} ${name} ${name} ${check_UNPARSED_ARGUMENTS})
    elseif(selected)
      add_check_on(${release} jdk${release}/${name} ${name} ${check_UNPARSED_ARGUMENTS})
    endif()
  endforeach()
endfunction()

function(add_check_on release test name)
  set(jdk ${JDK_${release}})
  string(REPLACE ${VITRO_JDK}/bin/ ${jdk}/bin/ command "${ARGN}")
  set(debugging_suites transcripts|jdwp|expressions|dumps|heap|virtual)
  if(name MATCHES "^(${debugging_suites})/" AND NOT name MATCHES "-hotspot$")
    list(PREPEND command ${PROJECT_SOURCE_DIR}/tests/support/in-modes)
  endif()
  add_test(NAME ${test} COMMAND ${command})
  set(timeout 300)
  if(name MATCHES "^(programs|${debugging_suites})/")
    set(timeout 3000) # for all ten modes; each has a limit of its own
  endif()
  set(environment JAVA=set:${jdk}/bin/java JAVAC=set:${jdk}/bin/javac JAVA_HOME=set:${jdk}
      RELEASE=set:${release} VITRO=set:${VITRO} VDB=set:${VDB} CLASSES=set:${CLASSES}
      BUILD=set:${PROJECT_BINARY_DIR} XDG_STATE_HOME=set:${PROJECT_BINARY_DIR}/tests/state/${test}
      XDG_CACHE_HOME=set:${PROJECT_BINARY_DIR}/tests/cache LC_ALL=set:C.UTF-8)
  foreach(variable CLASSPATH JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS JDK_ALTERNATE_VM
          VITRO_OPTIONS)
    list(APPEND environment ${variable}=unset:)
  endforeach()
  # The VM frees nothing at exit, and answers a failed allocation with a Java error.
  list(APPEND environment ASAN_OPTIONS=set:detect_leaks=0:allocator_may_return_null=1
       UBSAN_OPTIONS=set:print_stacktrace=1)
  set_tests_properties(${test} PROPERTIES TIMEOUT ${timeout} SKIP_RETURN_CODE 77
                       ENVIRONMENT_MODIFICATION "${environment}")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
