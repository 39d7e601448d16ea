add_java(values SOURCES Containers.java Everyday.java OPTIONS -g -nowarn -Xlint:none)
add_check(values/library ${CMAKE_CURRENT_SOURCE_DIR}/library.sh)
add_check(values/library-hotspot ${CMAKE_CURRENT_SOURCE_DIR}/library.sh ${JAVA})
