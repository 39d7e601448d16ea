# Each NAME.sh runs Vitro on a system that is poorer than this one, or that fails.
file(GLOB programs CONFIGURE_DEPENDS *.java)
add_java(system SOURCES ${programs} OPTIONS -g)

# For LD_PRELOAD. They are loaded into programs that have no sanitizer run-time, too.
foreach(name failing fake_root)
  add_library(${name} MODULE ${name}.c)
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)
endforeach()

# A sanitizer maps terabytes and intercepts the same calls, so these exist only without one.
if(NOT VITRO_SANITIZE)
  file(GLOB scripts CONFIGURE_DEPENDS *.sh)
  foreach(script ${scripts})
    cmake_path(GET script STEM name)
    add_check(system/${name} ${script})
  endforeach()
endif()
