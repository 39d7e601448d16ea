/* Commands that find methods by a regular expression. */
#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"
#include "debugger/control/own_code.h"
#include "debugger/mirror/dialect.h"
#include "debugger/mirror/names.h"
#include "debugger/support/interrupt.h"
#include "debugger/support/pattern.h"

enum { MOST_BREAKPOINTS_AT_ONCE = 5000 };

typedef struct MethodSearch {
    const regex_t *regex;
    const char *file; /* or NULL for any */
    bool is_anchored; /* only then can it match a bare name and not the qualified one */
    bool needs_code;
    MethodList found;
} MethodSearch;

/* A colon after a file's name parts it from the expression. */
static MethodSearch search_for(const char *typed, bool needs_code) {
    const char *file = scratch_copy(typed, strcspn(typed, ":"));
    bool has_file = typed[strlen(file)] && is_source_file_name(file);
    return (MethodSearch){regex_in_scratch(has_file ? typed + strlen(file) + 1 : typed),
                          has_file ? file : NULL,
                          strchr(typed, '^') != NULL,
                          needs_code,
                          {0}};
}

static bool is_written(MethodMirror *method) {
    return !(method->modifiers & ACC_SYNTHETIC) && !method_is_glue(method) &&
           !method_is_lambda(method) && !method_forwards_to_holder(method);
}

static void search_class(MethodSearch *search, ClassMirror *class) {
    interrupt_check();
    if (!class || class->kind == CLASS_KIND_ARRAY || strchr(class->name, '/') ||
        (search->file && !spec_source_in(&(Spec){.file = search->file}, class))) {
        return;
    }
    MethodList methods = class_methods(class);
    VECTOR_EACH (method, &methods) {
        const char *name = (*method)->name;
        if (((search->is_anchored && regex_matches(search->regex, name)) ||
             regex_matches(search->regex, scratch_format("%s.%s", class->name, name))) &&
            (method_has_code(*method) || !search->needs_code) && is_written(*method)) {
            SCRATCH_PUSH(&search->found, *method);
        }
    }
}

/* A class file stands for all the classes that were loaded from it. */
static void search_origin(MethodSearch *search, Session *session, CodeOrigin origin) {
    ClassPath *path = &session->class_path;
    WordList names = class_path_names(path);
    VECTOR_EACH (name, &names) {
        if (origin_of_class(path, session->program.main_class, *name) == origin) {
            search_class(search, class_path_class(path, *name));
        }
    }
    ClassList loaded = session->debuggee ? classes_all(session->debuggee) : (ClassList){0};
    VECTOR_EACH (class, &loaded) {
        if (session_origin(session, *class) == origin && !class_path_entry(path, (*class)->name)) {
            search_class(search, *class);
        }
    }
}

static int compare_methods(const void *a, const void *b) {
    const MethodMirror *first = *(MethodMirror *const *)a;
    const MethodMirror *second = *(MethodMirror *const *)b;
    int order = strcmp(first->owner->name, second->owner->name);
    order = order ? order : strcmp(first->name, second->name);
    return order ? order : strcmp(first->descriptor, second->descriptor);
}

/* The matches in the program's own code; if there are none, those in its dependencies; and then
   those in the JDK's loaded classes. Each is listed once, whatever loaders have it. */
static MethodList find_methods(Session *session, const char *typed, bool needs_code) {
    MethodSearch search = search_for(typed, needs_code);
    for (int origin = ORIGIN_PROGRAM; origin <= ORIGIN_JDK && search.found.count == 0; origin++) {
        search_origin(&search, session, origin);
    }
    if (search.found.count > 0) {
        qsort(search.found.items, search.found.count, sizeof *search.found.items, compare_methods);
    }
    MethodList distinct = {0};
    VECTOR_EACH (method, &search.found) {
        if (distinct.count == 0 || compare_methods(method, &VECTOR_LAST(&distinct)) != 0) {
            SCRATCH_PUSH(&distinct, *method);
        }
    }
    return distinct;
}

void do_info_functions(Shell *shell, const char *arguments, cJSON *result) {
    MethodList methods = find_methods(&shell->session, arguments, false);
    cJSON *list = put_list(result, "functions");
    VECTOR_EACH (method, &methods) {
        LineRunList runs = method_runs(*method);
        CodeLocation start = {*method, runs.count > 0 ? runs.items[0].bci : 0};
        cJSON *entry = append_object(list);
        put_string(entry, "class", (*method)->owner->name);
        put_string(entry, "method", (*method)->name);
        put_string(entry, "descriptor", (*method)->descriptor);
        put_string(entry, "signature", method_declaration(*method, true));
        put_string(entry, "file", location_file(start));
        put_optional(entry, "line", location_line(start));
    }
}

void do_rbreak(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    if (!*arguments) {
        fail_at(arguments, "Expected a regular expression.");
    }
    MethodList methods = find_methods(session, arguments, true);
    if (methods.count == 0) {
        fail("No method matches \"%s\".", arguments);
    }
    if (methods.count > MOST_BREAKPOINTS_AT_ONCE) {
        fail("%zu methods match, and %d is the most.", methods.count, MOST_BREAKPOINTS_AT_ONCE);
    }
    cJSON *list = put_list(result, "breakpoints");
    VECTOR_EACH (method, &methods) {
        interrupt_check();
        ScratchScope scope = scratch_open();
        Breakpoint wish = {.kind = BREAK_CODE, .spec = spec_of_method(*method)};
        wish.text = spec_text(&wish.spec);
        describe_breakpoint(append_object(list), session, breakpoint_add(session, &wish));
        scratch_close(scope);
    }
}
