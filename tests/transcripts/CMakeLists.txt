# vdb's transcripts; `run` describes their form. Those in standard/ hold for HotSpot too.
file(GLOB_RECURSE programs CONFIGURE_DEPENDS programs/*.java)
set(calc ${PROJECT_SOURCE_DIR}/docs/examples/Calc.java)
add_java(transcripts SOURCES ${programs} ${calc} OPTIONS -g)
add_java(transcripts-lines SOURCES ${calc})
add_java(transcripts-bare SOURCES ${calc} OPTIONS -g:none)

file(GLOB transcripts CONFIGURE_DEPENDS standard/*.txt vitro/*.txt)
foreach(transcript ${transcripts})
  cmake_path(GET transcript STEM name)
  add_check(transcripts/${name} ${CMAKE_CURRENT_SOURCE_DIR}/run ${transcript})
  if(transcript MATCHES "/standard/[^/]*$")
    add_check(transcripts/${name}-hotspot ${CMAKE_CURRENT_SOURCE_DIR}/run ${transcript} hotspot)
  endif()
endforeach()

add_check(transcripts/terminal ${CMAKE_CURRENT_SOURCE_DIR}/terminal)
