# A short seeded run. For a long one, give Soak another seed and more attaches.
add_java(soak SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/Soak.java ${CMAKE_CURRENT_SOURCE_DIR}/Busy.java OPTIONS -g)
add_check(soak/attaches ${JAVA} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp ${CLASSES}/soak Soak 1 15)
