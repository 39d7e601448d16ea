/* Breakpoints, watchpoints and catchpoints. A Breakpoint is what the user asked for, and outlasts
   any one run. Its Sites are the requests by which the present VM carries that out. */
#pragma once

#include "debugger/control/class_watch.h"
#include "debugger/control/spec.h"
#include "debugger/expression/evaluate.h"

/* X(name, what the user calls it, the reason that a stop gives) */
#define BREAKPOINT_KINDS(X)                      \
    X(CODE, "breakpoint", "breakpoint")          \
    X(DPRINTF, "dprintf", "breakpoint")          \
    X(TRACE, "trace", "breakpoint")              \
    X(WRITE, "watchpoint", "watchpoint")         \
    X(READ, "read watchpoint", "watchpoint")     \
    X(ACCESS, "access watchpoint", "watchpoint") \
    X(THROW, "catch throw", "exception")         \
    X(UNCAUGHT, "catch uncaught", "exception")   \
    X(LOAD, "catch load", "load")                \
    X(COLLECTION, "catch gc", "gc")              \
    X(PROMOTION, "catch promote", "promote")

typedef enum BreakpointKind {
#define X(name, title, reason) BREAK_##name,
    BREAKPOINT_KINDS(X)
#undef X
} BreakpointKind;

typedef struct BreakpointSite {
    Breakpoint *owner;
    JdwpEventKind kind;
    CodeLocation location; /* of a breakpoint or dprintf */
    ClassMirror *class;    /* of an exception, or NULL for all */
    FieldMirror *field;
    bool enabled;
    EventRequest request;
    VECTOR(EventRequest) returns; /* of a trace, while it waits for results */
    bool is_compiled;             /* the next three are up to date */
    CompiledExpression condition;
    CompiledExpression format;
    const char *problem; /* why the condition or the format does not compile here */
    bool vm_evaluates;
    int64_t vm_skips;      /* how much of the ignore count the VM was given */
    int64_t skips_counted; /* how much of that has been moved to the hit count */
} BreakpointSite;

/* A method that a breakpoint follows into the subtypes of `class`. */
typedef struct Overridden {
    ClassMirror *class;
    const MethodMirror *method;
} Overridden;

/* A call that a trace has reported, and that has not ended yet as far as is known. */
typedef struct TracedCall {
    BreakpointSite *site;
    ObjectHandle thread;
    uint32_t depth;
} TracedCall;

/* What the VM says of the condition, just before the event in the same set. */
typedef struct Verdict {
    bool held;
    const char *failure; /* or NULL */
} Verdict;

struct Breakpoint {
    Arena arena;
    int number;
    BreakpointKind kind;
    const char *text;       /* what it is on, or "" */
    Spec spec;              /* with no class and no file, it waits for no class */
    const char *field_name; /* of a watchpoint on every instance, or on a static field */
    Lvalue watched;         /* of any other watchpoint; `object` also of a promotion */
    StackFrame frame;       /* where a watchpoint was set, with `index` counted from the bottom */
    const char *condition;  /* or NULL */
    const char *format;
    WordList commands;
    size_t thread; /* a number, or 0 for any */
    bool enabled;
    bool temporary;
    bool is_elsewhere; /* it is on a value in another JVM, and only listed in this one */
    bool ever_resolved;
    const char *complaint; /* the last reason given for not resolving */
    Verdict verdict;
    int64_t hits;
    int64_t ignore_count;
    VECTOR(BreakpointSite *) sites;
    VECTOR(ClassWaiter *) waiters; /* for classes by name, by source file or by supertype */
    VECTOR(Overridden) overridden;
};

typedef struct ChangingClass {
    ClassMirror *class;
    ObjectHandle thread; /* that changes it */
} ChangingClass;

/* How vdb hears of agents' changes to classes; see agents.h. */
typedef struct AgentWatch {
    EventRequest announcement;  /* Vitro's event, or else the loading of the agents' interface */
    VECTOR(EventRequest) calls; /* on other VMs: before and after the native calls in that */
    VECTOR(ChangingClass) changing; /* between the two */
} AgentWatch;

typedef struct Breakpoints {
    VECTOR(Breakpoint *) list; /* in order of number */
    int last_number;
    Breakpoint *hidden; /* where `until` is going, or NULL */
    Table sites;        /* by request id */
    ClassWatches class_watches;
    AgentWatch agents;
    VECTOR(TracedCall) traced_calls; /* each thread's are in the order of their depth */
    EventRequest last_moment; /* holds a dying VM while the hits that it skipped are counted */
} Breakpoints;

const char *breakpoint_title(const Breakpoint *breakpoint);
const char *breakpoint_reason(const Breakpoint *breakpoint);
bool breakpoint_is_in_code(const Breakpoint *breakpoint);
bool breakpoint_is_watch(const Breakpoint *breakpoint);
bool breakpoint_only_prints(const Breakpoint *breakpoint);
/* On an object, an element or a local, so that it ends with the run. */
bool breakpoint_is_on_one_value(const Breakpoint *breakpoint);

/* Copies the wish, gives it a number and puts it into effect; or fails, and changes nothing. */
Breakpoint *breakpoint_add(Session *session, const Breakpoint *wish);
void breakpoint_delete(Session *session, Breakpoint *breakpoint);
/* Its number is 0. In its `frame`'s method, it counts only up to the depth in `frame.index`. */
Breakpoint *breakpoint_add_hidden(Session *session, const Spec *place);
void breakpoint_delete_hidden(Session *session);
/* NULL when there is none. */
Breakpoint *breakpoint_numbered(const Session *session, int64_t number);
/* NULL removes the condition. A faulty one fails, and the old one stays. */
void breakpoint_set_condition(Session *session, Breakpoint *breakpoint, const char *condition);
void breakpoint_set_ignore_count(Session *session, Breakpoint *breakpoint, int64_t count);
void breakpoint_set_commands(Breakpoint *breakpoint, WordList commands);
void breakpoints_free(Session *session);

/* Sets the requests that are missing. The others stay, so no hit is lost while the program runs. */
void breakpoint_arm(Session *session, Breakpoint *breakpoint);
/* Sets them all afresh, after a change to the breakpoint. */
void breakpoint_rearm(Session *session, Breakpoint *breakpoint);
void breakpoint_disarm(Session *session, Breakpoint *breakpoint);
/* The modifiers that name what a watchpoint is on: the field, or with NULL an element or local. */
void watch_add_subject(const Breakpoint *breakpoint, const FieldMirror *field,
                       ModifierList *modifiers);
/* Count its skipped hits first. */
void site_disarm(Session *session, BreakpointSite *site);
/* Moves the hits that the VM has skipped by itself from the ignore count to the hit count. */
void breakpoint_count_skipped(Session *session, Breakpoint *breakpoint);

/* Finds its sites in the loaded classes, and asks to hear of further classes. */
void breakpoint_install(Session *session, Breakpoint *breakpoint);
void breakpoint_uninstall(Session *session, Breakpoint *breakpoint);
void breakpoint_meet_class(Session *session, Breakpoint *breakpoint, ClassMirror *class);
/* Finds its places in the class again, after an agent has changed that. `standing` is where the
 * threads' innermost frames are, if the VM has kept its requests. */
void breakpoint_follow_class(Session *session, Breakpoint *breakpoint, ClassMirror *class,
                             LocationList standing);
/* For a VM that has just connected or had classes redefined, and for one that is gone. */
void breakpoints_install(Session *session);
void breakpoints_forget_program(Session *session);
/* For classes that have been loaded without an event. */
void breakpoints_find_new_sites(Session *session);
/* Makes the current JVM's list like that of another, in which the user may have changed it. */
void breakpoints_follow(Session *session, const Breakpoints *model);
