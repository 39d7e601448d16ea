/* Replaces each object that does not escape (escape.h) by the values of its fields. Its allocation,
   locks, loads and stores go. The frames that hold it get a VIRTUAL node in its place, and each of
   their states says what the fields then are, so that runtime/virtual_objects.c can build it.

   Tests are made on the class's *stand-in*, a blank instance outside the heap. A mixed phi becomes
   a phi of pointers, which gives the stand-in whenever the object is virtual.

   It needs `loops`, and comes before `hoisting`, which can then treat a field as a counter. */
#include "vm/core/object.h"
#include "vm/heap/births.h"
#include "vm/heap/metaspace.h"
#include "vm/jit/ir/fold.h"
#include "vm/jit/passes/escape.h"
#include "vm/jit/passes/passes.h"

/* Each round removes one level of objects within objects. */
enum { MOST_ROUNDS = 4 };

/* An object's *contents* are its pointer and then its fields, as in a State. They are shared, so a
   store makes a copy. */
enum { POINTER, FIRST_FIELD };

typedef struct Contents {
    Node **of[MOST_CANDIDATES];
} Contents;

/* A phi at a loop's header, which gets its inputs once the whole loop has been seen. */
typedef struct OpenPhi {
    Node *phi;
    unsigned candidate;
    unsigned place;
} OpenPhi;

typedef struct Replacer {
    Graph *graph;
    Escapes escapes;
    VirtualObject *objects; /* by candidate */
    Contents now;
    Contents **at_exit; /* by block id */
    VECTOR(OpenPhi) open_phis;
    /* The latest state that was extended, and the result, while no object has changed since. */
    State *plain;
    State *extended;
} Replacer;

static unsigned index_of(CandidateSet bit) {
    return (unsigned)__builtin_ctzll(bit);
}

static Node *stand_in_for(Graph *graph, Class *class) {
    VECTOR_EACH (constant, &graph->objects) {
        if ((*constant)->object->handle == &class->stand_in) {
            return *constant;
        }
    }
    if (!class->stand_in) {
        size_t size = class_is_array(class) ? array_size(class, 0) : class->instance_size;
        class->stand_in = metaspace_allocate(class, size);
        class->stand_in->class = (uint32_t)(uintptr_t) class;
    }
    Node *constant = node_new(graph, IR_CONSTANT, KIND_REFERENCE, 0, NULL);
    constant->object = ARENA_NEW(&graph->arena, KnownObject);
    *constant->object = (KnownObject){&class->stand_in, class, .rooted = true};
    constant->class = class;
    constant->exact = constant->non_null = constant->may_be_stand_in = true;
    VECTOR_PUSH_IN(&graph->arena, &graph->objects, constant);
    return constant;
}

static unsigned contents_length(const VirtualObject *object) {
    return FIRST_FIELD + object->layout->fields.count;
}

static Node *initial_value(Graph *graph, const VirtualObject *object, unsigned place) {
    if (place == POINTER) {
        return object->stand_in;
    }
    Kind kind = kind_of_type(object->layout->fields.items[place - FIRST_FIELD].type);
    return kind == KIND_REFERENCE ? constant_null(graph) : constant_new(graph, kind, 0);
}

/* Gives the candidate contents of its own, to fill or change. */
static Node **renew(Replacer *replacer, unsigned candidate) {
    const VirtualObject *object = &replacer->objects[candidate];
    Node **before = replacer->now.of[candidate];
    Node **contents = ARENA_ARRAY(&replacer->graph->arena, Node *, contents_length(object));
    for (unsigned place = 0; before && place < contents_length(object); place++) {
        contents[place] = before[place];
    }
    replacer->plain = NULL;
    return replacer->now.of[candidate] = contents;
}

/* ---- Merges ---- */

static bool is_phi_of(const Replacer *replacer, unsigned candidate, const Block *block) {
    const Node *node = replacer->escapes.candidates[candidate].node;
    return node->operation == IR_PHI && node->block == block;
}

/* What arrives along one edge of a block. */
static Node *incoming(Replacer *replacer, const Block *block, unsigned edge, unsigned candidate,
                      unsigned place) {
    const Contents *contents = replacer->at_exit[block->predecessors.items[edge]->id];
    if (!is_phi_of(replacer, candidate, block)) {
        return contents->of[candidate][place];
    }
    Node *input = replacer->escapes.candidates[candidate].node->inputs[edge];
    CandidateSet bit = escapes_bit(&replacer->escapes, input);
    return bit ? contents->of[index_of(bit)][place]
           : place == POINTER
               ? input
               : initial_value(replacer->graph, &replacer->objects[candidate], place);
}

static void fill_phi(Replacer *replacer, OpenPhi open) {
    for (unsigned edge = 0; edge < open.phi->input_count; edge++) {
        open.phi->inputs[edge] =
            incoming(replacer, open.phi->block, edge, open.candidate, open.place);
    }
}

/* A pointer answers every test as the object would. */
static void inherit_facts(Node *pointer, Node *merged) {
    pointer->class = merged->class;
    pointer->exact = merged->exact;
    pointer->non_null = merged->non_null;
    pointer->may_be_stand_in = true;
    facts_move(merged, pointer);
}

static bool varies(Replacer *replacer, const Block *block, unsigned candidate, unsigned place) {
    if (place == POINTER) {
        return replacer->escapes.mixed >> candidate & 1 && is_phi_of(replacer, candidate, block);
    }
    if (is_loop_header(block)) {
        return true;
    }
    Node *first = incoming(replacer, block, 0, candidate, place);
    for (unsigned edge = 1; edge < block->predecessors.count; edge++) {
        if (incoming(replacer, block, edge, candidate, place) != first) {
            return true;
        }
    }
    return false;
}

static Node *merge(Replacer *replacer, Block *block, unsigned candidate, unsigned place) {
    Node *first = incoming(replacer, block, 0, candidate, place);
    if (!varies(replacer, block, candidate, place)) {
        return first;
    }
    Graph *graph = replacer->graph;
    Node *phi = node_new(graph, IR_PHI, first->kind, block->predecessors.count, NULL);
    phi->block = block;
    VECTOR_PUSH_IN(&graph->arena, &block->phis, phi);
    VECTOR_PUSH_IN(&graph->arena, &replacer->open_phis, (OpenPhi){phi, candidate, place});
    if (place == POINTER) {
        inherit_facts(phi, replacer->escapes.candidates[candidate].node);
    }
    return phi;
}

/* The candidates whose contents may differ between the block's edges. */
static CandidateSet merged_at(const Escapes *escapes, const Block *block) {
    CandidateSet merged = block->predecessors.count > 1 ? escapes->live_in[block->id] : 0;
    if (is_loop_header(block)) {
        CandidateSet written = 0;
        VECTOR_EACH (inner, &block->loop->blocks) {
            written |= escapes->written[(*inner)->id];
        }
        merged &= written;
    }
    VECTOR_EACH (phi, &block->phis) {
        merged |= escapes_bit(escapes, *phi);
    }
    return merged & escapes->kept;
}

static void enter_block(Replacer *replacer, Block *block) {
    replacer->plain = NULL;
    if (block->predecessors.count) {
        replacer->now = *replacer->at_exit[block->predecessors.items[0]->id];
    }
    EACH_CANDIDATE(candidate, merged_at(&replacer->escapes, block)) {
        Node **contents = renew(replacer, candidate);
        for (unsigned place = 0; place < contents_length(&replacer->objects[candidate]); place++) {
            contents[place] = merge(replacer, block, candidate, place);
        }
    }
}

/* ---- Nodes. Each function returns whether its node stays. ---- */

static bool allocate(Replacer *replacer, unsigned candidate) {
    const VirtualObject *object = &replacer->objects[candidate];
    Node **contents = renew(replacer, candidate);
    for (unsigned place = 0; place < contents_length(object); place++) {
        contents[place] = initial_value(replacer->graph, object, place);
    }
    return false;
}

static Node *append(Graph *graph, const Node *beside, Operation operation, Kind kind,
                    unsigned count, Node *const *inputs) {
    Node *node = node_new(graph, operation, kind, count, inputs);
    node->bci = beside->bci;
    block_append(graph, beside->block, node);
    return node;
}

/* The builder narrows what it stores in a field, but leaves an element to the instruction. */
static bool store(Replacer *replacer, unsigned candidate, const Node *node) {
    const ObjectLayout *layout = replacer->objects[candidate].layout;
    Node *value = node_resolve(node->inputs[2]);
    if (class_is_array(layout->class) && type_info[node->type].size < sizeof(int32_t)) {
        value = append(replacer->graph, node, IR_NARROW, KIND_INT, INPUTS(value));
        value->type = node->type;
    }
    renew(replacer, candidate)[FIRST_FIELD + layout_index(layout, node)] = value;
    return false;
}

/* Reads the real object, or harmlessly the stand-in, and then chooses. */
static Node *load_either(Graph *graph, Node *load, Node *pointer, Node *stand_in, Node *field) {
    Node *real = node_copy(graph, load);
    real->inputs[0] = pointer;
    block_append(graph, load->block, real);
    bool is_floating = kind_is_floating(load->kind);
    Kind kind = !is_floating ? load->kind : load->kind == KIND_FLOAT ? KIND_INT : KIND_LONG;
    if (is_floating) {
        real = append(graph, load, IR_REINTERPRET, kind, INPUTS(real));
        field = append(graph, load, IR_REINTERPRET, kind, INPUTS(field));
    }
    Node *chosen = append(graph, load, IR_SELECT, kind, INPUTS(pointer, stand_in, field, real));
    chosen->condition = IF_EQUAL;
    chosen->class = load->class;
    return is_floating ? append(graph, load, IR_REINTERPRET, load->kind, INPUTS(chosen)) : chosen;
}

static bool load(Replacer *replacer, unsigned candidate, Node *node) {
    Graph *graph = replacer->graph;
    const VirtualObject *object = &replacer->objects[candidate];
    Node **contents = replacer->now.of[candidate];
    int field = layout_index(object->layout, node);
    bool is_mixed = replacer->escapes.mixed >> candidate & 1;
    if (field < 0 && is_mixed) {
        node->inputs[0] = contents[POINTER];
        return true;
    }
    Node *value = field >= 0 ? contents[FIRST_FIELD + field]
                  : node->premise == PREMISE_ARRAY
                      ? constant_new(graph, KIND_INT, object->layout->length)
                      : constant_class(graph, object->layout->class);
    node->replacement =
        is_mixed ? load_either(graph, node, contents[POINTER], object->stand_in, value) : value;
    if (!node_is_constant(node->replacement)) {
        facts_move(node, node->replacement);
    }
    return false;
}

static bool test(Replacer *replacer, Node *node) {
    bool is_changed = false;
    for (unsigned i = 0; i < 2; i++) {
        CandidateSet bit = escapes_bit(&replacer->escapes, node->inputs[i]);
        node->inputs[i] = bit ? replacer->now.of[index_of(bit)][POINTER] : node->inputs[i];
        is_changed |= bit != 0;
    }
    return !(is_changed && node->operation == IR_GUARD && node_is_constant(node->inputs[0]) &&
             node_is_constant(node->inputs[1]) && facts_prove(test_of(node), node->block));
}

static bool replace(Replacer *replacer, Node *node) {
    CandidateSet own = escapes_bit(&replacer->escapes, node);
    if (own) {
        return allocate(replacer, index_of(own));
    }
    if (node_has(node, TESTS)) {
        return test(replacer, node);
    }
    CandidateSet base = node->input_count ? escapes_bit(&replacer->escapes, node->inputs[0]) : 0;
    if (base && node->operation == IR_LOAD) {
        return load(replacer, index_of(base), node);
    }
    if (base && node->operation == IR_STORE) {
        return store(replacer, index_of(base), node);
    }
    return !base; /* else it locks or unlocks */
}

/* ---- States ---- */

static State *extend(Replacer *replacer, State *state) {
    if (state == replacer->plain) {
        return state ? replacer->extended : NULL;
    }
    replacer->plain = state;
    EACH_CANDIDATE(candidate, escapes_in_state(&replacer->escapes, state)) {
        const VirtualObject *object = &replacer->objects[candidate];
        unsigned count = contents_length(object);
        State *added =
            arena_allocate(&replacer->graph->arena, sizeof(State) + count * sizeof(Node *));
        *added = (State){.caller = state, .object = object, .count = count};
        for (unsigned place = 0; place < count; place++) {
            added->values[place] = replacer->now.of[candidate][place];
        }
        state = added;
    }
    return replacer->extended = state;
}

static void replace_in_block(Replacer *replacer, Block *block) {
    Arena *arena = &replacer->graph->arena;
    enter_block(replacer, block);
    NodeList nodes = block->nodes;
    block->nodes = (NodeList){0};
    VECTOR_EACH (node, &nodes) {
        if (replace(replacer, *node)) {
            (*node)->state = extend(replacer, (*node)->state);
            VECTOR_PUSH_IN(arena, &block->nodes, *node);
        }
    }
    replace(replacer, block->end);
    block->end->state = extend(replacer, block->end->state);
    VECTOR_EACH (next, &block->successors) {
        if (is_loop_header(*next) && !is_back_edge(block, *next)) {
            (*next)->loop->entry_state = extend(replacer, (*next)->loop->entry_state);
        }
    }
    replacer->at_exit[block->id] = arena_copy(arena, &replacer->now, sizeof replacer->now);
}

/* States name the node already, so it changes in place. */
static void make_virtual(Node *node, const VirtualObject *object) {
    NodeList *phis = &node->block->phis;
    for (size_t i = phis->count; i-- > 0;) {
        if (phis->items[i] == node) {
            VECTOR_SWAP_REMOVE(phis, i);
        }
    }
    *node = (Node){IR_VIRTUAL, KIND_REFERENCE, .id = node->id, .virtual = object};
}

static void replace_all(Replacer *replacer) {
    Graph *graph = replacer->graph;
    const Escapes *escapes = &replacer->escapes;
    replacer->objects = ARENA_ARRAY(&graph->arena, VirtualObject, escapes->count);
    replacer->at_exit = ARENA_ARRAY(&graph->arena, Contents *, graph->block_count);
    EACH_CANDIDATE(candidate, escapes->kept) {
        ObjectLayout *layout = escapes->candidates[candidate].layout;
        replacer->objects[candidate] =
            (VirtualObject){graph->virtual_count++, layout, stand_in_for(graph, layout->class)};
    }
    VECTOR_EACH (block, &graph->blocks) {
        replace_in_block(replacer, *block);
    }
    VECTOR_EACH (open, &replacer->open_phis) {
        fill_phi(replacer, *open);
    }
    EACH_CANDIDATE(candidate, escapes->kept) {
        make_virtual(escapes->candidates[candidate].node, &replacer->objects[candidate]);
    }
    graph_apply_replacements(graph);
    pass_phis(graph);
}

/* A birth is an object's id in a replay, so there each one is made. */
void pass_scalar_replacement(Graph *graph) {
    for (unsigned round = 0; round < MOST_ROUNDS && !births_are_kept(); round++) {
        Replacer replacer = {graph};
        if (!escapes_find(&replacer.escapes, graph, MOST_VIRTUALS - graph->virtual_count)) {
            return;
        }
        replace_all(&replacer);
    }
}
