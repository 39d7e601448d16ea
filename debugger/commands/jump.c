/* `jump`, which makes a frame go on at another place in its method. */
#include "debugger/commands/actions.h"
#include "debugger/commands/report.h"
#include "debugger/control/running.h"
#include "debugger/control/travel.h"

static int32_t take_target(Session *session, const StackFrame *frame, const char *arguments) {
    const char *place = arguments;
    if (!*arguments) {
        fail_at(place, "Expected the line or the offset to go on at.");
    }
    MethodMirror *method = frame->location.method;
    Spec spec = spec_take(session, &arguments);
    expect_end(arguments);
    ClassList classes = spec_known_classes(session, &spec);
    spec_check(session, &spec, classes);
    LocationList places = spec_locations(session, &spec, classes);
    Buffer *offsets = scratch_buffer();
    LocationList within = {0};
    VECTOR_EACH (candidate, &places) {
        if (candidate->method == method) {
            SCRATCH_PUSH(&within, *candidate);
            buffer_format(offsets, "%s@%d", offsets->length ? ", " : "", (int)candidate->bci);
        }
    }
    if (within.count == 0) {
        fail_at(place, "%s is not in the selected frame's method, %s.", spec_text(&spec),
                method_title(method));
    }
    if (within.count > 1) {
        fail_at(place, "The compiler has copied that line. Choose one of %s.",
                buffer_text(offsets));
    }
    return within.items[0].bci;
}

static void move_frame(const StackFrame *frame, int32_t offset) {
    Debuggee *debuggee = frame->debuggee;
    Buffer *body = request_begin(debuggee, JDWP_Vitro_Jump);
    jdwp_put_id(body, frame->thread);
    jdwp_put_int(body, (int32_t)frame->index);
    jdwp_put_int(body, offset);
    JdwpPacket reply = request_exchange(debuggee);
    debuggee_forget_stop(debuggee);
    if (reply.error == JDWP_ERROR_INVALID_LOCATION) {
        fail("Cannot jump there: %s.", read_text(&reply.body));
    }
    if (reply.error == JDWP_ERROR_OPAQUE_FRAME) {
        fail(frame->index > 0 ? "Cannot jump: a frame above this one is native, waits for a lock, "
                                "or was called by the VM."
                              : "Cannot jump: the thread is in the middle of an instruction. Try "
                                "\"stepi\" first.");
    }
    reply_body(reply);
}

void do_jump(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    debuggee_require_vitro(session_live_debuggee(session), "\"jump\"");
    travel_expect_no_history(session, "\"jump\"");
    StackFrame frame = session_frame(session);
    if (method_is_obsolete(frame.location.method)) {
        fail("This frame runs old code. \"restart-frame\" runs the new code from its start.");
    }
    move_frame(&frame, take_target(session, &frame, arguments));
    session_select(session, frame.thread, 0);
    report_prepare(shell);
    Stop stop = events_run(session);
    report_stop(shell, &stop, (StopDetail){0}, result);
}
