#include "vm/options/compiler_settings.h"

JitSettings jit_settings = {.use_compiler = true, .code_space_size = 256 * MIB, .longest_gap = 12};
