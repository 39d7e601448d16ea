/* A back end's connection to the front: one session for as long as the process lives. */
#pragma once

#include "protocol/server/command.h"
#include "vm/debug/back_end.h"
#include "vm/threads/thread.h"

/* False unless back_end_begin has been called. */
bool is_back_end(void);

/* Announces this process and starts its server. False, with the reason printed, on failure. */
bool link_open_first(Thread *thread);

/* A socket pair for a copy that is about to be forked. */
typedef struct NewLink {
    int front_end;
    int back_end;
} NewLink;

bool link_prepare(NewLink *link);
/* In the parent: hands the copy to the front, unless there is no `copy.pid`. */
void link_announce(NewLink link, BackEnd copy);
/* In the child: drops the parent's connection, and serves the new one. The server's thread runs
   `first` before any command, as if that were one. */
void link_take_over(NewLink link, void (*first)(void));
/* In a child that will serve nobody. */
void link_abandon(void);

/* Queues a command for the front, behind the events so far. */
void link_post(BackEndCommand command, const Buffer *body);
/* Sends what is queued. It may block, but never halts. */
void link_flush(void);
