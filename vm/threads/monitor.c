#include "vm/threads/monitor.h"

#include <sys/queue.h>

#include "vm/host/mutex.h"
#include "vm/options/run_mode.h"
#include "vm/threads/hooks.h"
#include "vm/threads/park.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/turn_parts.h"

/* It lives on its thread's native stack, unless that is a virtual thread that may unmount. */
struct Waiter {
    struct Monitor *monitor;
    Thread *thread;        /* NULL while it is the library that wakes the thread */
    Handle virtual_thread; /* a root, for one that may unmount */
    uint32_t reentries;    /* that a wait gave up */
    bool may_give_up;      /* it enters for a frame of a debugger's call */
    bool is_wait;
    bool is_entering; /* which of the two queues it is in */
    _Atomic bool notified;
    TAILQ_ENTRY(Waiter) link;
};

typedef struct Monitor {
    _Atomic uint32_t owner; /* a thread's lock word, or 0 */
    uint32_t reentries;
    /* Set by a queued thread before its last try, and cleared by the owner that wakes one, so a
       run of exits makes one system call. */
    _Atomic bool wake_wanted;
    _Atomic uint32_t users; /* threads entering or waiting, which keep it from deflating */
    Handle object;          /* weak: whoever owns or awaits the monitor holds the object too */
    Mutex queue_lock;
    TAILQ_HEAD(, Waiter) entering;
    TAILQ_HEAD(, Waiter) waiting;
} Monitor;

/* Monitors never move, so they come in chunks. There are chunks for all 31 bits of an index. */
enum { CHUNK_SIZE = 1 << 12, CHUNK_COUNT = 1 << 19 };
/* Idle turns between two tries, which double from the first number to the second before a thread
   blocks. They are some microseconds, about the cost of sleeping. A rival that tried more often
   would pull the lock's cache line away at each entry, which halves the throughput. */
enum { SHORTEST_BACKOFF = 8192, LONGEST_BACKOFF = 32768 };

static Monitor *chunks[CHUNK_COUNT];
static uint32_t monitor_count;
static VECTOR(uint32_t) free_indexes;
static VECTOR(uint32_t) used_indexes;
static Mutex table_lock = MUTEX(MONITOR_TABLE);

static Monitor *monitor_at(uint32_t index) {
    return &chunks[index / CHUNK_SIZE][index % CHUNK_SIZE];
}

static uint32_t take_index(void) {
    if (free_indexes.count) {
        return VECTOR_POP(&free_indexes);
    }
    if (monitor_count % CHUNK_SIZE == 0) {
        INVARIANT(monitor_count / CHUNK_SIZE < CHUNK_COUNT);
        chunks[monitor_count / CHUNK_SIZE] = allocate_zeroed(CHUNK_SIZE * sizeof(Monitor));
    }
    return monitor_count++;
}

static uint32_t thin_owner(uint32_t word) {
    return word & ~(uint32_t)LOCK_REENTRY_MASK;
}

/* Carries the thin lock's owner and count over, however that owner changes them meanwhile. */
static void install_monitor(Object *object) {
    uint32_t index = take_index();
    Monitor *monitor = monitor_at(index);
    *monitor = (Monitor){.object = heap_new_weak(object), .queue_lock = MUTEX(MONITOR_QUEUE)};
    TAILQ_INIT(&monitor->entering);
    TAILQ_INIT(&monitor->waiting);
    uint32_t word = object->lock;
    do {
        monitor->owner = thin_owner(word);
        monitor->reentries = (word & LOCK_REENTRY_MASK) / LOCK_REENTRY;
    } while (!atomic_compare_exchange_weak(&object->lock, &word, index << 1 | LOCK_INFLATED));
    VECTOR_PUSH(&used_indexes, index);
}

static Monitor *inflate(Object *object) {
    if (!(object->lock & LOCK_INFLATED)) {
        mutex_lock(&table_lock);
        if (!(object->lock & LOCK_INFLATED)) {
            install_monitor(object);
        }
        mutex_unlock(&table_lock);
    }
    return monitor_at(object->lock >> 1);
}

void monitor_deflate_idle(void) {
    for (size_t i = used_indexes.count; i--;) {
        Monitor *monitor = monitor_at(used_indexes.items[i]);
        Object *object = *monitor->object;
        if (!object || (!monitor->owner && !monitor->users)) {
            if (object) {
                object->lock = 0;
            }
            heap_delete_root(monitor->object);
            VECTOR_PUSH(&free_indexes, used_indexes.items[i]);
            VECTOR_SWAP_REMOVE(&used_indexes, i);
        }
    }
}

static bool try_acquire(Thread *thread, Monitor *monitor) {
    uint32_t nobody = 0;
    return !monitor->owner &&
           atomic_compare_exchange_strong(&monitor->owner, &nobody, thread->lock_word);
}

bool monitor_enter_without_blocking(Thread *thread, Object *object) {
    uint32_t word = object->lock;
    while (!(word & LOCK_INFLATED) && (word & LOCK_REENTRY_MASK) != LOCK_REENTRY_MASK) {
        if (word && thin_owner(word) != thread->lock_word) {
            return false;
        }
        if (atomic_compare_exchange_weak(&object->lock, &word,
                                         word ? word + LOCK_REENTRY : thread->lock_word)) {
            return true;
        }
    }
    Monitor *monitor = inflate(object);
    if (monitor->owner == thread->lock_word) {
        monitor->reentries++;
        return true;
    }
    return try_acquire(thread, monitor);
}

/* Returns false if the thread is suspended, and so will not try for the monitor soon. */
static bool wake(const Waiter *waiter) {
    const Thread *thread = waiter->thread;
    if (thread) {
        thread_wake(waiter->thread);
    } else {
        virtual_thread_unblock(*waiter->virtual_thread);
        thread = thread_of(*waiter->virtual_thread);
    }
    /* Where threads take turns, a debugger must not change whom the program wakes. */
    return !thread || !(is_deterministic() ? thread->suspended_by_program
                                           : thread->requests & REQUEST_SUSPEND);
}

static void wake_successor(Monitor *monitor) {
    Waiter *waiter = NULL;
    mutex_lock(&monitor->queue_lock);
    TAILQ_FOREACH(waiter, &monitor->entering, link) {
        if (wake(waiter)) {
            break;
        }
    }
    mutex_unlock(&monitor->queue_lock);
}

static void release(Monitor *monitor) {
    monitor->owner = 0;
    if (monitor->wake_wanted && atomic_exchange(&monitor->wake_wanted, false)) {
        wake_successor(monitor);
    }
}

/* ---- Waiters ---- */

static Waiter *new_waiter(Thread *thread, Object *object, bool may_unmount, Waiter *on_stack) {
    Waiter *waiter = may_unmount ? allocate_zeroed(sizeof *waiter) : on_stack;
    *waiter = (Waiter){.monitor = inflate(object),
                       .thread = may_unmount ? NULL : thread,
                       .virtual_thread = may_unmount ? heap_new_global(thread->object) : NULL};
    waiter->monitor->users++;
    thread->blocked_on = object;
    return waiter;
}

static void end_waiter(Waiter *waiter) {
    waiter->monitor->users--;
    if (waiter->virtual_thread) {
        heap_delete_root(waiter->virtual_thread);
        free(waiter);
    }
}

/* For a virtual thread that has failed to unmount, and blocks its carrier after all. */
static void keep_carrier(Thread *thread, Waiter *waiter) {
    mutex_lock(&waiter->monitor->queue_lock);
    waiter->thread = thread;
    mutex_unlock(&waiter->monitor->queue_lock);
}

Object *monitor_object_of(const Waiter *waiter) {
    return *waiter->monitor->object;
}

void monitor_add_entry(Thread *thread, Object *object, Waiter *waiter) {
    if (waiter && waiter->is_wait && monitor_object_of(waiter) == object) {
        waiter->reentries++;
    } else {
        monitor_enter_without_blocking(thread, object);
    }
}

void monitor_pass_turn(const Waiter *waiter) {
    wake_successor(waiter->monitor);
}

/* ---- Entering ---- */

/* The queue lock is held. */
static void queue_to_enter(Monitor *monitor, Waiter *waiter) {
    TAILQ_INSERT_TAIL(&monitor->entering, waiter, link);
    waiter->is_entering = true;
    slice_count_contenders(1);
}

static bool try_from_queue(Thread *thread, Monitor *monitor) {
    monitor->wake_wanted = true;
    return try_acquire(thread, monitor);
}

/* A thread takes the monitor only while it runs, so a suspended one never gains it. One that is
   suspended just as it is woken passes nothing on; the others therefore look again now and then.
   Threads that take turns are all suspended together, so they need not. */
static void block_until_acquired(Thread *thread, const Waiter *waiter) {
    thread_set_status(thread, STATUS_BLOCKED);
    for (int64_t patience = 16;; patience = SMALLER(patience * 2, 1000)) {
        uint32_t wakeups = *thread_wakeups(thread);
        if (try_from_queue(thread, waiter->monitor)) {
            return;
        }
        if (waiter->may_give_up && thread->requests & REQUEST_THROW) {
            thread_throw_if_requested(thread);
            return;
        }
        thread_block(thread, wakeups,
                     thread->platform->turn ? NO_DEADLINE : deadline_after(patience, MILLISECOND));
    }
}

static void acquire_from_queue(Thread *thread, Waiter *waiter) {
    Monitor *monitor = waiter->monitor;
    if (!waiter->thread && !try_from_queue(thread, monitor)) {
        virtual_thread_unmount_to_enter(thread, waiter);
        keep_carrier(thread, waiter);
    }
    if (waiter->thread) {
        block_until_acquired(thread, waiter);
    }
    mutex_lock(&monitor->queue_lock);
    TAILQ_REMOVE(&monitor->entering, waiter, link);
    slice_count_contenders(-1);
    monitor->wake_wanted = !TAILQ_EMPTY(&monitor->entering);
    mutex_unlock(&monitor->queue_lock);
    thread->blocked_on = NULL;
    thread_set_status(thread, STATUS_RUNNABLE);
}

static void report(Thread *thread, MonitorEvent event, Handle object, int64_t detail) {
    if (debug_wants(DEBUG_MONITORS)) {
        debug_on_monitor(thread, event, object, detail);
    }
}

static void finish_entering(Thread *thread, Handle object, Waiter *waiter) {
    acquire_from_queue(thread, waiter);
    bool has_given_up = waiter->may_give_up && waiter->monitor->owner != thread->lock_word;
    if (has_given_up) {
        monitor_pass_turn(waiter); /* a release may just have woken this one in vain */
    }
    end_waiter(waiter);
    if (!has_given_up) {
        report(thread, MONITOR_ENTERED, object, 0);
    }
}

static void enter_contended(Thread *thread, Handle object, bool is_for_frame) {
    bool may_unmount = is_for_frame && thread->virtual && virtual_thread_can_unmount(thread, false);
    Waiter on_stack;
    Waiter *waiter = new_waiter(thread, *object, may_unmount, &on_stack);
    waiter->may_give_up = is_for_frame && thread->is_in_debugger_call;
    Monitor *monitor = waiter->monitor;
    thread->blocked_count++;
    if (!may_unmount) {
        thread_set_status(thread, STATUS_BLOCKED);
    }
    report(thread, MONITOR_CONTENDED, object, 0);
    mutex_lock(&monitor->queue_lock);
    queue_to_enter(monitor, waiter);
    mutex_unlock(&monitor->queue_lock);
    finish_entering(thread, object, waiter);
}

static bool spin_to_enter(Thread *thread, Object *object) {
    for (unsigned backoff = SHORTEST_BACKOFF; !monitor_enter_without_blocking(thread, object);
         backoff *= 2) {
        if (backoff > LONGEST_BACKOFF || is_deterministic()) {
            return false;
        }
        for (unsigned turn = 0; turn < backoff; turn++) {
            atomic_signal_fence(memory_order_seq_cst);
        }
    }
    return true;
}

void monitor_enter(Thread *thread, Handle object) {
    if (!spin_to_enter(thread, *object)) {
        enter_contended(thread, object, false);
    }
}

void monitor_enter_for_frame(Thread *thread, Handle object) {
    if (!spin_to_enter(thread, *object)) {
        enter_contended(thread, object, true);
    }
}

bool monitor_exit(Thread *thread, Object *object) {
    uint32_t word = object->lock;
    while (!(word & LOCK_INFLATED)) {
        if (thin_owner(word) != thread->lock_word) {
            return false;
        }
        if (atomic_compare_exchange_weak(&object->lock, &word,
                                         word & LOCK_REENTRY_MASK ? word - LOCK_REENTRY : 0)) {
            return true;
        }
    }
    Monitor *monitor = monitor_at(word >> 1);
    if (monitor->owner != thread->lock_word) {
        return false;
    }
    if (monitor->reentries) {
        monitor->reentries--;
    } else {
        release(monitor);
    }
    return true;
}

uint32_t monitor_owner_word(const Object *object) {
    uint32_t word = object->lock;
    return word & LOCK_INFLATED ? monitor_at(word >> 1)->owner : thin_owner(word);
}

bool monitor_is_owned_by(const Object *object, const Thread *thread) {
    return monitor_owner_word(object) == thread->lock_word;
}

/* ---- Waiting ---- */

static bool check_owner(Thread *thread, const Object *object) {
    if (monitor_is_owned_by(object, thread)) {
        return true;
    }
    throw_new(thread, "java/lang/IllegalMonitorStateException", "current thread is not owner");
    return false;
}

/* The queue lock is held. */
static void move_to_entering(Monitor *monitor, Waiter *waiter) {
    TAILQ_REMOVE(&monitor->waiting, waiter, link);
    queue_to_enter(monitor, waiter);
    if (waiter->thread) {
        waiter->thread->blocked_count++;
        thread_set_status(waiter->thread, STATUS_BLOCKED);
    }
    monitor->wake_wanted = true;
}

typedef enum WaitKind { WAIT_PLAIN, WAIT_UNMOUNTED, WAIT_UNINTERRUPTIBLE } WaitKind;

/* Returns whether the deadline passed first. */
static bool await_notification(Thread *thread, const Waiter *waiter, int64_t milliseconds,
                               WaitKind kind) {
    uint64_t deadline = milliseconds ? deadline_after(milliseconds, MILLISECOND) : NO_DEADLINE;
    bool in_time = true;
    uint32_t wakeups = *thread_wakeups(thread);
    while (in_time && !waiter->notified &&
           (kind == WAIT_UNINTERRUPTIBLE || !thread_is_interrupted(thread))) {
        in_time = thread_block(thread, wakeups, deadline);
        wakeups = *thread_wakeups(thread);
    }
    return !in_time;
}

/* Takes the monitor back. Returns whether the thread was notified. */
static bool finish_waiting(Thread *thread, Handle object, Waiter *waiter, bool timed_out) {
    Monitor *monitor = waiter->monitor;
    mutex_lock(&monitor->queue_lock);
    if (!waiter->is_entering) {
        move_to_entering(monitor, waiter);
    }
    mutex_unlock(&monitor->queue_lock);
    acquire_from_queue(thread, waiter);
    monitor->reentries = waiter->reentries;
    bool was_notified = waiter->notified;
    end_waiter(waiter);
    report(thread, MONITOR_WAITED, object, timed_out && !was_notified);
    return was_notified;
}

/* Returns whether the thread was notified. */
static bool release_and_wait(Thread *thread, Handle object, int64_t milliseconds, WaitKind kind) {
    bool may_unmount = kind == WAIT_UNMOUNTED;
    ThreadStatus status = milliseconds ? STATUS_TIMED_WAITING : STATUS_WAITING;
    Waiter on_stack;
    Waiter *waiter = new_waiter(thread, *object, may_unmount, &on_stack);
    Monitor *monitor = waiter->monitor;
    waiter->is_wait = true;
    waiter->reentries = monitor->reentries;
    monitor->reentries = 0;
    thread->waited_count++;
    if (may_unmount) {
        virtual_thread_begin_wait(thread, milliseconds);
    } else {
        thread_set_status(thread, status);
    }
    mutex_lock(&monitor->queue_lock);
    TAILQ_INSERT_TAIL(&monitor->waiting, waiter, link);
    mutex_unlock(&monitor->queue_lock);
    release(monitor);
    if (may_unmount) {
        virtual_thread_unmount_to_wait(thread, waiter, milliseconds);
        thread_set_status(thread, status);
        keep_carrier(thread, waiter);
    }
    return finish_waiting(thread, object, waiter,
                          await_notification(thread, waiter, milliseconds, kind));
}

void monitor_resume(Thread *thread, Handle object, Waiter *waiter) {
    if (!waiter->is_wait) {
        finish_entering(thread, object, waiter);
    } else if (!finish_waiting(thread, object, waiter, !thread_is_interrupted(thread))) {
        thread_throw_if_interrupted(thread, NULL);
    }
}

void monitor_wait(Thread *thread, Handle object, int64_t milliseconds) {
    if (milliseconds < 0) {
        throw_new(thread, "java/lang/IllegalArgumentException", "timeout value is negative");
        return;
    }
    if (!check_owner(thread, *object)) {
        return;
    }
    report(thread, MONITOR_WAIT, object, milliseconds);
    if (thread_is_interrupted(thread)) {
        report(thread, MONITOR_WAITED, object, false);
    } else if (release_and_wait(thread, object, milliseconds,
                                thread->virtual && virtual_thread_can_unmount(thread, true)
                                    ? WAIT_UNMOUNTED
                                    : WAIT_PLAIN)) {
        return; /* A notification is never lost to an interrupt, which stays pending. */
    }
    thread_throw_if_interrupted(thread, NULL);
}

void monitor_notify(Thread *thread, Object *object, bool all) {
    if (!check_owner(thread, object) || !(object->lock & LOCK_INFLATED)) {
        return;
    }
    Monitor *monitor = inflate(object);
    mutex_lock(&monitor->queue_lock);
    for (bool more = true; more && !TAILQ_EMPTY(&monitor->waiting); more = all) {
        Waiter *waiter = TAILQ_FIRST(&monitor->waiting);
        move_to_entering(monitor, waiter);
        waiter->notified = true;
        if (!waiter->thread) {
            virtual_thread_on_notified(*waiter->virtual_thread);
        }
    }
    mutex_unlock(&monitor->queue_lock);
}

void monitor_hand_over(Thread *thread, Handle object) {
    monitor_notify(thread, *object, true);
    report(thread, MONITOR_WAIT, object, 0);
    release_and_wait(thread, object, 0, WAIT_UNINTERRUPTIBLE);
}

/* ---- Inspection ---- */

static Thread *thread_with_lock_word(uint32_t word) {
    Thread *found = NULL;
    thread_list_lock();
    EACH_THREAD (thread) {
        found = thread->lock_word == word ? thread : found;
    }
    thread_list_unlock();
    return found;
}

MonitorState monitor_state(const Object *object, Arena *arena) {
    uint32_t word = object->lock;
    MonitorState state = {.owner = word ? thread_with_lock_word(monitor_owner_word(object)) : NULL};
    if (!(word & LOCK_INFLATED)) {
        state.entries = word ? 1 + (word & LOCK_REENTRY_MASK) / LOCK_REENTRY : 0;
        return state;
    }
    Monitor *monitor = monitor_at(word >> 1);
    Waiter *waiter = NULL;
    state.entries = state.owner ? 1 + monitor->reentries : 0;
    mutex_lock(&monitor->queue_lock);
    TAILQ_FOREACH(waiter, &monitor->entering, link) {
        if (waiter->thread) {
            VECTOR_PUSH_IN(arena, &state.entering, waiter->thread);
        } else {
            VECTOR_PUSH_IN(arena, &state.entering_unmounted, *waiter->virtual_thread);
        }
    }
    TAILQ_FOREACH(waiter, &monitor->waiting, link) {
        if (waiter->thread) {
            VECTOR_PUSH_IN(arena, &state.waiting, waiter->thread);
        } else {
            VECTOR_PUSH_IN(arena, &state.waiting_unmounted, *waiter->virtual_thread);
        }
    }
    mutex_unlock(&monitor->queue_lock);
    return state;
}
