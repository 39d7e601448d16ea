/* The basic blocks and loops of one body's bytecode, in the order that the builder takes them.

   Every loop gets one entry. A jump into the middle of a loop goes to twins of its blocks, which
   lead on to its header. When a frame is replaced inside a nest of loops, the rest of each outer
   loop's iteration is peeled, as one copy for each level, so that the nest keeps its shape. */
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
    VECTOR(struct FlowBlock *) successors;
    struct FlowBlock *twin;
    struct FlowBlock
        *enclosing;      /* the header of the innermost loop that it is in and does not head */
    uint32_t path_depth; /* from 1, while the search is inside it; else 0 */

    /* Loop headers. */
    bool is_header;
    VECTOR(struct FlowBlock *) latches;
    uint32_t last_index; /* no block of the loop comes later */
    bool *assigned;      /* by slot: whether the loop may store into it */

    /* The builder's. */
    EdgeList edges;
    bool is_unrolling; /* a jump back to it leads on to another copy of the loop */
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
    bool has_copies;
    uint32_t twin_count;
    VECTOR(Span) nest; /* the loops around the entry, outermost first */
    FlowBlock **blocks_at;
    VECTOR(FlowBlock *) order;
} Flow;

void flow_analyze(Flow *flow, Graph *graph, Body *body, uint32_t entry, bool catches);
/* Gives up over something in the body. One that was being inlined is marked so that it is not
   again, and the method is compiled without it when next asked for. */
_Noreturn void flow_bail_out(const Flow *flow, BailOut reason);
/* The block that control reaches when it goes from `from` to the offset. */
FlowBlock *flow_target(const FlowBlock *from, uint32_t bci);

static inline Bytecode body_instruction(const Body *body, uint32_t bci) {
    Bytecode instruction;
    bytecode_decode(body->code, body->code_length, bci, &instruction);
    return instruction;
}
