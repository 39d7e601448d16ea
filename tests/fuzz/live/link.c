#include "tests/fuzz/live/link.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 120 * 1000, PAUSE_MILLISECONDS = 2, LONGEST_SHOWN = 200 };

/* A packet's id ends in its command, so a late reply says what it answers. */
static unsigned command_of(const JdwpPacket *packet) {
    return packet->is_reply ? packet->id & UINT16_MAX : packet->command;
}

static void require(const Link *link, bool holds, const char *expectation) {
    if (holds) {
        return;
    }
    for (size_t i = 0; i < PACKETS_KEPT; i++) {
        const Buffer *bytes = &link->history[(link->packet_count + i) % PACKETS_KEPT];
        if (bytes->length) {
            JdwpPacket packet = jdwp_parse_packet(bytes->bytes, bytes->length);
            AUTO_BUFFER Buffer line = {0};
            jdwp_trace(&line, &packet, command_of(&packet));
            printf("%.*s\n", (int)SMALLER(line.length - 1, LONGEST_SHOWN), line.bytes);
        }
    }
    printf("expected %s\n", expectation);
    exit(EXIT_FAILURE);
}

static void record(Link *link, const void *packet, size_t length) {
    Buffer *kept = &link->history[link->packet_count++ % PACKETS_KEPT];
    buffer_truncate(kept, 0);
    buffer_append(kept, packet, length);
}

static bool is_readable(int descriptor, int milliseconds) {
    return poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, milliseconds) > 0;
}

/* ---- The process ---- */

static const char announcement[] = "Listening for transport dt_socket at address: ";

/* Without its newline; empty at the end. */
static const char *read_line(const Link *link) {
    static char line[LONGEST_SHOWN];
    require(link, is_readable(fileno(link->output), PATIENCE_MILLISECONDS), "output, not a hang");
    if (!fgets(line, sizeof line, link->output)) {
        return "";
    }
    line[strcspn(line, "\n")] = '\0';
    return line;
}

static void expect_line(const Link *link, const char *expected) {
    const char *line = read_line(link);
    AUTO_FREE char *expectation = format_string("\"%s\", not \"%s\"", expected, line);
    require(link, same_text(line, expected), expectation);
}

/* The port changes with each connection. */
static void read_port(Link *link) {
    const char *line = read_line(link);
    AUTO_FREE char *expectation = format_string("the VM to listen, not \"%s\"", line);
    require(link, strstr(line, announcement) == line, expectation);
    link->port = atoi(line + strlen(announcement));
}

static void become_debuggee(const char *build, const char *mode, int input, int output) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    setenv("VITRO_OPTIONS", mode, true);
    setenv("ASAN_OPTIONS", "detect_leaks=0:allocator_may_return_null=1", false);
    char *vitro = format_string("%s/bin/vitro", build);
    execl(vitro, vitro, "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=0",
          "-Xmx48m", "-Xss256k", "-XX:DumpOn=none", "-cp",
          format_string("%s/tests/classes/fuzz-playground", build), "Playground", NULL);
    perror(vitro);
    _exit(EXIT_FAILURE);
}

void link_launch(Link *link, const char *mode) {
    int input[2];
    int output[2];
    INVARIANT(pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0);
    link->pid = fork();
    INVARIANT(link->pid >= 0);
    if (!link->pid) {
        become_debuggee(link->build, mode, input[0], output[1]);
    }
    close(input[0]);
    close(output[1]);
    link->input = input[1];
    link->output = fdopen(output[0], "r");
    setvbuf(link->output, NULL, _IONBF, 0); /* so that poll tells the truth */
    read_port(link);
    expect_line(link, "ready");
}

void link_finish(Link *link) {
    INVARIANT(write(link->input, "\n", 1) == 1);
    expect_line(link, "unharmed");
    expect_line(link, "");
    int status;
    require(link, waitpid(link->pid, &status, 0) > 0 && status == 0, "the status 0");
    close(link->input);
    fclose(link->output);
}

/* ---- The connection ---- */

void link_connect(Link *link) {
    AUTO_BUFFER Buffer error = {0};
    AUTO_FREE char *address = format_string("%d", link->port);
    link->socket = jdwp_connect(address, PATIENCE_MILLISECONDS, &error);
    bool is_open = link->socket >= 0 &&
                   jdwp_handshake(link->socket, JDWP_DEBUGGER, PATIENCE_MILLISECONDS, &error);
    require(link, is_open, "a connection");
}

void link_disconnect(Link *link) {
    if (below(3) == 0) {
        link_ask(link, JDWP_VirtualMachine_Dispose);
    } else if (below(2)) {
        part_badly(&link->memory, JDWP_ObjectReference_GetValues, &link->inbox, link->socket);
    }
    close(link->socket);
    buffer_free(&link->inbox.bytes);
    link->inbox = (JdwpInbox){0};
    read_port(link);
}

static void remember_id(Link *link, char letter, JdwpId id) {
    if (id && below(4) == 0) {
        jdwp_put_id(memory_cell(&link->memory, letter), id);
    }
}

static void check_events(Link *link, JdwpReader *body) {
    bool suspends = jdwp_read_byte(body) != JDWP_SUSPEND_NONE;
    for (size_t left = jdwp_read_count(body); left; left--) {
        JdwpEvent event = jdwp_read_event(body);
        link->events[event.kind]++;
        link->stop = suspends ? event : link->stop;
        remember_id(link, 'o', event.object.bits);
        remember_id(link, 'c', event.class_id);
        remember_id(link, 'm', event.location.method);
    }
    require(link, !body->failed && !jdwp_remaining(body), "well-formed events");
}

/* Checks the next packet that has arrived. False if there is none. */
static bool take(Link *link, JdwpPacket *packet) {
    JdwpBytes bytes;
    if (!jdwp_inbox_take(&link->inbox, INT32_MAX, &bytes)) {
        return false;
    }
    *packet = jdwp_parse_packet(bytes.bytes, bytes.length);
    if (!packet->is_reply) {
        check_events(link, &packet->body);
        return true;
    }
    record(link, bytes.bytes, bytes.length);
    if (!packet->error) {
        link->succeeded[command_of(packet)]++;
        check_and_remember(&link->memory, command_of(packet), packet->body);
    }
    return true;
}

uint32_t link_post(Link *link, unsigned command) {
    uint32_t id = ++link->serial << 16 | command;
    AUTO_BUFFER Buffer packet = {0};
    jdwp_begin_command(&packet, id, command);
    buffer_append(&packet, buffer_text(&link->body), link->body.length);
    jdwp_end_packet(&packet, 0);
    buffer_truncate(&link->body, 0);
    record(link, packet.bytes, packet.length);
    require(link, jdwp_send_all(link->socket, packet.bytes, packet.length), "the VM to live");
    return id;
}

JdwpReader link_ask(Link *link, unsigned command) {
    uint32_t id = link_post(link, command);
    uint64_t deadline = monotonic_nanoseconds() + PATIENCE_MILLISECONDS * UINT64_C(1000000);
    JdwpPacket packet = {0};
    while (!packet.is_reply || packet.id != id) {
        if (!take(link, &packet)) {
            require(link, !link->inbox.closed, "the VM to live");
            require(link,
                    monotonic_nanoseconds() < deadline &&
                        is_readable(link->socket, PATIENCE_MILLISECONDS),
                    "a reply, not a hang");
            jdwp_inbox_fill(&link->inbox, link->socket, true);
        }
    }
    packet.body.next = packet.error ? packet.body.end : packet.body.next;
    return packet.body;
}

void link_pause(Link *link) {
    if (is_readable(link->socket, PAUSE_MILLISECONDS)) {
        jdwp_inbox_fill(&link->inbox, link->socket, true);
    }
    for (JdwpPacket packet; take(link, &packet);) {
    }
}
