/* Value numbering: finds a node that already gives the value of another. A load's number includes
   its epoch, which makes this load elimination too. */
#pragma once

#include "vm/jit/ir/ir.h"

/* An equal node whose block dominates `where`, or NULL. */
Node *numbering_find(const Graph *graph, const Node *pattern, const Block *where);
/* A node with a `replacement` stands for that value, as a store does for the load after it. */
void numbering_add(Graph *graph, Node *node);
/* Before a change to anything that the node's number depends on. */
void numbering_remove(Graph *graph, Node *node);
/* Forgets all else. Constants stay, as two that differ as nodes are taken to differ in value. */
void numbering_keep_constants(Graph *graph);
