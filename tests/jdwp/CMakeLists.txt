# Real JDWP clients against Vitro, most of them compared with HotSpot. The clients run on HotSpot.
foreach(folder clients programs programs/edited programs/grown)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.java)
  cmake_path(GET folder FILENAME name)
  add_java(jdwp-${name} WITH_ASM SOURCES ${sources} OPTIONS -g)
endforeach()

set(eclipse /usr/share/java/eclipse-jdt-debug.jar:/usr/share/java/eclipse-osgi.jar)
set(client ${JAVA} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp ${CLASSES}/jdwp-clients:${eclipse}
    -Dsources=${CMAKE_CURRENT_SOURCE_DIR}/programs)

add_check(jdwp/jdi ${client} Comparisons)
set_tests_properties(jdwp/jdi PROPERTIES ENVIRONMENT
                     "USUAL_MODES=default compiled deoptimizing+collecting")
add_check(jdwp/eclipse ${client} -Declipse=true Comparisons)
add_check(jdwp/ides ${client} Ides)
add_check(jdwp/ides-eclipse ${client} -Declipse=true Ides)
add_check(jdwp/jdb ${client} Jdb)
add_check(jdwp/backwards ${client} Backwards)
add_check(jdwp/backwards-eclipse ${client} -Declipse=true Backwards)
add_check(jdwp/searches ${client} Searches)
add_check(jdwp/tiers ${client} Tiers)
add_check(jdwp/extras ${client} Extras)
add_check(jdwp/vendor ${client} Vendor)
add_check(jdwp/races ${client} Races)
add_check(jdwp/edits ${client} Edits)
set_tests_properties(jdwp/edits PROPERTIES ENVIRONMENT "USUAL_MODES=default deoptimizing+collecting")
add_check(jdwp/old-code ${CMAKE_CURRENT_SOURCE_DIR}/old-code.sh)
add_check(jdwp/crowds ${client} Crowds)
add_check(jdwp/bad-input ${client} BadInput)
add_executable(without-netlink without-netlink.c)
# The other user could not read a JDK in this one's cache.
add_check(jdwp/other-user UNTIL ${BUILD_RELEASE} ${CMAKE_CURRENT_SOURCE_DIR}/other-user.sh)
set_tests_properties(jdwp/other-user PROPERTIES SKIP_RETURN_CODE 77)
