/* What a run under BACK_END_NOTE has met, kept in the form of BACK_END_HITS. Only the thread whose
   turn it is adds to it. */
#pragma once

#include "protocol/server/command.h"
#include "vm/debug/back_end.h"
#include "vm/debug/filters.h"

/* Empties the list, which is whole from this moment on and keeps the latest `most` hits, or all. */
void hits_begin(Moment moment, int32_t most);
/* The run has not looked for a while, so what came before this moment is dropped. */
void hits_restart(Moment moment);

typedef struct Hit {
    BackEndHit kind;
    Moment moment;
    const FrameCursor *frame;
    uint32_t height;
} Hit;

/* Objects can move in both. The second takes the place of events_report. */
void hits_add(Thread *thread, Hit hit);
void hits_add_events(Occurrence *occurrence, Matches *matches);

JdwpError hits_serve(Command *command);
