/* The commands for scripts. */
#include "debugger/commands/actions.h"

static const Command commands[] = {
    {"define", do_define, show_nothing, "NAME", .summary = "Make a command of your own.",
     .details = "Its commands follow, one on each line, up to `end`. In them, `$arg0`, `$arg1` and "
                "so on stand for the text of its arguments, and `$argc` for their number.",
     .examples = "define sizes\n  print $arg0.size()\n  print $arg1.size()\nend",
     .result = "`name`. A call of it gives nothing, after the results of its commands.",
     .flags = OPENS_BLOCK},
    {"show user", do_show_user, show_text, "[NAME]",
     .summary = "Show the commands that you have made.", .examples = "show user sizes",
     .result = "`text`."},
    {"if", do_if, show_nothing, "EXPR", .summary = "Run commands if a condition holds.",
     .details = "They follow up to `end`, with an `else` among them if you like.",
     .examples = "if count > 3\n  backtrace\nelse\n  continue\nend",
     .result = "`held`, after the results of those commands.", .completion = COMPLETE_EXPRESSION,
     .flags = OPENS_BLOCK | ENDS_PROGRAM},
    {"while", do_while, show_nothing, "EXPR", .summary = "Repeat commands while a condition holds.",
     .details = "They follow up to `end`. A failure or Ctrl-C ends the loop.",
     .examples = "while node != null\n  print node.key\n  next\nend",
     .result = "`turns`, after the results of those commands.", .completion = COMPLETE_EXPRESSION,
     .flags = OPENS_BLOCK | ENDS_PROGRAM},
    {"loop_break", do_loop_break, show_nothing, "", .summary = "Leave the innermost `while`.",
     .result = "nothing."},
    {"loop_continue", do_loop_continue, show_nothing, "",
     .summary = "Go on with the next turn of the innermost `while`.", .result = "nothing."},
    {"shell", do_shell, show_text, "[COMMAND]", .summary = "Run a command in your shell.",
     .details = "`!COMMAND` is the same. Its status does not count as a failure; "
                "`$_shell_exitcode` has it.",
     .examples = "shell curl -s localhost:8080/health",
     .result = "`status`; `text`: its standard output and error.", .completion = COMPLETE_FILE,
     .flags = AWAITS | ENDS_PROGRAM},
    {"pipe", do_pipe, show_text, "[-d DELIMITER] COMMAND | SHELL_COMMAND",
     .summary = "Send a command's output to a shell command.",
     .details = "A `|` at the start of the line is the same. With `--json`, it is the JSON that is "
                "sent.",
     .examples = "pipe backtrace | grep shop\npipe -d XX print a | b XX wc",
     .result = "as for `shell`.", .completion = COMPLETE_COMMAND, .flags = AWAITS | ENDS_PROGRAM},
    {"set logging", do_set_logging, show_nothing,
     "on|off|file FILE|overwrite on|off|redirect on|off", .summary = "Copy vdb's output to a file.",
     .details = "The file is `vdb.txt` unless you name another, and is added to unless `overwrite` "
                "is on. With `redirect`, results go only there.",
     .examples = "set logging file hunt.txt\nset logging on", .result = "`enabled`, `file`.",
     .completion = COMPLETE_SWITCH},
    {0},
};

const CommandGroup script_commands = {
    "Scripts", "Blocks nest, and may stand among a breakpoint's `commands`.", commands};
