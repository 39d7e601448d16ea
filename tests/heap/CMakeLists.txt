add_java(heap SOURCES Exported.java Holders.java Sizes.java OPTIONS -g)
foreach(part export holders options)
  add_check(heap/${part} ${CMAKE_CURRENT_SOURCE_DIR}/${part}.sh)
endforeach()
