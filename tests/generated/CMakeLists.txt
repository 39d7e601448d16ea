# Random methods, on HotSpot and in each tier. For a long run, give `compare` other seeds.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.java ../programs/classfiles/kit/Frame*.java)
add_java(generated WITH_ASM
         OPTIONS @${PROJECT_SOURCE_DIR}/tests/programs/javac-options SOURCES ${sources})
add_check(generated/source ${CMAKE_CURRENT_SOURCE_DIR}/compare source 1 150)
add_check(generated/bytecode ${CMAKE_CURRENT_SOURCE_DIR}/compare bytecode 1 12)
