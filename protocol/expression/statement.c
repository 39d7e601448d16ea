#include "protocol/expression/statement.h"

#include "protocol/expression/access.h"
#include "protocol/expression/places.h"

/* How a statement ended. */
typedef enum Completion { COMPLETED, YIELDED, FAILED } Completion;

void binding_set(Evaluation *evaluation, size_t number, HostValue value) {
    while (evaluation->bindings.count <= number) {
        VECTOR_PUSH_IN(&evaluation->arena, &evaluation->bindings, (HostValue){0});
    }
    evaluation->bindings.items[number] = value;
}

static bool read_binding(Evaluation *evaluation, const Expression *node, HostValue *result) {
    if (node->number >= evaluation->bindings.count ||
        !evaluation->bindings.items[node->number].type) {
        return evaluation_fail(evaluation, "%s has no value here.", node->name);
    }
    *result = evaluation->bindings.items[node->number];
    return true;
}

static Completion execute(Evaluation *evaluation, const Expression *node, HostValue *result);

static Completion execute_from(Evaluation *evaluation, const Expression *node, size_t first,
                               size_t stride, HostValue *result) {
    Completion completion = COMPLETED;
    for (size_t i = first; completion == COMPLETED && i < node->child_count; i += stride) {
        completion = execute(evaluation, node->children[i], result);
    }
    return completion;
}

static Completion execute_if(Evaluation *evaluation, const Expression *node, HostValue *result) {
    bool holds;
    if (!expression_test(evaluation, node->children[0], &holds)) {
        return FAILED;
    }
    size_t branch = holds ? 1 : 2;
    return branch < node->child_count ? execute(evaluation, node->children[branch], result)
                                      : COMPLETED;
}

/* Control enters at the first case whose test holds, and falls through those after it. */
static Completion execute_switch(Evaluation *evaluation, const Expression *node,
                                 HostValue *result) {
    size_t cases = node->child_count / 2;
    size_t entry = SMALLER(node->number, cases);
    bool holds = false;
    for (size_t i = 0; !holds && i < cases; i++) {
        if (!expression_test(evaluation, node->children[2 * i], &holds)) {
            return FAILED;
        }
        entry = holds ? i : entry;
    }
    return execute_from(evaluation, node, 2 * entry + 1, 2, result);
}

static Completion execute(Evaluation *evaluation, const Expression *node, HostValue *result) {
    switch (node->operation) {
    case EXPR_STATEMENTS:
        return execute_from(evaluation, node, 0, 1, result);
    case EXPR_IF:
        return execute_if(evaluation, node, result);
    case EXPR_SWITCH:
        return execute_switch(evaluation, node, result);
    case EXPR_YIELD:
        return !node->child_count || expression_evaluate(evaluation, node->children[0], result)
                   ? YIELDED
                   : FAILED;
    default:
        return expression_evaluate(evaluation, node, &(HostValue){0}) ? COMPLETED : FAILED;
    }
}

static bool evaluate_throw(Evaluation *evaluation, const Expression *node) {
    HostValue thrown;
    if (*node->name) {
        return evaluation_fail(evaluation, "%s", node->name);
    }
    return evaluate_child(evaluation, node, 0, &thrown) &&
           evaluation_fail(evaluation, "The expression threw %s.",
                           access_type_name(evaluation, thrown));
}

bool statement_evaluate(Evaluation *evaluation, const Expression *node, HostValue *result) {
    switch (node->operation) {
    case EXPR_BINDING:
        return read_binding(evaluation, node, result);
    case EXPR_BIND:
        if (!evaluate_child(evaluation, node, 0, result)) {
            return false;
        }
        binding_set(evaluation, node->number, *result);
        return true;
    case EXPR_BLOCK:
        *result = host_value(TYPE_VOID, 0);
        return execute_from(evaluation, node, 0, 1, result) != FAILED;
    case EXPR_THROW:
        return evaluate_throw(evaluation, node);
    default:
        return evaluation_fail(evaluation, "A statement stands outside a block.");
    }
}
