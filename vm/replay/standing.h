/* The client's event requests. They outlast every back end, and are set in each when it is about to
   need them. There every suspension is of all threads. */
#pragma once

#include "protocol/support/vector.h"
#include "vm/replay/process.h"

typedef struct Placement {
    JdwpLocation location;
    JdwpBytes condition;
} Placement;

typedef struct Standing {
    int32_t id;
    JdwpEventKind kind;
    JdwpSuspendPolicy policy;
    VECTOR(JdwpModifier) modifiers; /* a LocalOnly has its frame's height, not its depth */
    JdwpId local_method;            /* of that frame */
    VECTOR(Placement) placements;   /* from Vitro.PlaceCondition */
    int64_t hits; /* going backward, and in back ends that no longer have the request */
    Arena arena;
} Standing;

/* Reads the body of EventRequest.Set, and sets the request in `process`, which checks it. Returns
   that one's reply, whose `id` is then the request's. */
JdwpPacket standing_add(Process *process, JdwpReader body, Arena *arena);
/* Kind and id as in EventRequest.Clear; id 0 is every request of the kind. */
void standing_clear(JdwpEventKind kind, int32_t id);
void standing_clear_all(void);
/* Also gives it to the process, if that has the request. */
void standing_place(Process *process, Standing *request, Placement placement);

/* These give NULL if there is none. */
Standing *standing_find(int32_t id);
Standing *standing_first(JdwpEventKind kind);
const JdwpModifier *standing_modifier(const Standing *request, JdwpModifierKind kind);

typedef VECTOR(Standing *) Standings;
/* In the order in which the client set them, which is the order of their events in a set. */
Standings standing_list(Arena *arena);

/* Makes the process's requests agree with the client's. */
void standing_install(Process *process);
/* Clears those that the client has cleared. */
void standing_prune(Process *process);
/* Clears those that keep count or follow a thread, which another process is about to take over. */
void standing_withdraw(Process *process);
/* As Vitro.RequestHits. */
int64_t standing_hits(Process *process, const Standing *request);

/* Adds the request to a script, without its Count and Skip. */
void standing_put_for_scan(Buffer *script, const Standing *request);
/* Counts a hit that a scan has found, and says whether Count and Skip let it pass. */
bool standing_counts_hit(Standing *request);
/* Ends the requests that their events have used up. */
void standing_expire(const JdwpEvent *events, size_t count);
