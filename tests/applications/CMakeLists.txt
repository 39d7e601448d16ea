# The quick selection. `compare` with no arguments runs every application, in any mode.
foreach(name ant ecj groovy jackson jacoco junit mockito rhino tomcat)
  add_check(applications/${name} env MODES=default ${CMAKE_CURRENT_SOURCE_DIR}/compare ${name})
endforeach()
