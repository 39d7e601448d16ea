#include "vm/jit/queue.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "vm/jit/jit.h"
#include "vm/jit/runtime/dependencies.h"
#include "vm/jit/runtime/services.h"
#include "vm/options/compiler_settings.h"
#include "vm/options/options.h"

enum {
    /* Each trap shows the interpreter a path that the code lacks. Waiting for a dozen lets one
       recompilation add several paths. */
    TRAPS_BEFORE_RECOMPILING = 12,
    /* The wait doubles in each round, up to some 50,000 traps, beside which compiling is cheap. */
    MOST_DOUBLINGS = 12,
    /* A sweep stops the world, so it waits until there may be much replaced code to free. */
    COMPILATIONS_PER_SWEEP = 2048,
    /* The passes recurse over graphs of up to 60,000 nodes. */
    COMPILER_STACK_SIZE = 32 * MIB,
};

/* Guarded by code_lock. */
static struct {
    VECTOR(Request) requests;
    pthread_cond_t wanted;
    pthread_cond_t done;
    bool started;
    bool busy;
    Request taken; /* while it is busy */
    bool paused;
} queue = {.wanted = PTHREAD_COND_INITIALIZER, .done = PTHREAD_COND_INITIALIZER};

static bool set_up_compiler(void) {
    const char *missing = machine_missing_feature();
    if (missing) {
        fprintf(stderr, NO_COMPILER_NOTICE, "this processor lacks", missing);
        return false;
    }
    if (!code_space_open()) {
        fprintf(stderr, NO_COMPILER_NOTICE, "no executable memory:", strerror(errno));
        return false;
    }
    machine_generate_stubs();
    return true;
}

bool compiler_is_available(void) {
    static bool known_yet;
    static bool available;
    if (!known_yet) {
        known_yet = true;
        available = jit_settings.use_compiler && !options.interpret_only && set_up_compiler();
    }
    return available;
}

static bool take_hottest(Request *request) {
    mutex_lock(&code_lock);
    Request *hottest = queue.requests.items;
    VECTOR_EACH (other, &queue.requests) {
        hottest = other->heat > hottest->heat ? other : hottest;
    }
    bool any = queue.requests.count && !queue.paused;
    queue.busy = any;
    if (any) {
        *request = queue.taken = *hottest;
        *hottest = VECTOR_POP(&queue.requests);
    }
    mutex_unlock(&code_lock);
    return any;
}

static void await_request(Thread *thread) {
    thread_leave(thread, THREAD_BLOCKED);
    mutex_lock(&code_lock);
    pthread_cond_broadcast(&queue.done);
    while (!queue.requests.count || queue.paused) {
        mutex_wait(&code_lock, &queue.wanted);
    }
    mutex_unlock(&code_lock);
    thread_enter(thread);
}

/* Nothing more is compiled until a later request manages to start the thread. */
static void give_up_starting(void) {
    static bool has_said;
    if (!has_said) {
        has_said = true;
        fputs("Warning: cannot start the compiler's thread; interpreting until it can\n", stderr);
    }
    queue.started = false;
    pthread_cond_broadcast(&queue.done);
}

static void *run_compiler(UNUSED void *argument) {
    pthread_setname_np(pthread_self(), "Compiler");
    Thread *thread = thread_attach_service();
    if (!thread) {
        mutex_lock(&code_lock);
        give_up_starting();
        mutex_unlock(&code_lock);
        return NULL;
    }
    for (unsigned count = 1;; count++) {
        Request request;
        while (!take_hottest(&request)) {
            await_request(thread);
        }
        compile(thread, &request);
        if (count % COMPILATIONS_PER_SWEEP == 0) {
            dependencies_sweep(thread);
        }
    }
    return NULL;
}

static void start_compiler(void) {
    pthread_attr_t attributes;
    pthread_t compiler;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, COMPILER_STACK_SIZE);
    queue.started = true;
    if (pthread_create(&compiler, &attributes, run_compiler, NULL) != 0) {
        give_up_starting();
    }
    pthread_attr_destroy(&attributes);
}

void queue_add(Request request) {
    Compilations *compilations = compilations_of(request.body);
    bool *queued = request.loop_bci < 0 ? &compilations->queued : &compilations->queued_loop;
    mutex_lock(&code_lock);
    if (*queued) {
        VECTOR_EACH (waiting, &queue.requests) {
            if (waiting->body == request.body) {
                waiting->heat += request.heat;
            }
        }
    } else {
        *queued = true;
        VECTOR_PUSH(&queue.requests, request);
    }
    if (!queue.started) {
        start_compiler();
    }
    bool wakes = !queue.busy;
    mutex_unlock(&code_lock);
    if (wakes) {
        pthread_cond_signal(&queue.wanted);
    }
}

static void end_pause(void) {
    if (queue.paused) {
        queue.paused = false;
        pthread_cond_signal(&queue.wanted);
        pthread_cond_broadcast(&queue.done);
    }
}

/* No pause outlasts this, since a debugger may have suspended the thread that began it. */
void queue_await(Thread *thread) {
    thread_leave(thread, THREAD_BLOCKED);
    mutex_lock(&code_lock);
    while (queue.started && (queue.requests.count || queue.busy)) {
        end_pause();
        mutex_wait(&code_lock, &queue.done);
    }
    mutex_unlock(&code_lock);
    thread_enter(thread);
}

void jit_pause_for_collection(Thread *thread) {
    thread_leave(thread, THREAD_BLOCKED);
    mutex_lock(&code_lock);
    queue.paused = true;
    while (queue.busy && queue.paused) {
        mutex_wait(&code_lock, &queue.done);
    }
    mutex_unlock(&code_lock);
    thread_enter(thread);
}

void jit_before_fork(void) {
    mutex_lock(&code_lock);
}

/* The child has lost the compiler's thread, which the next request starts again. */
void jit_after_fork(bool is_child) {
    if (is_child) {
        if (queue.busy) {
            VECTOR_PUSH(&queue.requests, queue.taken);
        }
        queue.started = queue.busy = false;
        queue.wanted = queue.done = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    }
    mutex_unlock(&code_lock);
}

void queue_resume(void) {
    mutex_lock(&code_lock);
    end_pause();
    mutex_unlock(&code_lock);
}

void queue_count_trap(Code *code) {
    Compilations *compilations = code->body->compilations;
    bool is_loop = code->loop_bci >= 0;
    /* After a trap, a loop is interpreted for a whole period. */
    unsigned limit = (is_loop || options.compile_everything ? 1 : TRAPS_BEFORE_RECOMPILING)
                     << SMALLER(compilations->rounds, MOST_DOUBLINGS);
    if (code->state != CODE_CURRENT || ++code->traps < limit) {
        return;
    }
    if (code->traps == limit || !compilations->queued) {
        compilations->rounds = SMALLER(compilations->rounds + 1, UINT8_MAX);
    }
    if (is_loop || options.compile_everything) {
        mutex_lock(&code_lock);
        code_withdraw(code, CODE_RETIRED);
        mutex_unlock(&code_lock);
    } else if (!compilations->bailed) {
        queue_add((Request){code->body, -1, 0, 1});
    }
}

static void visit_bodies_of(const Code *code, void (*visit)(const Body *body)) {
    for (uint32_t i = 0; i < code->assumption_count; i++) {
        if (code->assumptions[i].kind == ASSUME_BODY) {
            visit(code->assumptions[i].subject);
        }
    }
}

bool jit_visit_bodies(void (*visit)(const Body *body)) {
    mutex_lock(&code_lock);
    bool idle = !queue.busy;
    if (idle) {
        VECTOR_EACH (request, &queue.requests) {
            visit(request->body);
        }
        VECTOR_EACH (code, &all_code) {
            visit_bodies_of(*code, visit);
        }
    }
    mutex_unlock(&code_lock);
    return idle;
}

void queue_forget_class(const Class *class) {
    for (size_t i = queue.requests.count; i-- > 0;) {
        if (queue.requests.items[i].body->method->holder == class) {
            VECTOR_SWAP_REMOVE(&queue.requests, i);
        }
    }
}
