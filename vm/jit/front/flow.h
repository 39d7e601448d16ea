/* The basic blocks and loops of one body's bytecode, in the order that the builder takes them.

   Entering a nest of loops at an inner header can give the outer loops two entries. So the rest of
   each enclosing loop's iteration is peeled: its blocks get one copy for each level of the nest. */
#pragma once

#include "protocol/bytecode/bytecode.h"
#include "vm/jit/ir/ir.h"

typedef struct Edge Edge;
typedef VECTOR(Edge) EdgeList;

typedef struct FlowBlock {
    uint32_t start;
    uint32_t last; /* the offset of its last instruction */
    uint32_t end;
    uint32_t copy;
    uint32_t index; /* in reverse postorder */
    uint32_t predecessor_count;
    bool on_path;

    /* Loop headers. */
    bool is_header;
    VECTOR(struct FlowBlock *) latches;
    uint32_t last_index; /* no block of the loop comes later */
    bool *assigned;      /* by slot: whether the loop may store into it */

    /* The builder's. */
    EdgeList edges;
    Block *header;
    Node **phis;
    struct Held *held;
} FlowBlock;

typedef struct Span {
    uint32_t start;
    uint32_t end;
} Span;

typedef struct Flow {
    Graph *graph;
    Body *body;
    bool catches; /* exceptions go to handlers, rather than to the interpreter */
    bool *starts_block;
    VECTOR(Span) nest; /* the loops around the entry, outermost first */
    FlowBlock **blocks_at;
    VECTOR(FlowBlock *) order;
} Flow;

void flow_analyze(Flow *flow, Graph *graph, Body *body, uint32_t entry, bool catches);
/* The block that control reaches when it goes from `from` to the offset. */
FlowBlock *flow_target(const Flow *flow, const FlowBlock *from, uint32_t bci);

static inline Bytecode body_instruction(const Body *body, uint32_t bci) {
    Bytecode instruction;
    bytecode_decode(body->code, body->code_length, bci, &instruction);
    return instruction;
}
