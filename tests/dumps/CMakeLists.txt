add_java(dumps SOURCES Overflows.java Browse.java ${PROJECT_SOURCE_DIR}/docs/examples/Config.java
         OPTIONS -g)
foreach(part recursions triggers secrets files reading packing damage serving)
  add_check(dumps/${part} ${CMAKE_CURRENT_SOURCE_DIR}/${part}.sh)
endforeach()
add_check(dumps/virtual SINCE 21 ${CMAKE_CURRENT_SOURCE_DIR}/virtual.sh)
