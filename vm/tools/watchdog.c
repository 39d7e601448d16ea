/* A deadlock is a cycle of threads that wait for each other's locks, or a *stall*, in which every
   thread waits for another to wake it. Waits with a timeout are part of neither. */
#include "vm/tools/watchdog.h"

#include <sysexits.h>
#include <unistd.h>

#include "vm/library/thread_fields.h"
#include "vm/options/options.h"
#include "vm/outside/events.h"
#include "vm/runtime/strings.h"
#include "vm/threads/park.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/turn.h"
#include "vm/tools/deadlock.h"
#include "vm/tools/thread_dump.h"

#define NO_ROOM "no room for the thread that -XX:+ExitOnDeadlock needs"

enum { PERIOD_MILLISECONDS = 250 };
/* An interrupt can still break a cycle, and a signal a stall. So either must last this many looks.
 */
enum { PATIENCE = 4 };

/* Differs from look to look unless the same threads are in the same waits. 0 stands for none. */
typedef uint64_t Fingerprint;

static Fingerprint fingerprint_of(const Thread *thread) {
    return (uintptr_t)thread + thread->blocked_count + thread->waited_count;
}

static Fingerprint fingerprint_cycle(const Thread *first) {
    Fingerprint sum = 0;
    const Thread *thread = first;
    do {
        if (!turn_waits_for_ever(thread)) {
            return 0;
        }
        sum += fingerprint_of(thread);
        thread = thread_wait(thread).owner;
    } while (thread != first);
    return sum;
}

static Fingerprint find_cycles(void) {
    AUTO_RELEASE Arena arena = {0};
    ThreadList cycles = deadlocks_find(&arena, WAITS_FOR_CLASSES);
    Fingerprint sum = 0;
    VECTOR_EACH (first, &cycles) {
        sum += fingerprint_cycle(*first);
    }
    return sum;
}

/* A cleaner has a timeout, but only ever finds work after another thread has run. */
static bool is_bystander(const Thread *thread) {
    AUTO_FREE char *name = thread->object ? string_text(thread_object_name(thread->object)) : NULL;
    return name && (same_text(name, "Common-Cleaner") || starts_with(name, "Cleaner-") ||
                    same_text(name, "Attach Listener"));
}

static Fingerprint find_stall(void) {
    Fingerprint sum = 0;
    EACH_THREAD (thread) {
        if (thread->turn && !is_bystander(thread)) {
            if (!turn_waits_for_ever(thread)) {
                return 0;
            }
            sum += fingerprint_of(thread);
        }
    }
    return sum;
}

static _Noreturn void end_run(bool has_cycle) {
    AUTO_BUFFER Buffer report = {0};
    if (has_cycle) {
        thread_dump_append_deadlocks(&report);
    } else {
        thread_dump_append_user_threads(&report);
    }
    print_recorded(STANDARD_ERROR, "vitro: deadlock: %s\n%s",
                   has_cycle ? "threads wait for each other's locks"
                             : "every thread waits for another to wake it",
                   buffer_text(&report));
    record_finish();
    record_exit_status(EX_SOFTWARE);
    _exit(EX_SOFTWARE);
}

static void *watch(UNUSED void *argument) {
    pthread_setname_np(pthread_self(), "vitro-watchdog");
    Thread *self = thread_attach_service();
    if (!self) {
        fatal(NO_ROOM);
    }
    Fingerprint last = 0;
    for (unsigned looks = 0;;) {
        thread_block(self, self->wakeups, deadline_after(PERIOD_MILLISECONDS, MILLISECOND));
        safepoint_begin(self);
        Fingerprint cycles = find_cycles();
        Fingerprint found = cycles ? cycles : find_stall();
        looks = found && found == last ? looks + 1 : 0;
        last = found;
        if (looks == PATIENCE) {
            end_run(cycles);
        }
        safepoint_end(self);
    }
    return NULL;
}

void watchdog_start(void) {
    if (options.exit_on_deadlock && is_recording() &&
        pthread_create(&(pthread_t){0}, NULL, watch, NULL) != 0) {
        fatal(NO_ROOM);
    }
}
