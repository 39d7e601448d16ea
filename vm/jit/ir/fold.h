/* The way that pure nodes are made: constants fold, identities and cheaper forms apply, and a value
   that has been computed already is used again. */
#pragma once

#include "vm/jit/ir/address.h"

/* The value of `pattern`, which is pure or a load, at the end of the block. */
Node *fold(Graph *graph, Block *block, Node pattern);

/* `epoch` is that of the address's alias class, which is not ALIAS_RAW. */
Node *fold_load(Graph *graph, Block *block, Address address, Kind kind, uint16_t epoch);

/* A value that is zero exactly when this one is, and may be cheaper. */
Node *fold_for_zero_test(Graph *graph, Block *block, Node *value);

static inline Node *fold_binary(Graph *graph, Block *block, Operation operation, Node *left,
                                Node *right) {
    Node *inputs[] = {left, right};
    return fold(
        graph, block,
        (Node){.operation = operation, .kind = left->kind, .input_count = 2, .inputs = inputs});
}

static inline Node *fold_unary(Graph *graph, Block *block, Operation operation, Kind kind,
                               Node *input) {
    return fold(graph, block,
                (Node){.operation = operation, .kind = kind, .input_count = 1, .inputs = &input});
}
