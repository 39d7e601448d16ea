/* Remembers which errors have a dump, so that none is dumped twice.

   An incident is one dump and the throws that it stands for: the one at which it was taken, and
   later ones that are the same error again. Exceptions are held weakly. Each function takes this
   module's lock, and none collects unless it says so. */
#pragma once

#include "vm/dump/signature.h"
#include "vm/dump/take.h"

typedef struct Incident Incident;

/* Each of these makes the thread's pending exception part of an incident, if there is one. */

/* One whose dump already stands for an error of this signature. */
bool incident_join(Thread *thread, const Signature *signature);
/* The overflow that one of the thread's handlers is dealing with. */
bool incident_join_handled(Thread *thread);

/* Whether the exception, or with `or_cause` one that caused it, is part of an incident. */
bool incident_covers(const Object *exception, bool or_cause);

/* Starts an incident for the exception, and takes over the signature. Gives NULL if another
   thread got there first. The caller takes the dump and passes it to incident_finish. */
Incident *incident_begin(Thread *thread, Handle exception, Signature *signature, bool to_file);
void incident_finish(Incident *incident, Dump dump);

/* Counts a dump that is written at its throw. */
typedef enum Claim { CLAIM_GRANTED, CLAIM_REPEATED, CLAIM_OVER_LIMIT } Claim;
Claim incident_claim(const Signature *signature, size_t limit);

/* The exception ends its thread. Writes its incident's dump if that is still in memory, waiting for
   a thread that is taking it. False if it has no incident. Others may collect meanwhile. */
bool incident_write_uncaught(Thread *thread, Handle exception);
/* What to tell the user after the exception's stack trace, for the caller to free; or NULL. An
   incident gives its report once. */
char *incident_epilogue(const Object *exception);
