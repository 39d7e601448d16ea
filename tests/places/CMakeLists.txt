# Places in the code: other compilers and languages, agents, and the program's own code.
file(GLOB transcripts CONFIGURE_DEPENDS *.txt)
list(FILTER transcripts EXCLUDE REGEX "/(CMakeLists|packages)\\.txt$")
set(only_on_vitro old-code dumped-inline dumped-own)
foreach(transcript ${transcripts})
  cmake_path(GET transcript STEM name)
  releases_of_file(bounds ${transcript})
  set(run ${bounds} ${PROJECT_SOURCE_DIR}/tests/transcripts/run ${transcript})
  add_check(transcripts/places/${name} ${run})
  if(NOT name IN_LIST only_on_vitro)
    add_check(transcripts/places/${name}-hotspot ${run} hotspot)
  endif()
endforeach()

foreach(subject joptsimple-javac joptsimple-ecj scala groovy)
  add_check(places/agree-${subject} ${CMAKE_CURRENT_SOURCE_DIR}/agree ${subject})
endforeach()
# Debian's Kotlin compiler does not run on later JDKs.
add_check(places/agree-kotlin UNTIL 17 ${CMAKE_CURRENT_SOURCE_DIR}/agree kotlin)
