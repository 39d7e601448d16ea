#include "vm/threads/schedule.h"

#include "vm/options/options.h"

static TAILQ_HEAD(, Turn) ready = TAILQ_HEAD_INITIALIZER(ready);

bool schedule_is_chaotic(void) {
    return options.record_chaos;
}

void schedule_add(Turn *turn) {
    TAILQ_INSERT_TAIL(&ready, turn, link);
}

bool schedule_is_empty(void) {
    return TAILQ_EMPTY(&ready);
}

Turn *schedule_take(UNUSED bool may_come) {
    Turn *turn = TAILQ_FIRST(&ready);
    if (turn) {
        TAILQ_REMOVE(&ready, turn, link);
    }
    return turn;
}
