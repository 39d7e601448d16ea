/* The commands that show code and classes. */
#include "debugger/commands/actions.h"

static const Command commands[] = {
    {"list", do_list, show_listing, "[LOC|CLASS|FIRST,LAST|-|.]", .summary = "Show source lines.",
     .details = "Without an argument it shows the lines around the selected frame, and then the "
                "following ones. `-` goes backwards, and `.` back to the frame.",
     .examples = "list Calc.calc\n"
                 "list Orders.java:10,30",
     .result = "`file`: where it was found; `lines`: LINEs.", .aliases = "l",
     .completion = COMPLETE_LOCATION},
    {"directory", do_directory, show_nothing, "PATH",
     .summary = "Add folders or archives to search for sources.",
     .examples = "directory ../library/src:lib/parser-sources.jar", .result = "nothing.",
     .completion = COMPLETE_FILE},
    {"disassemble", do_disassemble, show_disassembly, "[/s|/n] [METHOD|CLASS]",
     .summary = "Show a method's bytecode.",
     .details = "`=>` marks the selected frame's offset, and `b` a breakpoint. `/s` adds the "
                "source lines. `/n` shows the compiler's machine code instead.",
     .examples = "disassemble /s Calc.calc",
     .result = "`methods`: each `{class, method, descriptor, signature, length, max_stack, "
               "max_locals}` with `instructions`: INSTRUCTIONs, and `handlers`: `{start, end, "
               "target, class}`. With `/n`, `machine_code`: `{address, bci, text}`.",
     .aliases = "disas", .completion = COMPLETE_LOCATION},
    {"info classes", do_info_classes, show_classes, "[PATTERN]",
     .summary = "List the loaded classes, or before `run` the program's.",
     .details = "PATTERN is a part of the name, or the whole with `*` and `?`.",
     .examples = "info classes java.util.*Map",
     .result = "`classes`: `{name, kind}`, where `kind` is null until a class is compiled; "
               "`loaded`: whether they are the VM's.",
     .completion = COMPLETE_CLASS},
    {"info functions", do_info_functions, show_functions, "[[FILE:]REGEX]",
     .summary = "List the methods that match.",
     .details =
         "REGEX is sought in the method's name, alone and behind its class's. If none of the "
         "program's own match, its dependencies are searched, and then the JDK's loaded classes.",
     .examples = "info functions Order.*total",
     .result = "`functions`: `{class, method, descriptor, signature, file, line}`."},
    {"info class", do_info_class, show_class, "[CLASS]",
     .summary = "Show a class's loader, state, statics and method table.",
     .examples = "info class Circle",
     .result = "`classes`, one for each loader: `{name, kind, modifiers, state, source, origin, "
               "loader, super, interfaces, instance_size}` with `statics`: named VALUEs, `fields` "
               "and `methods`: `{name, declaration}`, and `vtable`: `{index, signature}`.",
     .completion = COMPLETE_CLASS},
    {"info constants", do_info_constants, show_constants, "[CLASS]",
     .summary = "Show the constant pool, and what is resolved to what.",
     .examples = "info constants Calc",
     .result = "`class`; `constants`: `{index, tag, text}`, and for a symbolic reference "
               "`resolved` and `target`.",
     .completion = COMPLETE_CLASS},
    {0},
};

const CommandGroup code_commands = {
    "Code",
    "Classes on the class path can be shown before they are loaded, and before the program runs.",
    commands};
