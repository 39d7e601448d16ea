/* The commands about vdb itself. */
#include "debugger/commands/actions.h"

static const Command commands[] = {
    {"help", do_help, show_help, "[COMMAND|GROUP]", .summary = "Explain commands.",
     .examples = "help break\n"
                 "help data",
     .result = "`groups`; or `name`, `usage`, `summary`, `details`, `aliases`, `examples` and "
               "related `commands`.",
     .aliases = "h", .completion = COMPLETE_COMMAND},
    {"source", do_source, show_nothing, "FILE",
     .summary = "Run a file's commands, until one fails.", .examples = "source checks.vdb",
     .result = "`file`, after the results of those commands.", .completion = COMPLETE_FILE,
     .flags = ENDS_PROGRAM},
    {"echo", do_echo, show_text, "TEXT", .summary = "Print a line of text.",
     .examples = "echo The second run:", .result = "`text`."},
    {"show", do_show, show_settings, "", .summary = "Show the settings.",
     .result = "a key for each."},
    {"set args", do_set_args, show_nothing, "[ARGUMENT...] [< FILE] [> FILE]",
     .summary = "Set the program's arguments for the next run.", .examples = "set args",
     .result = "nothing.", .completion = COMPLETE_FILE},
    {"set context", do_set_context, show_nothing, "on|off",
     .summary = "Show `context` at every stop.", .examples = "set context on", .result = "nothing.",
     .completion = COMPLETE_SWITCH},
    {"set elements", do_set_elements, show_nothing, "N|unlimited",
     .summary = "Limit how many elements a value shows.", .examples = "set elements 1000",
     .result = "nothing."},
    {"set fold", do_set_fold, show_nothing, "on|off",
     .summary = "Fold recursion and frameworks in backtraces.", .examples = "set fold off",
     .result = "nothing.", .completion = COMPLETE_SWITCH},
    {"set pagination", do_set_pagination, show_nothing, "on|off",
     .summary = "Pause after each screen of output.", .examples = "set pagination off",
     .result = "nothing.", .completion = COMPLETE_SWITCH},
    {"set step-library", do_set_library, show_nothing, "on|off",
     .summary = "Let `step` enter dependencies and the JDK.", .examples = "set step-library on",
     .result = "nothing.", .completion = COMPLETE_SWITCH},
    {"quit", do_quit, show_nothing, "[STATUS]", .summary = "Leave vdb.",
     .details = "A program that vdb started is killed. One that it attached to runs on.",
     .result = "nothing.", .aliases = "q exit"},
    {0},
};

const CommandGroup shell_commands = {
    "Debugger", "Settings last for the session. To keep them, put them in `~/.vdbinit`.", commands};
