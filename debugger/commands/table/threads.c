/* The commands about threads. */
#include "debugger/commands/actions.h"

static const Command commands[] = {
    {"info threads", do_info_threads, show_threads, "[all]", .summary = "List the threads.",
     .details = "Threads with equal stacks share a line, unless `all` is given. Each shows the "
                "innermost frame of the program's own code, and what that has called. Of virtual "
                "threads with equal stacks, only the oldest 100 get numbers without `all`.",
     .result =
         "`threads`: THREADs with `id`, `virtual`, `state`, `selected`, the innermost `frame` and "
         "perhaps `program_frame`; `groups`: `{numbers, name, state, selected, held, virtual, "
         "unlisted, frame, "
         "program_frame, calls}`."},
    {"thread", do_thread, show_thread, "[N|NAME]",
     .summary = "Select a thread, or show the selected one.",
     .examples = "thread 2\n"
                 "thread worker-1",
     .result = "`thread`: a THREAD, and the keys of `frame`.", .aliases = "t"},
    {"thread apply", do_thread_apply, show_thread_apply, "all|N... COMMAND",
     .summary = "Run a command in several threads.", .examples = "thread apply all backtrace 3",
     .result = "`command`; `threads`: THREADs with `ok`, and `result` or `error`.",
     .completion = COMPLETE_COMMAND},
    {"set non-stop", do_set_non_stop, show_nothing, "on|off",
     .summary = "Let a breakpoint or a step stop only its own thread.",
     .details = "The others run on, also at the prompt. Each that reaches a breakpoint waits "
                "there, and `continue` reports them in turn. Ctrl-C still stops all.",
     .examples = "set non-stop on", .result = "nothing.", .completion = COMPLETE_SWITCH},
    {"set handovers", do_set_handovers, show_nothing, "on|off",
     .summary = "Note where work is handed to other threads, for `backtrace`.",
     .details = "It is on at first, and needs Vitro.", .examples = "set handovers off",
     .result = "nothing.", .completion = COMPLETE_SWITCH},
    {"info locks", do_info_locks, show_locks, "",
     .summary = "Show who holds and wants which lock, and name deadlocks.",
     .details = "It lists every wait: for a monitor, a notification, the end of a thread, a lock, "
                "condition or other synchroniser of java.util.concurrent, or a class's "
                "initialisation. Such a lock is listed as held only if a thread waits for it.",
     .result =
         "`threads`: THREADs with `holds`: VALUEs, which are `shared` if held for reading, and "
         "`waiting`: a WAIT; `deadlocks`: lists of such threads."},
    {"info jvms", do_info_jvms, show_jvms, "",
     .summary = "List the JVMs that the command of `--exec` is running.",
     .result = "`jvms`: `{number, selected, frame}`.", .aliases = "inferiors"},
    {"jvm", do_jvm, show_thread, "N", .summary = "Select one of those JVMs.",
     .details = "Breakpoints hold in all of them. Every other command is about the selected one.",
     .examples = "jvm 2", .result = "`jvm`, and the keys of `thread`.", .flags = ENDS_PROGRAM},
    {0},
};

const CommandGroup thread_commands = {
    "Threads", "Threads are numbered in the order in which vdb first sees them; `main` is 1.",
    commands};
