/* Commands that make breakpoints, watchpoints and catchpoints. */
#include <ctype.h>

#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"
#include "debugger/commands/survey.h"
#include "debugger/control/unbuilt.h"
#include "debugger/symbols/class_file.h"

static size_t take_thread_number(Session *session, const char **cursor) {
    return session->debuggee ? session_thread_number(session, session_take_thread(session, cursor))
                             : (size_t)take_number(cursor, "a thread's number", 1, INT32_MAX);
}

static void take_qualifiers(Session *session, const char *cursor, Breakpoint *wish) {
    if (take_keyword(&cursor, "thread")) {
        wish->thread = take_thread_number(session, &cursor);
    }
    if (take_keyword(&cursor, "if")) {
        expression_check(cursor);
        wish->condition = cursor;
    } else if (*cursor) {
        fail_at(cursor, "Expected \"thread N\", \"if CONDITION\" or nothing.");
    }
}

static void check_place(Session *session, const Spec *spec, ClassList classes) {
    if (!unbuilt_check(session, spec, classes)) {
        spec_check(session, spec, classes);
    }
}

static void take_place(Session *session, const char **cursor, Breakpoint *wish) {
    const char *place = *cursor;
    wish->spec = spec_take(session, cursor);
    wish->text = spec_text(&wish->spec);
    ClassList classes = spec_known_classes(session, &wish->spec);
    if (!TRY(check_place(session, &wish->spec, classes))) {
        fail_at(place, "%s", last_failure()->message);
    }
}

static void add(Session *session, const Breakpoint *wish, cJSON *result) {
    describe_breakpoint(result, session, breakpoint_add(session, wish));
    /* A replay's class files may be gone, so an unknown name is no sign of a slip. */
    if (breakpoint_is_in_code(wish) && !has_items(result, "locations") &&
        !session->program.recording) {
        const char *hint = spec_class_suggestion(session, &wish->spec);
        put_string(result, "hint", *hint ? hint : unbuilt_class_suggestion(session, &wish->spec));
    }
}

static void add_break(Shell *shell, const char *arguments, bool temporary, cJSON *result) {
    Breakpoint wish = {.kind = BREAK_CODE, .temporary = temporary};
    take_place(&shell->session, &arguments, &wish);
    take_qualifiers(&shell->session, arguments, &wish);
    add(&shell->session, &wish, result);
}

void do_break(Shell *shell, const char *arguments, cJSON *result) {
    add_break(shell, arguments, false, result);
}

void do_tbreak(Shell *shell, const char *arguments, cJSON *result) {
    add_break(shell, arguments, true, result);
}

void do_dprintf(Shell *shell, const char *arguments, cJSON *result) {
    Breakpoint wish = {.kind = BREAK_DPRINTF};
    take_place(&shell->session, &arguments, &wish);
    if (*arguments != ',') {
        fail_at(arguments, "Expected a comma, and then a format in double quotes.");
    }
    wish.format = skip_blanks(arguments + 1);
    expression_check_format(wish.format);
    add(&shell->session, &wish, result);
    /* An editor's is not typed, and is yet to get its condition. */
    if (shell->input) {
        survey_list_messages(result, shell, VECTOR_LAST(&shell->session.breakpoints.list));
    }
}

void do_trace(Shell *shell, const char *arguments, cJSON *result) {
    const char *place = arguments;
    Breakpoint wish = {.kind = BREAK_TRACE};
    take_place(&shell->session, &arguments, &wish);
    if (!wish.spec.method || wish.spec.offset >= 0) {
        fail_at(place, "Expected a method. \"dprintf\" prints at any place.");
    }
    if (wish.spec.inlined_from) {
        fail_at(place, "This function is inlined, so it is never called. Use \"dprintf\".");
    }
    take_qualifiers(&shell->session, arguments, &wish);
    add(&shell->session, &wish, result);
}

/* Where "thread N" or "if" begins, outside any literal. */
static const char *end_of_expression(const char *text) {
    char quote = 0;
    for (const char *next = text; *next; next += 1 + (*next == '\\' && next[1])) {
        const char *rest = skip_blanks(next);
        if (quote || *next == '"' || *next == '\'') {
            quote = !quote ? *next : *next == quote ? 0 : quote;
        } else if (rest > next && (take_keyword(&rest, "if") || (take_keyword(&rest, "thread") &&
                                                                 *rest >= '0' && *rest <= '9'))) {
            return next;
        }
    }
    return text + strlen(text);
}

/* Class.field needs no VM, and no class that is loaded yet. */
static bool wish_for_field_by_name(Session *session, Breakpoint *wish) {
    const char *dot = strrchr(wish->text, '.');
    if (!dot || strpbrk(wish->text, "[]() #")) {
        return false;
    }
    wish->spec = spec_of_class(session, scratch_copy(wish->text, dot - wish->text));
    wish->field_name = dot + 1;
    ClassList classes = spec_known_classes(session, &wish->spec);
    if (classes.count > 0 && !class_find_field(classes.items[0], wish->field_name) &&
        (classes.items[0]->debuggee || !class_file_extends_more_than_object(classes.items[0]))) {
        fail("%s has no field \"%s\".", classes.items[0]->name, wish->field_name);
    }
    bool looks_like_class = isupper((unsigned char)*after_last(wish->spec.class, '.'));
    return classes.count > 0 || (!session->debuggee && looks_like_class);
}

static void wish_for_value(Session *session, Breakpoint *wish) {
    session_debuggee(session);
    Scope scope = session_scope(session);
    Lvalue watched = evaluate_lvalue(&scope, wish->text);
    wish->spec = (Spec){0};
    wish->field_name = NULL;
    if (watched.field && !watched.object) {
        wish->spec = (Spec){.class = watched.field->owner->name, .offset = -1};
        wish->field_name = watched.field->name;
    } else {
        wish->watched = watched;
    }
}

void take_watched(Session *session, const char *place, Breakpoint *wish) {
    if (!TRY(wish_for_value(session, wish))) {
        Failure failure = *last_failure();
        failure.place = failure.place ? place + (failure.place - wish->text) : NULL;
        if (!wish_for_field_by_name(session, wish)) {
            fail_again(&failure);
        }
    }
    const StackFrame *frame = session_frame_if_any(session);
    if (frame) {
        wish->frame = *frame;
        wish->frame.index = thread_depth(frame->debuggee, frame->thread) - 1 - frame->index;
    }
}

static void add_watch(Shell *shell, const char *arguments, BreakpointKind kind, cJSON *result) {
    Session *session = &shell->session;
    const char *end = end_of_expression(arguments);
    Breakpoint wish = {.kind = kind, .text = scratch_copy(arguments, end - arguments)};
    take_qualifiers(session, skip_blanks(end), &wish);
    take_watched(session, arguments, &wish);
    add(session, &wish, result);
}

void do_watch(Shell *shell, const char *arguments, cJSON *result) {
    add_watch(shell, arguments, BREAK_WRITE, result);
}

void do_rwatch(Shell *shell, const char *arguments, cJSON *result) {
    add_watch(shell, arguments, BREAK_READ, result);
}

void do_awatch(Shell *shell, const char *arguments, cJSON *result) {
    add_watch(shell, arguments, BREAK_ACCESS, result);
}

static void add_exception_catch(Shell *shell, const char *arguments, BreakpointKind kind,
                                cJSON *result) {
    Session *session = &shell->session;
    Breakpoint wish = {.kind = kind};
    const char *rest = arguments;
    if (*rest && !take_keyword(&rest, "if") && !take_keyword(&rest, "thread")) {
        wish.text = take_word(&arguments);
        wish.spec = spec_of_class(session, wish.text);
    }
    take_qualifiers(session, arguments, &wish);
    ClassList classes = wish.text ? spec_loaded_classes(session, &wish.spec) : (ClassList){0};
    if (classes.count == 1 && !class_is_subtype(classes.items[0], "Ljava/lang/Throwable;")) {
        fail("%s is no exception class.", classes.items[0]->name);
    }
    add(session, &wish, result);
}

void do_catch_throw(Shell *shell, const char *arguments, cJSON *result) {
    add_exception_catch(shell, arguments, BREAK_THROW, result);
}

void do_catch_uncaught(Shell *shell, const char *arguments, cJSON *result) {
    add_exception_catch(shell, arguments, BREAK_UNCAUGHT, result);
}

void do_catch_load(Shell *shell, const char *arguments, cJSON *result) {
    const char *place = arguments;
    Breakpoint wish = {.kind = BREAK_LOAD, .text = take_word(&arguments)};
    const char *star = strchr(wish.text, '*');
    if (!*wish.text || (star && (strchr(star + 1, '*') || (star > wish.text && star[1])))) {
        fail_at(place, "Expected a class's name, or its start or end with one *.");
    }
    take_qualifiers(&shell->session, arguments, &wish);
    add(&shell->session, &wish, result);
}

void do_catch_gc(Shell *shell, const char *arguments, cJSON *result) {
    Breakpoint wish = {.kind = BREAK_COLLECTION};
    wish.text = take_keyword(&arguments, "minor")  ? "minor"
                : take_keyword(&arguments, "full") ? "full"
                                                   : "";
    take_qualifiers(&shell->session, arguments, &wish);
    add(&shell->session, &wish, result);
}

void do_catch_promote(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    debuggee_require_vitro(session_live_debuggee(session), "Catching a promotion");
    Breakpoint wish = {.kind = BREAK_PROMOTION, .text = arguments};
    wish.watched.object = take_object(session, arguments);
    if (object_place(session->debuggee, wish.watched.object).space == HEAP_SPACE_OLD) {
        fail("That object is in the old generation already.");
    }
    add(session, &wish, result);
}
