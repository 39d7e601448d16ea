/* A value's children by its content, a page at a time: for a client that shows values as a tree.
   The named ones come first and are few; the indexed ones may be millions. No code runs. These
   fail if the object cannot be read. With `raw`, an object's children are just its fields. */
#pragma once

#include "debugger/values/value.h"

typedef struct ValueChild {
    const char *name; /* "total", "[3]", or for a map's entry the key's text in brackets */
    Datum value;
    const char *declared; /* a descriptor, or NULL */
    Datum key;            /* of a map's entry; else its type is 0 */
    /* Where it can be written: a field of the parent, or an element of this array; or neither. */
    const FieldMirror *field;
    ObjectHandle array;
    uint32_t index;
} ValueChild;

typedef VECTOR(ValueChild) ValueChildren;

typedef struct ChildCounts {
    int64_t named;
    int64_t indexed;
    bool is_larger; /* counting was broken off at `indexed` */
} ChildCounts;

/* A collection that keeps no count is counted no further than `most_counted`. */
ChildCounts value_count_children(Debuggee *debuggee, Datum value, bool raw, size_t most_counted);
ValueChildren value_named_children(Debuggee *debuggee, Datum value, bool raw);
/* At most `count`, from `start` on. The time does not depend on `start` if the elements lie in an
   array; a hash table, a tree or a chain is walked from its beginning. What it takes to show the
   children is fetched with them. */
ValueChildren value_indexed_children(Debuggee *debuggee, Datum value, bool raw, int64_t start,
                                     size_t count);
