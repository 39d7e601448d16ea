/* The front has one thread, which does all its waiting here. Meanwhile checkpoints are admitted,
   the trailer is kept going, and the client's packets are read and written.

   A *search* is work that may take long: it reports its progress, and the client can cancel it. */
#pragma once

#include "vm/replay/process.h"

/* Waits until anything has come from this process (or NULL), the present or the client, and for 50
 * ms at most. */
void waiting_turn(Process *awaited);

typedef enum SearchKind {
    /* On behalf of a command. Later commands wait for it, and Vitro.Cancel ends it. */
    SEARCH_FOR_COMMAND,
    /* While the client thinks that the program runs. Its queries are answered meanwhile, and any
       other command ends the search, which begins again afterwards if it is still wanted. */
    SEARCH_FOR_EVENT,
} SearchKind;

/* It goes from one tick towards another, in either direction. `to` is UINT64_MAX if unknown. */
void waiting_begin_search(SearchKind kind, uint64_t from, uint64_t to);
void waiting_end_search(void);
/* A replayer has come to this tick. */
void waiting_note_progress(uint64_t tick);
bool waiting_is_cancelled(void);
