#include "vm/jit/ir/numbering.h"

#include "vm/jit/passes/list.h"

static Node **bucket_of(const Graph *graph, const Node *node) {
    const uint64_t multiplier = 0x9e3779b97f4a7c15; /* 2^64 over the golden ratio */
    uint64_t hash =
        ((uint64_t)node->bits + ((uint64_t)node->epoch << 24) + ((uint64_t)node->operation << 16)) *
        multiplier;
    for (unsigned i = 0; i < node->input_count; i++) {
        hash = (hash + node->inputs[i]->id) * multiplier;
    }
    return &graph->buckets[(hash >> 40) & graph->bucket_mask];
}

static bool are_equal(const Node *first, const Node *second) {
    if (first->operation != second->operation || first->bits != second->bits ||
        first->kind != second->kind || first->condition != second->condition ||
        first->type != second->type || first->scale != second->scale ||
        first->alias != second->alias || first->epoch != second->epoch ||
        first->premise != second->premise || first->holder != second->holder) {
        return false;
    }
    for (unsigned i = 0; i < first->input_count; i++) {
        if (first->inputs[i] != second->inputs[i]) {
            return false;
        }
    }
    return true;
}

Node *numbering_find(const Graph *graph, const Node *pattern, const Block *where) {
    if (!pass_is_enabled(PASS_numbering) && !node_is_constant(pattern)) {
        return NULL;
    }
    for (Node *node = *bucket_of(graph, pattern); node; node = node->same_hash) {
        if (are_equal(node, pattern) && (!node->block || block_dominates(node->block, where))) {
            return node_resolve(node);
        }
    }
    return NULL;
}

void numbering_add(Graph *graph, Node *node) {
    Node **bucket = bucket_of(graph, node);
    node->same_hash = *bucket;
    *bucket = node;
}

void numbering_remove(Graph *graph, Node *node) {
    for (Node **link = bucket_of(graph, node); *link; link = &(*link)->same_hash) {
        if (*link == node) {
            *link = node->same_hash;
            return;
        }
    }
}

void numbering_keep_constants(Graph *graph) {
    for (uint32_t i = 0; i <= graph->bucket_mask; i++) {
        for (Node **link = &graph->buckets[i]; *link;) {
            if (node_is_constant(*link)) {
                link = &(*link)->same_hash;
            } else {
                *link = (*link)->same_hash;
            }
        }
    }
}
