pkg_check_modules(FFI REQUIRED IMPORTED_TARGET libffi)
pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET libdeflate)
find_library(ZYDIS_LIBRARY Zydis REQUIRED)
# GCC's libbacktrace names the frames of a crash. It lies beside libgcc, which clang uses too.
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
cmake_path(GET libgcc PARENT_PATH gcc_folder)
find_library(BACKTRACE_LIBRARY backtrace HINTS ${gcc_folder} REQUIRED)
find_path(BACKTRACE_INCLUDE backtrace.h HINTS ${gcc_folder}/include REQUIRED)
set_source_files_properties(host/native_trace.c PROPERTIES COMPILE_OPTIONS
  -idirafter${BACKTRACE_INCLUDE})

# libjvm may need no library but the C library's: see host/late_libraries.h, which opens three by
# these names. Those that it calls where it cannot fail are linked in.
function(define_soname source macro library)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers)
  string(REGEX MATCH "SONAME +([^\n]+)" match "${headers}")
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS
               ${macro}="${CMAKE_MATCH_1}")
endfunction()
find_library(CJSON_LIBRARY cjson REQUIRED)
define_soname(host/late_libraries.c CJSON_SONAME ${CJSON_LIBRARY})
define_soname(jit/x64/zydis.c ZYDIS_SONAME ${ZYDIS_LIBRARY})
find_library(NETTLE_LIBRARY nettle REQUIRED)
define_soname(jit/runtime/digests.c NETTLE_SONAME ${NETTLE_LIBRARY})
find_library(FFI_ARCHIVE NAMES libffi_pic.a libffi.a ffi REQUIRED)
find_library(DEFLATE_ARCHIVE NAMES libdeflate.a deflate REQUIRED)
find_library(ZLIB_ARCHIVE NAMES libz.a z REQUIRED)

add_subdirectory(launcher)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.S)
list(FILTER sources EXCLUDE REGEX "/vm/launcher/")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  list(FILTER sources EXCLUDE REGEX "/vm/jit/absent\\.c$")
  include(jit/x64/x64.cmake)
else()
  list(FILTER sources EXCLUDE REGEX "/vm/jit/")
  list(APPEND sources jit/absent.c)
endif()

# The objects are a library of their own so that unit tests can link them.
add_library(vm OBJECT ${sources})
target_include_directories(vm SYSTEM PUBLIC ${VITRO_JDK}/include ${VITRO_JDK}/include/linux)
target_compile_options(vm PRIVATE -fno-math-errno -ftls-model=initial-exec)
target_link_libraries(vm PUBLIC protocol PkgConfig::FFI PkgConfig::DEFLATE ${ZYDIS_LIBRARY}
                                ${BACKTRACE_LIBRARY} ${CMAKE_DL_LIBS})

# GCC otherwise merges the handlers' dispatch jumps, and the processor predicts one jump badly.
set_source_files_properties(interp/interpreter.c PROPERTIES COMPILE_OPTIONS
  "$<$<C_COMPILER_ID:GNU>:-fno-gcse;-fno-crossjumping;-fno-tree-vectorize>")

add_library(jvm SHARED)
target_link_libraries(jvm PRIVATE vm protocol ${FFI_ARCHIVE} ${DEFLATE_ARCHIVE} ${ZLIB_ARCHIVE})
# Threads of the VM outlive DestroyJavaVM, so a host's dlclose must leave its code in place.
target_link_options(jvm PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic
                                LINKER:--as-needed LINKER:--exclude-libs,ALL
                                LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
install(TARGETS jvm LIBRARY DESTINATION lib/vitro)
