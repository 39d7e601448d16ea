/* What the current JVM reports, and the suspensions that come with it. running.h drives this. */
#pragma once

#include "debugger/control/running.h"

/* What a wait for input attends to, besides the current JVM, the program's output and signals. */
typedef struct PollSet {
    int descriptor;    /* ends the wait once it is readable; or -1 */
    uint64_t deadline; /* on the monotonic clock; or zero */
    bool program_has_keyboard;
    bool hears_all_jvms; /* parked ones and new ones; a new one becomes current */
} PollSet;

/* The sooner of two times on the monotonic clock, of which zero means never. */
static inline uint64_t sooner(uint64_t a, uint64_t b) {
    return a && b ? SMALLER(a, b) : a + b;
}

/* Returns after anything has happened. */
void events_await_input(Session *session, const PollSet *wanted);
/* Deals with the oldest set of events, and fills in `stop` if it stops the JVM. False if there is
   none. While the user attends to the thread `focus` (or zero), another that stops is only held. */
bool events_take_next(Session *session, ObjectHandle focus, Stop *stop);
/* These take and give back vdb's own suspension of the JVM. */
void events_suspend(Session *session);
void events_resume(Session *session);
/* The InputWaiter of the session's debuggee. */
void events_attend(void *context, ObjectHandle caller, uint64_t deadline);
/* Takes a stop that arose while the program stood still, as a promotion does under `gc`. */
Stop events_take_promotions(Session *session);
void events_discard(Session *session);
