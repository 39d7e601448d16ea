cmake_minimum_required(VERSION 3.25)
project(vitro VERSION 0.2.0 DESCRIPTION "A JVM you can see into" LANGUAGES C ASM)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/vitro)

option(VITRO_TESTS "Build the tests, which need cmocka" OFF)
option(VITRO_WERROR "Treat warnings as errors" OFF)
set(VITRO_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

add_compile_definitions(_GNU_SOURCE VITRO_VERSION="${PROJECT_VERSION}"
                        VITRO_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}")
# Java arithmetic wraps and is never fused, and raw heap memory is read at several types.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    -fwrapv -ffp-contract=off -fno-strict-aliasing
                    $<$<BOOL:${VITRO_WERROR}>:-Werror>)
if(VITRO_SANITIZE)
  add_compile_options(-fsanitize=${VITRO_SANITIZE} -fno-sanitize-recover=all)
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g1 -fno-omit-frame-pointer")
  add_link_options(-fsanitize=${VITRO_SANITIZE})
endif()
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(vm/launcher/FindJdk.cmake)

add_subdirectory(protocol)
add_subdirectory(vm)
add_subdirectory(debugger)
if(VITRO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

install(DIRECTORY docs/ DESTINATION share/doc/vitro PATTERN man EXCLUDE)
install(FILES README.md DESTINATION share/doc/vitro)

# `cpack --config build/CPackConfig.cmake` makes the Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The Vitro project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION java)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The VM opens Zydis and Nettle only when it needs them, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libzydis4.0, libnettle8")
# Any one JDK will do, also one that no package owns.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "openjdk-17-jdk-headless | openjdk-21-jdk-headless | openjdk-25-jdk-headless")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS openjdk-17-source)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "vitro runs Java 17, 21 and 25 programs and serves JDWP. vdb, its debugger, shows
frames, slots, operand stacks and the heap by generation, live or in a dump.")
include(CPack)
