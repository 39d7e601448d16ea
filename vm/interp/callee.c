/* Entering methods of every kind. */
#include "vm/interp/frames.h"
#include "vm/interp/hooks.h"
#include "vm/interp/interpreter.h"
#include "vm/library/known.h"
#include "vm/link/link.h"
#include "vm/runtime/exception.h"

static MethodEntry choose_entry(Method *method) {
    if (method->access & ACC_ABSTRACT) {
        return ENTRY_ABSTRACT;
    }
    /* A probe must see the Java code that a builtin would stand in for. But that code may
       give other results, which a replay cannot have. */
    if (!method->body || !method->body->probes || is_deterministic()) {
        method->builtin = builtin_find(method);
        if (method->builtin || !method->body) {
            return method->builtin ? ENTRY_BUILTIN : ENTRY_NATIVE;
        }
    }
    code_of(method->body);
    return ENTRY_INTERPRETED;
}

void method_prepare(Method *method) {
    MethodEntry unprepared = ENTRY_UNPREPARED;
    if (method->entry == unprepared) {
        atomic_compare_exchange_strong(&method->entry, &unprepared, choose_entry(method));
    }
}

static Method *follow_link(Thread *thread, const Method *link, const Value *slots) {
    Method *target = member_name_target(slots[link->argument_slots - 1].object);
    if (method_is_static(target)) {
        return target;
    }
    if (!slots[0].object) {
        throw_null_pointer(thread);
        return NULL;
    }
    return link->entry == ENTRY_LINK_DIRECT
               ? target
               : method_select(thread, object_class(slots[0].object), target);
}

/* Calls in bytecode are resolved again after a removal. Handles, reflection and JNI come here. */
static Method *follow_removal(Thread *thread, const Method *removed) {
    Method *successor = method_successor(removed);
    if (!successor) {
        throw_no_such_method(thread, removed->holder, removed->name, removed->descriptor);
    }
    return successor;
}

Method *callee_settle(Thread *thread, Method *method, Value *slots) {
    while (method) {
        switch (atomic_load(&method->entry)) {
        case ENTRY_UNPREPARED:
            method_prepare(method);
            break;
        case ENTRY_INVOKE_BASIC:
            method = method_handle_entry(slots[0].object);
            break;
        case ENTRY_LINK_DIRECT:
        case ENTRY_LINK_VIRTUAL:
            method = follow_link(thread, method, slots);
            break;
        case ENTRY_REMOVED:
            method = follow_removal(thread, method);
            break;
        case ENTRY_ABSTRACT:
            throw_abstract_method(thread, object_class(slots[0].object), method);
            return NULL;
        default:
            return method;
        }
    }
    return NULL;
}

bool callee_is_interpreted(const Thread *thread, const Method *method) {
    Body *body = method->body;
    MethodEntry entry = method->entry;
    if (!body || (entry == ENTRY_COMPILED && !thread->observed && !clock_is_near_alarm()) ||
        (entry == ENTRY_BUILTIN && (is_deterministic() || (!thread->observed && !body->probes)))) {
        return false;
    }
    return code_of(body);
}

static Value call_reporting(Thread *thread, Method *method, Value *slots) {
    debug_on_native_entry(thread);
    Value result =
        method->builtin ? method->builtin(thread, slots) : native_call(thread, method, slots);
    bool is_reference = method->result == TYPE_REFERENCE;
    Value held =
        is_reference
            ? (Value){.handle = thread->exception ? NULL : handle_new(thread, result.object)}
            : result;
    debug_on_native_exit(thread, held);
    return is_reference ? (Value){.object = handle_get(held.handle)} : result;
}

static Value call_native(Thread *thread, Method *method, Value *slots) {
    HANDLE_SCOPE(thread);
    Frame *frame = frame_push_native(thread, method, slots);
    if (UNLIKELY(method->access & ACC_SYNCHRONIZED)) {
        frame_lock(thread, frame, method);
        if (thread->exception) {
            return frame_finish(thread, frame, (Value){0});
        }
    }
    Value result = UNLIKELY(thread->observed || method->probed)
                       ? call_reporting(thread, method, slots)
                   : method->builtin ? method->builtin(thread, slots)
                                     : native_call(thread, method, slots);
    if (LIKELY(!frame->flags && !thread->exception && !(thread->requests & REQUEST_THROW))) {
        thread->frame = frame->caller;
        return result;
    }
    if (thread->requests & REQUEST_THROW) {
        thread_poll_in_java(thread);
    }
    return frame_finish(thread, frame, thread->exception ? (Value){0} : result);
}

Value callee_run(Thread *thread, Method *method, Value *slots) {
    if (method->builtin || !method->body) {
        return call_native(thread, method, slots);
    }
    /* Compiled code takes room on the Java stack too, when it deoptimises. */
    bool fits = (char *)__builtin_frame_address(0) >= thread->native_limit &&
                (char *)slots < thread->java_limit;
    if (UNLIKELY(!fits) && !stack_extend_or_throw(thread)) {
        return (Value){0};
    }
    return jit_call(thread, method, slots);
}

Value interpreter_call(Thread *thread, Method *method) {
    Value *slots = java_stack_top(thread);
    method = method->entry == ENTRY_INTERPRETED ? method : callee_settle(thread, method, slots);
    if (!method) {
        return (Value){0};
    }
    bool interpreted = callee_is_interpreted(thread, method);
    bool fits = (char *)__builtin_frame_address(0) > thread->native_limit &&
                (interpreted ? frame_fits(thread, method->body, slots)
                             : (char *)slots < thread->java_limit);
    if (!fits && !stack_extend_or_throw(thread)) {
        return (Value){0};
    }
    if (!interpreted) {
        return callee_run(thread, method, slots);
    }
    Frame *frame = frame_push(thread, thread->frame, method->body, slots);
    frame->pc = frame->body->instructions;
    frame->top = frame_operands(frame);
    return interpreter_resume(thread, frame, RESUME_EXECUTE, (Value){0});
}
