/* A map's keys: ordering them, and finding one, as far as that needs none of the program's code. */
#include <math.h>

#include "protocol/expression/arithmetic.h"
#include "protocol/expression/collection_layout.h"
#include "protocol/expression/text.h"

/* Past this, calling get is quicker than looking through every entry for the very same key. */
enum { LONGEST_GUESS = 1000 };

/* Final classes whose natural order is that of some fields, the weightiest first. */
static const struct OrderedClass {
    const char *descriptor;
    const char *fields[4];
} ordered_classes[] = {
    {"Ljava/time/Instant;", {"seconds", "nanos"}},
    {"Ljava/time/Duration;", {"seconds", "nanos"}},
    {"Ljava/time/LocalDate;", {"year", "month", "day"}},
    {"Ljava/time/LocalTime;", {"hour", "minute", "second", "nano"}},
    {"Ljava/time/LocalDateTime;", {"date", "time"}},
    {"Ljava/time/YearMonth;", {"year", "month"}},
};

static const struct OrderedClass *ordered_class_of(Evaluation *evaluation, HostValue key) {
    const char *descriptor = access_type(evaluation, key).descriptor;
    for (size_t i = 0; i < COUNT_OF(ordered_classes); i++) {
        if (same_text(descriptor, ordered_classes[i].descriptor)) {
            return &ordered_classes[i];
        }
    }
    return NULL;
}

static bool is_enum(Evaluation *evaluation, HostValue key) {
    return lookup_ancestor(evaluation, access_type(evaluation, key).class, ENUM_DESCRIPTOR);
}

bool keys_are_comparable(Evaluation *evaluation, HostValue key) {
    return access_unbox(evaluation, key).type != TYPE_REFERENCE ||
           access_is_string(evaluation, key) || ordered_class_of(evaluation, key) ||
           (is_object(key) && is_enum(evaluation, key));
}

bool keys_have_comparator(Evaluation *evaluation, const Collection *map) {
    KeyRule rule = map->layout->keys;
    return (rule == KEYS_BY_COMPARATOR || rule == KEYS_BY_TREE) &&
           !is_null(access_field_in(evaluation, map->store, map->store_class, "comparator"));
}

/* A number with the order of Double.compare, in which -0.0 is below 0.0, and NaN above all. */
static int64_t rank_of(HostValue primitive) {
    if (primitive.type != TYPE_FLOAT && primitive.type != TYPE_DOUBLE) {
        return primitive.integer;
    }
    HostValue wide = {.as_double =
                          primitive.type == TYPE_FLOAT ? primitive.as_float : primitive.as_double};
    if (isnan(wide.as_double)) {
        return INT64_MAX;
    }
    return wide.integer < 0 ? wide.integer ^ INT64_MAX : wide.integer;
}

/* `left` is comparable. */
static int compare_keys(Evaluation *evaluation, HostValue left, HostValue right, int depth) {
    enum { DEEPEST_KEY = 3 };
    left = access_unbox(evaluation, left);
    right = access_unbox(evaluation, right);
    if (left.type != TYPE_REFERENCE) {
        return (rank_of(left) > rank_of(right)) - (rank_of(left) < rank_of(right));
    }
    if (access_is_string(evaluation, left) && access_is_string(evaluation, right)) {
        HostText first = access_text(evaluation, left);
        HostText second = access_text(evaluation, right);
        return text_compare(&first, &second);
    }
    if (!is_object(left) || !is_object(right) || depth > DEEPEST_KEY) {
        return evaluation_fail(evaluation, "The map's keys cannot be compared.");
    }
    const struct OrderedClass *class = ordered_class_of(evaluation, left);
    if (!class) {
        return compare_keys(evaluation, access_enum_field(evaluation, left, "ordinal"),
                            access_enum_field(evaluation, right, "ordinal"), depth + 1);
    }
    int order = 0;
    for (size_t i = 0; !order && i < COUNT_OF(class->fields) && class->fields[i]; i++) {
        order = compare_keys(evaluation, access_field(evaluation, left, class->fields[i]),
                             access_field(evaluation, right, class->fields[i]), depth + 1);
    }
    return order;
}

int keys_place_in_range(Evaluation *evaluation, const Collection *collection, HostValue key) {
    const KeyBound *low = &collection->low;
    const KeyBound *high = &collection->high;
    int to_low = low->is_set ? compare_keys(evaluation, low->key, key, 0) : -1;
    if (to_low > 0 || (to_low == 0 && !low->is_inclusive)) {
        return -1;
    }
    int to_high = high->is_set ? compare_keys(evaluation, high->key, key, 0) : 1;
    return to_high < 0 || (to_high == 0 && !high->is_inclusive);
}

/* ---- Finding a key ---- */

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

static void search_bucket(Search *search, const Collection *map) {
    Walk walk = {search->evaluation, map, .remaining = map->size, .visit = try_entry,
                 .context = search};
    HostValue table = store_field(&walk, "table");
    uint32_t length = is_null(table) ? 0 : (uint32_t)access_length(search->evaluation, table);
    uint32_t hash = hash_of(search);
    if (length) {
        store_walk_bucket(&walk, table, (hash ^ hash >> 16) & (length - 1));
    }
}

static void search_tree(Search *search, const Collection *map) {
    Evaluation *evaluation = search->evaluation;
    const StoreLayout *layout = map->layout;
    HostValue node = access_field_in(evaluation, map->store, map->store_class, layout->start);
    for (int depth = 0; depth < DEEPEST_TREE && is_object(node); depth++) {
        HostValue key = access_field(evaluation, node, layout->key);
        if (!try_entry(search, key, access_field(evaluation, node, layout->value))) {
            search->found = keys_place_in_range(evaluation, map, key) == 0;
            return;
        }
        if (search->is_string && !access_is_string(evaluation, key)) {
            return;
        }
        bool is_before = compare_keys(evaluation, search->key, key, 0) < 0;
        node = access_field(evaluation, node, is_before ? "left" : "right");
    }
}

KeySearch collection_find(Evaluation *evaluation, const Collection *map, HostValue key,
                          HostValue *value) {
    KeyRule rule = map->layout->keys;
    bool by_identity = rule == KEYS_BY_IDENTITY && is_object(key);
    Search search = {evaluation, by_identity ? key : access_unbox(evaluation, key),
                     !by_identity && access_is_string(evaluation, key), false, host_reference(0)};
    bool has_comparator = keys_have_comparator(evaluation, map);
    bool is_simple = search.is_string || is_integral(search.key.type);
    bool is_decidable = !has_comparator && (is_simple || by_identity || !is_object(search.key) ||
                                            is_enum(evaluation, key));
    if (is_simple && rule == KEYS_BY_SPREAD_HASH) {
        search_bucket(&search, map);
    } else if (is_simple && rule == KEYS_BY_TREE && !has_comparator) {
        search_tree(&search, map);
    } else if (is_decidable || map->size <= LONGEST_GUESS) {
        collection_walk(evaluation, map, 0, try_entry, &search);
    }
    *value = search.found ? search.value : host_reference(0);
    return search.found ? KEY_FOUND : is_decidable ? KEY_ABSENT : KEY_UNDECIDED;
}
