/* The random choices of -XX:+RecordChaos. All come from one seed and are made by the token's
   holder, or while nobody holds it, so the same inputs give the same schedule. */
#pragma once

#include "vm/threads/turn_parts.h"

/* Ticks until the next one whose instructions are walked through; at least 1. */
uint64_t chaos_next_walk(Turn *turn);
/* In a walk: whether to preempt the thread before its coming instruction. */
bool chaos_preempts_here(Thread *thread);
/* Whether to preempt a thread as soon as it has woken or started another. */
bool chaos_gives_way(bool to_new_thread);
/* Whether such a thread's walks become frequent again, as it may be beginning a new test. */
bool chaos_starts_afresh(Turn *turn, bool has_started_thread);
/* The turn has blocked, which suggests that it will do something else next. */
void chaos_note_block(Turn *turn);

/* Keeps a ready thread waiting for a while. */
void chaos_starve(Turn *turn);
/* Whether to do so with one that was about to run. */
bool chaos_passes_over(void);
void chaos_end_starvation(Turn *turn);
/* From 0 to `count` - 1. */
uint64_t chaos_choose(uint64_t count);
