/* Moving through a recorded run. Its VM goes backward with the same requests and the same resume
   as forward, so breakpoints, steps and running.h serve both directions. */
#pragma once

#include "debugger/control/session.h"
#include "debugger/control/stop.h"
#include "debugger/mirror/history.h"

/* Fails, and says how to come by one, unless the program has a history. */
Debuggee *travel_debuggee(Session *session);
/* Fails if it has one: `what` would change the way that the run goes on. */
void travel_expect_no_history(Session *session, const char *what);

/* Call this before any move. It sets the direction, and tells the user of changes that are dropped.
   A program that has no history can only go forward. */
void travel_prepare(Session *session, bool is_backward);
/* Takes HISTORY_EDGE. */
void travel_note_edge(Session *session, const JdwpEvent *event, Stop *stop);
/* Prefers a thread that is in the program's code to the one that the stop names. */
void travel_select_at_end(Session *session, Stop *stop);

/* These stop at no breakpoint on the way. `time` may also be "start" or "end". */
Stop travel_to(Session *session, const char *time);
Stop travel_to_origin(Session *session, ObjectHandle object);

/* Appends the messages of a dprintf over the whole history, and returns how many there are. */
int64_t travel_survey_messages(Session *session, Breakpoint *dprintf, PastEvents *messages);
/* The same for the writes to what a watchpoint's wish names. */
int64_t travel_survey_writes(Session *session, const Breakpoint *wish, PastEvents *writes);
