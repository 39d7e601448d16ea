
#include "vm/debug/invoke.h"
#include "vm/threads/hooks.h"

/* A call would take for itself an exception that is waiting to be thrown. */
void debug_begin_pause(Thread *thread) {
    DebugThread *record = threads_record(thread);
    if (record && !(thread->requests & REQUEST_THROW)) {
        threads_change_state(record, STATE_IN_PROGRAM, STATE_IN_PAUSE);
    }
}

void debug_end_pause(Thread *thread) {
    DebugThread *record = threads_record(thread);
    if (record) {
        threads_change_state(record, STATE_IN_PAUSE, STATE_IN_PROGRAM);
    }
    if (UNLIKELY(record && record->invocation)) {
        invoke_serve(record);
    }
}
