/* Sends commands to the VM and waits for their replies. */
#include <ctype.h>

#include "debugger/mirror/debuggee.h"
#include "debugger/support/interrupt.h"

enum {
    /* A reply that takes longer than this is slow: the program is attended to while it comes. */
    PROMPT_REPLY_MILLISECONDS = 100,
    CANCEL_PATIENCE_MILLISECONDS = 2000,
    MOST_BYTES_KEPT = 16 << 20,
};

/* A command that was sent ahead of need. */
typedef struct Answer {
    uint32_t ticket; /* zero once `reply` has come */
    JdwpCommand command;
    size_t length;
    JdwpPacket reply;
    char body[];
} Answer;

Buffer *request_begin(Debuggee *debuggee, JdwpCommand command) {
    debuggee->command = command;
    buffer_truncate(&debuggee->body, 0);
    return &debuggee->body;
}

uint32_t request_post(Debuggee *debuggee) {
    buffer_append(jdwp_client_begin(debuggee->client, debuggee->command), debuggee->body.bytes,
                  debuggee->body.length);
    return jdwp_client_post(debuggee->client);
}

void request_tell(Debuggee *debuggee) {
    jdwp_client_abandon(debuggee->client, request_post(debuggee));
}

bool request_reply_within(Debuggee *debuggee, uint32_t ticket, int milliseconds,
                          JdwpPacket *reply) {
    uint64_t deadline = monotonic_nanoseconds() + milliseconds * UINT64_C(1000000);
    while (!jdwp_client_take_reply(debuggee->client, ticket, scratch(), reply)) {
        if (monotonic_nanoseconds() >= deadline) {
            return false;
        }
        jdwp_client_pump(debuggee->client, milliseconds);
    }
    return true;
}

/* Only heap commands can be cancelled; any other that is merely slow still gets its answer. */
static JdwpPacket cancel(Debuggee *debuggee, uint32_t ticket) {
    if (debuggee->is_vitro) {
        request_begin(debuggee, JDWP_Vitro_Cancel);
        request_tell(debuggee);
    }
    JdwpPacket reply;
    if (!request_reply_within(debuggee, ticket, CANCEL_PATIENCE_MILLISECONDS, &reply)) {
        jdwp_client_abandon(debuggee->client, ticket);
        fail("The VM does not answer.");
    }
    return reply;
}

/* JDWP has one error for both causes, and only a history has the second. */
static JdwpPacket explain_absent_object(const Debuggee *debuggee, JdwpPacket reply) {
    if (reply.error == JDWP_ERROR_INVALID_OBJECT) {
        Buffer *details = scratch_buffer();
        jdwp_put_string(details, debuggee->has_history
                                     ? "at this time it is yet to be created, or has been collected"
                                     : "it may have been collected");
        reply.body = jdwp_reader(details->bytes, details->length);
    }
    return reply;
}

JdwpPacket request_await(Debuggee *debuggee, uint32_t ticket) {
    JdwpPacket reply;
    for (int patience = PROMPT_REPLY_MILLISECONDS;
         !request_reply_within(debuggee, ticket, patience, &reply); patience = 0) {
        if (interrupt_pending()) {
            return cancel(debuggee, ticket);
        }
        debuggee->await_input(debuggee->wait_context, 0, 0);
    }
    return explain_absent_object(debuggee, reply);
}

JdwpReader reply_body(JdwpPacket reply) {
    if (reply.error == JDWP_OK) {
        return reply.body;
    }
    const char *details = read_text(&reply.body);
    char *reason =
        scratch_format("%s%s%s", jdwp_error_text(reply.error), *details ? ": " : "", details);
    *reason = (char)toupper(*reason);
    fail_with_code(reply.error, "%s.", reason);
}

JdwpPacket request_exchange(Debuggee *debuggee) {
    return request_await(debuggee, request_post(debuggee));
}

static uint64_t question_key(const Debuggee *debuggee) {
    return (hash_bytes(debuggee->body.bytes, debuggee->body.length) + 2 * debuggee->command) | 1;
}

static Answer *kept_answer(const Debuggee *debuggee) {
    const Buffer *body = &debuggee->body;
    Answer *answer =
        debuggee->answers.count ? table_get(&debuggee->answers, question_key(debuggee)) : NULL;
    return answer && answer->command == debuggee->command && answer->length == body->length &&
                   memcmp(answer->body, body->bytes, body->length) == 0
               ? answer
               : NULL;
}

bool request_is_ahead(const Debuggee *debuggee) {
    return kept_answer(debuggee);
}

void request_ahead(Debuggee *debuggee) {
    if (debuggee->answer_arena.reserved > MOST_BYTES_KEPT) {
        requests_forget_answers(debuggee);
    }
    uint64_t key = question_key(debuggee);
    if (!table_get(&debuggee->answers, key)) {
        const Buffer *body = &debuggee->body;
        Answer *answer = arena_allocate(&debuggee->answer_arena, sizeof *answer + body->length);
        *answer = (Answer){request_post(debuggee), debuggee->command, body->length};
        memcpy(answer->body, body->bytes, body->length);
        table_put(&debuggee->answers, key, answer);
    }
}

void request_about_ahead(Debuggee *debuggee, JdwpCommand command, JdwpId id) {
    jdwp_put_id(request_begin(debuggee, command), id);
    request_ahead(debuggee);
}

void requests_forget_answers(Debuggee *debuggee) {
    TABLE_EACH (entry, &debuggee->answers) {
        const Answer *answer = entry->value;
        if (answer->ticket) {
            jdwp_client_abandon(debuggee->client, answer->ticket);
        }
    }
    table_free(&debuggee->answers);
    arena_release(&debuggee->answer_arena);
}

static JdwpPacket copied(Arena *arena, JdwpPacket packet) {
    size_t length = jdwp_remaining(&packet.body);
    packet.body = jdwp_reader(arena_copy(arena, packet.body.next, length), length);
    return packet;
}

static JdwpPacket recall(Debuggee *debuggee, Answer *answer) {
    uint32_t ticket = answer->ticket;
    if (ticket) {
        /* If the wait fails, the ticket is spent. */
        answer->ticket = 0;
        answer->reply.error = JDWP_ERROR_CANCELLED;
        answer->reply = copied(&debuggee->answer_arena, request_await(debuggee, ticket));
    }
    return copied(scratch(), answer->reply);
}

JdwpReader request_send(Debuggee *debuggee) {
    Answer *answer = kept_answer(debuggee);
    return reply_body(answer ? recall(debuggee, answer) : request_exchange(debuggee));
}

JdwpReader request_plain(Debuggee *debuggee, JdwpCommand command) {
    request_begin(debuggee, command);
    return request_send(debuggee);
}

JdwpReader request_about(Debuggee *debuggee, JdwpCommand command, JdwpId id) {
    jdwp_put_id(request_begin(debuggee, command), id);
    return request_send(debuggee);
}

void request_begin_method(const MethodMirror *method, JdwpCommand command) {
    Buffer *body = request_begin(method->owner->debuggee, command);
    jdwp_put_id(body, method->owner->id);
    jdwp_put_id(body, method->id);
}

JdwpReader request_about_method(const MethodMirror *method, JdwpCommand command) {
    request_begin_method(method, command);
    return request_send(method->owner->debuggee);
}
