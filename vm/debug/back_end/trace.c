#include "vm/debug/back_end/trace.h"

#include "vm/debug/back_end/hits.h"
#include "vm/debug/back_end/run.h"
#include "vm/debug/back_end/waiting.h"
#include "vm/debug/connection.h"
#include "vm/debug/ids.h"
#include "vm/debug/step.h"
#include "vm/heap/births.h"
#include "vm/jit/jit.h"
#include "vm/threads/safepoint.h"

enum {
    /* Some milliseconds' worth, and enough for hundreds of steps by line. */
    NOTES_BEFORE_LEAP = 4096,
    /* A leap leaves this share of the way, so a span of any length takes few. */
    SHARE_LEFT = 8,
    /* Probing the entries of all admitted classes costs as much as looking at this many
       instructions. */
    PASSED_BEFORE_PROBING = 50000,
    ENTRY_REQUEST = -1, /* a client's ids are positive */
};

static struct {
    JdwpId thread;
    uint32_t height;
    uint32_t resolution;   /* frames of resolution above this height are hidden */
    Request classes;       /* only its filters count */
    TargetRequest entries; /* probes the admitted classes, and never matches */
    JdwpId birth;

    bool is_on;
    bool has_thread;
    Moment until;
    uint64_t woke_at;
    uint64_t wakes_at; /* 0 while it is awake */
    unsigned notes;    /* since it woke */
    unsigned passed;   /* instructions of excluded classes */
    uint32_t checked;  /* the frames up to this height are known not to be hidden */
                       /* The last class that the filters were asked about. */
    uint32_t tested_ordinal;
    bool is_admitted;
} trace;

typedef struct Heights {
    uint32_t frame;
    uint32_t resolution; /* of the innermost frame that the VM has called to resolve, or 0 */
} Heights;

/* It looks for resolution only above the height `checked`. */
static Heights heights_of(FrameCursor frame, uint32_t checked) {
    Heights found = {.frame = frame_height(&frame)};
    for (uint32_t height = found.frame; height > checked && !found.resolution; height--) {
        found.resolution = step_is_resolution(&frame) ? height : 0;
        frame_next(&frame);
    }
    return found;
}

JdwpError trace_serve_heights(Command *command) {
    FrameCursor frame;
    DebugThread *record;
    JdwpId thread = jdwp_read_id(&command->in);
    JDWP_TRY(threads_find_stopped(thread, &record));
    Heights heights = threads_find_frame(thread, 0, &frame) ? (Heights){0} : heights_of(frame, 0);
    jdwp_put_int(command->out, (int32_t)heights.frame);
    jdwp_put_int(command->out, (int32_t)heights.resolution);
    return JDWP_OK;
}

JdwpError trace_serve(Command *command) {
    trace_end();
    trace.thread = jdwp_read_id(&command->in);
    trace.height = (uint32_t)jdwp_read_int(&command->in);
    trace.resolution = (uint32_t)jdwp_read_int(&command->in);
    for (size_t left = jdwp_read_count(&command->in); left; left--) {
        bool excludes = jdwp_read_byte(&command->in);
        JdwpModifier pattern = {.kind = excludes ? JDWP_MODIFIER_CLASS_EXCLUDE
                                                 : JDWP_MODIFIER_CLASS_MATCH,
                                .text = jdwp_read_bytes(&command->in)};
        Filter filter;
        JDWP_TRY(filter_prepare(&command->call, &trace.classes, &pattern, &filter));
        VECTOR_PUSH_IN(&trace.classes.arena, &trace.classes.filters, filter);
        pattern.text.bytes =
            arena_string(&trace.classes.arena, pattern.text.bytes, pattern.text.length);
        VECTOR_PUSH_IN(&trace.classes.arena, &trace.entries.modifiers, pattern);
    }
    trace.birth = jdwp_read_id(&command->in);
    return command->in.failed ? JDWP_ERROR_ILLEGAL_ARGUMENT : JDWP_OK;
}

static void set_looking(DebugThread *record, bool looks) {
    record->trace_looks = looks;
    threads_update_observed(record);
}

/* NULL unless the thread is alive. */
static DebugThread *traced_record(void) {
    DebugThread *record = NULL;
    return trace.thread && threads_retain(trace.thread, &record) == JDWP_OK ? record : NULL;
}

static void look_at_thread(void) {
    DebugThread *record = traced_record();
    trace.has_thread |= record != NULL;
    if (record) {
        thread_hold(current_thread, record->thread);
        record->is_traced = true;
        set_looking(record, true);
        jit_deoptimize_thread(record->thread);
        thread_release(current_thread, record->thread);
    }
}

void trace_begin(Moment until) {
    trace.is_on = true;
    trace.until = until;
    trace.woke_at = clock_now();
    look_at_thread();
    requests_update_interests();
    waiting_update_alarm();
}

void trace_end(void) {
    DebugThread *record = trace.has_thread ? traced_record() : NULL;
    if (record) {
        record->is_traced = false;
        set_looking(record, false);
    }
    if (trace.entries.id) {
        requests_remove(requests_find(ENTRY_REQUEST));
    }
    arena_release(&trace.classes.arena);
    memset(&trace, 0, sizeof trace);
    waiting_update_alarm();
}

uint64_t trace_wake_tick(void) {
    return trace.wakes_at ? trace.wakes_at : UINT64_MAX;
}

void trace_wake(Thread *thread, Moment now) {
    debug_lock(thread);
    trace.wakes_at = trace.checked = 0;
    trace.woke_at = now.tick;
    hits_restart((Moment){now.tick, now.place + 1});
    look_at_thread();
    debug_unlock(thread);
}

bool trace_awaits_thread(void) {
    return trace.is_on && trace.thread && !trace.has_thread;
}

void trace_on_thread_start(Thread *thread) {
    if (trace_awaits_thread() && object_birth(thread->object) == trace.thread) {
        debug_lock(thread);
        look_at_thread();
        debug_unlock(thread);
    }
}

uint64_t trace_awaited_birth(void) {
    return trace.is_on && !birth_has_happened(trace.birth) ? trace.birth : UINT64_MAX;
}

void trace_on_birth(Thread *thread) {
    if (!trace.is_on || trace.birth != births.last) {
        return;
    }
    FrameCursor frame = run_instruction_frame(thread);
    hits_add(thread, (Hit){.kind = BACK_END_HIT_BIRTH,
                           .moment = run_instruction_moment(thread),
                           .frame = &frame});
}

static bool is_admitted(Class *class) {
    if (trace.tested_ordinal != class->ordinal) {
        trace.tested_ordinal = class->ordinal;
        trace.is_admitted = filters_admit_class(&trace.classes, class);
    }
    return trace.is_admitted;
}

/* Lets the frames above the trace's height run unseen. The first Java frame below them reports
   when control comes back to it, or passes through it with an exception. */
static void look_away(DebugThread *record, FrameCursor frame, uint32_t height) {
    set_looking(record, false);
    while (frame_next(&frame)) {
        if (--height <= trace.height && frame.body) {
            frame_mark(&frame, FRAME_STEPPING | FRAME_REPORT_EXIT);
            return;
        }
    }
}

/* The instruction that it resolves may go on to make a call, so the trace looks again at once. */
static void look_away_from_resolution(DebugThread *record, FrameCursor frame, uint32_t height) {
    if (frame_seek_height(&frame, height) && frame.body) {
        frame_mark(&frame, FRAME_REPORT_EXIT);
        set_looking(record, false);
    }
}

static void probe_entries(Thread *thread) {
    AUTO_RELEASE Arena arena = {0};
    trace.entries.id = ENTRY_REQUEST;
    trace.entries.kind = JDWP_EVENT_METHOD_ENTRY;
    VECTOR_PUSH_IN(&trace.classes.arena, &trace.entries.modifiers,
                   (JdwpModifier){JDWP_MODIFIER_SKIP, .number = INT32_MAX});
    debug_lock(thread);
    requests_add(&(TargetCall){.arena = &arena}, &trace.entries);
    debug_unlock(thread);
}

/* Lets excluded code run compiled, until it returns to an admitted frame or enters one. */
static void look_away_from_excluded(DebugThread *record, FrameCursor frame) {
    set_looking(record, false);
    for (trace.checked--; frame_next(&frame); trace.checked--) {
        if (frame.body && is_admitted(frame.method->holder)) {
            frame_mark(&frame, FRAME_STEPPING | FRAME_REPORT_EXIT);
            return;
        }
    }
}

/* A trace with a limit on the height looks away from a long call anyway. */
static void pass_excluded(DebugThread *record, const FrameCursor *frame) {
    if (trace.entries.id) {
        look_away_from_excluded(record, *frame);
    } else if (trace.height == INT32_MAX && ++trace.passed == PASSED_BEFORE_PROBING) {
        probe_entries(record->thread);
    }
}

void trace_on_entry(const FrameCursor *frame) {
    if (trace.entries.id && !trace.wakes_at && is_admitted(frame->method->holder)) {
        frame_mark(frame, FRAME_STEPPING);
    }
}

/* It goes on if as many notes again would bring it near the end. A run to the end of the history
   has no known last tick, so a leap could pass it. */
static void leap_if_far(DebugThread *record) {
    uint64_t now = clock_now();
    uint64_t left = trace.until.tick - SMALLER(now, trace.until.tick);
    uint64_t covered = now - trace.woke_at + 1;
    trace.notes = 0;
    trace.woke_at = now;
    if (trace.until.tick != MOMENT_NEVER.tick && left / 2 > covered) {
        trace.wakes_at = trace.until.tick - LARGER(left / SHARE_LEFT, covered);
        hits_restart(trace.until);
        set_looking(record, false);
        run_update_alarm();
    }
}

void trace_on_instruction(DebugThread *record, const FrameCursor *frame) {
    if (trace.wakes_at || the_clock.is_paused) {
        return;
    }
    trace.checked = SMALLER(trace.checked, frame_height(frame) - 1);
    Heights heights = heights_of(*frame, trace.checked);
    if (heights.frame > trace.height) {
        look_away(record, *frame, heights.frame);
        return;
    }
    if (heights.resolution > trace.resolution) {
        look_away_from_resolution(record, *frame, heights.resolution);
        return;
    }
    set_looking(record, true);
    trace.checked = heights.frame;
    if (!is_admitted(frame->method->holder)) {
        pass_excluded(record, frame);
        return;
    }
    hits_add(record->thread, (Hit){.kind = BACK_END_HIT_TRACE,
                                   .moment = run_moment(record->thread),
                                   .frame = frame,
                                   .height = heights.frame});
    if (++trace.notes == NOTES_BEFORE_LEAP) {
        leap_if_far(record);
    }
}

void trace_on_frame_exit(DebugThread *record) {
    set_looking(record, !trace.wakes_at);
}
