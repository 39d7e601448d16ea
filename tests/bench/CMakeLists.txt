# Speed is measured by `run`, never by a test. The tests only check each kernel's answer.
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.java)
add_java(bench SOURCES Hello.java ${kernels} OPTIONS -g)
add_check(bench/answers ${CMAKE_CURRENT_SOURCE_DIR}/answers kernels bench)

file(GLOB programs CONFIGURE_DEPENDS programs/*.java)
add_java(bench-programs SOURCES ${programs} OPTIONS -g)

file(GLOB kernels CONFIGURE_DEPENDS kernels-25/*.java)
add_java(bench-25 SINCE 25 SOURCES ${kernels} OPTIONS -g)
add_check(bench/answers-25 SINCE 25 ${CMAKE_CURRENT_SOURCE_DIR}/answers kernels-25 bench-25
          --enable-native-access=ALL-UNNAMED)
