/* The command loop. Replies are sent when no more commands wait, so a pipelined run of commands
   costs one read and one write. */
#include "protocol/server/server.h"

#include <sys/socket.h>
#include <unistd.h>

#include "protocol/jdwp/trace.h"
#include "protocol/jdwp/transport.h"
#include "protocol/server/command.h"
#include "protocol/server/outbox.h"

#define SEND_THRESHOLD (64 * KIB)

enum { PROGRESS_NANOSECONDS = 200 * 1000 * 1000 };

typedef struct Server {
    Command command; /* first, so that the progress callback finds the server */
    Target *target;
    Session *session;
    Dispatch *dispatch;
    Outbox outbox;
    JdwpInbox inbox;
    Buffer request; /* a copy, since looking out for Cancel moves the inbox */
    Buffer reply;
    uint64_t next_progress;
    bool is_cancelled;
} Server;

static JdwpError call_handler(Command *command, unsigned code) {
    switch (code) {
#define X(set, name, number, needs, request, reply) \
    case JDWP_##set##_##name:                       \
        return serve_##set##_##name(command);
        JDWP_COMMANDS(X)
#undef X
    default:
        return JDWP_ERROR_NOT_IMPLEMENTED;
    }
}

JdwpError server_dispatch(Command *command, unsigned code) {
    JdwpCommandInfo info = jdwp_command_info(code);
    if (!jdwp_body_fits(command->in, info.request)) {
        return JDWP_ERROR_ILLEGAL_ARGUMENT;
    }
    if (info.needs_live_target && !command->control) {
        return JDWP_ERROR_NOT_LIVE;
    }
    return call_handler(command, code);
}

static bool cancel_is_waiting(Server *server) {
    jdwp_inbox_fill(&server->inbox, server->outbox.socket, false);
    return server->inbox.closed || jdwp_inbox_holds(server->inbox, JDWP_Vitro_Cancel);
}

static bool report_progress(TargetCall *call, uint64_t done, uint64_t total) {
    Server *server = (Server *)call;
    uint64_t now = monotonic_nanoseconds();
    if (now >= server->next_progress && !server->is_cancelled) {
        if (server->next_progress && server->session->progress_request) {
            JdwpEvent event = {.kind = JDWP_EVENT_PROGRESS,
                               .request = server->session->progress_request,
                               .amount = (int64_t)done,
                               .second_amount = (int64_t)total};
            server->outbox.listener.events(&server->outbox.listener, JDWP_SUSPEND_NONE, &event, 1);
            outbox_send(&server->outbox);
        }
        server->next_progress = now + PROGRESS_NANOSECONDS;
        server->is_cancelled = cancel_is_waiting(server);
    }
    return !server->is_cancelled;
}

static size_t queue_reply(Server *server, JdwpError error) {
    const Buffer *detail = &server->command.call.detail;
    if (error != JDWP_OK) {
        buffer_truncate(&server->reply, 0);
        if (!server->session->knows_vitro) {
            error = jdwp_standard_error(error);
        } else if (detail->length) {
            jdwp_put_bytes(&server->reply, detail->bytes, detail->length);
        }
    }
    return outbox_reply(&server->outbox, server->command.ticket, error, &server->reply);
}

static void begin_call(Server *server, Arena *arena) {
    Target *target = server->target;
    server->command = (Command){
        .call = {.target = target, .arena = arena, .progress = report_progress},
        .session = server->session,
        .operations = target->operations,
        .control = target->control,
        .out = &server->reply,
    };
    server->next_progress = 0;
    server->is_cancelled = false;
    if (target->control) {
        target->control->enter(target);
    }
}

static void end_call(Server *server) {
    if (server->target->control) {
        server->target->control->leave(server->target);
    }
    buffer_free(&server->command.call.detail);
    buffer_truncate(&server->reply, 0);
}

static void serve_packet(Server *server, JdwpBytes bytes) {
    buffer_truncate(&server->request, 0);
    buffer_append(&server->request, bytes.bytes, bytes.length);
    JdwpPacket packet = jdwp_parse_packet(server->request.bytes, bytes.length);
    outbox_trace(&server->outbox, &packet, packet.command);
    if (packet.is_reply) {
        return;
    }
    AUTO_RELEASE Arena arena = {0};
    Command *command = &server->command;
    begin_call(server, &arena);
    command->ticket = outbox_ticket(&packet);
    command->in = packet.body;
    JdwpError error = server->dispatch(command, packet.command);
    size_t queued = command->replies_later ? 0 : queue_reply(server, error);
    end_call(server);
    if (queued > SEND_THRESHOLD) {
        outbox_send(&server->outbox);
    }
}

static void serve_commands(Server *server) {
    while (!server->session->is_ending) {
        JdwpBytes bytes;
        if (jdwp_inbox_take(&server->inbox, JDWP_COMMAND_LIMIT, &bytes)) {
            serve_packet(server, bytes);
        } else if (server->inbox.closed) {
            break;
        } else {
            outbox_send(&server->outbox);
            jdwp_inbox_fill(&server->inbox, server->outbox.socket, true);
        }
    }
    outbox_send(&server->outbox);
}

static void serve(Target *target, int socket, FILE *trace, Session *session, Dispatch *dispatch) {
    AUTO_RELEASE Arena arena = {0};
    const TargetControl *control = target->control;
    Server server = {.target = target, .session = session, .dispatch = dispatch};
    session->outbox = &server.outbox;
    outbox_open(&server.outbox, socket, trace);
    if (control) {
        begin_call(&server, &arena);
        control->connect(&server.command.call, &server.outbox.listener);
        end_call(&server);
    }
    serve_commands(&server);
    if (control && session->exits) {
        control->exit(target, session->exit_status);
    }
    shutdown(socket, SHUT_RDWR);
    outbox_hold_events(&server.outbox, false);
    if (control) {
        begin_call(&server, &arena);
        control->disconnect(&server.command.call);
        end_call(&server);
    }
    close(socket);
    outbox_close(&server.outbox);
    buffer_free(&server.inbox.bytes);
    buffer_free(&server.request);
    buffer_free(&server.reply);
}

void server_serve(Target *target, int socket, FILE *trace) {
    serve(target, socket, trace, &(Session){0}, server_dispatch);
}

void server_serve_session(Target *target, int socket, Session *session, Dispatch *dispatch) {
    serve(target, socket, NULL, session, dispatch);
}
