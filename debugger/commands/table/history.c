/* The commands that record a run, and go back in it. */
#include "debugger/commands/actions.h"

static const Command commands[] = {
    {"record", do_record, show_record, "",
     .summary = "Record this session's runs, so that you can go back in them.",
     .details = "Type it before `run` or `start`. The threads then take turns on one processor.",
     .result = "`needs_restart`: whether the present run is not recorded.", .aliases = "rec"},
    {"record save", do_record_save, show_saved_recording, "FILE",
     .summary = "Keep the run so far, for `vdb --replay`.",
     .details = "A name that is taken gets a number.", .examples = "record save crash.vrec",
     .result = "`file`: the name that it got.", .completion = COMPLETE_FILE},
    {"record stop", do_record_stop, show_nothing, "", .summary = "Do not record further runs.",
     .details = "The present one stays recorded.", .result = "nothing."},
    {"reverse-continue", do_reverse_continue, show_stop, "[N] [&]",
     .summary = "Go back to the last breakpoint, watchpoint or catchpoint.",
     .details = "A watchpoint stops before the write. With N, the present breakpoint stops only at "
                "its Nth hit back from here.",
     .examples = "reverse-continue 3", .result = "a STOP.", .aliases = "rc",
     .flags = REPEATS | RESUMES},
    {"reverse-step", do_reverse_step, show_stop, "[N]",
     .summary = "Go back to the start of the previous line, entering calls at their end.",
     .details = "In the middle of a line, it goes to that line's start. It passes through the same "
                "code as `step`.",
     .examples = "reverse-step 3", .result = "a STOP.", .aliases = "rs",
     .flags = REPEATS | RESUMES},
    {"reverse-next", do_reverse_next, show_stop, "[N]",
     .summary = "Go back to the start of the previous line, over calls.",
     .examples = "reverse-next 3", .result = "a STOP.", .aliases = "rn",
     .flags = REPEATS | RESUMES},
    {"reverse-stepi", do_reverse_stepi, show_stop, "[N]",
     .summary = "Undo one bytecode instruction, entering calls.", .examples = "reverse-stepi 2",
     .result = "a STOP.", .aliases = "rsi", .flags = REPEATS | RESUMES},
    {"reverse-nexti", do_reverse_nexti, show_stop, "[N]",
     .summary = "Undo one bytecode instruction, over calls.", .examples = "reverse-nexti 2",
     .result = "a STOP.", .aliases = "rni", .flags = REPEATS | RESUMES},
    {"reverse-finish", do_reverse_finish, show_stop, "",
     .summary = "Go back to the call that made the selected frame.", .result = "a STOP.",
     .aliases = "rf", .flags = REPEATS | RESUMES},
    {"set exec-direction", do_set_direction, show_nothing, "forward|reverse",
     .summary = "Make `continue`, the steps, `finish`, `until` and `advance` go backward.",
     .examples = "set exec-direction reverse", .result = "nothing.",
     .completion = COMPLETE_DIRECTION},
    {"when", do_when, show_moment, "", .summary = "Show the present time in the recorded run.",
     .result = "a STOP, with only `reason`, `time`, `thread` and `frame`."},
    {"bookmark", do_bookmark, show_moment, "[NAME]", .summary = "Give the present time a name.",
     .details = "Without one it gets a number. A name that is in use moves here.",
     .examples = "bookmark failure", .result = "that of `when`, and `bookmark`: the name."},
    {"info bookmarks", do_info_bookmarks, show_bookmarks, "", .summary = "List the bookmarks.",
     .result = "`bookmarks`: `{name, time, place}`, the place as a FRAME without `index`."},
    {"goto", do_goto, show_stop, "start|end|TIME|BOOKMARK|output LINE",
     .summary = "Go to another time, without stopping on the way.",
     .details = "`goto output` goes to where a line of the program's output was printed. LINE is "
                "its number in `info output`, or text that it is the first to hold.",
     .examples = "goto end\n"
                 "goto failure\n"
                 "goto output Connection refused",
     .result = "a STOP.", .aliases = "goto-bookmark", .completion = COMPLETE_TIME,
     .flags = RESUMES},
    {"origin", do_origin, show_stop, "EXPR", .summary = "Go to where an object was created.",
     .details = "It stops just before the instruction that allocates the object.",
     .examples = "origin order.items", .result = "a STOP.", .completion = COMPLETE_EXPRESSION,
     .flags = RESUMES},
    {"info writes", do_info_writes, show_writes, "EXPR",
     .summary = "List every write to a field or an element, in the whole run.",
     .details = "`Class.field` means that field of every instance. `goto` with a write's time "
                "stops just before it.",
     .examples = "info writes cart.total\n"
                 "info writes counts[3]",
     .result = "`writes`: `{time, thread, place, old, value}`, and `object` for the field of any "
               "instance; `total`: how many there are.",
     .completion = COMPLETE_EXPRESSION},
    {"info output", do_info_output, show_output, "[REGEX]",
     .summary = "List the lines that the whole run printed, with their times.",
     .examples = "info output ERROR", .result = "`lines`: `{number, time, stream, text}`."},
    {0},
};

const CommandGroup history_commands = {
    "History",
    "These need a recorded run: type `record` before `run`, or use `vdb --replay`. Calls and "
    "assignments work at any time, but are dropped at the next move.",
    commands};
