/* The commands that evaluate expressions. */
#include "debugger/commands/actions.h"

static const Command commands[] = {
    {"print", do_print, show_value, "[/COUNT FORMAT] [EXPR]", .summary = "Show a value.",
     .details = "Strings, boxes, enums, records, arrays and collections show their contents, and "
                "none of the program's code runs unless EXPR calls it. The formats are `x` "
                "hexadecimal, `d` decimal, `u` unsigned, `o` octal, `t` binary, `c` character, `s` "
                "string and `r` raw fields. A count limits the elements; 0 means all.",
     .examples = "print orders[0].total * 2\n"
                 "print/x flags\n"
                 "print/500 names",
     .result = "a VALUE, with `history`: its number.", .aliases = "p inspect",
     .completion = COMPLETE_EXPRESSION},
    {"call", do_call, show_value, "EXPR", .summary = "Like `print`, but silent for a void method.",
     .details = "Other threads stay stopped during a call, and breakpoints do not stop it. Ctrl-C "
                "ends it.",
     .examples = "call cache.clear()", .result = "as for `print`.",
     .completion = COMPLETE_EXPRESSION},
    {"printf", do_printf, show_text, "\"FORMAT\",EXPR...", .summary = "Print formatted values.",
     .examples = "printf \"%d of %s\\n\",count,name", .result = "`text`.",
     .completion = COMPLETE_EXPRESSION},
    {"set", do_set_variable, show_nothing, "LVALUE = EXPR",
     .summary = "Change a variable, field or element.", .examples = "set $limit = 10",
     .result = "the VALUE that was assigned.", .completion = COMPLETE_EXPRESSION},
    {"set var", do_set_variable, show_nothing, "LVALUE = EXPR",
     .summary = "The same, even for a name that is also a setting's.",
     .examples = "set var count = 0\n"
                 "set var $op0 = 7",
     .result = "as for `set`.", .aliases = "variable", .completion = COMPLETE_EXPRESSION},
    {"whatis", do_whatis, show_type, "EXPR",
     .summary = "Show an expression's type, without running it.", .examples = "whatis shape",
     .result = "`type`: the declared one; `runtime_type`, or null.", .aliases = "ptype",
     .completion = COMPLETE_EXPRESSION},
    {"assert", do_assert, show_nothing, "EXPR", .summary = "Fail unless a condition holds.",
     .examples = "assert total == 42 && items.size() > 0", .result = "`holds`: true.",
     .completion = COMPLETE_EXPRESSION},
    {"display", do_display, show_displays, "[/COUNT FORMAT] [EXPR]",
     .summary = "Show a value at every stop where it makes sense.", .examples = "display/x flags",
     .result = "`displays`: VALUEs with `number` and `expression`.", .aliases = "disp",
     .completion = COMPLETE_EXPRESSION},
    {"undisplay", do_undisplay, show_nothing, "[N...]", .summary = "Remove displays.",
     .examples = "undisplay 1", .result = "nothing."},
    {"info display", do_info_display, show_displays, "", .summary = "List the displays.",
     .result = "`displays`: VALUEs with `number` and `expression`."},
    {0},
};

const CommandGroup data_commands = {
    "Data",
    "Expressions are Java, plus `$1` for a past result, `#12` for an object, `$slot3`, `$op0`, "
    "`$bci` and `$depth` of the selected frame, `$exception`, `$_exitcode`, `$space(EXPR)`, "
    "`$age(EXPR)`, and variables of your own such as `$total`. `list[0]` and `map[\"k\"]` read the "
    "JDK's collections without running code.",
    commands};
