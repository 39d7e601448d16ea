/* Reports what has matched. */
#pragma once

#include "vm/debug/filters.h"

/* Zeroes when the frame has no method. Needs the debugger's lock. */
JdwpLocation events_location(const FrameCursor *frame);

/* Sends the matches as one event set and empties them. If the set suspends the thread, this
   returns once it has been resumed. Objects move, and requests, lists and sites that the caller
   read before may be gone. */
void events_report(Occurrence *occurrence, Matches *matches);
/* Appends a count and the events that events_report would send, and empties the matches. False if
   there are none. Needs the debugger's lock. */
bool events_encode(const Occurrence *occurrence, Matches *matches, Buffer *out);
/* Tells of an agent's hot swap. The caller has suspended the other threads, and holds the lock,
   which this gives up. Returns once the thread has been resumed. */
void events_report_swap(Thread *thread, Class *const *classes, size_t count);
/* Matches every request of the kind, and reports. */
void events_post(Occurrence *occurrence, JdwpEventKind kind);
/* Adds a match that no request asked for. */
void events_add_automatic(Matches *matches, JdwpEventKind kind, JdwpSuspendPolicy policy);
void events_discard(Matches *matches);

/* A thread is about to report the first event of a session, and commands wait for that. */
extern bool events_first_is_due;
