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
