/* Lets the program run, and deals with what it reports until there is a reason to stop. */
#pragma once

#include "debugger/control/session.h"
#include "debugger/control/stop.h"

/* Heeds the session's goal, and clears it. */
Stop events_run(Session *session);
/* Stops a program that is running. */
void events_suspend(Session *session);
/* The Attendant of the session's debuggee. */
void events_attend(void *context, ObjectHandle caller);
/* Takes a stop that arose while the program stood still, as a promotion does under `gc`. */
Stop events_take_promotions(Session *session);
void events_discard(Session *session);
