/* Serves the client's commands: the few that concern the history as a whole are answered by the
   front, and the rest are relayed. */
#pragma once

#include "protocol/jdwp/codec.h"

/* Serves all that have come. Returns whether there were any. */
bool commands_serve(void);
/* Serves those that only look, up to the first that does more. False if there is such a one. */
bool commands_serve_queries(void);

/* A command that the front answers. Its body fits its layout. */
typedef struct Question {
    JdwpReader in;
    Buffer *out; /* the reply's body; on failure nothing, or a string with the details */
    Arena *arena;
} Question;

#define X(set, name, number, needs, request, reply) \
    JdwpError answer_##set##_##name(Question *question);
JDWP_HISTORY_COMMANDS(X)
#undef X
