/* The random choices of -XX:+RecordChaos. All come from one seed and are made by the token's
   holder, or while nobody holds it, so the same inputs give the same schedule. */
#pragma once

#include "vm/threads/turn_parts.h"

/* Ticks until the running thread is next looked at. */
uint64_t chaos_next_look(Turn *turn);
/* At such a look: whether to preempt the thread, and if so after how many more instructions. */
bool chaos_preempts_here(Thread *thread);
unsigned chaos_instructions_to_switch(void);
/* The turn has blocked, which suggests that it will do something else next. */
void chaos_note_block(Turn *turn);

/* Keeps a ready thread waiting for a while. */
void chaos_starve(Turn *turn);
/* Whether to do so with one that was about to run. */
bool chaos_passes_over(void);
/* From 0 to `count` - 1. */
uint64_t chaos_choose(uint64_t count);
