# Each NAME.sh is a test of how Vitro is started and ended.
file(GLOB programs CONFIGURE_DEPENDS java/*.java)
add_java(launch SOURCES ${programs} OPTIONS -g)
add_java(launch-module SOURCES module/module-info.java module/demo/Main.java)
file(GLOB agent CONFIGURE_DEPENDS agent/*.java)
add_java(launch-agent SOURCES ${agent} OPTIONS -g)

add_executable(embedder embedder.c)
target_include_directories(embedder SYSTEM PRIVATE ${VITRO_JDK}/include ${VITRO_JDK}/include/linux)
target_link_libraries(embedder PRIVATE jvm)

add_library(Faults MODULE faults.c)
target_include_directories(Faults SYSTEM PRIVATE ${VITRO_JDK}/include ${VITRO_JDK}/include/linux)
set_target_properties(Faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)

add_library(Namesakes MODULE namesakes.c)
target_include_directories(Namesakes SYSTEM PRIVATE ${VITRO_JDK}/include ${VITRO_JDK}/include/linux)
set_target_properties(Namesakes PROPERTIES C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)

# At a fixed address, so that its break grows into the addresses that the VM prefers.
add_executable(host host.c)
target_include_directories(host SYSTEM PRIVATE ${VITRO_JDK}/include ${VITRO_JDK}/include/linux)
target_link_libraries(host PRIVATE jvm)
target_link_options(host PRIVATE -no-pie)

file(GLOB scripts CONFIGURE_DEPENDS *.sh)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  releases_of_file(bounds ${script})
  add_check(launch/${name} ${bounds} ${script})
endforeach()
