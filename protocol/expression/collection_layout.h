/* How the library's collections keep their elements. A store holds elements itself; a view shows
   those of another collection, which may be a view in turn.

   A row names fields, and applies only to a class that has all of them. So another JDK's layout is
   one more row for the same class, placed before any row whose fields it shares. */
#pragma once

#include "protocol/expression/access.h"
#include "protocol/expression/collection.h"

/* The program may be stopped in the middle of a change, so every walk has a bound. */
enum { DEEPEST_TREE = 64, LONGEST_UNSIZED = 1 << 24 };

/* One pass over a store. */
typedef struct Walk {
    Evaluation *evaluation;
    const Collection *collection;
    bool is_backward;
    int64_t skip;
    int64_t remaining; /* with those to skip */
    CollectionVisitor *visit;
    void *context;
} Walk;

/* A data structure, which several classes may use. */
typedef struct Structure {
    void (*walk)(Walk *);
    bool can_walk_backward;
    /* For a row without a `size`. NULL if only a walk can tell. */
    int64_t (*count)(const Walk *);
} Structure;

/* Each says which of a row's fields it reads. */
extern const Structure STORE_ARRAY, /* the array `start` */
    STORE_RING,                     /* the array `start`, from the index `head` round to `tail` */
    STORE_SPARSE_ARRAY,             /* the array `start`, without its nulls */
    STORE_PAIR_ARRAY,               /* keys and values in turn, in the array `start` */
    STORE_CHAIN,                    /* nodes from `start` by `next`, or from `end` by `previous` */
    STORE_QUEUE,      /* nodes from `start` by `next`, or from before it by `previous`, of which
                         those count that have a `key` and, if the row names one, `is_data` */
    STORE_SKIP_LIST,  /* the same below the index `start`, of which those count with a `value` */
    STORE_HASH_TABLE, /* chains by `next` in the array `start` */
    STORE_WEAK_TABLE, /* the same, without the nodes whose `key` has been cleared */
    STORE_TREE,       /* a binary search tree at `start` */
    STORE_OWN_FIELDS, /* the collection is its own only node; without `key`, it is empty */
    STORE_COPIES,     /* the field `start`, `size` times */
    STORE_ONE_OR_TWO, /* the fields `start` and, unless it is marked as absent, `end` */
    STORE_ENUM_MAP,   /* the array `start`, by the ordinals of the array `universe` */
    STORE_ENUM_SET;   /* the bits of the long or longs `start`, by the same */

/* How a map tells its keys apart, and so how one can be found. */
typedef enum KeyRule {
    KEYS_BY_EQUALS,
    KEYS_BY_SPREAD_HASH, /* by equals, and each lies in `table` where HashMap would put it */
    KEYS_BY_IDENTITY,
    KEYS_BY_COMPARATOR, /* by the field `comparator`, or else by their natural order */
    KEYS_BY_TREE,       /* the same, in a STORE_TREE */
} KeyRule;

typedef struct StoreLayout {
    const char *class; /* within java/util/ */
    CollectionShape shape;
    const Structure *structure;
    /* Fields of the collection. */
    const char *start;
    const char *size;       /* an int or an AtomicInteger */
    const char *size_cells; /* an array of further counts, to add to `size` */
    const char *end;
    const char *head;
    const char *tail;
    const char *universe;
    const char *null_marker; /* a static field, whose object is stored in place of null */
    /* Fields of a node. */
    const char *key;
    const char *value;
    const char *next;
    const char *previous;
    const char *is_data;
    KeyRule keys;
} StoreLayout;

typedef enum ViewPart { VIEW_WHOLE, VIEW_KEYS, VIEW_VALUES } ViewPart;

typedef struct ViewLayout {
    const char *class;
    CollectionShape shape; /* but a view of entries is always a map */
    const char *inner;     /* the field with the collection that it shows */
    ViewPart part;
    bool is_reversed;
    const char *reversed_if; /* a boolean field */
    /* A sublist has `offset` and `size`. It is valid while this field of its own... */
    bool is_sublist;
    const char *version;
    const char *inner_version; /* ...equals this one of the inner list. */
    /* A submap has `lo`, `hi`, `loInclusive` and `hiInclusive`. An end is open if its field here
       is true, or without such a field, if its key is null. */
    bool is_submap;
    const char *low_is_open;
    const char *high_is_open;
} ViewLayout;

/* The row that applies to exactly this class, whose name within java/util/ is given; or NULL. */
const StoreLayout *layouts_find_store(Evaluation *evaluation, HostClass *class, const char *name);
const ViewLayout *layouts_find_view(Evaluation *evaluation, HostClass *class, const char *name);

HostValue store_field(const Walk *walk, const char *name);
int64_t store_size(const Walk *walk);
/* The one chain of a hash table. */
void store_walk_bucket(Walk *walk, HostValue table, int64_t index);

/* Whether keys like this one can be ordered without running code. */
bool keys_are_comparable(Evaluation *evaluation, HostValue key);
bool keys_have_comparator(Evaluation *evaluation, const Collection *map);
/* Negative if the key lies below the collection's range, positive if above, and else 0. */
int keys_place_in_range(Evaluation *evaluation, const Collection *collection, HostValue key);
