/* Whether this run is recorded or replayed. It is settled once the options are parsed, before any
   Java code runs. A recording that has had to end keeps its mode, and its events are dropped. */
#pragma once

#include "protocol/support/base.h"

#define REPLAY_OPTION "-XX:Replay="

typedef enum RunMode {
    RUN_PLAIN,
    RUN_RECORDING,
    RUN_REPLAYING,
    /* A throwaway copy of a replay, which no longer follows the recording. A replay enters it, to
       serve a debugger's calls and assignments, and never leaves. */
    RUN_OFF_THE_RECORD,
} RunMode;

extern RunMode run_mode;

static inline bool is_recording(void) {
    return UNLIKELY(run_mode == RUN_RECORDING);
}

/* Events are consumed. */
static inline bool is_replaying(void) {
    return UNLIKELY(run_mode == RUN_REPLAYING);
}

/* There is no outside world, and no JDK: this is a replay, on or off the record. */
static inline bool is_in_replay(void) {
    return UNLIKELY(run_mode >= RUN_REPLAYING);
}

/* The clock ticks, one thread runs at a time, and the tiers must agree. */
static inline bool is_deterministic(void) {
    return UNLIKELY(run_mode != RUN_PLAIN);
}
