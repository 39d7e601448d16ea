# vdb's transcripts; `run` describes their form. Those in standard/ hold for HotSpot too.
file(GLOB_RECURSE programs CONFIGURE_DEPENDS programs/*.java)
set(calc ${PROJECT_SOURCE_DIR}/docs/examples/Calc.java)
add_java(transcripts SOURCES ${programs} ${calc} OPTIONS -g)
add_java(transcripts-lines SOURCES ${calc})
add_java(transcripts-bare SOURCES ${calc} OPTIONS -g:none)

file(GLOB transcripts CONFIGURE_DEPENDS standard/*.txt vitro/*.txt)
foreach(transcript ${transcripts})
  cmake_path(GET transcript STEM name)
  releases_of_file(bounds ${transcript})
  add_check(transcripts/${name} ${bounds} ${CMAKE_CURRENT_SOURCE_DIR}/run ${transcript})
  if(transcript MATCHES "/standard/[^/]*$")
    add_check(transcripts/${name}-hotspot ${bounds}
              ${CMAKE_CURRENT_SOURCE_DIR}/run ${transcript} hotspot)
  endif()
endforeach()

add_check(transcripts/limits ${CMAKE_CURRENT_SOURCE_DIR}/limits)
add_check(transcripts/namespaces ${CMAKE_CURRENT_SOURCE_DIR}/namespaces)
set_tests_properties(transcripts/namespaces PROPERTIES SKIP_RETURN_CODE 77)
add_check(transcripts/noise ${CMAKE_CURRENT_SOURCE_DIR}/noise)
add_check(transcripts/sessions ${CMAKE_CURRENT_SOURCE_DIR}/sessions)
add_check(transcripts/terminal ${CMAKE_CURRENT_SOURCE_DIR}/terminal)
set(docs ${PROJECT_SOURCE_DIR}/docs)
add_check(transcripts/tutorial ${CMAKE_CURRENT_SOURCE_DIR}/run ${docs}/tutorial.md)
# The page shows the sizes and counts of JDK 17's objects.
add_check(transcripts/memory UNTIL 17
          ${CMAKE_CURRENT_SOURCE_DIR}/run ${docs}/memory.md -XX:CollectEvery=0)
add_check(transcripts/flaky UNTIL 17 ${CMAKE_CURRENT_SOURCE_DIR}/offline ${docs}/recording.md)
