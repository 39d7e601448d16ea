/* A breadth-first search of the strong references. Its queue is never emptied, and so is also the
   tree of shortest paths. Roots are added in rounds, so that an object that several of them reach
   is put down to the kind that explains most. */
#pragma once

#include "protocol/heap/graph.h"

#define FROM_ROOT UINT32_MAX

typedef struct SearchStep {
    GraphNode node;
    uint32_t parent; /* the index of a step, or FROM_ROOT */
    union {
        GraphPlace place; /* in the parent */
        uint32_t note;    /* for the caller's use, once the step has been expanded */
    };
} SearchStep;

typedef struct HeapSearch {
    ObjectGraph *graph;
    NodeSet seen;
    SearchStep *steps;
    uint32_t count;
    uint32_t expanded;
    VECTOR(GraphNode) roots[RANK_COUNT];
} HeapSearch;

/* It can be used unless the graph then has an `error`. */
HeapSearch search_begin(ObjectGraph *graph);
void search_add_roots(HeapSearch *search, RootRank rank);
/* Expands the next few steps, whose objects are then in the graph's batch, and returns how many.
   0 when none is left, or when the graph has an `error`. */
size_t search_expand(HeapSearch *search);
