/* The dominator tree of the strong references. An object dominates another if every path from a
   root to the other passes through it, so it retains exactly its subtree. What the
   VM or a debugger holds counts only where the program's own roots do not reach, so that having
   looked at an object does not change who retains it. */
#pragma once

#include "protocol/heap/graph.h"

/* Vertices are numbered in depth-first order, so a dominator's number is the lower. 0 is none. */
enum { ALL_ROOTS = 1 };

typedef struct Vertex {
    GraphNode node;
    uint32_t words;
    uint32_t dominator; /* the immediate one */
    /* There are as many vertices as objects, so the results take the working fields' place. */
    union {
        struct {
            uint32_t ancestor;   /* the depth-first parent, until paths are compressed */
            uint32_t semi;       /* the semidominator */
            uint32_t label;      /* the vertex of least `semi` on the way up to `ancestor` */
            uint32_t least_semi; /* that vertex's, which saves fetching it */
            uint32_t link;       /* where its predecessors begin; later, the next in its bucket */
        };
        struct {
            uint32_t retained_words; /* a heap has fewer than 2^32 */
            uint32_t retained_count;
            uint32_t largest_child; /* or 0 */
        };
    };
} Vertex;

typedef struct Dominators {
    ObjectGraph *graph;
    Vertex *vertices;
    uint32_t last;
    uint32_t *numbers; /* see dominators_number */
} Dominators;

/* Goes through the heap twice. */
JdwpError dominators_find(ObjectGraph *graph, Dominators *out);

/* The cell that holds an object's vertex number; 0 if it is not strongly reachable. */
static inline uint32_t *dominators_number(const Dominators *tree, GraphNode node) {
    return &tree->numbers[node >> tree->graph->node_shift];
}
