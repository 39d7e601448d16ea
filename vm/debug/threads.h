/* What the debugger keeps for each Java thread, and suspension. Unless a comment says otherwise,
   everything here needs the debugger's lock.

   A record belongs to a context, so mounting a virtual thread costs the debugger nothing. A context
   that passes from one virtual thread to the next is suspended exactly as often as the whole VM,
   and so is a frozen thread, which has none. Before a virtual thread is treated in any other way,
   it is retained; see continuations/virtual_thread.h. */
#pragma once

#include "include/target.h"
#include "vm/debug/filters.h"
#include "vm/debug/stack_index.h"

typedef struct Invocation Invocation;

/* A watched access that has begun, and is reported when it ends; see watch.c. */
typedef struct PendingAccess {
    int32_t request;
    const Body *body; /* where it ends; NULL for a raw write */
    int32_t bci;
    bool is_write;
    Type type;
    Handle object;   /* a global root; NULL for a slot */
    size_t offset;   /* in the object, or the slot */
    Value old_value; /* a reference as a global root */
    AccessTime time; /* only while hits are noted */
} PendingAccess;

/* A step in progress; see step.c. */
typedef struct Step {
    Request *request; /* NULL when the thread is not stepping */
    uint32_t height;  /* of the frame that it started in, counted from the outermost, which is 1 */
    const Frame *record; /* that frame's, once it has been seen interpreted */
    int line;            /* in the class file, as last seen */
    int64_t source_line; /* where it started, by source_map_line */
    bool
        frame_has_ended; /* `height` is now the caller's, where the next instruction completes it */
    const Body *returned_from; /* where that frame returned, unless it threw */
    int32_t returned_at;
    bool enters_handler;    /* that frame threw, and the next instruction takes the exception */
    bool ends_anywhere;     /* the thread's next instruction completes it, in whatever frame */
    uint32_t hidden_height; /* of a call by the VM that is not stepped into; 0 if there is none */
    unsigned invoke_depth;
} Step;

/* What a frame marked FRAME_JUMP is to do; see jump.h. */
typedef struct Jump {
    uint32_t target;
    bool *zeroed_slots;
} Jump;

/* What a debugged thread is doing. The thread makes every change itself, but for two that the
   debugger makes while it is halted: resuming ends AT_EVENT, and PopFrames begins POPPING. */
typedef enum DebugState {
    STATE_IN_PROGRAM,
    STATE_IN_PAUSE,   /* see pause.h; if it halts there, it can run a debugger's calls */
    STATE_AT_EVENT,   /* halted in invoke_serve, where it can run them too */
    STATE_EVALUATING, /* running a condition's calls, which report nothing */
    STATE_POPPING,    /* running although suspended, and reporting nothing, up to `popping_to` */
    STATE_GIVING_WAY, /* a virtual thread at an event: running although suspended, to unmount */
} DebugState;

/* How far the debugger has got with stopping a thread, in any state. */
typedef enum Suspension {
    SUSPENSION_NONE,
    SUSPENSION_REQUESTED, /* the thread halts at its next poll, and may have done so */
    SUSPENSION_CONFIRMED, /* it is known to have stopped, and `frames` finds its frames */
} Suspension;

/* The debugger changes the members that the thread reads unlocked only while it holds the thread.
 */
typedef struct DebugThread {
    Thread *thread;
    _Atomic DebugState state;
    int suspensions; /* as the debugger counts them */
    Suspension suspension;
    uint32_t epoch; /* numbers this stop, for frame ids */
    StackIndex frames;

    Invocation *_Atomic invocation; /* handed over while it is suspended */
    unsigned invoke_depth;

    unsigned readers; /* hooks in progress that hold requests, lists or sites */
    Step step;
    unsigned steps_started; /* tells whether `step` was started during a stop */
    unsigned observers;     /* requests that can match anywhere in this thread */
    uint32_t popping_to;    /* the height of the frame where PopFrames ends */
    Jump jump;
    bool is_traced;    /* see back_end/trace.h */
    bool trace_looks;  /* at each of its instructions, for now */
    bool may_give_way; /* a virtual thread is at an event where it can leave its carrier */
    bool has_given_way;
    const Frame
        *between_instructions; /* the innermost record at which a hook reports an instruction */
    Handle just_entered;   /* while that is reported, a monitor that its frame may not list yet */
    Matches entry_matches; /* waiting to be reported with the first instruction's */
    VECTOR(PendingAccess) accesses; /* watched ones that have not yet finished */
} DebugThread;

/* NULL for a thread that reports nothing: the VM's own, or one that is starting or ending. Needs
   no lock on the thread itself. */
static inline DebugThread *threads_record(const Thread *thread) {
    return thread->debug;
}

/* Whether the thread's instructions, throws and locking give events. Needs no lock. */
static inline bool threads_reports(const DebugThread *record) {
    return record && record->state != STATE_EVALUATING && record->state != STATE_POPPING;
}

/* Makes the change only if the thread is in the state `from`. Needs no lock. */
static inline void threads_change_state(DebugThread *record, DebugState from, DebugState to) {
    if (atomic_load_explicit(&record->state, memory_order_relaxed) == from) {
        atomic_store_explicit(&record->state, to, memory_order_release);
    }
}

/* A starting thread inherits the suspensions that it missed. */
void threads_add(Thread *thread);
void threads_remove(Thread *thread);

typedef VECTOR(DebugThread *) DebugThreads;
/* Records stay valid, and their threads alive, while the lock is held. */
DebugThreads threads_list(Arena *arena);
DebugThreads threads_list_platform(Arena *arena);
/* Gives NULL for a java.lang.Thread that has not started, has ended or is frozen. */
JdwpError threads_find(JdwpId id, DebugThread **out);
/* The same for a caller that will change the thread, its frames or its record: a living virtual
   thread gets a context of its own, at least until it is next resumed. Objects can move. */
JdwpError threads_retain(JdwpId id, DebugThread **out);
/* Fails unless the thread is suspended; fills its `frames`. Objects can move. For a frozen thread
   it gives a copy, which is good until the next call. */
JdwpError threads_find_stopped(JdwpId id, DebugThread **out);
JdwpError threads_find_frame(JdwpId id, uint32_t depth, FrameCursor *out);
int threads_suspensions(JdwpId id, const DebugThread *record);
uint32_t threads_epoch(const DebugThread *record);

/* A NULL record means every thread. When threads_suspend returns they have stopped, but for the
   caller, which halts once it has unlocked. Objects can move. */
void threads_suspend(DebugThread *record);
/* The first half of suspending every thread, for a caller that goes on to a safepoint of its own.
   It completes that by suspending itself. */
void threads_suspend_others(void);
void threads_resume(DebugThread *record);
/* Whether a suspension of the whole VM is in force. Single threads may have been resumed since. */
bool threads_are_all_suspended(void);
/* Wakes the threads that resuming all has left asleep. The server calls it after each command,
   without the lock, so that a step can end and suspend them again before they have cost anything.
 */
void threads_finish_resuming(void);
/* For a thread that has not started or has ended. */
void threads_suspend_absent(JdwpId id, int change);
bool threads_have_absent_suspensions(void);
/* A virtual thread takes over those that it was given before it started; false if there are none.
 */
bool threads_inherit_absent(DebugThread *record);
/* On the thread itself: ends STATE_GIVING_WAY, and returns whether it should still unmount. */
bool threads_end_giving_way(DebugThread *record);
/* Makes the VM's suspension agree with the record, and drops what is known of a running thread. */
void threads_apply(DebugThread *record);
void threads_resume_for_good(void);
/* Leaves every thread suspended exactly once, with none having run. For a VM that stands. */
void threads_suspend_once(void);

/* For the owner of a safepoint: between these every Java thread counts as suspended. */
void threads_begin_snapshot(void);
void threads_end_snapshot(void);

/* Sets Thread.observed from the record. For the thread itself, or one that is held. */
void threads_update_observed(DebugThread *record);
/* Moves the cursor out to the frame of that height. False if there is none. Needs no lock. */
bool frame_seek_height(FrameCursor *cursor, uint32_t height);
