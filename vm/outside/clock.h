/* The clock of a recording and of its replays. It counts *ticks*, which are defined on bytecode, so
   that every tier counts the same:

     - a jump of any kind goes to its own or an earlier offset;
     - a method that contains a call has been entered;
     - an exception handler is entered;
     - C code calls Java, or a continuation changes the frames;
     - another thread gets its turn, or has been started.

   Inside an *atomic* method, which an intrinsic may replace, the clock is paused; see
   interp/timing.h.

   An alarm rings on the running thread, in the interpreter, before an instruction and its probes.
   Compiled code counts down to the first alarm and deoptimises. From its tick on the clock
   is *due*: the thread interprets all that it runs, and looks at the alarms before each
   instruction.

   Only the thread whose turn it is may use the clock, or another thread while that one is stopped
   at the gate. In a plain run it stands at 0 and is never due. */
#pragma once

#include "protocol/support/moment.h"
#include "vm/core/types.h"
#include "vm/options/run_mode.h"

typedef struct Clock {
    /* Ticks left until `limit`, and negative beyond it. Compiled code keeps it in a register, and
       stores it whenever it calls C. */
    int64_t fuel;
    int64_t limit; /* the first alarm's tick, or a far one while paused */
    int64_t
        ceiling; /* where it is paused, or a far tick. Code that runs meanwhile still burns fuel. */
    bool is_paused;
} Clock;

extern Clock the_clock;

static inline uint64_t clock_now(void) {
    return SMALLER(the_clock.limit - the_clock.fuel, the_clock.ceiling);
}

static inline bool clock_is_due(void) {
    return UNLIKELY(the_clock.fuel <= 0);
}

/* Compiled code may tick this often without looking, so it stops that long before an alarm. A
   monitor's exit, where compiled code cannot stop, must set no alarm that is nearer. */
enum { CLOCK_MARGIN = 32 };

/* Whether the interpreter must take over. */
static inline bool clock_is_near_alarm(void) {
    return UNLIKELY(the_clock.fuel <= CLOCK_MARGIN);
}

/* For C code, in any mode. Switches use ticks_switch, in threads/ticks.h. */
static inline void clock_tick(void) {
    if (is_deterministic()) {
        the_clock.fuel--;
    }
}

/* ---- Alarms ---- */

/* Those that are due before the same instruction ring in this order. After each ring all are looked
   at again, as it may have set one or let other threads run. */
typedef enum Alarm {
    ALARM_DEBUGGER,   /* the moment that a debugger runs to */
    ALARM_PACE,       /* a replay's next checkpoint */
    ALARM_LOG,        /* a replay's next asynchronous event, or its recording's end */
    ALARM_FAULT,      /* a recording has touched a mapped file beyond its end */
    ALARM_OVERFLOW,   /* a recording has passed the limit of a stack */
    ALARM_REFERENCES, /* a recording has references to clear */
    ALARM_STOP,       /* the running thread has been the target of Thread.stop */
    ALARM_COUNTDOWN,  /* clock_count_down's */
    ALARM_SLICE,      /* a recording's time slice ends */
    ALARM_COUNT,
} Alarm;

/* The alarm is no longer set, and the top frame is interpreted. It may collect, switch and throw.
 */
typedef void (*Ring)(Thread *thread);

/* Rings before the first instruction whose moment is `when` or later; so with a moment that has
   passed, before the next instruction. Replaces the alarm's earlier setting.

   An alarm for a tick yet to come rings before the *first* instruction of that or a later tick.
   So a recording may note clock_now() in its ring, and a replay's alarm for that tick rings before
   the same instruction. No other ring may change the history. */
void clock_set_alarm(Alarm alarm, Moment when, Ring ring);
void clock_clear_alarm(Alarm alarm);
bool clock_alarm_is_set(Alarm alarm);

static inline void clock_set_alarm_at_tick(Alarm alarm, uint64_t tick, Ring ring) {
    clock_set_alarm(alarm, (Moment){.tick = tick}, ring);
}

/* Only in a ring. Rings once that many more instructions have begun, the coming one first; with 0,
   before the coming one. Those in atomic methods do not count, and a switch cancels it. */
void clock_count_down(unsigned instructions, Ring ring);

/* ---- For vm/threads and vm/interp ---- */

/* Pausing stops the count and silences the alarms. */
void clock_set_paused(bool paused);
/* Ticks even while paused, and cancels the countdown. */
void clock_tick_for_switch(void);
/* Clears the first alarm that is due before the top frame's instruction, and returns its ring, or
   NULL. `find_moment` is called only for an alarm within this tick. */
Ring clock_take_due_alarm(Thread *thread, Moment (*find_moment)(Thread *thread));
/* That instruction now begins. */
void clock_count_instruction(void);
