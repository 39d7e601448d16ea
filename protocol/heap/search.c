#include "protocol/heap/search.h"

static void collect_root(void *context, const GraphRoot *root) {
    HeapSearch *search = context;
    RootRank rank = graph_root_rank(root);
    VECTOR_PUSH_IN(search->graph->call->arena, &search->roots[rank], root->node);
}

HeapSearch search_begin(ObjectGraph *graph) {
    HeapSearch search = {.graph = graph,
                         .seen = graph_new_set(graph),
                         .steps = graph_reserve(graph, graph->most_objects, sizeof(SearchStep))};
    graph->operations->each_root(graph, collect_root, &search);
    return search;
}

void search_add_roots(HeapSearch *search, RootRank rank) {
    VECTOR_EACH (root, &search->roots[rank]) {
        if (!node_set_has(search->seen, *root)) {
            node_set_add(search->seen, *root);
            search->steps[search->count++] = (SearchStep){*root, .parent = FROM_ROOT};
        }
    }
}

/* Returns the size of the batch's objects, in words. */
static uint64_t follow_edges(HeapSearch *search, const GraphBatch *batch, size_t count) {
    NodeSet seen = search->seen;
    SearchStep *next = search->steps + search->count;
    const GraphEdge *edge = batch->edges.items;
    uint32_t parent = search->expanded;
    uint64_t words = 0;
    for (size_t i = 0; i < count; i++, parent++) {
        words += batch->objects[i].words;
        for (const GraphEdge *end = batch->edges.items + batch->ends[i]; edge < end; edge++) {
            if (!node_set_has(seen, edge->target)) {
                node_set_add(seen, edge->target);
                *next++ = (SearchStep){edge->target, parent, {edge->place}};
            }
        }
    }
    search->count = (uint32_t)(next - search->steps);
    search->expanded = parent;
    return words;
}

size_t search_expand(HeapSearch *search) {
    ObjectGraph *graph = search->graph;
    size_t count = SMALLER(search->count - search->expanded, GRAPH_BATCH);
    if (!count || graph->error) {
        return 0;
    }
    for (size_t i = 0; i < count; i++) {
        graph->batch.objects[i].node = search->steps[search->expanded + i].node;
    }
    graph->operations->expand(graph, &graph->batch, count, EDGES_STRONG);
    uint64_t words = follow_edges(search, &graph->batch, count);
    graph_advance(graph, words * GRAPH_WORD);
    return count;
}
