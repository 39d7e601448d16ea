/* Turns the VM's calls into occurrences. Starting and ending are in agent.c. */
#include "vm/debug/debug.h"

#include "vm/core/names.h"
#include "vm/debug/agent.h"
#include "vm/debug/back_end/link.h"
#include "vm/debug/back_end/run.h"
#include "vm/debug/back_end/trace.h"
#include "vm/debug/back_end/waiting.h"
#include "vm/debug/connection.h"
#include "vm/debug/events.h"
#include "vm/debug/handover_store.h"
#include "vm/debug/handovers.h"
#include "vm/debug/ids.h"
#include "vm/debug/live.h"
#include "vm/debug/sites.h"
#include "vm/debug/step.h"
#include "vm/debug/values.h"
#include "vm/debug/virtual_threads.h"
#include "vm/debug/watch.h"
#include "vm/heap/heap.h"

static inline DebugThread *begin_reading(DebugThread *record) {
    if (record) {
        record->readers++;
    }
    return record;
}

static inline void end_reading(DebugThread **record) {
    if (*record) {
        (*record)->readers--;
    }
}

/* Declares the thread's record, and keeps requests from being freed until the scope ends. */
#define READING(record, thread)                                        \
    UNUSED __attribute__((cleanup(end_reading))) DebugThread *record = \
        begin_reading(threads_record(thread))

/* ---- Instructions and frames ---- */

/* Sites list the requests for a method's entry and its return instructions. They do not cover an
   observed thread's requests, a native method or a forced return, so those try every request. */
static void match_method_event(DebugThread *record, ProbeSite *site, JdwpEventKind kind,
                               Occurrence *occurrence, Matches *matches) {
    const FrameCursor *frame = &occurrence->frame;
    if (record->observers || !frame->body || frame_marks(frame) & FRAME_FORCE_RETURN) {
        filters_match_all(requests_of(kind), kind, occurrence, matches);
    } else if (site) {
        filters_match_all(&site->requests, kind, occurrence, matches);
    }
}

/* A reference in `result` is a handle. */
static void report_exit(DebugThread *record, int32_t bci, Value result) {
    Occurrence occurrence;
    occurrence_begin(&occurrence, record->thread);
    occurrence.type = occurrence.frame.method->result;
    occurrence.value = result;
    ProbeSite *site =
        occurrence.frame.body ? (ProbeSite *)probe_at(occurrence.frame.body, bci) : NULL;
    Matches matches = {0};
    match_method_event(record, site, JDWP_EVENT_METHOD_EXIT, &occurrence, &matches);
    match_method_event(record, site, JDWP_EVENT_METHOD_EXIT_WITH_RETURN_VALUE, &occurrence,
                       &matches);
    events_report(&occurrence, &matches);
}

static void report_return(DebugThread *record, const FrameCursor *frame) {
    HANDLE_SCOPE(record->thread);
    Type type = frame->method->result;
    Value result = {0};
    if (type != TYPE_VOID) {
        result = frame_operand(frame, frame_operand_count(frame) - type_info[type].slots).value;
    }
    if (type == TYPE_REFERENCE) {
        result.handle = handle_new(record->thread, result.object);
    }
    report_exit(record, frame->bci, result);
}

static Matches take_entry_matches(DebugThread *record) {
    Matches matches = record->entry_matches;
    if (matches.count) {
        record->entry_matches = (Matches){0};
        record->readers--;
    }
    return matches;
}

/* Those of a frame that was popped or thrown out of before its first instruction. */
static void drop_entry_matches(DebugThread *record) {
    Matches stale = take_entry_matches(record);
    events_discard(&stale);
}

static void on_entry(DebugThread *record, ProbeSite *site) {
    Occurrence occurrence;
    occurrence_begin(&occurrence, record->thread);
    const FrameCursor *frame = &occurrence.frame;
    if (site && *requests_of(JDWP_EVENT_HANDOVER)) {
        handovers_on_entry(frame);
    }
    Matches matches = {0};
    match_method_event(record, site, JDWP_EVENT_METHOD_ENTRY, &occurrence, &matches);
    watch_on_frame_entry(frame, &matches);
    step_on_entry(record, frame);
    if (UNLIKELY(record->is_traced)) {
        trace_on_entry(frame);
    }
    if (matches.count &&
        (record->step.ends_anywhere || probe_at(frame->body, 0) || is_back_end())) {
        /* Events at one location share one set, so these wait for the first instruction's. That is
           also the first moment of the frame that a history can go to. */
        drop_entry_matches(record);
        record->entry_matches = matches;
        record->readers++;
        frame_mark(frame, FRAME_STEPPING);
    } else {
        events_report(&occurrence, &matches);
    }
}

/* The method's exit or the access that the instruction is about to make. The stop before this may
   have changed the frame and its sites, so both are read anew. */
static void report_effects(DebugThread *record, int32_t bci) {
    FrameCursor frame;
    frame_first(&frame, record->thread);
    frame.bci = bci;
    if (!threads_reports(record) || record->thread->exception ||
        frame_marks(&frame) & FRAME_DIVERTED) {
        return;
    }
    const ProbeSite *site = (ProbeSite *)probe_at(frame.body, bci);
    if (opcode_is_return(frame.body->code[bci])) {
        report_return(record, &frame);
    } else if (site && site->has_effects) {
        watch_before_instruction(record, frame.body, bci);
    }
}

static void match_breakpoints(ProbeSite *site, Occurrence *occurrence, Matches *matches) {
    if (site) {
        filters_match_all(&site->requests, JDWP_EVENT_BREAKPOINT, occurrence, matches);
    }
}

/* Reports that the thread has arrived at an instruction, and then what that is about to do. */
static void report_arrival(DebugThread *record, const ProbeSite *site, Occurrence *occurrence,
                           Matches *matches, int32_t bci) {
    if (matches->count || record->observers || (site && site->has_effects) || run_has_rung) {
        if (UNLIKELY(record->thread->virtual) && matches->count) {
            record->may_give_way = record->readers == 1 && !record->invoke_depth;
            events_report(occurrence, matches);
            virtual_threads_stand_at_event(record, bci);
        } else {
            events_report(occurrence, matches);
        }
        if (UNLIKELY(run_has_rung)) {
            run_on_instruction(record);
        }
        thread_poll_in_java(record->thread); /* a debugger's Stop takes effect at once */
        report_effects(record, bci);
    }
}

void notifications_after_giving_way(DebugThread *record) {
    READING(reader, record->thread);
    FrameCursor frame;
    frame_first(&frame, record->thread);
    report_effects(record, frame.bci);
}

static void on_probed_instruction(DebugThread *record, ProbeSite *site, int32_t bci) {
    Occurrence occurrence;
    occurrence_begin(&occurrence, record->thread);
    Matches matches = {0};
    match_breakpoints(site, &occurrence, &matches);
    report_arrival(record, site, &occurrence, &matches, bci);
}

/* Up to three event sets are reported here, and the thread may stop at each:
   1. the watched access that the last instruction has completed;
   2. the arrival: the method's entry, the step and the breakpoints;
   3. the effects of this instruction. */
static void on_stepped_instruction(DebugThread *record, int32_t bci) {
    Occurrence occurrence;
    occurrence_begin(&occurrence, record->thread);
    Body *body = occurrence.frame.body;

    unsigned steps_before = record->steps_started;
    bool watch_took_breakpoints = watch_after_instruction(record, body, bci);
    bool step_starts_here = record->steps_started != steps_before;

    if (bci != 0) {
        drop_entry_matches(record);
    }
    Matches matches = take_entry_matches(record);
    occurrence.flag = JDWP_ACCESS_SCOPE_ENDED; /* all that a WATCH among those can mean */
    bool keeps_stepping = step_starts_here || step_on_instruction(record, &occurrence, &matches);
    if (!keeps_stepping) {
        frame_unmark(&occurrence.frame, FRAME_STEPPING);
    }
    if (UNLIKELY(record->is_traced)) {
        trace_on_instruction(record, &occurrence.frame);
    }
    ProbeSite *site = (ProbeSite *)probe_at(body, bci);
    if (!watch_took_breakpoints) {
        match_breakpoints(site, &occurrence, &matches);
    }
    report_arrival(record, site, &occurrence, &matches, bci);
}

static void on_instruction(DebugThread *record, ProbeSite *site, int32_t bci, bool stepping) {
    const Frame *outer = record->between_instructions;
    record->between_instructions = record->thread->frame;
    if (stepping) {
        on_stepped_instruction(record, bci);
    } else {
        on_probed_instruction(record, site, bci);
    }
    record->between_instructions = outer;
}

void debug_on_instruction(Thread *thread, int32_t bci, Probe *probe, bool stepping) {
    READING(record, thread);
    if (UNLIKELY(!threads_reports(record))) {
        if (record && record->state == STATE_POPPING && live_on_popped_instruction(record)) {
            on_instruction(record, (ProbeSite *)probe_at(thread->frame->body, bci), bci, false);
        }
    } else if (bci == PROBE_ENTRY) {
        on_entry(record, (ProbeSite *)probe);
    } else {
        on_instruction(record, (ProbeSite *)probe, bci, stepping);
    }
}

/* The instruction's own events come when the thread has its turn again. */
void debug_before_preemption(Thread *thread) {
    READING(record, thread);
    if (!threads_reports(record)) {
        return;
    }
    FrameCursor frame;
    frame_first(&frame, thread);
    const Frame *outer = record->between_instructions;
    record->between_instructions = thread->frame;
    watch_before_switch(record, frame.body, frame.bci);
    if (run_has_rung) {
        run_on_instruction(record);
    }
    record->between_instructions = outer;
}

/* The instruction is past its probe, but it may only now have loaded the class of a watched field.
   What it then does has a later moment than its arrival, so a history must be able to stop here. */
void debug_on_resolved(Thread *thread) {
    READING(record, thread);
    if (!threads_reports(record)) {
        return;
    }
    FrameCursor frame;
    frame_first(&frame, thread);
    const Frame *outer = record->between_instructions;
    record->between_instructions = thread->frame;
    run_on_resolved(record);
    watch_after_resolution(record, frame.body, frame.bci);
    record->between_instructions = outer;
}

void debug_on_jump(Thread *thread) {
    live_on_jump(threads_record(thread));
}

void debug_on_frame_exit(Thread *thread, Value result) {
    READING(record, thread);
    if (!threads_reports(record)) {
        return;
    }
    FrameCursor frame;
    frame_first(&frame, thread);
    if (frame_marks(&frame) & FRAME_FORCE_RETURN) {
        report_exit(record, frame.bci, result);
    }
    watch_on_frame_exit(record);
    step_on_exit(record, &frame);
    if (UNLIKELY(record->is_traced)) {
        trace_on_frame_exit(record);
    }
}

void debug_on_native_entry(Thread *thread) {
    READING(record, thread);
    if (threads_reports(record) && *requests_of(JDWP_EVENT_METHOD_ENTRY)) {
        Occurrence occurrence;
        occurrence_begin(&occurrence, thread);
        events_post(&occurrence, JDWP_EVENT_METHOD_ENTRY);
    }
}

void debug_on_native_exit(Thread *thread, Value result) {
    READING(record, thread);
    if (threads_reports(record) && !thread->exception) {
        report_exit(record, -1, result);
    }
}

void debug_on_exception(Thread *thread) {
    READING(record, thread);
    if (!threads_reports(record)) {
        return;
    }
    HANDLE_SCOPE(thread);
    Occurrence occurrence;
    occurrence_begin(&occurrence, thread);
    occurrence.is_throw = true;
    occurrence.object = handle_new(thread, thread->exception);
    agent_on_exception(&occurrence);
    events_post(&occurrence, JDWP_EVENT_EXCEPTION);
    run_on_throw(record);
}

/* ---- Data ---- */

void debug_before_raw_write(Thread *thread, Handle object, size_t offset, size_t size) {
    READING(record, thread);
    if (threads_reports(record)) {
        watch_before_raw_write(record, handle_get(object), offset, size);
    }
}

void debug_after_raw_write(Thread *thread, UNUSED Handle object, UNUSED size_t offset,
                           UNUSED size_t size) {
    READING(record, thread);
    if (threads_reports(record)) {
        watch_after_raw_write(record);
    }
}

void debug_on_jni_field(Thread *thread, Field *field, Handle object, const Value *value) {
    READING(record, thread);
    if (threads_reports(record)) {
        watch_on_jni_field(record, field, object, value);
    }
}

void debug_on_monitor(Thread *thread, MonitorEvent event, Handle object, int64_t detail) {
    READING(record, thread);
    if (!threads_reports(record)) {
        return;
    }
    Occurrence occurrence;
    occurrence_begin(&occurrence, thread);
    occurrence.object = object;
    occurrence.amount = detail;
    occurrence.flag = detail != 0;
    if (event >= MONITOR_WAIT) {
        occurrence.class = object_class(*object); /* the frame's would always be Object */
    }
    Handle outer = record->just_entered;
    record->just_entered = event == MONITOR_ENTERED ? object : outer;
    events_post(&occurrence, JDWP_EVENT_MONITOR_CONTENDED_ENTER + event);
    record->just_entered = outer;
}

/* ---- Threads ---- */

static void report_thread(Thread *thread, JdwpEventKind kind) {
    READING(record, thread);
    if (record) {
        Occurrence occurrence;
        occurrence_begin(&occurrence, thread);
        events_post(&occurrence, kind);
    }
}

void debug_on_thread_created(Thread *thread, Thread *created) {
    debug_lock(thread);
    threads_add(created);
    debug_unlock(thread);
}

void debug_on_thread_discarded(Thread *thread, Thread *created) {
    if (threads_record(created)) {
        debug_lock(thread);
        threads_remove(created);
        debug_unlock(thread);
    }
}

void debug_on_thread_start(Thread *thread) {
    if (!threads_record(thread)) {
        debug_on_thread_created(thread, thread); /* it has attached itself */
    }
    /* A thread that starts while all are suspended runs nothing, and says nothing, until resumed.
     */
    thread_poll(thread);
    trace_on_thread_start(thread);
    report_thread(thread, JDWP_EVENT_THREAD_START);
}

static bool is_suspended_by_debugger(Handle object) {
    const Thread *thread = thread_of(*object);
    return thread && threads_record(thread) && threads_record(thread)->suspensions;
}

void debug_before_resume(Thread *thread, Handle target) {
    if (debug_listener && threads_record(thread)) {
        debug_lock(thread);
        while (is_suspended_by_debugger(target)) {
            debug_wait(thread);
        }
        debug_unlock(thread);
    }
}

void notifications_on_death(Thread *thread) {
    report_thread(thread, JDWP_EVENT_THREAD_DEATH);
    if (threads_record(thread)) {
        drop_entry_matches(threads_record(thread));
    }
}

void debug_on_thread_end(Thread *thread) {
    notifications_on_death(thread);
    debug_on_thread_discarded(thread, thread);
}

/* ---- Classes and collections. These matter on any thread; one with no record takes the lock to
   read requests. ---- */

static void post_from_any_thread(Occurrence *occurrence, JdwpEventKind kind) {
    Thread *thread = occurrence->thread;
    READING(record, thread);
    if (!record) {
        debug_lock(thread);
    }
    events_post(occurrence, kind);
    if (!record) {
        debug_unlock_and_flush(thread);
    }
}

void debug_on_class_prepared(Thread *thread, Class *class) {
    waiting_on_class(thread, class);
    if (class_is_array(class)) {
        return;
    }
    if (requests_can_spread()) {
        debug_lock(thread);
        requests_spread_to(class);
        debug_unlock(thread);
    }
    Occurrence occurrence;
    occurrence_begin(&occurrence, thread);
    occurrence.class = class;
    occurrence.number = JDWP_CLASS_VERIFIED | JDWP_CLASS_PREPARED;
    post_from_any_thread(&occurrence, JDWP_EVENT_CLASS_PREPARE);
}

/* Signatures that have yet to be reported. Changed at safepoints, or under the lock. */
static VECTOR(char *) unloaded;

void debug_on_class_unloaded(Class *class) {
    requests_forget_class(class);
    ids_forget_class(class);
    handover_store_forget(class, true);
    if (*requests_of(JDWP_EVENT_CLASS_UNLOAD) && class->state >= CLASS_LINKED &&
        !class_is_array(class)) {
        Buffer signature = {0};
        class_append_descriptor(&signature, class);
        VECTOR_PUSH(&unloaded, buffer_take(&signature));
    }
}

void debug_on_version_freed(const ConstantPool *version) {
    requests_forget_version(version);
}

static void report_unloads(Thread *thread) {
    while (unloaded.count) {
        debug_lock(thread);
        AUTO_FREE char *signature = unloaded.count ? VECTOR_POP(&unloaded) : NULL;
        debug_unlock(thread);
        if (signature) {
            post_from_any_thread(&(Occurrence){.thread = thread, .signature = signature},
                                 JDWP_EVENT_CLASS_UNLOAD);
        }
    }
}

/* One at a time, since reporting may change the list. */
static bool report_a_promotion(Thread *thread) {
    READING(record, thread);
    EACH_REQUEST(request, requests_of(JDWP_EVENT_PROMOTION)) {
        Handle weak = request_filter(request, JDWP_MODIFIER_INSTANCE_ONLY)->object;
        const Object *object = *weak;
        if (object && heap_space_of(object) == SPACE_OLD &&
            !atomic_exchange(&request->has_seen_promotion, true)) {
            Occurrence occurrence;
            occurrence_begin(&occurrence, thread);
            occurrence.object = weak; /* so that it has no root but the program's */
            occurrence.number = (int32_t)(object->status & STATUS_AGE_MASK);
            Matches matches = {0};
            filters_match(request, &occurrence, &matches);
            events_report(&occurrence, &matches);
            return true;
        }
    }
    return false;
}

void debug_on_collection(Thread *thread, bool full) {
    CollectionSummary summary = heap_last_collection();
    bool is_java = threads_record(thread);
    report_unloads(thread);
    if (!is_java) {
        debug_lock(thread);
    }
    while (report_a_promotion(thread)) {
    }
    if (!is_java) {
        debug_unlock_and_flush(thread);
    } else if (threads_reports(threads_record(thread))) {
        Occurrence occurrence;
        occurrence_begin(&occurrence, thread);
        occurrence.flag = full;
        occurrence.amount = (int64_t)summary.used_before;
        occurrence.second_amount = (int64_t)summary.used_after;
        post_from_any_thread(&occurrence, JDWP_EVENT_COLLECTION);
    }
}
