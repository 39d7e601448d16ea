#include "vm/debug/back_end/run.h"

#include <unistd.h>

#include "vm/debug/back_end/copies.h"
#include "vm/debug/back_end/hits.h"
#include "vm/debug/back_end/link.h"
#include "vm/debug/back_end/trace.h"
#include "vm/debug/connection.h"
#include "vm/debug/events.h"
#include "vm/debug/ids.h"
#include "vm/debug/invoke.h"
#include "vm/interp/timing.h"
#include "vm/outside/events.h"
#include "vm/outside/output.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/turn.h"

/* A recorded thread that runs Java comes to its next instruction far sooner. */
enum { INTERRUPT_PATIENCE_MILLISECONDS = 50 };

BackEndMode run_requests;
bool run_has_rung;

/* The server's thread changes these only under the debugger's lock and at a safepoint. */
static struct {
    bool is_on;
    Moment until;
    bool ends_at_throw;
    bool is_in_last_tick;
    bool is_interrupted;
    bool wants_checkpoint;
} run;

/* Why a replay can go no further, while it stands there. */
static struct {
    bool is_reached;
    BackEndEnd kind;
    int status;
    const char *note;
} end;

Moment run_moment(Thread *thread) {
    return thread && thread->frame ? moment_of(thread) : (Moment){.tick = clock_now()};
}

Moment run_instruction_moment(Thread *thread) {
    return moment_of_call(run_moment(thread));
}

FrameCursor run_instruction_frame(Thread *thread) {
    FrameCursor found = {0};
    EACH_FRAME (frame, thread) {
        if (frame.body && body_timing(frame.body) == TIMING_ATOMIC) {
            found = (FrameCursor){0};
        } else if (frame.body && !found.method) {
            found = frame;
        }
        if (found.method && !the_clock.is_paused) {
            break;
        }
    }
    return found;
}

static Moment just_after(Moment moment) {
    return (Moment){moment.tick, moment.place + (moment.place < UINT64_MAX)};
}

Thread *run_standing_thread(void) {
    Thread *self = current_thread;
    safepoint_begin(self);
    Thread *thread = turn_running();
    safepoint_end(self);
    return thread && thread->requests & REQUEST_SUSPEND ? thread : NULL;
}

/* ---- The alarm ---- */

/* Another ring may yet throw, and the thread may be one that reports nothing. So the alarm stays
   set, for the instruction after this one, until run_on_instruction is reached. */
static void ring(Thread *thread) {
    FrameCursor frame;
    frame_first(&frame, thread);
    frame_mark(&frame, FRAME_STEPPING);
    run_has_rung = true;
    clock_set_alarm(ALARM_DEBUGGER, just_after(moment_of(thread)), ring);
}

static Moment next_concern(void) {
    if (run.is_interrupted || run.wants_checkpoint) {
        return (Moment){0};
    }
    if (!run.is_on) {
        return MOMENT_NEVER;
    }
    if (!run.is_in_last_tick) {
        return (Moment){.tick = SMALLER(run.until.tick, trace_wake_tick())};
    }
    return run.ends_at_throw ? just_after(run.until) : run.until;
}

void run_update_alarm(void) {
    Moment when = next_concern();
    if (when.tick == UINT64_MAX) {
        clock_clear_alarm(ALARM_DEBUGGER);
    } else {
        clock_set_alarm(ALARM_DEBUGGER, when, ring);
    }
}

/* An exception that the VM constructs is thrown at a moment that is no instruction's, so any run
   may end at a throw. Observing throws costs nothing within one tick. */
bool run_awaits_throw(void) {
    return run.is_on && (run.is_in_last_tick || run.ends_at_throw);
}

static void end_run(void) {
    bool had_throws = run_awaits_throw();
    run.is_on = run.is_interrupted = run_has_rung = false;
    run_requests = BACK_END_REPORT;
    trace_end();
    if (had_throws) {
        requests_update_interests();
    }
}

void run_cancel(void) {
    safepoint_begin(current_thread);
    run.wants_checkpoint = false;
    end_run();
    run_update_alarm();
    safepoint_end(current_thread);
}

void run_ask_for_checkpoint(void) {
    safepoint_begin(current_thread);
    run.wants_checkpoint = true;
    run_update_alarm();
    safepoint_end(current_thread);
}

/* ---- Arriving ---- */

/* A replayer must be able to come to any moment that the recorder tells of. */
static void put_moment(Buffer *out, Thread *thread) {
    if (is_recording()) {
        record_progress();
    }
    back_end_put_moment(out, run_moment(thread));
}

static void put_place(Buffer *out, Thread *thread) {
    FrameCursor frame;
    bool has_record = thread && threads_record(thread);
    jdwp_put_id(out, has_record ? ids_of_object(thread->object) : 0);
    jdwp_put_location(out, has_record && frame_first(&frame, thread) ? events_location(&frame)
                                                                     : (JdwpLocation){0});
}

/* Needs the debugger's lock. `thread` has the turn; it is the caller, or is stopped. */
static void tell_arrival(Thread *thread, BackEndPlace place) {
    AUTO_BUFFER Buffer body = {0};
    jdwp_put_byte(&body, place);
    put_moment(&body, thread);
    put_place(&body, thread);
    if (place == BACK_END_AT_END) {
        jdwp_put_byte(&body, end.kind);
        jdwp_put_int(&body, end.status);
        jdwp_put_string(&body, end.note);
    }
    link_post(BACK_END_ARRIVED, &body);
    debug_wake();
}

/* The caller holds the lock, which this gives up, and has suspended every thread. */
static void stand(DebugThread *record) {
    threads_change_state(record, STATE_IN_PROGRAM, STATE_AT_EVENT);
    unsigned readers = record->readers;
    record->readers -= readers > 0;
    debug_unlock_and_flush(record->thread);
    invoke_serve(record);
    record->readers = readers;
}

static void arrive(DebugThread *record, BackEndPlace place) {
    debug_lock(record->thread);
    end_run();
    run_update_alarm();
    threads_suspend(NULL);
    tell_arrival(record->thread, place);
    stand(record);
}

static void take_checkpoint(DebugThread *record, Moment now) {
    debug_lock(record->thread);
    run.wants_checkpoint = false;
    if (copies_take_checkpoint(record->thread, now)) {
        stand(record);
    } else {
        debug_unlock(record->thread);
    }
}

static void enter_last_tick(Thread *thread) {
    debug_lock(thread);
    run.is_in_last_tick = true;
    requests_update_interests();
    debug_unlock(thread);
}

static bool has_come(Moment now) {
    return run.is_on &&
           !moment_precedes(now, run.ends_at_throw ? just_after(run.until) : run.until);
}

/* The copy that a checkpoint gives stands within take_checkpoint, and a fork of it comes back from
   there with a run of its own. */
void run_on_instruction(DebugThread *record) {
    Moment now = moment_of(record->thread);
    run_has_rung = false;
    if (has_come(now) || run.is_interrupted) {
        arrive(record, has_come(now) ? BACK_END_AT_INSTRUCTION : BACK_END_INTERRUPTED);
        return;
    }
    if (run.wants_checkpoint) {
        take_checkpoint(record, now);
    }
    if (now.tick >= trace_wake_tick()) {
        trace_wake(record->thread, now);
    }
    if (run.is_on && !run.is_in_last_tick && now.tick >= run.until.tick) {
        enter_last_tick(record->thread);
    }
    run_update_alarm();
}

void run_on_throw(DebugThread *record) {
    if (run_awaits_throw() && clock_now() >= run.until.tick &&
        !moment_precedes(moment_of(record->thread), run.until)) {
        arrive(record, BACK_END_AT_THROW);
    }
}

void run_on_resolved(DebugThread *record) {
    if (run.is_on && !run.ends_at_throw && clock_now() == run.until.tick &&
        moment_compare(run_moment(record->thread), run.until) == 0) {
        arrive(record, BACK_END_AT_INSTRUCTION);
    }
}

/* ---- The end, and the output ---- */

/* Returns once the thread has been resumed. The last thread has ended in Java's eyes, and may have
   lost its record. */
static void stand_at_end(Thread *thread, BackEndEnd kind, int status, const char *note) {
    ThreadPlace place = thread->place;
    if (place != THREAD_INSIDE) {
        thread_enter(thread);
    }
    debug_lock(thread);
    threads_add(thread);
    end = (__typeof__(end)){true, kind, status, note};
    debug_unlock(thread);
    if (threads_record(thread)) {
        arrive(threads_record(thread), BACK_END_AT_END);
    } else {
        debug_lock(thread);
        run_cancel();
        threads_suspend(NULL);
        thread_suspend(thread);
        tell_arrival(thread, BACK_END_AT_END);
        debug_unlock_and_flush(thread);
    }
    end.is_reached = false;
    if (place != THREAD_INSIDE) {
        thread_leave(thread, place);
    }
}

/* A recording that is still being written may have grown by the time that the replay is resumed. */
static void halt_replay(ReplayHalt reason, const char *text) {
    BackEndEnd kind = reason == HALT_EXITED ? BACK_END_EXITED
                      : reason == HALT_END  ? BACK_END_CUT
                                            : BACK_END_DIVERGED;
    int status = kind == BACK_END_EXITED ? replay_exit_status() : 0;
    for (;;) {
        stand_at_end(current_thread, kind, status, text);
        if (kind == BACK_END_CUT) {
            return;
        }
    }
}

static void tell_output(OutputStream stream, Bytes bytes) {
    static int64_t writes;
    if (!is_replaying()) {
        output_print(stream, bytes); /* a call that the user has made */
        return;
    }
    AUTO_BUFFER Buffer body = {0};
    back_end_put_moment(&body, run_instruction_moment(current_thread));
    jdwp_put_long(&body, writes++);
    jdwp_put_byte(&body, stream);
    jdwp_put_bytes(&body, bytes.data, bytes.length);
    link_post(BACK_END_OUTPUT, &body);
    link_flush();
}

void run_initialize(void) {
    if (is_in_replay()) {
        replay_on_halt = halt_replay;
        output_listener = tell_output;
    }
}

/* ---- Commands ---- */

static BackEndPlace standing_place(const Thread *thread) {
    const DebugThread *record = thread ? threads_record(thread) : NULL;
    if (end.is_reached) {
        return BACK_END_AT_END;
    }
    if (!record || record->state != STATE_AT_EVENT) {
        return BACK_END_IN_VM;
    }
    if (thread->frame && record->between_instructions == thread->frame) {
        return BACK_END_AT_INSTRUCTION;
    }
    return thread->exception ? BACK_END_AT_THROW : BACK_END_IN_VM;
}

JdwpError run_serve_when(Command *command) {
    safepoint_begin(current_thread);
    Thread *thread = turn_running();
    put_moment(command->out, thread);
    jdwp_put_id(command->out, thread && threads_record(thread) ? ids_of_object(thread->object) : 0);
    jdwp_put_byte(command->out, standing_place(thread));
    safepoint_end(current_thread);
    return JDWP_OK;
}

/* For a run that is over before it begins. At a throw, the instruction's moment has come too. */
static bool stands_at_goal(Thread *thread) {
    BackEndPlace place = standing_place(thread);
    return place != BACK_END_AT_END && thread->frame &&
           (has_come(run_moment(thread)) ||
            (place == BACK_END_AT_THROW && !moment_precedes(run_moment(thread), run.until)));
}

static void begin_run(BackEndMode mode, int32_t most_hits, Thread *standing) {
    run_requests = mode;
    run.is_in_last_tick = clock_now() >= run.until.tick;
    requests_update_interests();
    if (mode == BACK_END_NOTE) {
        trace_begin(run.until);
    }
    run_update_alarm();
    hits_begin(run_moment(standing ? standing : turn_running()), most_hits);
}

JdwpError run_serve_run(Command *command) {
    BackEndMode mode = jdwp_read_byte(&command->in);
    Thread *standing = run_standing_thread();
    safepoint_begin(current_thread);
    run.is_on = true;
    run.until = back_end_read_moment(&command->in);
    run.ends_at_throw = jdwp_read_byte(&command->in);
    begin_run(mode, jdwp_read_int(&command->in), standing);
    bool is_over = standing && stands_at_goal(standing);
    if (is_over) {
        run_cancel();
        mode == BACK_END_REPORT ? threads_suspend(NULL) : threads_suspend_once();
        tell_arrival(standing, standing_place(standing));
    }
    safepoint_end(current_thread);
    if (!is_over && mode != BACK_END_REPORT) {
        threads_resume_for_good();
    }
    return JDWP_OK;
}

/* The recorded program's threads may all be blocked, and then no instruction comes. */
static void interrupt_in_vm(void) {
    threads_suspend(NULL);
    run_cancel();
    tell_arrival(turn_running(), BACK_END_IN_VM);
}

JdwpError run_serve_interrupt(UNUSED Command *command) {
    if (run_standing_thread()) {
        return JDWP_OK;
    }
    safepoint_begin(current_thread);
    run.is_interrupted = true;
    run_update_alarm();
    safepoint_end(current_thread);
    while (is_recording() && run.is_interrupted &&
           debug_wait_at_most(current_thread, INTERRUPT_PATIENCE_MILLISECONDS)) {
    }
    if (is_recording() && run.is_interrupted && !run_standing_thread()) {
        interrupt_in_vm();
    }
    return JDWP_OK;
}
