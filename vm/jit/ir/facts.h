/* What is known about a value at a place, from its definition and from the tests that dominate
   the place. This is what removes null checks, casts and repeated range checks.

   A fact counts for the whole of its block, so a question is always about a block's end. */
#pragma once

#include "vm/jit/ir/ir.h"

typedef struct Test {
    Condition condition;
    Node *left;
    Node *right;
} Test;

typedef enum Verdict { VERDICT_UNKNOWN, VERDICT_TRUE, VERDICT_FALSE } Verdict;

typedef struct ObjectFacts {
    Class *class; /* may be NULL */
    bool exact;
    bool non_null;
} ObjectFacts;

typedef struct Range {
    int32_t lowest;
    int32_t highest;
} Range;

/* Records that the guard's condition holds wherever its block dominates. */
void facts_add(Node *guard);
/* The same for a test that needs no code, such as the one that led to the block. */
Node *facts_imply(Graph *graph, Block *block, Test test);

/* The tests that were made on a node were made on the value that replaces it. */
void facts_move(Node *from, Node *to);

ObjectFacts facts_of_object(const Node *object, const Block *where);
/* The class of every object in the array, as far as is known; may be NULL. */
Class *facts_of_elements(const Node *array, const Block *where);
/* The constant that a dominating test has found the number to equal, or else the value itself. */
Node *facts_sharpen(Node *value, const Block *where);
/* Of an int, from its definition alone. */
Range facts_range(const Node *value);
/* `proof` is set to the fact that decided it, or to NULL when it holds everywhere. */
Verdict facts_decide(Test test, const Block *where, Node **proof);

static inline Test test_negate(Test test) {
    return (Test){condition_negate(test.condition, test.left->kind), test.left, test.right};
}

static inline Test test_of(const Node *node) {
    return (Test){node->condition, node->inputs[0], node->inputs[1]};
}

static inline bool facts_prove(Test test, const Block *where) {
    Node *proof;
    return facts_decide(test, where, &proof) == VERDICT_TRUE;
}
