/* What the parts of turn.h share: turn.c, token.c for a recording and its schedule.c, and follow.c
   for a replay. */
#pragma once

#include <sys/queue.h>

#include "vm/host/fiber.h"
#include "vm/options/run_mode.h"
#include "vm/threads/turn.h"

/* Why the token left its last holder. The numbers are in recordings. */
typedef enum Departure {
    DEPARTURE_BLOCKED = 0,
    DEPARTURE_YIELDED = 1,
    DEPARTURE_PREEMPTED = 2,
    DEPARTURE_LENT = 3,
    DEPARTURE_ENDED = 4,
    DEPARTURE_COUNT
} Departure;

typedef enum TurnState {
    TURN_NEW,
    TURN_RUNNING, /* it holds the token */
    TURN_READY,   /* in the schedule */
    TURN_BLOCKED, /* until thread_wake, or its deadline */
    TURN_AWAY,    /* in native code, or waiting for the outside world */
} TurnState;

/* Turns are numbered from 0 as threads are started, or as they get the token after attaching. */
enum { UNNUMBERED = -1 };

/* A carrier's part in the taking of turns. */
typedef struct Turn {
    Thread *thread; /* its platform thread; NULL once that is ending */
    int64_t number;
    bool timed_out; /* its last block */

    /* A recording's, guarded by the token's mutex. */
    TurnState state;
    bool has_near_deadline;
    bool waits_for_ever;
    pthread_cond_t granted;
    TAILQ_ENTRY(Turn) link;
    Loan loan;
    unsigned loans_made;
    unsigned short_slices; /* that are still to come; see turn_make_way */
    uint64_t walks;        /* chaos.c's */
    uint64_t fresh_at;
    struct Starvation {
        uint64_t until_tick;
        uint64_t idle_nanoseconds; /* how long it also waits if no other thread wants to run */
    } starvation;

    /* A replay's. */
    Fiber fiber;
    void (*body)(Thread *thread);
} Turn;

/* No frame has this address. */
#define NO_LOAN ((Loan)1)

/* ---- turn.c, for the rest of vm/threads ---- */

/* `body` is what a replay's fiber runs. */
Turn *turn_new(Thread *thread, void (*body)(Thread *thread));
/* For the calling OS thread, which is not listed yet. */
void turn_attach(Thread *thread);
/* A recording starts an OS thread, which calls turn_take_first. On failure the turn is freed. */
bool turn_start(Turn *turn, bool (*start_os_thread)(Thread *thread));
void turn_take_first(Thread *thread);
/* Before the Thread is freed, and after. In a replay the second does not return. */
void turn_prepare_end(Thread *thread);
void turn_end(Turn *turn);
/* As thread_block. */
bool turn_block(Thread *thread, uint32_t wakeups, uint64_t deadline);
/* The switch that a preemption has counted down to. */
void turn_preempt(Thread *thread);
/* Where a preempted thread stands, for the replay to check. */
uint64_t turn_place_digest(Thread *thread);
/* For thread_wake, which any thread may call. */
void turn_wake(Thread *platform);
/* Blocks for as long as Thread.suspend is in force. */
void turn_await_resumption(Thread *thread);
/* Thread.stop may not strike at a poll, since the tiers poll at different places. It strikes at the
   target's next tick, or in place of the InterruptedException that ends its wait. */
void turn_throw_if_stopped(Thread *thread);
/* The gate's answer to REQUEST_TURN. */
void turn_honour_request(Thread *thread);
/* After each switch, on the thread that now runs. */
void turn_begin(Thread *thread);

/* ---- thread.c ---- */

/* Makes a thread where one attached in the recording. The caller is outside. */
bool thread_attach_in_replay(void (*body)(Thread *thread));

/* ---- token.c. A function that returns the token to its caller has also logged that. ---- */

/* For a thread that the holder has started. */
void token_admit(Turn *turn);
/* On the turn's own OS thread, at its start or when it is back from outside. */
void token_take(Thread *thread);
/* Waits until `*wakeups` differs from `seen`, or for the deadline, and then for the token. */
void token_block(Thread *thread, uint32_t seen, uint64_t deadline);
void token_wake(Thread *platform);
/* Lets the schedule choose anew, and waits for the token. */
void token_offer(Thread *thread, Departure reason);
/* The caller takes it again with token_take. */
void token_give_up(void);
/* Before its Thread is freed, and after. */
void token_forget_thread(Turn *turn);
void token_end(Turn *turn);
/* Answers REQUEST_TURN. Returns whether the token had been taken meanwhile. */
bool token_reclaim(Thread *thread);
/* Whether a thread is ready; and whether one will soon be, by a short timeout or from a native. */
bool token_is_wanted(void);
bool token_is_expected_back(void);

/* ---- slice.c, for a recording's holder ---- */

void slice_begin(Thread *thread);
/* Another thread has become ready, so the slice must end some time. */
void slice_limit(Thread *thread);
/* The same where the holder itself has woken or started it. */
void slice_share(Thread *thread, bool with_new_thread);
/* For monitors, in any mode: a thread has joined or left a queue to enter one. */
void slice_count_contenders(int change);

/* ---- follow.c ---- */

/* Gives the turn its number. Without a body it stands for the caller's own stack. */
bool follow_admit(Turn *turn);
/* Consumes a switch, and returns once a later one leads back here. */
void follow_switch(Thread *thread, Departure departure);
/* Whether the recording has a switch here, for this reason. */
bool follow_next_is(Departure departure);
void follow_prepare_end(void);
_Noreturn void follow_end(void);
