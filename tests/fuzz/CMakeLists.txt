# Short seeded runs. For a long one, give a fuzzer another seed and count in a sanitized build.

# add_fuzzer(NAME LIBRARY arguments...) builds NAME.c as fuzz-NAME.
function(add_fuzzer name library)
  add_executable(fuzz-${name} ${name}.c)
  target_link_libraries(fuzz-${name} PRIVATE ${library})
  add_check(fuzz/${name} fuzz-${name} ${ARGN})
endfunction()

# The seed is a dump as this build writes it: deep enough for packed records, and with the whole
# heap, which the heap commands need.
set(dump ${CMAKE_CURRENT_BINARY_DIR}/seed.vdump)
add_check(fuzz/seed ${CMAKE_CURRENT_SOURCE_DIR}/seed.sh ${dump})
set_tests_properties(fuzz/seed PROPERTIES FIXTURES_SETUP seed)
add_fuzzer(expressions debugger 1 5000 ${dump})
add_fuzzer(dumps debugger 1 60 ${dump})
add_fuzzer(commands debugger 1 50000 ${dump})
add_fuzzer(replies debugger 1 300 ${dump})
set_tests_properties(fuzz/expressions fuzz/dumps fuzz/commands fuzz/replies
                     PROPERTIES FIXTURES_REQUIRED seed)

add_fuzzer(recordings protocol 1 600)
# It starts from a new recording, so no seed repeats it, and it is run only by hand.
add_executable(fuzz-replays replays.c)
target_link_libraries(fuzz-replays PRIVATE protocol)

add_fuzzer(classes vm 1 20000 ${CLASSES}/programs-classfiles/samples)
target_link_options(fuzz-classes PRIVATE
                    LINKER:--wrap=metaspace_allocate_for,--wrap=throw_new,--wrap=loader_load)

file(GLOB sources CONFIGURE_DEPENDS live/*.c)
add_executable(fuzz-live ${sources})
target_link_libraries(fuzz-live PRIVATE protocol)
add_java(fuzz-playground SOURCES live/Playground.java ../jdwp/programs/Editable.java OPTIONS -g)
add_dependencies(fuzz-live fuzz-playground-classes jdwp-edited-classes jdwp-grown-classes)
add_check(fuzz/live fuzz-live 1 6000 ${PROJECT_BINARY_DIR})
