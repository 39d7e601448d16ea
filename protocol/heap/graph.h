/* A heap as the queries see it: objects, the references between them, and roots. The live VM and a
   full dump each supply one, through the target's `open_heap`, and the queries of queries.h are
   written once on top of it.

   The heap stands still while a graph is open, and nothing here allocates in it or collects it.
   Objects are handed over in batches, so that an indirect call is not paid for each. */
#pragma once

#include "include/target.h"
#include "protocol/bytecode/descriptor.h"
#include "protocol/support/table.h"

/* An object, for as long as the graph is open. 0 is null. */
typedef uint32_t GraphNode;
/* A bitmap, with a bit for each number in the graph's range of nodes. */
typedef uint64_t *NodeSet;

enum {
    GRAPH_BATCH = 256, /* a batch then fits in the first-level cache */
    GRAPH_WORD = 8,    /* bytes; the unit of an object's size */
};

#define NO_CLASS UINT32_MAX

typedef struct GraphObject {
    GraphNode node;
    uint32_t class; /* an index below the graph's `class_limit` */
    uint32_t words;
    uint8_t space; /* a JdwpSpace */
    uint8_t age;
} GraphObject;

/* Where an object holds a reference: an array's index, a GraphField's `place`, or one of the ways
   that no field shows. */
typedef uint32_t GraphPlace;

#define GRAPH_STATIC 0x80000000U /* part of a static field's place; its holder is the mirror */
#define GRAPH_OWN_CLASS 0xfffffffcU
#define GRAPH_CONSTANT 0xfffffffdU      /* of a mirror: what the class's code holds */
#define GRAPH_RELATED_CLASS 0xfffffffeU /* of a mirror: a supertype, for example */
#define GRAPH_LOADED_CLASS 0xffffffffU  /* of a class loader */

typedef struct GraphEdge {
    GraphNode target; /* never null */
    GraphPlace place;
} GraphEdge;

typedef enum EdgeChoice {
    /* Those that keep an object alive. A permanent class is a root, so its instances' edges to it
       are left out. */
    EDGES_STRONG,
    EDGES_WEAK, /* referents too */
    EDGES_ALL,  /* and every edge to a class */
} EdgeChoice;

/* Some objects with their edges, which for object `i` end at `ends[i]`. */
typedef struct GraphBatch {
    GraphObject objects[GRAPH_BATCH];
    size_t ends[GRAPH_BATCH];
    VECTOR(GraphEdge) edges;
} GraphBatch;

typedef struct GraphField {
    const char *name;
    Type type;
    GraphPlace place;
} GraphField;

/* Two fields that the VM adds to java.lang.Class. */
#define GRAPH_SIGNERS "<signers>"
#define GRAPH_DOMAIN "<protection domain>"

typedef struct GraphClass {
    const char *name; /* as in a class file: "a/B" or "[I". "" if unused, or a primitive */
    GraphNode mirror;
    GraphNode loader;
    uint32_t super; /* or NO_CLASS */
    uint32_t instance_size;
    Type element_type; /* 0 unless it is an array class */
    VECTOR(uint32_t) interfaces;
    VECTOR(GraphField) fields; /* the declared ones */
} GraphClass;

typedef struct GraphRoot {
    GraphNode node;
    JdwpRootKind kind;
    GraphNode thread; /* these two where they apply */
    int32_t depth;
    const void *details; /* the graph's own, for `describe_root` */
} GraphRoot;

/* Roots, by how much they explain. */
typedef enum RootRank {
    RANK_STATIC,
    RANK_PROGRAM, /* frames, threads, JNI's global references, and permanent classes */
    RANK_VM,      /* local handles, and whatever the VM and a debugger hold */
    RANK_COUNT,
} RootRank;

typedef struct GraphArray {
    uint32_t length;
    const void *primitives; /* in the machine's order; NULL if the elements are references */
} GraphArray;

/* What a field held at the mark. */
typedef struct FieldTally {
    const char *name;
    TargetTally held;
} FieldTally;

typedef struct ClassGrowth {
    JdwpId class_id;
    TargetTally young; /* counts, or differences, which may be negative */
    TargetTally old;
} ClassGrowth;

typedef VECTOR(ClassGrowth) ClassGrowths;

/* The counts that `heap mark` took. Which objects there were is for `add_marked` to tell. */
typedef struct GraphMark {
    TargetTally total; /* of the strongly reachable objects */
    VECTOR(FieldTally) fields;
    ClassGrowths classes; /* empty in a dump */
} GraphMark;

typedef void ObjectVisitor(void *context, GraphObject *objects, size_t count);
typedef void GraphRootVisitor(void *context, const GraphRoot *root);

typedef struct GraphOperations {
    void (*close)(ObjectGraph *graph);
    /* The objects that the collector would keep: through strong and soft references, or through
       any. The set lasts as long as the graph. NULL after an `error`. Once for each graph. */
    const uint64_t *(*find_reachable)(ObjectGraph *graph, bool counts_weak);
    /* Oldest first, as far as addresses tell. `only` is NULL, or what find_reachable gave. */
    JdwpError (*each_object)(ObjectGraph *graph, JdwpSpace spaces, const uint64_t *only,
                             ObjectVisitor *visit, void *context);
    /* Static fields come first, and what the VM holds for itself last. */
    void (*each_root)(ObjectGraph *graph, GraphRootVisitor *visit, void *context);
    /* Only while the root is being visited. */
    TargetRoot (*describe_root)(ObjectGraph *graph, const GraphRoot *root);
    /* Fills the batch for its first `count` objects, of which only the nodes are given. */
    void (*expand)(ObjectGraph *graph, GraphBatch *batch, size_t count, EdgeChoice choice);
    /* Adds the objects that existed at the mark. */
    void (*add_marked)(ObjectGraph *graph, NodeSet set);

    /* `out` arrives zeroed, and its lists go in the call's arena. */
    void (*describe_class)(ObjectGraph *graph, uint32_t class, GraphClass *out);
    /* The class that a mirror stands for; NO_CLASS for any other object. */
    uint32_t (*mirrored_class)(ObjectGraph *graph, GraphNode node);
    /* A primitive's bits, or a node. A static field's holder is the mirror. */
    uint64_t (*read_field)(ObjectGraph *graph, GraphNode holder, const GraphField *field);
    GraphArray (*read_array)(ObjectGraph *graph, GraphNode array);

    /* Between nodes and the target's ids. Giving an object an id has a cost that lasts. */
    JdwpError (*find_node)(ObjectGraph *graph, JdwpId object, GraphNode *out);
    JdwpValue (*value_of)(ObjectGraph *graph, GraphNode node);
    JdwpId (*class_id)(ObjectGraph *graph, uint32_t class);
} GraphOperations;

/* The first member of an implementation's own state, which lies in the call's arena. */
struct ObjectGraph {
    const GraphOperations *operations;
    TargetCall *call;
    size_t first_node; /* the range of nodes, in multiples of 64 */
    size_t node_limit;
    unsigned node_shift; /* two nodes still differ when shifted right by this much */
    size_t most_objects;
    uint32_t class_limit;
    uint64_t bytes;        /* of all objects */
    const GraphMark *mark; /* or NULL */
    /* NULL, or what may hold a reachable object to which no edge leads. */
    const char *unseen_holder;

    /* The rest is graph.c's. */
    JdwpError error; /* CANCELLED or OUT_OF_MEMORY, once the query cannot go on */
    uint64_t done;
    uint64_t total;
    uint64_t next_report;
    GraphClass **classes;
    GraphBatch batch;
    VECTOR(struct Reservation) reservations;
};

/* Declares `graph`, which is open until the end of the block, or returns the error. Progress is
   counted in bytes of heap, of which the query will go through all `passes` times. */
#define OPEN_GRAPH(call, passes)                                       \
    __attribute__((cleanup(graph_release))) ObjectGraph *graph = NULL; \
    JDWP_TRY(graph_open(call, passes, &graph))

JdwpError graph_open(TargetCall *call, unsigned passes, ObjectGraph **out);
void graph_release(ObjectGraph **graph);

/* Reports progress now and then. False once there is an `error`. */
bool graph_advance(ObjectGraph *graph, uint64_t bytes);
/* Zeroed memory that lasts as long as the graph, and costs nothing until it is touched. NULL,
   with `error` set, if the system refuses; so too for the next three. */
void *graph_reserve(ObjectGraph *graph, size_t count, size_t item_size);

/* A table with this many bits for each node. */
void *graph_reserve_by_node(ObjectGraph *graph, unsigned bits);
NodeSet graph_new_set(ObjectGraph *graph);
/* The objects that existed at the mark; also NULL if there is no mark. */
NodeSet graph_marked_set(ObjectGraph *graph);

static inline bool node_set_has(const uint64_t *set, GraphNode node) {
    return set[node / 64] >> node % 64 & 1;
}

static inline void node_set_add(NodeSet set, GraphNode node) {
    set[node / 64] |= (uint64_t)1 << node % 64;
}

static inline void tally_object(TargetTally *tally, const GraphObject *object) {
    tally->count++;
    tally->bytes += (int64_t)object->words * GRAPH_WORD;
}

static inline TargetTally tally_sum(TargetTally a, TargetTally b) {
    return (TargetTally){a.count + b.count, a.bytes + b.bytes};
}

static inline TargetTally tally_difference(TargetTally now, TargetTally before) {
    return (TargetTally){now.count - before.count, now.bytes - before.bytes};
}

/* For `expand`: makes room for `count` more edges, and gives the first of them. */
static inline GraphEdge *graph_edge_room(GraphBatch *batch, size_t count) {
    while (UNLIKELY(batch->edges.capacity - batch->edges.count <= count)) {
        batch->edges.items =
            vector_grow(NULL, batch->edges.items, &batch->edges.capacity, sizeof(GraphEdge));
    }
    return batch->edges.items + batch->edges.count;
}

/* One object and its edges, in the graph's own batch. */
const GraphBatch *graph_expand_one(ObjectGraph *graph, GraphNode node, EdgeChoice choice);

const GraphClass *graph_class(ObjectGraph *graph, uint32_t class);
/* Id 0 gives NO_CLASS. */
JdwpError graph_find_class(ObjectGraph *graph, JdwpId id, uint32_t *out);
/* The field at a place of an object, and the class that declares it. NULL if the
   place is no field's. */
const GraphField *graph_field(ObjectGraph *graph, const GraphObject *holder, GraphPlace place,
                              const GraphClass **declarer);
/* A field's name, a decimal index, or words in angle brackets. */
const char *graph_place_name(ObjectGraph *graph, const GraphObject *holder, GraphPlace place);
RootRank graph_root_rank(const GraphRoot *root);
/* The table leads from nodes to zeroed TargetRoots. Each gets the first root that holds its node,
   if there is one. */
void graph_describe_roots(ObjectGraph *graph, const Table *wanted);
TargetRoot graph_describe_root(ObjectGraph *graph, GraphNode node);
