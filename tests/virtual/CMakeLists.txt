# Debugging virtual threads: through JDI and jdb, and in vdb's transcripts. Those in standard/ hold
# for HotSpot too.
set(jdwp ${PROJECT_SOURCE_DIR}/tests/jdwp)
add_java(virtual SINCE 21 SOURCES programs/Swarm.java OPTIONS -g)
add_java(virtual-clients SINCE 21 WITH_ASM
         SOURCES clients/VirtualJdi.java ${jdwp}/clients/Debuggee.java ${jdwp}/clients/Session.java)

add_check(virtual/jdi SINCE 21 ${JAVA} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
          -cp ${CLASSES}/virtual-clients -Dsources=${CMAKE_CURRENT_SOURCE_DIR}/programs VirtualJdi)

set(run ${PROJECT_SOURCE_DIR}/tests/transcripts/run)
file(GLOB transcripts CONFIGURE_DEPENDS standard/*.txt vitro/*.txt)
foreach(transcript ${transcripts})
  cmake_path(GET transcript STEM name)
  add_check(virtual/${name} SINCE 21 ${run} ${transcript})
  if(transcript MATCHES "/standard/[^/]*$")
    add_check(virtual/${name}-hotspot SINCE 21 ${run} ${transcript} hotspot)
  endif()
endforeach()
