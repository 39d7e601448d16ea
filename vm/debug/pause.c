#include "vm/debug/pause.h"

#include "vm/debug/invoke.h"

/* A call would take for itself an exception that is waiting to be thrown. */
void debug_begin_pause(Thread *thread) {
    DebugThread *record = threads_record(thread);
    if (record) {
        record->is_pausing = !(thread->requests & REQUEST_THROW);
    }
}

void debug_end_pause(Thread *thread) {
    DebugThread *record = threads_record(thread);
    if (record) {
        record->is_pausing = false;
    }
    if (UNLIKELY(record && record->invocation)) {
        invoke_serve(record);
    }
}
