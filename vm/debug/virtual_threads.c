/* What the debugger does as a virtual thread passes; see continuations/hooks.h. */
#include "vm/debug/virtual_threads.h"

#include "vm/continuations/hooks.h"
#include "vm/continuations/virtual_thread.h"
#include "vm/debug/connection.h"
#include "vm/debug/invoke.h"
#include "vm/jdk/hooks.h"

/* Returns whether the thread should now leave its carrier. Much may have changed since it was told
   to: it may have been resumed, or the whole VM suspended. */
static bool settle(DebugThread *record) {
    debug_lock(record->thread);
    bool leaves = record->has_given_way = threads_end_giving_way(record);
    debug_unlock(record->thread);
    return leaves;
}

void virtual_threads_stand_at_event(DebugThread *record, int32_t bci) {
    record->readers--;
    while (record->state == STATE_GIVING_WAY) {
        if (settle(record)) {
            virtual_thread_give_way(record->thread, bci);
            record->has_given_way = false; /* it is pinned */
        }
        invoke_serve(record);
    }
    record->may_give_way = false;
    record->readers++;
}

bool virtual_threads_is_in_library(const DebugThread *record) {
    return record->thread->virtual && !record->thread->carrier && !record->has_given_way;
}

bool debug_is_waiting_for(const Thread *context) {
    const DebugThread *record = threads_record(context);
    return record && (record->invocation || record->state == STATE_POPPING);
}

void debug_on_virtual_mount(Thread *thread) {
    DebugThread *record = threads_record(thread);
    if (record && record->has_given_way) {
        record->has_given_way = false;
        if (record->invocation) {
            invoke_serve(record);
        }
        notifications_after_giving_way(record);
        record->between_instructions = NULL;
    }
}

/* Its frames have been built anew. */
void debug_on_virtual_unmount(Thread *thread) {
    DebugThread *record = threads_record(thread);
    if (record) {
        record->step.record = NULL;
        record->between_instructions = record->has_given_way ? thread->frame : NULL;
    }
}

void debug_on_virtual_start(Thread *thread) {
    DebugThread *record = threads_record(thread);
    if (!record) {
        return;
    }
    if (threads_have_absent_suspensions()) {
        debug_lock(thread);
        if (threads_inherit_absent(record)) {
            virtual_thread_retain(thread, &thread->object);
        }
        debug_unlock(thread);
    }
    debug_on_thread_start(thread);
}

void debug_on_virtual_end(Thread *thread) {
    notifications_on_death(thread);
}
