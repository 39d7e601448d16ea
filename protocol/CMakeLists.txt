pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
find_library(ZSTD_ARCHIVE NAMES libzstd.a zstd REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(protocol STATIC ${sources})
target_link_libraries(protocol PUBLIC PkgConfig::CJSON PkgConfig::ZLIB ${ZSTD_ARCHIVE}
                                      Threads::Threads m)
