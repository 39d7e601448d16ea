#include "debugger/control/reload.h"

#include "debugger/control/agents.h"
#include "debugger/control/connection.h"
#include "debugger/control/source_program.h"
#include "debugger/control/travel.h"
#include "debugger/mirror/pool.h"

static bool same_bytes(const void *a, size_t a_length, const void *b, size_t b_length) {
    return a_length == b_length && (a_length == 0 || memcmp(a, b, a_length) == 0);
}

static bool has_same_code(MethodMirror *loaded, MethodMirror *compiled) {
    MethodCode old_code = method_code(loaded);
    MethodCode new_code = method_code(compiled);
    LineList old_lines = method_lines(loaded);
    LineList new_lines = method_lines(compiled);
    return same_bytes(old_code.bytes, old_code.length, new_code.bytes, new_code.length) &&
           same_bytes(old_lines.items, old_lines.count * sizeof(LineEntry), new_lines.items,
                      new_lines.count * sizeof(LineEntry));
}

static bool same_constants(const ConstantPool *loaded, const ConstantPool *compiled) {
    for (uint32_t i = 1; i < compiled->count; i++) {
        ConstantTag tag = compiled->entries[i].tag;
        if (i >= loaded->count || loaded->entries[i].tag != tag ||
            (tag != CONSTANT_UNUSED &&
             !same_text(pool_describe(loaded, i), pool_describe(compiled, i)))) {
            return false;
        }
    }
    return true;
}

/* Comparing with what the VM has needs no record of when the files were read. */
static bool has_changed(ClassMirror *loaded, ClassMirror *compiled) {
    MethodList methods = class_methods(loaded);
    if (!same_constants(class_pool(loaded), class_pool(compiled)) ||
        methods.count != class_methods(compiled).count) {
        return true;
    }
    methods_fetch_lines(methods);
    VECTOR_EACH (method, &methods) {
        MethodMirror *successor =
            class_find_method(compiled, (*method)->name, (*method)->descriptor);
        if (!successor || !has_same_code(*method, successor)) {
            return true;
        }
    }
    return false;
}

static ClassList changed_classes(Session *session) {
    ClassList changed = {0};
    ClassList loaded = classes_all(session->debuggee);
    classes_sort(&loaded);
    VECTOR_EACH (class, &loaded) {
        const char *name = (*class)->name;
        if (!(*class)->is_library &&
            class_path_changed_at(&session->class_path, name) >= LARGER(session->launched_at, 1)) {
            ClassMirror *compiled = class_path_class(&session->class_path, name);
            if (!compiled) {
                fail("The class file of %s is damaged.", name);
            }
            if (has_changed(*class, compiled)) {
                SCRATCH_PUSH(&changed, *class);
            }
        }
    }
    return changed;
}

static void redefine(Session *session, ClassList classes) {
    Buffer *body = request_begin(session->debuggee, JDWP_VirtualMachine_RedefineClasses);
    jdwp_put_int(body, (int32_t)classes.count);
    VECTOR_EACH (class, &classes) {
        const Buffer *file = class_path_bytes(&session->class_path, (*class)->name);
        jdwp_put_id(body, (*class)->id);
        jdwp_put_bytes(body, file ? file->bytes : "", file ? file->length : 0);
    }
    if (!TRY(request_send(session->debuggee))) {
        fail("Nothing was reloaded. %s", last_failure()->message);
    }
}

ClassList reload_changed_classes(Session *session) {
    Debuggee *debuggee = session_live_debuggee(session);
    travel_expect_no_history(session, "a hot swap");
    program_compile(&session->program);
    class_path_refresh(&session->class_path);
    ClassList changed = changed_classes(session);
    if (changed.count == 0) {
        return changed;
    }
    agents_remember_frames(session, changed);
    redefine(session, changed);
    VECTOR_EACH (class, &changed) {
        class_forget_code(*class, true);
    }
    debuggee_forget_stop(debuggee);
    sources_refresh(&session->sources);
    breakpoints_install(session);
    return changed;
}
