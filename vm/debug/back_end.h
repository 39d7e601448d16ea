/* A VM process as the front (vm/replay) sees it. A *back end* is a replayer, or the recorder of a
   live session. It serves JDWP on a socket pair, with no handshake, and ends when that is closed.
   Besides the public commands it has the private ones below.

   Ids     An id means the same at all times and in all back ends of one recording. An object's is
           its birth number. One that is yet to be born answers as if it had been collected.
           A frame's id is its depth.
   Stops   A back end *stands* when the thread whose turn it is has been suspended. Nothing runs
           then, whatever the other threads' suspension counts are.
   Spans   At a moment, a thread stands before an instruction whose breakpoints it has met. So a
           run from A to B meets breakpoints and steps in (A, B], and accesses and throws in [A, B).
           Runs that follow one another therefore meet everything once.
   Looking No command changes the history. Those that would (calls, assignments, new strings, hot
           swap, PopFrames, interrupts) are ACCESS_DENIED unless the back end is off the record. */
#pragma once

#include <sys/types.h>

#include "protocol/jdwp/codec.h"
#include "vm/outside/clock.h"

/* ---- Starting ---- */

/* Makes the calling process a back end. It comes before the VM is created. `door` is one end of a
   SOCK_SEQPACKET pair, which all back ends may share. The VM announces itself there once its
   library is up, and then sends VM_START and stands, with every thread suspended. */
void back_end_begin(int door);

typedef struct BackEnd {
    int socket;
    pid_t pid;
    pid_t parent;  /* the back end that it is a copy of, or 0 */
    bool is_paced; /* it was made by Pace, not by Fork */
    Moment moment; /* where it stands */
} BackEnd;

/* Takes the next announcement from the front's end of the door. False once no back end is left.
   Back ends reap their own children; the front should be the subreaper of the orphans. */
bool back_end_accept(int door, BackEnd *out);

/* ---- The private commands. Layouts are as in protocol/jdwp/tables.h, and `m` is a moment. ---- */

void back_end_put_moment(Buffer *out, Moment moment);
Moment back_end_read_moment(JdwpReader *reader);

enum { BACK_END_SET = 255 };

typedef enum BackEndCommand {
    /* "" -> "mtb": the moment, the thread whose turn it is, and a BackEndPlace. It must stand. The
       recorder first writes out its log, so that a replayer can come as far. */
    BACK_END_WHEN = BACK_END_SET << 8 | 1,

    /* "z" bare -> "i" pid. Only for a replayer that stands. The copy is announced before the reply
       leaves, and stands at the same stop. It keeps Hello, and unless it is bare also the requests,
       suspension counts and frame ids. A bare one has no requests but HANDOVER, which a replayer
       always serves, and every thread suspended once. No copy keeps Pace or Run. A checkpoint is a
       bare copy that is only ever forked. */
    BACK_END_FORK,

    /* "im" -> "". From that moment on, each time that it has run for so many milliseconds, a
       replayer announces a bare copy of itself. 0 ends that. */
    BACK_END_PACE,

    /* "i" request id, and the body of EventRequest.Set -> "". Unlike that command it accepts ids of
       classes and objects that are yet to be made: the request then waits for them. An id that is
       set already stays as it is. If a method's id follows, a LocalOnly gives a height in place of
       a depth, watches any frame of that method at that height, and does not expire. */
    BACK_END_SET_REQUEST,

    /* "iLx" -> "". As Vitro.PlaceCondition, for a location. It waits as a request does. */
    BACK_END_PLACE_CONDITION,

    /* "bmzi" BackEndMode, where to stop, whether at the throw that this moment's instruction makes,
       and the most hits to keep (the latest, or if negative the first; 0 for all) -> "". It
       replaces any earlier Run. Its end is told by ARRIVED, at once if the moment has come already.
       Under BACK_END_REPORT it only sets the limit, and JDWP's commands resume. The other modes
       undo every suspension at once. */
    BACK_END_RUN,

    /* "t" -> "ii": the height of the thread's innermost frame, and that of its innermost frame of
       resolution (see step_is_resolution) or 0. */
    BACK_END_HEIGHTS,

    /* "tii[zs]l" thread, the two heights, class patterns with whether each excludes, birth -> "".
       Adds to what the next BACK_END_NOTE run notes:
       - with a thread, each instruction that it comes to in a frame of at most that height (1 is
         the outermost) and in a class that passes the patterns, but in no resolution above the
       second height;
       - with a birth, which is an object's id, the instruction that allocates it. */
    BACK_END_TRACE,

    /* "" -> "ml[hit]". What the last BACK_END_NOTE run has noted, oldest first, after the moment
       from which on the list is whole, and the count of all hits. The list is not whole from the
       start if it kept only the latest, or if a trace was too slow and has leapt ahead. A hit is
       "bmtLi" and then "x":
       - a BackEndHit; the moment to go to, with its thread and location;
       - the frame's height, in a trace;
       - an int count and that many events, as in Event.Composite, for requests that would have
         been reported. A WATCH has the moment and location of the instruction that makes the
         access. Count and Skip modifiers count as they always do, so leave them out. */
    BACK_END_HITS,

    /* "" -> "". Ends a Run, or the running that JDWP has begun, at the next instruction: ARRIVED
       follows, unless the back end stands already. */
    BACK_END_INTERRUPT,

    /* "i" a number from 1 to 4,095 that no other copy in use has had -> "". The replayer leaves the
       history for good, and accepts every command. What it makes from now on has ids of its own. */
    BACK_END_OFF_THE_RECORD,

    /* A command *from* a back end, in order with its events, that takes no reply: "bmtL", a
       BackEndPlace, the moment, and the thread with its location. Every thread has been suspended
       once more. At the history's end the thread may be 0, and "bis" follows: a BackEndEnd, the
       exit status and a note for the user. */
    BACK_END_ARRIVED,

    /* Likewise, from a replayer, in every mode: "mlbx", the moment of a call that writes, how many
       writes came before it, 1 for standard output or 2 for error, and the bytes. A replayer prints
       only what is written off the record. */
    BACK_END_OUTPUT,
} BackEndCommand;

typedef enum BackEndMode {
    BACK_END_REPORT, /* requests give their events */
    BACK_END_IGNORE, /* they are not even tested */
    BACK_END_NOTE,   /* they give hits, and nothing stops */
} BackEndMode;

typedef enum BackEndPlace {
    BACK_END_AT_INSTRUCTION,
    BACK_END_AT_THROW,
    BACK_END_INTERRUPTED, /* at an instruction, short of where it was going */
    BACK_END_IN_VM,       /* at a class's preparation or the like; Run may pass such a moment */
    BACK_END_AT_END,      /* of the history. A replayer stands there, and does not exit */
} BackEndPlace;

typedef enum BackEndEnd {
    BACK_END_EXITED,
    BACK_END_CUT, /* no more is recorded. If that changes, resuming goes on */
    BACK_END_DIVERGED,
} BackEndEnd;

typedef enum BackEndHit {
    BACK_END_HIT_EVENTS,
    BACK_END_HIT_THROW, /* events too, which Run reaches with its flag for a throw */
    BACK_END_HIT_TRACE,
    BACK_END_HIT_BIRTH,
} BackEndHit;

/* No object with this id is born after that tick, and nearly every one is born at it. */
uint64_t back_end_tick_of_birth(JdwpId object);
