#include "debugger/control/unbuilt.h"

#include "debugger/control/build_tool.h"
#include "debugger/symbols/project.h"

static bool is_meant(const ProjectSource *source, const Spec *spec, ClassList classes) {
    if (classes.count > 0) {
        return ends_with(source->path, scratch_format("/%s", source_key(classes.items[0])));
    }
    return spec->file ? ends_with(source->path, scratch_format("/%s", spec->file))
                      : class_name_matches(source->name, spec->class);
}

/* NULL unless exactly one is meant. */
static const char *source_of(const char *root, const Spec *spec, ClassList classes) {
    ProjectSources sources = project_sources(root);
    const char *found = NULL;
    VECTOR_EACH (source, &sources) {
        if (is_meant(source, spec, classes)) {
            if (found) {
                return NULL;
            }
            found = source->path;
        }
    }
    return found;
}

/* Every name that a parenthesis follows. The methods that the text declares are among them. */
static WordList called_names(const char *text) {
    WordList names = {0};
    for (const char *next = text; *next;) {
        const char *start = next;
        while (is_identifier_byte(*next)) {
            next++;
        }
        if (next == start) {
            next++;
        } else if (next[strspn(next, " \t\r\n")] == '(') {
            SCRATCH_PUSH(&names, scratch_copy(start, next - start));
        }
    }
    return names;
}

/* Whether its class may have methods that the text does not spell out. */
static bool may_have_more_methods(const char *path, const char *text) {
    return !ends_with(path, ".java") || strstr(text, "extends") || strstr(text, "implements") ||
           strstr(text, "record ") || strstr(text, "enum ") || strstr(text, "lombok");
}

static void check_in_source(const char *path, const Spec *spec) {
    Buffer *text = file_read_text(path);
    const char *file = after_last(path, '/');
    if (spec->line) {
        size_t count = text_lines(scratch(), text->bytes, text->length).count;
        if ((size_t)spec->line > count) {
            fail("%s has only %zu lines.", file, count);
        }
        return;
    }
    WordList names = called_names(buffer_text(text));
    if (!strpbrk(spec->method, "<$") && !words_contain(names, spec->method) &&
        !may_have_more_methods(path, buffer_text(text))) {
        fail("%s has no method \"%s\".%s", file, spec->method, suggestion(spec->method, names));
    }
}

bool unbuilt_check(Session *session, const Spec *spec, ClassList classes) {
    const char *root = session->debuggee ? NULL : build_tool_project(&session->program);
    const char *path = root ? source_of(root, spec, classes) : NULL;
    if (!path || (classes.count > 0 &&
                  file_changed_at(path) <=
                      class_path_changed_at(&session->class_path, classes.items[0]->name))) {
        return false;
    }
    check_in_source(path, spec);
    return true;
}

static WordList source_class_names(const Session *session) {
    const char *root = build_tool_project(&session->program);
    ProjectSources sources = root ? project_sources(root) : (ProjectSources){0};
    WordList names = {0};
    VECTOR_EACH (source, &sources) {
        if (!ends_with(source->path, ".kt") && !strchr(source->name, '-')) {
            SCRATCH_PUSH(&names, source->name);
        }
    }
    return names;
}

WordList unbuilt_and_built_names(Session *session) {
    WordList names = class_path_names(&session->class_path);
    WordList unbuilt = source_class_names(session);
    push_words(&names, unbuilt.items, unbuilt.count);
    words_sort(&names);
    return names;
}

const char *unbuilt_class_suggestion(const Session *session, const Spec *spec) {
    const char *typed = spec->file ? after_last(spec->file, '/') : spec->class;
    WordList names = source_class_names(session);
    VECTOR_EACH (name, &names) {
        const char *simple = after_last(*name, '.');
        *name = spec->file           ? scratch_format("%s.java", simple)
                : strchr(typed, '.') ? *name
                                     : simple;
    }
    return words_contain(names, typed) ? "" : suggestion(typed, names);
}
