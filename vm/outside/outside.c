#include "vm/outside/outside.h"

#include <stdlib.h>

#include "vm/host/machine.h"
#include "vm/outside/events.h"

/* 2^32 over the golden ratio. It is odd, so adding it again and again visits every number. */
#define WEYL_STEP 0x9e3779b9U

int64_t outside_nano_time(void) {
    return (int64_t)monotonic_nanoseconds();
}

struct timespec outside_time_of_day(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now;
}

int64_t outside_milliseconds(void) {
    struct timespec now = outside_time_of_day();
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* An event holds the change since the last reading, which is short. Off the record, time stands
   still, unless the program has never asked for it. */
static int64_t read_clock(EventKind kind, int64_t (*read)(void), uint64_t *last) {
    if (run_mode == RUN_PLAIN || (run_mode == RUN_OFF_THE_RECORD && !*last)) {
        return read();
    }
    if (run_mode != RUN_OFF_THE_RECORD) {
        *last += (uint64_t)RECORDED(kind, (int64_t)((uint64_t)read() - *last));
    }
    return (int64_t)*last;
}

int64_t outside_recorded_nano_time(void) {
    static uint64_t last;
    return read_clock(EVENT_NANO_TIME, outside_nano_time, &last);
}

int64_t outside_recorded_milliseconds(void) {
    static uint64_t last;
    return read_clock(EVENT_TIME_OF_DAY, outside_milliseconds, &last);
}

unsigned outside_processors(void) {
    return machine_processors();
}

int outside_load_average(double *averages, int count) {
    int found = (int)RECORDED(EVENT_VALUE, getloadavg(averages, count));
    for (int i = 0; i < SMALLER(found, count); i++) {
        averages[i] = (Value){.j = RECORDED(EVENT_VALUE, (Value){.d = averages[i]}.j)}.d;
    }
    return found;
}

/* MurmurHash3's finaliser, less its last shift, which moves only bits that a hash drops. */
static uint32_t mix(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x85ebca6b;
    return (bits ^ bits >> 13) * 0xc2b2ae35;
}

HashSequence outside_shared_hashes;

/* All sequences walk one cycle, so each starts at a scattered place on it. */
HashSequence outside_new_hash_sequence(void) {
    static _Atomic uint32_t count;
    return mix(++count);
}

uint32_t outside_next_hash(HashSequence *sequence, unsigned bits) {
    sequence = is_deterministic() ? &outside_shared_hashes : sequence;
    uint32_t hash;
    do {
        *sequence += WEYL_STEP;
        hash = mix(*sequence) >> (32 - bits);
    } while (!hash);
    return hash;
}

void outside_call(void *function, ffi_cif *interface, Value *arguments, Value *results) {
    void *addresses[LARGER(interface->nargs, 1U)];
    for (unsigned i = 0; i < interface->nargs; i++) {
        addresses[i] = &arguments[i];
    }
    ffi_call(interface, FFI_FN(function), results, addresses);
}
