/* A thread's life, from its start or attachment to its end. */
#include "vm/threads/thread.h"

#include <unistd.h>

#include "vm/core/debug_interests.h"
#include "vm/library/known.h"
#include "vm/library/thread_fields.h"
#include "vm/options/options.h"
#include "vm/threads/hooks.h"
#include "vm/threads/monitor.h"
#include "vm/threads/stacks.h"
#include "vm/threads/status.h"
#include "vm/threads/thread_list.h"
#include "vm/threads/turn_parts.h"

/* Less could not run the library's own start-up code, and more is surely a mistake. */
#define SMALLEST_STACK (64 * KIB)
#define LARGEST_STACK GIB

_Thread_local Thread *current_thread;

static Thread *new_context(size_t stack_size, bool daemon) {
    Thread *thread = allocate_zeroed(sizeof *thread);
    thread->platform = thread;
    thread->stack_size =
        align_up(LARGER(SMALLER(stack_size, LARGEST_STACK), SMALLEST_STACK), 4 * KIB) *
        (is_in_replay() ? REPLAY_STACK_FACTOR : 1);
    thread->daemon = daemon;
    thread->hashes = outside_new_hash_sequence();
    if (!stacks_map(thread)) {
        free(thread);
        return NULL;
    }
    return thread;
}

/* A platform thread, with a carrier of its own. */
static Thread *new_thread(size_t stack_size, bool daemon) {
    Thread *thread = new_context(stack_size, daemon);
    if (thread) {
        thread->carrier = allocate_zeroed(sizeof(Carrier));
        *thread->carrier = (Carrier){.jni_functions = jni_function_table(), .running = thread};
    }
    return thread;
}

Thread *thread_new_context(Thread *self, size_t stack_size) {
    Thread *thread = new_context(stack_size * VIRTUAL_STACK_FACTOR, true);
    if (thread) {
        thread->stack_size /= VIRTUAL_STACK_FACTOR;
        thread->place = THREAD_BLOCKED; /* it has no frames yet, so no young roots either */
        thread_list_add(self, thread);
    }
    return thread;
}

static void bind_to_caller(Thread *thread) {
    current_thread = thread;
    thread->carrier->kernel_id = gettid();
    stacks_bind_to_caller(thread);
}

static Thread *attach(bool service) {
    /* It keeps the VM alive only once it has a java.lang.Thread that says so. */
    Thread *thread = new_thread(options.stack_size, true);
    if (thread) {
        thread->service = service;
        bind_to_caller(thread);
        if (is_deterministic() && !service) {
            turn_attach(thread); /* first, since the order of the list shows in Java */
        }
        thread_list_add(NULL, thread);
    }
    return thread;
}

bool thread_attach_in_replay(void (*body)(Thread *thread)) {
    Thread *thread = new_thread(options.stack_size, true);
    if (!thread) {
        return false;
    }
    thread->place = THREAD_BLOCKED;
    thread_list_add(NULL, thread);
    return follow_admit(turn_new(thread, body));
}

Thread *thread_attach(void) {
    return attach(false);
}

Thread *thread_attach_service(void) {
    return attach(true);
}

void thread_discard(Thread *self, Thread *thread) {
    if (thread->virtual) {
        debug_on_thread_discarded(self, thread);
    }
    Object **stacks = thread->handle_base;
    size_t stack_size = stacks_room(thread);
    VECTOR_FREE(&thread->monitors);
    VECTOR_FREE(&thread->young_roots);
    heap_retire_buffer(thread);
    thread_list_remove(self, thread);
    stacks_unmap(stacks, stack_size);
}

void thread_detach(Thread *thread) {
    if (thread->object) {
        thread_object_end(thread);
    }
    if (thread->carrier->spare) {
        native_release_thread(thread->carrier->spare);
        thread_discard(thread, thread->carrier->spare);
    }
    Turn *turn = thread->turn;
    if (turn) {
        turn_prepare_end(thread);
    }
    current_thread = NULL;
    stacks_unbind_from_caller(thread->carrier);
    thread_discard(thread, thread);
    if (turn) {
        turn_end(turn);
    }
}

static void live(Thread *thread) {
    if (debug_wants(DEBUG_THREADS)) {
        debug_on_thread_start(thread);
    }
    thread->carrier->body(thread);
    thread_detach(thread);
}

static void *run_os_thread(void *argument) {
    Thread *thread = argument;
    bind_to_caller(thread);
    if (thread->turn) {
        turn_take_first(thread);
    } else {
        thread_enter(thread);
    }
    live(thread);
    return NULL;
}

static bool start_os_thread(Thread *thread) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, thread->stack_size + NATIVE_STACK_SPARE);
    pthread_attr_setguardsize(&attributes, NATIVE_STACK_GUARD);
    pthread_t created;
    bool is_started = !pthread_create(&created, &attributes, run_os_thread, thread);
    pthread_attr_destroy(&attributes);
    return is_started;
}

static bool spawn(Thread *thread, void (*body)(Thread *thread)) {
    thread->carrier->body = body;
    return is_deterministic() ? turn_start(turn_new(thread, live), start_os_thread)
                              : start_os_thread(thread);
}

bool thread_spawn(Thread *self, Handle object, void (*body)(Thread *thread)) {
    int64_t requested = thread_object_stack_size(*object);
    Thread *thread = new_thread(requested > 0 ? (size_t)requested : options.stack_size,
                                thread_object_is_daemon(*object));
    if (thread) {
        thread->place = THREAD_BLOCKED;
        thread_list_add(self, thread);
        thread_object_bind(thread, *object);
        if (debug_wants(DEBUG_THREADS)) {
            debug_on_thread_created(self, thread);
        }
        if (spawn(thread, body)) {
            return true;
        }
        debug_on_thread_discarded(self, thread);
        thread_object_unbind(thread);
        thread_set_status(thread, STATUS_NEW);
        thread_discard(self, thread);
    }
    throw_new(self, "java/lang/OutOfMemoryError",
              "unable to create native thread: possibly out of memory or process/resource limits "
              "reached");
    return false;
}
