# AREA/Name.java is a test: `compare` runs it on Vitro and on HotSpot. AREA/Name.c beside it becomes
# the JNI library Name. Files in folders below an area are compiled with it, and are no tests.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.java)
foreach(program ${programs})
  string(REGEX REPLACE "\\.java$" "" name ${program})
  set(file ${CMAKE_CURRENT_SOURCE_DIR}/${program})
  releases_of_file(bounds ${file})
  add_check(programs/${name} ${bounds} ${CMAKE_CURRENT_SOURCE_DIR}/compare ${file})
  cmake_path(GET program PARENT_PATH area)
  if(SINCE IN_LIST bounds)
    list(APPEND newer_programs ${file}) # `compare` compiles these, for the JDK that it runs
  else()
    list(APPEND areas ${area})
  endif()
endforeach()

file(GLOB support CONFIGURE_DEPENDS ../support/java/support/*.java)
list(REMOVE_DUPLICATES areas)
foreach(area ${areas})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${area}/*.java)
  list(REMOVE_ITEM sources ${newer_programs} "")
  add_java(programs-${area} WITH_ASM OPTIONS @${CMAKE_CURRENT_SOURCE_DIR}/javac-options
           SOURCES ${sources} ${support})
endforeach()

file(GLOB libraries CONFIGURE_DEPENDS */*.c)
foreach(source ${libraries})
  cmake_path(GET source STEM name)
  add_library(${name} MODULE ${source})
  target_include_directories(${name} SYSTEM PRIVATE ${VITRO_JDK}/include ${VITRO_JDK}/include/linux)
  target_link_libraries(${name} PRIVATE Threads::Threads)
  # HotSpot loads these too, and has no sanitizer run-time.
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)
endforeach()
