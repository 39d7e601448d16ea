#include "protocol/heap/graph.h"

#include <sys/mman.h>

/* Asking about progress reads the clock, so it is done only after this many bytes of heap. */
#define REPORT_PERIOD (4 * MIB)
/* Smaller tables do not repay the zeroing of whole huge pages. */
#define HUGE_TABLE (32 * MIB)

typedef struct Reservation {
    void *start;
    size_t size;
} Reservation;

JdwpError graph_open(TargetCall *call, unsigned passes, ObjectGraph **out) {
    JDWP_TRY(call->target->operations->open_heap(call, out));
    (*out)->call = call;
    (*out)->total = (*out)->bytes * passes;
    return JDWP_OK;
}

void graph_release(ObjectGraph **graph) {
    if (!*graph) {
        return;
    }
    (*graph)->operations->close(*graph);
    VECTOR_EACH (reservation, &(*graph)->reservations) {
        munmap(reservation->start, reservation->size);
    }
    VECTOR_FREE(&(*graph)->batch.edges);
}

bool graph_advance(ObjectGraph *graph, uint64_t bytes) {
    graph->done += bytes;
    TargetCall *call = graph->call;
    if (graph->done < graph->next_report || !call->progress) {
        return !graph->error;
    }
    graph->next_report = graph->done + REPORT_PERIOD;
    if (!call->progress(call, SMALLER(graph->done, graph->total), graph->total)) {
        graph->error = JDWP_ERROR_CANCELLED;
    }
    return !graph->error;
}

void *graph_reserve(ObjectGraph *graph, size_t count, size_t item_size) {
    size_t size = (count + 1) * item_size;
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
        graph->error = JDWP_ERROR_OUT_OF_MEMORY;
        return NULL;
    }
    if (size > HUGE_TABLE && graph->bytes > HUGE_TABLE) {
        madvise(start, size, MADV_HUGEPAGE);
    }
    VECTOR_PUSH_IN(graph->call->arena, &graph->reservations, (Reservation){start, size});
    return start;
}

/* Only the part from the first node on exists. */
void *graph_reserve_by_node(ObjectGraph *graph, unsigned bits) {
    char *part = graph_reserve(graph, (graph->node_limit - graph->first_node) / 64, bits * 8);
    return part ? part - graph->first_node / 8 * bits : NULL;
}

NodeSet graph_new_set(ObjectGraph *graph) {
    return graph_reserve_by_node(graph, 1);
}

NodeSet graph_marked_set(ObjectGraph *graph) {
    if (!graph->mark) {
        return NULL;
    }
    NodeSet set = graph_new_set(graph);
    if (set) {
        graph->operations->add_marked(graph, set);
    }
    return set;
}

const GraphBatch *graph_expand_one(ObjectGraph *graph, GraphNode node, EdgeChoice choice) {
    graph->batch.objects[0].node = node;
    graph->operations->expand(graph, &graph->batch, 1, choice);
    return &graph->batch;
}

const GraphClass *graph_class(ObjectGraph *graph, uint32_t class) {
    Arena *arena = graph->call->arena;
    if (!graph->classes) {
        graph->classes = ARENA_ARRAY(arena, GraphClass *, graph->class_limit);
    }
    if (!graph->classes[class]) {
        graph->classes[class] = ARENA_NEW(arena, GraphClass);
        graph->operations->describe_class(graph, class, graph->classes[class]);
    }
    return graph->classes[class];
}

JdwpError graph_find_class(ObjectGraph *graph, JdwpId id, uint32_t *out) {
    *out = NO_CLASS;
    if (!id) {
        return JDWP_OK;
    }
    GraphNode mirror;
    JDWP_TRY(graph->operations->find_node(graph, id, &mirror));
    *out = graph->operations->mirrored_class(graph, mirror);
    return *out == NO_CLASS ? JDWP_ERROR_INVALID_CLASS : JDWP_OK;
}

const GraphField *graph_field(ObjectGraph *graph, const GraphObject *holder, GraphPlace place,
                              const GraphClass **declarer) {
    uint32_t class = place & GRAPH_STATIC ? graph->operations->mirrored_class(graph, holder->node)
                                          : holder->class;
    for (; class != NO_CLASS; class = (*declarer)->super) {
        *declarer = graph_class(graph, class);
        VECTOR_EACH (field, &(*declarer)->fields) {
            if (field->place == place) {
                return field;
            }
        }
    }
    return NULL;
}

const char *graph_place_name(ObjectGraph *graph, const GraphObject *holder, GraphPlace place) {
    switch (place) {
    case GRAPH_OWN_CLASS:
        return "<class>";
    case GRAPH_CONSTANT:
        return "<constant>";
    case GRAPH_RELATED_CLASS:
        return "<related class>";
    case GRAPH_LOADED_CLASS:
        return "<loaded class>";
    default:
        break;
    }
    if (graph_class(graph, holder->class)->element_type) {
        return arena_format(graph->call->arena, "%u", place);
    }
    const GraphField *field = graph_field(graph, holder, place, &(const GraphClass *){0});
    return field ? field->name : "<field of the VM>";
}

RootRank graph_root_rank(const GraphRoot *root) {
    if (root->kind == JDWP_ROOT_STATIC_FIELD) {
        return RANK_STATIC;
    }
    return root->kind == JDWP_ROOT_VM || root->kind == JDWP_ROOT_JNI_LOCAL ? RANK_VM : RANK_PROGRAM;
}

typedef struct RootInquiry {
    ObjectGraph *graph;
    const Table *wanted;
} RootInquiry;

static void describe_if_wanted(void *context, const GraphRoot *root) {
    RootInquiry *inquiry = context;
    TargetRoot *description = table_get(inquiry->wanted, root->node);
    if (description && description->kind == JDWP_ROOT_NONE) {
        *description = inquiry->graph->operations->describe_root(inquiry->graph, root);
    }
}

void graph_describe_roots(ObjectGraph *graph, const Table *wanted) {
    graph->operations->each_root(graph, describe_if_wanted, &(RootInquiry){graph, wanted});
}

TargetRoot graph_describe_root(ObjectGraph *graph, GraphNode node) {
    TargetRoot root = {0};
    Table wanted = {0};
    table_put(&wanted, node, &root);
    graph_describe_roots(graph, &wanted);
    table_free(&wanted);
    return root;
}
