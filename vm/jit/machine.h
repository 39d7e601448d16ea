/* All that the compiler asks of a processor. A back end is one folder that supplies this header's
   functions; nothing outside it names a register or an instruction.

   Its convention.h, the only header of its own that others see, gives:
     Register, REGISTER_COUNT    numbered as Locations are, the vector ones from FIRST_VECTOR
     general_registers, VECTOR_REGISTERS, KEPT_BY_C    masks, for the register allocator
     THREAD_REGISTER, SCRATCH_REGISTER                 which the allocator never hands out
     ARGUMENT_REGISTERS, argument_register, call_input_register, passed_slot_offset
     VECTOR_SIZE, SAVED_WORDS */
#pragma once

#include "vm/jit/runtime/safepoints.h"

#ifdef __x86_64__
#include "vm/jit/x64/convention.h"
#endif

/* NULL if the back end can run here; otherwise the name of a feature that the processor lacks. */
const char *machine_missing_feature(void);

/* ---- Generating code ---- */

/* Where the code of a bytecode starts. */
typedef struct Mark {
    uint32_t offset;
    int32_t bci;
} Mark;

/* Code that has no address yet. */
typedef struct MachineCode {
    struct Assembler *assembler; /* the back end's */
    VECTOR(SafepointInfo) safepoints;
    VECTOR(Mark) marks;
    uint32_t frame_size; /* without the return address */
    uint32_t warm_size;  /* cold blocks and slow paths follow */
    uint32_t text_size;  /* tables and literals follow */
    uint32_t size;
} MachineCode;

/* Otherwise the input may also be in a slot, or be a constant. */
bool machine_needs_register(const Node *node, unsigned input);
/* The graph's registers have been allocated. Each access and fence must get the barriers that its
   MemoryOrder needs on this processor. */
void machine_emit(Graph *graph, MachineCode *out);
/* Writes the code through one view of the code space, linked to run in the other. */
void machine_install(const MachineCode *code, char *writable, const char *executable);
/* Fills `stubs`; see runtime/services.h. */
void machine_generate_stubs(void);

/* ---- Looking at code ---- */

/* The instruction at `address` as text. It ends within `limit` bytes; `length` gets its size. */
const char *machine_disassemble(Arena *arena, const char *address, size_t limit, size_t *length);
/* From a signal handler's context. */
void *machine_program_counter(const void *context);
char *machine_stack_pointer(const void *context);

/* ---- Loops that portable C would make slow, for the routines that compiled code calls ---- */

/* Lets the C compiler use, in one function, the vectors that compiled code requires anyway. */
#define MACHINE_WIDE_VECTORS __attribute__((target("avx2")))

/* The index of the first byte that differs, or `size`. */
size_t machine_first_difference(const uint8_t *first, const uint8_t *second, size_t size);
/* The index of the first negative byte, or `count`. */
size_t machine_count_positives(const int8_t *bytes, size_t count);
void machine_widen(uint16_t *wide, const uint8_t *narrow, size_t count);
/* Stops at the first character above 255, and returns how many it copied. */
size_t machine_narrow(uint8_t *narrow, const uint16_t *wide, size_t count);
uint32_t machine_crc32c(uint32_t crc, const uint8_t *bytes, size_t count);
