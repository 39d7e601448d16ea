/* A moment of a recorded run: one execution of one instruction. It is the same in every replay and
   in every tier, and moments are totally ordered.

   The clock ticks wherever control could come back to an instruction; see vm/outside/clock.h. So
   between two ticks each frame only moves forward or returns, and the only frames that begin are
   leaves, whose methods make no calls. The *base* is the innermost frame that is no such leaf, and
   a place within the tick is its height, its offset and the leaf's offset. */
#pragma once

#include "protocol/support/base.h"

typedef struct Moment {
    uint64_t tick;
    uint64_t place; /* grows with time; 0 is the tick itself, before any instruction */
} Moment;

#define MOMENT_NEVER ((Moment){UINT64_MAX, UINT64_MAX})

/* `height` counts the frames up to the base. `progress` is 0 without a leaf, 1 at a leaf's entry,
   and 2 more than the offset within it. */
Moment moment_at(uint64_t tick, uint32_t height, uint32_t offset, uint32_t progress);

/* For a moment at a leaf's entry, that of the call; any other stays as it is. */
Moment moment_of_call(Moment moment);

/* As strcmp. */
static inline int moment_compare(Moment first, Moment second) {
    if (first.tick != second.tick) {
        return first.tick < second.tick ? -1 : 1;
    }
    return (first.place > second.place) - (first.place < second.place);
}

static inline bool moment_precedes(Moment first, Moment second) {
    return moment_compare(first, second) < 0;
}

/* TICK[.HEIGHT.OFFSET[.PROGRESS]], in decimal: "1843007.12.31". */
typedef struct MomentText {
    char text[48];
} MomentText;

MomentText moment_text(Moment moment);
/* False unless the whole text is in that form. */
bool moment_parse(const char *text, Moment *moment);
