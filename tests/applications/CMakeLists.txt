# The quick selection. `compare` with no arguments runs every application, in any mode.
foreach(name ant ecj groovy jackson jacoco junit mockito rhino tomcat)
  releases_of_file(bound ${CMAKE_CURRENT_SOURCE_DIR}/${name}/job.sh)
  add_check(applications/${name} ${bound}
            env MODES=default ${CMAKE_CURRENT_SOURCE_DIR}/compare ${name})
endforeach()
