/* Turns an allocated graph into machine code. */
#pragma once

#include "vm/jit/runtime/sites.h"
#include "vm/jit/x64/assembler.h"

/* Where the code of a bytecode starts. */
typedef struct Mark {
    uint32_t offset;
    int32_t bci;
} Mark;

typedef struct MachineCode {
    Assembler assembler;
    VECTOR(Site) sites;
    VECTOR(Mark) marks;
    uint32_t frame_size; /* without the return address */
    uint32_t warm_size;
    uint32_t text_size; /* tables and literals follow */
} MachineCode;

/* Whether this processor has the instructions that the emitter uses: those of x86-64-v3. */
bool emit_is_supported(void);
/* Otherwise the input may also be in a slot, or be a constant. */
bool emit_needs_register(const Node *node, unsigned input);
void emit_graph(Graph *graph, MachineCode *out);
