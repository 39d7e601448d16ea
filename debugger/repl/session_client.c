#include "debugger/repl/session_client.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "debugger/commands/actions.h"
#include "debugger/repl/session_server.h"
#include "debugger/repl/session_socket.h"
#include "debugger/support/interrupt.h"
#include "protocol/jdwp/transport.h"

enum { LISTENER = STANDARD_STREAMS, STARTER, FIRST_UNUSED };

/* A signal is passed on as Ctrl-C, and the session still gives a status. */
static int await_status(int socket) {
    if (!interrupt_await(socket, 0)) {
        shutdown(socket, SHUT_WR);
    }
    uint8_t reply[2]; /* one byte comes, and then the end */
    if (recv(socket, reply, sizeof reply, MSG_WAITALL) < 1) {
        fail("The session has ended.");
    }
    return reply[0];
}

/* Whoever has started vdb may be waiting for any descriptor that it has passed on to close. */
static void keep_only(int listener, int starter) {
    listener = fcntl(listener, F_DUPFD, FIRST_UNUSED);
    starter = fcntl(starter, F_DUPFD, FIRST_UNUSED);
    dup3(listener, LISTENER, O_CLOEXEC);
    dup3(starter, STARTER, O_CLOEXEC);
    closefrom(FIRST_UNUSED);
}

static int start(const Options *options) {
    int listener = session_socket_listen(options->given[OPTION_SESSION]);
    int ends[2];
    pid_t child = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (child < 0) {
        fail("Cannot start the session: %s.", strerror(errno));
    }
    if (child == 0) {
        setsid();
        keep_only(listener, ends[1]);
        listen(LISTENER, SOMAXCONN); /* again, so that clients are told this process's id */
        interrupt_install();
        session_server_run(options, LISTENER, STARTER);
        return EXIT_SUCCESS;
    }
    close(listener);
    close(ends[1]);
    interrupt_install();
    return await_status(ends[0]);
}

/* Any other command waits its turn behind one that is running. */
static bool breaks_in(const Options *options) {
    const Script *first = options->scripts.count > 0 ? options->scripts.items : NULL;
    const char *line = first && !first->is_file ? skip_blanks(first->text) : "";
    const Command *command;
    return TRY(command = command_take(&line)) &&
           (command->run == do_interrupt || command->run == do_quit || command->run == do_kill);
}

static int send_commands(const Options *options) {
    const char *name = options->given[OPTION_SESSION];
    int socket = session_socket_connect(name);
    if (socket < 0) {
        fail(
            "There is no session \"%s\". To start it, name a program too; \"vdb --sessions\" lists "
            "those there are.",
            name);
    }
    if (options->scripts.count == 0 && isatty(STDIN_FILENO)) {
        fail("Give the session commands with -ex or -x, or through a pipe.");
    }
    if (breaks_in(options) && socket_peer(socket).pid > 0) {
        kill(socket_peer(socket).pid, SIGINT);
    }
    interrupt_install();
    session_socket_send(socket, options_to_request(options));
    return await_status(socket);
}

/* The session has another working directory, and cannot open a name such as /dev/fd/63. */
static void read_scripts(Options *options) {
    VECTOR_EACH (script, &options->scripts) {
        if (script->is_file && !same_text(script->text, "-")) {
            script->content = buffer_text(file_read_text(script->text));
        }
    }
}

/* A closed one would be taken by the next socket. */
static void fill_standard_streams(void) {
    int filler;
    while ((filler = open("/dev/null", O_RDWR)) >= 0 && filler < STANDARD_STREAMS) {
    }
    close(filler);
}

int session_client_run(Options *options) {
    fill_standard_streams();
    read_scripts(options);
    return options_name_program(options) ? start(options) : send_commands(options);
}

static void describe_session(cJSON *into, const char *name, pid_t pid) {
    put_string(into, "name", name);
    put_integer(into, "pid", pid);
    cJSON *words = put_list(into, "arguments");
    const Buffer *line = file_read(scratch_format("/proc/%d/cmdline", (int)pid));
    for (size_t i = line ? strlen(buffer_text(line)) + 1 : 0; line && i < line->length;
         i += strlen(line->bytes + i) + 1) {
        append_text(words, line->bytes + i);
    }
}

/* All that it shows is known without a word from the session, which may be busy. */
void session_client_list(bool json) {
    cJSON *result = result_new();
    cJSON *list = put_list(result, "sessions");
    WordList names = session_socket_names();
    VECTOR_EACH (name, &names) {
        int socket;
        if (TRY(socket = session_socket_connect(*name)) && socket >= 0) {
            describe_session(append_object(list), *name, socket_peer(socket).pid);
            close(socket);
        }
    }
    view_result(&(View){.json = json}, "--sessions", show_sessions, result);
}
