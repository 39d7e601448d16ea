/* Resolution of classes, fields and methods. */
#include "vm/link/resolve.h"

#include "vm/core/names.h"
#include "vm/link/access.h"
#include "vm/link/constraints.h"
#include "vm/link/failures.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/link/package_access.h"
#include "vm/link/polymorphic.h"
#include "vm/options/release.h"
#include "vm/runtime/exception.h"

#define CHANGE_ERROR "java/lang/IncompatibleClassChangeError"

static void *keep(ConstantPool *pool, unsigned index, void *result) {
    if (result) {
        atomic_store_explicit(&pool->resolved[index], result, memory_order_release);
    }
    return result;
}

Class *resolve_class(Thread *thread, ConstantPool *pool, unsigned index) {
    Class *class = pool_resolved(pool, index);
    if (class || failure_rethrow(thread, pool, index)) {
        return class;
    }
    class = loader_load(thread, pool->holder->loader, pool_name(pool, index));
    bool usable = class &&
                  package_access_check(thread, pool->holder, pool->holder->loader, class) &&
                  access_check_class(thread, pool->holder, class);
    return resolution_settle(thread, pool, index, usable ? class : NULL);
}

/* ---- Fields ---- */

static void throw_no_such_field(Thread *thread, const Class *owner, const Symbol *name,
                                const Symbol *descriptor) {
    const char *error = "java/lang/NoSuchFieldError";
    if (jdk_release < 21) {
        throw_new(thread, error, "%s", name->text);
        return;
    }
    AUTO_RELEASE Arena arena = {0};
    AUTO_BUFFER Buffer type = {0};
    descriptor_append_name(&type, descriptor->text);
    throw_new(thread, error, "Class %s does not have member field '%s %s'",
              class_name(&arena, owner), buffer_text(&type), name->text);
}

Field *resolve_field_in(Thread *thread, Class *from, Class *owner, Symbol *name,
                        Symbol *descriptor) {
    Field *field = class_find_field(owner, name, descriptor);
    if (!field) {
        throw_no_such_field(thread, owner, name, descriptor);
        return NULL;
    }
    return !from || (access_check_field(thread, from, owner, field) &&
                     constraints_check_field(thread, from, field))
               ? field
               : NULL;
}

static bool check_final_write(Thread *thread, const Method *writer, const Field *field) {
    const char *kind = field_is_static(field) ? "static" : "non-static";
    const Symbol *initializer = field_is_static(field) ? SYMBOL("<clinit>") : SYMBOL("<init>");
    AUTO_RELEASE Arena arena = {0};
    if (writer->holder != field->holder) {
        throw_new(thread, "java/lang/IllegalAccessError",
                  "Update to %s final field %s.%s attempted from a different class (%s) than the "
                  "field's declaring class",
                  kind, class_name(&arena, field->holder), field->name->text,
                  class_name(&arena, writer->holder));
    } else if (writer->name != initializer && writer->holder->major_version >= VERSION_JAVA_9) {
        throw_new(thread, "java/lang/IllegalAccessError",
                  "Update to %s final field %s.%s attempted from a different method (%s) than the "
                  "initializer method %s ",
                  kind, class_name(&arena, field->holder), field->name->text, writer->name->text,
                  initializer->text);
    }
    return !thread->exception;
}

Field *resolve_field(Thread *thread, Body *body, unsigned index, Opcode opcode) {
    ConstantPool *pool = body_pool(body);
    Field *field = pool_resolved(pool, index);
    if (!field) {
        MemberReference member = pool_member(pool, index);
        Class *owner = resolve_class(thread, pool, member.owner);
        if (!owner || !(field = keep(pool, index,
                                     resolve_field_in(thread, pool->holder, owner, member.name,
                                                      member.descriptor)))) {
            return NULL;
        }
    }
    bool wants_static = opcode == OP_GETSTATIC || opcode == OP_PUTSTATIC;
    if (field_is_static(field) != wants_static) {
        AUTO_RELEASE Arena arena = {0};
        throw_new(thread, CHANGE_ERROR, "Expected %s field %s.%s",
                  wants_static ? "static" : "non-static",
                  class_name(&arena, pool_resolved(pool, pool_member(pool, index).owner)),
                  field->name->text);
        return NULL;
    }
    bool writes_final =
        field->access & ACC_FINAL && (opcode == OP_PUTFIELD || opcode == OP_PUTSTATIC);
    return !writes_final || check_final_write(thread, body->method, field) ? field : NULL;
}

/* ---- Methods ---- */

static Method *find_method(Thread *thread, Class *owner, Symbol *name, Symbol *descriptor) {
    Method *method = class_find_method(owner, name, descriptor);
    for (const Class *class = owner; class && !method; class = class->super) {
        method = polymorphic_find(class, name);
    }
    if (!method || (name == SYMBOL("<init>") && method->holder != owner)) {
        AUTO_RELEASE Arena arena = {0};
        if (method) {
            throw_new(thread, "java/lang/NoSuchMethodError", "%s: method '%s' not found",
                      class_name(&arena, owner), signature_name(&arena, NULL, name, descriptor));
        } else {
            throw_no_such_method(thread, owner, name, descriptor);
        }
        return NULL;
    }
    return method;
}

Method *resolve_method_in(Thread *thread, Class *from, Class *owner, Symbol *name,
                          Symbol *descriptor, bool interface) {
    if (class_is_interface(owner) != interface) {
        AUTO_RELEASE Arena arena = {0};
        throw_new(thread, CHANGE_ERROR,
                  interface ? "Found class %s, but interface was expected"
                            : "Found interface %s, but class was expected",
                  class_name(&arena, owner));
        return NULL;
    }
    Method *method = find_method(thread, owner, name, descriptor);
    /* A method's place in the vtable is known once its class is linked. */
    if (!method || (from && !access_check_method(thread, from, owner, method)) ||
        !class_link(thread, method->holder)) {
        return NULL;
    }
    if (method_is_polymorphic(method)) {
        return polymorphic_instance(method, descriptor);
    }
    return !from || constraints_check_method(thread, from, method) ? method : NULL;
}

Method *resolve_special(Thread *thread, Class *from, Class *owner, Method *resolved) {
    Method *method = resolved;
    if (from && resolved->name != SYMBOL("<init>") && !class_is_interface(owner) && owner != from &&
        class_is_subtype(from, owner)) {
        owner = from->super;
        method = class_find_method(owner, resolved->name, resolved->descriptor);
        /* A static namesake in between hides nothing; `resolved` lies above it. */
        while (method_is_static(method) && method != resolved) {
            method = class_find_method(method->holder->super, resolved->name, resolved->descriptor);
            method = method ? method : resolved;
        }
    }
    if (method->holder != owner && class_is_interface(method->holder) &&
        !method_check_unambiguous(thread, owner, method)) {
        return NULL;
    }
    if (method->access & (ACC_ABSTRACT | ACC_STATIC)) {
        AUTO_RELEASE Arena arena = {0};
        throw_new(thread, method_is_static(method) ? CHANGE_ERROR : "java/lang/AbstractMethodError",
                  method_is_static(method) ? "Expecting non-static method '%s'" : "'%s'",
                  method_name(&arena, method));
        return NULL;
    }
    return method;
}

static bool check_form(Thread *thread, const Class *owner, const MemberReference *member,
                       bool interface) {
    if (class_is_interface(owner) == interface) {
        return true;
    }
    AUTO_RELEASE Arena arena = {0};
    throw_new(thread, CHANGE_ERROR, "Method '%s' must be %s constant",
              signature_name(&arena, owner, member->name, member->descriptor),
              interface ? "Methodref" : "InterfaceMethodref");
    return false;
}

bool resolve_check_static(Thread *thread, const Method *method, Opcode opcode) {
    if (method_is_static(method) == (opcode == OP_INVOKESTATIC)) {
        return true;
    }
    AUTO_RELEASE Arena arena = {0};
    const char *complaint = opcode == OP_INVOKESTATIC    ? "Expected static method"
                            : opcode == OP_INVOKEVIRTUAL ? "Expecting non-static method"
                                                         : "Expected instance not static method";
    throw_new(thread, CHANGE_ERROR, "%s '%s'", complaint, method_name(&arena, method));
    return false;
}

Method *resolve_method(Thread *thread, ConstantPool *pool, unsigned index, Opcode opcode) {
    MemberReference member = pool_member(pool, index);
    Class *owner = resolve_class(thread, pool, member.owner);
    Method *method = pool_resolved(pool, index);
    if (owner && !method) {
        bool interface = pool_tag(pool, index) == CONSTANT_INTERFACE_METHOD;
        if (opcode == OP_INVOKEVIRTUAL || opcode == OP_INVOKEINTERFACE ||
            check_form(thread, owner, &member, interface)) {
            method = keep(pool, index,
                          resolve_method_in(thread, pool->holder, owner, member.name,
                                            member.descriptor, interface));
        }
    }
    if (!method || !resolve_check_static(thread, method, opcode)) {
        return NULL;
    }
    return opcode == OP_INVOKESPECIAL ? resolve_special(thread, pool->holder, owner, method)
                                      : method;
}
