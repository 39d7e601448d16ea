#include "protocol/heap/groups.h"

#include "protocol/heap/search.h"

enum {
    /* A recursion whose cycle is longer than this is not folded. */
    LONGEST_CYCLE = 64,
    /* A tangle of many classes has nearly as many paths as objects. Past this many groups, which
       take 100 MiB, objects that a field leads to share a group wherever its holder is. */
    MOST_GROUPS = 1 << 20,
};

/* ---- Containers: classes whose fields tell how a collection works, and not what it is for ---- */

typedef enum Role { ROLE_UNKNOWN, ROLE_PLAIN, ROLE_CONTAINER, ROLE_MIRROR } Role;

static const char *const CONTAINER_PREFIXES[] = {
    "[",
    "java/util/",
    "java/lang/ref/",
    "java/lang/ThreadLocal$",
    "java/lang/String",
    "java/io/ByteArrayOutputStream",
};

static const char *const COLLECTION_TYPES[] = {"java/util/Collection", "java/util/Map",
                                               "java/util/Map$Entry"};

static bool is_collection(ObjectGraph *graph, uint32_t index, int depth) {
    enum { DEEPEST_HIERARCHY = 8 }; /* of interfaces, which a damaged dump could make endless */
    for (; index != NO_CLASS && depth < DEEPEST_HIERARCHY;
         index = graph_class(graph, index)->super) {
        const GraphClass *class = graph_class(graph, index);
        for (size_t i = 0; i < COUNT_OF(COLLECTION_TYPES); i++) {
            if (same_text(class->name, COLLECTION_TYPES[i])) {
                return true;
            }
        }
        VECTOR_EACH (interface, &class->interfaces) {
            if (is_collection(graph, *interface, depth + 1)) {
                return true;
            }
        }
    }
    return false;
}

static Role role_of(ObjectGraph *graph, uint32_t class) {
    const char *name = graph_class(graph, class)->name;
    if (same_text(name, "java/lang/Class")) {
        return ROLE_MIRROR;
    }
    for (size_t i = 0; i < COUNT_OF(CONTAINER_PREFIXES); i++) {
        if (starts_with(name, CONTAINER_PREFIXES[i])) {
            return ROLE_CONTAINER;
        }
    }
    return is_collection(graph, class, 0) ? ROLE_CONTAINER : ROLE_PLAIN;
}

/* ---- Grouping ---- */

/* An object's kind is twice its class, plus one if it is set apart as fresh. Each mirror has its
   own static fields, and so counts as a class of its own, above the graph's `class_limit`. */
typedef struct Transition {
    uint32_t from;
    GraphPlace place;
    uint32_t kind;
    uint32_t to;
} Transition;

typedef struct Grouper {
    ObjectGraph *graph;
    Grouping grouping;
    PathGroups *groups;
    uint8_t *roles;    /* by class */
    Table transitions; /* by a hash of all but `to`; one that collides takes the next key */
} Grouper;

static uint32_t kind_of(Grouper *grouper, const GraphObject *object, bool is_fresh) {
    ObjectGraph *graph = grouper->graph;
    uint8_t *role = &grouper->roles[object->class];
    if (UNLIKELY(*role == ROLE_UNKNOWN)) {
        *role = role_of(graph, object->class);
    }
    if (UNLIKELY(*role == ROLE_MIRROR)) {
        uint32_t mirrored = graph->operations->mirrored_class(graph, object->node);
        return 2 * (mirrored == NO_CLASS ? object->class : graph->class_limit + mirrored);
    }
    return 2 * object->class +
           (*role == ROLE_PLAIN && is_fresh && grouper->grouping.separates_fresh);
}

/* One whose `to` is NO_GROUP, if it is new. */
static Transition *find_transition(Grouper *grouper, uint32_t from, GraphPlace place,
                                   uint32_t kind) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    for (uint64_t key = (((uint64_t)from << 32 | place) * golden_ratio + kind) | 1ULL << 63;;
         key++) {
        Transition *found = table_get(&grouper->transitions, key);
        if (!found) {
            found = ARENA_NEW(grouper->graph->call->arena, Transition);
            *found = (Transition){from, place, kind, NO_GROUP};
            table_put(&grouper->transitions, key, found);
        }
        if (found->from == from && found->place == place && found->kind == kind) {
            return found;
        }
    }
}

/* A library's own collection has parts, such as segments, that are nested in its class. */
static bool is_part_of_container(const Grouper *grouper, const PathGroup *group) {
    const char *name = graph_class(grouper->graph, group->example.class)->name;
    size_t outer_length = strcspn(name, "$");
    for (uint32_t at = group->parent, left = LONGEST_CYCLE;
         name[outer_length] && at != NO_GROUP && left; left--) {
        const PathGroup *above = &grouper->groups->items[at];
        const char *outer = graph_class(grouper->graph, above->example.class)->name;
        if (!above->is_container) {
            break;
        }
        if (strcspn(outer, "$") == outer_length && strncmp(outer, name, outer_length) == 0) {
            return true;
        }
        at = above->parent;
    }
    return false;
}

/* And it may have a facade, nested likewise, whose field only leads to it. */
static bool is_facade_of(const Grouper *grouper, const PathGroup *holder, const PathGroup *group) {
    const char *inner = graph_class(grouper->graph, holder->example.class)->name;
    const char *outer = graph_class(grouper->graph, group->example.class)->name;
    return group->is_container && starts_with(inner, outer) && inner[strlen(outer)] == '$';
}

static PathGroup new_group(const Grouper *grouper, Transition step, const GraphObject *object) {
    PathGroup group = {step.from,        step.place,           step.kind, *object, object->node,
                       .is_named = true, .fold_from = NO_GROUP};
    group.is_array = graph_class(grouper->graph, object->class)->element_type != 0;
    group.is_container =
        grouper->roles[object->class] == ROLE_CONTAINER || is_part_of_container(grouper, &group);
    if (step.from != NO_GROUP) {
        const PathGroup *holder = &grouper->groups->items[step.from];
        group.is_named = !holder->is_container && step.place < GRAPH_OWN_CLASS &&
                         holder->kind / 2 != step.kind / 2 &&
                         !is_facade_of(grouper, holder, &group);
    }
    return group;
}

/* The group above that this one would only repeat, or NO_GROUP. Two collections on a path look
   alike without being a recursion, so a container's fields fold only within one named field, and
   only at the third level. */
static uint32_t find_repeated(const PathGroups *groups, const PathGroup *group) {
    const PathGroup *items = groups->items;
    for (uint32_t at = group->parent; at != NO_GROUP && items[at].kind / 2 == group->kind / 2;
         at = items[at].parent) {
        if (items[at].kind == group->kind) {
            return at;
        }
    }
    uint32_t holder_kind = items[group->parent].kind;
    int matches_needed = group->is_named ? 1 : 2;
    uint32_t nearest = NO_GROUP;
    uint32_t at = group->parent;
    for (int i = 0; i < LONGEST_CYCLE && items[at].parent != NO_GROUP; i++, at = items[at].parent) {
        if (items[at].kind == group->kind && items[at].place == group->place &&
            items[items[at].parent].kind == holder_kind) {
            nearest = nearest == NO_GROUP ? at : nearest;
            if (--matches_needed == 0) {
                return nearest;
            }
        }
        if (items[at].is_named && !group->is_named) {
            break;
        }
    }
    return NO_GROUP;
}

static uint32_t add_group(Grouper *grouper, PathGroup group) {
    VECTOR_PUSH(grouper->groups, group);
    return (uint32_t)grouper->groups->count - 1;
}

static uint32_t choose_group(Grouper *grouper, Transition step, const GraphObject *object) {
    PathGroups *groups = grouper->groups;
    PathGroup group = new_group(grouper, step, object);
    uint32_t repeated = find_repeated(groups, &group);
    if (repeated != NO_GROUP) {
        if (groups->items[repeated].fold_from == NO_GROUP) {
            groups->items[repeated].fold_from = step.from;
            groups->items[repeated].fold_place = step.place;
        }
        return repeated;
    }
    if (groups->count < MOST_GROUPS) {
        return add_group(grouper, group);
    }
    /* The holder's kind stands in for its group, counted from the far end of the numbers. */
    uint32_t anywhere = NO_GROUP - groups->items[step.from].kind;
    Transition *shared = find_transition(grouper, anywhere, step.place, step.kind);
    if (shared->to == NO_GROUP) {
        shared->to = add_group(grouper, group);
    }
    return shared->to;
}

static uint32_t group_of(Grouper *grouper, uint32_t from, GraphPlace place,
                         const GraphObject *object, uint32_t kind) {
    if (from == NO_GROUP) {
        return add_group(grouper, new_group(grouper, (Transition){from, .kind = kind}, object));
    }
    bool is_index = grouper->groups->items[from].is_array && place < GRAPH_STATIC;
    Transition *step = find_transition(grouper, from, is_index ? 0 : place, kind);
    if (UNLIKELY(step->to == NO_GROUP)) {
        step->to = choose_group(grouper, *step, object);
    }
    return step->to;
}

/* Each step's `note` becomes its group. */
static void group_batch(Grouper *grouper, HeapSearch *search, size_t count) {
    const uint64_t *marked = grouper->grouping.marked;
    SearchStep *step = search->steps + search->expanded - count;
    for (size_t i = 0; i < count; i++, step++) {
        const GraphObject *object = &grouper->graph->batch.objects[i];
        bool is_fresh = !marked || !node_set_has(marked, object->node);
        uint32_t from = step->parent == FROM_ROOT ? NO_GROUP : search->steps[step->parent].note;
        step->note =
            group_of(grouper, from, step->place, object, kind_of(grouper, object, is_fresh));
        PathGroup *group = &grouper->groups->items[step->note];
        tally_object(&group->all, object);
        if (is_fresh) {
            if (!group->fresh.count) {
                group->example = *object;
            }
            tally_object(&group->fresh, object);
        }
    }
}

JdwpError groups_find(ObjectGraph *graph, Grouping grouping, PathGroups *out) {
    Grouper grouper = {graph, grouping, out,
                       .roles = ARENA_ARRAY(graph->call->arena, uint8_t, graph->class_limit)};
    HeapSearch search = search_begin(graph);
    JDWP_TRY(graph->error);
    for (RootRank rank = 0; rank < RANK_COUNT; rank++) {
        search_add_roots(&search, rank);
        for (size_t count; (count = search_expand(&search));) {
            group_batch(&grouper, &search, count);
        }
    }
    table_free(&grouper.transitions);
    for (size_t i = out->count; i-- > 0;) {
        PathGroup *group = &out->items[i];
        group->held = tally_sum(group->held, group->all);
        if (group->parent != NO_GROUP) {
            out->items[group->parent].held = tally_sum(out->items[group->parent].held, group->held);
        }
    }
    return graph->error;
}

/* ---- Fields ---- */

/* The key of a name in the index: its own, or the free one that it would get. */
static uint64_t key_of(const FieldIndex *index, const char *name) {
    for (uint64_t key = hash_bytes(name, strlen(name)) | 1;; key += 2) {
        const FieldGroups *field = table_get(&index->by_name, key);
        if (!field || same_text(field->name, name)) {
            return key;
        }
    }
}

FieldGroups *groups_find_field(const FieldIndex *index, const char *name) {
    return table_get(&index->by_name, key_of(index, name));
}

static void add_to_field(FieldIndex *index, const char *name, const PathGroups *groups,
                         uint32_t group) {
    FieldGroups *field = groups_find_field(index, name);
    if (!field) {
        field = ARENA_NEW(index->arena, FieldGroups);
        field->name = name;
        table_put(&index->by_name, key_of(index, name), field);
        VECTOR_PUSH_IN(index->arena, &index->fields, field);
    }
    field->held = tally_sum(field->held, groups->items[group].held);
    VECTOR_PUSH_IN(index->arena, &field->members, group);
}

static const char *field_name(ObjectGraph *graph, const PathGroup *holder, GraphPlace place) {
    const GraphClass *declarer = NULL;
    const GraphField *field = graph_field(graph, &holder->example, place, &declarer);
    if (!field) {
        return graph_place_name(graph, &holder->example, place);
    }
    char *name = arena_format(graph->call->arena, "%s.%s", declarer->name, field->name);
    for (char *slash = name; (slash = strchr(slash, '/'));) {
        *slash = '.';
    }
    return name;
}

/* A frame's number changes as its thread runs, so it is no part of a local's name. */
static const char *root_name(Arena *arena, const TargetRoot *root) {
    static const char field_prefix[] = "static field ";
    if (starts_with(root->text, field_prefix)) {
        return root->text + strlen(field_prefix);
    }
    const char *frame = strstr(root->text, " of frame ");
    const char *method = frame ? strchr(frame, ',') : NULL;
    return method
               ? arena_format(arena, "%.*s of%s", (int)(frame - root->text), root->text, method + 1)
               : root->text;
}

FieldIndex groups_index_fields(ObjectGraph *graph, const PathGroups *groups) {
    FieldIndex index = {.arena = graph->call->arena};
    Table roots = {0};
    VECTOR_EACH (group, groups) {
        if (group->parent == NO_GROUP) {
            table_put(&roots, group->first, ARENA_NEW(index.arena, TargetRoot));
        }
    }
    graph_describe_roots(graph, &roots);
    for (uint32_t i = 0; i < groups->count; i++) {
        const PathGroup *group = &groups->items[i];
        const TargetRoot *root = group->parent == NO_GROUP ? table_get(&roots, group->first) : NULL;
        if (root) {
            add_to_field(&index, root_name(index.arena, root), groups, i);
        } else if (group->is_named && group->parent != NO_GROUP) {
            add_to_field(&index, field_name(graph, &groups->items[group->parent], group->place),
                         groups, i);
        }
    }
    table_free(&roots);
    return index;
}

JdwpError groups_tally_fields(ObjectGraph *graph, Arena *arena, GraphMark *mark) {
    PathGroups groups = {0};
    JdwpError error = groups_find(graph, (Grouping){0}, &groups);
    if (error == JDWP_OK) {
        VECTOR_EACH (group, &groups) {
            mark->total = tally_sum(mark->total, group->all);
        }
        FieldIndex index = groups_index_fields(graph, &groups);
        VECTOR_EACH (field, &index.fields) {
            VECTOR_PUSH_IN(arena, &mark->fields,
                           (FieldTally){arena_format(arena, "%s", (*field)->name), (*field)->held});
        }
        table_free(&index.by_name);
    }
    VECTOR_FREE(&groups);
    return error;
}
