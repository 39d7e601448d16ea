/* A back end, as the front drives it: see vm/debug/back_end.h. A function that gives an error
   waits, in waiting_turn. VM_DEAD means that the process has died, and CANCELLED that the client
   wants something else. */
#pragma once

#include "protocol/jdwp/client.h"
#include "protocol/support/table.h"
#include "vm/debug/back_end.h"
#include "vm/replay/position.h"

/* Why a history goes no further. */
typedef struct Ending {
    bool has_exited;
    int32_t status;
    char *note;
} Ending;

typedef struct Process {
    pid_t pid;
    JdwpClient *link;
    bool is_running;
    bool is_paced;
    unsigned suspensions; /* of all its threads, once it stands */
    Table requests;       /* what standing.c has set in it */

    /* Where it stands. Unless `is_located`, the position is only one that it has reached. */
    bool is_located;
    Position position;
    JdwpId thread;

    bool has_arrived; /* where Run has sent it; cleared by whoever acts on that */
    Ending ending;    /* at PHASE_END */
} Process;

/* Opens the door through which back ends announce themselves, and returns their end of it. */
int processes_open_door(void);
/* The front's end. */
int processes_door(void);
/* Takes one announcement. A checkpoint that Pace has made goes to the timeline. */
void processes_admit(void);
/* Waits for a VM that was started with the door to boot, and for its VM_START. `starter` is a
   descriptor that hangs up if it dies first. NULL in that case. */
Process *processes_await_first(int starter);

/* Ends the process, once its output has been taken. NULL is allowed. */
void process_close(Process *process);
bool process_is_alive(const Process *process);

/* Starts a command, whose body the caller appends before one of the next two. */
Buffer *process_begin(Process *process, unsigned command);
/* The same, with the body of a command that has come. */
void process_begin_copy(Process *process, const JdwpPacket *command);
/* For a command whose reply is of no interest. */
void process_tell(Process *process);
JdwpPacket process_ask(Process *process, Arena *arena);

/* Takes the next event set, if one has come. On the way it takes arrivals and output. */
bool process_take_events(Process *process, Arena *arena, JdwpEventSet *set);
/* Takes all that has come, for a process whose events nobody wants. */
void process_skip_events(Process *process);

JdwpError process_locate(Process *process);
/* The number of a thread's frames. */
JdwpError process_height(Process *process, JdwpId thread, uint32_t *height);
/* Gives no location if the thread has no such frame. */
JdwpLocation process_frame_location(Process *process, JdwpId thread, int32_t depth);
/* A bare copy of a replayer that stands. */
JdwpError process_fork(Process *process, Process **copy);

/* Starts a replayer towards a position, making checkpoints on the way. `keep` is as for
   BACK_END_RUN. Under BACK_END_REPORT it moves only at process_resume. */
void process_start(Process *process, BackEndMode mode, Position until, int32_t keep);
/* Waits until it stands there, or at the history's end. */
JdwpError process_await(Process *process);
/* The same, but it leaves the process running once the question, asked now and then, gives false.
 */
JdwpError process_await_while(Process *process, bool (*is_worthwhile)(Process *process));
/* Undoes every suspension. */
void process_resume(Process *process);
