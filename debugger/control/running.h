/* Lets the program run until there is a reason to stop.

   vdb has one thread, so a program that runs in the background is attended to only within these
   functions. A front end that takes requests meanwhile, such as the prompt, therefore does all its
   waiting in running_attend, with its own input as the descriptor. For a request that needs the
   VM, it calls running_hold first; the next running_attend lets the program go on. */
#pragma once

#include "debugger/control/session.h"
#include "debugger/control/stop.h"

/* Heeds the session's goal, and clears it. */
Stop events_run(Session *session);
/* The same, for a move of a step by lines that began at `line_start`, unless that has no method. It
   also ends, without reaching its goal, if the thread waits with only skipped code on its stack. */
Stop running_step(Session *session, CodeLocation line_start);

/* As events_run, but it gives up once the descriptor (or -1) is readable, or the monotonic clock
   has reached the deadline (or zero). Then the stop has no reason, and `runs_in_background` is set.
 */
Stop running_attend(Session *session, int descriptor, uint64_t deadline);
/* Stops a program that runs in the background, as Ctrl-C would. If it has already met a reason of
   its own, that is the one given. */
Stop running_pause(Session *session);
/* Stands in for events_run. The program runs from the next running_attend. */
void running_begin_in_background(Session *session);
/* In non-stop mode a stop leaves `others_run` set, and the front end goes on calling
   running_attend. That holds the threads that reach breakpoints, and gives only an interruption or
   the end. */
void running_set_non_stop(Session *session, bool is_non_stop);
/* Suspends it for a moment. Nothing is reported, and no event is lost. */
void running_hold(Session *session);
