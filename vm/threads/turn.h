/* Turns: the order in which threads run Java, in a recording and in its replay.

   Recording. There is one token, and only its holder runs Java or writes to the log. It belongs to
   a carrier, so mounting a virtual thread is no switch. It changes hands in five ways, and each
   change is one event, written by the thread that takes it:

     the holder blocks      thread_block, or a wait for the outside world
     it yields              Thread.yield, while another thread is ready
     it ends               thread_detach
     it is preempted        at the clock's alarm, between two interpreted instructions
     it has lent the token  to a native, which then blocks or takes long

   Any other passage of the gate keeps the token: a safepoint, a suspension, the debugger's lock, a
   wait for the compiler. So none of them shows in the log. Service threads have no turns.

   Replay. Each carrier is a fiber, and all run on the OS thread that began it, so a fork of
   that thread is a whole VM. Where the recording gave up the token, the replay reads the event and
   switches fibers; nothing sleeps. A fiber that is not running is a blocked thread like any other.
   Whatever halts the running one at the gate halts them all.

   Every function here does nothing in a plain run. Callers are inside, and hold no mutex. */
#pragma once

#include "vm/threads/thread.h"

/* For -XX:+RecordChaos, before the first thread attaches. */
void turn_seed_chaos(uint64_t seed);

/* ---- Natives ---- */

/* The frame in whose native code the token may be taken from the thread. */
typedef const void *Loan;

/* From now on, whenever the thread is in native code with its present top frame, another thread may
   take the token; the gate then waits for it. A short call causes no switch. Java code that the
   native calls back has other frames, so it lends nothing. Only for natives that a replay does not
   rerun, and for attached threads between their calls. Returns what turn_restore needs. */
Loan turn_lend(Thread *thread);
/* The opposite, for a JNI function that passes the gate more than once but is one step of a script.
 */
Loan turn_keep(Thread *thread);
void turn_restore(Thread *thread, Loan outer);

/* Replay: call it before reading each step of a native's script, its result included. If the token
   was taken from the native here, this runs the other threads until it came back. */
void turn_follow_loan(Thread *thread);

/* ---- Waiting for the outside world, in the VM's own threads ---- */

/* Runs `wait` outside and without the token. A replay skips it, and goes on where the recording
   did, so what the wait found out must be logged afterwards, as an input. A wait for another Java
   thread needs none of this: thread_block and thread_wake take turns. */
void turn_await_outside(Thread *thread, void (*wait)(void *argument), void *argument);

/* ---- Letting others run ---- */

/* Thread.yield. */
void turn_yield(Thread *thread);

/* The thread has caused a collection that left references pending. */
void turn_make_way(Thread *thread);

/* Replay: the ring for EVENT_PREEMPTION. */
void turn_replay_preemption(Thread *thread);

/* ---- Deadlocks ---- */

/* Recording: whether it waits with no timeout, for another thread or in turn_await_outside. */
bool turn_waits_for_ever(const Thread *thread);

/* ---- Replay ---- */

/* Runs the whole replay, on the stack that its first thread will have when `body` attaches it. */
_Noreturn void turn_run_replay(void (*body)(void *argument), void *argument);

/* Set by the layer that performs scripts. It runs on a new fiber where a native thread attached in
   the recording. The thread is inside, has the token and has no java.lang.Thread yet. It ends with
   thread_detach, which does not return. */
extern void (*turn_replay_attached)(Thread *thread);

/* The context that runs now, or is halted at the gate on behalf of all. For service threads. */
Thread *turn_running(void);

/* Leaves the record for good, in a throwaway fork of a replay or a recording. No switch is followed
   any more. A timed wait ends at once, as timed out, and a new thread never runs. A wait that only
   another thread could end calls `stuck`, which makes the thread give it up. */
void turn_leave_record(void (*stuck)(Thread *thread));

/* Off the record: runs `work` in the target's context, inside, and comes back. The target has a
   carrier, and may be the caller. Like any thread, it halts at the gate while it is suspended. */
void turn_visit(Thread *self, Thread *target, void (*work)(Thread *target, void *argument),
                void *argument);
