#include "vm/jit/ir/address.h"

void node_set_address(Graph *graph, Node *node, Address address, uint16_t epoch) {
    int64_t offset = address.offset;
    bool indexed = address.index != NULL;
    if (indexed && node_is_constant(address.index) && address.index->bits >= 0 &&
        address.index->bits < INT32_MAX >> 4) {
        offset += address.index->bits << address.scale;
        indexed = false;
    }
    node->inputs[0] = address.base;
    node->inputs[1] = indexed ? address.index : constant_new(graph, KIND_INT, 0);
    node->bits = offset;
    node->scale = indexed ? address.scale : 0;
    node->type = address.type;
    node->alias = address.alias;
    node->order = address.order;
    node->epoch = epoch;
    node->premise = address.premise;
    node->holder = address.holder;
    node->bounds = address.bounds;
}
