/* A body's exception handlers, grouped so that an analysis need not look at each of them at each
   instruction. The groups are the nodes of a segment tree over the ranges: a handler is in a
   logarithmic number of them, an offset lies under as few, and all the handlers of a group cover
   all of its offsets. So a state that tells a group nothing new tells its handlers nothing. */
#pragma once

#include "protocol/support/vector.h"
#include "vm/core/class.h"

typedef struct HandlerGroup {
    VECTOR(const ExceptionHandler *) handlers; /* in the table's order */
    struct FlowState *seen;                    /* the client's */
} HandlerGroup;

typedef struct HandlerGroups {
    HandlerGroup *nodes; /* the parent of node n is n / 2 */
    unsigned *leaves;    /* by offset; NULL when there is no handler */
} HandlerGroups;

HandlerGroups handler_groups_of(const Body *body, Arena *arena);

/* Offsets with the same leaf have the same handlers. */
static inline unsigned handler_groups_leaf(const HandlerGroups *groups, unsigned bci) {
    return groups->leaves ? groups->leaves[bci] : 0;
}

/* The first group with handlers at or above a node, or NULL. */
static inline HandlerGroup *handler_group_from(const HandlerGroups *groups, size_t node) {
    while (node && !groups->nodes[node].handlers.count) {
        node /= 2;
    }
    return node ? &groups->nodes[node] : NULL;
}

#define EACH_HANDLER_GROUP(group, groups, bci)                                               \
    for (HandlerGroup *group = handler_group_from(groups, handler_groups_leaf(groups, bci)); \
         group; group = handler_group_from(groups, (size_t)(group - (groups)->nodes) / 2))
