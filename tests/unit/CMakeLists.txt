# LAYER/NAME.c is a cmocka program, linked with that layer: protocol, vm or debugger.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
foreach(source ${sources})
  cmake_path(GET source PARENT_PATH layer)
  cmake_path(GET source STEM name)
  add_executable(unit-${layer}-${name} ${source})
  target_link_libraries(unit-${layer}-${name} PRIVATE ${layer} PkgConfig::CMOCKA)
  add_check(unit/${layer}/${name} unit-${layer}-${name})
endforeach()
