# Each NAME.sh tests the compiler itself: that it does its work, and changes no result.
file(GLOB programs CONFIGURE_DEPENDS java/*.java)
add_java(compiler WITH_ASM SOURCES ${programs}
         OPTIONS @${CMAKE_CURRENT_SOURCE_DIR}/../programs/javac-options)

add_executable(intrinsic-rows intrinsic_rows.c)
target_include_directories(intrinsic-rows PRIVATE ${PROJECT_SOURCE_DIR})
add_executable(hardened hardened.c)

file(GLOB scripts CONFIGURE_DEPENDS *.sh)
if(VITRO_SANITIZE)
  list(FILTER scripts EXCLUDE REGEX "emulated\\.sh$") # qemu cannot hold AddressSanitizer's shadow
endif()
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  releases_of_file(bounds ${script})
  add_check(compiler/${name} ${bounds} ${script})
endforeach()
