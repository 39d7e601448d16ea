add_java(heap SOURCES Exhausted.java Exported.java Holders.java Sizes.java Tangle.java
         ../bench/heap/Population.java OPTIONS -g)
foreach(part cancel exhausted export holders options retained)
  add_check(heap/${part} ${CMAKE_CURRENT_SOURCE_DIR}/${part}.sh)
endforeach()
set_tests_properties(heap/holders PROPERTIES ENVIRONMENT "USUAL_MODES=interpreted compiled")
