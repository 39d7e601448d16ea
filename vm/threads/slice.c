/* Time slices. They are counted in ticks, so they need no timer and a seed can repeat them.

   A preemption is two events. The first, at a tick, says how many instructions are still to run;
   the second is the switch. Compiled code stops only at ticks, and switching there alone would hide
   every race within a stretch of straight code. */
#include "vm/outside/clock.h"
#include "vm/outside/events.h"
#include "vm/threads/turn_parts.h"

/* A few milliseconds of compiled code. Each preemption costs a deoptimisation and two wake-ups. */
enum { SLICE_TICKS = 1 << 20 };

static void end_slice(UNUSED Thread *thread) {
    if (token_is_wanted()) {
        record_value(EVENT_PREEMPTION, 0);
        clock_count_down(0, turn_preempt);
    }
}

void slice_limit(void) {
    if (!clock_alarm_is_set(ALARM_SLICE)) {
        clock_set_alarm_at_tick(ALARM_SLICE, clock_now() + SLICE_TICKS, end_slice);
    }
}

void slice_begin(UNUSED Thread *thread) {
    clock_clear_alarm(ALARM_SLICE);
    if (token_is_wanted()) {
        slice_limit();
    }
}

void turn_replay_preemption(UNUSED Thread *thread) {
    clock_count_down((unsigned)replay_value(EVENT_PREEMPTION), turn_preempt);
}
