#include "vm/continuations/uncaught.h"

#include "vm/continuations/context.h"
#include "vm/continuations/hooks.h"
#include "vm/library/continuation_fields.h"

/* A compiled frame that has been marked, even with nothing, goes on interpreted. */
void virtual_thread_expect_uncaught(Thread *thread) {
    EACH_FRAME (frame, thread) {
        if (method_runs_virtual_task(frame.method)) {
            frame_mark(&frame, 0);
        }
    }
}

/* The same frame catches again if the handler throws. */
void virtual_thread_on_uncaught(Thread *thread, Handle exception) {
    if (!thread->virtual->uncaught) {
        thread->virtual->uncaught = heap_new_global(*exception);
        dump_on_uncaught(thread, exception);
    }
}
