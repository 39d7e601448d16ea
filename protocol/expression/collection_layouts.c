/* The layouts of the collections in java.util and java.util.concurrent, of JDK 17 to 25. A subclass
   has its nearest ancestor's. tests/values walks the library for classes that have no row. */
#include "protocol/expression/collection_layout.h"

#define MAP_NODE .key = "key", .value = "value"

/* clang-format off */
static const StoreLayout stores[] = {
    {"ArrayList", SHAPE_LIST, &STORE_ARRAY, .start = "elementData", .size = "size"},
    {"HashMap", SHAPE_MAP, &STORE_HASH_TABLE, .start = "table", .size = "size", MAP_NODE,
     .next = "next", .keys = KEYS_BY_SPREAD_HASH},
    {"LinkedHashMap", SHAPE_MAP, &STORE_CHAIN, .start = "head", .size = "size", .end = "tail",
     MAP_NODE, .next = "after", .previous = "before", .keys = KEYS_BY_SPREAD_HASH},
    {"TreeMap", SHAPE_MAP, &STORE_TREE, .start = "root", .size = "size", MAP_NODE,
     .keys = KEYS_BY_TREE},
    {"LinkedList", SHAPE_LIST, &STORE_CHAIN, .start = "first", .size = "size", .end = "last",
     .key = "item", .next = "next", .previous = "prev"},
    {"ArrayDeque", SHAPE_BAG, &STORE_RING, .start = "elements", .head = "head", .tail = "tail"},
    {"PriorityQueue", SHAPE_BAG, &STORE_ARRAY, .start = "queue", .size = "size"},
    {"Vector", SHAPE_LIST, &STORE_ARRAY, .start = "elementData", .size = "elementCount"},
    {"Hashtable", SHAPE_MAP, &STORE_HASH_TABLE, .start = "table", .size = "count", MAP_NODE,
     .next = "next"},
    {"WeakHashMap", SHAPE_MAP, &STORE_WEAK_TABLE, .start = "table", .null_marker = "NULL_KEY",
     .key = "referent", .value = "value", .next = "next"},
    {"IdentityHashMap", SHAPE_MAP, &STORE_PAIR_ARRAY, .start = "table", .size = "size",
     .null_marker = "NULL_KEY", .keys = KEYS_BY_IDENTITY},
    {"EnumMap", SHAPE_MAP, &STORE_ENUM_MAP, .start = "vals", .size = "size",
     .universe = "keyUniverse", .null_marker = "NULL"},
    {"RegularEnumSet", SHAPE_BAG, &STORE_ENUM_SET, .start = "elements", .universe = "universe"},
    {"JumboEnumSet", SHAPE_BAG, &STORE_ENUM_SET, .start = "elements", .size = "size",
     .universe = "universe"},
    {"Arrays$ArrayList", SHAPE_LIST, &STORE_ARRAY, .start = "a"},

    {"ImmutableCollections$ListN", SHAPE_LIST, &STORE_ARRAY, .start = "elements"},
    {"ImmutableCollections$List12", SHAPE_LIST, &STORE_ONE_OR_TWO, .start = "e0", .end = "e1"},
    {"ImmutableCollections$SetN", SHAPE_BAG, &STORE_SPARSE_ARRAY, .start = "elements",
     .size = "size"},
    {"ImmutableCollections$Set12", SHAPE_BAG, &STORE_ONE_OR_TWO, .start = "e0", .end = "e1"},
    {"ImmutableCollections$MapN", SHAPE_MAP, &STORE_PAIR_ARRAY, .start = "table", .size = "size"},
    {"ImmutableCollections$Map1", SHAPE_MAP, &STORE_OWN_FIELDS, .key = "k0", .value = "v0"},
    {"Collections$EmptyList", SHAPE_LIST, .structure = &STORE_OWN_FIELDS},
    {"Collections$EmptySet", SHAPE_BAG, .structure = &STORE_OWN_FIELDS},
    {"Collections$EmptyMap", SHAPE_MAP, .structure = &STORE_OWN_FIELDS},
    {"Collections$SingletonList", SHAPE_LIST, &STORE_OWN_FIELDS, .key = "element"},
    {"Collections$SingletonSet", SHAPE_BAG, &STORE_OWN_FIELDS, .key = "element"},
    {"Collections$SingletonMap", SHAPE_MAP, &STORE_OWN_FIELDS, .key = "k", .value = "v"},
    {"Collections$CopiesList", SHAPE_LIST, &STORE_COPIES, .start = "element", .size = "n"},

    {"concurrent/ConcurrentHashMap", SHAPE_MAP, &STORE_HASH_TABLE, .start = "table",
     .size = "baseCount", .size_cells = "counterCells", .key = "key", .value = "val",
     .next = "next", .keys = KEYS_BY_SPREAD_HASH},
    {"concurrent/ConcurrentSkipListMap", SHAPE_MAP, &STORE_SKIP_LIST, .start = "head",
     .key = "key", .value = "val", .next = "next", .keys = KEYS_BY_COMPARATOR},
    {"concurrent/CopyOnWriteArrayList", SHAPE_LIST, &STORE_ARRAY, .start = "array"},
    {"concurrent/ArrayBlockingQueue", SHAPE_BAG, &STORE_RING, .start = "items", .size = "count",
     .head = "takeIndex"},
    {"concurrent/LinkedBlockingQueue", SHAPE_BAG, &STORE_QUEUE, .start = "head", .size = "count",
     .key = "item", .next = "next"},
    {"concurrent/LinkedBlockingDeque", SHAPE_BAG, &STORE_CHAIN, .start = "first", .size = "count",
     .end = "last", .key = "item", .next = "next", .previous = "prev"},
    {"concurrent/ConcurrentLinkedQueue", SHAPE_BAG, &STORE_QUEUE, .start = "head", .key = "item",
     .next = "next"},
    {"concurrent/ConcurrentLinkedDeque", SHAPE_BAG, &STORE_QUEUE, .start = "head", .key = "item",
     .next = "next", .previous = "prev"},
    {"concurrent/LinkedTransferQueue", SHAPE_BAG, &STORE_QUEUE, .start = "head", .key = "item",
     .next = "next", .is_data = "isData"},
    {"concurrent/PriorityBlockingQueue", SHAPE_BAG, &STORE_ARRAY, .start = "queue", .size = "size"},
    {"concurrent/ScheduledThreadPoolExecutor$DelayedWorkQueue", SHAPE_BAG, &STORE_ARRAY,
     .start = "queue", .size = "size"},
    {"concurrent/SynchronousQueue", SHAPE_BAG, .structure = &STORE_OWN_FIELDS},
    {"concurrent/atomic/AtomicIntegerArray", SHAPE_LIST, &STORE_ARRAY, .start = "array"},
    {"concurrent/atomic/AtomicLongArray", SHAPE_LIST, &STORE_ARRAY, .start = "array"},
    {"concurrent/atomic/AtomicReferenceArray", SHAPE_LIST, &STORE_ARRAY, .start = "array"},
};

#define OUTER "this$0"
#define KEYS_OF(field) SHAPE_BAG, .inner = (field), .part = VIEW_KEYS
#define VALUES_OF(field) SHAPE_BAG, .inner = (field), .part = VIEW_VALUES
#define ENTRIES_OF(field) SHAPE_MAP, .inner = (field)
#define TREE_RANGE .is_submap = true, .low_is_open = "fromStart", .high_is_open = "toEnd"

static const ViewLayout views[] = {
    {"HashSet", KEYS_OF("map")},
    {"TreeSet", KEYS_OF("m")},
    {"Properties", SHAPE_MAP, .inner = "map"},
    {"Properties$EntrySet", ENTRIES_OF("entrySet")},
    {"AbstractMap$1", KEYS_OF(OUTER)},
    {"AbstractMap$2", VALUES_OF(OUTER)},
    {"HashMap$KeySet", KEYS_OF(OUTER)},
    {"HashMap$Values", VALUES_OF(OUTER)},
    {"HashMap$EntrySet", ENTRIES_OF(OUTER)},
    {"LinkedHashMap$LinkedKeySet", KEYS_OF(OUTER), .reversed_if = "reversed"},  /* from 21 */
    {"LinkedHashMap$LinkedValues", VALUES_OF(OUTER), .reversed_if = "reversed"},
    {"LinkedHashMap$LinkedEntrySet", ENTRIES_OF(OUTER), .reversed_if = "reversed"},
    {"LinkedHashMap$LinkedKeySet", KEYS_OF(OUTER)},                             /* 17 */
    {"LinkedHashMap$LinkedValues", VALUES_OF(OUTER)},
    {"LinkedHashMap$LinkedEntrySet", ENTRIES_OF(OUTER)},
    {"TreeMap$KeySet", KEYS_OF("m")},
    {"TreeMap$Values", VALUES_OF(OUTER)},
    {"TreeMap$EntrySet", ENTRIES_OF(OUTER)},
    {"TreeMap$AscendingSubMap", SHAPE_MAP, .inner = "m", TREE_RANGE},
    {"TreeMap$DescendingSubMap", SHAPE_MAP, .inner = "m", .is_reversed = true, TREE_RANGE},
    {"TreeMap$NavigableSubMap$EntrySetView", ENTRIES_OF(OUTER)},
    {"Hashtable$KeySet", KEYS_OF(OUTER)},
    {"Hashtable$ValueCollection", VALUES_OF(OUTER)},
    {"Hashtable$EntrySet", ENTRIES_OF(OUTER)},
    {"WeakHashMap$KeySet", KEYS_OF(OUTER)},
    {"WeakHashMap$Values", VALUES_OF(OUTER)},
    {"WeakHashMap$EntrySet", ENTRIES_OF(OUTER)},
    {"IdentityHashMap$KeySet", KEYS_OF(OUTER)},
    {"IdentityHashMap$Values", VALUES_OF(OUTER)},
    {"IdentityHashMap$EntrySet", ENTRIES_OF(OUTER)},
    {"EnumMap$KeySet", KEYS_OF(OUTER)},
    {"EnumMap$Values", VALUES_OF(OUTER)},
    {"EnumMap$EntrySet", ENTRIES_OF(OUTER)},
    {"ImmutableCollections$MapN$1", ENTRIES_OF(OUTER)},

    {"ArrayList$SubList", SHAPE_LIST, .inner = "root", .is_sublist = true, .version = "modCount",
     .inner_version = "modCount"},
    {"AbstractList$SubList", SHAPE_LIST, .inner = "root", .is_sublist = true, .version = "modCount",
     .inner_version = "modCount"},
    {"ImmutableCollections$SubList", SHAPE_LIST, .inner = "root", .is_sublist = true},

    {"Collections$UnmodifiableCollection", SHAPE_BAG, .inner = "c"},
    {"Collections$UnmodifiableList", SHAPE_LIST, .inner = "c"},
    {"Collections$UnmodifiableMap", SHAPE_MAP, .inner = "m"},
    {"Collections$SynchronizedCollection", SHAPE_BAG, .inner = "c"},
    {"Collections$SynchronizedList", SHAPE_LIST, .inner = "c"},
    {"Collections$SynchronizedMap", SHAPE_MAP, .inner = "m"},
    {"Collections$CheckedCollection", SHAPE_BAG, .inner = "c"},
    {"Collections$CheckedList", SHAPE_LIST, .inner = "c"},
    {"Collections$CheckedMap", SHAPE_MAP, .inner = "m"},
    {"Collections$CheckedMap$CheckedEntrySet", SHAPE_BAG, .inner = "s"},
    {"Collections$SetFromMap", KEYS_OF("m")},
    {"Collections$AsLIFOQueue", SHAPE_BAG, .inner = "q"},

    {"concurrent/ConcurrentHashMap$KeySetView", KEYS_OF("map")},
    {"concurrent/ConcurrentHashMap$ValuesView", VALUES_OF("map")},
    {"concurrent/ConcurrentHashMap$EntrySetView", ENTRIES_OF("map")},
    {"concurrent/ConcurrentSkipListMap$KeySet", KEYS_OF("m")},
    {"concurrent/ConcurrentSkipListMap$Values", VALUES_OF("m")},
    {"concurrent/ConcurrentSkipListMap$EntrySet", ENTRIES_OF("m")},
    {"concurrent/ConcurrentSkipListMap$SubMap", SHAPE_MAP, .inner = "m",
     .reversed_if = "isDescending", .is_submap = true},
    {"concurrent/ConcurrentSkipListSet", KEYS_OF("m")},
    {"concurrent/CopyOnWriteArraySet", SHAPE_BAG, .inner = "al"},
    {"concurrent/CopyOnWriteArrayList$COWSubList", SHAPE_LIST, .inner = OUTER, .is_sublist = true,
     .version = "expectedArray", .inner_version = "array"},
    {"concurrent/DelayQueue", SHAPE_BAG, .inner = "q"},

    /* From JDK 21. */
    {"ReverseOrderListView", SHAPE_LIST, .inner = "base", .is_reversed = true},
    {"ReverseOrderDequeView", SHAPE_BAG, .inner = "base", .is_reversed = true},
    {"ReverseOrderSortedSetView", SHAPE_BAG, .inner = "base", .is_reversed = true},
    {"ReverseOrderSortedMapView", SHAPE_MAP, .inner = "base", .is_reversed = true},
    {"LinkedList$ReverseOrderLinkedListView", SHAPE_LIST, .inner = "list", .is_reversed = true},
    {"LinkedHashMap$ReversedLinkedHashMapView", SHAPE_MAP, .inner = "base", .is_reversed = true},
    {"LinkedHashSet$1ReverseLinkedHashSetView", SHAPE_BAG, .inner = OUTER, .is_reversed = true},
    {"SequencedMap$1SeqKeySet", KEYS_OF(OUTER)},
    {"SequencedMap$1SeqValues", VALUES_OF(OUTER)},
    {"SequencedMap$1SeqEntrySet", ENTRIES_OF(OUTER)},
    {"concurrent/CopyOnWriteArrayList$Reversed", SHAPE_LIST, .inner = "base", .is_reversed = true},
};
/* clang-format on */

/* The name ends as a descriptor does. */
static bool names_class(const char *row_class, const char *name) {
    if (*row_class != *name) {
        return false;
    }
    size_t length = strlen(row_class);
    return strncmp(row_class, name, length) == 0 && name[length] == ';';
}

static bool has_fields(Evaluation *evaluation, HostClass *class, const char *const *names,
                       size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (names[i] && !lookup_field(evaluation, class, names[i], &(HostMember){0})) {
            return false;
        }
    }
    return true;
}

const StoreLayout *layouts_find_store(Evaluation *evaluation, HostClass *class, const char *name) {
    for (const StoreLayout *row = stores; row < stores + COUNT_OF(stores); row++) {
        if (!names_class(row->class, name)) {
            continue;
        }
        const char *fields[] = {row->start, row->size, row->size_cells, row->end,
                                row->head,  row->tail, row->universe,   row->null_marker};
        if (has_fields(evaluation, class, fields, COUNT_OF(fields))) {
            return row;
        }
    }
    return NULL;
}

const ViewLayout *layouts_find_view(Evaluation *evaluation, HostClass *class, const char *name) {
    for (const ViewLayout *row = views; row < views + COUNT_OF(views); row++) {
        if (!names_class(row->class, name)) {
            continue;
        }
        const char *fields[] = {row->inner, row->reversed_if, row->version, row->low_is_open,
                                row->high_is_open};
        if (has_fields(evaluation, class, fields, COUNT_OF(fields))) {
            return row;
        }
    }
    return NULL;
}
