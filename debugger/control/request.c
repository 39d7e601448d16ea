#include "debugger/control/request.h"

EventRequest event_request_set(Debuggee *debuggee, JdwpEventKind kind, JdwpSuspendPolicy policy,
                               ModifierList modifiers) {
    Buffer *body = request_begin(debuggee, JDWP_EventRequest_Set);
    jdwp_put_byte(body, kind);
    jdwp_put_byte(body, policy);
    jdwp_put_int(body, (int32_t)modifiers.count);
    VECTOR_EACH (modifier, &modifiers) {
        jdwp_put_modifier(body, modifier);
    }
    JdwpReader reply = request_send(debuggee);
    EventRequest request = {kind, jdwp_read_int(&reply)};
    if (!request.id) {
        fail("The VM gave an event request no id.");
    }
    return request;
}

void event_request_clear(Debuggee *debuggee, EventRequest *request) {
    if (request->id && debuggee) {
        Buffer *body = request_begin(debuggee, JDWP_EventRequest_Clear);
        jdwp_put_byte(body, request->kind);
        jdwp_put_int(body, request->id);
        request_tell(debuggee);
    }
    request->id = 0;
}
