/* Reads and writes the text of a Spec. */
#include <ctype.h>

#include "debugger/control/own_code.h"
#include "debugger/control/session.h"
#include "debugger/mirror/dialect.h"
#include "debugger/mirror/names.h"
#include "debugger/mirror/scopes.h"

enum { LARGEST_LINE = UINT16_MAX, MOST_CLASSES_SEARCHED = 2000 };

static const char *const source_suffixes[] = {".java", ".kt",  ".scala", ".groovy",
                                              ".clj",  ".kts", ".jsp",   ".jspf"};

bool is_source_file_name(const char *name) {
    for (size_t i = 0; i < COUNT_OF(source_suffixes); i++) {
        if (ends_with(name, source_suffixes[i])) {
            return true;
        }
    }
    return false;
}

/* Before a colon, a short suffix in lower case marks a file of any other language, such as a.jsp.
 */
static bool names_file(Session *session, const char *name) {
    enum { LONGEST_SUFFIX = 6 };
    const char *suffix = after_last(name, '.');
    size_t letters = strspn(suffix, "abcdefghijklmnopqrstuvwxyz");
    if (is_source_file_name(name) || suffix == name || suffix[letters] ||
        letters > LONGEST_SUFFIX) {
        return is_source_file_name(name);
    }
    Spec as_class = spec_of_class(session, name);
    return spec_known_classes(session, &as_class).count == 0;
}

Spec spec_of_class(Session *session, const char *typed) {
    const char *name = strstr(typed, "/0x") ? typed : with_replaced(typed, '/', '.');
    return (Spec){.class = name,
                  .offset = -1,
                  .program_only = !is_library_class(name) &&
                                  class_path_named(&session->class_path, name).count > 0};
}

/* For a path that names no file here: of the classes' packages that it ends in, the longest. */
static const char *likeliest_package(const char *path, ClassList classes) {
    const char *longest = NULL;
    VECTOR_EACH (class, &classes) {
        const SourceName *source = spec_source_in(&(Spec){.file = path}, *class);
        if (source && strlen(source->key) > strlen(path)) {
            return NULL; /* the path is only the end of a package's, and may mean several */
        }
        longest =
            source && (!longest || strlen(source->key) > strlen(longest)) ? source->key : longest;
    }
    return longest ? scratch_copy(longest, after_last(longest, '/') - longest) : NULL;
}

static Spec spec_of_file(Session *session, const char *file) {
    ClassList classes = class_path_from_source(&session->class_path, after_last(file, '/'));
    Spec spec = {.file = file, .offset = -1};
    if (!strchr(file, '/')) {
        spec.program_only = classes.count > 0;
        return spec;
    }
    spec.package = is_file(file) ? sources_add_file(&session->sources, file) : NULL;
    spec.package = spec.package ? spec.package : likeliest_package(file, classes);
    return spec;
}

Spec spec_of_method(const MethodMirror *method) {
    const char *parameters = parameters_text(method->descriptor);
    return (Spec){.class = method->owner->name,
                  .method = method->name,
                  .parameters = scratch_copy(parameters + 1, strlen(parameters) - strlen("()")),
                  .offset = -1};
}

static Spec spec_of_frame(const StackFrame *frame) {
    const MethodMirror *method = frame->location.method;
    if (method_is_obsolete(method)) {
        fail("This frame runs old code, which takes no breakpoints.");
    }
    Spec spec = spec_of_method(method);
    spec.offset = (int32_t)LARGER(frame->location.bci, 0);
    return spec;
}

static Spec take_bare_line(Session *session, const char **cursor) {
    ClassMirror *class = session_current_class(session);
    if (!class) {
        fail_at(*cursor, "There is no current file. Write File.java:LINE.");
    }
    const StackFrame *frame = session_frame_if_any(session);
    const SourceName *source = frame ? location_run(frame->location).at.source : NULL;
    source = source ? source : class_sources(class).items[0];
    Spec spec = {.file = source->key, .offset = -1};
    spec.package = scratch_copy(source->key, source->file - source->key);
    int32_t base = strchr("+-", **cursor) ? location_line(session_frame(session).location) : 0;
    spec.line = base + (int32_t)take_number(cursor, "a line", 1 - base, LARGEST_LINE);
    return spec;
}

static bool declares(ClassMirror *class, const char *method) {
    return class && spec_methods(&(Spec){.method = method}, class).count > 0;
}

/* The one class that declares the method, among those whose names start with `prefix`; or NULL. */
static const char *search_for_method(Session *session, const char *prefix, const char *method,
                                     const char *place) {
    WordList names = class_path_names(&session->class_path);
    const char *found = NULL;
    size_t searched = 0;
    for (size_t i = 0; i < names.count && searched < MOST_CLASSES_SEARCHED; i++) {
        const char *name = names.items[i];
        searched += starts_with(name, prefix);
        if (!starts_with(name, prefix) ||
            !declares(class_path_class(&session->class_path, name), method)) {
            continue;
        }
        /* The program's own method is meant, whatever its dependencies have. */
        CodeOrigin origin = session_origin(session, class_path_class(&session->class_path, name));
        if (found && origin != ORIGIN_PROGRAM &&
            session_origin(session, class_path_class(&session->class_path, found)) ==
                ORIGIN_PROGRAM) {
            continue;
        }
        if (found && !class_holds_code_of(name, found) && !class_holds_code_of(found, name)) {
            fail_at(place, "Several classes have this method. Write %s.%s or %s.%s, say.", found,
                    method, name, method);
        }
        found = found && strlen(found) < strlen(name) ? found : name;
    }
    return found;
}

static const char *class_for_bare_method(Session *session, const char *method, const char *place) {
    ClassMirror *current = session_current_class(session);
    if (declares(current, method)) {
        return current->name;
    }
    if (same_text(method, "main") && session->program.main_class) {
        return session->program.main_class;
    }
    const char *found = search_for_method(session, "", method, place);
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

/* Kotlin and Scala have functions that belong to a package. */
static void complete_package_function(Session *session, Spec *spec, const char *place) {
    if (islower((unsigned char)*after_last(spec->class, '.')) &&
        class_path_holders(&session->class_path, spec->class).count == 0) {
        const char *prefix = scratch_format("%s.", spec->class);
        const char *holder = search_for_method(session, prefix, spec->method, place);
        spec->class = holder ? holder : spec->class;
    }
}

/* A companion with a name of its own cannot be known by its class's name alone. */
static void complete_companion(Session *session, Spec *spec) {
    ClassList classes = *spec->method == '<' ? (ClassList){0} : spec_class_files(session, spec);
    VECTOR_EACH (class, &classes) {
        const char *name = class_named_companion(*class);
        MethodList own = name ? spec_methods(spec, *class) : (MethodList){0};
        if (name && (own.count == 0 || method_is_static(own.items[0])) &&
            declares(class_path_class(&session->class_path, name), spec->method)) {
            spec->class = name;
            return;
        }
    }
}

/* Kotlin's inline function has its own marker. */
static bool is_inline_function(MethodMirror *method) {
    VariableList variables = method_variables(method);
    VECTOR_EACH (variable, &variables) {
        if (marker_function(variable) &&
            location_inline_marker((CodeLocation){method, variable->start}) != variable) {
            return true;
        }
    }
    return false;
}

static void note_inlining(Session *session, Spec *spec) {
    ClassList classes = spec_class_files(session, spec);
    VECTOR_EACH (class, &classes) {
        MethodList methods =
            class_dialect(*class) == DIALECT_KOTLIN ? spec_methods(spec, *class) : (MethodList){0};
        VECTOR_EACH (method, &methods) {
            if (is_inline_function(*method) && method_runs(*method).count > 0) {
                spec->inlined_from = method_runs(*method).items[0].at.source->key;
            }
        }
    }
}

static Spec take_method(Session *session, const char *name, const char **cursor) {
    const char *place = *cursor - strlen(name);
    const char *dot = strrchr(name, '#') ? strrchr(name, '#') : strrchr(name, '.');
    if (is_source_file_name(name)) {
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
    complete_package_function(session, &spec, place);
    complete_companion(session, &spec);
    if (*skip_blanks(*cursor) != '@') {
        note_inlining(session, &spec);
    }
    return spec;
}

/* A colon that a slash follows is part of a folder's name. */
static size_t name_length(const char *text) {
    size_t length = strcspn(text, " \t,:(@");
    while (text[length] == ':' && strcspn(text + length, "/") < strcspn(text + length, " \t,")) {
        length += 1 + strcspn(text + length + 1, " \t,:(@");
    }
    return length;
}

static Spec take_named(Session *session, const char **cursor) {
    const char *name = strchr("\"'", **cursor) && strchr(*cursor + 1, **cursor)
                           ? scratch_copy(*cursor + 1, strchr(*cursor + 1, **cursor) - *cursor - 1)
                           : NULL;
    size_t length = name ? strlen(name) + 2 : name_length(*cursor);
    if (length == 0) {
        fail_at(*cursor, "Expected a place, such as Class.method or File.java:LINE.");
    }
    name = name ? name : scratch_copy(*cursor, length);
    *cursor += length;
    if (**cursor != ':') {
        return take_method(session, name, cursor);
    }
    ++*cursor;
    Spec spec =
        names_file(session, name) ? spec_of_file(session, name) : spec_of_class(session, name);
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
    copy.package = arena_text(arena, spec->package);
    copy.inlined_from = arena_text(arena, spec->inlined_from);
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
