/* The compiler's intermediate form: values in SSA form, scheduled in the blocks of a reducible
   control-flow graph. All of it lives in the graph's arena.

   No edge is critical: each successor of a block with several has that one predecessor. A loop's
   header has one forward predecessor, the first. Constants belong to no block. */
#pragma once

#include <setjmp.h>

#include "protocol/support/vector.h"
#include "vm/classfile/frame_map.h"
#include "vm/jit/ir/operations.h"

typedef struct Block Block;
typedef struct Loop Loop;
typedef struct Node Node;
typedef struct State State;
typedef VECTOR(Node *) NodeList;
typedef VECTOR(Block *) BlockList;

/* Where a value is: a general register, a vector register, a word of the frame, a constant, or the
   record of a virtual object. */
typedef uint16_t Location;
enum {
    FIRST_VECTOR = 16,
    FIRST_SLOT = 32,
    FIRST_CONSTANT = 0x8000,
    FIRST_VIRTUAL = 0xff00,
    NOWHERE = 0xffff,
};
enum { MOST_VIRTUALS = NOWHERE - FIRST_VIRTUAL };

/* Memory is split into classes that cannot overlap. Fields share the upper ones by hash. */
enum {
    ALIAS_IMMUTABLE,
    ALIAS_RAW, /* may be anywhere: never merged or moved */
    ALIAS_FIRST_ARRAY,
    ALIAS_FIRST_FIELD = ALIAS_FIRST_ARRAY + TYPE_REFERENCE - TYPE_BOOLEAN + 1,
    ALIAS_COUNT = 64, /* a set of them is one word */
};

/* What must be true of a load's base wherever the load runs. A pass that moves a load earlier has
   to establish that there, and loads with different premises are never merged. */
typedef enum __attribute__((packed)) Premise {
    PREMISE_UNSTATED, /* so it never moves */
    PREMISE_NONE,
    PREMISE_INSTANCE,  /* an object of `holder`, or with NULL of any class */
    PREMISE_ARRAY,     /* an array of anything; the load gives its length */
    PREMISE_ELEMENT,   /* an array of the load's type, and `bounds` holds */
    PREMISE_COMPONENT, /* the class of an array of references */
} Premise;

/* Two loads of one address give the same value when its class has the same epoch at both. */
typedef struct Memory {
    uint16_t epochs[ALIAS_COUNT];
} Memory;

/* An object known while compiling. Code reads it from a root, so the collector patches nothing. */
typedef struct KnownObject {
    Handle handle; /* NULL for null */
    Class *owner;  /* the class that keeps it alive */
    bool rooted;   /* `handle` is a root of `owner`, rather than the compiler's own handle */
    uint8_t stable_dimensions;
} KnownObject;

typedef struct FieldPlace {
    uint16_t offset;
    Type type;
} FieldPlace;

/* The fields or elements that the code touches. */
typedef struct ObjectLayout {
    Class *class;
    int32_t length; /* of an array */
    VECTOR(FieldPlace) fields;
} ObjectLayout;

/* An object that is not allocated; see passes/scalar_replacement.c. */
typedef struct VirtualObject {
    unsigned number;
    const ObjectLayout *layout;
    Node *stand_in;
} VirtualObject;

/* An interpreter's frame, as it would be before the instruction at `bci`. In a frame that is
   calling, the operands are those beneath the call.

   Ahead of its frames, a node has a State for each virtual object that they hold. Its values are a
   pointer, which is the stand-in unless the object is real this time, and then the fields. */
struct State {
    State *caller;
    const VirtualObject *object; /* NULL for a frame */
    Body *body;
    int32_t bci;
    uint16_t depth;
    uint16_t monitor_count;
    uint8_t elided; /* a bit for each of the first monitors: see build_lock */
    uint32_t count;
    uint32_t visit;      /* the last walk that came here */
    uint32_t record;     /* records.c's */
    uint64_t candidates; /* escape.c's */
    Node *values[];      /* slots, operands, monitors; NULL where there is no value */
};

struct Node {
    Operation operation;
    Kind kind;           /* KIND_UNSET when it gives no value */
    Condition condition; /* between the first two inputs */
    Type type;           /* of memory, or of a narrowing */
    uint8_t scale;       /* log2 of an index's factor */
    uint8_t alias;
    MemoryOrder order; /* of an access or a fence */
    Premise premise;
    Reason reason; /* why a guard or trap leaves compiled code */
    DeoptMode deopt_mode;
    bool exact;           /* `class` is the object's very class */
    bool non_null;        /* wherever the value exists */
    bool non_null_input;  /* a type check need not look for null */
    bool shared;          /* the object has been read, or some other node may give it too */
    bool unmarked;        /* a store of a reference that needs no card mark */
    bool pauses_clock;    /* a call out of an atomic method; see interp/timing.h */
    bool enters_loop;     /* a tick just before a loop's header */
    bool may_be_stand_in; /* of a virtual object */

    uint16_t epoch;
    uint16_t input_count;
    uint32_t id;
    int32_t bci;   /* in the outermost method, for listings */
    uint32_t uses; /* from dead_code.c on */
    union {
        int64_t bits; /* a constant, an offset, or a parameter's slot */
        KnownObject *object;
        Method *method;
        void *function;
        Probe *probe;
        const VirtualObject *virtual;
        const struct VectorLoop *vector;
        const uint32_t *table; /* a switch's length, then a successor for each value */
    };
    Node **inputs;
    State *state;
    Block *block;
    Class *class;  /* every object that it gives is an instance; may be NULL */
    Class *holder; /* of a field */

    Node *replacement;
    Node *same_hash;
    /* The guards, real or implied by a branch, whose first input this is; the latest first. */
    Node *facts;
    Node *next_fact;
    Node *bounds; /* the fact that keeps an element access inside its array */

    /* From register allocation on. */
    Location location;
    Location *input_locations;
    struct Lifetime *lifetime;
    uint32_t position;
    uint32_t record;     /* where the values of `state` are; see safepoints.h */
    uint32_t objects;    /* and those of its virtual objects */
    uint32_t references; /* where the live references are */
};

struct Block {
    uint32_t id;
    float frequency; /* executions for each entry of the method */
    NodeList phis;
    NodeList nodes;
    Node *end;
    BlockList predecessors;
    BlockList successors;

    Block *dominator;
    Block *far_dominator; /* a skew-binary jump, for ancestors in logarithmic time */
    uint32_t dominator_depth;

    Loop *loop;       /* the innermost */
    uint64_t written; /* the alias classes that it writes */
    bool cold;
    bool is_landing; /* where a call's exception arrives */
    uint32_t visit;

    NodeList live_in;
    uint32_t first_position;
    uint32_t last_position;
    struct Assignment *at_entry;
    struct Assignment *at_exit;
};

struct Loop {
    Block *header;
    Loop *parent;
    unsigned depth;
    /* What the builder knew at the end of the header's forward predecessor. */
    State *entry_state;
    Memory entry_memory;
    bool may_hoist_guards;
    bool may_prove_ranges;

    BlockList blocks; /* in reverse postorder, those of inner loops too */
    uint64_t written;
    uint32_t last_position;
    bool calls;         /* on most iterations */
    bool ever_destroys; /* registers, on a warm path */
};

/* Something that the code relies on, and must be discarded without. */
typedef struct Assumption {
    AssumptionKind kind;
    uint32_t version; /* of a body's probes */
    void *subject;
} Assumption;

typedef struct Graph {
    Arena arena;
    Body *body;
    int32_t loop_bci;     /* where on-stack replacement enters, or -1 */
    BlockList blocks;     /* in reverse postorder; the first is the entry */
    VECTOR(Loop *) loops; /* a loop comes before those inside it */
    VECTOR(Assumption) assumptions;
    VECTOR(Node *) objects; /* the constants that are objects */
    Node **buckets;
    uint32_t bucket_mask;
    uint32_t node_count;
    uint32_t block_count;
    uint32_t virtual_count;
    uint32_t visit;
    /* From the register allocator; see runtime/safepoints.h. */
    uint32_t slot_count;
    uint32_t interpreted_size; /* in bytes, of its frames at the place where that is most */
    VECTOR(uint16_t) records;
    VECTOR(Body *) bodies;
    NodeList constants;
    uint32_t last_references;
    bool calls;
    jmp_buf *bail_out;
    BailOut bailed;
} Graph;

_Noreturn void graph_bail_out(Graph *graph, BailOut reason);
void graph_assume(Graph *graph, AssumptionKind kind, void *subject, uint32_t version);

Block *block_new(Graph *graph, float frequency);
void block_link(Graph *graph, Block *from, Block *to);
void block_append(Graph *graph, Block *block, Node *node);
void block_set_dominator(Block *block, Block *dominator);
bool block_dominates(const Block *dominator, const Block *block);
Block *block_common_dominator(Block *first, Block *second);
unsigned block_predecessor_index(const Block *block, const Block *predecessor);
bool loop_contains(const Loop *loop, const Block *block);

/* The node is in no block yet. With NULL `inputs`, the caller fills them. */
Node *node_new(Graph *graph, Operation operation, Kind kind, unsigned count, Node *const *inputs);
/* The same operation on the same inputs, with no facts of its own. */
Node *node_copy(Graph *graph, const Node *original);
/* An int is kept sign-extended, and a float as its bits. */
Node *constant_new(Graph *graph, Kind kind, int64_t bits);
Node *constant_null(Graph *graph);
/* Rewrites every input and state by `replacement`, and drops the replaced nodes. */
void graph_apply_replacements(Graph *graph);

void graph_print(const Graph *graph, Buffer *out);
/* Ends the VM, naming the pass, when an invariant of this file is broken. */
void graph_check(Graph *graph, const char *pass);

/* The arguments of node_new and kin: INPUTS(left, right). */
#define INPUTS(...) COUNT_OF(((Node *[]){__VA_ARGS__})), ((Node *[]){__VA_ARGS__})

static inline bool node_has(const Node *node, unsigned property) {
    return operation_info[node->operation].properties & property;
}

static inline bool node_is_constant(const Node *node) {
    return node->operation == IR_CONSTANT;
}

static inline bool node_is_number(const Node *node, int64_t bits) {
    return node_is_constant(node) && node->kind != KIND_REFERENCE && node->bits == bits;
}

static inline bool node_is_null(const Node *node) {
    return node_is_constant(node) && node->kind == KIND_REFERENCE && !node->object->handle;
}

/* Whether it may be computed from any inputs, ahead of every test. */
static inline bool node_is_total(const Node *node) {
    bool divides = node->operation == IR_DIVIDE || node->operation == IR_REMAINDER;
    return node_has(node, PURE) &&
           !(divides && (node->kind == KIND_INT || node->kind == KIND_LONG));
}

static inline Node *node_resolve(Node *node) {
    while (node->replacement) {
        node = node->replacement;
    }
    return node;
}

/* A class is an int, its address. */
static inline Node *constant_class(Graph *graph, const Class *class) {
    return constant_new(graph, KIND_INT, (intptr_t) class);
}

static inline Class *node_as_class(const Node *node) {
    return node_is_constant(node) ? (Class *)(intptr_t)node->bits : NULL;
}

static inline bool kind_is_floating(Kind kind) {
    return kind == KIND_FLOAT || kind == KIND_DOUBLE;
}

static inline bool kind_is_double_slot(Kind kind) {
    return kind == KIND_LONG || kind == KIND_DOUBLE;
}

Kind kind_of_type(Type type);
Condition condition_negate(Condition condition, Kind kind);
/* The same test with its inputs exchanged. */
Condition condition_mirror(Condition condition);
