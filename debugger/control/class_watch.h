/* Requests to hear of the classes that match a pattern. All the breakpoints that wait for the same
   classes share one, so loading a class costs the VM no more for a thousand than for one. */
#pragma once

#include <sys/queue.h>

#include "debugger/control/request.h"

typedef struct Breakpoint Breakpoint;
typedef struct ClassWatch ClassWatch;

typedef struct ClassWaiter {
    Breakpoint *breakpoint;
    ClassWatch *watch; /* NULL if it is not waiting */
    TAILQ_ENTRY(ClassWaiter) link;
} ClassWaiter;

struct ClassWatch {
    JdwpModifierKind kind;
    char *pattern;
    EventRequest request;
    TAILQ_HEAD(, ClassWaiter) waiters; /* never empty */
};

typedef struct ClassWatches {
    Table by_pattern;
    Table by_request;
} ClassWatches;

/* The filter is a pattern for names or source files, or a supertype. */
void class_watch_join(ClassWatches *all, Debuggee *debuggee, ClassWaiter *waiter,
                      JdwpModifier filter);
/* `debuggee` is NULL if it has gone. */
void class_watch_leave(ClassWatches *all, Debuggee *debuggee, ClassWaiter *waiter);
/* The first waiter for the events of this request, or NULL. */
ClassWaiter *class_watch_waiters(const ClassWatches *all, int32_t request);
void class_watches_free(ClassWatches *all);
