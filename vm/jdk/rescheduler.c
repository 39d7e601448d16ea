/* The service thread that hands virtual threads back to their schedulers once a debugger has
   resumed them. That takes Java code, which the debugger's own thread must not wait for. */
#include "vm/jdk/rescheduler.h"

#include "vm/continuations/hooks.h"
#include "vm/continuations/virtual_thread.h"
#include "vm/heap/heap.h"
#include "vm/jdk/hooks.h"
#include "vm/jdk/thread_object.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/threads/park.h"

static Thread *_Atomic rescheduler;

typedef struct Errand {
    Upcall method;
    Handle receiver; /* a global root */
} Errand;

static Thread *attach(const char *name) {
    Thread *thread = thread_attach_service();
    if (!thread || !thread_create_object(thread, name, system_thread_group, true)) {
        fatal("no memory for a thread that serves a debugger's virtual threads");
    }
    return thread;
}

static void *run_errand(void *argument) {
    AUTO_FREE Errand *errand = argument;
    Thread *thread = attach("JDWP Carrier");
    call_library(thread, errand->method, errand->receiver);
    exception_take(thread);
    heap_delete_root(errand->receiver);
    thread_detach(thread);
    return NULL;
}

bool call_on_new_thread(Upcall method, Object *receiver) {
    Errand *errand = allocate_zeroed(sizeof *errand);
    *errand = (Errand){method, heap_new_global(receiver)};
    pthread_t created;
    if (pthread_create(&created, NULL, run_errand, errand) != 0) {
        heap_delete_root(errand->receiver);
        free(errand);
        return false;
    }
    pthread_detach(created);
    return true;
}

/* What a debugger waits for gets a carrier of its own, as the scheduler's may be suspended. */
static void reschedule(Thread *thread, Handle object) {
    if (!debug_is_waiting_for(thread_of(*object)) ||
        !call_on_new_thread(UPCALL_CARRY_VIRTUAL, *object)) {
        call_library(thread, UPCALL_SCHEDULE_VIRTUAL, object);
        exception_take(thread); /* a scheduler that has been shut down rejects it */
    }
}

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
            reschedule(thread, object);
        }
    }
    return is_unfinished;
}

static void *run(UNUSED void *argument) {
    Thread *thread = attach("JDWP Rescheduler");
    rescheduler = thread;
    for (;;) {
        uint32_t wakeups = thread->wakeups;
        bool is_unfinished = reschedule_resumed(thread);
        thread_block(thread, wakeups, is_unfinished ? deadline_after(1, MILLISECOND) : NO_DEADLINE);
    }
    return NULL;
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
