/* Threads, and the one gate between Java and everything else.

   A Thread is a context: one Java thread's frames, monitors, lock identity and debugger's record.
   It runs on a carrier (carrier.h), which runs one context at a time. The gate and the allocation
   buffer are the context's, so compiled code reaches them in one step, and a context that its
   carrier has switched away from is simply a thread that is blocked.

   A thread is "inside" while it runs Java or VM code: it may touch objects, and must poll. Outside
   (in native code, or blocked) it counts as stopped, and halts at the gate if it must not go on. */
#pragma once

#include <pthread.h>

#include "protocol/support/vector.h"
#include "vm/core/types.h"
#include "vm/outside/outside.h"
#include "vm/threads/carrier.h"

typedef enum ThreadPlace {
    THREAD_INSIDE,
    THREAD_NATIVE,
    THREAD_BLOCKED,
    THREAD_HALTED, /* waiting at the gate for its requests to be withdrawn */
} ThreadPlace;

/* Why a thread must leave the fast path at its next poll. */
enum ThreadRequests {
    REQUEST_SAFEPOINT = 1,
    REQUEST_HOLD = 2,
    REQUEST_SUSPEND = 4,
    REQUEST_THROW = 8,   /* Thread.stop or a memory fault; honoured by thread_poll_in_java */
    REQUEST_TURN = 16,   /* in a recording, another thread wants the token or has taken it */
    REQUEST_ERRAND = 32, /* see thread_send_errand */
};

/* Values of Thread.threadStatus. */
typedef enum ThreadStatus {
    STATUS_NEW = 0,
    STATUS_TERMINATED = 0x2,
    STATUS_RUNNABLE = 0x5,
    STATUS_SLEEPING = 0xe1,
    STATUS_WAITING = 0x191,
    STATUS_TIMED_WAITING = 0x1a1,
    STATUS_PARKED = 0x291,
    STATUS_TIMED_PARKED = 0x2a1,
    STATUS_BLOCKED = 0x401,
} ThreadStatus;

/* A monitor held by an interpreted or native frame. Compiled frames record theirs in their code. */
typedef struct HeldMonitor {
    Object *object;
    Frame *frame;
} HeldMonitor;

struct Thread {
    Carrier *carrier; /* NULL while a virtual thread is not mounted */
    _Atomic uint32_t requests;
    _Atomic ThreadPlace place;
    Frame *frame; /* the innermost */
    char *allocation_top;
    char *allocation_end;
    /* The Java stack grows up and never moves; the native one grows down. Passing either limit is
       a StackOverflowError, and a reserve lies beyond each. */
    char *java_limit;
    char *native_limit;
    uint32_t lock_word; /* what this thread writes into an unlocked object */
    /* Set by vm/debug while the thread is stopped, or by the thread itself: it then interprets
       everything that it calls, and reports each instruction as if each frame were stepping. */
    bool observed;
    Object *exception; /* pending */
    Object *object;    /* its java.lang.Thread; a service thread need have none */
    /* The platform thread on which a virtual thread is mounted; otherwise the thread itself. The
       library parks and interrupts a mounted thread through that one, and reads its status. */
    Thread *_Atomic platform;
    /* What Thread.currentThread returns: `object`, unless the library has set another. */
    Object *current;
    Object *scoped_value_cache; /* a platform thread's; the library swaps it at each mount */

    Object **handle_top;
    Object **handle_base;
    Object **handle_limit;
    VECTOR(HeldMonitor) monitors; /* innermost last */
    char *java_base;
    size_t stack_size; /* its -Xss */
    unsigned reserve_depth;
    unsigned clock_pauses;     /* see threads/ticks.h */
    unsigned critical_depth;   /* JNI critical regions; the thread stays inside during them */
    Object *noticed_exception; /* the pending one, once its throw has been reported */
    Object *stop_exception;
    Value forced_result; /* for FRAME_FORCE_RETURN; a reference is in forced_object */
    Object *forced_object;
    Value *popped_arguments; /* between popping a frame and resuming its compiled caller */
    HashSequence hashes;
    uint32_t frame_edits; /* counts the changes made through walker.h */

    /* Blocking; see threads/park.h and threads/monitor.h. */
    _Atomic uint32_t wakeups;
    _Atomic bool is_asleep; /* or about to be, so that a wake-up needs a system call */
    _Atomic bool permit;
    struct Turn *turn;            /* a platform thread's, in a recording or a replay; see turn.h */
    unsigned permits_taken;       /* by its parks so far */
    Object *blocked_on;           /* the monitor that it is entering or waiting on */
    Class *_Atomic awaited_class; /* one that another thread is initialising */
    uint64_t blocked_count;
    uint64_t waited_count;
    struct StatusTimes {
        uint64_t blocked;
        uint64_t waited;
        uint64_t since; /* when its status last changed; 0 if that was not timed */
    } times;            /* in nanoseconds; see threads/counters.h */

    _Atomic int pins; /* threads about to hold or wake it, which keep it from being freed */

    /* Guarded by the thread list's lock. */
    Thread *next;
    Thread *previous;
    int suspensions;
    int holds;
    bool suspended_by_program; /* Thread.suspend */
    bool is_leaving;           /* it has ended in Java's eyes, so no suspension keeps it */
    bool daemon;
    bool
        service; /* the compiler's or the debug server's; it runs Java only once it has an object */

    /* vm/heap's; see allocate.c and thread_roots.h. */
    size_t allocated_bytes;
    size_t allocated_before_collection;
    VECTOR(Object **) young_roots;
    bool young_roots_are_known; /* whatever changes a frame of a thread that is outside clears it */
    bool may_use_heap_reserve;  /* the last few KiB, kept for the making of an OutOfMemoryError */

    /* Work under way that must not start again from within itself. */
    const struct Deriving *deriving; /* the classes whose supertypes it is loading */
    bool is_checking_package_access;
    bool is_filling_backtrace;
    bool is_opening_module_to_agents;

    bool is_in_debugger_call; /* then Thread.stop also ends its wait to enter a monitor */

    /* Each of these belongs to the file named. */
    struct {
        unsigned gap;
        unsigned left;
    } deoptimization_stress;                             /* jit/runtime/services.c */
    unsigned debug_lock_depth;                           /* debug/connection.c */
    bool is_debug_server;                                /* debug/connection.c */
    bool is_ending_without_memory;                       /* dump/dump.c */
    const struct CollectionRecord *announced_collection; /* tools/management/pools.c */

    void *jni;   /* vm/jdk's: local frames and the like */
    void *debug; /* vm/debug's */
    /* vm/continuations': the innermost continuation that it runs, and what only the context of a
       virtual thread has. */
    struct Mount *mount;
    struct VirtualContext *virtual;
};

/* The context that this OS thread runs; NULL unless it is attached. */
extern _Thread_local Thread *current_thread;

/* ---- The gate ---- */

/* Halts for safepoints, holds and suspension. Needs the frames to be walkable; throws nothing. */
void thread_honour_requests(Thread *thread);

static inline void thread_poll(Thread *thread) {
    if (UNLIKELY(atomic_load_explicit(&thread->requests, memory_order_relaxed))) {
        thread_honour_requests(thread);
    }
}

/* A poll between two instructions, which may also raise the exception of a Thread.stop. */
void thread_poll_in_java(Thread *thread);

static inline void thread_leave(Thread *thread, ThreadPlace place) {
    if (LIKELY(!thread->critical_depth)) {
        thread->young_roots_are_known = false;
        atomic_store_explicit(&thread->place, place, memory_order_release);
    }
}

static inline void thread_enter(Thread *thread) {
    /* Either this thread sees a request, or the requester sees that it is inside. */
    atomic_store(&thread->place, THREAD_INSIDE);
    if (UNLIKELY(atomic_load(&thread->requests))) {
        thread_honour_requests(thread);
    }
}

/* The calling carrier leaves one context, as blocked, and enters the other, where it may halt. */
static inline void thread_switch(Thread *from, Thread *to) {
    current_thread = to->carrier->running = to;
    thread_leave(from, THREAD_BLOCKED);
    thread_enter(to);
}

/* ---- Handles ---- */

/* A cell on the thread's handle stack, also for null. Neither call collects. */
static inline Handle handle_cell(Thread *thread, Object *object) {
    INVARIANT(thread->handle_top < thread->handle_limit);
    *thread->handle_top = object;
    return thread->handle_top++;
}

static inline Handle handle_new(Thread *thread, Object *object) {
    return object ? handle_cell(thread, object) : NULL;
}

typedef struct HandleScope {
    Thread *thread;
    Object **top;
} HandleScope;

static inline void handle_scope_close(HandleScope *scope) {
    scope->thread->handle_top = scope->top;
}

/* Handles made after this die at the end of the enclosing block. */
#define HANDLE_SCOPE(thread)  \
    UNUSED HandleScope scope_ \
        __attribute__((cleanup(handle_scope_close))) = {thread, (thread)->handle_top}

/* ---- Stacks ---- */

/* For C code that recurses or is about to call foreign code: throws when too little is left. */
bool thread_check_native_stack(Thread *thread);
/* Moves both limits out into the reserve, and back. Calls nest. */
void thread_open_reserve(Thread *thread);
void thread_close_reserve(Thread *thread);

/* ---- Life cycle ---- */

/* Makes the calling OS thread a VM thread, inside, as yet without a java.lang.Thread. */
Thread *thread_attach(void);
/* The same for a thread of the VM's own, which Java and debuggers never see. It may allocate and
   hold handles while inside, and must leave before it blocks. */
Thread *thread_attach_service(void);
/* Ends the calling thread's life in Java, uncaught exception and all, and frees it. */
void thread_detach(Thread *thread);
/* Starts an OS thread for the java.lang.Thread, which runs `body`, inside, and then detaches. */
bool thread_spawn(Thread *self, Handle object, void (*body)(Thread *thread));
/* A listed context without a carrier or an object, blocked. NULL when the system has no room. */
Thread *thread_new_context(Thread *self, size_t stack_size);
/* Frees a context that is not running, or the caller's own. */
void thread_discard(Thread *self, Thread *thread);
/* A virtual thread that unmounts with monitors takes their lock word along. This frees the
   context's word and gives it that one; or with 0, gives it a new one and leaves the old in use.
   Neither call collects. */
void thread_take_lock_word(Thread *context, uint32_t word);
bool thread_lock_words_are_scarce(void);
/* Blocks until the caller is the only thread that is no daemon. */
void thread_await_last(Thread *thread);

/* NULL before it starts and after it ends. Valid while the caller neither polls nor leaves. */
Thread *thread_of(const Object *object);
void thread_set_status(Thread *thread, ThreadStatus status); /* does not collect */

/* The list changes only under its lock, and never during a safepoint. A Thread is freed only at a
   safepoint, so one found here stays valid as thread_of's does. */
extern Thread *thread_list;
void thread_list_lock(void);
void thread_list_unlock(void);
#define EACH_THREAD(thread) for (Thread *thread = thread_list; thread; thread = thread->next)
