/* Threads run in the order in which they became ready, unless there is chaos. */
#include "vm/threads/schedule.h"

#include "vm/options/log.h"
#include "vm/options/options.h"
#include "vm/outside/clock.h"
#include "vm/threads/chaos.h"
#include "vm/threads/park.h"

/* A run stands idle for its starved threads this long at most, and then a tenth of its time. */
enum { IDLE_ALLOWANCE = 300 * MILLISECOND, IDLE_SHARE = 10 };
/* Chaos chooses among so many at the head of the queue, lest thousands make each switch slow. */
enum { MOST_CANDIDATES = 64 };

static TAILQ_HEAD(, Turn) ready = TAILQ_HEAD_INITIALIZER(ready);
static uint64_t idle_since; /* 0 while a thread runs */
static uint64_t idle_total;

bool schedule_is_chaotic(void) {
    return options.record_chaos;
}

void schedule_add(Turn *turn) {
    TAILQ_INSERT_TAIL(&ready, turn, link);
}

bool schedule_is_empty(void) {
    return TAILQ_EMPTY(&ready);
}

static bool is_starved(const Turn *turn) {
    return turn->starvation.until_tick > clock_now();
}

/* NULL if all are starved. */
static Turn *choose_unstarved(void) {
    Turn *candidates[MOST_CANDIDATES];
    size_t count = 0;
    for (Turn *turn = TAILQ_FIRST(&ready); turn && count < MOST_CANDIDATES;
         turn = TAILQ_NEXT(turn, link)) {
        candidates[count] = turn;
        count += !is_starved(turn);
    }
    while (count) {
        size_t index = chaos_choose(count);
        if (!chaos_passes_over()) {
            return candidates[index];
        }
        chaos_starve(candidates[index]);
        candidates[index] = candidates[--count];
    }
    return NULL;
}

static Turn *least_starved(void) {
    Turn *least = TAILQ_FIRST(&ready);
    for (Turn *turn = least; turn; turn = TAILQ_NEXT(turn, link)) {
        least = turn->starvation.until_tick < least->starvation.until_tick ? turn : least;
    }
    return least;
}

/* The clock stands while no thread runs, so this part of a starvation goes by real time. */
static bool stays_idle_for(const Turn *turn) {
    uint64_t now = monotonic_nanoseconds();
    idle_since = idle_since ? idle_since : now;
    uint64_t idle = now - idle_since;
    return idle < turn->starvation.idle_nanoseconds &&
           idle_total + idle < IDLE_ALLOWANCE + (now - vm_start_time) / IDLE_SHARE;
}

static Turn *choose_in_chaos(bool may_come) {
    Turn *turn = choose_unstarved();
    if (!turn) {
        turn = least_starved();
        if (may_come && stays_idle_for(turn)) {
            return NULL;
        }
    }
    idle_total += idle_since ? monotonic_nanoseconds() - idle_since : 0;
    idle_since = 0;
    chaos_end_starvation(turn);
    return turn;
}

Turn *schedule_take(bool may_come) {
    Turn *turn = TAILQ_FIRST(&ready);
    if (turn && schedule_is_chaotic()) {
        turn = choose_in_chaos(may_come);
    }
    if (turn) {
        TAILQ_REMOVE(&ready, turn, link);
    }
    return turn;
}
