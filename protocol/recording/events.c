#include "protocol/recording/events.h"

#include <stdint.h>

static const struct {
    EventTiming timing;
    const char *words;
} kinds[UINT8_MAX + 1] = {
#define X(name, number, timing, words) [number] = {timing, words},
    EVENT_KINDS(X)
#undef X
};

EventTiming event_timing(EventKind kind) {
    return kinds[(uint8_t)kind].timing;
}

const char *event_words(EventKind kind) {
    return kinds[(uint8_t)kind].words;
}
