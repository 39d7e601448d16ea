/* A dump in memory. What is here is consistent, however the file ended: every class, method and
   field that is named is present, and only objects may be missing. */
#pragma once

#include "protocol/dump/format.h"
#include "protocol/support/sparse.h"

typedef struct DumpClass DumpClass;

typedef struct DumpField {
    TargetMember member;
    DumpClass *owner;
    Type type;
    uint32_t index; /* among an instance's values */
    bool has_value;
    uint64_t value; /* of a static field */
} DumpField;

struct DumpClass {
    JdwpId id;
    TargetClass about;
    DumpClass *super;
    int depth;
    size_t index; /* in the dump's list */
    TargetMembers fields;
    TargetMembers methods;
    DumpField *field_details;      /* beside `fields` */
    uint32_t instance_field_count; /* with the inherited ones */
    Type element_type;             /* 0 unless it is an array class */
    bool has_pool;
    TargetPool pool;
    TargetConstants resolved;
    TargetLayout layout;
};

/* What many objects have in common. */
typedef struct DumpShape {
    DumpClass *class;
    TargetObject outline;
    TargetPlacement placement; /* but for the address */
    bool is_dead;
    bool is_new; /* since the mark */
} DumpShape;

typedef struct DumpObject {
    JdwpId id;
    const DumpShape *shape;
    uint64_t address;
    /* NULL if it was left out. A field or a reference takes 8 bytes, and a primitive element its
       own size. The end of a large array may be left out alone. */
    char *content;
    uint32_t value_count;
    uint32_t index; /* in the dump's list */
} DumpObject;

/* What many frames have in common. */
typedef struct DumpSite {
    TargetFrame frame; /* whose address is the step from the frame before */
    const char *slot_tags;
    const char *operand_tags;
    VECTOR(Type) types;  /* of the values that its frames store */
    size_t first_column; /* theirs, among all of the stretch's */
} DumpSite;

typedef struct DumpFrame {
    const DumpSite *site;
    uint64_t address;
    const uint64_t *values; /* those that dump_stored_type says are stored */
} DumpFrame;

/* Consecutive frames, packed as in a record. */
typedef struct DumpStretch {
    uint32_t first; /* its depth */
    uint32_t count;
    uint64_t address_before;
    DumpSite *sites;
    size_t site_count;
    size_t column_count;
    const char *packed;
} DumpStretch;

typedef struct UnpackedFrames {
    const DumpStretch *stretch;
    DumpFrame *frames;
    Arena arena;
} UnpackedFrames;

typedef struct DumpThread {
    TargetThread about;
    TargetThreadMonitors monitors; /* whose values get their tags when they are asked for */
    VECTOR(DumpStretch) stretches;
    uint32_t depth;
    uint64_t last_address;
} DumpThread;

typedef struct DumpModule {
    JdwpBytes name;
    JdwpId loader;
} DumpModule;

typedef struct DumpRoot {
    JdwpId object;
    TargetRoot about;
} DumpRoot;

/* A reference that no field shows. */
typedef struct DumpEdge {
    JdwpId target;
    GraphPlace place;
} DumpEdge;

typedef VECTOR(DumpEdge) DumpEdges;

typedef struct Dump {
    Target target;
    Arena arena;
    TargetInfo info;
    bool has_header;
    bool is_complete;
    TargetHeap heap;
    TargetMemory memory;
    VECTOR(DumpClass *) class_list;
    VECTOR(DumpObject *) object_list;
    size_t captured_count; /* of those with content */
    uint64_t object_bytes;
    VECTOR(DumpRoot) roots;
    GraphMark *mark; /* or NULL */
    TargetIds thread_ids;
    TargetVirtualThreads virtual_threads;
    TargetIds module_ids;
    TargetGroup top_groups;
    UnpackedFrames unpacked;
    /* By id. */
    Table classes;              /* DumpClass */
    Table fields;               /* DumpField */
    Table methods;              /* TargetMethod */
    Table loaders;              /* TargetIds */
    Table modules;              /* DumpModule */
    Table groups;               /* TargetGroup */
    Table threads;              /* DumpThread */
    Table monitors;             /* TargetMonitor */
    Table hidden_edges;         /* DumpEdges */
    SparseArray object_numbers; /* the place in `object_list`, counted from 1 */
} Dump;

static inline Dump *dump_of(const TargetCall *call) {
    return (Dump *)call->target;
}

static inline void *dump_find(const Table *table, JdwpId id) {
    return id ? table_get(table, id) : NULL;
}

static inline DumpObject *dump_object(const Dump *dump, JdwpId id) {
    uint32_t number = sparse_get(&dump->object_numbers, id);
    return number ? dump->object_list.items[number - 1] : NULL;
}

/* The thread has these frames. A DumpFrame lasts until the next is asked for. */
const DumpFrame *dump_frame(Dump *dump, const DumpThread *thread, uint32_t depth);
void dump_frame_sites(const DumpThread *thread, uint32_t first, uint32_t count, Arena *arena,
                      TargetSites *sites, uint32_t *site_of);

/* With the tag that the object's record gives it. */
JdwpValue dump_reference(const Dump *dump, JdwpId id);
JdwpValue dump_element(const Dump *dump, const DumpObject *array, uint32_t index);

extern const TargetOperations dump_operations;

JdwpError dump_open_heap(TargetCall *call, ObjectGraph **out);
