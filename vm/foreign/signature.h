/* A call between Java and C, once the library's linker has lowered it. By then structs have been
   cut into words, and every word has been given a register or a place on the stack.

   The VM holds those places as an array of cells: the placeholders, and then the integer registers,
   the floating-point registers and the stack words. A C function with one parameter for each such
   cell has the same calling sequence as the real one, so libffi can make or take the call. */
#pragma once

#include <ffi.h>

#include "vm/core/types.h"

enum {
    /* The placeholders, in the order of the library's StubLocations. */
    CELL_TARGET,
    CELL_RETURN_BUFFER,
    CELL_CAPTURED_STATE,
    CELL_UNUSED,
    CELL_FIRST_ARGUMENT,
};

enum { MOST_RESULTS = 2 };

/* A TYPE_REFERENCE is a heap address: the object or null, with a long offset in the next slots. */
typedef struct Parameter {
    Type type;
    uint16_t slot; /* among the arguments on the Java side */
    uint16_t cell;
} Parameter;

typedef struct CSignature {
    ffi_cif interface; /* its arguments are the cells from CELL_FIRST_ARGUMENT on */
    ffi_type pair;
    ffi_type *results[MOST_RESULTS + 1];
    unsigned result_count; /* a pair passes through the return buffer */
    unsigned integer_count;
    unsigned float_count;
    unsigned stack_count;
    bool is_variadic; /* JDK 21 treats every downcall as such */
    unsigned parameter_count;
    Parameter *parameters;
} CSignature;

/* From a MethodType and two arrays of VMStorage. Does not collect. */
void c_signature_read(CSignature *signature, const Object *method_type, const Object *arguments,
                      const Object *results);
void c_signature_free(CSignature *signature);

/* Where the second of a pair of results lies in the return buffer. */
size_t c_signature_second_result_offset(const CSignature *signature);
