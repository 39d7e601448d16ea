#include "debugger/control/spec.h"

#include "debugger/control/session.h"
#include "debugger/mirror/flow.h"
#include "debugger/mirror/names.h"
#include "debugger/mirror/pool.h"
#include "debugger/symbols/class_file.h"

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
    char *name = scratch_copy(binary_name, strlen(binary_name));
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
    bool is_library = is_library_class(class->name);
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

static bool has_class_named(ClassList classes, const char *name) {
    VECTOR_EACH (class, &classes) {
        if (same_text((*class)->name, name)) {
            return true;
        }
    }
    return false;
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
        if (!has_class_named(known, (*class)->name)) {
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

static _Noreturn void fail_for_offset(MethodMirror *method, uint32_t offset) {
    MethodCode code = method_code(method);
    if (!method_has_code(method)) {
        fail("%s is %s, so it has no code to stop in.", method_title(method),
             method->modifiers & ACC_NATIVE ? "native" : "abstract");
    }
    int32_t start = bytecode_start_of(code.bytes, code.length, SMALLER(offset, code.length - 1));
    if (offset >= code.length) {
        fail("Offset %u is past the end of %s, whose last instruction is at offset %d.", offset,
             method_title(method), start);
    }
    fail("Offset %u of %s is inside an instruction: the %s that starts at offset %d.", offset,
         method_title(method), opcode_info[instruction_at(method, start).written].mnemonic, start);
}

/* A class file that is not loaded does not show what it inherits. */
static bool may_inherit(ClassMirror *class, const char *method) {
    return !class->debuggee && *method != '<' && class_file_extends_more_than_object(class);
}

static void check_method(const Spec *spec, ClassList classes) {
    VECTOR_EACH (class, &classes) {
        MethodList methods = spec_methods(spec, *class);
        if (methods.count > 0) {
            fail_for_offset(methods.items[0], LARGER(spec->offset, 0));
        }
    }
    ClassMirror *class = classes.items[0];
    if (may_inherit(class, spec->method)) {
        return;
    }
    MethodList overloads = spec_methods(&(Spec){.method = spec->method}, class);
    if (overloads.count == 0) {
        fail("%s has no method \"%s\".%s", class->name, spec->method,
             suggestion(spec->method, class_method_names(class)));
    }
    Buffer *choices = scratch_buffer();
    VECTOR_EACH (method, &overloads) {
        buffer_format(choices, "%s%s%s", choices->length ? ", " : "", spec->method,
                      parameters_text((*method)->descriptor));
    }
    fail("%s has no %s(%s). It has %s.", class->name, spec->method, spec->parameters,
         buffer_text(choices));
}

static bool lacks_nested_class(ClassMirror *class, ClassList classes) {
    const char *nested_prefix = scratch_format("%s$", class->name);
    const char *outermost = scratch_copy(class->name, strcspn(class->name, "$"));
    const ConstantPool *pool = class_pool(class);
    for (uint32_t i = 1; i < pool->count; i++) {
        const char *name = pool->entries[i].tag == CONSTANT_CLASS ? pool_describe(pool, i) : "";
        if ((starts_with(name, nested_prefix) || same_text(name, outermost)) &&
            !strchr(name, '[') && !has_class_named(classes, name)) {
            return true;
        }
    }
    return false;
}

static void check_line(Session *session, const Spec *spec, ClassList classes) {
    int32_t next = INT32_MAX;
    int32_t first = INT32_MAX;
    bool has_files = true;
    VECTOR_EACH (class, &classes) {
        bool has_file = class_path_class(&session->class_path, (*class)->name);
        if (!has_file && lacks_nested_class(*class, classes)) {
            return;
        }
        has_files &= has_file;
        MethodList methods = class_methods(*class);
        VECTOR_EACH (method, &methods) {
            LineList lines = method_lines(*method);
            VECTOR_EACH (entry, &lines) {
                first = SMALLER(first, entry->line);
                next = entry->line >= spec->line ? SMALLER(next, entry->line) : next;
            }
        }
    }
    const char *file = source_name(classes.items[0]);
    if (first == INT32_MAX) {
        fail("%s was compiled without line numbers. Use Class.method or Class.method@OFFSET.",
             classes.items[0]->name);
    }
    if (!has_files && spec->file && (spec->line < first || next == INT32_MAX)) {
        return; /* another top-level class of the file may yet be loaded */
    }
    if (next == spec->line) {
        fail("Line %d of %s has no lambda %d.", spec->line, file, spec->lambda);
    }
    if (next == INT32_MAX) {
        fail("Line %d of %s has no code, nor has any line after it.", spec->line, file);
    }
    fail("Line %d of %s has no code. The next line with code is %s:%d.", spec->line, file, file,
         next);
}

void spec_check(Session *session, const Spec *spec, ClassList classes) {
    if (classes.count == 0 || spec_locations(spec, classes).count > 0) {
        return;
    }
    if (spec->line) {
        check_line(session, spec, classes);
    } else {
        check_method(spec, classes);
    }
}

const char *spec_class_suggestion(Session *session, const Spec *spec) {
    WordList names = class_path_names(&session->class_path);
    ClassList loaded = session->debuggee ? classes_all(session->debuggee) : (ClassList){0};
    VECTOR_EACH (class, &loaded) {
        SCRATCH_PUSH(&names, (*class)->name);
    }
    const char *typed = spec->file ? after_last(spec->file, '/') : spec->class;
    VECTOR_EACH (name, &names) {
        if (spec->file) {
            *name = scratch_format("%s.java", after_last(*name, '.'));
        } else if (!strchr(typed, '.')) {
            *name = after_last(after_last(*name, '.'), '$');
        }
    }
    return words_contain(names, typed) ? "" : suggestion(typed, names);
}
