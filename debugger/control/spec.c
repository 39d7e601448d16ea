#include "debugger/control/spec.h"

#include "debugger/control/session.h"
#include "debugger/control/spec_lines.h"
#include "debugger/mirror/dialect.h"
#include "debugger/mirror/names.h"
#include "debugger/mirror/scopes.h"

/* Unless the file itself has told its package, the folders that the user typed may be the end of
   the package's, or start above them. */
static bool file_matches(const Spec *spec, const SourceName *source) {
    if (!same_text(after_last(spec->file, '/'), source->file)) {
        return false;
    }
    if (spec->package) {
        return same_text(scratch_format("%s%s", spec->package, source->file), source->key);
    }
    const char *key = scratch_format("/%s", source->key);
    const char *path = scratch_format("/%s", spec->file);
    return ends_with(key, path) || ends_with(path, key);
}

const SourceName *spec_source_in(const Spec *spec, ClassMirror *class) {
    SourceNameList sources = class_sources(class);
    VECTOR_EACH (source, &sources) {
        if (spec->file           ? file_matches(spec, *source)
            : spec->inlined_from ? same_text(spec->inlined_from, (*source)->key)
                                 : true) {
            return *source;
        }
    }
    return NULL;
}

static bool names_class(const Spec *spec, const ClassMirror *class) {
    bool may_be_held = spec->method && *spec->method != '<';
    return (may_be_held ? class_holds_code_of : class_name_matches)(class->name, spec->class);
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
                          : spec->inlined_from || names_class(spec, class);
    }
    const char *file = after_last(spec->file, '/');
    return !is_library || strncmp(class_simple_name(class), file, strcspn(file, ".")) == 0;
}

bool spec_covers(const Spec *spec, ClassMirror *class) {
    return may_cover(spec, class) &&
           ((!spec->file && !spec->inlined_from) || spec_source_in(spec, class));
}

static ClassList covered_among(const Spec *spec, ClassList classes) {
    ClassList candidates = {0};
    VECTOR_EACH (class, &classes) {
        if (may_cover(spec, *class)) {
            SCRATCH_PUSH(&candidates, *class);
        }
    }
    if (spec->file || spec->inlined_from) {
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
    const char *file = spec->file ? spec->file : spec->inlined_from;
    if (file) {
        return class_path_from_source(path, after_last(file, '/'));
    }
    if (!spec->line) {
        return class_path_holders(path, spec->class);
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

ClassList spec_class_files(Session *session, const Spec *spec) {
    return covered_among(spec, class_files(session, spec));
}

ClassList spec_known_classes(Session *session, const Spec *spec) {
    ClassList known = spec_loaded_classes(session, spec);
    ClassList files = spec_class_files(session, spec);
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

static MethodList methods_named(const Spec *spec, ClassMirror *class, bool renamed) {
    MethodList matching = {0};
    MethodList methods = class_methods(class);
    VECTOR_EACH (method, &methods) {
        if ((renamed ? method_is_renamed(*method, spec->method)
                     : same_text((*method)->name, spec->method)) &&
            !((*method)->modifiers & ACC_BRIDGE) &&
            (!spec->parameters || parameters_match(*method, spec->parameters))) {
            SCRATCH_PUSH(&matching, *method);
        }
    }
    return matching;
}

static bool has_any_lines(MethodList methods) {
    VECTOR_EACH (method, &methods) {
        if (method_runs(*method).count > 0) {
            return true;
        }
    }
    return false;
}

/* Leaves out what only leads to another of the methods, so that a call stops once. Such are the
   overloads without lines by which Kotlin and Groovy supply default arguments. */
static MethodList declared_methods(const Spec *spec, ClassMirror *class) {
    MethodList named = methods_named(spec, class, false);
    named = named.count > 0 ? named : methods_named(spec, class, true);
    if (named.count == 0 || class_dialect(class) == DIALECT_JAVA) {
        return named;
    }
    MethodList written = {0};
    VECTOR_EACH (method, &named) {
        bool only_leads_on =
            method_has_code(*method) && method_runs(*method).count == 0 && has_any_lines(named);
        if (!only_leads_on && !method_forwards_to_holder(*method)) {
            SCRATCH_PUSH(&written, method_behind_launcher(*method));
        }
    }
    return written;
}

MethodList spec_methods(const Spec *spec, ClassMirror *class) {
    MethodList matching = declared_methods(spec, class);
    if (matching.count > 0 || *spec->method == '<') {
        return matching;
    }
    if (class_super(class)) {
        matching = spec_methods(spec, class_super(class));
    }
    ClassList interfaces = matching.count > 0 ? (ClassList){0} : class_interfaces(class);
    for (size_t i = 0; i < interfaces.count && matching.count == 0; i++) {
        matching = spec_methods(spec, interfaces.items[i]);
    }
    return matching;
}

void spec_add_method_places(const Spec *spec, MethodMirror *method, LocationList *places) {
    MethodCode code = method_code(method);
    if (spec->offset < 0 && code.length > 0) {
        OffsetList entrances = method_entrances(method);
        VECTOR_EACH (bci, &entrances) {
            SCRATCH_PUSH(places, (CodeLocation){method, *bci});
        }
    } else if ((uint32_t)spec->offset < code.length &&
               bytecode_start_of(code.bytes, code.length, spec->offset) == spec->offset) {
        SCRATCH_PUSH(places, (CodeLocation){method, spec->offset});
    }
}

/* The start of each copy of an inline function. */
static void add_inlined_places(const Spec *spec, MethodMirror *host, LocationList *places) {
    VariableList variables = method_variables(host);
    VECTOR_EACH (marker, &variables) {
        CodeLocation start = {host, marker->start};
        if (marker_function(marker) && same_text(marker_function(marker), spec->method) &&
            location_inline_marker(start) == marker &&
            location_run(start).at.source == spec_source_in(spec, host->owner)) {
            SCRATCH_PUSH(places, start);
        }
    }
}

static void add_method_locations(const Spec *spec, ClassMirror *class, LocationList *places) {
    MethodList named = names_class(spec, class) ? spec_methods(spec, class) : (MethodList){0};
    VECTOR_EACH (method, &named) {
        spec_add_method_places(spec, *method, places);
    }
    MethodList hosts = spec->inlined_from ? class_methods(class) : (MethodList){0};
    VECTOR_EACH (host, &hosts) {
        add_inlined_places(spec, *host, places);
    }
}

LocationList spec_locations(Session *session, const Spec *spec, ClassList classes) {
    if (spec->line) {
        return spec_line_places(session, spec, classes);
    }
    LocationList places = {0};
    VECTOR_EACH (class, &classes) {
        add_method_locations(spec, *class, &places);
    }
    return places;
}
