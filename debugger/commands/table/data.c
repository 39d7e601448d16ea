/* The commands that evaluate expressions. */
#include "debugger/commands/values.h"
#include "debugger/views/show_values.h"

static const Command commands[] = {
    {"print", do_print, show_value, "[/COUNT FORMAT] [EXPR]", .summary = "Show a value.",
     .details = "Strings, records, arrays, collections, dates and the like show their contents, "
                "and none of the program's code runs unless EXPR calls it. The formats are `x` "
                "hexadecimal, `d` decimal, `u` unsigned, `o` octal, `t` binary, `c` character, `s` "
                "string and `r` raw fields. A count limits the elements; 0 means all.",
     .examples = "print orders[0].total * 2\n"
                 "print orders[2:5]\n"
                 "print orders[o -> o.total > limit]\n"
                 "print orders.stream().map(Order::id).toList()\n"
                 "print/x flags\n"
                 "print/500 names",
     .result = "a VALUE, with `children`, and `history`: its number. A slice or a search has "
               "`count`, `text` and `children`.",
     .aliases = "p inspect", .completion = COMPLETE_EXPRESSION},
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
    {"info children", do_info_children, show_children, "[skip N] [limit N] EXPR",
     .summary = "List a value's elements, entries or fields, a page at a time.",
     .details = "A page has 20, unless `limit` says otherwise. No code runs.",
     .examples = "info children skip 5000000 orders",
     .result =
         "`children`: VALUEs with `name`; `total`, or null if they were not all counted; `cut`.",
     .completion = COMPLETE_EXPRESSION},
    {"format", do_format, show_nothing, "CLASS TEMPLATE",
     .summary = "Choose how a class's objects are shown.",
     .details = "In the template, `{field}` or `{field.field}` stands for that value, and a "
                "doubled brace for a brace. It applies to subtypes too, and runs no code. "
                "`print/r` still shows the fields.",
     .examples = "format Money {amount} {currency.code}", .result = "nothing.",
     .completion = COMPLETE_CLASS},
    {"unformat", do_unformat, show_nothing, "[CLASS]",
     .summary = "Remove a class's format, or all formats.", .examples = "unformat Money",
     .result = "nothing.", .completion = COMPLETE_CLASS},
    {"info formats", do_info_formats, show_formats, "", .summary = "List the formats.",
     .result = "`formats`: `{class, template}`."},
    {0},
};

const CommandGroup data_commands = {
    "Data",
    "Expressions are Java, plus `$1` for a past result, `#12` for an object, `$slot3`, `$op0`, "
    "`$bci` and `$depth` of the selected frame, `$exception`, `$_exitcode`, `$space(EXPR)`, "
    "`$age(EXPR)`, and variables of your own such as `$total`. `list[0]` and `map[\"k\"]` read the "
    "JDK's collections without running code.",
    commands};
