/* The JDK's collections, read from their fields, so that no code runs and a dump will do. One
   whose layout is not understood has SHAPE_NONE, and never a wrong content. */
#pragma once

#include "protocol/expression/host.h"

typedef enum CollectionShape {
    SHAPE_NONE, /* not a collection that is known here */
    SHAPE_LIST,
    SHAPE_BAG, /* a set, a queue or a map's view: elements without indexes */
    SHAPE_MAP, /* a map's entry set too */
} CollectionShape;

/* One end of a sorted map's range. */
typedef struct KeyBound {
    bool is_set;
    bool is_inclusive;
    HostValue key;
} KeyBound;

typedef struct Collection {
    CollectionShape shape;
    /* No subclass is involved, whose methods might give other answers than the fields do. */
    bool exact;
    int64_t size;
    bool is_larger; /* counting was broken off at `size` */
    /* The rest is private: where the elements are, behind any views, and which of them show. */
    const struct StoreLayout *layout;
    HostValue store;
    HostClass *store_class;
    bool values_only;
    bool is_reversed;
    /* How many elements a sublist leaves out at the store's start, and at its end. */
    int64_t offset;
    int64_t trailing;
    KeyBound low;
    KeyBound high;
} Collection;

/* Returns whether to go on. Outside a map, the element is `key`. */
typedef bool CollectionVisitor(void *context, HostValue key, HostValue value);

Collection collection_open(Evaluation *evaluation, HostValue object);
/* One that keeps no count is counted no further than one past `most_counted`. */
Collection collection_glance(Evaluation *evaluation, HostValue object, int64_t most_counted);
/* In the order of the collection's iterator, where that is defined, from the element `first` on.
   That takes constant time if the elements lie in an array. */
void collection_walk(Evaluation *evaluation, const Collection *collection, int64_t first,
                     CollectionVisitor *visit, void *context);
/* Fails if the index is out of bounds. */
HostValue collection_element(Evaluation *evaluation, const Collection *collection, int64_t index);

typedef enum KeySearch {
    KEY_FOUND,
    KEY_ABSENT,
    KEY_UNDECIDED, /* only the program's equals or comparator can tell */
} KeySearch;

/* A primitive key stands for its box. */
KeySearch collection_find(Evaluation *evaluation, const Collection *map, HostValue key,
                          HostValue *value);
