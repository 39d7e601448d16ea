/* Commands that show source and bytecode. */
#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"
#include "debugger/mirror/flow.h"
#include "debugger/mirror/names.h"
#include "debugger/mirror/pool.h"

enum { LISTING_LINES = 10 };

static ClassList known_classes(Session *session, const Spec *spec, const char *place) {
    ClassList classes = spec_known_classes(session, spec);
    if (classes.count == 0) {
        fail_at(place, "No class %s \"%s\" is loaded, or on the class path.%s",
                spec->file ? "from" : "named", spec->file ? spec->file : spec->class,
                spec_class_suggestion(session, spec));
    }
    return classes;
}

ClassList take_classes(Session *session, const char **cursor) {
    const char *place = *cursor;
    if (!**cursor) {
        ClassList current = {0};
        SCRATCH_PUSH(&current, session_current_class(session));
        if (!current.items[0]) {
            fail_at(place, "Expected a class's name.");
        }
        return current;
    }
    Spec spec = spec_of_class(session, take_word(cursor));
    return known_classes(session, &spec, place);
}

/* A name may be a class's, and then means all its methods; or else it is a place. */
static bool names_class(Session *session, const char *text) {
    Spec spec = spec_of_class(session, text);
    return !strpbrk(text, " :(@,") && spec_known_classes(session, &spec).count > 0;
}

static MethodList take_methods(Session *session, const char *arguments) {
    MethodList methods = {0};
    if (!*arguments) {
        SCRATCH_PUSH(&methods, session_frame(session).location.method);
        return methods;
    }
    if (names_class(session, arguments)) {
        return class_methods(take_classes(session, &arguments).items[0]);
    }
    const char *place = arguments;
    Spec spec = spec_take(session, &arguments);
    expect_end(arguments);
    spec.inlined_from = NULL; /* the function itself is meant, and not the copies */
    ClassList classes = known_classes(session, &spec, place);
    for (size_t i = 0; i < classes.count && spec.method && methods.count == 0; i++) {
        methods = spec_methods(&spec, classes.items[i]);
    }
    LocationList locations =
        spec.line ? spec_locations(session, &spec, classes) : (LocationList){0};
    VECTOR_EACH (location, &locations) {
        if (methods.count == 0 || VECTOR_LAST(&methods) != location->method) {
            SCRATCH_PUSH(&methods, location->method);
        }
    }
    if (methods.count == 0) {
        spec_check(session, &spec, classes);
        fail_at(place, "No code is known for %s.", spec_text(&spec));
    }
    return methods;
}

/* -1 unless the selected frame runs this method. */
static int64_t current_offset(Session *session, const MethodMirror *method) {
    const StackFrame *frame = session_frame_if_any(session);
    return frame && frame->location.method == method ? frame->location.bci : -1;
}

/* One of a class's source files. */
typedef struct Listed {
    ClassMirror *class;
    const SourceName *source;
} Listed;

static Listed own_source(ClassMirror *class) {
    return (Listed){class, class_sources(class).items[0]};
}

static Listed source_at(CodeLocation location) {
    const SourceName *source = location_run(location).at.source;
    return source ? (Listed){location.method->owner, source} : own_source(location.method->owner);
}

static size_t source_index(Listed listed) {
    SourceNameList sources = class_sources(listed.class);
    size_t index = sources.count - 1;
    while (index > 0 && sources.items[index] != listed.source) {
        index--;
    }
    return index;
}

static void list_lines(Shell *shell, Listed listed, int32_t first, int32_t last, cJSON *result) {
    Session *session = &shell->session;
    const SourceFile *file = session_source_named(session, listed.source);
    if (!file) {
        fail("%s was not found. \"directory DIR\" adds a place to look; \"disassemble\" needs no "
             "source.",
             listed.source->key);
    }
    if ((size_t)first > file->lines.count) {
        fail("%s has only %zu lines.", listed.source->file, file->lines.count);
    }
    const StackFrame *frame = session_frame_if_any(session);
    bool is_current = frame && method_matches_source(frame->location.method) &&
                      same_text(source_at(frame->location).source->key, file->key);
    put_string(result, "file", file->location);
    list_source_lines(put_list(result, "lines"), file, first, last,
                      is_current ? location_line(frame->location) : 0);
    char *name = format_string("%s", listed.class->name);
    shell_forget_listing(shell);
    shell->listing = (__typeof__(shell->listing)){name, source_index(listed), first, last};
}

static void list_around(Shell *shell, Listed listed, int32_t line, cJSON *result) {
    int32_t first = LARGER(line - LISTING_LINES / 2, 1);
    list_lines(shell, listed, first, first + LISTING_LINES - 1, result);
}

static CodeLocation first_line_of(MethodMirror *method) {
    LineRunList runs = method_runs(method);
    return (CodeLocation){method, runs.count > 0 ? runs.items[0].bci : 0};
}

static void list_default(Shell *shell, cJSON *result) {
    Session *session = &shell->session;
    const StackFrame *frame = session_frame_if_any(session);
    if (frame && location_line(frame->location) < 0) {
        fail("%s has no line numbers.", method_title(frame->location.method));
    }
    CodeLocation place =
        frame ? frame->location : first_line_of(take_methods(session, "main").items[0]);
    list_around(shell, source_at(place), location_line(place), result);
}

/* The file that was listed last, or else the current one. */
static Listed last_listed(Shell *shell) {
    Session *session = &shell->session;
    const StackFrame *frame = session_frame_if_any(session);
    if (!shell->listing.class) {
        return frame ? source_at(frame->location)
                     : own_source(take_classes(session, &(const char *){""}).items[0]);
    }
    ClassMirror *class = take_classes(session, &(const char *){shell->listing.class}).items[0];
    SourceNameList sources = class_sources(class);
    return (Listed){class, sources.items[SMALLER(shell->listing.source, sources.count - 1)]};
}

static Listed named_by(Session *session, const Spec *spec, const char *place) {
    ClassMirror *class = known_classes(session, spec, place).items[0];
    return (Listed){class, spec_source_in(spec, class)};
}

static void list_place(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    const char *place = arguments;
    bool is_bare_line = *arguments >= '0' && *arguments <= '9';
    Spec spec = is_bare_line
                    ? (Spec){.line = (int32_t)take_number(&arguments, "a line", 1, INT32_MAX / 2)}
                    : spec_take(session, &arguments);
    if (spec.method) {
        CodeLocation start = first_line_of(take_methods(session, place).items[0]);
        list_around(shell, source_at(start), location_line(start) + LISTING_LINES / 4, result);
        return;
    }
    Listed listed = is_bare_line ? last_listed(shell) : named_by(session, &spec, place);
    if (*arguments != ',') {
        expect_end(arguments);
        list_around(shell, listed, spec.line, result);
        return;
    }
    arguments = skip_blanks(arguments + 1);
    int64_t last = *arguments ? take_number(&arguments, "the last line", spec.line, INT32_MAX / 2)
                              : spec.line + LISTING_LINES - 1;
    expect_end(arguments);
    list_lines(shell, listed, spec.line, (int32_t)last, result);
}

void do_list(Shell *shell, const char *arguments, cJSON *result) {
    bool backwards = same_text(arguments, "-");
    shell_set_repeat(shell, backwards ? "list -" : "list");
    if (same_text(arguments, ".") || ((backwards || !*arguments) && !shell->listing.class)) {
        list_default(shell, result);
    } else if (backwards && shell->listing.first == 1) {
        fail("That was the start of the file.");
    } else if (backwards) {
        list_lines(shell, last_listed(shell), LARGER(shell->listing.first - LISTING_LINES, 1),
                   shell->listing.first - 1, result);
    } else if (!*arguments) {
        list_lines(shell, last_listed(shell), shell->listing.last + 1,
                   shell->listing.last + LISTING_LINES, result);
    } else if (names_class(&shell->session, arguments)) {
        list_around(shell, own_source(take_classes(&shell->session, &arguments).items[0]), 1,
                    result);
    } else {
        list_place(shell,
                   is_source_file_name(arguments) ? scratch_format("%s:1", arguments) : arguments,
                   result);
    }
}

void do_directory(Shell *shell, const char *arguments, UNUSED cJSON *result) {
    const char *list = take_path(&arguments);
    WordList paths = split_at(list, ':');
    VECTOR_EACH (path, &paths) {
        if (!is_directory(*path) && !is_file(*path)) {
            fail("There is no folder or archive %s.", *path);
        }
    }
    sources_add(&shell->session.sources, list);
}

/* A flag for each offset of the method. */
static const bool *breakpoint_offsets(const Session *session, MethodMirror *method) {
    uint32_t length = method_code(method).length;
    bool *is_marked = SCRATCH_ARRAY(bool, length);
    TABLE_EACH (entry, &session->breakpoints.sites) {
        const BreakpointSite *site = entry->value;
        if (site->location.method == method && site->location.bci < length) {
            is_marked[site->location.bci] = true;
        }
    }
    return is_marked;
}

static void list_instructions(cJSON *list, Session *session, MethodMirror *method,
                              bool with_source) {
    int64_t current = current_offset(session, method);
    const bool *has_breakpoint = breakpoint_offsets(session, method);
    SourceLine line = {0};
    for (CodeLocation here = {method, 0}; here.bci < method_code(method).length;) {
        cJSON *entry = append_object(list);
        uint32_t length = describe_instruction(entry, here);
        put_flag(entry, "current", here.bci == current);
        put_flag(entry, "breakpoint", has_breakpoint[here.bci]);
        if (with_source && !same_line(location_run(here).at, line)) {
            put_source_line(entry, session, here);
        }
        line = location_run(here).at;
        here.bci += length;
    }
}

static void describe_layout(cJSON *into, MethodMirror *method, const MethodLayout *layout) {
    put_integer(into, "max_stack", layout->max_stack);
    put_integer(into, "max_locals", layout->max_locals);
    cJSON *list = put_list(into, "handlers");
    VECTOR_EACH (handler, &layout->handlers) {
        cJSON *entry = append_object(list);
        put_integer(entry, "start", handler->start);
        put_integer(entry, "end", handler->end);
        put_integer(entry, "target", handler->target);
        put_string(entry, "class",
                   handler->class_index ? pool_describe(method_pool(method), handler->class_index)
                                        : NULL);
    }
}

static void list_machine_code(cJSON *list, const MethodMirror *method) {
    if (!method->owner->debuggee) {
        return;
    }
    debuggee_require_vitro(method->owner->debuggee, "Machine code");
    if (debuggee_is_dump(method->owner->debuggee)) {
        fail("A dump holds no machine code.");
    }
    JdwpReader reply = request_about_method(method, JDWP_VitroCode_MachineCode);
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        cJSON *entry = append_object(list);
        put_string(entry, "address", scratch_format("0x%llx", (long long)jdwp_read_long(&reply)));
        put_optional(entry, "bci", jdwp_read_int(&reply));
        put_string(entry, "text", read_text(&reply));
    }
}

static cJSON *append_method(cJSON *list, const MethodMirror *method) {
    cJSON *entry = append_object(list);
    put_string(entry, "class", method->owner->name);
    put_string(entry, "method", method->name);
    put_string(entry, "descriptor", method->descriptor);
    put_string(entry, "signature", method_declaration(method, true));
    return entry;
}

void do_disassemble(Shell *shell, const char *arguments, cJSON *result) {
    bool with_source = take_keyword(&arguments, "/s") || take_keyword(&arguments, "/m");
    bool machine_code = !with_source && take_keyword(&arguments, "/n");
    if (*arguments == '/') {
        fail_at(arguments, "Expected /s, for source lines, or /n, for machine code.");
    }
    MethodList methods = take_methods(&shell->session, arguments);
    cJSON *list = put_list(result, "methods");
    VECTOR_EACH (method, &methods) {
        cJSON *entry = append_method(list, *method);
        if (machine_code) {
            list_machine_code(put_list(entry, "machine_code"), *method);
            continue;
        }
        put_integer(entry, "length", method_code(*method).length);
        if (method_layout(*method)) {
            describe_layout(entry, *method, method_layout(*method));
        }
        list_instructions(put_list(entry, "instructions"), &shell->session, *method, with_source);
    }
}

void do_info_scope(Shell *shell, const char *arguments, cJSON *result) {
    MethodList methods = take_methods(&shell->session, arguments);
    cJSON *list = put_list(result, "methods");
    VECTOR_EACH (method, &methods) {
        cJSON *entry = append_method(list, *method);
        int64_t bci = current_offset(&shell->session, *method);
        put_optional(entry, "bci", bci);
        cJSON *rows = put_list(entry, "variables");
        VariableList table = method_variables(*method);
        VECTOR_EACH (variable, &table) {
            cJSON *row = append_object(rows);
            put_integer(row, "start", variable->start);
            put_integer(row, "length", variable->length);
            put_integer(row, "slot", variable->slot);
            put_string(row, "name", variable->name);
            put_string(row, "signature", variable->descriptor);
            put_flag(row, "live", variable_is_live(variable, bci));
        }
    }
}
