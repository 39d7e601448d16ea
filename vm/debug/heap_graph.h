/* The live heap as an object graph, on which the queries of protocol/heap run. A node is a
   Reference, and the world is stopped while the graph is open. */
#pragma once

#include "include/target.h"
#include "vm/heap/spaces.h"

static inline JdwpSpace jdwp_space_of(Space space) {
    return space == SPACE_OLD    ? JDWP_SPACE_OLD
           : space == SPACE_EDEN ? JDWP_SPACE_EDEN
                                 : JDWP_SPACE_SURVIVOR;
}
