/* Threads that stay stopped while the rest of the program runs: in non-stop mode, and when they
   reach a breakpoint during another thread's step.

   A call needs its thread to be suspended exactly once. So a held thread has a suspension of its
   own only while vdb has none of the whole JVM. */
#pragma once

#include "debugger/control/stop.h"

/* The caller has seen to the suspension. Unless `is_reported`, the stop is kept for later. */
void held_add(Session *session, const Stop *stop, bool is_reported);
bool held_contains(const Session *session, ObjectHandle thread);
/* Lets it run when the others do, and drops any stop of its own. Thread 0 means all whose stops
   have been reported. */
void held_release(Session *session, ObjectHandle thread);
/* Whether any has a stop to report. */
bool held_have_news(const Session *session);
/* Takes the oldest of those. Its thread stays held. */
Stop held_take_news(Session *session);
/* Releases the threads with news whose breakpoints have since been deleted or disabled. */
void held_release_withdrawn(Session *session);

/* For events.c: just after the whole JVM has been suspended, and just before it is resumed. */
void held_drop_suspensions(Session *session);
void held_take_suspensions(Session *session);
void held_discard(Session *session);
