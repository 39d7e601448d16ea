/* Finds deadlocks. Threads are numbered from 0, and each has a list of the threads that must all
   move before it can: the owner of a lock, say, or its readers. */
#pragma once

#include "protocol/support/vector.h"

typedef VECTOR(size_t) ThreadIndexes;
typedef VECTOR(ThreadIndexes) WaitCycles;

/* In a cycle, each thread waits for the next and the last for the first. Every deadlock is given by
   one cycle at least, and no thread is in two. Takes linear time. */
WaitCycles wait_graph_cycles(Arena *arena, const ThreadIndexes *blockers, size_t thread_count);
