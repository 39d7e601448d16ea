/* The service thread that hands virtual threads back to their schedulers once a debugger has
   resumed them. That takes Java code, which the debugger's own thread must not wait for. */
#include "vm/continuations/hooks.h"
#include "vm/continuations/virtual_thread.h"
#include "vm/jdk/thread_object.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/threads/park.h"

static Thread *_Atomic rescheduler;

/* Returns whether some thread's last carrier has yet to finish with it. */
static bool reschedule_resumed(Thread *thread) {
    HANDLE_SCOPE(thread);
    Handle first = thread->handle_top;
    thread_list_lock();
    EACH_THREAD (context) {
        if (virtual_thread_awaits_rescheduling(context)) {
            handle_new(thread, context->object);
        }
    }
    thread_list_unlock();
    bool is_unfinished = false;
    for (Handle object = first; object < thread->handle_top; object++) {
        Claim claim = virtual_thread_claim_resumed(*object);
        is_unfinished |= claim == CLAIM_TOO_EARLY;
        if (claim == CLAIM_TAKEN) {
            call_library(thread, UPCALL_SCHEDULE_VIRTUAL, object);
            exception_take(thread); /* a scheduler that has been shut down rejects it */
        }
    }
    return is_unfinished;
}

static void *run(UNUSED void *argument) {
    Thread *thread = thread_attach_service();
    if (!thread || !thread_create_object(thread, "JDWP Rescheduler", system_thread_group, true)) {
        fatal("no memory for the thread that resumes virtual threads");
    }
    rescheduler = thread;
    for (;;) {
        uint32_t wakeups = thread->wakeups;
        bool is_unfinished = reschedule_resumed(thread);
        thread_block(thread, wakeups, is_unfinished ? deadline_after(1, MILLISECOND) : NO_DEADLINE);
    }
}

void rescheduler_wake(void) {
    static atomic_bool is_started;
    Thread *thread = rescheduler;
    pthread_t created;
    if (thread) {
        thread_wake(thread);
    } else if (!atomic_exchange(&is_started, true)) {
        is_started = pthread_create(&created, NULL, run, NULL) == 0; /* else the next call tries */
    }
}
