# Each folder here that has a CMakeLists.txt is a suite. docs/testing.md describes them.

# The oracle and the compiler are the JDK's own, on HotSpot.
set(JAVA ${VITRO_JDK}/bin/java)
set(JAVAC ${VITRO_JDK}/bin/javac)
set(VITRO ${PROJECT_BINARY_DIR}/bin/vitro)
set(VDB ${PROJECT_BINARY_DIR}/bin/vdb)
set(CLASSES ${PROJECT_BINARY_DIR}/tests/classes)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# add_java(NAME SOURCES files... [OPTIONS javac options...])
# Compiles once, at build time, into ${CLASSES}/NAME. The target is NAME-classes.
function(add_java name)
  cmake_parse_arguments(PARSE_ARGV 1 java "" "" "SOURCES;OPTIONS")
  set(stamp ${CLASSES}/${name}.stamp)
  add_custom_command(OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${CLASSES}/${name}
    COMMAND ${JAVAC} -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -encoding UTF-8 -proc:none
            -d ${CLASSES}/${name} ${java_OPTIONS} ${java_SOURCES}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${java_SOURCES}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Compiling Java: ${name}"
    VERBATIM)
  add_custom_target(${name}-classes ALL DEPENDS ${stamp})
endfunction()

# add_check(NAME command...)
# A test that finds JAVA, JAVAC, VITRO, VDB, CLASSES and BUILD in its environment. It sees none of
# the user's Java options, and its dumps stay in the build folder. A test of Vitro's debugging is
# repeated in each mode that MODES names.
function(add_check name)
  set(debugging_suites transcripts|jdwp|expressions|dumps|heap)
  if(name MATCHES "^(${debugging_suites})/" AND NOT name MATCHES "-hotspot$")
    add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/support/in-modes ${ARGN})
  else()
    add_test(NAME ${name} COMMAND ${ARGN})
  endif()
  set(timeout 300)
  if(name MATCHES "^(programs|${debugging_suites})/")
    set(timeout 3000) # for all ten modes; each has a limit of its own
  endif()
  set(environment JAVA=set:${JAVA} JAVAC=set:${JAVAC} VITRO=set:${VITRO} VDB=set:${VDB}
      CLASSES=set:${CLASSES} BUILD=set:${PROJECT_BINARY_DIR} JAVA_HOME=set:${VITRO_JDK}
      XDG_STATE_HOME=set:${PROJECT_BINARY_DIR}/tests/state/${name} LC_ALL=set:C.UTF-8)
  foreach(variable CLASSPATH JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS JDK_ALTERNATE_VM
          VITRO_OPTIONS)
    list(APPEND environment ${variable}=unset:)
  endforeach()
  # The VM frees nothing at exit, and answers a failed allocation with a Java error.
  list(APPEND environment ASAN_OPTIONS=set:detect_leaks=0:allocator_may_return_null=1
       UBSAN_OPTIONS=set:print_stacktrace=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT ${timeout}
                       ENVIRONMENT_MODIFICATION "${environment}")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
