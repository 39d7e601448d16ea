/* The history of a recorded run, as Vitro offers it: where it stands, how to move in it, and what
   it holds. A *time* is the text that names one of its moments. */
#pragma once

#include "debugger/mirror/debuggee.h"

typedef struct HistoryPosition {
    const char *time;
    ObjectHandle thread; /* whose turn it is; or zero */
    bool is_live;        /* the program is still being recorded */
    bool is_start;
    bool is_end;
    bool is_changed; /* by a call or an assignment, which the next move drops */
} HistoryPosition;

typedef struct PastEvent {
    const char *time;
    JdwpEvent event;
} PastEvent;

typedef VECTOR(PastEvent) PastEvents;

typedef struct PastLine {
    const char *time; /* of the write that began it */
    bool is_error;
    const char *text; /* without its line end; a NUL is as in modified UTF-8 */
} PastLine;

typedef VECTOR(PastLine) PastLines;

/* Sets `has_history`, and the direction to forward. */
void history_probe(Debuggee *debuggee);
HistoryPosition history_position(Debuggee *debuggee);
/* For the next resume. */
void history_set_direction(Debuggee *debuggee, bool is_backward);
/* These move at once, and report no event. `time` may also be "start" or "end". */
void history_go_to(Debuggee *debuggee, const char *time);
void history_go_to_origin(Debuggee *debuggee, ObjectHandle object);
/* False for an object that is yet to be made, or has been collected. */
bool history_has_object(Debuggee *debuggee, ObjectHandle object);
/* Going there arrives at the next instruction. */
const char *time_just_after(const char *time);

/* Appends what the request would report over the whole history, up to `limit` hits, and returns how
   many hits there are. */
int64_t history_survey(Debuggee *debuggee, int32_t request, int32_t limit, PastEvents *events);
void past_events_sort(PastEvents *events);
/* What the program has printed over the whole history. */
PastLines history_output(Debuggee *debuggee);
