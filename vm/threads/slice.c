/* Time slices. They are counted in ticks, so they need no timer and a seed can repeat them. The
   alarm is set only while another thread could run, so a lone one is never deoptimised.

   A preemption is two events. The first belongs to a tick, and says how many of that tick's
   instructions run before the switch, which is the second. Compiled code stops only at ticks, and
   switching there alone would hide every race within a stretch of straight code. So chaos *walks*
   through a tick's instructions, and may switch before any of them. */
#include "vm/outside/clock.h"
#include "vm/outside/events.h"
#include "vm/threads/chaos.h"
#include "vm/threads/schedule.h"

/* A few milliseconds of compiled code. Each preemption costs a deoptimisation and two wake-ups. */
enum { SLICE_TICKS = 1 << 20 };

/* A thread can fill the heap with finalizable garbage in one whole slice. The Reference Handler
   needs a turn first, and then the threads that it wakes. */
enum { SHORT_SLICE_TICKS = 256, SHORT_SLICES = 2 };

static uint64_t slice_end;
static int contenders; /* threads that wait to enter a monitor */

static struct {
    uint64_t tick;
    uint64_t events; /* a replay finds a preemption only if no event of its tick comes before it */
    unsigned instructions;
} walk;

static void preempt(Thread *thread, unsigned instructions) {
    record_value(EVENT_PREEMPTION, instructions);
    turn_preempt(thread);
}

void turn_replay_preemption(UNUSED Thread *thread) {
    clock_count_down((unsigned)replay_value(EVENT_PREEMPTION), turn_preempt);
}

static void end_slice(Thread *thread) {
    Turn *turn = thread->platform->turn;
    if (token_is_wanted()) {
        turn->short_slices -= turn->short_slices > 0;
        preempt(thread, 0);
    }
}

static bool chaos_has_a_choice(void) {
    return contenders || token_is_wanted() || token_is_expected_back();
}

static void step(Thread *thread) {
    if (clock_now() != walk.tick || record_count() != walk.events) {
        return;
    }
    if (clock_now() >= slice_end || chaos_preempts_here(thread)) {
        chaos_starve(thread->platform->turn);
        preempt(thread, walk.instructions);
    } else {
        walk.instructions++;
        clock_count_down(1, step);
    }
}

static void set_alarm(Thread *thread, uint64_t least_gap);

static void begin_walk(Thread *thread) {
    if (chaos_has_a_choice()) {
        set_alarm(thread, 0);
        walk = (typeof(walk)){.tick = clock_now(), .events = record_count()};
        step(thread);
    }
}

static void set_alarm(Thread *thread, uint64_t least_gap) {
    if (clock_alarm_is_set(ALARM_SLICE)) {
        return;
    }
    if (schedule_is_chaotic()) {
        uint64_t gap = SMALLER(chaos_next_walk(thread->platform->turn), (uint64_t)SLICE_TICKS);
        clock_set_alarm_at_tick(ALARM_SLICE, clock_now() + least_gap + gap, begin_walk);
    } else {
        uint64_t length = thread->platform->turn->short_slices ? SHORT_SLICE_TICKS : SLICE_TICKS;
        clock_set_alarm_at_tick(ALARM_SLICE, clock_now() + length, end_slice);
    }
}

void slice_limit(Thread *thread) {
    set_alarm(thread, CLOCK_MARGIN);
}

void slice_share(Thread *thread, bool with_new_thread) {
    uint64_t least_gap = 0;
    if (schedule_is_chaotic() && chaos_gives_way(with_new_thread)) {
        slice_end = clock_now();
    }
    if (schedule_is_chaotic() && chaos_starts_afresh(thread->platform->turn, with_new_thread)) {
        clock_clear_alarm(ALARM_SLICE); /* after a long boot, the next walk may be far off */
        least_gap = contenders && !with_new_thread ? CLOCK_MARGIN : 0; /* see below */
    }
    set_alarm(thread, least_gap);
}

/* Leaving a monitor wakes one of these, at a place where compiled code could not stop for a near
   alarm. So chaos keeps its alarm set from the moment that there is one. */
void slice_count_contenders(int change) {
    Thread *thread = current_thread;
    if (is_recording() && schedule_is_chaotic() && thread->platform->turn) {
        contenders += change;
        set_alarm(thread, 0);
    }
}

void slice_begin(Thread *thread) {
    clock_clear_alarm(ALARM_SLICE);
    slice_end = clock_now() + SLICE_TICKS;
    if (schedule_is_chaotic() ? chaos_has_a_choice() : token_is_wanted()) {
        set_alarm(thread, 0);
    }
}

void turn_make_way(Thread *thread) {
    if (is_recording() && !thread->service && !schedule_is_chaotic()) {
        thread->platform->turn->short_slices = SHORT_SLICES;
        if (clock_alarm_is_set(ALARM_SLICE)) {
            clock_clear_alarm(ALARM_SLICE);
            slice_limit(thread);
        }
    }
}
