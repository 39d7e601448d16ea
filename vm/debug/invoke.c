#include "vm/debug/invoke.h"

#include "vm/debug/back_end/off_record.h"
#include "vm/debug/connection.h"
#include "vm/debug/ids.h"
#include "vm/debug/values.h"
#include "vm/heap/heap.h"
#include "vm/jit/jit.h"
#include "vm/library/known.h"
#include "vm/library/thread_fields.h"
#include "vm/link/link.h"
#include "vm/options/run_mode.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/threads/park.h"
#include "vm/threads/safepoint.h"

struct Invocation {
    uint64_t ticket;
    unsigned session;
    int32_t options;
    bool keeps_results;
    Method *method;
    Handle receiver;
    Value arguments[MAXIMUM_ARGUMENTS];
    VECTOR(Handle) roots;
};

static bool is_constructor(const Method *method) {
    return method->name == SYMBOL("<init>");
}

SavedThreadState invoke_begin(Thread *thread) {
    SavedThreadState saved = {.exception = handle_new(thread, thread->exception),
                              .noticed_exception = handle_new(thread, thread->noticed_exception),
                              .status = thread_object_status(thread->platform->object),
                              .had_permit = atomic_exchange(&thread->platform->permit, false),
                              .permits_taken = thread->permits_taken};
    exception_take(thread);
    thread_open_reserve(thread);
    return saved;
}

void invoke_end(Thread *thread, SavedThreadState saved) {
    thread_close_reserve(thread);
    thread_set_status(thread, saved.status);
    /* An unpark that the call took may have been meant for the program. One too many is harmless,
       since a park may end for no reason. */
    if (saved.had_permit || thread->permits_taken != saved.permits_taken) {
        thread->platform->permit = true;
    }
    thread->exception = handle_get(saved.exception);
    thread->noticed_exception = handle_get(saved.noticed_exception);
}

Value invoke_call(Thread *thread, Method *method, Handle receiver, const Value *arguments,
                  bool is_virtual) {
    jit_deoptimize_top_frame(thread);
    if (is_constructor(method)) {
        Handle made = handle_new(
            thread, class_instantiate(thread, method->holder, "java/lang/InstantiationException"));
        if (made) {
            call_method(thread, method, made, arguments);
        }
        return (Value){.object = thread->exception ? NULL : *made};
    }
    if (method_is_static(method)) {
        return class_initialize(thread, method->holder)
                   ? call_method(thread, method, NULL, arguments)
                   : (Value){0};
    }
    return (is_virtual ? call_selected : call_method)(thread, method, receiver, arguments);
}

static void free_invocation(Invocation *invocation) {
    VECTOR_EACH (root, &invocation->roots) {
        heap_delete_root(*root);
    }
    VECTOR_FREE(&invocation->roots);
    free(invocation);
}

static Handle keep(Invocation *invocation, Object *object) {
    if (!object) {
        return NULL;
    }
    VECTOR_PUSH(&invocation->roots, heap_new_global(object));
    return VECTOR_LAST(&invocation->roots);
}

static bool method_suits(const TargetInvoke *invoke, Class *class, const Method *method,
                         const Object *receiver) {
    if (invoke->kind == TARGET_INVOKE_NEW || method->name->text[0] == '<') {
        return invoke->kind == TARGET_INVOKE_NEW && is_constructor(method) &&
               method->holder == class;
    }
    if (method_is_static(method)) {
        return class == method->holder ||
               (!class_is_interface(method->holder) && class_is_subtype(class, method->holder));
    }
    return object_is_instance(receiver, method->holder);
}

static JdwpError prepare(const TargetInvoke *invoke, Invocation *invocation) {
    Class *class;
    Object *receiver = NULL;
    JDWP_TRY(ids_class(invoke->class_id, &class));
    JDWP_TRY(ids_method(invoke->method, &invocation->method));
    JDWP_TRY(invoke->receiver ? ids_object(invoke->receiver, &receiver) : JDWP_OK);
    const Method *method = invocation->method;
    if (!method_suits(invoke, class, method, receiver)) {
        return JDWP_ERROR_INVALID_METHODID;
    }
    if (invoke->arguments.count != descriptor_argument_count(method->descriptor->text)) {
        return JDWP_ERROR_ILLEGAL_ARGUMENT;
    }
    keep(invocation, *method->holder->mirror);
    invocation->receiver = keep(invocation, receiver);
    size_t index = 0;
    EACH_PARAMETER (parameter, method->descriptor->text) {
        Value *argument = &invocation->arguments[index];
        JDWP_TRY(values_accept_declared(invoke->arguments.items[index++], method->holder, parameter,
                                        argument));
        if (type_of_letter(*parameter) == TYPE_REFERENCE) {
            argument->handle = keep(invocation, argument->object);
        }
    }
    return JDWP_OK;
}

static bool can_run(DebugThread *record, const TargetInvoke *invoke) {
    return record->state == STATE_AT_EVENT || off_record_can_lend_turn(record) ||
           (invoke->options & JDWP_INVOKE_WITHOUT_EVENT &&
            threads_find_stopped(invoke->thread, &record) == JDWP_OK &&
            record->state == STATE_IN_PAUSE);
}

JdwpError invoke_start(UNUSED TargetCall *call, const TargetInvoke *invoke) {
    DebugThread *record;
    JDWP_TRY(threads_find(invoke->thread, &record));
    if (!record || record->invocation || !can_run(record, invoke)) {
        return record && (record->invocation || record->invoke_depth) ? JDWP_ERROR_ALREADY_INVOKING
                                                                      : JDWP_ERROR_INVALID_THREAD;
    }
    Invocation *invocation = allocate_zeroed(sizeof *invocation);
    bool is_off_record = run_mode == RUN_OFF_THE_RECORD;
    *invocation = (Invocation){.ticket = invoke->ticket,
                               .session = debug_session,
                               .keeps_results = invoke->keeps_results,
                               .options = invoke->options |
                                          (is_off_record ? JDWP_INVOKE_SINGLE_THREADED : 0)};
    JdwpError error = prepare(invoke, invocation);
    if (error != JDWP_OK) {
        free_invocation(invocation);
        return error;
    }
    record->invocation = invocation;
    thread_wake(record->thread);
    threads_resume(invocation->options & JDWP_INVOKE_SINGLE_THREADED ? record : NULL);
    if (is_off_record) {
        off_record_lend_turn(record);
    }
    return JDWP_OK;
}

static JdwpValue give(Handle handle, Freshness freshness) {
    return (JdwpValue){ids_tag(handle_get(handle)),
                       ids_of_fresh_object(handle_get(handle), freshness)};
}

/* Suspends again whatever the call resumed. A reference in `result` is a handle. */
static void answer(DebugThread *record, const Invocation *invocation, Value result,
                   Handle exception) {
    const Method *method = invocation->method;
    if (!invocation->keeps_results || !threads_are_all_suspended()) {
        ids_age();
    }
    threads_suspend(invocation->options & JDWP_INVOKE_SINGLE_THREADED ? record : NULL);
    record->state = STATE_AT_EVENT;
    JdwpValue value = is_constructor(method)             ? give(result.handle, FRESH_MADE)
                      : method->result == TYPE_REFERENCE ? give(result.handle, FRESH_RETURNED)
                                                         : ids_typed_value(method->result, result);
    debug_listener->invoked(debug_listener, invocation->ticket, value,
                            give(exception, FRESH_RETURNED));
}

static void change_depth(DebugThread *record, int change) {
    record->invoke_depth += (unsigned)change;
    record->thread->is_in_debugger_call = record->invoke_depth > 0;
    threads_update_observed(record);
}

/* Returns with the lock held. */
static void run(DebugThread *record, Invocation *invocation) {
    Thread *thread = record->thread;
    Method *method = invocation->method;
    HANDLE_SCOPE(thread);
    SavedThreadState saved = invoke_begin(thread);
    change_depth(record, 1);
    Value result = invoke_call(thread, method, invocation->receiver, invocation->arguments,
                               !(invocation->options & JDWP_INVOKE_NONVIRTUAL));
    if (method->result == TYPE_REFERENCE || is_constructor(method)) {
        result.handle = handle_new(thread, result.object);
    }
    Handle exception = handle_new(thread, exception_take(thread));
    jit_on_debugger_call_ended(thread);
    invoke_end(thread, saved);
    debug_lock(thread);
    change_depth(record, -1);
    thread_withdraw_throw(thread); /* it was meant to end the call, which has come first */
    if (invocation->session == debug_session) {
        answer(record, invocation, result, exception);
    }
    free_invocation(invocation);
}

void invoke_serve(DebugThread *record) {
    for (;;) {
        thread_poll(record->thread);
        Invocation *invocation = atomic_exchange(&record->invocation, NULL);
        if (!invocation) {
            return;
        }
        if (invocation->session != debug_session) {
            free_invocation(invocation); /* its debugger left before it could start */
            return;
        }
        run(record, invocation);
        debug_unlock_and_flush(record->thread); /* it halts here, with none of the call's handles */
    }
}
