/* The token of a recording.

   A thread that wants it joins the schedule and sleeps until it is granted. The holder's fast paths
   are those of a plain run: lending costs it nothing, since the taker does the work. As with a
   safepoint, the taker sets REQUEST_TURN and then reads the holder's place, while the holder sets
   its place and then reads its requests. So either the taker sees it inside and leaves the token,
   or the holder comes to token_reclaim and finds it gone.

   Nothing tells when a native begins to block, so a watcher thread looks at the holder now and then
   while others are ready, as Go's runtime does for system calls. */
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "vm/host/mutex.h"
#include "vm/outside/events.h"
#include "vm/threads/park.h"
#include "vm/threads/schedule.h"
#include "vm/threads/turn_parts.h"

/* The watcher's pauses, in nanoseconds. They grow by an eighth for each look in vain. So a blocked
   native delays others by an eighth of the time since the last one, and a long slice costs little.
 */
enum { FIRST_PAUSE = 30000, LONGEST_PAUSE = MILLISECOND, PAUSE_GROWTH = 8 };
/* Looks at an empty schedule before it sleeps. Waking it for each unpark would cost more. */
enum { IDLE_LOOKS = 20 };
/* Under chaos, how long a native may compute before it loses the token. */
enum { NATIVE_SLICE = 200 * MILLISECOND };
/* Chaos does not wait for a longer timeout, such as the minute of the library's cleaner. */
enum { NEAR_DEADLINE = 2 * SECOND };

static Mutex lock = MUTEX(TOKEN);
static Turn *holder;
static Departure departure; /* of the last holder */
static uint64_t departure_digest;
static int64_t turns_numbered;
static unsigned awaited_natives; /* threads that have lost the token in native code */
static unsigned near_deadlines;  /* threads that are blocked with one */

static struct {
    bool is_started;
    bool is_asleep;
    pthread_cond_t wanted;
} watcher = {.wanted = PTHREAD_COND_INITIALIZER};

static struct timespec timespec_of(uint64_t nanoseconds) {
    return (struct timespec){(time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)};
}

/* ---- Changing hands. The mutex is held. ---- */

static void grant_if_free(void) {
    if (!holder && (holder = schedule_take(near_deadlines || awaited_natives))) {
        holder->state = TURN_RUNNING;
        pthread_cond_signal(&holder->granted);
    }
}

static void depart(Departure reason, TurnState state) {
    holder->state = state;
    holder = NULL;
    departure = reason;
}

/* The thread list's lock is held too, which keeps the context from being freed. */
static Thread *holder_context(void) {
    const Thread *platform = holder ? holder->thread : NULL;
    return platform ? __atomic_load_n(&platform->carrier->running, __ATOMIC_ACQUIRE) : NULL;
}

/* Also has a holder that is running Java look at the schedule, at its next poll. */
static bool pin_if_lending(Thread *context) {
    context->requests |= REQUEST_TURN;
    return context->place == THREAD_NATIVE && context->frame == holder->loan;
}

static void take_loan(void) {
    awaited_natives++;
    depart(DEPARTURE_LENT, TURN_AWAY);
}

/* ---- The watcher ---- */

static bool sleeps_in_kernel(int kernel_id) {
    AUTO_FREE char *path = format_string("/proc/self/task/%d/stat", kernel_id);
    char text[64] = ""; /* its id, its name in brackets, and its state */
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool is_read = file >= 0 && read(file, text, sizeof text - 1) > 0;
    if (file >= 0) {
        close(file);
    }
    const char *name_end = is_read ? strrchr(text, ')') : NULL;
    return !name_end || name_end[2] == 'S';
}

/* A seed must repeat its schedule, so chaos leaves the token with a native that is merely slow. */
static bool holder_has_stalled(void) {
    static const Turn *lender;
    static unsigned loan;
    static uint64_t since;
    uint64_t now = monotonic_nanoseconds();
    if (lender != holder || loan != holder->loans_made) {
        lender = holder;
        loan = holder->loans_made;
        since = now;
        return false;
    }
    return now - since > NATIVE_SLICE || sleeps_in_kernel(holder->thread->carrier->kernel_id);
}

/* Returns whether the token has changed hands. */
static bool look_at_holder(void) {
    const Turn *before = holder;
    Thread *context = schedule_is_empty() ? NULL : holder_context();
    if (context && pin_if_lending(context) && (!schedule_is_chaotic() || holder_has_stalled())) {
        take_loan();
    }
    grant_if_free();
    return holder != before;
}

static void *watch(UNUSED void *argument) {
    pthread_setname_np(pthread_self(), "vitro-turns");
    prctl(PR_SET_TIMERSLACK, FIRST_PAUSE / 4);
    unsigned idle_looks = 0;
    for (uint64_t pause = FIRST_PAUSE;;) {
        struct timespec length = timespec_of(pause);
        nanosleep(&length, NULL);
        thread_list_lock();
        mutex_lock(&lock);
        pause = look_at_holder() ? FIRST_PAUSE
                                 : SMALLER(pause + pause / PAUSE_GROWTH, (uint64_t)LONGEST_PAUSE);
        thread_list_unlock();
        idle_looks = schedule_is_empty() ? idle_looks + 1 : 0;
        watcher.is_asleep = idle_looks > IDLE_LOOKS;
        while (watcher.is_asleep) {
            mutex_wait(&lock, &watcher.wanted);
            pause = FIRST_PAUSE;
        }
        mutex_unlock(&lock);
    }
    return NULL;
}

static void alert_watcher(void) {
    if (!watcher.is_started) {
        watcher.is_started = true;
        if (pthread_create(&(pthread_t){0}, NULL, watch, NULL) != 0) {
            fatal("no room for the thread that a recording needs");
        }
    } else if (watcher.is_asleep) {
        watcher.is_asleep = false;
        pthread_cond_signal(&watcher.wanted);
    }
}

/* ---- Getting the token ---- */

static void pass_on(void) {
    grant_if_free();
    if (!schedule_is_empty()) {
        alert_watcher();
    }
}

/* The mutex is held. */
static void make_ready(Turn *turn) {
    near_deadlines -= turn->has_near_deadline;
    turn->has_near_deadline = false;
    turn->state = TURN_READY;
    turn->waits_for_ever = false;
    schedule_add(turn);
    pass_on();
}

/* A thread that comes from outside need not wait for the watcher's next look. */
static void claim_from_lender(void) {
    thread_list_lock();
    mutex_lock(&lock);
    if (!schedule_is_chaotic()) {
        look_at_holder();
    }
    thread_list_unlock();
}

/* Called with the mutex, and outside. Returns without it, and inside. */
static void await_grant(Thread *thread) {
    Turn *turn = thread->platform->turn;
    while (holder != turn) {
        mutex_wait(&lock, &turn->granted);
    }
    bool is_first = !turns_numbered;
    if (turn->number == UNNUMBERED) {
        turn->number = turns_numbered++;
    }
    thread->requests &= ~REQUEST_TURN;
    mutex_unlock(&lock);
    thread_enter(thread);
    if (!is_first) {
        record_begin(EVENT_SWITCH);
        record_number(departure);
        record_number((uint64_t)turn->number << 1 | turn->timed_out);
        if (departure == DEPARTURE_PREEMPTED) {
            record_number(departure_digest);
        }
        record_end();
        turn_begin(thread);
    }
}

/* With the mutex, which it gives up for a moment. */
static void arrive(Turn *turn) {
    make_ready(turn);
    if (holder != turn) {
        mutex_unlock(&lock);
        claim_from_lender();
    }
}

void token_admit(Turn *turn) {
    mutex_lock(&lock);
    turn->number = turns_numbered++;
    make_ready(turn);
    mutex_unlock(&lock);
}

void token_take(Thread *thread) {
    Turn *turn = thread->platform->turn;
    thread_leave(thread, THREAD_BLOCKED);
    mutex_lock(&lock);
    if (turn->state == TURN_AWAY) {
        arrive(turn);
    }
    await_grant(thread);
}

bool token_reclaim(Thread *thread) {
    const Turn *turn = thread->platform->turn;
    mutex_lock(&lock);
    thread->requests &= ~REQUEST_TURN;
    bool was_taken = turn && turn->state == TURN_AWAY;
    awaited_natives -= was_taken;
    mutex_unlock(&lock);
    if (was_taken) {
        token_take(thread);
    }
    return was_taken;
}

void token_wake(Thread *platform) {
    mutex_lock(&lock);
    if (platform->turn && platform->turn->state == TURN_BLOCKED) {
        make_ready(platform->turn);
    }
    mutex_unlock(&lock);
}

bool token_is_wanted(void) {
    mutex_lock(&lock);
    bool is_wanted = !schedule_is_empty();
    mutex_unlock(&lock);
    return is_wanted;
}

bool token_is_expected_back(void) {
    mutex_lock(&lock);
    bool is_expected = near_deadlines || awaited_natives;
    mutex_unlock(&lock);
    return is_expected;
}

bool turn_waits_for_ever(const Thread *thread) {
    mutex_lock(&lock);
    const Turn *turn = thread->platform->turn;
    bool waits = turn && turn->waits_for_ever;
    mutex_unlock(&lock);
    return waits;
}

/* ---- Giving it up ---- */

static void await_wake_up(Turn *turn, uint64_t deadline) {
    struct timespec limit = timespec_of(deadline);
    while (turn->state == TURN_BLOCKED) {
        if (!deadline) {
            mutex_wait(&lock, &turn->granted);
        } else if (!mutex_wait_until(&lock, &turn->granted, &limit) &&
                   turn->state == TURN_BLOCKED) {
            turn->timed_out = true;
            arrive(turn);
        }
    }
}

void token_block(Thread *thread, uint32_t seen, uint64_t deadline) {
    Turn *turn = thread->platform->turn;
    thread_leave(thread, THREAD_BLOCKED);
    mutex_lock(&lock);
    depart(DEPARTURE_BLOCKED, TURN_BLOCKED);
    if (*thread_wakeups(thread) != seen) {
        make_ready(turn);
    } else {
        turn->has_near_deadline = deadline && deadline < monotonic_nanoseconds() + NEAR_DEADLINE;
        turn->waits_for_ever = deadline == NO_DEADLINE;
        near_deadlines += turn->has_near_deadline;
        pass_on();
        await_wake_up(turn, deadline);
    }
    await_grant(thread);
}

void token_offer(Thread *thread, Departure reason) {
    departure_digest = reason == DEPARTURE_PREEMPTED ? turn_place_digest(thread) : 0;
    thread_leave(thread, THREAD_BLOCKED);
    mutex_lock(&lock);
    depart(reason, TURN_READY);
    make_ready(thread->platform->turn);
    await_grant(thread);
}

static void give_up(Departure reason) {
    mutex_lock(&lock);
    holder->waits_for_ever = true;
    depart(reason, TURN_AWAY);
    pass_on();
    mutex_unlock(&lock);
}

void token_give_up(void) {
    give_up(DEPARTURE_BLOCKED);
}

void token_forget_thread(Turn *turn) {
    mutex_lock(&lock);
    turn->thread->turn = NULL;
    turn->thread = NULL;
    mutex_unlock(&lock);
}

void token_end(Turn *turn) {
    give_up(DEPARTURE_ENDED);
    pthread_cond_destroy(&turn->granted);
    free(turn);
}
