#include "protocol/expression/collection.h"

#include <inttypes.h>
#include <string.h>

#include "protocol/expression/access.h"
#include "protocol/expression/arithmetic.h"
#include "protocol/expression/text.h"

/* The program may be stopped in the middle of a change, so every walk has a bound. */
enum { DEEPEST_WRAPPER = 16, DEEPEST_TREE = 64, LONGEST_UNSIZED = 1 << 24 };

/* Past this, calling get is quicker than looking through every entry for the very same key. */
enum { LONGEST_GUESS = 1000 };

typedef struct Walk {
    Evaluation *evaluation;
    const Collection *collection;
    int64_t skip;
    int64_t remaining;
    CollectionVisitor *visit;
    void *context;
} Walk;

typedef struct CollectionLayout {
    const char *name; /* within java/util/ */
    CollectionShape shape;
    void (*walk)(Walk *);           /* NULL in a wrapper */
    const char *start;              /* the field where the walk starts, or the wrapped collection */
    const char *size;               /* NULL if only a walk can tell */
    const char *key, *value, *next; /* the fields of a node */
} Layout;

static HostValue store_field(const Walk *walk, const char *name) {
    const Collection *collection = walk->collection;
    return access_field_in(walk->evaluation, collection->store, collection->store_class, name);
}

static HostValue start_of(const Walk *walk) {
    return store_field(walk, walk->collection->layout->start);
}

static bool goes_on(const Walk *walk) {
    return walk->remaining > 0 && !walk->evaluation->error;
}

static void yield(Walk *walk, HostValue key, HostValue value) {
    if (!goes_on(walk)) {
        return;
    }
    walk->remaining--;
    if (walk->skip > 0) {
        walk->skip--;
    } else if (!walk->visit(walk->context, walk->collection->values_only ? value : key, value)) {
        walk->remaining = 0;
    }
}

static void yield_element(Walk *walk, HostValue element) {
    yield(walk, element, element);
}

static void yield_node(Walk *walk, HostValue node) {
    const Layout *layout = walk->collection->layout;
    HostValue key = access_field(walk->evaluation, node, layout->key);
    yield(walk, key, layout->value ? access_field(walk->evaluation, node, layout->value) : key);
}

static int32_t length_or_zero(const Walk *walk, HostValue array) {
    return is_null(array) ? 0 : access_length(walk->evaluation, array);
}

static void walk_array(Walk *walk) {
    HostValue array = start_of(walk);
    int64_t first = walk->skip;
    walk->remaining -= first;
    walk->skip = 0;
    for (int64_t i = first, end = length_or_zero(walk, array); i < end && goes_on(walk); i++) {
        yield_element(walk, access_element(walk->evaluation, array, i));
    }
}

/* From the index in the field `key`, if there is one, round to just before it. */
static void walk_sparse(Walk *walk) {
    const char *head = walk->collection->layout->key;
    HostValue array = start_of(walk);
    int64_t first = head ? (int32_t)store_field(walk, head).integer : 0;
    for (int64_t i = 0, end = length_or_zero(walk, array); i < end && goes_on(walk); i++) {
        HostValue element = access_element(walk->evaluation, array, (first + i) % end);
        if (!is_null(element)) {
            yield_element(walk, element);
        }
    }
}

/* Some collections stand a plain Object, kept in a static field, in for null or for nothing. */
static HostValue unmask(const Walk *walk, HostValue value, const char *sentinel) {
    bool masked = sentinel && is_object(value) &&
                  access_same(walk->evaluation, value.object, store_field(walk, sentinel).object);
    return masked ? host_reference(0) : value;
}

static void walk_pairs(Walk *walk) {
    HostValue array = start_of(walk);
    for (int64_t i = 0, end = length_or_zero(walk, array); i < end && goes_on(walk); i += 2) {
        HostValue key = access_element(walk->evaluation, array, i);
        if (!is_null(key)) {
            yield(walk, unmask(walk, key, walk->collection->layout->key),
                  access_element(walk->evaluation, array, i + 1));
        }
    }
}

static void walk_chain_from(Walk *walk, HostValue node) {
    for (; is_object(node) && goes_on(walk);
         node = access_field(walk->evaluation, node, walk->collection->layout->next)) {
        yield_node(walk, node);
    }
}

static void walk_chain(Walk *walk) {
    walk_chain_from(walk, start_of(walk));
}

/* A concurrent queue keeps nodes that are empty. */
static void walk_queue(Walk *walk) {
    HostValue node = start_of(walk);
    for (int i = 0; i < LONGEST_UNSIZED && is_object(node) && goes_on(walk); i++) {
        if (!is_null(access_field(walk->evaluation, node, "item"))) {
            yield_node(walk, node);
        }
        node = access_field(walk->evaluation, node, "next");
    }
}

static void walk_bucket(Walk *walk, HostValue table, int64_t index, int depth) {
    Evaluation *evaluation = walk->evaluation;
    HostValue node = access_element(evaluation, table, index);
    const char *kind = strrchr(access_type(evaluation, node).descriptor, '$');
    if (kind && same_text(kind, "$ForwardingNode;") && depth < 2) {
        HostValue larger = access_field(evaluation, node, "nextTable");
        walk_bucket(walk, larger, index, depth + 1);
        walk_bucket(walk, larger, index + access_length(evaluation, table), depth + 1);
    } else if (kind && same_text(kind, "$TreeBin;")) {
        walk_chain_from(walk, access_field(evaluation, node, "first"));
    } else if (!kind || !same_text(kind, "$ReservationNode;")) {
        walk_chain_from(walk, node);
    }
}

static void walk_table(Walk *walk) {
    HostValue table = start_of(walk);
    for (int64_t i = 0, end = length_or_zero(walk, table); i < end && goes_on(walk); i++) {
        walk_bucket(walk, table, i, 0);
    }
}

static void walk_subtree(Walk *walk, HostValue node, int depth) {
    if (depth > DEEPEST_TREE) {
        evaluation_fail(walk->evaluation, "The tree is damaged.");
    } else if (is_object(node) && goes_on(walk)) {
        walk_subtree(walk, access_field(walk->evaluation, node, "left"), depth + 1);
        yield_node(walk, node);
        walk_subtree(walk, access_field(walk->evaluation, node, "right"), depth + 1);
    }
}

static void walk_tree(Walk *walk) {
    walk_subtree(walk, start_of(walk), 0);
}

/* The collection is its own only node, if it has one. */
static void walk_own_fields(Walk *walk) {
    if (walk->collection->layout->key) {
        yield_node(walk, walk->collection->store);
    }
}

static void walk_one_or_two(Walk *walk) {
    Evaluation *evaluation = walk->evaluation;
    yield_element(walk, store_field(walk, "e0"));
    HostClass *outer =
        evaluation->host->find_class(evaluation, NULL, "Ljava/util/ImmutableCollections;");
    HostValue nothing = access_field_in(evaluation, host_reference(0), outer, "EMPTY");
    HostValue second = store_field(walk, "e1");
    if (!access_same(evaluation, second.object, nothing.object)) {
        yield_element(walk, second);
    }
}

static void walk_enum_map(Walk *walk) {
    HostValue keys = store_field(walk, "keyUniverse");
    HostValue values = start_of(walk);
    for (int64_t i = 0, end = length_or_zero(walk, values); i < end && goes_on(walk); i++) {
        HostValue value = access_element(walk->evaluation, values, i);
        if (!is_null(value)) {
            yield(walk, access_element(walk->evaluation, keys, i), unmask(walk, value, "NULL"));
        }
    }
}

static void walk_enum_set(Walk *walk) {
    for (uint64_t bits = start_of(walk).bits; bits && goes_on(walk); bits &= bits - 1) {
        yield_element(walk, access_element(walk->evaluation, store_field(walk, "universe"),
                                           __builtin_ctzll(bits)));
    }
}

#define MAP_NODE .key = "key", .value = "value"

/* A subclass has its nearest ancestor's layout. A wrapper with a `value` shows a map's values. */
static const Layout layouts[] = {
    {"ArrayList;", SHAPE_LIST, walk_array, .start = "elementData", .size = "size"},
    {"HashMap;", SHAPE_MAP, walk_table, "table", "size", MAP_NODE, .next = "next"},
    {"LinkedHashMap;", SHAPE_MAP, walk_chain, "head", "size", MAP_NODE, .next = "after"},
    {"HashSet;", SHAPE_BAG, .start = "map"},
    {"LinkedHashSet;", SHAPE_BAG, .start = "map"},
    {"TreeMap;", SHAPE_MAP, walk_tree, "root", "size", MAP_NODE},
    {"TreeSet;", SHAPE_BAG, .start = "m"},
    {"LinkedList;", SHAPE_LIST, walk_chain, "first", "size", .key = "item", .next = "next"},
    {"ArrayDeque;", SHAPE_BAG, walk_sparse, "elements", .key = "head"},
    {"PriorityQueue;", SHAPE_BAG, walk_array, .start = "queue", .size = "size"},
    {"Vector;", SHAPE_LIST, walk_array, .start = "elementData", .size = "elementCount"},
    {"Stack;", SHAPE_LIST, walk_array, .start = "elementData", .size = "elementCount"},
    {"Hashtable;", SHAPE_MAP, walk_table, "table", "count", MAP_NODE, .next = "next"},
    {"Properties;", SHAPE_MAP, .start = "map"},
    {"IdentityHashMap;", SHAPE_MAP, walk_pairs, "table", "size", .key = "NULL_KEY"},
    {"EnumMap;", SHAPE_MAP, walk_enum_map, .start = "vals", .size = "size"},
    {"RegularEnumSet;", SHAPE_BAG, walk_enum_set, .start = "elements"},
    {"Arrays$ArrayList;", SHAPE_LIST, walk_array, .start = "a"},
    {"HashMap$KeySet;", SHAPE_BAG, .start = "this$0"},
    {"HashMap$Values;", SHAPE_BAG, .start = "this$0", .value = ""},
    {"LinkedHashMap$LinkedKeySet;", SHAPE_BAG, .start = "this$0"},
    {"LinkedHashMap$LinkedValues;", SHAPE_BAG, .start = "this$0", .value = ""},
    {"TreeMap$KeySet;", SHAPE_BAG, .start = "m"},
    {"TreeMap$Values;", SHAPE_BAG, .start = "this$0", .value = ""},
    {"ImmutableCollections$ListN;", SHAPE_LIST, walk_array, .start = "elements"},
    {"ImmutableCollections$List12;", SHAPE_LIST, .walk = walk_one_or_two},
    {"ImmutableCollections$SetN;", SHAPE_BAG, walk_sparse, .start = "elements", .size = "size"},
    {"ImmutableCollections$Set12;", SHAPE_BAG, .walk = walk_one_or_two},
    {"ImmutableCollections$MapN;", SHAPE_MAP, walk_pairs, .start = "table", .size = "size"},
    {"ImmutableCollections$Map1;", SHAPE_MAP, walk_own_fields, .key = "k0", .value = "v0"},
    {"Collections$EmptyList;", SHAPE_LIST, .walk = walk_own_fields},
    {"Collections$EmptySet;", SHAPE_BAG, .walk = walk_own_fields},
    {"Collections$EmptyMap;", SHAPE_MAP, .walk = walk_own_fields},
    {"Collections$SingletonList;", SHAPE_LIST, walk_own_fields, .key = "element"},
    {"Collections$SingletonSet;", SHAPE_BAG, walk_own_fields, .key = "element"},
    {"Collections$SingletonMap;", SHAPE_MAP, walk_own_fields, .key = "k", .value = "v"},
    {"Collections$UnmodifiableCollection;", SHAPE_BAG, .start = "c"},
    {"Collections$UnmodifiableList;", SHAPE_LIST, .start = "c"},
    {"Collections$UnmodifiableRandomAccessList;", SHAPE_LIST, .start = "c"},
    {"Collections$UnmodifiableMap;", SHAPE_MAP, .start = "m"},
    {"Collections$SynchronizedCollection;", SHAPE_BAG, .start = "c"},
    {"Collections$SynchronizedList;", SHAPE_LIST, .start = "c"},
    {"Collections$SynchronizedMap;", SHAPE_MAP, .start = "m"},
    {"Collections$SetFromMap;", SHAPE_BAG, .start = "m"},
    {"concurrent/ConcurrentHashMap;", SHAPE_MAP, walk_table, "table", "baseCount", .key = "key",
     .value = "val", .next = "next"},
    {"concurrent/ConcurrentHashMap$KeySetView;", SHAPE_BAG, .start = "map"},
    {"concurrent/CopyOnWriteArrayList;", SHAPE_LIST, walk_array, .start = "array"},
    {"concurrent/CopyOnWriteArraySet;", SHAPE_BAG, .start = "al"},
    {"concurrent/ArrayBlockingQueue;", SHAPE_BAG, walk_sparse, "items", "count",
     .key = "takeIndex"},
    {"concurrent/LinkedBlockingQueue;", SHAPE_BAG, walk_queue, "head", "count", .key = "item"},
    {"concurrent/ConcurrentLinkedQueue;", SHAPE_BAG, walk_queue, "head", .key = "item"},
};

/* Moves `class` up to the ancestor that has the layout. */
static const Layout *find_layout(Evaluation *evaluation, HostClass **class) {
    static const char package[] = "Ljava/util/";
    while (*class) {
        const char *descriptor = evaluation->host->descriptor(evaluation, *class);
        bool in_package = starts_with(descriptor, package);
        for (size_t i = 0; in_package && i < COUNT_OF(layouts); i++) {
            if (same_text(descriptor + strlen(package), layouts[i].name)) {
                return &layouts[i];
            }
        }
        if (!evaluation->host->supertype(evaluation, *class, 0, class)) {
            break;
        }
    }
    return NULL;
}

static bool count_one(void *count, UNUSED HostValue key, UNUSED HostValue value) {
    ++*(int64_t *)count;
    return true;
}

/* Under contention a ConcurrentHashMap spreads its count over cells. */
static int64_t counted_in_cells(const Walk *walk) {
    HostValue cells = store_field(walk, "counterCells");
    int64_t count = 0;
    for (int32_t i = length_or_zero(walk, cells); i-- > 0 && !walk->evaluation->error;) {
        HostValue cell = access_element(walk->evaluation, cells, i);
        count += is_null(cell) ? 0 : access_field(walk->evaluation, cell, "value").integer;
    }
    return count;
}

static void measure(Evaluation *evaluation, Collection *collection, int64_t most_counted) {
    const Layout *layout = collection->layout;
    int64_t count = 0;
    Walk walk = {evaluation, collection, 0, most_counted + 1, count_one, &count};
    if (layout->size) {
        HostValue size = store_field(&walk, layout->size); /* which may be an AtomicInteger */
        count =
            (size.type == TYPE_REFERENCE ? access_field(evaluation, size, "value") : size).integer;
        count += same_text(layout->size, "baseCount") ? counted_in_cells(&walk) : 0;
    } else if (layout->walk == walk_array) {
        count = length_or_zero(&walk, start_of(&walk));
    } else if (layout->walk == walk_sparse) {
        int64_t length = length_or_zero(&walk, start_of(&walk));
        count = store_field(&walk, "tail").integer - store_field(&walk, "head").integer;
        count += count < 0 ? length : 0;
    } else {
        layout->walk(&walk);
        collection->is_larger = count > most_counted;
    }
    collection->size = LARGER(count, 0);
}

Collection collection_glance(Evaluation *evaluation, HostValue object, int64_t most_counted) {
    Collection collection = {.exact = true};
    for (int depth = 0; depth < DEEPEST_WRAPPER; depth++) {
        HostClass *own_class = access_type(evaluation, object).class;
        HostClass *class = own_class;
        const Layout *layout = find_layout(evaluation, &class);
        if (!layout) {
            break;
        }
        collection.shape = depth ? collection.shape : layout->shape;
        collection.exact &= class == own_class;
        if (layout->walk) {
            collection.layout = layout;
            collection.store = object;
            collection.store_class = class;
            measure(evaluation, &collection, most_counted);
            return collection;
        }
        collection.values_only |= layout->value != NULL;
        object = access_field_in(evaluation, object, class, layout->start);
    }
    return (Collection){0};
}

Collection collection_open(Evaluation *evaluation, HostValue object) {
    return collection_glance(evaluation, object, LONGEST_UNSIZED);
}

void collection_walk(Evaluation *evaluation, const Collection *collection, int64_t first,
                     CollectionVisitor *visit, void *context) {
    collection->layout->walk(
        &(Walk){evaluation, collection, first, collection->size, visit, context});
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

typedef struct Search {
    Evaluation *evaluation;
    HostValue key; /* unboxed */
    bool is_string;
    bool found;
    HostValue value;
} Search;

static bool is_key(const Search *search, HostValue candidate) {
    Evaluation *evaluation = search->evaluation;
    if (search->is_string) {
        if (!access_is_string(evaluation, candidate)) {
            return false;
        }
        HostText wanted = access_text(evaluation, search->key);
        HostText text = access_text(evaluation, candidate);
        return text_compare(&wanted, &text) == 0;
    }
    if (search->key.type == TYPE_REFERENCE) {
        return access_same(evaluation, search->key.object, candidate.object);
    }
    candidate = access_unbox(evaluation, candidate);
    return candidate.type == search->key.type && candidate.bits == search->key.bits;
}

static bool try_entry(void *context, HostValue key, HostValue value) {
    Search *search = context;
    search->found = is_key(search, key);
    search->value = search->found ? value : search->value;
    return !search->found;
}

static uint32_t hash_of(const Search *search) {
    if (search->is_string) {
        HostText text = access_text(search->evaluation, search->key);
        return (uint32_t)text_hash(&text);
    }
    uint64_t bits = search->key.bits;
    return (uint32_t)(search->key.type == TYPE_LONG ? bits ^ bits >> 32 : bits);
}

/* Looks in the one bucket, whose chain is `next` even where the order of iteration is another. */
static void search_bucket(Search *search, Collection map) {
    Layout layout = *map.layout;
    layout.next = "next";
    map.layout = &layout;
    Walk walk = {search->evaluation, &map, 0, map.size, try_entry, search};
    HostValue table = store_field(&walk, "table");
    uint32_t length = (uint32_t)length_or_zero(&walk, table);
    uint32_t hash = hash_of(search);
    if (length) {
        walk_bucket(&walk, table, (hash ^ hash >> 16) & (length - 1), 0);
    }
}

static void search_tree(Search *search, HostValue node) {
    Evaluation *evaluation = search->evaluation;
    for (int depth = 0; depth < DEEPEST_TREE && is_object(node); depth++) {
        HostValue key = access_field(evaluation, node, "key");
        if (!try_entry(search, key, access_field(evaluation, node, "value"))) {
            return;
        }
        bool before = search->key.integer < access_unbox(evaluation, key).integer;
        if (search->is_string && access_is_string(evaluation, key)) {
            HostText wanted = access_text(evaluation, search->key);
            HostText text = access_text(evaluation, key);
            before = text_compare(&wanted, &text) < 0;
        }
        node = access_field(evaluation, node, before ? "left" : "right");
    }
}

KeySearch collection_find(Evaluation *evaluation, const Collection *map, HostValue key,
                          HostValue *value) {
    const Layout *layout = map->layout;
    bool by_identity = layout->walk == walk_pairs && layout->key && is_object(key);
    Search search = {evaluation, by_identity ? key : access_unbox(evaluation, key),
                     !by_identity && access_is_string(evaluation, key), false, host_reference(0)};
    bool is_tree = layout->walk == walk_tree;
    bool has_comparator = is_tree && !is_null(access_field_in(evaluation, map->store,
                                                              map->store_class, "comparator"));
    bool is_simple = search.is_string || is_integral(search.key.type);
    bool is_decidable =
        !has_comparator &&
        (is_simple || by_identity || !is_object(search.key) ||
         lookup_ancestor(evaluation, access_type(evaluation, key).class, ENUM_DESCRIPTOR));
    if (is_simple && strstr(layout->name, "HashMap;") && layout->next) {
        search_bucket(&search, *map);
    } else if (is_simple && is_tree && !has_comparator) {
        search_tree(&search, access_field_in(evaluation, map->store, map->store_class, "root"));
    } else if (is_decidable || map->size <= LONGEST_GUESS) {
        collection_walk(evaluation, map, 0, try_entry, &search);
    }
    *value = search.value;
    return search.found ? KEY_FOUND : is_decidable ? KEY_ABSENT : KEY_UNDECIDED;
}
