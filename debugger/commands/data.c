/* Commands that evaluate expressions. */
#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"
#include "debugger/commands/report.h"

/* Takes /FORMAT, /COUNT or both, as in /20x. */
static ValueStyle take_style(const Shell *shell, const char **cursor) {
    ValueStyle style = full_style(shell);
    if (**cursor != '/') {
        return style;
    }
    char *end;
    unsigned long count = strtoul(++*cursor, &end, 10);
    style.limit = end == *cursor ? style.limit : count ? count : SIZE_MAX;
    if (*end && strchr(VALUE_FORMATS, *end)) {
        style.format = *end++;
    }
    if (end == *cursor || (*end && *end != ' ')) {
        fail_at(end, "Expected a count, or one of the formats " VALUE_FORMATS ".");
    }
    *cursor = skip_blanks(end);
    return style;
}

static Result evaluate_here(Session *session, const char *source) {
    Scope scope = session_scope(session);
    Result value = evaluate(&scope, source);
    process_flush(&session->process); /* what a call has printed comes first */
    return value;
}

ObjectHandle take_object(Session *session, const char *source) {
    session_debuggee(session);
    Result value = evaluate_here(session, source);
    if (value.is_text || value.value.type != TYPE_REFERENCE || !value.value.object) {
        fail_at(source, "That is %s, which is no object in the heap.",
                result_text(session->debuggee, &value, BRIEF));
    }
    debuggee_release_objects(session->debuggee); /* or vdb itself would be keeping it alive */
    return value.value.object;
}

static Shown evaluate_to_show_here(Session *session, const char *source, ValueStyle style) {
    Scope scope = session_scope(session);
    Shown shown = evaluate_to_show(&scope, source, style);
    process_flush(&session->process);
    return shown;
}

static void print(Shell *shell, const char *arguments, bool shows_void, cJSON *result) {
    Session *session = &shell->session;
    ValueStyle style = take_style(shell, &arguments);
    style.lists_children = shell->view.json;
    Shown shown = evaluate_to_show_here(session, *arguments ? arguments : "$", style);
    shown_describe(result, session->debuggee, &shown, style);
    if (!shown.excerpt && (shown.result.value.type != TYPE_VOID || shows_void)) {
        put_integer(result, "history", (int64_t)history_add(session->variables, &shown.result));
    }
}

void do_print(Shell *shell, const char *arguments, cJSON *result) {
    print(shell, arguments, true, result);
}

void do_call(Shell *shell, const char *arguments, cJSON *result) {
    print(shell, arguments, false, result);
}

void do_printf(Shell *shell, const char *arguments, cJSON *result) {
    Scope scope = session_scope(&shell->session);
    Buffer *text = scratch_buffer();
    evaluate_format(&scope, arguments, text);
    cJSON_AddItemToObjectCS(result, "text", json_utf8(buffer_text(text), text->length));
}

void do_set_variable(Shell *shell, const char *arguments, cJSON *result) {
    if (!strchr(arguments, '=') && !strstr(arguments, "++") && !strstr(arguments, "--")) {
        fail_at(arguments, "Expected an assignment, or a setting that \"help set\" lists.");
    }
    Result value = evaluate_here(&shell->session, arguments);
    result_describe(result, shell->session.debuggee, &value, full_style(shell));
}

void do_whatis(Shell *shell, const char *arguments, cJSON *result) {
    Scope scope = session_scope(&shell->session);
    TypeAnswer answer = evaluate_type(&scope, arguments);
    put_string(result, "type",
               answer.declared  ? answer.declared
               : answer.runtime ? answer.runtime
                                : "unknown");
    put_string(result, "runtime_type", answer.runtime);
}

void do_assert(Shell *shell, const char *arguments, cJSON *result) {
    Scope scope = session_scope(&shell->session);
    if (!evaluate_boolean(&scope, arguments)) {
        fail("Assertion failed: %s", arguments);
    }
    put_flag(result, "holds", true);
}

void list_displays(cJSON *list, Shell *shell, const Display *only, bool with_idle) {
    VECTOR_EACH (display, &shell->displays) {
        if (only && display != only) {
            continue;
        }
        Shown shown;
        bool applies = TRY(
            shown = evaluate_to_show_here(&shell->session, display->expression, display->style));
        if (!applies && !with_idle) {
            continue;
        }
        cJSON *entry = append_object(list);
        put_integer(entry, "number", display->number);
        put_string(entry, "expression", display->expression);
        if (applies) {
            shown_describe(entry, shell->session.debuggee, &shown, display->style);
        }
    }
}

void do_display(Shell *shell, const char *arguments, cJSON *result) {
    if (!*arguments) {
        list_displays(put_list(result, "displays"), shell, NULL, false);
        return;
    }
    ValueStyle style = take_style(shell, &arguments);
    expression_check(arguments);
    if (session_frame_if_any(&shell->session)) {
        Scope scope = session_scope(&shell->session);
        evaluate_type(&scope, arguments);
    }
    VECTOR_PUSH(&shell->displays,
                (Display){++shell->last_display, format_string("%s", arguments), style});
    list_displays(put_list(result, "displays"), shell, &VECTOR_LAST(&shell->displays), true);
}

void do_info_display(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    list_displays(put_list(result, "displays"), shell, NULL, true);
}

static size_t take_display_index(const Shell *shell, const char **cursor) {
    const char *place = *cursor;
    int64_t number = take_number(cursor, "a display's number", 1, INT32_MAX);
    for (size_t i = 0; i < shell->displays.count; i++) {
        if (shell->displays.items[i].number == number) {
            return i;
        }
    }
    fail_at(place, "There is no display %lld.", (long long)number);
}

void do_undisplay(Shell *shell, const char *arguments, UNUSED cJSON *result) {
    bool *chosen = SCRATCH_ARRAY(bool, shell->displays.count + 1);
    bool all = !*arguments;
    while (*arguments) {
        chosen[take_display_index(shell, &arguments)] = true;
    }
    size_t kept = 0;
    for (size_t i = 0; i < shell->displays.count; i++) {
        if (all || chosen[i]) {
            free(shell->displays.items[i].expression);
        } else {
            shell->displays.items[kept++] = shell->displays.items[i];
        }
    }
    shell->displays.count = kept;
}
