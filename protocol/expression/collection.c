/* Opens a collection by following its views to a store, and then walks that as the views say. */
#include "protocol/expression/collection.h"

#include <inttypes.h>

#include "protocol/expression/collection_layout.h"
#include "protocol/support/vector.h"

enum { DEEPEST_VIEW = 16 };

/* The nearest class of an object that has a row. */
typedef struct Match {
    HostValue object;
    HostClass *class;
    const StoreLayout *store; /* one of these two, or neither */
    const ViewLayout *view;
    bool exact;
} Match;

/* Such a class keeps its elements somewhere else than its superclass does. */
static bool declares_size(Evaluation *evaluation, HostClass *class) {
    HostMember method;
    for (size_t i = 0; evaluation->host->method(evaluation, class, i, &method); i++) {
        if (same_text(method.name, "size") && same_text(method.descriptor, "()I")) {
            return true;
        }
    }
    return false;
}

static HostClass *superclass_of(Evaluation *evaluation, HostClass *class) {
    HostClass *super = NULL;
    return evaluation->host->supertype(evaluation, class, 0, &super) ? super : NULL;
}

static Match find_layout(Evaluation *evaluation, HostValue object) {
    static const char package[] = "Ljava/util/";
    HostClass *own_class = access_type(evaluation, object).class;
    Match match = {object, own_class, .exact = true};
    for (; match.class; match.class = superclass_of(evaluation, match.class)) {
        const char *descriptor = evaluation->host->descriptor(evaluation, match.class);
        if (!starts_with(descriptor, package)) {
            match.exact = false;
            continue;
        }
        const char *name = descriptor + strlen(package);
        match.store = layouts_find_store(evaluation, match.class, name);
        match.view = match.store ? NULL : layouts_find_view(evaluation, match.class, name);
        if (match.store || match.view) {
            break;
        }
    }
    for (HostClass *class = own_class; match.class && class != match.class;
         class = superclass_of(evaluation, class)) {
        if (declares_size(evaluation, class)) {
            return (Match){0};
        }
    }
    return match;
}

/* ---- Views. Each function changes the inner collection into what the view shows of it, or
   returns false if that cannot be told. A `size` of -1 has yet to be found. ---- */

static HostValue view_field(Evaluation *evaluation, const Match *match, const char *name) {
    return access_field_in(evaluation, match->object, match->class, name);
}

static bool count_one(void *count, UNUSED HostValue key, UNUSED HostValue value) {
    ++*(int64_t *)count;
    return true;
}

static void measure(Evaluation *evaluation, Collection *collection, int64_t most_counted) {
    const StoreLayout *layout = collection->layout;
    int64_t count = 0;
    Walk walk = {evaluation, collection, .remaining = most_counted + 1, .visit = count_one,
                 .context = &count};
    if (collection->size >= 0) {
        return;
    }
    if ((layout->size || layout->structure->count) && !collection->low.is_set &&
        !collection->high.is_set) {
        count = store_size(&walk);
    } else {
        layout->structure->walk(&walk);
        collection->is_larger = count > most_counted;
    }
    collection->size = LARGER(count, 0);
}

/* A sublist whose list has changed since would throw, and so has no content. */
static bool is_current(Evaluation *evaluation, const Match *match, HostValue inner) {
    if (!match->view->version) {
        return true;
    }
    HostValue own = view_field(evaluation, match, match->view->version);
    HostValue theirs = access_field(evaluation, inner, match->view->inner_version);
    return own.type == TYPE_REFERENCE ? access_same(evaluation, own.object, theirs.object)
                                      : own.bits == theirs.bits;
}

static bool narrow_to_sublist(Evaluation *evaluation, const Match *match, Collection *list) {
    int64_t offset = (int32_t)view_field(evaluation, match, "offset").integer;
    int64_t size = (int32_t)view_field(evaluation, match, "size").integer;
    measure(evaluation, list, LONGEST_UNSIZED);
    if (list->shape != SHAPE_LIST || offset < 0 || size < 0 || offset + size > list->size) {
        return false;
    }
    int64_t rest = list->size - offset - size;
    list->offset += list->is_reversed ? rest : offset;
    list->trailing += list->is_reversed ? offset : rest;
    list->size = size;
    return true;
}

static KeyBound read_bound(Evaluation *evaluation, const Match *match, const char *key,
                           const char *is_inclusive, const char *is_open) {
    KeyBound bound = {.key = view_field(evaluation, match, key),
                      .is_inclusive = view_field(evaluation, match, is_inclusive).integer};
    bound.is_set = is_open ? !view_field(evaluation, match, is_open).integer : !is_null(bound.key);
    return bound;
}

static bool narrow_to_submap(Evaluation *evaluation, const Match *match, Collection *map) {
    map->low = read_bound(evaluation, match, "lo", "loInclusive", match->view->low_is_open);
    map->high = read_bound(evaluation, match, "hi", "hiInclusive", match->view->high_is_open);
    if (!map->low.is_set && !map->high.is_set) {
        return true;
    }
    return !keys_have_comparator(evaluation, map) &&
           (!map->low.is_set || keys_are_comparable(evaluation, map->low.key)) &&
           (!map->high.is_set || keys_are_comparable(evaluation, map->high.key));
}

static bool apply_view(Evaluation *evaluation, const Match *match, HostValue inner,
                       Collection *collection) {
    const ViewLayout *view = match->view;
    if (view->is_sublist && !(is_current(evaluation, match, inner) &&
                              narrow_to_sublist(evaluation, match, collection))) {
        return false;
    }
    if (view->is_submap && !narrow_to_submap(evaluation, match, collection)) {
        return false;
    }
    bool has_entries = collection->shape == SHAPE_MAP;
    if (!has_entries && (view->part != VIEW_WHOLE || view->shape == SHAPE_MAP)) {
        return false;
    }
    if (view->is_reversed ||
        (view->reversed_if && view_field(evaluation, match, view->reversed_if).integer)) {
        collection->is_reversed = !collection->is_reversed;
    }
    collection->shape = has_entries && view->part == VIEW_WHOLE ? SHAPE_MAP : view->shape;
    collection->values_only |= view->part == VIEW_VALUES;
    collection->exact &= match->exact;
    return true;
}

static Collection open_unmeasured(Evaluation *evaluation, HostValue object, int depth) {
    Match match = find_layout(evaluation, object);
    if (match.store) {
        return (Collection){match.store->shape,    match.exact,     .size = -1,
                            .layout = match.store, .store = object, .store_class = match.class};
    }
    if (!match.view || depth == DEEPEST_VIEW) {
        return (Collection){0};
    }
    HostValue inner = view_field(evaluation, &match, match.view->inner);
    Collection collection = open_unmeasured(evaluation, inner, depth + 1);
    return collection.shape && apply_view(evaluation, &match, inner, &collection) ? collection
                                                                                  : (Collection){0};
}

/* Its last elements come first, and can only be found from its start. */
static bool needs_buffer(const Collection *collection) {
    return collection->is_reversed && !collection->layout->structure->can_walk_backward;
}

Collection collection_glance(Evaluation *evaluation, HostValue object, int64_t most_counted) {
    Collection collection = open_unmeasured(evaluation, object, 0);
    if (collection.shape) {
        measure(evaluation, &collection,
                needs_buffer(&collection) ? LONGEST_UNSIZED : most_counted);
    }
    return collection.is_larger && needs_buffer(&collection) ? (Collection){0} : collection;
}

Collection collection_open(Evaluation *evaluation, HostValue object) {
    return collection_glance(evaluation, object, LONGEST_UNSIZED);
}

/* ---- Walking ---- */

typedef struct Entries {
    Arena *arena;
    VECTOR(HostValue) keys_and_values;
} Entries;

static bool keep_entry(void *context, HostValue key, HostValue value) {
    Entries *entries = context;
    VECTOR_PUSH_IN(entries->arena, &entries->keys_and_values, key);
    VECTOR_PUSH_IN(entries->arena, &entries->keys_and_values, value);
    return true;
}

static void walk_through_buffer(Evaluation *evaluation, const Collection *collection, int64_t first,
                                CollectionVisitor *visit, void *context) {
    Entries entries = {.arena = &evaluation->arena};
    collection->layout->structure->walk(&(Walk){evaluation, collection, false, collection->offset,
                                                collection->offset + collection->size - first,
                                                keep_entry, &entries});
    const HostValue *items = entries.keys_and_values.items;
    for (size_t end = entries.keys_and_values.count;
         end && !evaluation->error && visit(context, items[end - 2], items[end - 1]); end -= 2) {
    }
}

void collection_walk(Evaluation *evaluation, const Collection *collection, int64_t first,
                     CollectionVisitor *visit, void *context) {
    if (first >= collection->size) {
        return;
    }
    if (needs_buffer(collection)) {
        walk_through_buffer(evaluation, collection, first, visit, context);
        return;
    }
    int64_t passed = collection->is_reversed ? collection->trailing : collection->offset;
    collection->layout->structure->walk(&(Walk){evaluation, collection, collection->is_reversed,
                                                passed + first, passed + collection->size, visit,
                                                context});
}

static bool take_first(void *element, HostValue key, UNUSED HostValue value) {
    *(HostValue *)element = key;
    return false;
}

HostValue collection_element(Evaluation *evaluation, const Collection *collection, int64_t index) {
    HostValue element = host_reference(0);
    if (index < 0 || index >= collection->size) {
        evaluation_fail(evaluation, "Index %" PRId64 " is out of bounds for size %" PRId64 ".",
                        index, collection->size);
    } else {
        collection_walk(evaluation, collection, index, take_first, &element);
    }
    return element;
}
