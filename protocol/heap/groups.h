/* The strongly reachable objects, grouped by their shortest path from a root: by the fields and
   the classes along it, whatever the indexes. Groups form a tree, in which a recursive structure,
   such as a linked list, is folded into the group where it starts. Static fields are searched
   before frames, so an object's group does not depend on where the threads happen to stand. */
#pragma once

#include "protocol/heap/graph.h"

#define NO_GROUP UINT32_MAX

typedef struct PathGroup {
    uint32_t parent;     /* a lower index, or NO_GROUP for the one object of a root */
    GraphPlace place;    /* in the parent's objects; 0 for any index */
    uint32_t kind;       /* what its objects have in common; see groups.c */
    GraphObject example; /* a new one, if it has any */
    GraphNode first;     /* the first of them that the search came to */
    bool is_array;
    bool is_container;  /* its objects are collections, or parts of them */
    bool is_named;      /* `place` is a field that means something to the program, or a root */
    uint32_t fold_from; /* NO_GROUP, or a group whose `fold_place` leads back into this one */
    GraphPlace fold_place;
    TargetTally all;
    TargetTally fresh; /* those that came after the mark */
    TargetTally held;  /* `all`, with the groups below it */
} PathGroup;

typedef VECTOR(PathGroup) PathGroups;

typedef struct Grouping {
    const uint64_t *marked; /* NULL if every object counts as fresh */
    /* Outside containers, old and fresh objects get groups of their own. */
    bool separates_fresh;
} Grouping;

/* Goes through the heap once. The caller frees the list, also after a failure. */
JdwpError groups_find(ObjectGraph *graph, Grouping grouping, PathGroups *out);

/* The named groups of one field, together. */
typedef struct FieldGroups {
    const char *name; /* "a.B.cache", or the description of a root that is no field */
    TargetTally held;
    VECTOR(uint32_t) members;
} FieldGroups;

typedef struct FieldIndex {
    Arena *arena;
    Table by_name;
    VECTOR(FieldGroups *) fields;
} FieldIndex;

/* The caller frees `by_name`. */
FieldIndex groups_index_fields(ObjectGraph *graph, const PathGroups *groups);
/* NULL if no group has that name. */
FieldGroups *groups_find_field(const FieldIndex *index, const char *name);

/* Fills in the mark's `total` and `fields`. */
JdwpError groups_tally_fields(ObjectGraph *graph, Arena *arena, GraphMark *mark);
