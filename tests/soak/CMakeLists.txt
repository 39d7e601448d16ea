# A short seeded run, too short to judge memory.
add_java(soak SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/Soak.java ${CMAKE_CURRENT_SOURCE_DIR}/Busy.java OPTIONS -g)
add_check(soak/attaches ${CMAKE_CURRENT_SOURCE_DIR}/run 1 15)
