/* Says why a Spec means no place. */
#include "debugger/control/overriding.h"
#include "debugger/control/session.h"
#include "debugger/mirror/flow.h"
#include "debugger/mirror/names.h"
#include "debugger/mirror/pool.h"
#include "debugger/symbols/class_file.h"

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

/* A class file that is not loaded does not show what it inherits. Its interfaces' files may. */
static bool may_inherit(ClassPath *path, ClassMirror *class, const char *method) {
    if (class->debuggee || *method == '<') {
        return false;
    }
    WordList supertypes = class_file_supertypes(class);
    VECTOR_EACH (name, &supertypes) {
        ClassMirror *interface = class_path_class(path, *name);
        if (interface && spec_methods(&(Spec){.method = method}, interface).count > 0) {
            return true;
        }
    }
    return class_file_extends_more_than_object(class);
}

static void check_method(Session *session, const Spec *spec, ClassList classes) {
    VECTOR_EACH (class, &classes) {
        if (spec_overridden_methods(spec, *class).count > 0) {
            return;
        }
    }
    VECTOR_EACH (class, &classes) {
        MethodList methods = spec_methods(spec, *class);
        if (methods.count > 0) {
            fail_for_offset(methods.items[0], LARGER(spec->offset, 0));
        }
    }
    ClassMirror *class = classes.items[0];
    VECTOR_EACH (candidate, &classes) {
        if (may_inherit(&session->class_path, *candidate, spec->method)) {
            return;
        }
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
            !strchr(name, '[') && !classes_have_name(classes, name)) {
            return true;
        }
    }
    return false;
}

/* A class that has inlined a function knows no other lines of the function's file. */
static bool only_borrows(ClassMirror *class, const SourceName *source) {
    const SourceName *own = class_sources(class).items[0];
    return source != own && !own->is_generated;
}

static void check_line(Session *session, const Spec *spec, ClassList classes) {
    int32_t next = INT32_MAX;
    int32_t first = INT32_MAX;
    bool has_files = true;
    VECTOR_EACH (class, &classes) {
        bool has_file = class_path_class(&session->class_path, (*class)->name);
        const SourceName *source = spec_source_in(spec, *class);
        if (!has_file && (lacks_nested_class(*class, classes) || only_borrows(*class, source))) {
            return;
        }
        has_files &= has_file;
        MethodList methods = class_methods(*class);
        VECTOR_EACH (method, &methods) {
            LineRunList runs = method_is_glue(*method) ? (LineRunList){0} : method_runs(*method);
            VECTOR_EACH (run, &runs) {
                int32_t line = source->is_generated ? run->table_line : run->at.line;
                if (run_is_on(run, (SourceLine){source, line})) {
                    first = SMALLER(first, line);
                    next = line >= spec->line ? SMALLER(next, line) : next;
                }
            }
        }
    }
    const char *file = spec_source_in(spec, classes.items[0])->file;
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
    if (classes.count == 0 || spec_locations(session, spec, classes).count > 0) {
        return;
    }
    if (spec->line) {
        check_line(session, spec, classes);
    } else {
        check_method(session, spec, classes);
    }
}

const char *spec_class_suggestion(Session *session, const Spec *spec) {
    /* A page's name has nothing to do with any class's. */
    if (spec->file &&
        !words_contain(split_at("java kt scala groovy", ' '), after_last(spec->file, '.'))) {
        return "";
    }
    WordList names = class_path_names(&session->class_path);
    ClassList loaded = session->debuggee ? classes_all(session->debuggee) : (ClassList){0};
    VECTOR_EACH (class, &loaded) {
        SCRATCH_PUSH(&names, (*class)->name);
    }
    const char *typed = spec->file ? after_last(spec->file, '/') : spec->class;
    VECTOR_EACH (name, &names) {
        if (spec->file) {
            *name = scratch_format("%s.%s", after_last(*name, '.'), after_last(typed, '.'));
        } else if (!strchr(typed, '.')) {
            *name = after_last(after_last(*name, '.'), '$');
        }
    }
    return words_contain(names, typed) ? "" : suggestion(typed, names);
}
