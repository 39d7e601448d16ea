#include "debugger/control/overriding.h"

#include "debugger/mirror/dialect.h"
#include "debugger/mirror/pool.h"

/* A lambda's proxy may call an adapter, and that a bridge. */
enum { LONGEST_GLUE_CHAIN = 4 };

MethodList spec_overridden_methods(const Spec *spec, ClassMirror *class) {
    MethodList overridden = {0};
    bool names_start = spec->method && spec->offset < 0 && !spec->inlined_from;
    MethodList methods = names_start ? spec_methods(spec, class) : (MethodList){0};
    VECTOR_EACH (method, &methods) {
        uint32_t modifiers = (*method)->modifiers;
        if ((modifiers & ACC_ABSTRACT) ||
            (class->kind == CLASS_KIND_INTERFACE && !(modifiers & (ACC_STATIC | ACC_PRIVATE)))) {
            SCRATCH_PUSH(&overridden, *method);
        }
    }
    return overridden;
}

/* Glue makes one call, apart from those that box and unbox. */
static bool only_converts(PoolMember callee) {
    return (starts_with(callee.class, "java.lang.") &&
            (same_text(callee.name, "valueOf") || ends_with(callee.name, "Value"))) ||
           same_text(callee.class, "scala.runtime.BoxesRunTime");
}

/* NULL if its class is not loaded. */
static MethodMirror *callee_of(MethodMirror *glue) {
    for (uint32_t bci = 0; bci < method_code(glue).length;) {
        Bytecode instruction = instruction_at(glue, bci);
        bci += instruction.length;
        if (!opcode_is_invoke(instruction.opcode) || instruction.opcode == OP_INVOKEDYNAMIC) {
            continue;
        }
        PoolMember callee = pool_member(method_pool(glue), instruction.index);
        if (!only_converts(callee)) {
            const char *descriptor = scratch_format("L%s;", with_replaced(callee.class, '.', '/'));
            ClassMirror *owner = class_find(glue->owner->debuggee, descriptor, glue->owner);
            return owner ? class_find_method(owner, callee.name, callee.descriptor) : NULL;
        }
    }
    return NULL;
}

MethodMirror *implementation_in(ClassMirror *class, const ClassMirror *base,
                                const MethodMirror *method) {
    if (class->kind == CLASS_KIND_ARRAY || !class_is_subtype(class, base->descriptor)) {
        return NULL;
    }
    MethodMirror *found = class_find_method(class, method->name, method->descriptor);
    for (int links = 0; found && method_is_glue(found) && links < LONGEST_GLUE_CHAIN; links++) {
        found = callee_of(found);
    }
    /* A reference to one of the JDK's methods would stop all its other callers too. */
    bool is_borrowed =
        found && found->owner->is_library && !class->is_library && strchr(class->name, '/');
    return found && method_has_code(found) && !is_borrowed && !method_forwards_to_trait(found)
               ? found
               : NULL;
}
