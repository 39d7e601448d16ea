# Each NAME.sh but common.sh and released.sh is a test of recording and replaying.
file(GLOB programs CONFIGURE_DEPENDS *.java)
add_java(recording SOURCES ${programs} OPTIONS -g -nowarn)

add_library(Callbacks MODULE Callbacks.c)
target_include_directories(Callbacks SYSTEM PRIVATE ${VITRO_JDK}/include ${VITRO_JDK}/include/linux)
target_link_libraries(Callbacks PRIVATE Threads::Threads)
set_target_properties(Callbacks PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)

file(GLOB scripts CONFIGURE_DEPENDS *.sh)
list(FILTER scripts EXCLUDE REGEX "/(common|released)\\.sh$")
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  releases_of_file(bounds ${script})
  add_check(recording/${name} ${bounds} ${script})
endforeach()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS released.txt)
file(STRINGS released.txt commits REGEX "^[0-9a-f]+$")
foreach(commit ${commits})
  add_check(recording/released-${commit} ${CMAKE_CURRENT_SOURCE_DIR}/released.sh ${commit})
  set_tests_properties(recording/released-${commit} PROPERTIES TIMEOUT 1200)
endforeach()

# Any new optimisation can make the tiers' clocks differ, so a few of the comparisons with HotSpot
# are also recorded, and replayed in other modes. docs/testing.md says how to do that for all.
set(tests ${PROJECT_SOURCE_DIR}/tests)
set(replaying env MODES=default "REPLAY_MODES=interpreted compiled")
foreach(name classfiles/Subroutines compiler/Escapes compiler/Handles compiler/VectorLoops
        language/Finally runtime/Overflows threads/Monitors)
  add_check(recording/programs/${name} ${replaying} ${tests}/programs/compare
            ${tests}/programs/${name}.java)
endforeach()
add_check(recording/applications/junit ${replaying} ${tests}/applications/compare junit)
add_check(recording/generated ${replaying} ${tests}/generated/compare source 1 30 -Xbatch)
