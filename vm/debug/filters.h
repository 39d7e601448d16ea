/* Turns a request's modifiers into filters, and tests occurrences against them. */
#pragma once

#include "protocol/support/moment.h"
#include "vm/debug/request.h"
#include "vm/threads/walker.h"

/* When and where an access was made. It is reported only afterwards. */
typedef struct AccessTime {
    Moment moment;
    int32_t bci; /* in the innermost frame; -1 if a native has made it */
} AccessTime;

/* Something that has happened on a thread. Only what its kind of event reports is set. */
typedef struct Occurrence {
    Thread *thread;
    FrameCursor frame; /* the innermost; with no `method` when there is none */
    Class *class;      /* what class filters test; may be NULL */
    Field *field;
    Handle object; /* the field's, the monitor or the exception */
    union {
        const char *signature; /* in place of `class`, of one that has been unloaded */
        struct {
            Value value; /* these two hold a reference as a handle */
            Value old_value;
        };
        struct {
            int64_t amount;
            int64_t second_amount;
        };
        struct {
            Body *catcher; /* found on demand by occurrence_find_catch; NULL when uncaught */
            int32_t handler;
            bool knows_catch;
        };
    };
    const AccessTime *access; /* of a WATCH whose hits are noted */
    int32_t number;
    uint8_t flag;
    Type type; /* of the values */
    bool is_throw;
} Occurrence;

/* Starts an occurrence at the thread's innermost frame. */
void occurrence_begin(Occurrence *occurrence, Thread *thread);
/* May load the classes of catch clauses. */
void occurrence_find_catch(Occurrence *occurrence);

/* Needs the debugger's lock. Objects can move. */
JdwpError filter_prepare(TargetCall *call, Request *request, const JdwpModifier *modifier,
                         Filter *filter);

/* Adds the requests that the occurrence passes to `matches`. Takes no lock, and collects only when
   an expression calls a method or a catch class has to be loaded. */
void filters_match(Request *request, Occurrence *occurrence, Matches *matches);
void filters_match_all(SharedRequests *requests, JdwpEventKind kind, Occurrence *occurrence,
                       Matches *matches);
/* Whether the class filters leave any chance to an occurrence in this class. */
bool filters_admit_class(const Request *request, Class *class);
/* Whether an exception that will be caught could pass, be counted or be evaluated. */
bool filters_admit_caught(const Request *request);
