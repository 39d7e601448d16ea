/* The requests that take typed text: expressions, assignments, and the prompt's commands. */
#include "debugger/commands/script.h"
#include "debugger/dap/output.h"
#include "debugger/dap/requests.h"
#include "debugger/dap/variables.h"
#include "debugger/repl/complete.h"
#include "protocol/support/unicode.h"

/* Makes a line a command, even if a variable has the command's name. */
#define COMMAND_MARK '>'

static Node frame_named_in(Adapter *adapter, const cJSON *arguments) {
    const Session *session = &adapter->shell.session;
    return optional_count(arguments, "frameId")
               ? *frame_node_named_in(adapter, arguments)
               : (Node){.thread = session->thread, .frame = session->frame_index};
}

static void put_result(cJSON *body, const char *text_key, Adapter *adapter, const Node *frame,
                       const Shown *shown, ValueStyle style) {
    Session *session = &adapter->shell.session;
    process_flush(&session->process); /* what a call has printed comes first */
    cJSON *value = result_new();
    shown_describe(value, session->debuggee, shown, style);
    Child child = child_for_value(adapter, "", value, NULL);
    put_child_value(body, text_key, adapter, frame, &child);
}

/* ---- Assignments ---- */

static void assign(Adapter *adapter, const Node *frame, const Child *child, const cJSON *arguments,
                   cJSON *body) {
    const char *value = required_text(arguments, "value");
    ValueStyle style = style_named_in(adapter, arguments);
    Scope scope = node_scope(adapter, frame);
    Shown stored = {0};
    if (child->target) {
        stored.result = evaluate(&scope, scratch_format("%s = %s", child->target, value));
    } else if (child->setter) {
        evaluate(&scope, scratch_format("%s(%s))", child->setter, value));
        stored.result = evaluate(&scope, child->expression);
    } else {
        fail("%s cannot be assigned.", child->name);
    }
    put_result(body, "value", adapter, frame, &stored, style);
    adapter_respond(adapter);
    adapter_invalidate(adapter, "variables"); /* a local is a slot too */
}

void serve_set_variable(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    const Node *parent = node_numbered(adapter, required_integer(arguments, "variablesReference"));
    Child child = node_child_named(adapter, parent, required_text(arguments, "name"));
    assign(adapter, parent, &child, arguments, body);
}

void serve_set_expression(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    Node frame = frame_named_in(adapter, arguments);
    assign(adapter, &frame, &(Child){.target = required_text(arguments, "expression")}, arguments,
           body);
}

/* ---- The console ---- */

/* A variable wins over a command of its name, and a slip such as `k` for a variable that is out of
   scope must not end the program. */
static bool is_command(Shell *shell, const Scope *scope, const char *line) {
    const char *rest = line;
    const Command *command;
    if (!TRY(command = script_take_command(shell, &rest))) {
        return false;
    }
    if (command->flags & ENDS_PROGRAM && !starts_with(line, command->name)) {
        return false;
    }
    return !TRY(evaluate_type(scope, line));
}

static void run_command(Adapter *adapter, const char *line, cJSON *body) {
    Session *session = &adapter->shell.session;
    ObjectHandle thread = session->thread;
    int jvm = session->jvm_number;
    put_string(body, "result", "");
    put_integer(body, "variablesReference", 0);
    adapter->is_at_console = true;
    adapter_execute(adapter, line);
    if (adapter->exchange->is_answered) {
        return;
    }
    cJSON_SetValuestring(cJSON_GetObjectItem(body, "result"), output_take_printed(adapter));
    adapter_respond(adapter);
    if (session->jvm_number != jvm) {
        nodes_forget(adapter);
    }
    if (starts_with(skip_blanks(line), "reload")) {
        adapter_invalidate(adapter, "stacks"); /* their frames may run old code now */
    }
    /* Only a stop makes an editor show another thread. */
    if (session->thread != thread || session->jvm_number != jvm) {
        adapter->owes_stop = true;
    }
}

void serve_evaluate(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    const char *source = skip_blanks(required_text(arguments, "expression"));
    const char *context = optional_text(arguments, "context") ?: "";
    Node frame = frame_named_in(adapter, arguments);
    Scope scope = node_scope(adapter, &frame);
    bool is_typed = same_text(context, "repl");
    if (is_typed && (*source == COMMAND_MARK || is_command(&adapter->shell, &scope, source))) {
        run_command(adapter, source + (*source == COMMAND_MARK), body);
        return;
    }
    ValueStyle style = style_named_in(adapter, arguments);
    style.limit = same_text(context, "clipboard") ? SIZE_MAX : style.limit;
    Shown shown = same_text(context, "hover") ? (Shown){evaluate_without_effects(&scope, source)}
                                              : evaluate_to_show(&scope, source, style);
    put_result(body, "result", adapter, &frame, &shown, style);
}

/* ---- Completion ---- */

/* The protocol counts in UTF-16. */
static int64_t units_in(const char *text, size_t length) {
    return (int64_t)utf8_decode(text, length, SCRATCH_ARRAY(uint16_t, length + 1));
}

static const char *text_before_cursor(const Adapter *adapter, const cJSON *arguments) {
    const char *text = required_text(arguments, "text");
    int32_t line = optional_integer(arguments, "line", adapter->client.first_line);
    for (int64_t i = line_from_editor(adapter, line); i > 1 && strchr(text, '\n'); i--) {
        text = strchr(text, '\n') + 1;
    }
    size_t length = strcspn(text, "\n");
    uint16_t *units = SCRATCH_ARRAY(uint16_t, length + 1);
    int64_t count = (int64_t)utf8_decode(text, length, units);
    int64_t column = column_from_editor(adapter, required_integer(arguments, "column"));
    Buffer *before = scratch_buffer();
    utf8_encode(before, units, SMALLER(LARGER(column - 1, 0), count), UTF8_MODIFIED);
    return buffer_text(before);
}

/* Each word replaces the line from `start` on. Editors agree only on a replacement of the name that
   the cursor is in, so the part of a word before that is left out. */
static void list_completions(cJSON *list, const char *line, size_t start, WordList words,
                             const char *type) {
    size_t name = strlen(line);
    while (name > start && is_identifier_byte(line[name - 1])) {
        name--;
    }
    VECTOR_EACH (word, &words) {
        if (strncmp(*word, line + start, name - start) == 0) {
            cJSON *item = append_object(list);
            put_string(item, "label", *word + (name - start));
            put_string(item, "type", type);
            put_integer(item, "length", units_in(line + name, strlen(line + name)));
        }
    }
}

void serve_completions(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    const char *line = skip_blanks(text_before_cursor(adapter, arguments));
    Node frame = frame_named_in(adapter, arguments);
    Scope scope = node_scope(adapter, &frame);
    cJSON *list = put_list(body, "targets");
    const char *command = skip_blanks(line + (*line == COMMAND_MARK));
    Completions completions = complete(&adapter->shell, command);
    bool has_arguments = completions.start > 0 && completions.words.count > 0;
    if (*line != COMMAND_MARK && !has_arguments) {
        NameCompletions found = expression_complete(&scope, line);
        list_completions(list, line, found.start, (WordList){found.names.items, found.names.count},
                         "variable");
    }
    list_completions(list, command, completions.start, completions.words,
                     has_arguments ? "text" : "keyword");
}
