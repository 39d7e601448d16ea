#include "vm/jit/ir/ir.h"

#include "vm/jit/ir/numbering.h"

/* Keeps epochs, locations and compile time within bounds. */
enum { MOST_NODES = 60000 };

const OperationInfo operation_info[] = {
#define X(name, properties) {#name, properties},
    OPERATIONS(X)
#undef X
};

const char *const reason_names[] = {
#define X(name) #name,
    REASONS(X)
#undef X
};

const char *const bail_out_texts[] = {
#define X(name, text) text,
    BAIL_OUTS(X)
#undef X
};

void graph_bail_out(Graph *graph, BailOut reason) {
    graph->bailed = reason;
    longjmp(*graph->bail_out, 1);
}

void graph_assume(Graph *graph, AssumptionKind kind, void *subject, uint32_t version) {
    VECTOR_EACH (assumption, &graph->assumptions) {
        if (assumption->subject == subject && assumption->kind == kind) {
            return;
        }
    }
    VECTOR_PUSH_IN(&graph->arena, &graph->assumptions, (Assumption){kind, version, subject});
}

/* ---- Blocks ---- */

Block *block_new(Graph *graph, float frequency) {
    Block *block = ARENA_NEW(&graph->arena, Block);
    block->id = graph->block_count++;
    block->frequency = frequency;
    block->far_dominator = block;
    VECTOR_PUSH_IN(&graph->arena, &graph->blocks, block);
    return block;
}

void block_link(Graph *graph, Block *from, Block *to) {
    VECTOR_PUSH_IN(&graph->arena, &from->successors, to);
    VECTOR_PUSH_IN(&graph->arena, &to->predecessors, from);
}

void block_append(Graph *graph, Block *block, Node *node) {
    node->block = block;
    if (node_has(node, ENDS)) {
        block->end = node;
    } else {
        VECTOR_PUSH_IN(&graph->arena, node->operation == IR_PHI ? &block->phis : &block->nodes,
                       node);
    }
}

void block_set_dominator(Block *block, Block *dominator) {
    Block *far = dominator->far_dominator;
    bool equal_jumps = dominator->dominator_depth - far->dominator_depth ==
                       far->dominator_depth - far->far_dominator->dominator_depth;
    block->dominator = dominator;
    block->dominator_depth = dominator->dominator_depth + 1;
    block->far_dominator = equal_jumps ? far->far_dominator : dominator;
}

bool block_dominates(const Block *dominator, const Block *block) {
    uint32_t depth = dominator->dominator_depth;
    while (block->dominator_depth > depth) {
        block = block->far_dominator->dominator_depth >= depth ? block->far_dominator
                                                               : block->dominator;
    }
    return block == dominator;
}

Block *block_common_dominator(Block *first, Block *second) {
    while (first != second) {
        if (first->dominator_depth > second->dominator_depth) {
            first = first->dominator;
        } else {
            second = second->dominator;
        }
    }
    return first;
}

unsigned block_predecessor_index(const Block *block, const Block *predecessor) {
    unsigned index = 0;
    while (block->predecessors.items[index] != predecessor) {
        index++;
    }
    return index;
}

bool loop_contains(const Loop *loop, const Block *block) {
    const Loop *inner = block ? block->loop : NULL;
    while (inner && inner->depth > loop->depth) {
        inner = inner->parent;
    }
    return inner == loop;
}

/* ---- Nodes ---- */

Node *node_new(Graph *graph, Operation operation, Kind kind, unsigned count, Node *const *inputs) {
    if (graph->node_count == MOST_NODES) {
        graph_bail_out(graph, BAIL_TOO_LARGE);
    }
    Node *node = arena_allocate(&graph->arena, sizeof(Node) + count * sizeof(Node *));
    node->operation = operation;
    node->kind = kind;
    node->id = graph->node_count++;
    node->bci = -1;
    node->input_count = (uint16_t)count;
    node->inputs = (Node **)(node + 1);
    for (unsigned i = 0; inputs && i < count; i++) {
        node->inputs[i] = inputs[i];
    }
    return node;
}

Node *node_copy(Graph *graph, const Node *original) {
    Node *copy = node_new(graph, original->operation, original->kind, original->input_count,
                          original->inputs);
    Node fresh = *copy;
    *copy = *original;
    copy->id = fresh.id;
    copy->inputs = fresh.inputs;
    copy->facts = copy->next_fact = copy->same_hash = NULL;
    return copy;
}

Node *constant_new(Graph *graph, Kind kind, int64_t bits) {
    Node pattern = {.operation = IR_CONSTANT, .kind = kind, .bits = bits};
    if (kind == KIND_INT || kind == KIND_FLOAT) {
        pattern.bits = (int32_t)bits;
    }
    Node *constant = numbering_find(graph, &pattern, NULL);
    if (!constant) {
        constant = node_new(graph, IR_CONSTANT, kind, 0, NULL);
        constant->bits = pattern.bits;
        numbering_add(graph, constant);
    }
    return constant;
}

Node *constant_null(Graph *graph) {
    static const KnownObject null = {.rooted = true};
    return constant_new(graph, KIND_REFERENCE, (intptr_t)&null);
}

static void resolve_uses(Graph *graph, Node *node) {
    for (unsigned i = 0; i < node->input_count; i++) {
        node->inputs[i] = node_resolve(node->inputs[i]);
    }
    for (State *state = node->state; state && state->visit != graph->visit; state = state->caller) {
        state->visit = graph->visit;
        for (unsigned i = 0; i < state->count; i++) {
            if (state->values[i]) {
                state->values[i] = node_resolve(state->values[i]);
            }
        }
    }
}

static void resolve_list(Graph *graph, NodeList *nodes) {
    size_t kept = 0;
    VECTOR_EACH (node, nodes) {
        if (!(*node)->replacement) {
            resolve_uses(graph, *node);
            nodes->items[kept++] = *node;
        }
    }
    nodes->count = kept;
}

void graph_apply_replacements(Graph *graph) {
    graph->visit++;
    VECTOR_EACH (block, &graph->blocks) {
        resolve_list(graph, &(*block)->phis);
        resolve_list(graph, &(*block)->nodes);
        resolve_uses(graph, (*block)->end);
    }
}

/* ---- Kinds and conditions ---- */

Kind kind_of_type(Type type) {
    switch (type) {
    case TYPE_VOID:
        return KIND_UNSET;
    case TYPE_LONG:
        return KIND_LONG;
    case TYPE_FLOAT:
        return KIND_FLOAT;
    case TYPE_DOUBLE:
        return KIND_DOUBLE;
    case TYPE_REFERENCE:
        return KIND_REFERENCE;
    default:
        return KIND_INT;
    }
}

Condition condition_negate(Condition condition, Kind kind) {
    Condition opposite = condition ^ 1;
    if (!kind_is_floating(kind) || opposite <= IF_NOT_EQUAL) {
        return opposite;
    }
    return opposite < IF_BELOW ? opposite + (IF_BELOW - IF_LESS) : opposite - (IF_BELOW - IF_LESS);
}

Condition condition_mirror(Condition condition) {
    static const Condition mirrors[] = {
        [IF_EQUAL] = IF_EQUAL,  [IF_NOT_EQUAL] = IF_NOT_EQUAL,
        [IF_LESS] = IF_GREATER, [IF_GREATER_EQUAL] = IF_LESS_EQUAL,
        [IF_GREATER] = IF_LESS, [IF_LESS_EQUAL] = IF_GREATER_EQUAL,
        [IF_BELOW] = IF_ABOVE,  [IF_ABOVE_EQUAL] = IF_BELOW_EQUAL,
        [IF_ABOVE] = IF_BELOW,  [IF_BELOW_EQUAL] = IF_ABOVE_EQUAL,
    };
    return mirrors[condition];
}
