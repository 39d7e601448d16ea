/* Retained sizes: the largest holdings of an object or of the roots, each followed down to where
   its memory spreads out. */
#include "protocol/heap/dominators.h"
#include "protocol/heap/queries.h"

enum {
    LONGEST_CHAIN = 8, /* rows below a holding; more is a linked structure, and tells nothing new */
    /* A holding is followed only if it is more than this share of the whole... */
    FOLLOWED_SHARE = 20,
    /* ...and then for as long as a single child has this share of its parent. */
    CHILD_SHARE = 2,
};

typedef VECTOR(const Vertex *) Vertices;

static TargetTally retained_by(const Vertex *vertex) {
    return (TargetTally){vertex->retained_count, (int64_t)vertex->retained_words * GRAPH_WORD};
}

static int by_most_retained(const void *left, const void *right) {
    const Vertex *a = *(const Vertex *const *)left;
    const Vertex *b = *(const Vertex *const *)right;
    if (a->retained_words != b->retained_words) {
        return a->retained_words < b->retained_words ? 1 : -1;
    }
    return (a > b) - (a < b);
}

static void keep_largest(Vertices *list, size_t limit) {
    if (list->count) {
        qsort(list->items, list->count, sizeof *list->items, by_most_retained);
    }
    list->count = SMALLER(list->count, limit);
}

/* There may be millions, so the list is trimmed as it fills, which raises the size to beat. */
static Vertices largest_children(const Dominators *tree, uint32_t parent, size_t limit,
                                 uint64_t *count) {
    Vertices list = {0};
    uint64_t to_beat = 0;
    for (const Vertex *at = tree->vertices + parent + 1; at <= tree->vertices + tree->last; at++) {
        *count += at->dominator == parent;
        if (at->dominator == parent && at->retained_words > to_beat && limit) {
            VECTOR_PUSH_IN(tree->graph->call->arena, &list, at);
            if (list.count == 2 * limit) {
                keep_largest(&list, limit);
                to_beat = VECTOR_LAST(&list)->retained_words;
            }
        }
    }
    keep_largest(&list, limit);
    return list;
}

/* Makes a row for each of some children of one vertex. */
static HeapHolder *describe_children(const Dominators *tree, const Vertex *parent,
                                     Vertices children) {
    ObjectGraph *graph = tree->graph;
    HeapHolder *rows = ARENA_ARRAY(graph->call->arena, HeapHolder, children.count);
    Table wanted = {0};
    for (size_t i = 0; i < children.count; i++) {
        const Vertex *child = children.items[i];
        rows[i].link = (HeapLink){graph->operations->value_of(graph, child->node), ""};
        rows[i].retained = retained_by(child);
        table_put(&wanted, child->node, parent->node ? (void *)&rows[i].link : &rows[i].root);
    }
    if (parent->node) {
        const GraphBatch *batch = graph_expand_one(graph, parent->node, EDGES_STRONG);
        for (size_t i = 0; i < batch->edges.count && wanted.count; i++) {
            HeapLink *link = table_remove(&wanted, batch->edges.items[i].target);
            if (link) {
                link->via = graph_place_name(graph, batch->objects, batch->edges.items[i].place);
            }
        }
    } else {
        graph_describe_roots(graph, &wanted);
    }
    table_free(&wanted);
    return rows;
}

static uint32_t class_of(const Dominators *tree, const Vertex *vertex) {
    return graph_expand_one(tree->graph, vertex->node, EDGES_STRONG)->objects[0].class;
}

static void add_chain(const Dominators *tree, const Vertex *parent, HeapHolders *out) {
    for (uint32_t depth = 1; depth <= LONGEST_CHAIN && parent->largest_child; depth++) {
        const Vertex *child = &tree->vertices[parent->largest_child];
        if (child->retained_words < parent->retained_words / CHILD_SHARE ||
            class_of(tree, child) == class_of(tree, parent)) {
            return;
        }
        HeapHolder *row = describe_children(tree, parent, (Vertices){&child, .count = 1});
        row->depth = depth;
        VECTOR_PUSH_IN(tree->graph->call->arena, &out->rows, *row);
        parent = child;
    }
}

JdwpError query_holders(TargetCall *call, JdwpId object, uint32_t limit, HeapHolders *out) {
    OPEN_GRAPH(call, 2);
    GraphNode node = 0;
    if (object) {
        JDWP_TRY(graph->operations->find_node(graph, object, &node));
    }
    Dominators tree;
    JDWP_TRY(dominators_find(graph, &tree));
    uint32_t number = node ? *dominators_number(&tree, node) : ALL_ROOTS;
    if (!number) {
        return JDWP_OK;
    }
    const Vertex *top = &tree.vertices[number];
    out->retained = retained_by(top);
    Vertices children = largest_children(&tree, number, limit, &out->holdings);
    const HeapHolder *rows = describe_children(&tree, top, children);
    for (size_t i = 0; i < children.count; i++) {
        VECTOR_PUSH_IN(call->arena, &out->rows, rows[i]);
        if (children.items[i]->retained_words > top->retained_words / FOLLOWED_SHARE) {
            add_chain(&tree, children.items[i], out);
        }
    }
    return JDWP_OK;
}
