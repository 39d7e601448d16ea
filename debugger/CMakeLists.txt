pkg_check_modules(EDIT REQUIRED IMPORTED_TARGET libedit)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/debugger/main\\.c$")
add_library(debugger STATIC ${sources})
# The warning takes every local near a TRY for lost; support/failure.h states the real rule.
target_compile_options(debugger PUBLIC $<$<C_COMPILER_ID:GNU>:-Wno-clobbered>)
target_link_libraries(debugger PUBLIC protocol PkgConfig::EDIT PkgConfig::ZIP)

add_executable(vdb main.c)
target_link_libraries(vdb PRIVATE debugger)

configure_file(control/vdb.gradle ${PROJECT_BINARY_DIR}/lib/vitro/vdb.gradle COPYONLY)

add_subdirectory(vscode)

install(TARGETS vdb RUNTIME DESTINATION bin)
install(FILES control/vdb.gradle DESTINATION lib/vitro)
install(FILES ${PROJECT_SOURCE_DIR}/docs/man/vdb.1 DESTINATION share/man/man1)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME vdb)
