/* The commands that say where to stop. */
#include "debugger/commands/actions.h"

static const Command commands[] = {
    {"break", do_break, show_breakpoint, "[LOC] [thread N] [if EXPR]",
     .summary = "Stop when a place is reached.",
     .details =
         "A method's name alone means all its overloads, and `Class.new` its constructors. A line "
         "means every copy of its code and every lambda on it; `LINE lambda N` picks one lambda, "
         "counted from the left. An interface's method, or an abstract one, means all that "
         "implement it. "
         "Classes that are loaded later, by any loader, get the breakpoint too. Vitro evaluates "
         "the condition itself. A condition that fails to evaluate stops the program and says why.",
     .examples = "break Calc.calc@13\n"
                 "break Orders.java:42 if order.total > 100\n"
                 "break HashMap.put(Object,Object) thread 1\n"
                 "break Orders.java:50 lambda 2",
     .result = "a BREAKPOINT.", .aliases = "b br", .completion = COMPLETE_LOCATION},
    {"tbreak", do_tbreak, show_breakpoint, "[LOC] [thread N] [if EXPR]",
     .summary = "Like `break`, but only once.", .examples = "tbreak Parser.parse",
     .result = "a BREAKPOINT.", .aliases = "tb", .completion = COMPLETE_LOCATION},
    {"rbreak", do_rbreak, show_new_breakpoints, "[FILE:]REGEX",
     .summary = "Set a breakpoint in every method that matches.",
     .details = "These are the methods with code that `info functions` lists.",
     .examples = "rbreak ^test\n"
                 "rbreak Orders.java:.",
     .result = "`breakpoints`: BREAKPOINTs."},
    {"trace", do_trace, show_breakpoint, "METHOD [thread N] [if EXPR]",
     .summary = "Print each call of a method and its result, and go on.",
     .details =
         "Calls within traced calls are indented. The condition is tested at the call. A call "
         "that ends in an exception is reported at the thread's next traced call or return.",
     .examples = "trace Parser.term\n"
                 "trace Cache.get if key == null",
     .result = "a BREAKPOINT. Each line arrives as an `output` event of the stream `trace`.",
     .completion = COMPLETE_LOCATION},
    {"dprintf", do_dprintf, show_dprintf, "LOC,\"FORMAT\",EXPR...",
     .summary = "Print at a place, and go on.",
     .details = "The format is printf's. Vitro evaluates the expressions itself. In a recorded run "
                "that has begun, it lists at once what it would print from start to end.",
     .examples = "dprintf Cache.java:30,\"miss for %s\\n\",key",
     .result = "a BREAKPOINT. Each text arrives as an `output` event of the stream `dprintf`. In a "
               "recorded run, also `lines`: `{time, text}`, and their `total`.",
     .completion = COMPLETE_LOCATION},
    {"watch", do_watch, show_breakpoint, "EXPR [thread N] [if EXPR]",
     .summary = "Stop when a value changes.",
     .details = "EXPR is a static field, one object's field, `Class.field` for that field of every "
                "object, an array's element or a local. Vitro also sees writes by reflection, "
                "Unsafe, VarHandles and System.arraycopy. The condition can use `$old` and `$new`. "
                "A watchpoint on a local ends with its frame, and one on an object with the run.",
     .examples = "watch account.balance if $new < 0\n"
                 "watch Node.next\n"
                 "watch table[5]",
     .result = "a BREAKPOINT.", .aliases = "wa", .completion = COMPLETE_EXPRESSION},
    {"rwatch", do_rwatch, show_breakpoint, "EXPR [thread N] [if EXPR]",
     .summary = "Stop when a value is read.", .examples = "rwatch Config.timeout",
     .result = "a BREAKPOINT.", .completion = COMPLETE_EXPRESSION},
    {"awatch", do_awatch, show_breakpoint, "EXPR [thread N] [if EXPR]",
     .summary = "Stop when a value is read or written.", .examples = "awatch this.size",
     .result = "a BREAKPOINT.", .completion = COMPLETE_EXPRESSION},
    {"catch throw", do_catch_throw, show_breakpoint, "[CLASS] [thread N] [if EXPR]",
     .summary = "Stop where an exception is thrown.",
     .details = "Subclasses count. Without a class, exceptions that the JDK both throws and "
                "catches are passed over. `$exception` is the exception.",
     .examples = "catch throw IllegalStateException", .result = "a BREAKPOINT.",
     .completion = COMPLETE_CLASS},
    {"catch uncaught", do_catch_uncaught, show_breakpoint, "[CLASS] [thread N] [if EXPR]",
     .summary = "Stop at a throw that nothing will catch.", .examples = "catch uncaught",
     .result = "a BREAKPOINT.", .completion = COMPLETE_CLASS},
    {"catch load", do_catch_load, show_breakpoint, "CLASS",
     .summary = "Stop when a class is loaded, before it is initialised.",
     .examples = "catch load Plugin\n"
                 "catch load com.example.*",
     .result = "a BREAKPOINT.", .completion = COMPLETE_CLASS},
    {"catch gc", do_catch_gc, show_breakpoint, "[minor|full]",
     .summary = "Stop after a garbage collection.", .examples = "catch gc full",
     .result = "a BREAKPOINT."},
    {"catch promote", do_catch_promote, show_breakpoint, "EXPR",
     .summary = "Stop when an object moves to the old generation.",
     .examples = "catch promote cache", .result = "a BREAKPOINT.",
     .completion = COMPLETE_EXPRESSION},
    {"condition", do_condition, show_nothing, "N [EXPR]",
     .summary = "Set or remove a breakpoint's condition.", .examples = "condition 1 i == 9_999_999",
     .result = "a BREAKPOINT.", .completion = COMPLETE_EXPRESSION},
    {"ignore", do_ignore, show_ignore, "N COUNT", .summary = "Pass over a breakpoint's next hits.",
     .examples = "ignore 1 1000", .result = "a BREAKPOINT."},
    {"commands", do_commands, show_nothing, "[N...]",
     .summary = "Give a breakpoint commands to run when it stops.",
     .details = "They follow on the next lines, up to `end`. `silent` as the first hides the stop, "
                "and one that resumes the program ends the list.",
     .examples = "commands 1\n"
                 "silent\n"
                 "print total\n"
                 "continue\n"
                 "end",
     .result = "`breakpoints`: their numbers.", .flags = OPENS_BLOCK},
    {"enable", do_enable, show_nothing, "[N...]", .summary = "Turn breakpoints on.",
     .details = "N is a number, a range `2-5`, or `1.2` for one of a breakpoint's places. Without "
                "any, all are meant.",
     .examples = "enable 2-5", .result = "`breakpoints`: their numbers."},
    {"disable", do_disable, show_nothing, "[N...]", .summary = "Turn breakpoints off.",
     .examples = "disable 1.2", .result = "`breakpoints`: their numbers.", .aliases = "dis disa"},
    {"delete", do_delete, show_nothing, "[N...]", .summary = "Remove breakpoints.",
     .examples = "delete 1 3", .result = "`breakpoints`: their numbers.", .aliases = "d del"},
    {"clear", do_clear, show_nothing, "[LOC]", .summary = "Remove the breakpoints at a place.",
     .examples = "clear Orders.java:42", .result = "`breakpoints`: their numbers.",
     .completion = COMPLETE_LOCATION},
    {"save breakpoints", do_save_breakpoints, show_saved_breakpoints, "FILE",
     .summary = "Write the breakpoints as a script for `source`.",
     .details = "Conditions, ignore counts and commands go with them. Watchpoints on one object or "
                "local are left out. In a command, `$bpnum` is the newest breakpoint's number.",
     .examples = "save breakpoints orders.vdb", .result = "`file`, and the `count` that it holds.",
     .completion = COMPLETE_FILE},
    {"info breakpoints", do_info_breakpoints, show_breakpoints, "[N...]",
     .summary = "List breakpoints, watchpoints and catchpoints.",
     .result = "`breakpoints`: BREAKPOINTs.", .aliases = "b watchpoints"},
    {0},
};

const CommandGroup stop_commands = {
    "Stopping",
    "A LOC is `Class.method`, `Class.method(int,String)`, either with `@OFFSET` for a bytecode "
    "offset, `File.java:LINE` or `Class:LINE`. A class may be named with or without its package, "
    "and a nested one as `Map.Entry`. A bare `LINE`, `method` or `@OFFSET` is taken from the "
    "selected frame.",
    commands};
