#include "protocol/support/moment.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* A place is | frames short of MOST_HEIGHT | offset | progress |, so that a return makes it grow.
 */
enum {
    OFFSET_BITS = 17, /* an offset has 16, and a progress is up to 2 more */
    OFFSET_MASK = (1 << OFFSET_BITS) - 1,
    MOST_HEIGHT = (1 << 29) - 1,
};

Moment moment_at(uint64_t tick, uint32_t height, uint32_t offset, uint32_t progress) {
    uint64_t missing = MOST_HEIGHT - height;
    return (Moment){tick, (missing << OFFSET_BITS | offset) << OFFSET_BITS | progress};
}

Moment moment_of_call(Moment moment) {
    return (Moment){moment.tick, moment.place - ((moment.place & OFFSET_MASK) == 1)};
}

MomentText moment_text(Moment moment) {
    unsigned height = (MOST_HEIGHT - (moment.place >> 2 * OFFSET_BITS)) & MOST_HEIGHT;
    unsigned offset = moment.place >> OFFSET_BITS & OFFSET_MASK;
    unsigned progress = moment.place & OFFSET_MASK;
    MomentText out;
    if (progress) {
        snprintf(out.text, sizeof out.text, "%" PRIu64 ".%u.%u.%u", moment.tick, height, offset,
                 progress);
    } else if (moment.place) {
        snprintf(out.text, sizeof out.text, "%" PRIu64 ".%u.%u", moment.tick, height, offset);
    } else {
        snprintf(out.text, sizeof out.text, "%" PRIu64, moment.tick);
    }
    return out;
}

bool moment_parse(const char *text, Moment *moment) {
    enum { TICK, HEIGHT, OFFSET, PROGRESS, PART_COUNT };
    static const uint64_t most[] = {INT64_MAX, MOST_HEIGHT, OFFSET_MASK, OFFSET_MASK};
    uint64_t parts[PART_COUNT] = {[HEIGHT] = MOST_HEIGHT};
    for (unsigned part = TICK; part < PART_COUNT && isdigit((unsigned char)*text); part++) {
        char *end;
        parts[part] = strtoull(text, &end, 10);
        if (parts[part] > most[part] || (*end && *end != '.')) {
            return false;
        }
        if (!*end) {
            *moment = moment_at(parts[TICK], parts[HEIGHT], parts[OFFSET], parts[PROGRESS]);
            return part != HEIGHT;
        }
        text = end + 1;
    }
    return false;
}
