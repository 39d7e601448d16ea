/* The queries on groups of objects: which paths lead to a class, and which field holds a leak.

   Each object that came after the mark is blamed on one named field on its path: the one at which
   the objects multiply. A list that gains a thousand baskets is blamed for their items too, but if
   old baskets gain items, then their field is. Without a mark every object is new, and the field
   that multiplies them most is blamed. A field whose content is only replaced, as in a bounded
   cache, holds new objects without growing; so a field's growth is the smaller of what it is blamed
   for, and of how much more it holds than at the mark. */
#include "protocol/heap/groups.h"
#include "protocol/heap/queries.h"

/* A route to report. */
typedef struct Candidate {
    const char *name;
    TargetTally amount;
    uint32_t group;
} Candidate;

typedef VECTOR(Candidate) Candidates;

static int by_most_bytes(const void *left, const void *right) {
    const Candidate *a = left;
    const Candidate *b = right;
    if (a->amount.bytes != b->amount.bytes) {
        return a->amount.bytes < b->amount.bytes ? 1 : -1;
    }
    return (a->group > b->group) - (a->group < b->group);
}

static const char *via_text(ObjectGraph *graph, const PathGroups *groups, uint32_t from,
                            GraphPlace place) {
    if (from == NO_GROUP) {
        return "";
    }
    const PathGroup *holder = &groups->items[from];
    return holder->is_array && place == 0 ? "*" : graph_place_name(graph, &holder->example, place);
}

/* Returns the group of the route's root. */
static const PathGroup *describe_steps(ObjectGraph *graph, const PathGroups *groups, uint32_t last,
                                       HeapRoute *route) {
    VECTOR(const PathGroup *) upwards = {0};
    for (uint32_t at = last; at != NO_GROUP; at = groups->items[at].parent) {
        VECTOR_PUSH_IN(graph->call->arena, &upwards, &groups->items[at]);
    }
    const PathGroup *root = NULL;
    while (upwards.count) {
        const PathGroup *group = VECTOR_POP(&upwards);
        root = root ? root : group;
        RouteStep step = {via_text(graph, groups, group->parent, group->place),
                          via_text(graph, groups, group->fold_from, group->fold_place),
                          graph->operations->value_of(graph, group->example.node), group->all.count,
                          graph->mark ? group->fresh.count : 0};
        VECTOR_PUSH_IN(graph->call->arena, &route->steps, step);
    }
    return root;
}

static void describe_largest(ObjectGraph *graph, const PathGroups *groups, Candidates candidates,
                             uint32_t limit, HeapRoutes *out) {
    Arena *arena = graph->call->arena;
    if (candidates.count) {
        qsort(candidates.items, candidates.count, sizeof(Candidate), by_most_bytes);
    }
    out->has_mark = graph->mark != NULL;
    out->count = candidates.count;
    size_t count = SMALLER(candidates.count, limit);
    const TargetRoot **root_of = ARENA_ARRAY(arena, const TargetRoot *, count);
    Table roots = {0};
    for (size_t i = 0; i < count; i++) {
        HeapRoute route = {candidates.items[i].name, .amount = candidates.items[i].amount};
        GraphNode first = describe_steps(graph, groups, candidates.items[i].group, &route)->first;
        if (!table_get(&roots, first)) {
            table_put(&roots, first, ARENA_NEW(arena, TargetRoot));
        }
        root_of[i] = table_get(&roots, first);
        VECTOR_PUSH_IN(arena, &out->largest, route);
    }
    graph_describe_roots(graph, &roots);
    for (size_t i = 0; i < count; i++) {
        out->largest.items[i].root = *root_of[i];
    }
    table_free(&roots);
}

static void list_routes(ObjectGraph *graph, const PathGroups *groups, uint32_t class, bool new_only,
                        uint32_t limit, HeapRoutes *out) {
    Candidates candidates = {0};
    for (uint32_t i = 0; i < groups->count; i++) {
        const PathGroup *group = &groups->items[i];
        TargetTally amount = new_only ? group->fresh : group->all;
        if (amount.count && (class == NO_CLASS || class == group->example.class)) {
            out->total = tally_sum(out->total, amount);
            VECTOR_PUSH_IN(graph->call->arena, &candidates, (Candidate){"", amount, i});
        }
    }
    describe_largest(graph, groups, candidates, limit, out);
}

JdwpError query_routes(TargetCall *call, JdwpId class_id, bool new_only, uint32_t limit,
                       HeapRoutes *out) {
    OPEN_GRAPH(call, 1);
    if (new_only && !graph->mark) {
        return JDWP_ERROR_NOT_FOUND;
    }
    uint32_t class;
    JDWP_TRY(graph_find_class(graph, class_id, &class));
    PathGroups groups = {0};
    JdwpError error = groups_find(graph, (Grouping){.marked = graph_marked_set(graph)}, &groups);
    if (error == JDWP_OK) {
        list_routes(graph, &groups, class, new_only, limit, out);
    }
    VECTOR_FREE(&groups);
    return error;
}

/* ---- Blame. All counts are of fresh objects. ---- */

typedef struct Blame {
    int64_t widest;      /* the most objects in any group below, up to the next named fields */
    int64_t holders;     /* how far the objects have multiplied, down to this group */
    uint32_t region;     /* the nearest named group, from this one up */
    TargetTally members; /* of a region: the objects in its containers, and what those hold */
    bool is_blamed;      /* for itself, and for the groups below that are not */
    TargetTally amount;  /* of the same groups */
    uint32_t heaviest;   /* the one of those children with the largest amount; 0 for none */
} Blame;

static bool is_member(const PathGroup *group) {
    return !group->is_named && !group->is_container && group->fresh.count;
}

static void count_members(const PathGroups *groups, Blame *blames) {
    for (uint32_t i = 0; i < groups->count; i++) {
        const PathGroup *group = &groups->items[i];
        blames[i].region = group->is_named ? i : blames[group->parent].region;
        if (is_member(group)) {
            TargetTally *members = &blames[blames[i].region].members;
            *members = tally_sum(*members, (TargetTally){group->fresh.count, group->held.bytes});
        }
    }
}

/* Members of different classes, as scripts and proxies are, lie in groups of their own. They count
   together, but for one that holds much more than its fellows. */
static int64_t width_of(const PathGroups *groups, const Blame *blames, size_t index) {
    enum { OUTSTANDING_SHARE = 2 };
    const PathGroup *group = &groups->items[index];
    TargetTally members = blames[blames[index].region].members;
    bool is_one_of_many = is_member(group) && group->held.bytes < members.bytes / OUTSTANDING_SHARE;
    return is_one_of_many ? members.count : group->fresh.count;
}

static void measure_width(const PathGroups *groups, Blame *blames) {
    for (size_t i = groups->count; i-- > 0;) {
        const PathGroup *group = &groups->items[i];
        blames[i].widest = LARGER(blames[i].widest, width_of(groups, blames, i));
        if (!group->is_named) {
            blames[group->parent].widest = LARGER(blames[group->parent].widest, blames[i].widest);
        }
    }
}

/* With a mark, a field takes the blame unless its holders are themselves piling up. Without one, it
   does if it multiplies the objects by as much as all above it have done. */
static void choose_blamed(const PathGroups *groups, bool has_mark, Blame *blames) {
    enum { SMALLEST_PILE = 3 };
    for (size_t i = 0; i < groups->count; i++) {
        const PathGroup *group = &groups->items[i];
        int64_t holders = group->parent == NO_GROUP ? 0 : blames[group->parent].holders;
        blames[i].is_blamed =
            group->is_named &&
            (has_mark ? holders < SMALLEST_PILE : blames[i].widest / LARGER(holders, 1) >= holders);
        blames[i].holders = group->fresh.count ? LARGER(holders, width_of(groups, blames, i)) : 0;
    }
}

static void sum_blame(const PathGroups *groups, Blame *blames) {
    for (size_t i = groups->count; i-- > 0;) {
        blames[i].amount = tally_sum(blames[i].amount, groups->items[i].fresh);
        if (!blames[i].is_blamed) {
            Blame *parent = &blames[groups->items[i].parent];
            parent->amount = tally_sum(parent->amount, blames[i].amount);
            if (!parent->heaviest ||
                blames[i].amount.bytes >= blames[parent->heaviest].amount.bytes) {
                parent->heaviest = (uint32_t)i;
            }
        }
    }
}

/* The route goes on below the field for as long as it leads to a good part of the growth, and at
 * least out of the containers. */
static uint32_t end_of_route(const PathGroups *groups, const Blame *blames, uint32_t group) {
    enum { SHOWN_SHARE = 4 };
    int64_t least = blames[group].amount.bytes / SHOWN_SHARE;
    bool is_out = !groups->items[group].is_container;
    while (blames[group].heaviest &&
           (!is_out || blames[blames[group].heaviest].amount.bytes > least)) {
        group = blames[group].heaviest;
        is_out |= !groups->items[group].is_container;
    }
    return group;
}

/* The field's `held` is how much more it holds than at the mark. */
static Candidate assess_field(const PathGroups *groups, const FieldGroups *field,
                              const Blame *blames) {
    Candidate candidate = {.name = field->name};
    int64_t most = 0;
    VECTOR_EACH (member, &field->members) {
        const Blame *blame = &blames[*member];
        if (blame->is_blamed) {
            candidate.amount = tally_sum(candidate.amount, blame->amount);
        }
        if (blame->is_blamed && blame->amount.bytes > most) {
            most = blame->amount.bytes;
            candidate.group = end_of_route(groups, blames, *member);
        }
    }
    candidate.amount.bytes = SMALLER(candidate.amount.bytes, field->held.bytes);
    candidate.amount.count = SMALLER(candidate.amount.count, LARGER(field->held.count, 0));
    return candidate;
}

static void subtract_mark(const GraphMark *mark, const FieldIndex *index, TargetTally *total) {
    *total = tally_difference(*total, mark->total);
    VECTOR_EACH (before, &mark->fields) {
        FieldGroups *field = groups_find_field(index, before->name);
        if (field) {
            field->held = tally_difference(field->held, before->held);
        }
    }
}

static void list_leaks(ObjectGraph *graph, const PathGroups *groups, uint32_t limit,
                       HeapRoutes *out) {
    Blame *blames = ARENA_ARRAY(graph->call->arena, Blame, groups->count);
    count_members(groups, blames);
    measure_width(groups, blames);
    choose_blamed(groups, graph->mark != NULL, blames);
    sum_blame(groups, blames);
    VECTOR_EACH (group, groups) {
        out->total = tally_sum(out->total, group->all);
    }
    FieldIndex index = groups_index_fields(graph, groups);
    if (graph->mark) {
        subtract_mark(graph->mark, &index, &out->total);
    }
    Candidates candidates = {0};
    VECTOR_EACH (field, &index.fields) {
        Candidate candidate = assess_field(groups, *field, blames);
        if (candidate.amount.bytes > 0) {
            VECTOR_PUSH_IN(graph->call->arena, &candidates, candidate);
        }
    }
    table_free(&index.by_name);
    describe_largest(graph, groups, candidates, limit, out);
}

JdwpError query_leaks(TargetCall *call, uint32_t limit, HeapRoutes *out) {
    OPEN_GRAPH(call, 1);
    PathGroups groups = {0};
    Grouping grouping = {graph_marked_set(graph), .separates_fresh = true};
    JdwpError error = groups_find(graph, grouping, &groups);
    if (error == JDWP_OK) {
        list_leaks(graph, &groups, limit, out);
    }
    VECTOR_FREE(&groups);
    return error;
}
