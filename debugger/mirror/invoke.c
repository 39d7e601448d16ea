#include "debugger/mirror/invoke.h"

#include <inttypes.h>

#include "debugger/mirror/debuggee.h"
#include "debugger/mirror/frame.h"
#include "debugger/mirror/object.h"
#include "debugger/mirror/waits.h"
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

static void tell_thread(Debuggee *debuggee, JdwpCommand command, ObjectHandle thread) {
    jdwp_put_id(request_begin(debuggee, command), thread);
    request_tell(debuggee);
    debuggee_forget_stop(debuggee);
}

static bool is_suspended(Debuggee *debuggee, ObjectHandle thread) {
    JdwpReader reply = request_about(debuggee, JDWP_ThreadReference_SuspendCount, thread);
    return jdwp_read_int(&reply) > 0;
}

static const ThreadWait *read_wait(Debuggee *debuggee, ObjectHandle caller) {
    ThreadList threads = {0};
    SCRATCH_PUSH(&threads, caller);
    JdwpReader reply = request_plain(debuggee, JDWP_VirtualMachine_AllThreads);
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        ObjectHandle thread = jdwp_read_id(&reply);
        if (thread != caller) {
            SCRATCH_PUSH(&threads, thread);
        }
    }
    return waits_read(debuggee, threads);
}

static bool is_interruptible(WaitKind kind) {
    return kind == WAIT_NOTIFICATION || kind == WAIT_JOIN || kind == WAIT_CONDITION ||
           kind == WAIT_SYNCHRONIZER;
}

/* Which stopped thread the call waits for, in words; or NULL. */
static const char *obstacle_text(Debuggee *debuggee, const ThreadWait *wait) {
    VECTOR_EACH (blocker, &wait->blockers) {
        if (wait->is_timed || !is_suspended(debuggee, blocker->thread)) {
            continue;
        }
        const char *subject =
            wait->class ? wait->class->name
                        : scratch_format(
                              "%s#%" PRIu64,
                              after_last(class_simple_name(object_class(debuggee, wait->object)),
                                         '$'),
                              wait->object);
        return scratch_format("%s %s, %s thread \"%s\", which %s", wait_phrase(wait->kind), subject,
                              blocker_phrase(blocker->role), thread_name(debuggee, blocker->thread),
                              blocker->thread == wait->thread ? "makes the call" : "is stopped");
    }
    return NULL;
}

/* What a call is doing. */
typedef struct Obstacle {
    WaitKind kind;
    const char *text;  /* NULL unless it waits for a thread that cannot move */
    bool is_temporary; /* that thread will move when the program does */
} Obstacle;

static Obstacle read_obstacle(Debuggee *debuggee, ObjectHandle caller) {
    const ThreadWait *wait = read_wait(debuggee, caller);
    Obstacle obstacle = {wait->kind, obstacle_text(debuggee, wait)};
    obstacle.is_temporary = obstacle.text && !is_interruptible(wait->kind);
    VECTOR_EACH (blocker, &wait->blockers) {
        obstacle.is_temporary &= blocker->thread != caller;
    }
    return obstacle;
}

static Obstacle find_obstacle(Debuggee *debuggee, ObjectHandle caller) {
    tell_thread(debuggee, JDWP_ThreadReference_Suspend, caller);
    Obstacle obstacle;
    bool was_read = TRY(obstacle = read_obstacle(debuggee, caller));
    tell_thread(debuggee, JDWP_ThreadReference_Resume, caller);
    return was_read ? obstacle : (Obstacle){0};
}

static bool ends_soon(Debuggee *debuggee, PendingCall call) {
    return request_reply_within(debuggee, call.ticket, ABORT_MILLISECONDS, &(JdwpPacket){0});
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

/* The call may have passed the interrupt on, but it is not meant for the program. */
static bool ends_by_interrupt(Debuggee *debuggee, PendingCall call) {
    tell_thread(debuggee, JDWP_ThreadReference_Interrupt, call.thread);
    bool has_ended = ends_soon(debuggee, call);
    TRY(set_interrupted(debuggee, call.thread, false));
    return has_ended;
}

/* A VM also interrupts the thread that it throws into, which the program must not notice. */
static bool ends_by_error(Debuggee *debuggee, PendingCall call) {
    bool was_interrupted;
    if (!TRY(was_interrupted = is_interrupted(debuggee, call.thread)) ||
        !TRY(throw_into(debuggee, call.thread))) {
        return false;
    }
    bool has_ended = ends_soon(debuggee, call);
    TRY(set_interrupted(debuggee, call.thread, was_interrupted));
    return has_ended;
}

/* An error that is thrown into a waiting thread leaves its node in the synchroniser's queue, where
   it holds up every later thread. So a wait is ended by an interrupt if it can be, and a wait for a
   lock is left to end by itself. */
static bool end_call(Debuggee *debuggee, PendingCall call, Obstacle obstacle) {
    if (request_reply_within(debuggee, call.ticket, 0, &(JdwpPacket){0}) ||
        (is_interruptible(obstacle.kind) && ends_by_interrupt(debuggee, call))) {
        return true;
    }
    return !obstacle.is_temporary && ends_by_error(debuggee, call);
}

/* A thread that stays in its call is suspended like all others. The VM suspends it once more when
   the call ends, and invoke_settle_abandoned undoes that. */
static _Noreturn void abort_call(Debuggee *debuggee, PendingCall call, Obstacle obstacle) {
    const char *outcome = interrupt_pending() ? "was interrupted" : "was given up";
    const char *cause = obstacle.text ? scratch_format(": it %s", obstacle.text) : "";
    bool has_ended = end_call(debuggee, call, obstacle);
    debuggee_forget_stop(debuggee);
    if (has_ended) {
        fail("The call %s%s.", outcome, cause);
    }
    tell_thread(debuggee, JDWP_ThreadReference_Suspend, call.thread);
    VECTOR_PUSH(&debuggee->abandoned_calls, call);
    uint32_t depth = thread_depth(debuggee, call.thread);
    debuggee->call_hooks->note_leftover_frames(debuggee->wait_context, call.thread,
                                               depth - SMALLER(depth, call.depth));
    fail("The call %s%s. %s", outcome, cause,
         obstacle.is_temporary ? "After \"continue\" it runs to its end, and its result is dropped."
                               : "Its thread is blocked, and leaves the call once it wakes.");
}

void invoke_settle_abandoned(Debuggee *debuggee) {
    for (size_t i = debuggee->abandoned_calls.count; i > 0; i--) {
        PendingCall call = debuggee->abandoned_calls.items[i - 1];
        if (jdwp_client_take_reply(debuggee->client, call.ticket, scratch(), &(JdwpPacket){0})) {
            VECTOR_SWAP_REMOVE(&debuggee->abandoned_calls, i - 1);
            tell_thread(debuggee, JDWP_ThreadReference_Resume, call.thread);
        }
    }
}

static JdwpPacket await_call(Debuggee *debuggee, PendingCall call) {
    uint64_t started = monotonic_nanoseconds();
    uint64_t next_look = started + FIRST_LOOK;
    JdwpPacket reply;
    while (!jdwp_client_take_reply(debuggee->client, call.ticket, scratch(), &reply)) {
        uint64_t now = monotonic_nanoseconds();
        if (interrupt_pending()) {
            abort_call(debuggee, call, find_obstacle(debuggee, call.thread));
        }
        if (!next_look || now < next_look) {
            debuggee->await_input(debuggee->wait_context, call.thread, next_look);
            continue;
        }
        Obstacle obstacle = find_obstacle(debuggee, call.thread);
        if (obstacle.text &&
            !debuggee->call_hooks->warn_of_block(debuggee->wait_context, obstacle.text)) {
            abort_call(debuggee, call, obstacle);
        }
        next_look = obstacle.text ? 0 : now + (now - started);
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
