/* Finds where going backward stops: the latest earlier position at which a request has an event. */
#pragma once

#include "protocol/support/vector.h"
#include "vm/replay/process.h"

typedef struct Finding {
    Position position;
    VECTOR(JdwpEvent) events; /* none if the history has no such position */
} Finding;

/* `present` is located, and stays where it is. The events are valid until the next scan. */
JdwpError reverse_find_stop(Process *present, Arena *arena, Finding *finding);
