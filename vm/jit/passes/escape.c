#include "vm/jit/passes/escape.h"

#include "vm/core/lookup.h"
#include "vm/core/object.h"
#include "vm/jit/passes/passes.h"

/* Each field costs a place in the frame and in every record, so larger objects gain nothing. */
enum { MOST_FIELDS = 24, LONGEST_ARRAY = 8 };

typedef struct Analysis {
    Escapes *escapes;
    Graph *graph;
    bool *is_exposed; /* by node id: some use needs a real object */
    VECTOR(ObjectLayout *) layouts;
    CandidateSet phis;
    CandidateSet written;
    CandidateSet locked;
} Analysis;

/* ---- Uses that need a real object ---- */

static bool is_plain_access(const Node *node) {
    return (node->operation == IR_LOAD || node->operation == IR_STORE) &&
           node->alias != ALIAS_RAW && node_is_constant(node->inputs[1]);
}

static bool is_harmless_use(const Node *user, unsigned index) {
    if (user->operation == IR_LOCK || user->operation == IR_UNLOCK) {
        return true;
    }
    return node_has(user, TESTS) ? index < 2 : index == 0 && is_plain_access(user);
}

/* A condition reads the frame at every hit, and must not pay for rebuilding its objects. */
static void expose_probed(Analysis *analysis, const Node *probe) {
    for (const State *state = probe->state; state; state = state->caller) {
        for (unsigned i = 0; i < state->count; i++) {
            if (state->values[i]) {
                analysis->is_exposed[state->values[i]->id] = true;
            }
        }
    }
}

static void expose_inputs(Analysis *analysis, const Node *node) {
    for (unsigned i = 0; i < node->input_count; i++) {
        analysis->is_exposed[node->inputs[i]->id] |= !is_harmless_use(node, i);
    }
    if (node->operation == IR_PROBE) {
        expose_probed(analysis, node);
    }
}

static bool expose_through_phis(Analysis *analysis, const Block *block) {
    bool changed = false;
    VECTOR_EACH (phi, &block->phis) {
        bool is_exposed = analysis->is_exposed[(*phi)->id] |= (*phi)->may_be_stand_in;
        for (unsigned i = 0; is_exposed && i < (*phi)->input_count; i++) {
            bool *input = &analysis->is_exposed[(*phi)->inputs[i]->id];
            changed |= !*input && (*phi)->kind == KIND_REFERENCE;
            *input = true;
        }
    }
    return changed;
}

static void find_exposed(Analysis *analysis) {
    const BlockList *blocks = &analysis->graph->blocks;
    VECTOR_EACH (block, blocks) {
        VECTOR_EACH (node, &(*block)->nodes) {
            expose_inputs(analysis, *node);
        }
        expose_inputs(analysis, (*block)->end);
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = blocks->count; i-- > 0;) {
            changed |= expose_through_phis(analysis, blocks->items[i]);
        }
    }
}

/* ---- Choosing candidates ---- */

static ObjectLayout *layout_of(Analysis *analysis, Class *class, int32_t length) {
    VECTOR_EACH (layout, &analysis->layouts) {
        if ((*layout)->class == class && (*layout)->length == length) {
            return *layout;
        }
    }
    ObjectLayout *layout = ARENA_NEW(&analysis->graph->arena, ObjectLayout);
    *layout = (ObjectLayout){class, length};
    VECTOR_PUSH_IN(&analysis->graph->arena, &analysis->layouts, layout);
    return layout;
}

/* NULL unless the node allocates an object of a known, small shape. */
static ObjectLayout *allocated_layout(Analysis *analysis, const Node *node) {
    if (node->operation == IR_NEW) {
        return layout_of(analysis, node->class, 0);
    }
    const Node *length = node->operation == IR_NEW_ARRAY && node->exact ? node->inputs[1] : NULL;
    bool is_short = length && node_is_constant(length) && (uint64_t)length->bits <= LONGEST_ARRAY;
    return is_short ? layout_of(analysis, node->class, (int32_t)length->bits) : NULL;
}

static ObjectLayout *layout_in(const Escapes *escapes, CandidateSet bit) {
    return escapes->candidates[__builtin_ctzll(bit)].layout;
}

static ObjectLayout *merged_layout(const Escapes *escapes, const Node *phi) {
    for (unsigned i = 0; phi->kind == KIND_REFERENCE && i < phi->input_count; i++) {
        CandidateSet bit = escapes_bit(escapes, phi->inputs[i]);
        if (bit) {
            return layout_in(escapes, bit);
        }
    }
    return NULL;
}

static CandidateSet add(Escapes *escapes, Node *node, ObjectLayout *layout, unsigned limit) {
    if (!layout || escapes->count >= limit) {
        return 0;
    }
    CandidateSet bit = (CandidateSet)1 << escapes->count;
    escapes->candidates[escapes->count++] = (Candidate){node, layout};
    escapes->numbers[node->id] = escapes->count;
    escapes->kept |= bit;
    return bit;
}

/* Allocations leave a quarter of the room to the phis that merge them. */
static void choose(Analysis *analysis, unsigned limit) {
    Escapes *escapes = analysis->escapes;
    VECTOR_EACH (block, &analysis->graph->blocks) {
        VECTOR_EACH (node, &(*block)->nodes) {
            if (!analysis->is_exposed[(*node)->id]) {
                add(escapes, *node, allocated_layout(analysis, *node), limit - limit / 4);
            }
        }
    }
    for (unsigned before = 0; before != escapes->count;) {
        before = escapes->count;
        VECTOR_EACH (block, &analysis->graph->blocks) {
            VECTOR_EACH (phi, &(*block)->phis) {
                if (!analysis->is_exposed[(*phi)->id] && !escapes_bit(escapes, *phi)) {
                    analysis->phis |= add(escapes, *phi, merged_layout(escapes, *phi), limit);
                }
            }
        }
    }
}

/* ---- What is done with each ---- */

static int64_t offset_of(const Node *access) {
    return access->bits + access->inputs[1]->bits * (1 << access->scale);
}

int layout_index(const ObjectLayout *layout, const Node *access) {
    for (size_t i = 0; i < layout->fields.count; i++) {
        if (layout->fields.items[i].offset == offset_of(access)) {
            return (int)i;
        }
    }
    return -1;
}

static bool reads_header(const ObjectLayout *layout, const Node *access) {
    return access->operation == IR_LOAD &&
           (offset_of(access) == offsetof(Object, class) ||
            (access->premise == PREMISE_ARRAY && class_is_array(layout->class)));
}

/* A path that a failing cast guards may treat the object as something else. */
static bool is_own_field(const ObjectLayout *layout, const Node *access) {
    Class *class = layout->class;
    int64_t offset = offset_of(access);
    if (!class_is_array(class)) {
        return access->holder && class_is_subtype(class, access->holder) &&
               offset >= (int64_t)sizeof(Object) && offset <= UINT16_MAX;
    }
    Type type = class->element_type == TYPE_BOOLEAN ? TYPE_BYTE : class->element_type;
    offset -= ARRAY_DATA_OFFSET;
    return access->type == type && offset >= 0 && offset % type_info[type].size == 0 &&
           offset < (int64_t)layout->length * type_info[type].size;
}

/* Returns false if the access needs a real object. */
static bool note_access(Analysis *analysis, ObjectLayout *layout, const Node *access) {
    if (reads_header(layout, access)) {
        return true;
    }
    if (!is_own_field(layout, access)) {
        return false;
    }
    if (layout_index(layout, access) < 0 && layout->fields.count < MOST_FIELDS) {
        VECTOR_PUSH_IN(&analysis->graph->arena, &layout->fields,
                       (FieldPlace){(uint16_t)offset_of(access), access->type});
    }
    return layout_index(layout, access) >= 0;
}

/* All virtual objects of a class share one stand-in, so comparing two of them needs a real one. */
static void note_test(Escapes *escapes, const Node *test) {
    CandidateSet left = escapes_bit(escapes, test->inputs[0]);
    CandidateSet right = escapes_bit(escapes, test->inputs[1]);
    if (left && right && left != right) {
        escapes->kept &= ~right;
    } else if (test->inputs[0]->may_be_stand_in || test->inputs[1]->may_be_stand_in) {
        escapes->kept &= ~(left | right);
    }
}

static void note_use(Analysis *analysis, const Block *block, const Node *node) {
    Escapes *escapes = analysis->escapes;
    CandidateSet bit = node->input_count ? escapes_bit(escapes, node->inputs[0]) : 0;
    if (node_has(node, TESTS)) {
        note_test(escapes, node);
    } else if (bit && (node->operation == IR_LOCK || node->operation == IR_UNLOCK)) {
        analysis->locked |= bit;
    } else if (bit && !note_access(analysis, layout_in(escapes, bit), node)) {
        escapes->kept &= ~bit;
    } else if (node->operation == IR_STORE) {
        analysis->written |= bit;
        escapes->written[block->id] |= bit;
    }
}

/* ---- Liveness ---- */

CandidateSet escapes_in_state(const Escapes *escapes, State *state) {
    if (!state) {
        return 0;
    }
    if (state->visit != escapes->graph->visit) {
        state->visit = escapes->graph->visit;
        state->candidates = escapes_in_state(escapes, state->caller);
        for (unsigned i = 0; i < state->count; i++) {
            if (state->values[i]) {
                state->candidates |= escapes_bit(escapes, node_resolve(state->values[i]));
            }
        }
    }
    return state->candidates & escapes->kept;
}

static CandidateSet live_before(const Escapes *escapes, const Node *node, CandidateSet live) {
    live &= ~escapes_bit(escapes, node);
    for (unsigned i = 0; i < node->input_count; i++) {
        live |= escapes_bit(escapes, node->inputs[i]);
    }
    return live | escapes_in_state(escapes, node->state);
}

static CandidateSet live_along(const Escapes *escapes, const Block *from, const Block *to) {
    CandidateSet live = escapes->live_in[to->id];
    VECTOR_EACH (phi, &to->phis) {
        live |= escapes_bit(escapes, (*phi)->inputs[block_predecessor_index(to, from)]);
    }
    bool enters_loop = is_loop_header(to) && !is_back_edge(from, to);
    return live | (enters_loop ? escapes_in_state(escapes, to->loop->entry_state) : 0);
}

static CandidateSet live_into(const Escapes *escapes, const Block *block) {
    CandidateSet live = 0;
    VECTOR_EACH (successor, &block->successors) {
        live |= live_along(escapes, block, *successor);
    }
    live = live_before(escapes, block->end, live);
    for (size_t i = block->nodes.count; i-- > 0;) {
        live = live_before(escapes, block->nodes.items[i], live);
    }
    VECTOR_EACH (phi, &block->phis) {
        live &= ~escapes_bit(escapes, *phi);
    }
    return live;
}

static void find_liveness(Escapes *escapes) {
    const BlockList *blocks = &escapes->graph->blocks;
    escapes->graph->visit++;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = blocks->count; i-- > 0;) {
            CandidateSet *live = &escapes->live_in[blocks->items[i]->id];
            CandidateSet before = *live;
            *live = live_into(escapes, blocks->items[i]);
            changed |= *live != before && escapes->graph->loops.count;
        }
    }
}

/* ---- Merges ---- */

/* Along one edge, a candidate may hand its object to one phi, of its own layout. */
static void check_edge(Analysis *analysis, const Block *block, unsigned edge) {
    Escapes *escapes = analysis->escapes;
    CandidateSet barred = escapes->live_in[block->id] | analysis->locked;
    VECTOR_EACH (phi, &block->phis) {
        CandidateSet own = escapes_bit(escapes, *phi);
        CandidateSet input = escapes_bit(escapes, (*phi)->inputs[edge]);
        bool fits = own && input && layout_in(escapes, own) == layout_in(escapes, input) &&
                    !class_is_array(layout_in(escapes, own)->class);
        escapes->kept &= fits ? ~(input & barred) : ~input;
        barred |= input;
        if (!input || input & escapes->mixed) {
            escapes->mixed |= own;
        }
    }
}

/* The phis that no allocation reaches any more. */
static CandidateSet find_empty_phis(const Analysis *analysis) {
    const Escapes *escapes = analysis->escapes;
    CandidateSet empty = escapes->kept & analysis->phis;
    for (CandidateSet before = 0; before != empty;) {
        before = empty;
        EACH_CANDIDATE(index, empty) {
            const Node *phi = escapes->candidates[index].node;
            for (unsigned i = 0; i < phi->input_count; i++) {
                if (escapes_bit(escapes, phi->inputs[i]) & ~empty) {
                    empty &= ~escapes_bit(escapes, phi);
                }
            }
        }
    }
    return empty;
}

static void settle_merges(Analysis *analysis) {
    Escapes *escapes = analysis->escapes;
    for (CandidateSet kept = 0, mixed = 0; kept != escapes->kept || mixed != escapes->mixed;) {
        kept = escapes->kept;
        mixed = escapes->mixed;
        VECTOR_EACH (block, &analysis->graph->blocks) {
            for (unsigned i = 0; (*block)->phis.count && i < (*block)->predecessors.count; i++) {
                check_edge(analysis, *block, i);
            }
        }
        escapes->kept &= ~(escapes->mixed & analysis->written);
        escapes->kept &= ~(analysis->phis & analysis->locked);
        escapes->kept &= ~find_empty_phis(analysis);
    }
}

bool escapes_find(Escapes *escapes, Graph *graph, unsigned limit) {
    Arena *arena = &graph->arena;
    *escapes = (Escapes){graph, .numbers = ARENA_ARRAY(arena, uint8_t, graph->node_count),
                         .node_count = graph->node_count};
    Analysis analysis = {escapes, graph, ARENA_ARRAY(arena, bool, graph->node_count)};
    find_exposed(&analysis);
    choose(&analysis, SMALLER(limit, MOST_CANDIDATES));
    if (!escapes->kept) {
        return false;
    }
    escapes->live_in = ARENA_ARRAY(arena, CandidateSet, graph->block_count);
    escapes->written = ARENA_ARRAY(arena, CandidateSet, graph->block_count);
    VECTOR_EACH (block, &graph->blocks) {
        VECTOR_EACH (node, &(*block)->nodes) {
            note_use(&analysis, *block, *node);
        }
        note_use(&analysis, *block, (*block)->end);
    }
    find_liveness(escapes);
    settle_merges(&analysis);
    return escapes->kept;
}
