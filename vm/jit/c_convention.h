/* What vm/foreign needs to know of how this processor calls C. It holds without the compiler. */
#pragma once

#include <stdbool.h>

#ifdef __x86_64__
#include "vm/jit/x64/c_convention.h"
#else
enum {
    HAS_FOREIGN_LINKER = false,
    C_INTEGER_REGISTERS,
    C_FLOAT_REGISTERS,
    C_VARIADIC_REGISTER,
    C_FLOAT_REGISTER_SIZE
};
enum { STORAGE_INTEGER, STORAGE_FLOAT, STORAGE_STACK, STORAGE_PLACEHOLDER };
#endif
