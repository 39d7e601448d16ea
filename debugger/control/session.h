/* Everything that one run of vdb knows. During a command, the whole program is stopped unless the
   command runs it. A new field that describes one JVM belongs in the list in jvms.c too. */
#pragma once

#include "debugger/control/breakpoint.h"
#include "debugger/control/program.h"
#include "debugger/control/skip.h"
#include "debugger/mirror/stacks.h"
#include "debugger/symbols/sources.h"

/* Takes what happens apart from a command's result: an object with an "event" key. */
typedef void EventSink(void *context, const cJSON *event);

typedef struct QueuedEvents {
    Arena arena;
    JdwpEventSet set;
} QueuedEvents;

/* Where a stepping command means to stop. */
typedef struct Goal {
    ObjectHandle thread;
    EventRequest step;
    VECTOR(EventRequest) places; /* these count in frames no deeper than `depth` */
    uint32_t depth;
    EventRequest exit; /* notes what methods return */
    Datum returned;
} Goal;

/* A front end that takes requests even in the middle of a step, as an editor does. `attend` is
   called before the program runs, after each of its events, and when the descriptor is readable.
   It may do what can be done while the program runs in the background (running.h), but not run it.
 */
typedef struct FrontEnd {
    int descriptor;
    void (*attend)(void *context); /* NULL if there is no such front end */
    void *context;
} FrontEnd;

typedef struct HeldThread HeldThread;
typedef struct ParkedJvm ParkedJvm;

typedef struct Session {
    Program program;
    Process process;
    int listener;               /* for the VMs that the process starts, or -1 */
    Debuggee *debuggee;         /* NULL when there is none */
    VECTOR(ParkedJvm *) parked; /* the process's other JVMs */
    int jvm_number;             /* of the current one, from 1 in each run; or 0 */
    int last_jvm;
    int shown_jvm; /* the one that the user looked at last; or 0 */
    struct CoreServer *core;
    EventRequest main_class_request; /* set until the main class has been loaded */
    int64_t launched_at; /* as file_changed_at tells time; zero if vdb did not launch it */
    bool has_connected;
    bool saw_death;
    bool records;               /* the next run */
    TemporaryFolder recordings; /* of the last run that was recorded */
    int exit_code;              /* of the last run that ended, or -1 */

    /* Whether vdb holds one suspension of every thread. Events that were under way when it took
       that wait in the queue, and are reported before anything runs again. */
    bool suspended;
    bool runs_in_background; /* to the user it is running, even while a command holds it */
    bool is_non_stop;
    bool others_run; /* in non-stop mode: only the held threads are stopped, to the user */
    VECTOR(HeldThread *) held;
    VECTOR(QueuedEvents *) queue;
    Goal goal;
    Breakpoints breakpoints;
    bool notes_handovers;
    EventRequest handovers;

    VECTOR(ObjectHandle) threads; /* a thread's number is its index plus one */
    Table thread_numbers;
    ObjectHandle thread; /* the selected one, or zero */
    uint32_t frame_index;
    int stopped_by;         /* the number of the breakpoint that was hit last, or 0 */
    ObjectHandle exception; /* that the last stop reported */

    ClassPath class_path;
    Sources sources;
    Skips skips;
    Variables *variables;

    FrontEnd front_end;
    EventSink *report;
    void *report_context;
    bool captures_output; /* the program's output becomes events */
    bool is_batch;
    bool is_interactive; /* a user at a terminal can press Ctrl-C */
    bool reads_commands_from_input;
    bool steps_into_library;
    bool had_connection_error;
    Buffer typed_ahead;
} Session;

void session_init(Session *session, EventSink *report, void *context);
/* Kills a program that vdb started, and lets go of one that it attached to. */
void session_free(Session *session);

void session_notify(Session *session, const char *format, ...) PRINTF_LIKE(2);
void session_report_output(void *session, const char *stream, const char *text, size_t length);

/* These fail with an explanation when there is no such thing. */
Debuggee *session_debuggee(Session *session);
Debuggee *session_live_debuggee(Session *session);
StackFrame session_frame(Session *session);
void session_expect_stopped(const Session *session);

/* NULL when no frame is selected. */
const StackFrame *session_frame_if_any(Session *session);
Scope session_scope(Session *session);
Scope session_scope_in(Session *session, const StackFrame *frame);
/* The class of the selected frame, or else the main class; NULL if there is neither. */
ClassMirror *session_current_class(Session *session);
const SourceFile *session_source(Session *session, ClassMirror *class);
const SourceFile *session_source_named(Session *session, const SourceName *name);
/* NULL also for a place without a line, and for replaced code, whose file has changed. */
const SourceFile *session_source_at(Session *session, CodeLocation location);

/* The living threads, in the order of their numbers. On Vitro only some of each crowd of virtual
   threads are among them, unless all are asked for; see stacks.h. */
ThreadList session_threads(Session *session);
ThreadList session_every_thread(Session *session);
/* The same, with their names, and perhaps their states and stacks. */
AllStacks session_thread_summaries(Session *session, bool with_stacks, uint32_t most_alike);
size_t session_thread_number(Session *session, ObjectHandle thread);
/* Takes a thread's number or name. */
ObjectHandle session_take_thread(Session *session, const char **cursor);
void session_select(Session *session, ObjectHandle thread, uint32_t frame_index);
/* For a stop that no thread caused: selects one that runs the program's own code. */
void session_select_busy_thread(Session *session);
