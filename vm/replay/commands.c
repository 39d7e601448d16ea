#include "vm/replay/commands.h"

#include <unistd.h>

#include "protocol/jdwp/trace.h"
#include "vm/replay/client.h"
#include "vm/replay/front.h"
#include "vm/replay/plain_client.h"
#include "vm/replay/present.h"
#include "vm/replay/relay.h"
#include "vm/replay/standing.h"
#include "vm/replay/suspension.h"

typedef JdwpError Answer(Question *question);

static JdwpError take_reply(Question *question, JdwpPacket reply) {
    if (jdwp_remaining(&reply.body)) {
        buffer_append(question->out, reply.body.next, jdwp_remaining(&reply.body));
    }
    return reply.error;
}

/* ---- The session ---- */

/* A replayer's pid would change with every move. */
static JdwpError hello(Question *question) {
    enum { PID_POSITION = 4 };
    client_note_hello();
    process_begin(present_process(), JDWP_Vitro_Hello);
    JDWP_TRY(take_reply(question, process_ask(present_process(), question->arena)));
    jdwp_patch_int(question->out, PID_POSITION,
                   present_recorder() ? present_recorder()->pid : getpid());
    return JDWP_OK;
}

static JdwpError dispose(UNUSED Question *question) {
    client_dismiss();
    return JDWP_OK;
}

static JdwpError exit_vm(Question *question) {
    front_exit_with(jdwp_read_int(&question->in));
    client_dismiss();
    return JDWP_OK;
}

static JdwpError set_stratum(Question *question) {
    present_set_stratum(jdwp_read_bytes(&question->in));
    return JDWP_OK;
}

static JdwpError hold_events(UNUSED Question *question) {
    client_hold_events(true);
    return JDWP_OK;
}

static JdwpError release_events(UNUSED Question *question) {
    client_hold_events(false);
    return JDWP_OK;
}

/* ---- Suspension. A command of the whole VM has no body, and so reads as thread 0. ---- */

static JdwpError read_thread(Question *question, JdwpId *thread) {
    bool names_thread = jdwp_remaining(&question->in) > 0;
    *thread = jdwp_read_id(&question->in);
    if (!names_thread) {
        return JDWP_OK;
    }
    jdwp_put_id(process_begin(present_process(), JDWP_ThreadReference_SuspendCount), *thread);
    JdwpError error = process_ask(present_process(), question->arena).error;
    /* The client may have suspended it at another time. */
    return *thread && suspension_count(*thread) > 0 ? JDWP_OK : error;
}

static JdwpError suspend(Question *question) {
    JdwpId thread;
    JDWP_TRY(read_thread(question, &thread));
    if (relay_borrow_suspension()) {
        process_begin(present_process(), JDWP_VirtualMachine_Suspend);
        return process_ask(present_process(), question->arena).error;
    }
    present_stop();
    suspension_add(thread);
    return JDWP_OK;
}

static JdwpError resume(Question *question) {
    JdwpId thread;
    JDWP_TRY(read_thread(question, &thread));
    if (!relay_return_suspension()) {
        suspension_remove(thread);
    }
    return JDWP_OK;
}

/* ---- Requests ---- */

static JdwpError set_request(Question *question) {
    standing_prune(present_process());
    JdwpPacket reply = standing_add(present_process(), question->in, question->arena);
    JDWP_TRY(take_reply(question, reply));
    jdwp_put_int(question->out, (int32_t)reply.id);
    return JDWP_OK;
}

static JdwpError clear_request(Question *question) {
    JdwpEventKind kind = jdwp_read_byte(&question->in);
    int32_t id = jdwp_read_int(&question->in);
    if (id) {
        standing_clear(kind, id);
        standing_prune(present_process());
    }
    return JDWP_OK;
}

static JdwpError clear_breakpoints(UNUSED Question *question) {
    standing_clear(JDWP_EVENT_BREAKPOINT, 0);
    standing_prune(present_process());
    return JDWP_OK;
}

static JdwpError request_hits(Question *question) {
    const Standing *request = standing_find(jdwp_read_int(&question->in));
    if (!request) {
        return JDWP_ERROR_NOT_FOUND;
    }
    jdwp_put_long(question->out, standing_hits(present_original(), request));
    return JDWP_OK;
}

static JdwpError place_condition(Question *question) {
    Standing *request = standing_find(jdwp_read_int(&question->in));
    JdwpId thread = jdwp_read_id(&question->in);
    Placement placement = {
        process_frame_location(present_process(), thread, jdwp_read_int(&question->in))};
    placement.condition = jdwp_read_bytes(&question->in);
    if (!request || !standing_modifier(request, JDWP_MODIFIER_PLACED_CONDITIONS)) {
        return JDWP_ERROR_NOT_FOUND;
    }
    if (!placement.location.class_id) {
        return JDWP_ERROR_INVALID_INDEX;
    }
    standing_place(present_original(), request, placement);
    return JDWP_OK;
}

/* ---- Dispatching ---- */

/* NULL for a command that is relayed. */
static Answer *answer_for(unsigned command) {
    switch (command) {
#define X(set, name, number, needs, request, reply) \
    case JDWP_##set##_##name:                       \
        return answer_##set##_##name;
        JDWP_HISTORY_COMMANDS(X)
#undef X
    case JDWP_Vitro_Hello:
        return hello;
    case JDWP_VirtualMachine_Dispose:
        return dispose;
    case JDWP_VirtualMachine_Exit:
        return exit_vm;
    case JDWP_VirtualMachine_SetDefaultStratum:
        return set_stratum;
    case JDWP_VirtualMachine_HoldEvents:
        return hold_events;
    case JDWP_VirtualMachine_ReleaseEvents:
        return release_events;
    case JDWP_VirtualMachine_Suspend:
    case JDWP_ThreadReference_Suspend:
        return suspend;
    case JDWP_VirtualMachine_Resume:
    case JDWP_ThreadReference_Resume:
        return resume;
    case JDWP_EventRequest_Set:
        return set_request;
    case JDWP_EventRequest_Clear:
        return clear_request;
    case JDWP_EventRequest_ClearAllBreakpoints:
        return clear_breakpoints;
    case JDWP_Vitro_RequestHits:
        return request_hits;
    case JDWP_Vitro_PlaceCondition:
        return place_condition;
    default:
        return NULL;
    }
}

static bool is_query(unsigned command) {
    return !answer_for(command) && !jdwp_command_info(command).needs_live_target;
}

static void heed_switch(JdwpReader body) {
    bool backward;
    if (plain_client_reads_switch(jdwp_read_bytes(&body), &backward)) {
        present_set_direction(backward);
    }
}

static void serve(const JdwpPacket *command, Arena *arena) {
    JdwpCommandInfo info = jdwp_command_info(command->command);
    Answer *answer = answer_for(command->command);
    if (!info.name || !jdwp_body_fits(command->body, info.request)) {
        client_reply(command, info.name ? JDWP_ERROR_ILLEGAL_ARGUMENT : JDWP_ERROR_NOT_IMPLEMENTED,
                     (JdwpReader){0});
    } else if (answer) {
        AUTO_BUFFER Buffer out = {0};
        JdwpError error = answer(&(Question){command->body, &out, arena});
        client_reply(command, error, jdwp_reader(buffer_text(&out), out.length));
    } else if (is_query(command->command)) {
        relay_query(command);
    } else {
        if (command->command == JDWP_VirtualMachine_CreateString) {
            heed_switch(command->body);
        }
        relay_action(command);
    }
}

static void serve_next(void) {
    AUTO_RELEASE Arena arena = {0};
    JdwpPacket packet = client_take(&arena);
    if (!packet.is_reply) {
        serve(&packet, &arena);
    }
}

bool commands_serve(void) {
    bool any = false;
    for (JdwpPacket next; client_peek(&next); any = true) {
        serve_next();
    }
    return any;
}

bool commands_serve_queries(void) {
    JdwpPacket next;
    while (client_peek(&next) && is_query(next.command)) {
        serve_next();
    }
    relay_replies();
    return !client_peek(&next);
}
