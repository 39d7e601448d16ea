/* What the clock of outside/clock.h needs to know about threads. Nothing here collects. */
#pragma once

#include "vm/outside/clock.h"
#include "vm/threads/thread.h"

/* Until the matching resume, the Java code that the thread runs takes no time and hears no alarm.
   Calls nest. Besides atomic methods, this is for what a debugger runs, such as a condition. Only
   for the thread whose turn it is, and never in a plain run. */
static inline void ticks_pause(Thread *thread) {
    if (!thread->clock_pauses++) {
        clock_set_paused(true);
    }
}

static inline void ticks_resume(Thread *thread) {
    if (!--thread->clock_pauses) {
        clock_set_paused(false);
    }
}

/* The thread has just got its turn. This is the switch's tick. Polls differ between tiers, so a
   Thread.stop that has come meanwhile is delivered before the very next instruction. */
static inline void ticks_switch(const Thread *thread) {
    clock_tick_for_switch();
    clock_set_paused(thread->clock_pauses);
    if (UNLIKELY(thread->requests & REQUEST_THROW)) {
        clock_count_down(0, thread_poll_in_java);
    }
}
