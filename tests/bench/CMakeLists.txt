# Speed is measured by `run`, never by a test. The tests only check each kernel's answer.
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.java)
add_java(bench SOURCES Hello.java ${kernels} OPTIONS -g)
add_check(bench/answers ${CMAKE_CURRENT_SOURCE_DIR}/answers)
