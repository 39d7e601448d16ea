/* The selection of overrides (JVMS 5.4.6), and its errors. */
#include "vm/core/names.h"
#include "vm/link/link.h"
#include "vm/options/release.h"
#include "vm/runtime/exception.h"
#include "vm/threads/walker.h"

Method *method_successor(const Method *removed) {
    Method *found = class_find_method(removed->holder, removed->name, removed->descriptor);
    bool takes_same_calls = found && found->name->text[0] != '<' &&
                            !((found->access | removed->access) & ACC_PRIVATE) &&
                            method_is_static(found) == method_is_static(removed);
    return takes_same_calls ? found : NULL;
}

static Method *search_superclasses(const Class *class, const Method *method) {
    Method *found = NULL;
    for (; class && !found; class = class->super) {
        found = class_inheritable_method(class, method->name, method->descriptor);
    }
    return found;
}

static Method *select_for_interface(const Class *receiver, const Method *method) {
    Method *selected = search_superclasses(receiver, method);
    if (selected) {
        return (selected->access & (ACC_PUBLIC | ACC_ABSTRACT)) == ACC_PUBLIC ? selected : NULL;
    }
    Inherited found = class_search_interfaces(receiver, method->name, method->descriptor);
    return found.conflicting ? NULL : found.concrete;
}

Method *method_select_quietly(Class *receiver, Method *method) {
    if (UNLIKELY(method->presence == METHOD_REMOVED)) {
        Method *successor = method_successor(method);
        method = successor ? successor : method;
    }
    if (method->table_index == NOT_IN_TABLE || !class_is_interface(method->holder)) {
        return method_try_select(receiver, method);
    }
    InterfaceTable *table = class_itable(receiver, method->holder);
    Method *selected = table && table->methods ? table->methods[method->table_index] : NULL;
    if (table && !selected) {
        selected = select_for_interface(receiver, method);
        if (table->methods) {
            table->methods[method->table_index] = selected;
        }
    }
    return selected;
}

bool call_checks_receiver(const Class *caller, Opcode opcode, const Method *method) {
    return opcode == OP_INVOKESPECIAL && class_is_interface(caller) &&
           method->name != SYMBOL("<init>");
}

void throw_unrelated_receiver(Thread *thread, const Class *receiver, const Class *caller) {
    AUTO_RELEASE Arena arena = {0};
    throw_new(thread, "java/lang/IllegalAccessError",
              "Receiver class %s must be the current class or a subtype of interface %s",
              class_name(&arena, receiver), class_name(&arena, caller));
}

void throw_not_implemented(Thread *thread, const Class *receiver, const Class *interface) {
    AUTO_RELEASE Arena arena = {0};
    throw_new(thread, "java/lang/IncompatibleClassChangeError",
              "Class %s does not implement the requested interface %s",
              class_name(&arena, receiver), class_name(&arena, interface));
}

void throw_abstract_method(Thread *thread, const Class *receiver, const Method *method) {
    AUTO_RELEASE Arena arena = {0};
    const Class *holder = method->holder;
    throw_new(thread, "java/lang/AbstractMethodError",
              "Receiver class %s does not define or inherit an implementation of the resolved "
              "method '%s%s' of %s %s.",
              class_name(&arena, receiver), method->access & ACC_ABSTRACT ? "abstract " : "",
              signature_name(&arena, NULL, method->name, method->descriptor), class_sort(holder),
              class_name(&arena, holder));
}

void throw_no_such_method(Thread *thread, const Class *owner, const Symbol *name,
                          const Symbol *descriptor) {
    AUTO_RELEASE Arena arena = {0};
    throw_new(thread, "java/lang/NoSuchMethodError", "'%s'",
              signature_name(&arena, owner, name, descriptor));
}

bool method_check_unambiguous(Thread *thread, const Class *class, const Method *method) {
    Inherited found = class_search_interfaces(class, method->name, method->descriptor);
    if (found.conflicting) {
        throw_new(thread, "java/lang/IncompatibleClassChangeError",
                  "Conflicting default methods: %s.%s %s.%s", found.concrete->holder->name->text,
                  method->name->text, found.conflicting->holder->name->text, method->name->text);
    }
    return !found.conflicting;
}

/* Whether the innermost frame is at this sort of call, or at the `linker` through which method
   handles make it. Only a call that the tables cannot answer asks, in whichever tier. */
static bool is_in_call(Thread *thread, Opcode opcode, const Symbol *linker) {
    FrameCursor frame;
    Bytecode call;
    if (!frame_first(&frame, thread) || !frame.body ||
        !bytecode_decode(frame.body->code, frame.body->code_length, frame.bci, &call)) {
        return false;
    }
    return call.opcode == opcode || (call.opcode == OP_INVOKESTATIC &&
                                     pool_member(body_pool(frame.body), call.index).name == linker);
}

/* Before JDK 25, HotSpot's interface calls report conflicting defaults as a missing method. */
static bool overlooks_conflicts(Thread *thread) {
    return jdk_release < 25 && is_in_call(thread, OP_INVOKEINTERFACE, SYMBOL("linkToInterface"));
}

static void throw_selection_error(Thread *thread, Class *receiver, const Method *method) {
    const Method *selected = search_superclasses(receiver, method);
    if (!class_itable(receiver, method->holder)) {
        throw_not_implemented(thread, receiver, method->holder);
    } else if (selected && !(selected->access & ACC_PUBLIC)) {
        AUTO_RELEASE Arena arena = {0};
        throw_new(thread, "java/lang/IllegalAccessError", "'%s'",
                  signature_name(&arena, receiver, method->name, method->descriptor));
    } else if (selected || overlooks_conflicts(thread) ||
               method_check_unambiguous(thread, receiver, method)) {
        throw_abstract_method(thread, receiver, method);
    }
}

/* An interface's table holds only public methods, as invokeinterface may run no other. But
   invokevirtual may, when it names a class that inherits the method from an interface. */
static Method *select_non_public(Thread *thread, const Class *receiver, const Method *method) {
    Method *selected = search_superclasses(receiver, method);
    bool allowed = selected && is_in_call(thread, OP_INVOKEVIRTUAL, SYMBOL("linkToVirtual"));
    return allowed ? selected : NULL;
}

Method *method_select(Thread *thread, Class *receiver, Method *method) {
    Method *selected = method_select_quietly(receiver, method);
    if (selected) {
        return selected;
    }
    selected = select_non_public(thread, receiver, method);
    if (!selected) {
        throw_selection_error(thread, receiver, method);
    } else if (selected->access & ACC_ABSTRACT) {
        throw_abstract_method(thread, receiver, method);
        return NULL;
    }
    return selected;
}
