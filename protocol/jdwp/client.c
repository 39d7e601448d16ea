#include "protocol/jdwp/client.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "protocol/jdwp/trace.h"
#include "protocol/support/table.h"

typedef struct Ticket {
    unsigned command;
    Buffer reply; /* empty until it arrives */
} Ticket;

struct JdwpClient {
    int socket;
    JdwpInbox inbox;
    JdwpInbox events; /* the target's commands, whole and in order */
    Buffer outbox;
    size_t command_start;
    uint32_t last_ticket;
    Table tickets;
    FILE *trace;
};

JdwpClient *jdwp_client_open(int socket) {
    JdwpClient *client = allocate_zeroed(sizeof *client);
    client->socket = socket;
    return client;
}

static void free_ticket(Ticket *ticket) {
    if (ticket) {
        buffer_free(&ticket->reply);
        free(ticket);
    }
}

void jdwp_client_close(JdwpClient *client) {
    close(client->socket);
    TABLE_EACH (entry, &client->tickets) {
        free_ticket(entry->value);
    }
    table_free(&client->tickets);
    buffer_free(&client->inbox.bytes);
    buffer_free(&client->events.bytes);
    buffer_free(&client->outbox);
    free(client);
}

int jdwp_client_socket(const JdwpClient *client) {
    return client->socket;
}

bool jdwp_client_is_connected(const JdwpClient *client) {
    return !client->inbox.closed;
}

void jdwp_client_trace(JdwpClient *client, FILE *stream) {
    client->trace = stream;
}

static void trace(const JdwpClient *client, const JdwpPacket *packet, unsigned command) {
    if (client->trace) {
        AUTO_BUFFER Buffer line = {0};
        jdwp_trace(&line, packet, command);
        fputs(buffer_text(&line), client->trace);
    }
}

Buffer *jdwp_client_begin(JdwpClient *client, JdwpCommand command) {
    client->last_ticket = client->last_ticket % INT32_MAX + 1;
    client->command_start = jdwp_begin_command(&client->outbox, client->last_ticket, command);
    return &client->outbox;
}

uint32_t jdwp_client_post(JdwpClient *client) {
    Buffer *outbox = &client->outbox;
    size_t start = client->command_start;
    jdwp_end_packet(outbox, start);
    JdwpPacket packet = jdwp_parse_packet(outbox->bytes + start, outbox->length - start);
    trace(client, &packet, packet.command);
    Ticket *ticket = allocate_zeroed(sizeof *ticket);
    ticket->command = packet.command;
    table_put(&client->tickets, packet.id, ticket);
    return packet.id;
}

void jdwp_client_abandon(JdwpClient *client, uint32_t ticket) {
    free_ticket(table_remove(&client->tickets, ticket));
}

static void receive(JdwpClient *client) {
    jdwp_inbox_fill(&client->inbox, client->socket, false);
    for (JdwpBytes bytes; jdwp_inbox_take(&client->inbox, INT32_MAX, &bytes);) {
        JdwpPacket packet = jdwp_parse_packet(bytes.bytes, bytes.length);
        Ticket *ticket =
            packet.is_reply && packet.id ? table_get(&client->tickets, packet.id) : NULL;
        trace(client, &packet, ticket ? ticket->command : packet.command);
        if (ticket) {
            buffer_append(&ticket->reply, bytes.bytes, bytes.length);
        } else if (!packet.is_reply) {
            buffer_append(&client->events.bytes, bytes.bytes, bytes.length);
        }
    }
}

/* Whether the socket became ready in time. One that cannot be waited for is as good as lost. */
static bool await_socket(JdwpClient *client, short events, int timeout_milliseconds) {
    int ready = poll(&(struct pollfd){client->socket, events, 0}, 1, timeout_milliseconds);
    client->inbox.closed |= ready < 0 && errno != EINTR;
    return ready > 0;
}

/* Reads while it writes: a peer that is blocked on its replies takes no more commands. */
bool jdwp_client_flush(JdwpClient *client) {
    bool received = false;
    Buffer *outbox = &client->outbox;
    for (size_t done = 0; done < outbox->length && !client->inbox.closed;) {
        ssize_t sent = send(client->socket, outbox->bytes + done, outbox->length - done,
                            MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent >= 0) {
            done += (size_t)sent;
        } else if (errno == EAGAIN || errno == EINTR) {
            await_socket(client, POLLIN | POLLOUT, -1);
            receive(client);
            received = true;
        } else {
            break; /* the next read reports the loss, after whatever came before it */
        }
    }
    buffer_truncate(outbox, 0);
    return received;
}

bool jdwp_client_pump(JdwpClient *client, int timeout_milliseconds) {
    int patience = jdwp_client_flush(client) ? 0 : timeout_milliseconds;
    if (!client->inbox.closed && await_socket(client, POLLIN, patience)) {
        receive(client);
    }
    return !client->inbox.closed;
}

static JdwpPacket copy_packet(Arena *arena, const char *bytes, size_t length) {
    return jdwp_parse_packet(arena_copy(arena, bytes, length), length);
}

bool jdwp_client_take_reply(JdwpClient *client, uint32_t ticket, Arena *arena, JdwpPacket *reply) {
    const Ticket *waiting = table_get(&client->tickets, ticket);
    INVARIANT(waiting);
    if (waiting->reply.length) {
        *reply = copy_packet(arena, waiting->reply.bytes, waiting->reply.length);
    } else if (client->inbox.closed) {
        *reply = (JdwpPacket){ticket, true, 0, JDWP_ERROR_VM_DEAD, jdwp_reader("", 0)};
    } else {
        return false;
    }
    jdwp_client_abandon(client, ticket);
    return true;
}

bool jdwp_client_take_command(JdwpClient *client, Arena *arena, JdwpPacket *command) {
    JdwpBytes bytes;
    if (!jdwp_inbox_take(&client->events, INT32_MAX, &bytes)) {
        return false;
    }
    *command = copy_packet(arena, bytes.bytes, bytes.length);
    if (client->events.taken == client->events.bytes.length) {
        buffer_truncate(&client->events.bytes, 0);
        client->events.taken = 0;
    }
    return true;
}

bool jdwp_client_take_events(JdwpClient *client, Arena *arena, JdwpEventSet *set) {
    for (JdwpPacket command; jdwp_client_take_command(client, arena, &command);) {
        if (command.command == JDWP_EVENT_COMPOSITE) {
            *set = jdwp_read_event_set(&command.body, arena);
            return true;
        }
    }
    return false;
}
