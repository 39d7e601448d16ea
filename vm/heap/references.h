/* Soft, weak, final and phantom references. While a collector traces, it sets aside the references
   whose referents it might drop. It then has them settled here, strongest first. The cleared ones
   go on the pending list, from which the library's Reference Handler takes them. */
#pragma once

#include "vm/heap/heap.h"

/* What settling needs from the collector. */
typedef struct Tracer {
    /* Where the object now is, or NULL if the trace has not reached it. */
    Object *(*survivor)(Object *object);
    /* Traces from the object, to the end, and returns where it now is. */
    Object *(*revive)(Object *object);
    /* Visits the weak root cells that the collection may have to clear. */
    void (*visit_cells)(unsigned kinds, RootVisitor *visitor);
    bool is_full;
} Tracer;

typedef enum SoftPolicy { SOFT_KEEP_ALL, SOFT_KEEP_RECENT, SOFT_CLEAR_ALL } SoftPolicy;

void references_initialize(void);

void references_begin(SoftPolicy policy);
/* For a reference whose referent is not null. False when the referent must be traced as strong. */
bool references_set_aside(Object *reference);
/* Also clears the weak root cells. */
void references_settle(const Tracer *tracer);
/* Once the heap is whole again. */
void references_end(void);

/* For clearing.h. It wakes nobody. */
void references_make_pending(Object *reference);
bool references_are_pending(void);
/* The caller is outside. */
void references_await_pending(void);
Object *references_take_pending(void);
