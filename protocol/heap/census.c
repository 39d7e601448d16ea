/* The queries that count: ages, histograms, lists of objects, and growth since the mark. */
#include "protocol/heap/groups.h"
#include "protocol/heap/queries.h"

/* Growth is that of live objects; garbage would drown a leak. */
static const HeapFilter ALL_LIVE = {.spaces = JDWP_SPACE_ALL, .live_only = true};

/* Passes on the objects that are new, or of one class. */
typedef struct Sieve {
    NodeSet marked; /* or NULL */
    uint32_t class; /* or NO_CLASS */
    ObjectVisitor *visit;
    void *context;
} Sieve;

static void sift(void *context, GraphObject *objects, size_t count) {
    Sieve sieve = *(Sieve *)context;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if ((sieve.class == NO_CLASS || objects[i].class == sieve.class) &&
            !(sieve.marked && node_set_has(sieve.marked, objects[i].node))) {
            objects[kept++] = objects[i];
        }
    }
    sieve.visit(sieve.context, objects, kept);
}

static JdwpError survey(ObjectGraph *graph, HeapFilter filter, ObjectVisitor *visit,
                        void *context) {
    Sieve sieve = {filter.new_only ? graph_marked_set(graph) : NULL, NO_CLASS, visit, context};
    if (filter.new_only && !graph->mark) {
        return JDWP_ERROR_NOT_FOUND;
    }
    JDWP_TRY(graph_find_class(graph, filter.class_id, &sieve.class));
    const uint64_t *only =
        filter.live_only ? graph->operations->find_reachable(graph, filter.counts_weak) : NULL;
    JDWP_TRY(graph->error);
    if (filter.new_only || filter.class_id) {
        visit = sift;
        context = &sieve;
    }
    return graph->operations->each_object(graph, filter.spaces, only, visit, context);
}

static void count_by_age(void *tallies, GraphObject *objects, size_t count) {
    for (const GraphObject *object = objects; object < objects + count; object++) {
        tally_object((TargetTally *)tallies + object->age, object);
    }
}

JdwpError query_ages(TargetCall *call, bool live_only, TargetTally out[TARGET_AGES]) {
    OPEN_GRAPH(call, 1 + live_only);
    HeapFilter filter = {.spaces = JDWP_SPACE_YOUNG, .live_only = live_only};
    return survey(graph, filter, count_by_age, out);
}

/* Neighbours often have the same class, and such a run is added up in registers. */
static void count_by_class(void *rows, GraphObject *objects, size_t count) {
    for (const GraphObject *object = objects, *end = objects + count; object < end;) {
        GraphObject first = *object;
        TargetTally run = {0};
        do {
            tally_object(&run, object++);
        } while (object < end && object->class == first.class && object->space == first.space);
        ClassGrowth *row = (ClassGrowth *)rows + first.class;
        TargetTally *tally = first.space == JDWP_SPACE_OLD ? &row->old : &row->young;
        *tally = tally_sum(*tally, run);
    }
}

/* A row for each class that has instances. */
static JdwpError take_census(ObjectGraph *graph, HeapFilter filter, Arena *arena,
                             ClassGrowths *out) {
    ClassGrowth *rows = ARENA_ARRAY(graph->call->arena, ClassGrowth, graph->class_limit);
    JDWP_TRY(survey(graph, filter, count_by_class, rows));
    for (uint32_t class = 0; class < graph->class_limit; class ++) {
        if (rows[class].young.count || rows[class].old.count) {
            rows[class].class_id = graph->operations->class_id(graph, class);
            VECTOR_PUSH_IN(arena, out, rows[class]);
        }
    }
    return JDWP_OK;
}

JdwpError query_histogram(TargetCall *call, HeapFilter filter, HeapHistogram *out) {
    OPEN_GRAPH(call, 1 + filter.live_only);
    ClassGrowths census = {0};
    JDWP_TRY(take_census(graph, filter, call->arena, &census));
    VECTOR_EACH (row, &census) {
        VECTOR_PUSH_IN(call->arena, out,
                       (ClassTally){row->class_id, tally_sum(row->young, row->old)});
    }
    return JDWP_OK;
}

typedef struct Listing {
    ObjectGraph *graph;
    uint64_t skip;
    uint64_t limit;
    HeapPage *page;
} Listing;

static void list_objects(void *context, GraphObject *objects, size_t count) {
    Listing *listing = context;
    ObjectGraph *graph = listing->graph;
    HeapPage *page = listing->page;
    uint64_t skipped = listing->skip - SMALLER(listing->skip, page->total);
    for (uint64_t i = skipped; i < count && page->objects.count < listing->limit; i++) {
        VECTOR_PUSH_IN(graph->call->arena, &page->objects,
                       graph->operations->value_of(graph, objects[i].node));
    }
    page->total += count;
}

JdwpError query_objects(TargetCall *call, HeapFilter filter, uint64_t skip, uint64_t limit,
                        HeapPage *out) {
    OPEN_GRAPH(call, 1 + filter.live_only);
    return survey(graph, filter, list_objects, &(Listing){graph, skip, limit, out});
}

JdwpError query_mark(ObjectGraph *graph, Arena *arena, GraphMark *out) {
    JDWP_TRY(take_census(graph, ALL_LIVE, arena, &out->classes));
    return groups_tally_fields(graph, arena, out);
}

static void add_change(TargetCall *call, ClassGrowths *out, ClassGrowth now,
                       const ClassGrowth *before) {
    if (before) {
        now.young = tally_difference(now.young, before->young);
        now.old = tally_difference(now.old, before->old);
    }
    if (now.young.count || now.young.bytes || now.old.count || now.old.bytes) {
        VECTOR_PUSH_IN(call->arena, out, now);
    }
}

JdwpError query_diff(TargetCall *call, ClassGrowths *out) {
    OPEN_GRAPH(call, 2);
    if (!graph->mark) {
        return JDWP_ERROR_NOT_FOUND;
    }
    ClassGrowths census = {0};
    JDWP_TRY(take_census(graph, ALL_LIVE, call->arena, &census));
    Table before = {0};
    VECTOR_EACH (row, &graph->mark->classes) {
        table_put(&before, row->class_id, row);
    }
    VECTOR_EACH (row, &census) {
        add_change(call, out, *row, table_remove(&before, row->class_id));
    }
    TABLE_EACH (gone, &before) {
        bool is_loaded = graph_find_class(graph, gone->key, &(uint32_t){0}) == JDWP_OK;
        if (is_loaded) {
            add_change(call, out, (ClassGrowth){.class_id = gone->key}, gone->value);
        }
    }
    table_free(&before);
    return JDWP_OK;
}
