/* A point of the history at which something can happen: a moment, and how far its instruction has
   got. Positions are totally ordered. */
#pragma once

#include "protocol/support/moment.h"

typedef enum Phase {
    PHASE_ARRIVAL, /* before the instruction; its breakpoints have been met */
    PHASE_EFFECT,  /* it accesses a field or returns. A thread shows this as its arrival */
    PHASE_IN_VM,   /* it loads a class or the like. A replayer cannot be sent here exactly */
    PHASE_THROW,
    PHASE_END, /* the history ends */
} Phase;

typedef struct Position {
    Moment moment;
    Phase phase;
} Position;

/* The last thread may have no frame left to give a place, so the end follows its whole tick. */
static inline Position position_of_end(uint64_t tick) {
    return (Position){{tick, UINT64_MAX}, PHASE_END};
}

/* Stands for the history's end, wherever that is. */
#define POSITION_LAST position_of_end(UINT64_MAX)

static inline bool position_precedes(Position first, Position second) {
    int order = moment_compare(first.moment, second.moment);
    return order < 0 || (order == 0 && first.phase < second.phase);
}

static inline Position position_at_tick(uint64_t tick) {
    return (Position){.moment.tick = tick};
}

/* A client's `time`: the moment's text, with `t` after it for a throw; or the end's tick and `e`.
   The caller frees it. */
char *position_text(Position position);
bool position_parse(const char *text, Position *position);
