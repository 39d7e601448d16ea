/* The graph builder runs bytecode abstractly, block by block, with nodes for values. It inlines,
   folds and numbers as it goes, since each of those finds work for the others.

   It runs inside the VM, and polls between blocks: across a poll it holds objects by handle. */
#pragma once

#include "vm/jit/front/flow.h"
#include "vm/jit/ir/facts.h"
#include "vm/jit/ir/fold.h"
#include "vm/options/run_mode.h"
#include "vm/threads/thread.h"

/* The monitors that a frame holds, the latest first. */
typedef struct Held {
    Node *object;
    struct Held *outer;
    unsigned count;
    uint8_t elided; /* as in a State, for this one and those outside it */
} Held;

/* A block that has not ended yet, with what is known at its end. */
struct Edge {
    Block *block;
    Node **values; /* a frame's slots and operands, or one result */
    unsigned count;
    Held *held;
    Memory memory;
};

/* One activation: the method being compiled, or one inlined into it. */
typedef struct Scope {
    struct Scope *caller;
    State *caller_state;
    Body *body;
    unsigned level;
    float scale; /* turns a count in the body's profile into a frequency */
    Flow flow;
    FlowBlock *current;
    EdgeList returns;
    bool is_atomic; /* a recording's clock stands still, for its sake or a caller's */

    Node **values; /* slots, then operands; NULL for an unset slot and above a long or double */
    unsigned depth;
    Held *held;

    /* The instruction in hand. It pushes nothing until it can no longer trap. */
    int32_t bci;
    unsigned depth_before;
    DeoptMode deopt_mode; /* DEOPT_AFTER_PROBE once its probe has had its turn */
    State *state;
} Scope;

typedef struct Builder {
    Graph *graph;
    Thread *thread;
    Scope *scope;
    Block *block;    /* NULL where control cannot come */
    Block *dead_end; /* has a check that must fail, so no further instruction runs in it */
    Memory memory;
    uint16_t last_epoch;
    Node *fresh; /* an object allocated since the last safepoint, and so still young */
    Node *running_thread;
    unsigned inlined_bytes;
    unsigned unrolled_bytes;
    bool prunes; /* branches that were never taken become traps */
    Class *last_kept;
} Builder;

/* A call, once its arguments have left the operand stack. */
typedef struct Call {
    Method *method;
    Node **arguments; /* as slots */
    unsigned count;
    Type result;
} Call;

/* `loop_monitors` is how many the frame holds at graph->loop_bci. */
void graph_build(Graph *graph, Thread *thread, unsigned loop_monitors);

/* ---- builder.c: nodes, states and local control flow ---- */

Node *build_node(Builder *builder, Operation operation, Kind kind, unsigned count,
                 Node *const *inputs);
/* The same for a safepoint before the instruction in hand. */
Node *build_stop(Builder *builder, Operation operation, Kind kind, unsigned count,
                 Node *const *inputs);
Node *build_pure(Builder *builder, Node pattern);
Node *build_select(Builder *builder, Test test, Node *if_true, Node *if_false);
Node *build_narrow(Builder *builder, Node *value, Type type);
Node *build_leaf(Builder *builder, void *function, Kind kind, unsigned count, Node *const *inputs);
/* Gives the nodes from that place in the block on their offset, for listings. */
void note_offsets(Builder *builder, size_t first_new);
uint16_t new_epoch(Builder *builder);
State *build_state(Builder *builder, int32_t bci, unsigned depth);
State *state_before(Builder *builder);
/* Ends the block; control goes on in the interpreter, at the instruction in hand. */
void build_trap(Builder *builder, Reason reason);
/* Returns the fact that proves the test from here on, or NULL if it always holds. */
Node *build_guard(Builder *builder, Test test, Reason reason);
bool has_trapped(const Builder *builder, Reason reason);
Verdict decide(const Builder *builder, Test test);

/* A new block that the given one, which has ended, leads to. */
Block *build_successor(Builder *builder, Block *block, float frequency);
/* Goes on where the test holds, and returns the other way. */
Edge build_split(Builder *builder, Test test, float probability);
void build_resume(Builder *builder, const Edge *edge);
/* Leaves the block open for join_finish. `value` may be NULL. */
void join_add(Builder *builder, EdgeList *join, Node *value);
/* Goes on where the edges meet, and returns their merged values; NULL when there is no edge. */
Node **join_edges(Builder *builder, EdgeList *join);
Node *join_finish(Builder *builder, EdgeList *join);

/* ---- scopes.c ---- */

/* Sends the frame to the block at that offset, which ends the builder's block. It ticks if it
   leads back to the instruction in hand, or beyond. */
void build_jump(Builder *builder, uint32_t bci);
/* The same for an exception, which always ticks. */
void build_catch(Builder *builder, uint32_t bci);
/* Before a safepoint that may run Java or other threads, but is no call. */
void leave_atomic_to_interpreter(Builder *builder);
Node *build_inlined(Builder *builder, const Call *call);
void build_return(Builder *builder, Node *value);
void build_lock(Builder *builder, Node *object);
void build_unlock(Builder *builder);

/* ---- unrolling.c ---- */

/* At a loop's header, with the frame as it enters: how many copies of the loop to build, or 0. */
unsigned choose_unrolling(Builder *builder, const FlowBlock *header);
bool flow_is_in_loop(const FlowBlock *block, const FlowBlock *header);

/* ---- translate.c, branches.c and switches.c ---- */

/* Returns the offset of the next instruction to translate. */
uint32_t translate(Builder *builder);
uint32_t translate_comparison(Builder *builder, Opcode opcode);
uint32_t translate_instanceof(Builder *builder, const Bytecode *instruction);
uint32_t translate_if(Builder *builder, const Bytecode *instruction);
void translate_switch(Builder *builder, const Bytecode *instruction);

/* ---- constants.c ---- */

/* Makes sure that the class outlives the compilation, and that the code does not outlive it. */
void keep_class(Builder *builder, Class *class);
Node *build_class(Builder *builder, Class *class);
Node *build_object(Builder *builder, Object *object, Class *owner);
/* The object in one of `owner`'s roots. */
Node *build_rooted(Builder *builder, Handle root, Class *owner);
Node *build_mirror(Builder *builder, Class *class);
/* Notes the class that the verifier has proved the value to have, where `holder` declares it. */
void declare_type(Node *value, const Class *holder, const char *descriptor);
/* NULL unless the node is a constant that is an instance of the class. Raw. */
Object *known_instance(const Node *node, Class *class);
/* These give NULL unless the value can never change. */
Node *fold_field(Builder *builder, Node *object, Field *field);
Node *fold_element(Builder *builder, Node *array, Node *index, Type type);
/* NULL when the constant has not been resolved. */
Node *fold_pool_constant(Builder *builder, unsigned index);
bool field_is_immutable(const Field *field);

/* ---- memory.c ---- */

void forget_memory(Builder *builder, unsigned alias); /* ALIAS_RAW forgets all */
Node *build_load(Builder *builder, Address address);
/* The same where the kind is not that of the address's type, as for a reference in a long. */
Node *build_load_as(Builder *builder, Address address, Kind kind);
void build_store(Builder *builder, Address address, Node *value);
/* A store or an atomic operation; `expected` may be NULL. */
Node *build_write(Builder *builder, Operation operation, Address address, Node *value,
                  Node *expected);
/* Any word of the VM's own, read anew. A reference there is not compressed. */
Node *build_word(Builder *builder, Node *base, size_t offset, Kind kind);
/* The same for a word that never changes, and that every such record has. */
Node *build_metadata(Builder *builder, Node *record, size_t offset, Kind kind);
Node *build_field_load(Builder *builder, Node *object, const Field *field);
/* A recording must see every change, even to what the library promises not to change. So there
   this reads the place all the same, and traps unless it still holds the constant. */
void confirm_field(Builder *builder, Node *object, const Field *field, Node *constant);
Node *build_class_of(Builder *builder, Node *object);
Node *build_length(Builder *builder, Node *array);
Node *build_new(Builder *builder, Class *class);
Node *build_new_array(Builder *builder, Node *class, unsigned element_shift, Node *length);
/* After an inlined constructor: what its class's immutable fields are known to hold, they keep. */
void settle_fields(Builder *builder, Node *object, const Class *class);
/* False when it has trapped instead. */
bool build_initialization(Builder *builder, Class *class);
void translate_field(Builder *builder, const Bytecode *instruction);
void translate_array_load(Builder *builder, Type type);
void translate_array_store(Builder *builder, Type type);
void translate_allocation(Builder *builder, const Bytecode *instruction);

/* ---- exceptions.c ---- */

/* A check that throws through `thrower` when it fails; returns as build_guard does. */
Node *build_check(Builder *builder, Test test, Builtin thrower, unsigned count,
                  Node *const *arguments);
void build_null_check(Builder *builder, Node *object);
void build_throw(Builder *builder, Builtin thrower, unsigned count, Node *const *arguments);
/* Adds the way that an exception takes out of the call that has just been built. */
void build_landing(Builder *builder, Node *call);

/* ---- calls.c, inlining.c and the intrinsics ---- */

void translate_invoke(Builder *builder, const Bytecode *instruction);
Node *build_runtime_call(Builder *builder, Builtin function, Kind kind, unsigned count,
                         Node *const *arguments);
/* The call itself, neither inlined nor replaced. */
Node *build_plain_call(Builder *builder, const Call *call);
bool should_inline(Builder *builder, const Call *call);
/* False when it has built nothing. */
bool build_intrinsic(Builder *builder, const Call *call, Node **result);

/* ---- Shorthands ---- */

static inline Node *int_constant(const Builder *builder, int32_t value) {
    return constant_new(builder->graph, KIND_INT, value);
}

static inline Node *long_constant(const Builder *builder, int64_t value) {
    return constant_new(builder->graph, KIND_LONG, value);
}

static inline Node *build_binary(Builder *builder, Operation operation, Node *left, Node *right) {
    Node *inputs[] = {left, right};
    return build_pure(
        builder,
        (Node){.operation = operation, .kind = left->kind, .input_count = 2, .inputs = inputs});
}

static inline Node *build_unary(Builder *builder, Operation operation, Kind kind, Node *input) {
    return build_pure(
        builder, (Node){.operation = operation, .kind = kind, .input_count = 1, .inputs = &input});
}

static inline Test test_not_null(const Builder *builder, Node *object) {
    return (Test){IF_NOT_EQUAL, object, constant_null(builder->graph)};
}

/* Whether the frame comes by on-stack replacement. The interpreter ends such a frame. */
static inline bool scope_is_replaced(const Scope *scope) {
    return !scope->caller && scope->flow.graph->loop_bci >= 0;
}

static inline Node **scope_top(const Scope *scope) {
    return scope->values + scope->body->max_slots + scope->depth;
}

static inline void push(Builder *builder, Node *value) {
    Scope *scope = builder->scope;
    scope_top(scope)[0] = value;
    scope_top(scope)[1] = NULL;
    scope->depth += 1 + kind_is_double_slot(value->kind);
}

static inline Node *pop(Builder *builder) {
    Scope *scope = builder->scope;
    scope->depth -= scope_top(scope)[-1] ? 1 : 2;
    return *scope_top(scope);
}
