# The quick selection. `compare` with no arguments runs every application, in any mode.
# Debian's builds of these do not run on later HotSpots either.
set(last_of_ant 17)
set(last_of_jacoco 17)
set(last_of_mockito 17)
foreach(name ant ecj groovy jackson jacoco junit mockito rhino tomcat)
  set(bound "")
  if(last_of_${name})
    set(bound UNTIL ${last_of_${name}})
  endif()
  add_check(applications/${name} ${bound}
            env MODES=default ${CMAKE_CURRENT_SOURCE_DIR}/compare ${name})
endforeach()
