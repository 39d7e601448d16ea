/* Each way of changing turns, for a recording, for a replay and off the record. */
#include "vm/threads/turn.h"

#include <errno.h>

#include "vm/library/thread_fields.h"
#include "vm/outside/events.h"
#include "vm/threads/chaos.h"
#include "vm/threads/hooks.h"
#include "vm/threads/park.h"
#include "vm/threads/ticks.h"
#include "vm/threads/turn_parts.h"
#include "vm/threads/walker.h"

void (*turn_replay_attached)(Thread *thread);

static Thread *_Atomic running_platform;
static void (*when_stuck)(Thread *thread);

static Turn *turn_of(const Thread *thread) {
    return thread->platform->turn;
}

void turn_throw_if_stopped(Thread *thread) {
    if (thread->stop_exception) {
        thread->exception = thread->stop_exception;
        thread->stop_exception = NULL;
    }
}

void turn_begin(Thread *thread) {
    running_platform = thread->platform;
    if (is_recording()) {
        slice_begin(thread); /* first, so that chaos can walk through the switch's own tick */
    }
    ticks_switch(thread);
    if (UNLIKELY(thread->stop_exception)) {
        clock_set_alarm_at_tick(ALARM_STOP, clock_now() + 1, turn_throw_if_stopped);
    }
}

Thread *turn_running(void) {
    const Thread *platform = running_platform;
    return platform ? platform->carrier->running : NULL;
}

/* ---- Starting and ending ---- */

Turn *turn_new(Thread *thread, void (*body)(Thread *thread)) {
    Turn *turn = allocate_zeroed(sizeof *turn);
    *turn = (Turn){.thread = thread,
                   .number = UNNUMBERED,
                   .state = TURN_NEW,
                   .granted = PTHREAD_COND_INITIALIZER,
                   .loan = NO_LOAN,
                   .body = body};
    thread->turn = turn;
    return turn;
}

void turn_attach(Thread *thread) {
    Turn *turn = turn_new(thread, NULL);
    if (is_recording()) {
        turn->state = TURN_AWAY;
        token_take(thread);
    } else {
        follow_admit(turn);
    }
    running_platform = thread;
}

static bool start_recorded(Turn *turn, bool (*start_os_thread)(Thread *thread)) {
    bool is_started = start_os_thread(turn->thread);
    if (is_started) {
        token_admit(turn);
        slice_share(current_thread, true);
    }
    return is_started;
}

bool turn_start(Turn *turn, bool (*start_os_thread)(Thread *thread)) {
    if (RECORDED(EVENT_THREAD_START, !is_recording() || start_recorded(turn, start_os_thread))) {
        if (is_replaying() && !follow_admit(turn)) {
            replay_diverge("there is no room for another thread");
        }
        clock_tick(); /* chaos cannot preempt in what is left of a tick that has had an event */
        return true;
    }
    turn->thread->turn = NULL;
    free(turn);
    return false;
}

void turn_take_first(Thread *thread) {
    token_take(thread);
    turn_await_resumption(thread);
}

void turn_prepare_end(Thread *thread) {
    if (is_recording()) {
        token_forget_thread(thread->turn);
    } else if (is_replaying()) {
        follow_prepare_end();
    } else {
        when_stuck(thread);
    }
    running_platform = NULL;
}

void turn_end(Turn *turn) {
    if (is_recording()) {
        token_end(turn);
    } else {
        follow_end();
    }
}

/* ---- Blocking ---- */

/* Returns whether the deadline has passed. */
static bool block(Thread *thread, uint32_t wakeups, uint64_t deadline) {
    if (is_recording()) {
        chaos_note_block(turn_of(thread));
        token_block(thread, wakeups, deadline);
    } else if (is_replaying()) {
        follow_switch(thread, DEPARTURE_BLOCKED);
    } else if (deadline == NO_DEADLINE ||
               thread_object_status(thread->platform->object) == STATUS_BLOCKED) {
        when_stuck(thread);
    } else {
        return true;
    }
    Turn *turn = turn_of(thread);
    bool timed_out = turn->timed_out;
    turn->timed_out = false;
    return timed_out;
}

/* The watcher would tell the holder too, but not at the same tick in every run. */
void turn_wake(Thread *platform) {
    if (is_recording()) {
        token_wake(platform);
        if (current_thread && current_thread->platform == running_platform) {
            slice_share(current_thread, false);
        }
    }
}

void turn_await_resumption(Thread *thread) {
    while (UNLIKELY(thread->suspended_by_program)) {
        block(thread, *thread_wakeups(thread), NO_DEADLINE);
    }
}

bool turn_block(Thread *thread, uint32_t wakeups, uint64_t deadline) {
    bool timed_out = block(thread, wakeups, deadline);
    turn_await_resumption(thread);
    return !timed_out;
}

void turn_await_outside(Thread *thread, void (*wait)(void *argument), void *argument) {
    if (is_in_replay() && turn_of(thread)) {
        turn_block(thread, 0, NO_DEADLINE);
        return;
    }
    thread_leave(thread, THREAD_BLOCKED);
    if (turn_of(thread)) {
        token_give_up();
        wait(argument);
        token_take(thread);
        turn_await_resumption(thread);
    } else {
        wait(argument);
        thread_enter(thread);
    }
}

/* ---- Letting others run ---- */

void turn_yield(Thread *thread) {
    if (!turn_of(thread)) {
        return;
    }
    clock_tick(); /* so that the event's tick tells which yield it was */
    if (is_recording() && token_is_wanted()) {
        token_offer(thread, DEPARTURE_YIELDED);
    } else if (is_replaying() && follow_next_is(DEPARTURE_YIELDED)) {
        follow_switch(thread, DEPARTURE_YIELDED);
    }
    turn_await_resumption(thread);
}

uint64_t turn_place_digest(Thread *thread) {
    FrameCursor top;
    frame_first(&top, thread);
    return (uint64_t)top.method->name->length << 16 | (uint64_t)top.bci;
}

void turn_preempt(Thread *thread) {
    debug_before_preemption(thread);
    if (is_recording()) {
        token_offer(thread, DEPARTURE_PREEMPTED);
    } else if (is_replaying()) {
        follow_switch(thread, DEPARTURE_PREEMPTED);
    }
    turn_await_resumption(thread);
}

/* ---- Natives ---- */

static Loan exchange_loan(const Thread *thread, Loan loan) {
    Turn *turn = turn_of(thread);
    if (!turn) {
        return NO_LOAN;
    }
    Loan outer = turn->loan;
    turn->loan = loan;
    turn->loans_made++;
    return outer;
}

Loan turn_lend(Thread *thread) {
    return exchange_loan(thread, thread->frame);
}

Loan turn_keep(Thread *thread) {
    return exchange_loan(thread, NO_LOAN);
}

void turn_restore(Thread *thread, Loan outer) {
    exchange_loan(thread, outer);
}

void turn_honour_request(Thread *thread) {
    int native_error = errno;
    if (!is_recording()) {
        thread->requests &= ~REQUEST_TURN; /* this is a fork of the recording */
    } else if (token_reclaim(thread)) {
        turn_await_resumption(thread);
    } else if (turn_of(thread)) {
        slice_limit(thread);
    }
    errno = native_error;
}

void turn_follow_loan(Thread *thread) {
    while (is_replaying() && follow_next_is(DEPARTURE_LENT)) {
        follow_switch(thread, DEPARTURE_LENT);
        turn_await_resumption(thread);
    }
}

/* ---- Off the record ---- */

void turn_leave_record(void (*stuck)(Thread *thread)) {
    when_stuck = stuck;
    events_leave_record();
}

/* Nothing in a context ties it to a native stack but its limit. */
void turn_visit(Thread *self, Thread *target, void (*work)(Thread *target, void *argument),
                void *argument) {
    if (target == self) {
        work(target, argument);
        return;
    }
    char *own_limit = target->native_limit;
    target->native_limit = self->native_limit;
    thread_switch(self, target);
    work(target, argument);
    target->native_limit = own_limit;
    thread_switch(target, self);
}
