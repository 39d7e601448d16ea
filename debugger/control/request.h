/* Event requests in the VM. */
#pragma once

#include "debugger/mirror/debuggee.h"

typedef struct EventRequest {
    JdwpEventKind kind;
    int32_t id; /* zero when it is not set */
} EventRequest;

typedef VECTOR(JdwpModifier) ModifierList;

#define ADD_MODIFIER(list, name, ...) \
    SCRATCH_PUSH(list, (JdwpModifier){.kind = JDWP_MODIFIER_##name, __VA_ARGS__})

EventRequest event_request_set(Debuggee *debuggee, JdwpEventKind kind, JdwpSuspendPolicy policy,
                               ModifierList modifiers);
/* Does nothing to a request that is not set. With no debuggee, it is only forgotten. */
void event_request_clear(Debuggee *debuggee, EventRequest *request);
