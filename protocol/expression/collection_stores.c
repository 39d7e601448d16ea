/* A walk for each data structure that the library's collections use. */
#include "protocol/expression/collection_layout.h"

static const StoreLayout *layout_of(const Walk *walk) {
    return walk->collection->layout;
}

HostValue store_field(const Walk *walk, const char *name) {
    const Collection *collection = walk->collection;
    return access_field_in(walk->evaluation, collection->store, collection->store_class, name);
}

static HostValue start_of(const Walk *walk) {
    return store_field(walk, layout_of(walk)->start);
}

static int32_t length_or_zero(const Walk *walk, HostValue array) {
    return is_null(array) ? 0 : access_length(walk->evaluation, array);
}

static bool goes_on(const Walk *walk) {
    return walk->remaining > 0 && !walk->evaluation->error;
}

/* Counts off an element, and returns whether it is one to visit. */
static bool takes_next(Walk *walk) {
    if (!goes_on(walk)) {
        return false;
    }
    walk->remaining--;
    bool is_skipped = walk->skip > 0;
    walk->skip -= is_skipped;
    return !is_skipped;
}

static void visit(Walk *walk, HostValue key, HostValue value) {
    if (walk->evaluation->error ||
        !walk->visit(walk->context, walk->collection->values_only ? value : key, value)) {
        walk->remaining = 0;
    }
}

static void yield(Walk *walk, HostValue key, HostValue value) {
    if (takes_next(walk)) {
        visit(walk, key, value);
    }
}

static HostValue unmask(const Walk *walk, HostValue value) {
    const char *marker = layout_of(walk)->null_marker;
    bool is_masked = marker && is_object(value) &&
                     access_same(walk->evaluation, value.object, store_field(walk, marker).object);
    return is_masked ? host_reference(0) : value;
}

/* A node that is skipped is not read. */
static void yield_node(Walk *walk, HostValue node) {
    if (takes_next(walk)) {
        const StoreLayout *layout = layout_of(walk);
        HostValue key = unmask(walk, access_field(walk->evaluation, node, layout->key));
        visit(walk, key, layout->value ? access_field(walk->evaluation, node, layout->value) : key);
    }
}

/* ---- Counting ---- */

static int64_t count_array(const Walk *walk) {
    return length_or_zero(walk, start_of(walk));
}

static int64_t count_ring(const Walk *walk) {
    int64_t count = store_field(walk, layout_of(walk)->tail).integer -
                    store_field(walk, layout_of(walk)->head).integer;
    return count < 0 ? count + count_array(walk) : count;
}

static int64_t count_in_cells(const Walk *walk, HostValue cells) {
    int64_t count = 0;
    for (int32_t i = length_or_zero(walk, cells); i-- > 0 && !walk->evaluation->error;) {
        HostValue cell = access_element(walk->evaluation, cells, i);
        count += is_null(cell) ? 0 : access_field(walk->evaluation, cell, "value").integer;
    }
    return count;
}

int64_t store_size(const Walk *walk) {
    const StoreLayout *layout = layout_of(walk);
    if (!layout->size) {
        return layout->structure->count(walk);
    }
    HostValue size = store_field(walk, layout->size);
    if (size.type == TYPE_REFERENCE) {
        size = access_field(walk->evaluation, size, "value");
    }
    return size.integer +
           (layout->size_cells ? count_in_cells(walk, store_field(walk, layout->size_cells)) : 0);
}

/* ---- Arrays ---- */

/* Passes over all that is to be skipped at once, and returns how many that is. */
static int64_t skip_ahead(Walk *walk) {
    int64_t skipped = walk->skip;
    walk->remaining -= skipped;
    walk->skip = 0;
    return skipped;
}

/* An array is a ring whose head is 0. */
static void walk_ring(Walk *walk) {
    HostValue array = start_of(walk);
    int64_t length = length_or_zero(walk, array);
    int64_t size = store_size(walk);
    size = SMALLER(size, length);
    int64_t head =
        layout_of(walk)->head ? (int32_t)store_field(walk, layout_of(walk)->head).integer : 0;
    for (int64_t i = skip_ahead(walk); i < size && goes_on(walk); i++) {
        int64_t index = (head + (walk->is_backward ? size - 1 - i : i)) % length;
        HostValue element = access_element(walk->evaluation, array, index);
        yield(walk, element, element);
    }
}

static void walk_sparse_array(Walk *walk) {
    HostValue array = start_of(walk);
    for (int64_t i = 0, end = length_or_zero(walk, array); i < end && goes_on(walk); i++) {
        HostValue element = access_element(walk->evaluation, array, i);
        if (!is_null(element)) {
            yield(walk, element, element);
        }
    }
}

static void walk_pair_array(Walk *walk) {
    HostValue array = start_of(walk);
    for (int64_t i = 0, end = length_or_zero(walk, array); i < end && goes_on(walk); i += 2) {
        HostValue key = access_element(walk->evaluation, array, i);
        if (!is_null(key)) {
            yield(walk, unmask(walk, key), access_element(walk->evaluation, array, i + 1));
        }
    }
}

static void walk_enum_map(Walk *walk) {
    HostValue keys = store_field(walk, layout_of(walk)->universe);
    HostValue values = start_of(walk);
    for (int64_t i = 0, end = length_or_zero(walk, values); i < end && goes_on(walk); i++) {
        HostValue value = access_element(walk->evaluation, values, i);
        if (!is_null(value)) {
            yield(walk, access_element(walk->evaluation, keys, i), unmask(walk, value));
        }
    }
}

static void walk_enum_set(Walk *walk) {
    HostValue universe = store_field(walk, layout_of(walk)->universe);
    HostValue words = start_of(walk);
    bool is_one_word = words.type == TYPE_LONG;
    for (int64_t i = 0, end = is_one_word ? 1 : length_or_zero(walk, words); i < end; i++) {
        uint64_t bits = (is_one_word ? words : access_element(walk->evaluation, words, i)).bits;
        for (; bits && goes_on(walk); bits &= bits - 1) {
            HostValue constant =
                access_element(walk->evaluation, universe, i * 64 + __builtin_ctzll(bits));
            yield(walk, constant, constant);
        }
    }
}

/* ---- Linked nodes ---- */

/* Null at the end, and at a node that has been unlinked by pointing it at itself. */
static HostValue follow(const Walk *walk, HostValue node, const char *link) {
    HostValue next = access_field(walk->evaluation, node, link);
    return access_same(walk->evaluation, next.object, node.object) ? host_reference(0) : next;
}

static void walk_chain_from(Walk *walk, HostValue node, const char *link) {
    while (is_object(node) && goes_on(walk)) {
        yield_node(walk, node);
        node = goes_on(walk) ? follow(walk, node, link) : node;
    }
}

static void walk_chain(Walk *walk) {
    const StoreLayout *layout = layout_of(walk);
    if (walk->is_backward) {
        walk_chain_from(walk, store_field(walk, layout->end), layout->previous);
    } else {
        walk_chain_from(walk, start_of(walk), layout->next);
    }
}

static bool has(const Walk *walk, HostValue node, const char *field) {
    return access_field(walk->evaluation, node, field).bits != 0;
}

static void walk_queue(Walk *walk) {
    const StoreLayout *layout = layout_of(walk);
    HostValue node = start_of(walk);
    for (int i = 0; layout->previous && i < LONGEST_UNSIZED && is_object(node); i++) {
        HostValue before = follow(walk, node, layout->previous);
        if (!is_object(before)) {
            break;
        }
        node = before;
    }
    for (int i = 0; i <= 2 * LONGEST_UNSIZED && is_object(node) && goes_on(walk); i++) {
        if (has(walk, node, layout->key) &&
            (!layout->is_data || has(walk, node, layout->is_data))) {
            yield_node(walk, node);
        }
        node = follow(walk, node, layout->next);
    }
}

static int place_in_range(const Walk *walk, HostValue node) {
    const Collection *collection = walk->collection;
    if (!collection->low.is_set && !collection->high.is_set) {
        return 0;
    }
    return keys_place_in_range(walk->evaluation, collection,
                               access_field(walk->evaluation, node, layout_of(walk)->key));
}

static void walk_skip_list(Walk *walk) {
    const StoreLayout *layout = layout_of(walk);
    HostValue index = start_of(walk);
    HostValue node = is_null(index) ? index : access_field(walk->evaluation, index, "node");
    for (int i = 0; i <= 2 * LONGEST_UNSIZED && is_object(node) && goes_on(walk); i++) {
        int place = has(walk, node, layout->value) ? place_in_range(walk, node) : -1;
        if (place > 0) {
            return;
        }
        if (place == 0) {
            yield_node(walk, node);
        }
        node = follow(walk, node, layout->next);
    }
}

/* ---- Hash tables and trees ---- */

/* A ConcurrentHashMap's bucket may hold a tree, be reserved, or have moved to a larger table. */
static void walk_bucket(Walk *walk, HostValue table, int64_t index, int moves) {
    enum { MOST_MOVES = 2 };
    Evaluation *evaluation = walk->evaluation;
    HostValue node = access_element(evaluation, table, index);
    const char *kind = strrchr(access_type(evaluation, node).descriptor, '$');
    if (kind && same_text(kind, "$ForwardingNode;") && moves < MOST_MOVES) {
        HostValue larger = access_field(evaluation, node, "nextTable");
        walk_bucket(walk, larger, index, moves + 1);
        walk_bucket(walk, larger, index + access_length(evaluation, table), moves + 1);
    } else if (kind && same_text(kind, "$TreeBin;")) {
        walk_chain_from(walk, access_field(evaluation, node, "first"), "next");
    } else if (!kind || !same_text(kind, "$ReservationNode;")) {
        walk_chain_from(walk, node, "next");
    }
}

void store_walk_bucket(Walk *walk, HostValue table, int64_t index) {
    walk_bucket(walk, table, index, 0);
}

static void walk_hash_table(Walk *walk) {
    HostValue table = start_of(walk);
    for (int64_t i = 0, end = length_or_zero(walk, table); i < end && goes_on(walk); i++) {
        walk_bucket(walk, table, i, 0);
    }
}

/* An entry is a Reference too, whose own `next` the entry's hides. */
static void walk_weak_table(Walk *walk) {
    HostValue table = start_of(walk);
    int64_t nodes = 0;
    for (int64_t i = 0, end = length_or_zero(walk, table); i < end && goes_on(walk); i++) {
        for (HostValue node = access_element(walk->evaluation, table, i);
             is_object(node) && goes_on(walk) && nodes++ <= 2 * LONGEST_UNSIZED;
             node = follow(walk, node, layout_of(walk)->next)) {
            if (has(walk, node, layout_of(walk)->key)) {
                yield_node(walk, node);
            }
        }
    }
}

static void walk_subtree(Walk *walk, HostValue node, int depth) {
    if (depth > DEEPEST_TREE) {
        evaluation_fail(walk->evaluation, "The tree is damaged.");
    }
    if (!is_object(node) || !goes_on(walk)) {
        return;
    }
    /* Negative if the range starts after this node, in the order of the walk. */
    int place = walk->is_backward ? -place_in_range(walk, node) : place_in_range(walk, node);
    if (place >= 0) {
        const char *before = walk->is_backward ? "right" : "left";
        walk_subtree(walk, access_field(walk->evaluation, node, before), depth + 1);
    }
    if (place == 0) {
        yield_node(walk, node);
    }
    if (place <= 0 && goes_on(walk)) {
        const char *after = walk->is_backward ? "left" : "right";
        walk_subtree(walk, access_field(walk->evaluation, node, after), depth + 1);
    }
}

static void walk_tree(Walk *walk) {
    walk_subtree(walk, start_of(walk), 0);
}

/* ---- Collections that are their own storage ---- */

static void walk_own_fields(Walk *walk) {
    if (layout_of(walk)->key) {
        yield_node(walk, walk->collection->store);
    }
}

static void walk_copies(Walk *walk) {
    HostValue element = start_of(walk);
    for (skip_ahead(walk); goes_on(walk);) {
        yield(walk, element, element);
    }
}

static void walk_one_or_two(Walk *walk) {
    Evaluation *evaluation = walk->evaluation;
    yield(walk, start_of(walk), start_of(walk));
    HostClass *outer =
        evaluation->host->find_class(evaluation, NULL, "Ljava/util/ImmutableCollections;");
    HostValue absent = access_field_in(evaluation, host_reference(0), outer, "EMPTY");
    HostValue second = store_field(walk, layout_of(walk)->end);
    if (!access_same(evaluation, second.object, absent.object)) {
        yield(walk, second, second);
    }
}

const Structure STORE_ARRAY = {walk_ring, .can_walk_backward = true, .count = count_array};
const Structure STORE_RING = {walk_ring, .can_walk_backward = true, .count = count_ring};
const Structure STORE_SPARSE_ARRAY = {.walk = walk_sparse_array};
const Structure STORE_PAIR_ARRAY = {.walk = walk_pair_array};
const Structure STORE_CHAIN = {walk_chain, .can_walk_backward = true};
const Structure STORE_QUEUE = {.walk = walk_queue};
const Structure STORE_SKIP_LIST = {.walk = walk_skip_list};
const Structure STORE_HASH_TABLE = {.walk = walk_hash_table};
const Structure STORE_WEAK_TABLE = {.walk = walk_weak_table};
const Structure STORE_TREE = {walk_tree, .can_walk_backward = true};
const Structure STORE_OWN_FIELDS = {walk_own_fields, .can_walk_backward = true};
const Structure STORE_COPIES = {walk_copies, .can_walk_backward = true};
const Structure STORE_ONE_OR_TWO = {.walk = walk_one_or_two};
const Structure STORE_ENUM_MAP = {.walk = walk_enum_map};
const Structure STORE_ENUM_SET = {.walk = walk_enum_set};
