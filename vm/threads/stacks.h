/* A thread's Java stack, handle stack, signal stack and native limits. */
#pragma once

#include "vm/threads/thread.h"

/* Native stack beyond -Xss, for foreign code, the collector and the reserve. */
#define NATIVE_STACK_SPARE MIB
/* A large frame of foreign code would step over a single page. */
#define NATIVE_STACK_GUARD (256 * KIB)

/* The most slots and operands that one deoptimisation may rebuild. Each Java stack has slack for
   them beyond its reserve. */
size_t stacks_most_rebuilt_words(void);

/* A compiled frame takes a few times as much room once a virtual thread has been unmounted with it.
   So the Java stack of its context is this many times -Xss, for the frames that it resumes. */
enum { VIRTUAL_STACK_FACTOR = 8 };

static inline size_t stacks_room(const Thread *thread) {
    return thread->stack_size * (thread->virtual ? VIRTUAL_STACK_FACTOR : 1);
}

/* Maps the first three for thread->stack_size. */
bool stacks_map(Thread *thread);
/* Finds the calling OS thread's stack, and lends it a guard and a signal stack if it lacks them. */
void stacks_bind_to_caller(Thread *thread);
void stacks_unbind_from_caller(const Carrier *carrier);
/* Accepts the stacks of a thread that has already been freed. */
void stacks_unmap(Object **handle_base, size_t stack_size);

/* A replay may interpret what was recorded in compiled code, where a frame of two words can hold
   several inlined activations. Its stacks are this many times -Xss; only what is reached costs. */
enum { REPLAY_STACK_FACTOR = 64 };

/* For a thread that has passed a limit. A recording lets it go on for a while, since it may throw
   only where a replay can; see interp/timing.h. If that is not enough, the recording ends. */
bool stacks_may_overdraw(Thread *thread);
