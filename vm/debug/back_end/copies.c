#include "vm/debug/back_end/copies.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "vm/debug/back_end/link.h"
#include "vm/debug/back_end/run.h"
#include "vm/debug/back_end/waiting.h"
#include "vm/debug/connection.h"
#include "vm/heap/spaces.h"
#include "vm/jit/jit.h"
#include "vm/threads/park.h"
#include "vm/threads/safepoint.h"

/* How many times in a period the pacer looks at the time. */
enum { LOOKS_PER_PERIOD = 4 };

/* Eden is mostly garbage, which a checkpoint would keep and the replay would copy as it came to
   each page again. Beyond this much, a collection first costs less. */
#define MOST_EDEN_KEPT (8 * MIB)

/* Guarded by the debugger's lock. */
static struct {
    uint64_t period; /* in nanoseconds; 0 for no checkpoints */
    Moment from;
    clockid_t clock; /* the processor time of the thread that runs Java */
    uint64_t last;   /* by that clock */
    bool has_pacer;
} pace;

static pthread_t java_os_thread;

void copies_initialize(void) {
    java_os_thread = pthread_self();
}

/* `owner` has the debugger's lock and a safepoint, so no other thread is changing anything. In the
   child it is left with neither, and with no listener. */
static pid_t fork_quietly(Thread *owner) {
    jit_before_fork();
    thread_list_lock();
    heap_withhold_free_memory(true);
    pid_t pid = fork();
    int error = errno;
    heap_withhold_free_memory(false);
    errno = error;
    thread_list_unlock();
    jit_after_fork(pid == 0);
    if (pid == 0) {
        EACH_THREAD (thread) {
            if (thread->service) {
                thread_leave(thread, THREAD_BLOCKED);
            }
        }
        safepoint_end(owner);
        debug_forget_connection(owner);
        pace = (__typeof__(pace)){0};
    }
    return pid;
}

/* ---- What a copy's server does first ---- */

static Thread *find_lost_service(void) {
    EACH_THREAD (thread) {
        if (thread->service && thread != current_thread) {
            return thread;
        }
    }
    return NULL;
}

static void begin_copy(void) {
    for (Thread *lost; (lost = find_lost_service());) {
        thread_discard(current_thread, lost);
    }
    run_cancel();
}

/* The notes of hand-overs are part of what a moment shows, so they go on being taken. */
static void begin_bare_copy(void) {
    begin_copy();
    waiting_drop_all();
    requests_clear_all_but(JDWP_EVENT_HANDOVER);
    threads_suspend_once();
}

/* ---- Fork ---- */

/* What the server asks of the thread that stands. */
typedef struct Order {
    Thread *server;
    NewLink link;
    bool is_bare;
    pid_t pid;
    int error;
    sem_t done;
} Order;

static void fork_on_order(UNUSED Thread *thread, void *argument) {
    Order *order = argument;
    order->pid = fork_quietly(order->server);
    order->error = errno;
    if (order->pid == 0) {
        link_take_over(order->link, order->is_bare ? begin_bare_copy : begin_copy);
    } else {
        sem_post(&order->done);
    }
}

static JdwpError refuse_fork(Command *command, int error) {
    buffer_format(&command->call.detail, "cannot copy the replay: %s", strerror(error));
    return JDWP_ERROR_OUT_OF_MEMORY;
}

JdwpError copies_serve_fork(Command *command) {
    Thread *standing = run_standing_thread();
    if (!standing || !is_replaying()) {
        return standing ? JDWP_ERROR_NOT_IMPLEMENTED : JDWP_ERROR_THREAD_NOT_SUSPENDED;
    }
    while (standing->debug_lock_depth && standing->place != THREAD_HALTED) {
        debug_wait_at_most(current_thread, 1); /* it comes to the gate only by way of the lock */
    }
    Order order = {.server = current_thread, .is_bare = jdwp_read_byte(&command->in)};
    if (!link_prepare(&order.link)) {
        return refuse_fork(command, errno);
    }
    sem_init(&order.done, 0, 0);
    safepoint_begin(order.server);
    thread_send_errand(standing, fork_on_order, &order);
    TEMP_FAILURE_RETRY(sem_wait(&order.done));
    Moment moment = run_moment(standing);
    safepoint_end(order.server);
    link_announce(order.link, (BackEnd){.pid = order.pid, .parent = getpid(), .moment = moment});
    jdwp_put_int(command->out, order.pid);
    return order.pid > 0 ? JDWP_OK : refuse_fork(command, order.error);
}

/* ---- Pace ---- */

static uint64_t time_run(void) {
    struct timespec time;
    clock_gettime(pace.clock, &time);
    return (uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec;
}

static void ask_if_due(Thread *self) {
    uint64_t now = time_run();
    if (now - pace.last < pace.period) {
        return;
    }
    pace.last = now;
    safepoint_begin(self);
    if (clock_now() >= pace.from.tick) {
        run_ask_for_checkpoint();
    }
    safepoint_end(self);
}

static void *run_pacer(UNUSED void *argument) {
    pthread_setname_np(pthread_self(), "vitro-pace");
    Thread *self = thread_attach_service();
    if (!self) {
        return NULL;
    }
    debug_lock(self);
    for (;;) {
        if (pace.period) {
            ask_if_due(self);
            debug_wait_at_most(self, (int)(pace.period / LOOKS_PER_PERIOD / MILLISECOND) + 1);
        } else {
            debug_wait(self);
        }
    }
}

JdwpError copies_serve_pace(Command *command) {
    pace.period = (uint64_t)jdwp_read_int(&command->in) * MILLISECOND;
    pace.from = back_end_read_moment(&command->in);
    pthread_getcpuclockid(java_os_thread, &pace.clock);
    pace.last = time_run();
    pthread_t pacer;
    if (pace.period && !pace.has_pacer && is_replaying()) {
        pace.has_pacer = !pthread_create(&pacer, NULL, run_pacer, NULL) && !pthread_detach(pacer);
    }
    debug_wake();
    return JDWP_OK;
}

/* A checkpoint that cannot be made only makes going back slower. */
bool copies_take_checkpoint(Thread *thread, Moment now) {
    NewLink link;
    if (!link_prepare(&link)) {
        return false;
    }
    bool would_be_reported =
        *requests_of(JDWP_EVENT_COLLECTION) || *requests_of(JDWP_EVENT_PROMOTION);
    if (region_used(EDEN) > MOST_EDEN_KEPT && !would_be_reported) {
        heap_collect(thread, COLLECT_MINOR, "Checkpoint");
    }
    safepoint_begin(thread);
    pid_t pid = fork_quietly(thread);
    if (pid == 0) {
        debug_lock(thread);
        threads_suspend(NULL);
        link_take_over(link, begin_bare_copy);
        return true;
    }
    safepoint_end(thread);
    link_announce(link, (BackEnd){.pid = pid, .parent = getpid(), .is_paced = true, .moment = now});
    return false;
}

pid_t copies_fork_briefly(Thread *thread) {
    safepoint_begin(thread);
    pid_t pid = fork_quietly(thread);
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        link_abandon();
        debug_lock(thread);
    } else {
        safepoint_end(thread);
    }
    return pid;
}
