add_java(dumps SOURCES Overflows.java Browse.java OPTIONS -g)
foreach(part recursions triggers files reading damage serving)
  add_check(dumps/${part} ${CMAKE_CURRENT_SOURCE_DIR}/${part}.sh)
endforeach()
