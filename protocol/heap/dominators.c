/* Lengauer and Tarjan's algorithm, in its simple form with path compression. The iterative and the
   Semi-NCA algorithms are shorter, but take quadratic time on long linked lists, which heaps have.
   Nothing recurses, since a depth-first path can be as long as the heap is large. */
#include "protocol/heap/dominators.h"

/* An edge that the depth-first search has yet to follow. */
typedef struct PendingEdge {
    uint32_t from;
    GraphNode to;
} PendingEdge;

/* An edge from a higher number, in the list of the vertex that it leads to. */
typedef struct Predecessor {
    uint32_t from;
    uint32_t next;
} Predecessor;

typedef struct Finder {
    Dominators tree;
    VECTOR(PendingEdge) pending;
    bool from_vm;                     /* which roots the search is following */
    VECTOR(Predecessor) predecessors; /* 0 ends a list */
    VECTOR(uint32_t) path;            /* being compressed */
} Finder;

static void push_root(void *context, const GraphRoot *root) {
    Finder *finder = context;
    if (finder->from_vm == (graph_root_rank(root) == RANK_VM)) {
        VECTOR_PUSH(&finder->pending, (PendingEdge){ALL_ROOTS, root->node});
    }
}

/* Returns its number. */
static uint32_t add_vertex(Finder *finder, PendingEdge edge) {
    Dominators *tree = &finder->tree;
    uint32_t number = ++tree->last;
    const GraphBatch *batch = graph_expand_one(tree->graph, edge.to, EDGES_STRONG);
    tree->vertices[number] = (Vertex){
        edge.to,           batch->objects[0].class, batch->objects[0].words, .ancestor = edge.from,
        .semi = edge.from, .label = number};
    for (size_t i = batch->edges.count; i-- > 0;) {
        GraphNode target = batch->edges.items[i].target;
        __builtin_prefetch(dominators_number(tree, target));
        VECTOR_PUSH(&finder->pending, (PendingEdge){number, target});
    }
    return number;
}

/* An edge from a lower number comes from an ancestor, and bounds the semidominator at once. */
static void note_edge(Finder *finder, uint32_t from, uint32_t to) {
    Vertex *vertex = &finder->tree.vertices[to];
    if (from < to) {
        vertex->semi = SMALLER(vertex->semi, from);
    } else if (from > to && vertex->semi != ALL_ROOTS) {
        VECTOR_PUSH(&finder->predecessors, (Predecessor){from, vertex->link});
        vertex->link = (uint32_t)finder->predecessors.count - 1;
    }
}

static bool search_depth_first(Finder *finder, bool from_vm) {
    Dominators *tree = &finder->tree;
    uint32_t settled = tree->last;
    finder->from_vm = from_vm;
    tree->graph->operations->each_root(tree->graph, push_root, finder);
    while (finder->pending.count) {
        PendingEdge edge = VECTOR_POP(&finder->pending);
        uint32_t *number = dominators_number(tree, edge.to);
        if (*number > settled) {
            note_edge(finder, edge.from, *number);
        }
        if (*number) {
            continue;
        }
        *number = add_vertex(finder, edge);
        if (!graph_advance(tree->graph, (uint64_t)tree->vertices[*number].words * GRAPH_WORD)) {
            return false;
        }
    }
    return true;
}

/* The vertex of least semidominator among `start` and its ancestors, as far as their numbers are
   higher than `current`. */
static uint32_t least_on_path(Finder *finder, uint32_t start, uint32_t current) {
    Vertex *vertices = finder->tree.vertices;
    for (uint32_t at = start; vertices[at].ancestor > current; at = vertices[at].ancestor) {
        VECTOR_PUSH(&finder->path, at);
    }
    while (finder->path.count) {
        Vertex *vertex = &vertices[VECTOR_POP(&finder->path)];
        const Vertex *ancestor = &vertices[vertex->ancestor];
        if (vertices[ancestor->label].semi < vertices[vertex->label].semi) {
            vertex->label = ancestor->label;
        }
        vertex->ancestor = ancestor->ancestor;
    }
    return vertices[start].label;
}

/* A vertex's bucket holds those whose semidominator it is, and starts at its `dominator`, which is
   not needed yet. Each gets its dominator, or a vertex that has the same one. */
static void empty_bucket(Finder *finder, uint32_t current) {
    Vertex *vertices = finder->tree.vertices;
    for (uint32_t at = vertices[current].dominator; at; at = vertices[at].link) {
        uint32_t least = least_on_path(finder, at, current);
        vertices[at].dominator = vertices[least].semi < current ? least : current;
    }
    vertices[current].dominator = 0;
}

static void find_semidominator(Finder *finder, uint32_t current) {
    Vertex *vertices = finder->tree.vertices;
    Vertex *vertex = &vertices[current];
    for (uint32_t at = vertex->link; at; at = finder->predecessors.items[at].next) {
        uint32_t least = least_on_path(finder, finder->predecessors.items[at].from, current);
        vertex->semi = SMALLER(vertex->semi, vertices[least].semi);
    }
    if (vertex->semi == vertex->ancestor) {
        vertex->dominator = vertex->semi;
    } else {
        vertex->link = vertices[vertex->semi].dominator;
        vertices[vertex->semi].dominator = current;
    }
}

static bool find_dominators(Finder *finder) {
    Dominators *tree = &finder->tree;
    for (uint32_t current = tree->last; current > ALL_ROOTS; current--) {
        empty_bucket(finder, current);
        find_semidominator(finder, current);
        if (!graph_advance(tree->graph, (uint64_t)tree->vertices[current].words * GRAPH_WORD)) {
            return false;
        }
    }
    empty_bucket(finder, ALL_ROOTS);
    for (uint32_t current = ALL_ROOTS + 1; current <= tree->last; current++) {
        Vertex *vertex = &tree->vertices[current];
        if (vertex->dominator != vertex->semi) {
            vertex->dominator = tree->vertices[vertex->dominator].dominator;
        }
        vertex->retained_words = vertex->words;
        vertex->retained_count = 1;
        vertex->largest_child = 0;
    }
    return true;
}

static void sum_subtrees(Dominators *tree) {
    for (uint32_t current = tree->last; current > ALL_ROOTS; current--) {
        const Vertex *vertex = &tree->vertices[current];
        Vertex *parent = &tree->vertices[vertex->dominator];
        parent->retained_words += vertex->retained_words;
        parent->retained_count += vertex->retained_count;
        if (vertex->retained_words >= tree->vertices[parent->largest_child].retained_words) {
            parent->largest_child = current;
        }
    }
}

JdwpError dominators_find(ObjectGraph *graph, Dominators *out) {
    Finder finder = {.tree = {graph,
                              graph_reserve(graph, graph->most_objects + ALL_ROOTS, sizeof(Vertex)),
                              ALL_ROOTS, graph_reserve_by_node(graph, 32 >> graph->node_shift)}};
    JDWP_TRY(graph->error);
    VECTOR_PUSH(&finder.predecessors, (Predecessor){0});
    bool is_done = search_depth_first(&finder, false) && search_depth_first(&finder, true) &&
                   find_dominators(&finder);
    VECTOR_FREE(&finder.pending);
    VECTOR_FREE(&finder.predecessors);
    VECTOR_FREE(&finder.path);
    if (!is_done) {
        return graph->error;
    }
    *out = finder.tree;
    sum_subtrees(out);
    return JDWP_OK;
}
