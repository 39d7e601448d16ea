/* Reads and writes the text of a Spec. */
#include <ctype.h>

#include "debugger/control/session.h"
#include "debugger/mirror/names.h"

enum { LARGEST_LINE = UINT16_MAX, MOST_CLASSES_SEARCHED = 2000 };

static const char *const source_suffixes[] = {".java", ".kt", ".scala", ".groovy", ".clj"};

static bool is_file_name(const char *name) {
    for (size_t i = 0; i < COUNT_OF(source_suffixes); i++) {
        if (ends_with(name, source_suffixes[i])) {
            return true;
        }
    }
    return false;
}

Spec spec_of_class(Session *session, const char *typed) {
    const char *name = strstr(typed, "/0x") ? typed : with_replaced(typed, '/', '.');
    return (Spec){.class = name,
                  .offset = -1,
                  .program_only = !is_library_class(name) &&
                                  class_path_named(&session->class_path, name).count > 0};
}

static Spec spec_of_file(Session *session, const char *file) {
    ClassList classes = class_path_from_source(&session->class_path, after_last(file, '/'));
    return (Spec){
        .file = file, .offset = -1, .program_only = classes.count > 0 && !strchr(file, '/')};
}

static Spec spec_of_frame(const StackFrame *frame) {
    const MethodMirror *method = frame->location.method;
    if (method_is_obsolete(method)) {
        fail("This frame runs old code, which takes no breakpoints.");
    }
    const char *parameters = parameters_text(method->descriptor);
    return (Spec){.class = method->owner->name,
                  .method = method->name,
                  .parameters = scratch_copy(parameters + 1, strlen(parameters) - strlen("()")),
                  .offset = (int32_t)LARGER(frame->location.bci, 0)};
}

static Spec take_bare_line(Session *session, const char **cursor) {
    ClassMirror *class = session_current_class(session);
    if (!class) {
        fail_at(*cursor, "There is no current file. Write File.java:LINE.");
    }
    Spec spec = spec_of_file(session, source_key(class));
    int32_t base = strchr("+-", **cursor) ? location_line(session_frame(session).location) : 0;
    spec.line = base + (int32_t)take_number(cursor, "a line", 1 - base, LARGEST_LINE);
    return spec;
}

static bool declares(ClassMirror *class, const char *method) {
    return class && spec_methods(&(Spec){.method = method}, class).count > 0;
}

static const char *class_for_bare_method(Session *session, const char *method, const char *place) {
    ClassMirror *current = session_current_class(session);
    if (declares(current, method)) {
        return current->name;
    }
    if (same_text(method, "main") && session->program.main_class) {
        return session->program.main_class;
    }
    WordList names = class_path_names(&session->class_path);
    const char *found = NULL;
    for (size_t i = 0; i < SMALLER(names.count, MOST_CLASSES_SEARCHED); i++) {
        if (declares(class_path_class(&session->class_path, names.items[i]), method)) {
            if (found && !same_text(found, names.items[i])) {
                fail_at(place, "Several classes have this method. Write %s.%s or %s.%s, say.",
                        found, method, names.items[i], method);
            }
            found = names.items[i];
        }
    }
    if (!found) {
        fail_at(place, "No method \"%s\" was found. Write Class.method or File.java:LINE.%s",
                method, current ? suggestion(method, class_method_names(current)) : "");
    }
    return found;
}

static const char *take_parameters(const char **cursor) {
    const char *opening = *cursor;
    const char *closing = strchr(opening, ')');
    if (!closing) {
        fail_at(opening, "This parenthesis is never closed.");
    }
    *cursor = closing + 1;
    return scratch_copy(opening + 1, closing - opening - 1);
}

static Spec take_method(Session *session, const char *name, const char **cursor) {
    const char *place = *cursor - strlen(name);
    const char *dot = strrchr(name, '#') ? strrchr(name, '#') : strrchr(name, '.');
    if (is_file_name(name)) {
        fail_at(*cursor, "Expected a colon and a line after the file's name.");
    }
    if (dot && (dot == name || !dot[1])) {
        fail_at(place + (dot - name), "Expected Class.method.");
    }
    Spec spec = spec_of_class(session, dot ? scratch_copy(name, dot - name)
                                           : class_for_bare_method(session, name, place));
    spec.method = dot ? dot + 1 : name;
    const char *simple_name = after_last(after_last(spec.class, '.'), '$');
    if (same_text(spec.method, "new") || same_text(spec.method, simple_name)) {
        spec.method = "<init>";
    }
    spec.parameters = **cursor == '(' ? take_parameters(cursor) : NULL;
    return spec;
}

static Spec take_named(Session *session, const char **cursor) {
    const char *name = strchr("\"'", **cursor) && strchr(*cursor + 1, **cursor)
                           ? scratch_copy(*cursor + 1, strchr(*cursor + 1, **cursor) - *cursor - 1)
                           : NULL;
    size_t length = name ? strlen(name) + 2 : strcspn(*cursor, " \t,:(@");
    if (length == 0) {
        fail_at(*cursor, "Expected a place, such as Class.method or File.java:LINE.");
    }
    name = name ? name : scratch_copy(*cursor, length);
    *cursor += length;
    if (**cursor != ':') {
        return take_method(session, name, cursor);
    }
    ++*cursor;
    Spec spec = is_file_name(name) ? spec_of_file(session, name) : spec_of_class(session, name);
    spec.line = (int32_t)take_number(cursor, "a line", 1, LARGEST_LINE);
    return spec;
}

static bool is_at_end_of_place(const char *cursor) {
    return !*cursor || take_keyword(&cursor, "if") || take_keyword(&cursor, "thread");
}

Spec spec_take(Session *session, const char **cursor) {
    Spec spec;
    if (is_at_end_of_place(*cursor) || **cursor == '@') {
        StackFrame frame = session_frame(session);
        spec = spec_of_frame(&frame);
    } else if (isdigit((unsigned char)**cursor) || strchr("+-", **cursor)) {
        spec = take_bare_line(session, cursor);
    } else {
        spec = take_named(session, cursor);
    }
    *cursor = skip_blanks(*cursor);
    if (spec.method && **cursor == '@') {
        ++*cursor;
        spec.offset = (int32_t)take_number(cursor, "a bytecode offset", 0, UINT16_MAX);
    }
    if (spec.line && take_keyword(cursor, "lambda")) {
        spec.lambda = (int32_t)take_number(cursor, "the lambda's number", 1, UINT16_MAX);
    }
    return spec;
}

Spec spec_copy(Arena *arena, const Spec *spec) {
    Spec copy = *spec;
    copy.file = arena_text(arena, spec->file);
    copy.class = arena_text(arena, spec->class);
    copy.method = arena_text(arena, spec->method);
    copy.parameters = arena_text(arena, spec->parameters);
    return copy;
}

const char *spec_text(const Spec *spec) {
    Buffer *text = scratch_buffer();
    buffer_append_text(text, spec->file ? after_last(spec->file, '/') : spec->class);
    if (spec->method) {
        buffer_format(text, ".%s", spec->method);
    }
    if (spec->parameters) {
        buffer_format(text, "(%s)", spec->parameters);
    }
    if (spec->offset >= 0) {
        buffer_format(text, "@%d", spec->offset);
    }
    if (spec->line) {
        buffer_format(text, ":%d", spec->line);
    }
    if (spec->lambda) {
        buffer_format(text, " lambda %d", spec->lambda);
    }
    return buffer_text(text);
}
