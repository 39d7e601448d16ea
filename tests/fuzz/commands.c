/* fuzz-commands SEED COUNT DUMP: sends the JDWP server commands with odd arguments, damaged bodies
   and impossible headers. Each whole command must get one reply that fits its layout. */
#include <stdio.h>
#include <unistd.h>

#include "protocol/jdwp/trace.h"
#include "tests/fuzz/packets.h"

enum { COMMANDS_PER_CONNECTION = 500 };

#define X(set, name, number, needs, request, reply) JDWP_##set##_##name,
static const unsigned commands[] = {JDWP_COMMANDS(X)};
#undef X

/* Export would write a file under a random name, and the other two end the connection. */
static unsigned pick_command(void) {
    unsigned command = ANY_OF(commands) + (below(50) ? 0 : (unsigned)below(300));
    bool is_left_out = command == JDWP_VitroHeap_Export || command == JDWP_VirtualMachine_Exit ||
                       command == JDWP_VirtualMachine_Dispose;
    return is_left_out ? pick_command() : command;
}

static void invent_command(const Memory *memory, unsigned command, uint32_t id, Buffer *out) {
    JdwpCommandInfo info = jdwp_command_info(command);
    size_t start = jdwp_begin_command(out, id, command);
    size_t body = out->length;
    invent(memory, info.name && below(20) ? info.request : "ois", out);
    while (below(8) == 0) {
        damage_bytes(out, body);
    }
    jdwp_end_packet(out, start);
}

/* Returns whether the command succeeded. */
static bool exchange(Memory *memory, JdwpInbox *inbox, int socket, uint32_t id) {
    unsigned command = pick_command();
    AUTO_BUFFER Buffer out = {0};
    invent_command(memory, command, id, &out);
    INVARIANT(jdwp_send_all(socket, out.bytes, out.length));
    JdwpPacket reply = {0};
    for (JdwpBytes bytes; !reply.is_reply; reply = jdwp_parse_packet(bytes.bytes, bytes.length)) {
        INVARIANT(receive_packet(inbox, socket, &bytes));
    }
    INVARIANT(reply.id == id);
    if (reply.error) {
        return false;
    }
    const char *layout = jdwp_command_info(command).reply;
    INVARIANT(jdwp_body_fits(reply.body, layout));
    Fields fields = {0};
    list_fields(&reply.body, layout, &fields);
    INVARIANT(jdwp_remaining(&reply.body) == 0);
    remember(memory, &fields);
    VECTOR_FREE(&fields);
    return true;
}

/* The server must let go of a stream that ends in a packet of the wrong length. */
static void part_badly(const Memory *memory, JdwpInbox *inbox, int socket) {
    AUTO_BUFFER Buffer out = {0};
    invent_command(memory, pick_command(), 1, &out);
    jdwp_patch_int(&out, 0, (int32_t)ANY_OF(odd_numbers));
    jdwp_send_all(socket, out.bytes, out.length);
    shutdown(socket, SHUT_WR);
    while (!inbox->closed) {
        jdwp_inbox_fill(inbox, socket, true);
    }
}

int main(int count, char **arguments) {
    INVARIANT(count == 4);
    srand48(atol(arguments[1]));
    long rounds = atol(arguments[2]);
    AUTO_BUFFER Buffer error = {0};
    Target *target = dump_open(arguments[3], &error);
    INVARIANT(target);
    static Memory memory;
    long succeeded = 0;
    for (long round = 0; round < rounds;) {
        ServedDump served;
        int socket = served_dump_start(&served, target);
        JdwpInbox inbox = {0};
        do {
            succeeded += exchange(&memory, &inbox, socket, (uint32_t)round);
        } while (++round < rounds && round % COMMANDS_PER_CONNECTION);
        part_badly(&memory, &inbox, socket);
        pthread_join(served.server, NULL);
        close(socket);
        buffer_free(&inbox.bytes);
    }
    printf("%ld of %ld commands succeeded\n", succeeded, rounds);
    forget(&memory);
    dump_close(target);
    return succeeded < rounds / 4;
}
