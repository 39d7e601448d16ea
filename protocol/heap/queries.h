/* The queries on a whole heap, for any target. Each opens the target's graph for itself, reports
   progress, and can be cancelled. Results follow the rules of target.h. One that asks about the
   mark fails with NOT_FOUND if there is none. */
#pragma once

#include "protocol/heap/graph.h"

/* ---- Counting: census.c ---- */

typedef struct HeapFilter {
    JdwpSpace spaces;
    bool live_only;   /* leave out unreachable objects, without collecting them */
    bool counts_weak; /* as in standard JDWP, any kind of reference reaches; else strong and soft */
    bool new_only;    /* leave out those that existed at the mark */
    JdwpId class_id;  /* exactly this class; 0 for any */
} HeapFilter;

typedef struct ClassTally {
    JdwpId class_id;
    TargetTally tally;
} ClassTally;

typedef VECTOR(ClassTally) HeapHistogram;

typedef struct HeapPage {
    uint64_t total; /* of all that match */
    TargetValues objects;
} HeapPage;

/* The young generation by age. */
JdwpError query_ages(TargetCall *call, bool live_only, TargetTally out[TARGET_AGES]);
/* In any order, without the classes that have no instance. */
JdwpError query_histogram(TargetCall *call, HeapFilter filter, HeapHistogram *out);
JdwpError query_objects(TargetCall *call, HeapFilter filter, uint64_t skip, uint64_t limit,
                        HeapPage *out);
/* The classes whose reachable instances have changed since the mark. */
JdwpError query_diff(TargetCall *call, ClassGrowths *out);
/* Takes the counts of a new mark, into an arena that outlasts the call. */
JdwpError query_mark(ObjectGraph *graph, Arena *arena, GraphMark *out);

/* ---- Why one object is alive: paths.c ---- */

/* `via` is what graph_place_name gives. */
typedef struct HeapLink {
    JdwpValue object;
    const char *via;
} HeapLink;

typedef struct HeapReferrers {
    VECTOR(TargetRoot) roots;
    VECTOR(HeapLink) objects; /* `via` is where that object holds the reference */
} HeapReferrers;

typedef struct HeapPath {
    TargetRoot root;
    VECTOR(HeapLink) links; /* from the root down; `via` is how that object is reached */
} HeapPath;

/* Reachable referrers only, and at most `limit` of each kind. An object is listed for each of its
   references. In standard JDWP it is listed once, and there are no roots: a static field's referrer
   is its class. */
JdwpError query_referrers(TargetCall *call, JdwpId object, uint64_t limit, bool as_standard,
                          HeapReferrers *out);
/* The shortest strong path. An unreachable object's has ROOT_NONE and no links. */
JdwpError query_path(TargetCall *call, JdwpId object, HeapPath *out);

/* ---- Retained sizes: holders.c ---- */

/* An object retains itself, and all that would die with it. */
typedef struct HeapHolder {
    uint32_t depth;  /* 0 for a direct holding; else it is the largest of the row before */
    HeapLink link;   /* `via` is "" unless its holder refers to it directly */
    TargetRoot root; /* ROOT_NONE unless it has no holder, and a root refers to it */
    TargetTally retained;
} HeapHolder;

typedef struct HeapHolders {
    TargetTally retained; /* nothing, if the object is not strongly reachable */
    uint64_t holdings;    /* how many direct ones there are */
    VECTOR(HeapHolder) rows;
} HeapHolders;

/* What an object retains, and its `limit` largest holdings. Object 0 stands for all roots. */
JdwpError query_holders(TargetCall *call, JdwpId object, uint32_t limit, HeapHolders *out);

/* ---- Objects grouped by their path from a root: leak.c ---- */

typedef struct RouteStep {
    const char *via;      /* "*" for any index; "" in the first step */
    const char *repeated; /* "", or a field that leads on to more objects of this step */
    JdwpValue example;
    int64_t count;
    int64_t new_count; /* of those, how many came after the mark */
} RouteStep;

/* A path that many objects share. */
typedef struct HeapRoute {
    const char *name; /* of a leak: the field, or else the root, that holds it */
    TargetTally amount;
    TargetRoot root;
    VECTOR(RouteStep) steps;
} HeapRoute;

typedef struct HeapRoutes {
    bool has_mark;
    TargetTally total;
    uint64_t count;            /* of all routes */
    VECTOR(HeapRoute) largest; /* at most `limit`, most bytes first */
} HeapRoutes;

/* The strongly reachable objects of a class, or of any if it is 0, by their path. */
JdwpError query_routes(TargetCall *call, JdwpId class_id, bool new_only, uint32_t limit,
                       HeapRoutes *out);
/* The fields that hold the growth since the mark, or without a mark the whole heap. */
JdwpError query_leaks(TargetCall *call, uint32_t limit, HeapRoutes *out);

/* ---- export.c ---- */

/* Writes HPROF. The target's frames must be readable. The tally is the objects written and the
   file's size. */
JdwpError query_export(TargetCall *call, const char *path, bool live_only, TargetTally *out);
