#include "debugger/control/spec.h"

#include "debugger/control/session.h"
#include "debugger/mirror/flow.h"
#include "debugger/mirror/names.h"

/* The folders that the user typed may be the package's, or lie above them, or be unrelated to a
   class that has no package. */
static bool file_matches(const char *typed, ClassMirror *class) {
    if (!same_text(after_last(typed, '/'), source_name(class))) {
        return false;
    }
    const char *key = scratch_format("/%s", source_key(class));
    const char *path = scratch_format("/%s", typed);
    return ends_with(key, path) || ends_with(path, key) || is_file(typed);
}

static bool is_within(const char *binary_name, const char *typed) {
    char *name = scratch_text(binary_name);
    while (!class_name_matches(name, typed)) {
        char *dollar = strrchr(name, '$');
        if (!dollar) {
            return false;
        }
        *dollar = '\0';
    }
    return true;
}

/* What can be told without asking the VM. */
static bool may_cover(const Spec *spec, const ClassMirror *class) {
    bool is_library = class->is_library;
    if (class->kind == CLASS_KIND_ARRAY || (spec->program_only && is_library) ||
        (spec->line && strchr(class->name, '/'))) {
        return false;
    }
    if (!spec->file) {
        return spec->line ? is_within(class->name, spec->class)
                          : class_name_matches(class->name, spec->class);
    }
    const char *file = after_last(spec->file, '/');
    return !is_library || strncmp(class_simple_name(class), file, strcspn(file, ".")) == 0;
}

bool spec_covers(const Spec *spec, ClassMirror *class) {
    return may_cover(spec, class) && (!spec->file || file_matches(spec->file, class));
}

static ClassList covered_among(const Spec *spec, ClassList classes) {
    ClassList candidates = {0};
    VECTOR_EACH (class, &classes) {
        if (may_cover(spec, *class)) {
            SCRATCH_PUSH(&candidates, *class);
        }
    }
    if (spec->file) {
        classes_fetch_source_files(candidates);
    }
    ClassList covered = {0};
    VECTOR_EACH (class, &candidates) {
        if (spec_covers(spec, *class)) {
            SCRATCH_PUSH(&covered, *class);
        }
    }
    classes_sort(&covered);
    return covered;
}

ClassList spec_loaded_classes(Session *session, const Spec *spec) {
    return session->debuggee ? covered_among(spec, classes_all(session->debuggee)) : (ClassList){0};
}

static ClassList class_files(Session *session, const Spec *spec) {
    ClassPath *path = &session->class_path;
    if (spec->file) {
        return class_path_from_source(path, after_last(spec->file, '/'));
    }
    if (!spec->line) {
        return class_path_named(path, spec->class);
    }
    ClassList classes = {0};
    WordList names = class_path_names(path);
    VECTOR_EACH (name, &names) {
        if (strstr(*name, after_last(spec->class, '.')) && class_path_class(path, *name)) {
            SCRATCH_PUSH(&classes, class_path_class(path, *name));
        }
    }
    return classes;
}

ClassList spec_known_classes(Session *session, const Spec *spec) {
    ClassList known = spec_loaded_classes(session, spec);
    ClassList files = covered_among(spec, class_files(session, spec));
    VECTOR_EACH (class, &files) {
        if (!classes_have_name(known, (*class)->name)) {
            SCRATCH_PUSH(&known, *class);
        }
    }
    return known;
}

/* Drops blanks and type arguments, and spells variable arity as an array. */
static WordList typed_parameters(const char *typed) {
    Buffer *plain = scratch_buffer();
    for (int nesting = 0; *typed; typed++) {
        nesting += *typed == '<';
        if (starts_with(typed, "...")) {
            buffer_append_text(plain, "[]");
            typed += strlen("..");
        } else if (nesting == 0 && *typed != ' ') {
            buffer_append_byte(plain, *typed);
        }
        nesting -= *typed == '>';
    }
    return split_at(buffer_text(plain), ',');
}

static bool parameters_match(const MethodMirror *method, const char *typed) {
    WordList types = typed_parameters(typed);
    size_t index = 0;
    EACH_PARAMETER (parameter, method->descriptor) {
        if (index == types.count ||
            !class_name_matches(type_name(parameter), types.items[index++])) {
            return false;
        }
    }
    return index == types.count;
}

MethodList spec_methods(const Spec *spec, ClassMirror *class) {
    MethodList matching = {0};
    do {
        MethodList methods = class_methods(class);
        VECTOR_EACH (method, &methods) {
            if (same_text((*method)->name, spec->method) && !((*method)->modifiers & ACC_BRIDGE) &&
                (!spec->parameters || parameters_match(*method, spec->parameters))) {
                SCRATCH_PUSH(&matching, *method);
            }
        }
    } while (matching.count == 0 && *spec->method != '<' && (class = class_super(class)));
    return matching;
}

static void add_method_locations(const Spec *spec, ClassMirror *class, LocationList *locations) {
    uint32_t offset = LARGER(spec->offset, 0);
    MethodList methods = spec_methods(spec, class);
    VECTOR_EACH (method, &methods) {
        MethodCode code = method_code(*method);
        if (offset < code.length &&
            bytecode_start_of(code.bytes, code.length, offset) == (int32_t)offset) {
            SCRATCH_PUSH(locations, (CodeLocation){*method, offset});
        }
    }
}

/* javac numbers lambdas in the order in which they end. Other methods come first. */
static long lambda_rank(const MethodMirror *method) {
    return starts_with(method->name, "lambda$") ? strtol(after_last(method->name, '$'), NULL, 10)
                                                : -1;
}

static void insert_by_rank(LocationList *locations, CodeLocation location) {
    SCRATCH_PUSH(locations, location);
    size_t i = locations->count - 1;
    for (; i > 0 && lambda_rank(locations->items[i - 1].method) > lambda_rank(location.method);
         i--) {
        locations->items[i] = locations->items[i - 1];
    }
    locations->items[i] = location;
}

static void add_line_locations(const Spec *spec, ClassMirror *class, LocationList *locations) {
    LocationList found = {0};
    MethodList methods = class_methods(class);
    methods_fetch_lines(methods);
    VECTOR_EACH (method, &methods) {
        if (!((*method)->modifiers & ACC_BRIDGE)) {
            OffsetList entrances = line_entrances(*method, spec->line);
            VECTOR_EACH (bci, &entrances) {
                insert_by_rank(&found, (CodeLocation){*method, *bci});
            }
        }
    }
    int32_t lambda = 0;
    VECTOR_EACH (location, &found) {
        lambda += lambda_rank(location->method) >= 0 &&
                  (location == found.items || location[-1].method != location->method);
        if (!spec->lambda || spec->lambda == lambda) {
            SCRATCH_PUSH(locations, *location);
        }
    }
}

LocationList spec_locations(const Spec *spec, ClassList classes) {
    LocationList locations = {0};
    VECTOR_EACH (class, &classes) {
        (spec->line ? add_line_locations : add_method_locations)(spec, *class, &locations);
    }
    return locations;
}
