/* The commands about the stack. */
#include "debugger/commands/actions.h"

static const Command commands[] = {
    {"backtrace", do_backtrace, show_backtrace, "[full] [all|N|-N]", .summary = "Show the stack.",
     .details = "N gives the innermost frames and -N the outermost; `full` adds the locals. A "
                "recursion is folded between its first and last turns. Without `all` or a number, "
                "so is each run of frames in dependencies and the JDK. On Vitro it goes on in the "
                "threads that handed the work over.",
     .examples = "backtrace 5\n"
                 "backtrace full -3",
     .result =
         "`frames`: FRAMEs, innermost first; `depth`: of the whole stack; `folds`: `{first, "
         "last, period, turns}` for each run of frames that the text hides. Frames outside "
         "the folds have `arguments`, and with `full` also `locals`. `framework_folds`: `{first, "
         "last, packages}` for the other runs that the text hides; their frames are complete. "
         "`handovers`, if there are any: `{kind, shared, cut, folded, frames, framework_folds}`, "
         "latest first.",
     .aliases = "bt where ba"},
    {"frame", do_frame, show_frame, "[N|-N|function NAME]",
     .summary = "Select a frame, or show the selected one.",
     .details = "-1 is the outermost. `function` selects the innermost frame of a method.",
     .examples = "frame 2\n"
                 "frame function Orders.total",
     .result = "`frame`: a FRAME with `arguments`; `source`: a LINE, if it was found.",
     .aliases = "f"},
    {"up", do_up, show_frame, "[N]", .summary = "Select the caller.",
     .details = "A single step passes over the proxies and bridges that nobody wrote.",
     .examples = "up 3",
     .result = "`frame`: a FRAME with `arguments`; `source`: a LINE, if it was found.",
     .flags = REPEATS},
    {"down", do_down, show_frame, "[N]", .summary = "Select the callee.", .examples = "down 3",
     .result = "`frame`: a FRAME with `arguments`; `source`: a LINE, if it was found.",
     .flags = REPEATS},
    {"info frame", do_info_frame, show_frame_info, "",
     .summary = "Show the frame's program counter, size, links and monitors.", .aliases = "f",
     .result = "`frame`, `thread`, `depth`, `signature`, `instruction`, `size` in bytes, `tier`, "
               "`max_locals`, `max_stack`, `constant_pool`: `{class, count}`, `returns_to`: a "
               "FRAME, `monitors`: VALUEs."},
    {"info args", do_info_args, show_arguments, "",
     .summary = "Show the arguments, `this` included.",
     .details = "Without `-g` they are named `arg0`, `arg1` and so on.",
     .result = "`variables`: VALUEs with `name` and `slot`, in slot order."},
    {"info locals", do_info_locals, show_locals, "", .summary = "Show the other local variables.",
     .details = "Without `-g` they are named by slot, as `$slot3`.",
     .result = "as for `info args`.", .aliases = "l lo loc"},
    {"info slots", do_info_slots, show_slots, "", .summary = "Show every slot of the frame.",
     .result = "`slots`: VALUEs with `slot` and, where it is known, `name`. `type` is `unset` for "
               "an empty slot, `released` for a dead one whose object went when memory was short, "
               "and `upper` for the second half of a long or double."},
    {"info operands", do_info_operands, show_operands, "",
     .summary = "Show the operand stack, bottom first.",
     .details = "In a calling frame these are the values that wait beneath the call; the arguments "
                "have become the callee's slots.",
     .result = "`operands`: VALUEs. A long or double is one entry."},
    {"info scope", do_info_scope, show_scope, "[METHOD]",
     .summary = "Show the local variable table, and which rows are live.",
     .examples = "info scope Calc.calc",
     .result = "`methods`: each `{class, method, descriptor, signature, bci, variables}`, a "
               "variable being `{start, length, slot, name, signature, live}`.",
     .completion = COMPLETE_LOCATION},
    {"info overflow", do_info_overflow, show_text, "",
     .summary = "Explain the recursion on the selected thread's stack.",
     .details = "It shows the cycle and its count, the frames that led into it, and the arguments "
                "of its first and last turns.",
     .result = "`text`: the report, beside the keys that [dumps.md](dumps.md) lists."},
    {"context", do_context, show_context, "",
     .summary = "Show source, bytecode, slots and operands together.",
     .details = "A `*` marks what changed when the program last ran. `set context on` shows this "
                "at every stop.",
     .result = "`frame`; `lines`: LINEs; `instructions`: INSTRUCTIONs; `slots` and `operands` as "
               "above, each with `changed`.",
     .aliases = "ctx"},
    {0},
};

const CommandGroup frame_commands = {
    "Frames",
    "Frame 0 is the innermost. Expressions and the `info` commands work in the selected frame. "
    "Slots and operands are typed by the bytecode, so they need no `-g`.",
    commands};
