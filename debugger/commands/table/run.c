/* The commands that start, move and end the program. */
#include "debugger/commands/actions.h"

static const Command commands[] = {
    {"run", do_run, show_stop, "[ARGUMENT...] [< FILE] [> FILE] [&]",
     .summary = "Start the program, or start it again.",
     .details = "Arguments replace those given before, and `>> FILE` appends. "
                "A source file that has changed is compiled "
                "again. In a VM that vdb attached to, this is `continue`.",
     .examples = "run --verbose \"two words\" < input.txt", .result = "a STOP.", .aliases = "r",
     .completion = COMPLETE_FILE, .flags = RESUMES | ENDS_PROGRAM},
    {"start", do_start, show_stop, "[ARGUMENT...] [< FILE] [> FILE] [&]",
     .summary = "Start the program, and stop in its main method.", .result = "a STOP.",
     .completion = COMPLETE_FILE, .flags = RESUMES | ENDS_PROGRAM},
    {"continue", do_continue, show_stop, "[N|-a] [&]", .summary = "Let the program run.",
     .details =
         "With N, the present breakpoint stops it only at the Nth hit from now. With `&`, "
         "here or after `run` or `start`, the command returns at once; see `wait`. In non-stop "
         "mode it resumes the selected thread, and with `-a` all whose stops have been reported.",
     .examples = "continue 10", .result = "a STOP.", .aliases = "c cont",
     .flags = REPEATS | RESUMES},
    {"wait", do_wait, show_stop, "[SECONDS]",
     .summary = "Wait for a program in the background to stop.",
     .details =
         "If it has stopped already, this tells that stop. If the time passes first, it runs on.",
     .examples = "wait 30", .result = "a STOP, whose `reason` is `running` if the time has passed.",
     .flags = AWAITS | ENDS_PROGRAM},
    {"interrupt", do_interrupt, show_stop, "", .summary = "Stop a program in the background.",
     .details = "If it has stopped already, this tells that stop.", .result = "a STOP.",
     .flags = AWAITS | ENDS_PROGRAM},
    {"step", do_step, show_stop, "[N | CALL [N]]",
     .summary = "Run to the next line, entering calls.",
     .details =
         "From the program's own code it passes through dependencies and the JDK, but stops in "
         "the lambdas and methods that they call back. `skip` and `set step-library` change "
         "that. With the name of a method, or of a constructor's class, it enters that call of "
         "the line, whoever's code it is; N then counts the calls of that name in the order in "
         "which they run.",
     .examples = "step 3\n"
                 "step toJson\n"
                 "step append 2",
     .result = "a STOP.", .aliases = "s", .flags = REPEATS | RESUMES},
    {"next", do_next, show_stop, "[N]", .summary = "Run to the next line, over calls.",
     .examples = "next 3", .result = "a STOP.", .aliases = "n", .flags = REPEATS | RESUMES},
    {"stepi", do_stepi, show_stop, "[N]",
     .summary = "Run one bytecode instruction, entering calls.", .examples = "stepi 2",
     .result = "a STOP.", .aliases = "si", .flags = REPEATS | RESUMES},
    {"nexti", do_nexti, show_stop, "[N]", .summary = "Run one bytecode instruction, over calls.",
     .examples = "nexti 2", .result = "a STOP.", .aliases = "ni", .flags = REPEATS | RESUMES},
    {"finish", do_finish, show_stop, "", .summary = "Run until the selected frame returns.",
     .result = "a STOP, with `returned`: a VALUE, unless the method is void or has thrown.",
     .aliases = "fin", .flags = REPEATS | RESUMES},
    {"until", do_until, show_stop, "[LOC]",
     .summary = "Run to a place, or until the selected frame returns.",
     .details = "Recursive calls of the frame's method do not count. Without a place it runs to a "
                "later line, and so out of a loop.",
     .examples = "until 57", .result = "a STOP.", .aliases = "u", .completion = COMPLETE_LOCATION,
     .flags = REPEATS | RESUMES},
    {"advance", do_advance, show_stop, "LOC",
     .summary = "Like `until`, but recursive calls count too.", .examples = "advance Parser.term",
     .result = "a STOP.", .completion = COMPLETE_LOCATION, .flags = RESUMES},
    {"return", do_return, show_stop, "[EXPR]", .summary = "Make the selected frame return now.",
     .details = "Its `finally` blocks do not run.", .examples = "return -1", .result = "a STOP.",
     .completion = COMPLETE_EXPRESSION, .flags = RESUMES},
    {"restart-frame", do_restart_frame, show_stop, "",
     .summary = "Run the selected frame's method again from its start.",
     .details = "What it has done to fields and files is not undone.", .result = "a STOP.",
     .flags = RESUMES},
    {"jump", do_jump, show_stop, "LINE|@OFFSET",
     .summary = "Let the selected frame go on at another place in its method.",
     .details = "As in gdb, the program then runs; `tbreak` the place first to stop there. Frames "
                "above the selected one are dropped, and no `finally` block runs. It is refused if "
                "the code there needs operands, a variable that has no value yet, or other "
                "monitors. It needs Vitro.",
     .examples = "jump 42", .result = "a STOP.", .completion = COMPLETE_LOCATION, .flags = RESUMES},
    {"skip", do_skip, show_skip, "[except] [NAME | file GLOB | -rfunction REGEX]",
     .summary = "Make `step` pass through some code, or with `except` enter it.",
     .details = "NAME is a method, a class or a package, and may have `*` and `?`. Without it, the "
                "selected frame's method is meant. The newest rule that matches counts. gdb's "
                "`function`, `-function`, `-file` and `-gfile` work too.",
     .examples = "skip Order.get*\n"
                 "skip file Logging.java\n"
                 "skip except com.google.gson",
     .result = "a SKIP: `{number, type, pattern, except, enabled}`.",
     .completion = COMPLETE_LOCATION},
    {"skip delete", do_skip_delete, show_nothing, "[N...]",
     .summary = "Remove skips, or all of them.", .examples = "skip delete 2",
     .result = "`skips`: SKIPs, as they were."},
    {"skip enable", do_skip_enable, show_nothing, "[N...]", .summary = "Turn skips on.",
     .examples = "skip enable 2", .result = "`skips`: SKIPs, as they were."},
    {"skip disable", do_skip_disable, show_nothing, "[N...]", .summary = "Turn skips off.",
     .examples = "skip disable 2", .result = "`skips`: SKIPs, as they were."},
    {"info skip", do_info_skip, show_skips, "[N...]", .summary = "List the skips.",
     .result = "`skips`: SKIPs; `step-library`: that setting."},
    {"reload", do_reload, show_reload, "",
     .summary = "Hot-swap the classes that have been recompiled.",
     .details = "A source file that vdb launched is compiled first. Breakpoints move to the new "
                "code. A frame that is running keeps the old code until `restart-frame`.",
     .result = "`classes`: their names; `old_frames`: how many frames of the selected thread still "
               "run old code."},
    {"target remote", do_attach, show_stop, "HOST:PORT",
     .summary = "Attach to a VM that listens for a debugger.",
     .examples = "target remote localhost:5005", .result = "a STOP."},
    {"attach", do_attach, show_stop, "PID",
     .summary = "Attach to a Vitro VM of yours, however it was started.", .examples = "attach 4711",
     .result = "a STOP."},
    {"core-file", do_core, show_stop, "FILE|last", .summary = "Open a dump.",
     .examples = "core-file last",
     .result = "a STOP; after a stack overflow, with `overflow` as from `info overflow`.",
     .aliases = "core", .completion = COMPLETE_FILE},
    {"detach", do_detach, show_detach, "",
     .summary = "Let the program run on without vdb, or close the dump.",
     .result = "`dump`: whether it was one.", .flags = ENDS_PROGRAM},
    {"kill", do_kill, show_kill, "", .summary = "End the program.", .result = "nothing.",
     .aliases = "k", .flags = ENDS_PROGRAM},
    {0},
};

const CommandGroup run_commands = {
    "Running",
    "A command that resumes the program returns when it next stops or exits. All threads run "
    "together and stop together. Ctrl-C stops them.",
    commands};
