# vdb --dap, through the protocol and through VS Code. Each NAME.test.js is a test.
file(GLOB programs CONFIGURE_DEPENDS programs/*.java)
add_java(dap SOURCES ${programs} OPTIONS -g)

file(GLOB tests CONFIGURE_DEPENDS *.test.js)
foreach(test ${tests})
  cmake_path(GET test STEM name)
  releases_of_file(bounds ${test})
  add_check(dap/${name} ${bounds} ${CMAKE_CURRENT_SOURCE_DIR}/run ${name})
endforeach()
set_tests_properties(dap/vscode PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1200)
