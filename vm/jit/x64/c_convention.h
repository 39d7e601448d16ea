/* The System V calling convention, as the library's foreign linker describes it to the VM. */
#pragma once

enum {
    HAS_FOREIGN_LINKER = true,
    C_INTEGER_REGISTERS = 6,
    C_FLOAT_REGISTERS = 8,
    /* rax, in which a variadic function learns how many floating-point registers are in use. */
    C_VARIADIC_REGISTER = 0,
    /* The room that a vector register takes in a return buffer: all of an XMM register. */
    C_FLOAT_REGISTER_SIZE = 16,
};

/* Values of VMStorage.type. */
enum { STORAGE_INTEGER = 0, STORAGE_FLOAT = 1, STORAGE_STACK = 3, STORAGE_PLACEHOLDER = 4 };
