/* Lengauer and Tarjan's algorithm, in its simple form with path compression. The iterative and the
   Semi-NCA algorithms are shorter, but take quadratic time on long linked lists, which heaps have.
   Nothing recurses, since a depth-first path can be as long as the heap is large. */
#include "protocol/heap/dominators.h"

/* An edge that the depth-first search has yet to follow. */
typedef struct PendingEdge {
    uint32_t from;
    GraphNode to;
} PendingEdge;

/* An edge that is not in the depth-first tree. */
typedef struct OtherEdge {
    uint32_t from;
    uint32_t to;
} OtherEdge;

/* In a tangled heap the time goes to waiting for memory, so a loop over edges fetches the vertex
   that it will need this many turns later. */
enum { LOOK_AHEAD = 16 };

typedef struct Finder {
    Dominators tree;
    VECTOR(PendingEdge) pending;
    bool from_vm; /* which roots the search is following */
    VECTOR(OtherEdge) others;
    /* Where the edges from higher numbers come from, in the order of the vertices that they lead
     * to. */
    uint32_t *predecessors;
    size_t predecessor_count;
    VECTOR(uint32_t) path; /* being compressed */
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
    tree->vertices[number] = (Vertex){edge.to, batch->objects[0].words, .ancestor = edge.from,
                                      .semi = edge.from, .label = number};
    for (size_t i = batch->edges.count; i-- > 0;) {
        GraphNode target = batch->edges.items[i].target;
        __builtin_prefetch(dominators_number(tree, target));
        VECTOR_PUSH(&finder->pending, (PendingEdge){number, target});
    }
    return number;
}

static bool search_depth_first(Finder *finder, bool from_vm) {
    Dominators *tree = &finder->tree;
    uint32_t settled = tree->last;
    finder->from_vm = from_vm;
    tree->graph->operations->each_root(tree->graph, push_root, finder);
    while (finder->pending.count) {
        PendingEdge edge = VECTOR_POP(&finder->pending);
        if (finder->pending.count > LOOK_AHEAD) {
            GraphNode later = finder->pending.items[finder->pending.count - LOOK_AHEAD].to;
            __builtin_prefetch(dominators_number(tree, later));
        }
        uint32_t *number = dominators_number(tree, edge.to);
        if (*number > settled && *number != edge.from) {
            VECTOR_PUSH(&finder->others, (OtherEdge){edge.from, *number});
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

static Vertex *end_of_edge(const Finder *finder, size_t index) {
    if (index + LOOK_AHEAD < finder->others.count) {
        __builtin_prefetch(&finder->tree.vertices[finder->others.items[index + LOOK_AHEAD].to]);
    }
    return &finder->tree.vertices[finder->others.items[index].to];
}

/* An edge from a lower number comes from an ancestor, and bounds the semidominator at once. The
   rest are put in order by a counting sort, after which a vertex's `link` is where its own begin.
 */
static bool sort_predecessors(Finder *finder) {
    Dominators *tree = &finder->tree;
    for (size_t i = 0; i < finder->others.count; i++) {
        OtherEdge edge = finder->others.items[i];
        Vertex *vertex = end_of_edge(finder, i);
        vertex->semi = SMALLER(vertex->semi, edge.from);
        vertex->link += edge.from > edge.to;
    }
    for (uint32_t current = ALL_ROOTS; current <= tree->last; current++) {
        finder->predecessor_count += tree->vertices[current].link;
        tree->vertices[current].link = (uint32_t)finder->predecessor_count;
    }
    if (finder->predecessor_count > UINT32_MAX) {
        tree->graph->error = JDWP_ERROR_OUT_OF_MEMORY;
    }
    finder->predecessors = graph_reserve(tree->graph, finder->predecessor_count, sizeof(uint32_t));
    for (size_t i = 0; i < finder->others.count && !tree->graph->error; i++) {
        OtherEdge edge = finder->others.items[i];
        Vertex *vertex = end_of_edge(finder, i);
        if (edge.from > edge.to) {
            finder->predecessors[--vertex->link] = edge.from;
        }
    }
    return !tree->graph->error;
}

/* Gives `start`, whose `label` is then the vertex of least semidominator among itself and its
 * ancestors, as far as their numbers are higher than `current`. */
static const Vertex *least_on_path(Finder *finder, uint32_t start, uint32_t current) {
    Vertex *vertices = finder->tree.vertices;
    for (uint32_t at = start; vertices[at].ancestor > current; at = vertices[at].ancestor) {
        VECTOR_PUSH(&finder->path, at);
    }
    while (finder->path.count) {
        Vertex *vertex = &vertices[VECTOR_POP(&finder->path)];
        const Vertex *ancestor = &vertices[vertex->ancestor];
        if (ancestor->least_semi < vertex->least_semi) {
            vertex->least_semi = ancestor->least_semi;
            vertex->label = ancestor->label;
        }
        vertex->ancestor = ancestor->ancestor;
    }
    return &vertices[start];
}

/* A vertex's bucket holds those whose semidominator it is, and starts at its `dominator`, which is
   not needed yet. Each gets its dominator, or a vertex that has the same one. */
static void empty_bucket(Finder *finder, uint32_t current) {
    Vertex *vertices = finder->tree.vertices;
    for (uint32_t at = vertices[current].dominator; at; at = vertices[at].link) {
        const Vertex *waiting = least_on_path(finder, at, current);
        vertices[at].dominator = waiting->least_semi < current ? waiting->label : current;
    }
    vertices[current].dominator = 0;
}

static void find_semidominator(Finder *finder, uint32_t current) {
    Vertex *vertices = finder->tree.vertices;
    Vertex *vertex = &vertices[current];
    while (finder->predecessor_count > vertex->link) {
        size_t index = --finder->predecessor_count;
        if (index >= LOOK_AHEAD) {
            __builtin_prefetch(&vertices[finder->predecessors[index - LOOK_AHEAD]]);
            __builtin_prefetch(
                &vertices[vertices[finder->predecessors[index - LOOK_AHEAD / 2]].ancestor]);
        }
        uint32_t least = least_on_path(finder, finder->predecessors[index], current)->least_semi;
        vertex->semi = SMALLER(vertex->semi, least);
    }
    vertex->least_semi = vertex->semi;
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
    bool is_done = search_depth_first(&finder, false) && search_depth_first(&finder, true) &&
                   sort_predecessors(&finder) && find_dominators(&finder);
    VECTOR_FREE(&finder.pending);
    VECTOR_FREE(&finder.others);
    VECTOR_FREE(&finder.path);
    if (!is_done) {
        return graph->error;
    }
    *out = finder.tree;
    sum_subtrees(out);
    return JDWP_OK;
}
