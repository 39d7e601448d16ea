/* A program that vdb has started. It has a session of its own, so Ctrl-C never reaches it, and a
   watchdog that kills it and all its children should vdb die.

   At a terminal the program reads from a pseudo-terminal that vdb feeds while it runs. A thread
   that is blocked in a read therefore cannot take what is typed at the prompt. */
#pragma once

#include <poll.h>
#include <sys/types.h>

#include "debugger/support/watchdog.h"
#include "debugger/support/words.h"

enum { PROCESS_STREAMS = 2, PROCESS_POLLED = PROCESS_STREAMS + 1 };

typedef void OutputSink(void *context, const char *stream, const char *text, size_t length);

typedef struct ProcessPlan {
    WordList command;
    WordList environment; /* NAME=VALUE, on top of vdb's own; an empty value unsets */
    const char *input;    /* a file to read in place of vdb's standard input, or NULL */
    const char *output;   /* a file for its standard output, or NULL */
    bool appends;
    OutputSink *sink; /* takes the output line by line; without one, it is vdb's own output */
    void *context;
    /* Holds standard error back until the next stop, so that runs compare equal; but only briefly,
       so that little is lost if vdb is killed. */
    bool steady_order;
} ProcessPlan;

typedef struct Process {
    pid_t pid; /* zero when there is none */
    bool ended;
    int status;
    Watchdog watchdog;
    int keyboard; /* both ends of the pseudo-terminal, or -1 */
    int keyboard_reader;
    Buffer unsent; /* what was typed while the pseudo-terminal was full */
    struct {
        int pipe; /* or -1 */
        Buffer pending;
    } streams[PROCESS_STREAMS];
    OutputSink *sink;
    void *context;
    bool steady_order;
    uint64_t holds_errors_until; /* when process_serve is due, on the monotonic clock; or zero */
} Process;

void process_start(Process *process, const ProcessPlan *plan);
/* Fills PROCESS_POLLED entries, to be passed to process_serve after the poll. */
void process_list_descriptors(const Process *process, bool is_running, struct pollfd *entries);
void process_serve(Process *process, const struct pollfd *entries);
/* Passes on all that the program has written so far. */
void process_flush(Process *process);
/* Takes back what was typed but not read by the program: it was meant for the next prompt. */
void process_reclaim_input(Process *process, Buffer *typed);
bool process_has_ended(Process *process);
/* Kills it if need be. `status` stays readable. */
void process_finish(Process *process);
/* As a shell gives it, for a status from waitpid. */
int exit_code_of(int status);
/* Lets it live on without vdb. */
void process_disown(Process *process);

/* Starts a command that the caller will wait for. `standard` gives its three descriptors; -1 leaves
   one as vdb has it. */
pid_t process_spawn(const ProcessPlan *plan, const int *standard, bool in_own_group);
/* Runs a tool to its end, and shows what it prints on standard error, as text. True if it
 * succeeded. */
bool process_run_tool(const ProcessPlan *plan);
