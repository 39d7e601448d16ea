#include "debugger/mirror/invoke.h"

#include "debugger/mirror/debuggee.h"
#include "debugger/mirror/frame.h"
#include "debugger/mirror/object.h"
#include "debugger/support/interrupt.h"
#include "debugger/support/words.h"

static JdwpCommand command_for(const Invocation *call) {
    if (call->receiver) {
        return JDWP_ObjectReference_InvokeMethod;
    }
    if (same_text(call->method->name, "<init>")) {
        return JDWP_ClassType_NewInstance;
    }
    return call->method->owner->kind == CLASS_KIND_INTERFACE ? JDWP_InterfaceType_InvokeMethod
                                                             : JDWP_ClassType_InvokeMethod;
}

static uint32_t post_call(Debuggee *debuggee, const Invocation *call) {
    const MethodMirror *method = call->method;
    Buffer *body = request_begin(debuggee, command_for(call));
    jdwp_put_id(body, call->receiver ? call->receiver : method->owner->id);
    jdwp_put_id(body, call->thread);
    if (call->receiver) {
        jdwp_put_id(body, method->owner->id);
    }
    jdwp_put_id(body, method->id);
    unsigned count = descriptor_argument_count(method->descriptor);
    jdwp_put_int(body, (int32_t)count);
    for (unsigned i = 0; i < count; i++) {
        jdwp_put_value(body, datum_to_wire(call->arguments[i]));
    }
    jdwp_put_int(body, JDWP_INVOKE_SINGLE_THREADED |
                           (call->nonvirtual ? JDWP_INVOKE_NONVIRTUAL : 0) |
                           (debuggee->is_vitro ? JDWP_INVOKE_WITHOUT_EVENT : 0));
    return request_post(debuggee);
}

/* JDWP can end a call only by throwing into it, and making an exception would take another call.
   But every VM keeps an OutOfMemoryError ready, which a `catch (Exception e)` lets pass. */
static void throw_into(Debuggee *debuggee, ObjectHandle thread) {
    ClassMirror *class = class_find(debuggee, "Ljava/lang/OutOfMemoryError;", NULL);
    Buffer *body = request_begin(debuggee, JDWP_ReferenceType_Instances);
    jdwp_put_id(body, class ? class->id : 0);
    jdwp_put_int(body, 1);
    JdwpReader spare = request_send(debuggee);
    jdwp_read_count(&spare);
    body = request_begin(debuggee, JDWP_ThreadReference_Stop);
    jdwp_put_id(body, thread);
    jdwp_put_id(body, jdwp_read_value(&spare).bits);
    request_send(debuggee);
}

/* A thread that is blocked on a monitor or in native code ignores the exception until it wakes. */
static _Noreturn void abort_call(Debuggee *debuggee, ObjectHandle thread, uint32_t ticket) {
    bool ended = TRY(throw_into(debuggee, thread); request_await(debuggee, ticket));
    debuggee_forget_stop(debuggee);
    if (!ended) {
        jdwp_client_abandon(debuggee->client, ticket);
        fail("The call was interrupted, but its thread is blocked. It ends once it wakes.");
    }
    fail("The call was interrupted.");
}

static _Noreturn void explain_refusal(Debuggee *debuggee, ObjectHandle thread) {
    if (!debuggee->is_vitro) {
        fail_with_code(JDWP_ERROR_INVALID_THREAD,
                       "On this VM a call needs a thread that stopped at a breakpoint or after a "
                       "step. Try \"stepi\" first.");
    }
    CodeLocation place = thread_frame(debuggee, thread, 0).location;
    fail_with_code(JDWP_ERROR_INVALID_THREAD,
                   "This thread cannot run a call while it is %s %s.%s. \"stepi\" runs it until it "
                   "can; or select another thread.",
                   place.bci < 0 ? "in the native method" : "waiting for a lock or for the VM, in",
                   place.method->owner->name, place.method->name);
}

Outcome invoke(const Invocation *call) {
    Debuggee *debuggee = call->method->owner->debuggee;
    uint32_t ticket = post_call(debuggee, call);
    JdwpPacket packet;
    while (!jdwp_client_take_reply(debuggee->client, ticket, scratch(), &packet)) {
        if (interrupt_pending()) {
            abort_call(debuggee, call->thread, ticket);
        }
        debuggee->attend(debuggee->attendant_context, call->thread);
    }
    debuggee_forget_stop(debuggee);
    if (packet.error == JDWP_ERROR_INVALID_THREAD ||
        packet.error == JDWP_ERROR_THREAD_NOT_SUSPENDED) {
        explain_refusal(debuggee, call->thread);
    }
    JdwpReader reply = reply_body(packet);
    Outcome outcome = {.value = read_datum(&reply)};
    outcome.exception = jdwp_read_value(&reply).bits;
    object_keep(debuggee, outcome.exception);
    object_keep(debuggee, outcome.value.type == TYPE_REFERENCE ? outcome.value.object : 0);
    return outcome;
}
