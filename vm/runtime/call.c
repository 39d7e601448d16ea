#include "vm/runtime/call.h"

#include "vm/core/lookup.h"
#include "vm/heap/heap.h"
#include "vm/outside/clock.h"
#include "vm/runtime/classes.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/hooks.h"

static Value to_slot(Value argument, Type type) {
    if (type == TYPE_REFERENCE) {
        return (Value){.object = handle_get(argument.handle)};
    }
    return type == TYPE_BOOLEAN ? (Value){.i = (uint8_t)argument.i != 0}
                                : value_narrow(argument, type);
}

Value call_method(Thread *thread, Method *method, Handle receiver, const Value *arguments) {
    Value *slot = java_stack_top(thread);
    if (!method_is_static(method)) {
        slot++->object = handle_get(receiver);
    }
    EACH_PARAMETER (parameter, method->descriptor->text) {
        Type type = type_of_letter(*parameter);
        *slot = to_slot(*arguments++, type);
        slot += type_info[type].slots;
    }
    clock_tick();
    Frame *caller = thread->frame;
    if (!caller || caller->flags & FRAME_CALLS_FROM_C) {
        return interpreter_call(thread, method);
    }
    caller->flags |= FRAME_CALLS_FROM_C;
    Value result = interpreter_call(thread, method);
    caller->flags &= ~FRAME_CALLS_FROM_C;
    return result;
}

Value call_selected(Thread *thread, Method *method, Handle receiver, const Value *arguments) {
    if (!handle_get(receiver)) {
        throw_null_pointer(thread);
        return (Value){0};
    }
    Method *selected = method_select(thread, object_class(*receiver), method);
    return selected ? call_method(thread, selected, receiver, arguments) : (Value){0};
}

void call_read_arguments(const Method *method, va_list list, Value *arguments) {
    EACH_PARAMETER (parameter, method->descriptor->text) {
        switch (type_of_letter(*parameter)) {
        case TYPE_REFERENCE:
            arguments++->handle = va_arg(list, Handle);
            break;
        case TYPE_LONG:
            arguments++->j = va_arg(list, int64_t);
            break;
        case TYPE_DOUBLE:
            arguments++->d = va_arg(list, double);
            break;
        case TYPE_FLOAT:
            arguments++->f = (float)va_arg(list, double);
            break;
        default:
            arguments++->i = va_arg(list, int);
        }
    }
}

static Value call_by_name(Thread *thread, Class *class, Handle receiver, const char *name,
                          const char *descriptor, va_list list) {
    Method *method = class_find_method(class, symbol_of(name), symbol_of(descriptor));
    if (!method) {
        throw_new(thread, "java/lang/NoSuchMethodError", "%s.%s%s", class->name->text, name,
                  descriptor);
        return (Value){0};
    }
    Value arguments[MAXIMUM_ARGUMENTS];
    call_read_arguments(method, list, arguments);
    return call_selected(thread, method, receiver, arguments);
}

Value call_virtual(Thread *thread, Handle receiver, const char *name, const char *descriptor, ...) {
    if (!thread->exception && !handle_get(receiver)) {
        throw_null_pointer(thread);
    }
    if (thread->exception) {
        return (Value){0};
    }
    va_list list;
    va_start(list, descriptor);
    Value result = call_by_name(thread, object_class(*receiver), receiver, name, descriptor, list);
    va_end(list);
    return result;
}

Object *call_new(Thread *thread, Class *class, const char *descriptor, ...) {
    if (thread->exception || !class_initialize(thread, class)) {
        return NULL;
    }
    HANDLE_SCOPE(thread);
    Handle object = handle_new(thread, heap_new_instance(thread, class));
    if (object) {
        va_list list;
        va_start(list, descriptor);
        call_by_name(thread, class, object, "<init>", descriptor, list);
        va_end(list);
    }
    return thread->exception ? NULL : handle_get(object);
}

Class *upcall_class(Thread *thread, Upcall upcall) {
    return boot_class(thread, upcall_rows[upcall].class_name);
}

Method *upcall_method(Thread *thread, Upcall upcall) {
    static Method *_Atomic found[UPCALL_COUNT]; /* boot classes are never unloaded */
    Method *method = found[upcall];
    if (method) {
        return class_initialize(thread, method->holder) ? method : NULL;
    }
    INVARIANT(upcall_exists(upcall));
    const UpcallRow *row = &upcall_rows[upcall];
    Class *class = upcall_class(thread, upcall);
    if (!class) {
        return NULL;
    }
    method = class_find_method(class, symbol_of(row->method_name), symbol_of(row->descriptor));
    if (!method) {
        throw_new(thread, "java/lang/NoSuchMethodError", "%s.%s%s", row->class_name,
                  row->method_name, row->descriptor);
    }
    found[upcall] = method;
    return method;
}

static Object *construct(Thread *thread, Method *constructor, const Value *arguments) {
    HANDLE_SCOPE(thread);
    Handle object = handle_new(thread, heap_new_instance(thread, constructor->holder));
    if (object) {
        call_method(thread, constructor, object, arguments);
    }
    return thread->exception ? NULL : handle_get(object);
}

Value call_library(Thread *thread, Upcall upcall, ...) {
    Method *method = thread->exception ? NULL : upcall_method(thread, upcall);
    if (!method) {
        return (Value){0};
    }
    bool constructs = method->name == SYMBOL("<init>");
    bool has_receiver = !constructs && !method_is_static(method);
    Value arguments[MAXIMUM_ARGUMENTS];
    va_list list;
    va_start(list, upcall);
    Handle receiver = has_receiver ? va_arg(list, Handle) : NULL;
    call_read_arguments(method, list, arguments);
    va_end(list);
    if (constructs) {
        return (Value){.object = construct(thread, method, arguments)};
    }
    return has_receiver ? call_selected(thread, method, receiver, arguments)
                        : call_method(thread, method, NULL, arguments);
}
