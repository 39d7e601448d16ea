/* Turns each kind of the protocol's breakpoints into a command of the prompt. */
#include <ctype.h>

#include "debugger/dap/breakpoints.h"
#include "debugger/dap/disassembly.h"
#include "debugger/dap/nodes.h"
#include "debugger/dap/requests.h"
#include "debugger/dap/sources.h"

/* ---- Lines ---- */

/* Braces nest in an expression, and do not count within its literals. */
static const char *closing_brace(const char *opening) {
    int depth = 0;
    char quote = 0;
    for (const char *next = opening; *next; next++) {
        if (quote) {
            quote = *next == quote ? 0 : quote;
            next += *next == '\\' && next[1];
        } else if (*next == '"' || *next == '\'') {
            quote = *next;
        } else if ((depth += (*next == '{') - (*next == '}')) == 0) {
            return next;
        }
    }
    fail("The log message has a { that is never closed. Write \\{ for a brace.");
}

static void append_format_character(Buffer *format, char character) {
    if (character == '%') {
        buffer_append_text(format, "%%");
    } else if (character == '"' || character == '\\' || iscntrl((unsigned char)character)) {
        buffer_format(format, "\\%03o", character);
    } else {
        buffer_append_byte(format, character);
    }
}

/* From `x is {x}` to `"x is %s\n",(x)`. */
static const char *dprintf_arguments(const char *message) {
    Buffer *format = scratch_buffer();
    Buffer *values = scratch_buffer();
    for (const char *next = message; *next; next++) {
        if (*next == '{') {
            const char *end = closing_brace(next);
            buffer_append_text(format, "%s");
            buffer_format(values, ",(%.*s)", (int)(end - next - 1), next + 1);
            next = end;
        } else {
            next += *next == '\\' && (next[1] == '{' || next[1] == '}');
            append_format_character(format, *next);
        }
    }
    return scratch_format("\"%s\\n\"%s", buffer_text(format), buffer_text(values));
}

static const char *line_command(Adapter *adapter, const cJSON *wish, const cJSON *source) {
    int64_t line = line_from_editor(adapter, required_integer(wish, "line"));
    int64_t column =
        has(wish, "column") ? column_from_editor(adapter, required_integer(wish, "column")) : 0;
    const char *place = source_place(adapter, source, line, column);
    const char *message = optional_text(wish, "logMessage");
    return message ? scratch_format("dprintf %s,%s", place, dprintf_arguments(message))
                   : scratch_format("break %s", place);
}

/* Older editors send only `lines`. */
void serve_line_breakpoints(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    static const BreakpointGroup group = {line_command, "breakpoint"};
    const cJSON *wishes = optional_list(arguments, "breakpoints");
    if (!wishes) {
        cJSON *made = put_list(result_new(), "breakpoints");
        const cJSON *lines = optional_list(arguments, "lines");
        JSON_EACH (line, lines) {
            cJSON_AddItemToObjectCS(append_object(made), "line", cJSON_Duplicate(line, true));
        }
        wishes = made;
    }
    editor_breakpoints_set(adapter, &group, required_object(arguments, "source"), wishes, body);
}

/* ---- Functions and instructions ---- */

static const char *function_command(UNUSED Adapter *adapter, const cJSON *wish,
                                    UNUSED const cJSON *source) {
    const char *name = skip_blanks(required_text(wish, "name"));
    if (!*name) {
        fail("Expected a method, such as Class.method.");
    }
    return scratch_format("break %s", name);
}

void serve_function_breakpoints(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    static const BreakpointGroup group = {function_command, "function breakpoint"};
    editor_breakpoints_set(adapter, &group, NULL, optional_list(arguments, "breakpoints"), body);
}

static const char *instruction_command(Adapter *adapter, const cJSON *wish,
                                       UNUSED const cJSON *source) {
    return scratch_format("break %s",
                          address_place(adapter, required_text(wish, "instructionReference"),
                                        optional_integer(wish, "offset", 0)));
}

void serve_instruction_breakpoints(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    static const BreakpointGroup group = {instruction_command, "instruction breakpoint"};
    editor_breakpoints_set(adapter, &group, NULL, optional_list(arguments, "breakpoints"), body);
}

/* ---- Data ---- */

static const struct {
    const char *access;
    const char *command;
} watch_commands[] = {{"write", "watch"}, {"read", "rwatch"}, {"readWrite", "awatch"}};

/* A dataId is the id of a frame's node, or 0, and then an expression in that frame. */
static const char *data_id(Adapter *adapter, const cJSON *arguments) {
    const char *name = required_text(arguments, "name");
    int32_t reference = optional_count(arguments, "variablesReference");
    if (!reference) {
        return scratch_format("%d %s", optional_count(arguments, "frameId"), name);
    }
    const Node *parent = node_numbered(adapter, reference);
    Child child = node_child_named(adapter, parent, name);
    if (!child.target) {
        fail("%s is not one of the program's variables.", name);
    }
    Scope scope = node_scope(adapter, parent);
    session_live_debuggee(&adapter->shell.session);
    evaluate_lvalue(&scope, child.target);
    return scratch_format("%d %s", reference, child.target);
}

void serve_data_breakpoint_info(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    const char *name = required_text(arguments, "name");
    const char *id;
    if (!TRY(id = data_id(adapter, arguments))) {
        put_string(body, "dataId", NULL);
        put_string(body, "description", last_failure()->message);
        return;
    }
    put_string(body, "dataId", id);
    put_string(body, "description", name);
    cJSON *accesses = put_list(body, "accessTypes");
    for (size_t i = 0; i < COUNT_OF(watch_commands); i++) {
        append_text(accesses, watch_commands[i].access);
    }
}

/* The editor may send it again at a later stop, with another condition. A field or an element then
   needs no frame. */
static const char *data_command(Adapter *adapter, const cJSON *wish, UNUSED const cJSON *source) {
    const char *expression = required_text(wish, "dataId");
    int32_t node = (int32_t)take_number(&expression, "what dataBreakpointInfo gave", 0, INT32_MAX);
    if (node && !TRY(node_select_frame(adapter, node_numbered(adapter, node))) &&
        !strpbrk(expression, "#.")) {
        fail("The program has run since %s was chosen. Choose it again.", expression);
    }
    const char *access = optional_text(wish, "accessType") ?: "write";
    for (size_t i = 0; i < COUNT_OF(watch_commands); i++) {
        if (same_text(access, watch_commands[i].access)) {
            return scratch_format("%s %s", watch_commands[i].command, expression);
        }
    }
    fail("\"accessType\" must be read, write or readWrite.");
}

void serve_data_breakpoints(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    static const BreakpointGroup group = {data_command, "data breakpoint"};
    editor_breakpoints_set(adapter, &group, NULL, optional_list(arguments, "breakpoints"), body);
}

/* ---- Exceptions and collections ---- */

#define EXCEPTION_CONDITION "A class, a condition, or CLASS if CONDITION"

static const struct {
    const char *filter;
    const char *command;
    const char *label;
    const char *condition; /* what may be typed as one, or NULL */
    bool is_default;
} filters[] = {
    {"uncaught", "catch uncaught", "Uncaught Exceptions", EXCEPTION_CONDITION, true},
    {"caught", "catch throw", "All Exceptions", EXCEPTION_CONDITION},
    {"gc", "catch gc", "Garbage Collections", "minor or full"},
};

void list_exception_filters(cJSON *list) {
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        cJSON *entry = append_object(list);
        put_string(entry, "filter", filters[i].filter);
        put_string(entry, "label", filters[i].label);
        put_flag(entry, "default", filters[i].is_default);
        put_flag(entry, "supportsCondition", true);
        put_string(entry, "conditionDescription", filters[i].condition);
    }
}

/* Whether it starts with what the command takes before "if". */
static bool names_subject(const char *typed) {
    const char *word = take_word(&typed);
    bool is_class = isupper((unsigned char)*after_last(word, '.')) && !strpbrk(word, "=<>!(&|");
    return (is_class || same_text(word, "minor") || same_text(word, "full")) &&
           (!*typed || take_keyword(&typed, "if"));
}

static const char *filter_command(UNUSED Adapter *adapter, const cJSON *wish,
                                  UNUSED const cJSON *source) {
    const char *filter = required_text(wish, "filter");
    const char *typed = skip_blanks(optional_text(wish, "typed") ?: "");
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        if (same_text(filter, filters[i].filter)) {
            return scratch_format("%s %s%s", filters[i].command,
                                  !*typed || names_subject(typed) ? "" : "if ", typed);
        }
    }
    fail("There is no exception filter \"%s\".", filter);
}

void serve_exception_breakpoints(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    static const BreakpointGroup group = {filter_command, "exception"};
    cJSON *wishes = put_list(result_new(), "wishes");
    WordList plain = optional_words(arguments, "filters");
    VECTOR_EACH (filter, &plain) {
        put_string(append_object(wishes), "filter", *filter);
    }
    const cJSON *options = optional_list(arguments, "filterOptions");
    JSON_EACH (option, options) {
        cJSON *wish = append_object(wishes);
        put_string(wish, "filter", required_text(option, "filterId"));
        put_string(wish, "typed", optional_text(option, "condition"));
    }
    editor_breakpoints_set(adapter, &group, NULL, wishes, body);
}
