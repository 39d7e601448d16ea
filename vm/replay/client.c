#include "vm/replay/client.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "protocol/jdwp/trace.h"
#include "protocol/server/address.h"

enum {
    LAG_LIMIT = MIB,
    /* A debugger shakes hands at once. While the front waits for that, nothing else is served. */
    HANDSHAKE_MILLISECONDS = 1000,
};

static const ServerOptions *given;
static int listener = -1;

typedef struct Client {
    int socket;
    JdwpInbox inbox;
    Buffer outbox;
    size_t sent; /* of the outbox */
    Buffer held; /* events kept back by HoldEvents */
    bool is_holding;
    bool is_dismissed;
    bool knows_vitro;
    uint32_t last_event;
} Client;

static Client client = {.socket = -1};

/* ---- Connecting ---- */

bool client_open_address(const ServerOptions *options) {
    given = options;
    AUTO_BUFFER Buffer error = {0};
    if (!given->listens) {
        client.socket = server_connect(given, &error);
        return client.socket >= 0 || server_complain("transport", &error);
    }
    listener = listener >= 0 ? listener : server_listen(given, &error);
    if (listener < 0) {
        return server_complain("transport", &error);
    }
    server_announce(given, listener);
    return true;
}

/* The port is closed during a session, so that a second debugger is refused. */
static bool accept_within(int milliseconds, Buffer *error) {
    client.socket = jdwp_accept(listener, JDWP_TARGET, &given->admission, milliseconds, -1, error);
    if (client.socket >= 0 && jdwp_listening_port(listener)) {
        close(listener);
        listener = -1;
    }
    return client.socket >= 0;
}

bool client_await(void) {
    AUTO_BUFFER Buffer error = {0};
    return client_is_connected() || accept_within(given->timeout_milliseconds, &error) ||
           server_complain("transport", &error);
}

bool client_is_connected(void) {
    return client.socket >= 0;
}

bool client_has_left(void) {
    return client.is_dismissed || client.inbox.closed;
}

void client_dismiss(void) {
    client.is_dismissed = true;
}

void client_close(void) {
    if (client_is_connected()) {
        client_hold_events(false);
        jdwp_send_all(client.socket, buffer_text(&client.outbox) + client.sent,
                      client.outbox.length - client.sent);
        close(client.socket);
    }
    buffer_free(&client.inbox.bytes);
    buffer_free(&client.outbox);
    client = (Client){.socket = -1};
}

/* ---- The socket ---- */

static void send_some(void) {
    if (client.sent == client.outbox.length) {
        return;
    }
    ssize_t sent = send(client.socket, client.outbox.bytes + client.sent,
                        client.outbox.length - client.sent, MSG_NOSIGNAL | MSG_DONTWAIT);
    client.sent += (size_t)LARGER(sent, 0);
    bool has_failed = sent < 0 && errno != EAGAIN && errno != EINTR;
    client.is_dismissed |= has_failed;
    if (has_failed || client.sent == client.outbox.length) {
        buffer_truncate(&client.outbox, 0);
        client.sent = 0;
    }
}

struct pollfd client_prepare_poll(void) {
    if (!client_is_connected()) {
        return (struct pollfd){listener, POLLIN, 0};
    }
    send_some();
    return (struct pollfd){client_has_left() ? -1 : client.socket,
                           client.outbox.length ? POLLIN | POLLOUT : POLLIN, 0};
}

void client_receive(void) {
    if (client_is_connected()) {
        jdwp_inbox_fill(&client.inbox, client.socket, false);
    } else {
        AUTO_BUFFER Buffer error = {0};
        accept_within(HANDSHAKE_MILLISECONDS, &error);
    }
}

bool client_lags(void) {
    return client.outbox.length + client.held.length > LAG_LIMIT;
}

/* ---- Packets ---- */

static void trace(const JdwpPacket *packet, unsigned command) {
    if (given->trace_stream) {
        AUTO_BUFFER Buffer line = {0};
        jdwp_trace(&line, packet, command);
        fputs(buffer_text(&line), given->trace_stream);
        fflush(given->trace_stream);
    }
}

bool client_peek(JdwpPacket *command) {
    JdwpInbox ahead = client.inbox;
    JdwpBytes bytes;
    bool has_come = !client.is_dismissed && jdwp_inbox_take(&ahead, JDWP_COMMAND_LIMIT, &bytes);
    client.inbox.closed = ahead.closed;
    if (has_come) {
        *command = jdwp_parse_packet(bytes.bytes, bytes.length);
    }
    return has_come;
}

JdwpPacket client_take(Arena *arena) {
    JdwpBytes bytes;
    INVARIANT(jdwp_inbox_take(&client.inbox, JDWP_COMMAND_LIMIT, &bytes));
    JdwpPacket command =
        jdwp_parse_packet(arena_copy(arena, bytes.bytes, bytes.length), bytes.length);
    trace(&command, command.command);
    return command;
}

bool client_wants_cancel(void) {
    return jdwp_inbox_holds(client.inbox, JDWP_Vitro_Cancel);
}

bool client_knows_vitro(void) {
    return client.knows_vitro;
}

void client_note_hello(void) {
    client.knows_vitro = true;
}

static void end_packet(Buffer *queue, size_t start, unsigned command) {
    jdwp_end_packet(queue, start);
    JdwpPacket packet = jdwp_parse_packet(queue->bytes + start, queue->length - start);
    trace(&packet, command);
}

void client_reply(const JdwpPacket *command, JdwpError error, JdwpReader body) {
    bool is_plain = error != JDWP_OK && !client.knows_vitro;
    size_t start = jdwp_begin_reply(&client.outbox, command->id,
                                    is_plain ? jdwp_standard_error(error) : error);
    if (!is_plain && jdwp_remaining(&body)) {
        buffer_append(&client.outbox, body.next, jdwp_remaining(&body));
    }
    end_packet(&client.outbox, start, command->command);
}

void client_send_events(JdwpSuspendPolicy policy, const JdwpEvent *events, size_t count) {
    if (!client_is_connected()) {
        return;
    }
    Buffer *queue = client.is_holding ? &client.held : &client.outbox;
    size_t start = jdwp_begin_command(queue, ++client.last_event, JDWP_EVENT_COMPOSITE);
    jdwp_put_byte(queue, policy);
    jdwp_put_events(queue, events, count);
    end_packet(queue, start, JDWP_EVENT_COMPOSITE);
}

void client_hold_events(bool hold) {
    client.is_holding = hold;
    if (!hold) {
        buffer_append(&client.outbox, buffer_text(&client.held), client.held.length);
        buffer_free(&client.held);
    }
}
