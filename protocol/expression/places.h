/* Finding the variable, field or element that a node names, for the evaluator. */
#pragma once

#include "protocol/expression/expression.h"

/* The innermost node that fails gives the position. */
static inline bool blame(Evaluation *evaluation, const Expression *node) {
    if (!evaluation->error_position) {
        evaluation->error_position = node->position;
    }
    return false;
}

static inline bool evaluate_child(Evaluation *evaluation, const Expression *node, size_t index,
                                  HostValue *result) {
    return expression_evaluate(evaluation, node->children[index], result) &&
           (result->type != TYPE_VOID || evaluation_fail(evaluation, "A value is void."));
}

static inline Place frame_place(PlaceKind kind, const Expression *node) {
    return (Place){.kind = kind, .type = type_of_letter(*node->declared), .index = node->number};
}

/* Like expression_locate, but an array's length is a place too. */
bool place_locate(Evaluation *evaluation, const Expression *node, Place *place);
/* Evaluates the two sides of container[key]. */
bool place_index_parts(Evaluation *evaluation, const Expression *node, HostValue *container,
                       HostValue *key);
bool place_of_element(Evaluation *evaluation, HostValue array, HostValue index, Place *place);
/* If the node's receiver is null, fails with a message that names it, and returns true. */
bool place_is_on_null(Evaluation *evaluation, const Expression *node, HostValue receiver);
