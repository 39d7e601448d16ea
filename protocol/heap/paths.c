/* Why an object is alive: what refers to it, and the shortest strong path to it from a root. */
#include "protocol/heap/queries.h"
#include "protocol/heap/search.h"

/* A path down a long list would take longer to name than to find, so its middle is left out. */
enum { LONGEST_PATH = 100000, KEPT_AT_EACH_END = 100 };

typedef struct Inquiry {
    ObjectGraph *graph;
    GraphNode wanted;
    EdgeChoice choice;
    uint64_t limit;
    bool as_standard;
    HeapReferrers *found;
} Inquiry;

static void inspect_root(void *context, const GraphRoot *root) {
    Inquiry *inquiry = context;
    ObjectGraph *graph = inquiry->graph;
    if (root->node == inquiry->wanted && inquiry->found->roots.count < inquiry->limit) {
        VECTOR_PUSH_IN(graph->call->arena, &inquiry->found->roots,
                       graph->operations->describe_root(graph, root));
    }
}

/* A static field that has been listed as a root is not listed again. */
static bool is_listed_as_root(const Inquiry *inquiry, GraphNode holder, GraphPlace place) {
    ObjectGraph *graph = inquiry->graph;
    if (!(place & GRAPH_STATIC) || place >= GRAPH_OWN_CLASS) {
        return false;
    }
    uint32_t class = graph->operations->mirrored_class(graph, holder);
    VECTOR_EACH (root, &inquiry->found->roots) {
        if (class != NO_CLASS && root->holder == graph->operations->class_id(graph, class)) {
            return true;
        }
    }
    return false;
}

/* Returns whether to look at the holder's other edges. */
static bool add_referrer(Inquiry *inquiry, const GraphObject *holder, GraphPlace place) {
    ObjectGraph *graph = inquiry->graph;
    if (inquiry->found->objects.count >= inquiry->limit) {
        return false;
    }
    bool is_own_mirror = holder->node == inquiry->wanted && place >= GRAPH_OWN_CLASS;
    if (is_own_mirror || is_listed_as_root(inquiry, holder->node, place)) {
        return true;
    }
    VECTOR_PUSH_IN(graph->call->arena, &inquiry->found->objects,
                   (HeapLink){graph->operations->value_of(graph, holder->node),
                              graph_place_name(graph, holder, place)});
    return !inquiry->as_standard;
}

static void inspect_objects(void *context, GraphObject *objects, size_t count) {
    Inquiry *inquiry = context;
    GraphBatch *batch = &inquiry->graph->batch;
    memcpy(batch->objects, objects, count * sizeof *objects);
    inquiry->graph->operations->expand(inquiry->graph, batch, count, inquiry->choice);
    GraphNode wanted = inquiry->wanted;
    for (size_t index = 0, holder = 0; index < batch->edges.count; index++) {
        if (LIKELY(batch->edges.items[index].target != wanted)) {
            continue;
        }
        while (batch->ends[holder] <= index) {
            holder++;
        }
        if (!add_referrer(inquiry, &objects[holder], batch->edges.items[index].place)) {
            index = batch->ends[holder] - 1;
        }
    }
}

JdwpError query_referrers(TargetCall *call, JdwpId object, uint64_t limit, bool as_standard,
                          HeapReferrers *out) {
    OPEN_GRAPH(call, 2);
    const GraphOperations *operations = graph->operations;
    Inquiry inquiry = {graph, .limit = limit, as_standard, out};
    JDWP_TRY(operations->find_node(graph, object, &inquiry.wanted));
    bool is_mirror = operations->mirrored_class(graph, inquiry.wanted) != NO_CLASS;
    inquiry.choice = is_mirror ? EDGES_ALL : EDGES_WEAK;
    if (!as_standard) {
        operations->each_root(graph, inspect_root, &inquiry);
    }
    const uint64_t *reachable = operations->find_reachable(graph, true);
    JDWP_TRY(graph->error);
    return operations->each_object(graph, JDWP_SPACE_ALL, reachable, inspect_objects, &inquiry);
}

/* Turns the parents along the path into children. Gives the first step, and returns the length. */
static size_t reverse_path(HeapSearch *search, GraphNode wanted, uint32_t *first) {
    uint32_t index = search->count - 1;
    while (search->steps[index].node != wanted) {
        index--;
    }
    size_t length = 0;
    for (*first = FROM_ROOT; index != FROM_ROOT; length++) {
        uint32_t parent = search->steps[index].parent;
        search->steps[index].parent = *first;
        *first = index;
        index = parent;
    }
    return length;
}

static const char *name_of_step(ObjectGraph *graph, GraphNode holder, const SearchStep *step) {
    return holder ? graph_place_name(graph, graph_expand_one(graph, holder, EDGES_STRONG)->objects,
                                     step->place)
                  : "";
}

static void describe_path(HeapSearch *search, GraphNode wanted, HeapPath *out) {
    ObjectGraph *graph = search->graph;
    Arena *arena = graph->call->arena;
    uint32_t index;
    size_t length = reverse_path(search, wanted, &index);
    size_t left_out = length > LONGEST_PATH ? length - 2 * KEPT_AT_EACH_END : 0;
    out->root = graph_describe_root(graph, search->steps[index].node);
    GraphNode holder = 0;
    for (size_t position = 0; position < length; position++) {
        const SearchStep *step = &search->steps[index];
        if (position < KEPT_AT_EACH_END || position >= KEPT_AT_EACH_END + left_out) {
            const char *via = name_of_step(graph, holder, step);
            if (left_out && position == KEPT_AT_EACH_END + left_out) {
                via = arena_format(arena, "<%zu links left out>.%s", left_out, via);
            }
            VECTOR_PUSH_IN(arena, &out->links,
                           (HeapLink){graph->operations->value_of(graph, step->node), via});
        }
        holder = step->node;
        index = step->parent;
    }
}

static void search_until(HeapSearch *search, GraphNode wanted) {
    while (!node_set_has(search->seen, wanted) && search_expand(search)) {
    }
}

static void blame_unseen_holder(ObjectGraph *graph, GraphNode wanted, HeapPath *out) {
    const uint64_t *reachable = graph->operations->find_reachable(graph, false);
    if (reachable && node_set_has(reachable, wanted)) {
        out->root = (TargetRoot){JDWP_ROOT_CLASS, .text = graph->unseen_holder};
        VECTOR_PUSH_IN(graph->call->arena, &out->links,
                       (HeapLink){graph->operations->value_of(graph, wanted), ""});
    }
}

JdwpError query_path(TargetCall *call, JdwpId object, HeapPath *out) {
    OPEN_GRAPH(call, 1);
    GraphNode wanted;
    JDWP_TRY(graph->operations->find_node(graph, object, &wanted));
    HeapSearch search = search_begin(graph);
    JDWP_TRY(graph->error);
    search_add_roots(&search, RANK_STATIC);
    search_add_roots(&search, RANK_PROGRAM);
    search_until(&search, wanted);
    search_add_roots(&search, RANK_VM);
    search_until(&search, wanted);
    JDWP_TRY(graph->error);
    if (node_set_has(search.seen, wanted)) {
        describe_path(&search, wanted, out);
    } else if (graph->unseen_holder) {
        blame_unseen_holder(graph, wanted, out);
    }
    return graph->error;
}
