/* fuzz-commands SEED COUNT DUMP: sends a served dump commands with odd arguments, damaged bodies
   and impossible headers. Each whole command must get one reply that fits its layout. */
#include <stdio.h>
#include <unistd.h>

#include "tests/fuzz/packets.h"
#include "tests/fuzz/served_dump.h"

enum { COMMANDS_PER_CONNECTION = 500 };

/* Returns whether the command succeeded. */
static bool exchange(Memory *memory, JdwpInbox *inbox, int socket, uint32_t id) {
    unsigned command = pick_jdwp_command();
    AUTO_BUFFER Buffer out = {0};
    jdwp_begin_command(&out, id, command);
    invent_request(memory, command, &out);
    jdwp_end_packet(&out, 0);
    INVARIANT(jdwp_send_all(socket, out.bytes, out.length));
    JdwpPacket reply = {0};
    for (JdwpBytes bytes; !reply.is_reply; reply = jdwp_parse_packet(bytes.bytes, bytes.length)) {
        INVARIANT(receive_packet(inbox, socket, &bytes));
    }
    INVARIANT(reply.id == id);
    if (!reply.error) {
        check_and_remember(memory, command, reply.body);
    }
    return !reply.error;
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
        part_badly(&memory, pick_jdwp_command(), &inbox, socket);
        pthread_join(served.server, NULL);
        close(socket);
        buffer_free(&inbox.bytes);
    }
    printf("%ld of %ld commands succeeded\n", succeeded, rounds);
    forget(&memory);
    dump_close(target);
    return succeeded < rounds / 4;
}
