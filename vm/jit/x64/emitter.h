/* The emitter's state, shared by its files. */
#pragma once

#include "vm/jit/machine.h"
#include "vm/jit/runtime/services.h"
#include "vm/jit/x64/assembler.h"

typedef struct Emitter Emitter;
typedef struct SlowPath SlowPath;

/* Code for a node's rare case, emitted after all the blocks. */
struct SlowPath {
    void (*emit)(Emitter *emitter, const SlowPath *slow_path);
    const Node *node;
    Label start;
    Label back;
};

struct Emitter {
    Graph *graph;
    MachineCode *code;
    Assembler *out;
    VECTOR(SlowPath) slow_paths;
    VECTOR(SlowPath) tables;
    SlowPath last_trap;
};

/* ---- emit.c ---- */

SlowPath emit_slow_path(Emitter *emitter, const Node *node,
                        void (*emit)(Emitter *, const SlowPath *));
void emit_service(Emitter *emitter, const Node *node, Service service);
void emit_constant(Emitter *emitter, unsigned reg, const Node *constant);
/* Copies an input into a register, unless it is there. Keeps the flags. */
void emit_input(Emitter *emitter, unsigned reg, const Node *node, unsigned input);
/* The input as an operand; a constant is first put in `scratch`. */
Operand input_operand(Emitter *emitter, const Node *node, unsigned input, unsigned scratch);
unsigned input_register(Emitter *emitter, const Node *node, unsigned input, unsigned scratch);

/* ---- clock.c ---- */

/* Around C code. They change r11 and the flags, and do nothing in a plain run. */
void emit_fuel_to_clock(Assembler *out);
void emit_fuel_from_clock(Assembler *out);
/* Puts clock_now in r11, and changes rax. */
void emit_clock_now(Assembler *out);
void emit_tick(Emitter *emitter, const Node *node);

/* ---- The others, by their files ---- */

void emit_arithmetic(Emitter *emitter, const Node *node);
void emit_floating(Emitter *emitter, const Node *node);
void emit_conversion(Emitter *emitter, const Node *node);
/* Jumps if the node's inputs meet the condition. */
void emit_jump_if(Emitter *emitter, const Node *node, Condition condition, Label target);
void emit_select(Emitter *emitter, const Node *node);
void emit_compare(Emitter *emitter, const Node *node);
void emit_vector_loop(Emitter *emitter, const Node *node);
void emit_access(Emitter *emitter, const Node *node);
void emit_allocation(Emitter *emitter, const Node *node);
void emit_locking(Emitter *emitter, const Node *node);

static inline unsigned width_flag(Kind kind) {
    return kind == KIND_INT || kind == KIND_FLOAT ? 0 : WIDE;
}

static inline Operand operand_at(Location location) {
    return location < FIRST_SLOT ? in(location) : at(RSP, (location - FIRST_SLOT) * sizeof(Value));
}

static inline bool is_immediate(const Node *node, unsigned input) {
    const Node *value = node->inputs[input];
    return node->input_locations[input] == NOWHERE &&
           (value->kind == KIND_REFERENCE ? node_is_null(value) : fits_32(value->bits));
}

static inline int32_t immediate_of(const Node *node, unsigned input) {
    return node->inputs[input]->kind == KIND_REFERENCE ? 0 : (int32_t)node->inputs[input]->bits;
}

#define IN_THREAD(member) at(THREAD_REGISTER, offsetof(Thread, member))
