#include "debugger/mirror/invoke.h"

#include "debugger/mirror/debuggee.h"
#include "debugger/mirror/frame.h"
#include "debugger/mirror/object.h"
#include "debugger/mirror/obstacle.h"
#include "debugger/mirror/queued_lock.h"
#include "debugger/support/files.h"
#include "debugger/support/interrupt.h"
#include "debugger/support/words.h"

/* How long a call runs before vdb first looks whether it is blocked. Each later look comes after
   twice the time, so a long call loses little to them. */
#define FIRST_LOOK (NANOSECONDS / 2)

/* How long an interrupted call gets to unwind. */
enum { ABORT_MILLISECONDS = 1000 };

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

/* HotSpot's agent holds back interrupts and errors while a thread is in an event, calls included,
   and would deliver them to the program afterwards. The end of any further event lifts that. */
static void make_call_reachable(Debuggee *debuggee, ObjectHandle thread) {
    Buffer *body = request_begin(debuggee, JDWP_EventRequest_Set);
    jdwp_put_byte(body, JDWP_EVENT_METHOD_ENTRY);
    jdwp_put_byte(body, JDWP_SUSPEND_NONE);
    jdwp_put_int(body, 2);
    jdwp_put_byte(body, JDWP_MODIFIER_THREAD_ONLY);
    jdwp_put_id(body, thread);
    jdwp_put_byte(body, JDWP_MODIFIER_COUNT);
    jdwp_put_int(body, 1);
    request_tell(debuggee);
}

static uint32_t post_call(Debuggee *debuggee, const Invocation *call) {
    if (!debuggee->is_vitro) {
        make_call_reachable(debuggee, call->thread);
    }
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

static bool ends_soon(Debuggee *debuggee, PendingCall call) {
    return request_reply_within(debuggee, call.ticket, ABORT_MILLISECONDS, &(JdwpPacket){0});
}

/* For a call of vdb's own, which cannot block. */
static void call_briefly(Debuggee *debuggee, const Invocation *call) {
    ends_soon(debuggee, (PendingCall){.ticket = post_call(debuggee, call)});
    debuggee_forget_stop(debuggee);
}

static bool is_interrupted(Debuggee *debuggee, ObjectHandle thread) {
    const FieldMirror *flag = thread_field(debuggee, "interrupted");
    return flag && object_read(debuggee, thread, flag).integer;
}

static void set_interrupted(Debuggee *debuggee, ObjectHandle thread, bool value) {
    const FieldMirror *flag = thread_field(debuggee, "interrupted");
    if (flag) {
        object_write(debuggee, thread, flag, datum_integer(TYPE_BOOLEAN, value));
    }
}

/* HotSpot's agent takes over an interrupt that a call ends with, and raises it again at the end of
   the next event. This lets it do so in a call that consumes it. */
static void drain_interrupt(Debuggee *debuggee, ObjectHandle thread) {
    ClassMirror *class = class_find(debuggee, "Ljava/lang/Thread;", NULL);
    call_briefly(debuggee, &(Invocation){thread, class_find_method(class, "interrupted", "()Z")});
}

/* Waits for the call's end, and gives the thread the interrupt status that the program expects. */
static bool await_end(Debuggee *debuggee, PendingCall call, bool interrupted) {
    bool has_ended = ends_soon(debuggee, call);
    debuggee_forget_stop(debuggee);
    if (has_ended && !debuggee->is_vitro) {
        TRY(drain_interrupt(debuggee, call.thread));
    }
    TRY(set_interrupted(debuggee, call.thread, interrupted));
    return has_ended;
}

/* The call may have passed the interrupt on, but it is not meant for the program. */
static bool ends_by_interrupt(Debuggee *debuggee, PendingCall call) {
    thread_tell(debuggee, JDWP_ThreadReference_Interrupt, call.thread);
    return await_end(debuggee, call, false);
}

/* A VM also interrupts the thread that it throws into, which the program must not notice. */
static bool ends_by_error(Debuggee *debuggee, PendingCall call) {
    bool was_interrupted;
    if (!TRY(was_interrupted = is_interrupted(debuggee, call.thread)) ||
        !TRY(throw_into(debuggee, call.thread))) {
        return false;
    }
    return await_end(debuggee, call, was_interrupted);
}

/* The method by which a timed wait leaves the queue, in a synchroniser or a StampedLock. Its
   parameters after the node are flags about interrupts. */
static MethodMirror *find_canceller(ClassMirror *class) {
    for (; class; class = class_super(class)) {
        MethodList methods = class_methods(class);
        VECTOR_EACH (method, &methods) {
            if (same_text((*method)->name, "cancelAcquire")) {
                return *method;
            }
        }
    }
    return NULL;
}

/* An error leaves the thread's node in a lock's queue, where it would hold up every later thread.
 */
static void leave_queue(Debuggee *debuggee, ObjectHandle thread, ObjectHandle lock) {
    object_write(debuggee, thread, thread_field(debuggee, "parkBlocker"), datum_object(0));
    ObjectHandle node = queued_lock_node(debuggee, lock, thread);
    MethodMirror *cancel = node ? find_canceller(object_class(debuggee, lock)) : NULL;
    if (cancel) {
        Datum no = datum_integer(TYPE_BOOLEAN, false);
        Invocation call = {thread, cancel, lock, true, (Datum[]){datum_object(node), no, no}};
        call_briefly(debuggee, &call);
    }
}

/* An interrupt is the gentler way. After one that fails, the call may wait for something else. */
static bool end_call(Debuggee *debuggee, PendingCall call, Obstacle *obstacle) {
    if (request_reply_within(debuggee, call.ticket, 0, &(JdwpPacket){0})) {
        return true;
    }
    if (obstacle_is_interruptible(*obstacle)) {
        if (ends_by_interrupt(debuggee, call)) {
            return true;
        }
        *obstacle = obstacle_find(debuggee, call);
    }
    if (obstacle->must_finish || !ends_by_error(debuggee, call)) {
        return false;
    }
    if (obstacle->object) {
        TRY(leave_queue(debuggee, call.thread, obstacle->object));
    }
    return true;
}

/* A thread that stays in its call is suspended like all others. The VM suspends it once more when
   the call ends, and invoke_settle_abandoned undoes that. */
static _Noreturn void abort_call(Debuggee *debuggee, PendingCall call, Obstacle obstacle) {
    const char *outcome = interrupt_pending() ? "was interrupted" : "was given up";
    const char *cause = obstacle.text ? scratch_format(": it %s", obstacle.text) : "";
    bool has_ended = end_call(debuggee, call, &obstacle);
    debuggee_forget_stop(debuggee);
    if (has_ended) {
        fail("The call %s%s.", outcome, cause);
    }
    thread_tell(debuggee, JDWP_ThreadReference_Suspend, call.thread);
    debuggee_forget_stop(debuggee);
    VECTOR_PUSH(&debuggee->abandoned_calls, call);
    uint32_t depth = thread_depth(debuggee, call.thread);
    debuggee->call_hooks->note_leftover_frames(debuggee->wait_context, call.thread,
                                               depth - SMALLER(depth, call.depth));
    fail("The call %s%s. %s", outcome, cause,
         obstacle.must_finish ? "After \"continue\" it runs to its end, and its result is dropped."
                              : "Its thread is blocked, and leaves the call once it wakes.");
}

void invoke_settle_abandoned(Debuggee *debuggee) {
    for (size_t i = debuggee->abandoned_calls.count; i > 0; i--) {
        PendingCall call = debuggee->abandoned_calls.items[i - 1];
        if (jdwp_client_take_reply(debuggee->client, call.ticket, scratch(), &(JdwpPacket){0})) {
            VECTOR_SWAP_REMOVE(&debuggee->abandoned_calls, i - 1);
            thread_tell(debuggee, JDWP_ThreadReference_Resume, call.thread);
            debuggee_forget_stop(debuggee);
        }
    }
}

static JdwpPacket await_call(Debuggee *debuggee, PendingCall call) {
    uint64_t started = monotonic_nanoseconds();
    uint64_t next_look = started + FIRST_LOOK;
    bool was_stuck = false;
    JdwpPacket reply;
    while (!jdwp_client_take_reply(debuggee->client, call.ticket, scratch(), &reply)) {
        uint64_t now = monotonic_nanoseconds();
        if (interrupt_pending()) {
            abort_call(debuggee, call, obstacle_find(debuggee, call));
        }
        if (!next_look || now < next_look) {
            debuggee->await_input(debuggee->wait_context, call.thread, next_look);
            continue;
        }
        Obstacle obstacle = obstacle_find(debuggee, call);
        /* A thread that has just ended may have woken the call, so without an owner, look twice. */
        bool is_stuck = obstacle.has_owner || (obstacle.text && was_stuck);
        was_stuck = obstacle.text != NULL;
        if (is_stuck &&
            !debuggee->call_hooks->warn_of_block(debuggee->wait_context, obstacle.text)) {
            abort_call(debuggee, call, obstacle);
        }
        next_look = is_stuck ? 0 : now + (now - started);
    }
    return reply;
}

static void expect_no_call_on(const Debuggee *debuggee, ObjectHandle thread) {
    VECTOR_EACH (call, &debuggee->abandoned_calls) {
        if (call->thread == thread) {
            fail("This thread is still in a call that was interrupted. Select another, or "
                 "\"continue\".");
        }
    }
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
    expect_no_call_on(debuggee, call->thread);
    PendingCall pending = {.thread = call->thread, .depth = thread_depth(debuggee, call->thread)};
    pending.ticket = post_call(debuggee, call);
    JdwpPacket packet = await_call(debuggee, pending);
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
