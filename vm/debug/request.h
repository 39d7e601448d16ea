/* Event requests, in the VM's own terms.

   Threads match requests without a lock. So a published request changes only in its atomic members,
   a list is replaced and never edited, and what is removed is freed only at a later safepoint at
   which no thread is among DebugThread's `readers`. */
#pragma once

#include "include/target.h"
#include "protocol/expression/expression.h"
#include "vm/interp/probe.h"

typedef struct ProbeSite ProbeSite;
typedef struct PlacedCondition PlacedCondition;

typedef struct Filter {
    JdwpModifierKind kind;
    _Atomic int64_t remaining; /* COUNT, SKIP */
    Handle object;   /* a weak root: THREAD_ONLY, STEP, LOCAL_ONLY, INSTANCE_ONLY, ELEMENT_ONLY */
    Class *class;    /* CLASS_ONLY, EXCEPTION_ONLY; the holder of `method` or `field` */
    Method *method;  /* LOCATION_ONLY, LOCAL_ONLY */
    JdwpId old_body; /* of a LOCATION_ONLY that is in replaced code; else 0 */
    Field *field;
    int32_t index;       /* an offset, an element, a slot or a step's size */
    int32_t depth;       /* a step's depth, or the height of a local's frame */
    const char *pattern; /* in modified UTF-8 */
    Expression *expression;
    PlacedCondition
        *_Atomic places; /* PLACED_CONDITIONS, whose other members name its home frame */
    uint8_t flag;        /* caught, or the JDWP_ACCESS bits */
    bool uncaught;
    bool is_for_any_frame; /* LOCAL_ONLY: of that method, at that height */
} Filter;

typedef struct Request {
    int32_t id;
    JdwpEventKind kind;
    JdwpSuspendPolicy policy;
    VECTOR(Filter) filters;
    _Atomic bool is_over; /* cleared, or counted out */
    _Atomic bool has_seen_promotion;
    _Atomic uint64_t hits;
    /* Under the lock: */
    bool is_removed;
    bool spreads; /* it has sites in classes that are yet to be loaded */
    VECTOR(ProbeSite *) sites;
    VECTOR(Method *) natives;     /* that it has had probed */
    VECTOR(Handle) named_objects; /* weak roots for the ids in its expressions */
    Arena arena;
} Request;

typedef struct RequestList {
    size_t count;
    Request *items[];
} RequestList;

/* NULL is the empty list. */
typedef RequestList *_Atomic SharedRequests;

#define EACH_REQUEST(request, shared)                                                    \
    for (RequestList *list_ = atomic_load_explicit(shared, memory_order_acquire); list_; \
         list_ = NULL)                                                                   \
        for (Request **next_ = list_->items, *request;                                   \
             next_ < list_->items + list_->count && (request = *next_); next_++)

/* A request that an occurrence has passed, held until it is reported. */
typedef struct Match {
    Request *request;
    char *printed;   /* what its PRINT modifier gave, or NULL */
    char *failure;   /* why an expression could not be evaluated, or NULL */
    bool was_tested; /* by one of its placed conditions */
} Match;

typedef VECTOR(Match) Matches;

/* The first filter of this kind, or NULL. Needs no lock. */
Filter *request_filter(const Request *request, JdwpModifierKind kind);
/* Every request of a kind, except breakpoints, which only their sites list. Needs no lock. */
SharedRequests *requests_of(JdwpEventKind kind);

/* The rest need the debugger's lock. */

void requests_include(SharedRequests *shared, Request *request);
void requests_exclude(SharedRequests *shared, const Request *request);
/* Frees the memory, and deletes the root, once no thread can be looking at them. */
void requests_retire(void *memory, Handle root);

/* Objects can move in these four. When they return, compiled code obeys. */
JdwpError requests_add(TargetCall *call, const TargetRequest *wanted);
void requests_remove(Request *request);
void requests_clear(TargetCall *call, JdwpEventKind kind, int32_t id);
/* With 0, all without exception. */
void requests_clear_all_but(JdwpEventKind kept);

/* Sets debug_interests from what is wanted now. */
void requests_update_interests(void);
/* Has throws reported, if `caught` even those that will be caught, until the requests change. */
void requests_observe_exceptions(bool any, bool caught);

JdwpError requests_hits(TargetCall *call, int32_t id, uint64_t *out);
/* NULL once it has been removed. */
Request *requests_find(int32_t id);
/* Needs no lock. */
bool requests_can_spread(void);
/* Gives a newly prepared or redefined class the sites of the requests that spread. */
void requests_spread_to(Class *class);
/* After a hot swap. A debugger's own ends the class's breakpoints, as JDWP demands. After an
   agent's they hold in each method whose code is the same; in the others, only for the frames that
   go on in the old code, and only if the debugger has asked to hear of the change. */
void requests_on_redefinition(Class *class, bool by_debugger);
/* At a safepoint, before the class is freed. */
void requests_forget_class(Class *class);
void requests_forget_version(const ConstantPool *version);
