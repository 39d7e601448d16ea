/* fuzz-replies SEED COUNT DUMP: runs vdb's commands on a dump of tests/dumps/Overflows.java,
   through a relay that damages the server's replies. In some sessions the relay poses as a live VM,
   and makes up events and the replies that a dump refuses. A command may fail, but must end.
   Session N has the seed SEED + N, so it can be run alone. */
#include <stdio.h>
#include <unistd.h>

#include "debugger/commands/shell.h"
#include "debugger/control/connection.h"
#include "debugger/control/events.h"
#include "tests/fuzz/packets.h"
#include "tests/fuzz/served_dump.h"

enum { SCRIPT_LENGTH = 25, MOST_RESUMES = 200, HELLO_IS_DUMP = 8 };

static const char *const looking[] = {"backtrace 8",
                                      "backtrace -6",
                                      "backtrace full 3",
                                      "backtrace",
                                      "frame",
                                      "frame 2",
                                      "up",
                                      "up 100000",
                                      "down 2",
                                      "info frame",
                                      "info args",
                                      "info locals",
                                      "info slots",
                                      "info operands",
                                      "info scope Overflows.load",
                                      "info overflow",
                                      "context",
                                      "info threads",
                                      "thread 2",
                                      "thread apply all backtrace 3",
                                      "info locks",
                                      "list",
                                      "disassemble",
                                      "disassemble /s Overflows.load",
                                      "disassemble Overflows.run",
                                      "info classes Overflows",
                                      "info class Overflows",
                                      "info class java.lang.String",
                                      "info constants Overflows",
                                      "print node",
                                      "print/x node",
                                      "print node.next.name",
                                      "print settings",
                                      "print extremes",
                                      "print settings[\"sizes\"].size()",
                                      "print $exception",
                                      "print Overflows.LOCK",
                                      "print #7",
                                      "print #15",
                                      "print #21",
                                      "print Thread.State.NEW",
                                      "print node instanceof Comparable",
                                      "print $op0",
                                      "whatis node.next",
                                      "display node",
                                      "heap",
                                      "heap histogram",
                                      "heap ages",
                                      "heap objects all String",
                                      "heap referrers #7",
                                      "heap path #7",
                                      "info object #7",
                                      "info object node",
                                      "info memory"};
static const char *const requesting[] = {"break Overflows.ping",
                                         "break Overflows.pong if node.name == \"n1\"",
                                         "break Absent.run",
                                         "tbreak Overflows.java:26",
                                         "dprintf Overflows.ping, \"%s\", node",
                                         "watch node.next",
                                         "awatch Overflows.kept",
                                         "watch node",
                                         "catch throw",
                                         "catch uncaught",
                                         "catch load *",
                                         "catch gc",
                                         "catch promote node"};
static const char *const acting[] = {"info breakpoints",
                                     "ignore 1 2",
                                     "delete",
                                     "continue",
                                     "continue",
                                     "continue",
                                     "step",
                                     "next",
                                     "stepi",
                                     "nexti",
                                     "finish",
                                     "until",
                                     "return",
                                     "restart-frame",
                                     "print node.toString()",
                                     "print new int[2]",
                                     "print new Object()",
                                     "set var node = null",
                                     "set var node.next = node",
                                     "gc minor",
                                     "heap diff"};

static const JdwpError errors[] = {JDWP_ERROR_INVALID_THREAD,     JDWP_ERROR_INVALID_OBJECT,
                                   JDWP_ERROR_ABSENT_INFORMATION, JDWP_ERROR_NOT_IMPLEMENTED,
                                   JDWP_ERROR_NOT_CAPTURED,       12345};

/* Between vdb and the server. Only its thread draws random numbers while it runs. */
typedef struct Relay {
    int debugger;
    int server;
    JdwpInbox commands;
    JdwpInbox replies;
    Memory memory;
    bool poses_as_live;
    bool poses_as_standard;
    size_t rarity; /* one reply in this many is damaged */
    int resumes;
} Relay;

static void put_reply_body(Relay *relay, JdwpReader body, const char *layout, Buffer *out) {
    const char *start = (const char *)body.next;
    const char *end = (const char *)body.end;
    Fields fields = {0};
    list_fields(&body, layout, &fields);
    remember(&relay->memory, &fields);
    bool is_damaged = below(relay->rarity) == 0;
    size_t position = out->length;
    if (is_damaged && fields.count && below(3)) {
        Field field = fields.items[below(fields.count)];
        buffer_append(out, start, (size_t)(field.bytes.bytes - start));
        invent_field(&relay->memory, field.letter, out);
        start = field.bytes.bytes + field.bytes.length;
        is_damaged = false;
    }
    buffer_append(out, start, (size_t)(end - start));
    if (is_damaged) {
        damage_bytes(out, position);
    }
    VECTOR_FREE(&fields);
}

/* The second set suspends, so vdb either stops or resumes again, and never waits for ever. */
static void put_events(const Relay *relay, Buffer *out) {
    for (int i = 0; i < 2; i++) {
        size_t start = jdwp_begin_command(out, 0, JDWP_EVENT_COMPOSITE);
        jdwp_put_byte(out, i ? JDWP_SUSPEND_ALL : (unsigned)below(2));
        size_t body = out->length;
        invent(&relay->memory, "E", out);
        if (below(8) == 0) {
            damage_bytes(out, body);
        }
        jdwp_end_packet(out, start);
    }
}

static void remember_request(Relay *relay, JdwpReader command, JdwpReader reply) {
    AUTO_BUFFER Buffer bytes = {0};
    jdwp_put_byte(&bytes, jdwp_read_byte(&command));
    jdwp_put_int(&bytes, jdwp_read_int(&reply));
    Field request = {'r', {bytes.bytes, bytes.length}};
    remember(&relay->memory, &(Fields){.items = &request, .count = 1});
}

static void put_reply(Relay *relay, JdwpPacket request, JdwpPacket reply, Buffer *out) {
    unsigned command = request.command;
    const char *layout = jdwp_command_info(command).reply;
    bool is_invented =
        reply.error && relay->poses_as_live && jdwp_command_info(command).needs_live_target;
    JdwpError error = is_invented ? JDWP_OK : reply.error;
    /* After a refused Suspend, vdb would rightly wait for a program that still runs. */
    if (command != JDWP_VirtualMachine_Suspend && below(relay->rarity * 8) == 0) {
        error = ANY_OF(errors);
    }
    size_t start = jdwp_begin_reply(out, reply.id, error);
    size_t body = out->length;
    if (is_invented || below(relay->rarity * 8) == 0 ||
        (command == JDWP_VirtualMachine_Version && relay->poses_as_standard)) {
        invent(&relay->memory, layout, out);
    } else {
        put_reply_body(relay, reply.body, reply.error ? "" : layout, out);
    }
    if (command == JDWP_Vitro_Hello && relay->poses_as_live && out->length > body + HELLO_IS_DUMP) {
        out->bytes[body + HELLO_IS_DUMP] = false;
    } else if (command == JDWP_EventRequest_Set && !reply.error) {
        remember_request(relay, request.body, reply.body);
    }
    jdwp_end_packet(out, start);
}

static bool relay_one(Relay *relay) {
    JdwpBytes bytes;
    if (relay->resumes > MOST_RESUMES ||
        !receive_packet(&relay->commands, relay->debugger, &bytes)) {
        return false;
    }
    JdwpPacket request = jdwp_parse_packet(bytes.bytes, bytes.length);
    jdwp_send_all(relay->server, bytes.bytes, bytes.length);
    JdwpPacket reply = {0};
    for (; !reply.is_reply; reply = jdwp_parse_packet(bytes.bytes, bytes.length)) {
        if (!receive_packet(&relay->replies, relay->server, &bytes)) {
            return false;
        }
    }
    AUTO_BUFFER Buffer out = {0};
    put_reply(relay, request, reply, &out);
    if (request.command == JDWP_VirtualMachine_Resume) {
        relay->resumes++;
        put_events(relay, &out);
    }
    return jdwp_send_all(relay->debugger, out.bytes, out.length);
}

static void *run_relay(void *context) {
    Relay *relay = context;
    while (relay_one(relay)) {
    }
    close(relay->debugger);
    close(relay->server);
    buffer_free(&relay->commands.bytes);
    buffer_free(&relay->replies.bytes);
    forget(&relay->memory);
    return NULL;
}

static void attach(Session *session, int socket) {
    session->debuggee = debuggee_open(socket, events_attend, session);
    session->has_connected = true;
    debuggee_greet(session->debuggee);
    events_suspend(session);
    session_select_busy_thread(session);
    session->exception = session->debuggee->thrown;
}

/* The requests come early, so that events find something to match. */
static const char *pick_command(bool is_live, size_t position) {
    static const char *const to_load[] = {"up 100000", "down 2"};
    if (position < COUNT_OF(to_load) && !is_live) {
        return to_load[position];
    }
    if (is_live && (position < 4 || below(8) == 0)) {
        return ANY_OF(requesting);
    }
    return is_live && below(2) ? ANY_OF(acting) : ANY_OF(looking);
}

/* Returns how many commands succeeded. */
static long run_session(Target *target) {
    static const size_t rarities[] = {4, 15, 50, 200, 1000};
    ServedDump served;
    int ends[2];
    INVARIANT(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    Relay *relay = SCRATCH_NEW(Relay);
    relay->debugger = ends[0];
    relay->server = served_dump_start(&served, target);
    relay->poses_as_live = below(2);
    relay->poses_as_standard = below(5) == 0;
    relay->rarity = ANY_OF(rarities);
    const char *script[SCRIPT_LENGTH];
    for (size_t i = 0; i < SCRIPT_LENGTH; i++) {
        script[i] = pick_command(relay->poses_as_live, i);
    }
    Shell shell;
    shell_init(&shell, below(4) == 0, false);
    pthread_t thread;
    INVARIANT(pthread_create(&thread, NULL, run_relay, relay) == 0);
    if (!TRY(attach(&shell.session, ends[1]))) {
        connection_drop(&shell.session);
    }
    long succeeded = 0;
    for (size_t i = 0; i < SCRIPT_LENGTH; i++) {
        succeeded += shell_execute(&shell, script[i], NULL);
    }
    shell_free(&shell);
    pthread_join(thread, NULL);
    pthread_join(served.server, NULL);
    return succeeded;
}

int main(int count, char **arguments) {
    INVARIANT(count == 4);
    long seed = atol(arguments[1]);
    long rounds = atol(arguments[2]);
    AUTO_BUFFER Buffer error = {0};
    Target *target = dump_open(arguments[3], &error);
    INVARIANT(target && freopen("/dev/null", "w", stdout));
    long succeeded = 0;
    for (long round = 0; round < rounds; round++) {
        fprintf(stderr, "seed %ld\n", seed + round);
        srand48(seed + round);
        ScratchScope scope = scratch_open();
        succeeded += run_session(target);
        scratch_close(scope);
    }
    fprintf(stderr, "%ld of %ld commands succeeded\n", succeeded, rounds * SCRIPT_LENGTH);
    dump_close(target);
    return succeeded < rounds * SCRIPT_LENGTH / 5;
}
