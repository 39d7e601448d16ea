#include "vm/classfile/handler_groups.h"

static void add_handler(HandlerGroup *group, const ExceptionHandler *handler, Arena *arena) {
    const ExceptionHandler *last = group->handlers.count ? VECTOR_LAST(&group->handlers) : NULL;
    if (!last || last->target != handler->target || last->class_index != handler->class_index) {
        VECTOR_PUSH_IN(arena, &group->handlers, handler);
    }
}

/* A leaf for each stretch between two ends of ranges. Returns the number of nodes. */
static unsigned number_leaves(const Body *body, unsigned *leaves) {
    unsigned count = 1;
    for (unsigned i = 0; i < body->handler_count; i++) {
        count += !leaves[body->handlers[i].start];
        leaves[body->handlers[i].start] = 1;
        count += !leaves[body->handlers[i].end];
        leaves[body->handlers[i].end] = 1;
    }
    for (unsigned bci = 0, leaf = count; bci <= body->code_length; bci++) {
        leaves[bci] = leaf += leaves[bci];
    }
    return 2 * count;
}

HandlerGroups handler_groups_of(const Body *body, Arena *arena) {
    if (!body->handler_count) {
        return (HandlerGroups){0};
    }
    unsigned *leaves = ARENA_ARRAY(arena, unsigned, body->code_length + 1);
    HandlerGroup *nodes = ARENA_ARRAY(arena, HandlerGroup, number_leaves(body, leaves));
    for (unsigned i = 0; i < body->handler_count; i++) {
        const ExceptionHandler *handler = &body->handlers[i];
        unsigned low = leaves[handler->start];
        for (unsigned high = leaves[handler->end]; low < high; low /= 2, high /= 2) {
            if (low % 2) {
                add_handler(&nodes[low++], handler, arena);
            }
            if (high % 2) {
                add_handler(&nodes[--high], handler, arena);
            }
        }
    }
    return (HandlerGroups){nodes, leaves};
}
