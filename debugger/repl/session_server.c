#include "debugger/repl/session_server.h"

#include <fcntl.h>
#include <stdio_ext.h>
#include <unistd.h>

#include "debugger/commands/background.h"
#include "debugger/repl/invocation.h"
#include "debugger/repl/session_socket.h"
#include "debugger/repl/stream.h"
#include "debugger/support/interrupt.h"
#include "protocol/jdwp/transport.h"

/* Of the events that arise between two clients, the latest are kept, up to this many bytes. */
enum { LARGEST_BACKLOG = 4 << 20, BYTES_PER_EVENT = 256 };

typedef struct Server {
    Shell shell;
    int listener;
    int client; /* or -1 */
    int status; /* for the client */
    double idle_seconds;
    unsigned long checked_resumptions; /* as of the last check for unresolved breakpoints */
    cJSON *backlog;
    size_t backlog_size;
    int64_t dropped_events;
    Buffer unseen; /* what breakpoints' commands have printed since the last event */
} Server;

static size_t size_of_event(const cJSON *event) {
    const char *text = cJSON_GetStringValue(item_at(event, "text"));
    return BYTES_PER_EVENT + (text ? strlen(text) : 0);
}

static void add_to_backlog(Server *server, cJSON *event) {
    cJSON_AddItemToArray(server->backlog, event);
    server->backlog_size += size_of_event(event);
    while (server->backlog_size > LARGEST_BACKLOG && server->backlog->child != event) {
        server->backlog_size -= size_of_event(server->backlog->child);
        cJSON_DeleteItemFromArray(server->backlog, 0);
        server->dropped_events++;
    }
}

static void keep_unseen_text(Server *server) {
    if (server->unseen.length > 0) {
        cJSON *event = cJSON_CreateObject();
        put_string(event, "event", "output");
        put_string(event, "stream", "commands");
        put_string(event, "text", buffer_text(&server->unseen));
        add_to_backlog(server, event);
        buffer_truncate(&server->unseen, 0);
    }
}

/* The session's EventSink. */
static void take_event(void *context, const cJSON *event) {
    Server *server = context;
    if (server->client >= 0) {
        view_event(&server->shell.view, event);
    } else {
        keep_unseen_text(server);
        add_to_backlog(server, cJSON_Duplicate(event, true));
    }
}

static void show_backlog(Server *server) {
    keep_unseen_text(server);
    if (server->dropped_events > 0) {
        session_notify(&server->shell.session,
                       "%s of output had to be dropped. \"run > FILE\" keeps all of it.",
                       counted(server->dropped_events, "earlier line"));
    }
    while (server->backlog->child) {
        ScratchScope scope = scratch_open();
        view_event(&server->shell.view, server->backlog->child);
        cJSON_DeleteItemFromArray(server->backlog, 0);
        scratch_close(scope);
    }
    server->backlog_size = 0;
    server->dropped_events = 0;
}

static void announce_start(Server *server, const char *name) {
    long long seconds = (long long)server->idle_seconds;
    bool is_in_minutes = seconds >= 60 && seconds % 60 == 0;
    session_notify(
        &server->shell.session,
        "Session \"%s\" has started. It ends at \"quit\", or when it has been idle for %s.", name,
        is_in_minutes ? counted(seconds / 60, "minute")
                      : scratch_format("%g seconds", server->idle_seconds));
}

/* A breakpoint may well be pending between two command lines. It is amiss once the program has
   ended, which the client that hears of the end is told. */
static bool has_reported_end(Server *server) {
    const Shell *shell = &server->shell;
    bool is_due = item_at(shell->last_stop, "exit_code") && !shell->has_news &&
                  !shell->session.process.pid && shell->resumptions != server->checked_resumptions;
    server->checked_resumptions = is_due ? shell->resumptions : server->checked_resumptions;
    return is_due;
}

static int run_commands_of(Server *server, const Options *options, bool is_first) {
    Shell *shell = &server->shell;
    if (is_first) {
        shell->quits = true; /* unless the program is found */
        invocation_find_program(shell, options);
        shell->quits = false;
        announce_start(server, options->given[OPTION_SESSION]);
    }
    show_backlog(server);
    bool succeeded = options->scripts.count > 0 || is_first ? invocation_run_scripts(shell, options)
                                                            : stream_run(shell, true);
    return invocation_status(shell, options, succeeded, has_reported_end(server));
}

static void serve(Server *server, const Options *options, bool is_first) {
    Shell *shell = &server->shell;
    view_choose_form(&shell->view, options->given[OPTION_JSON], false);
    shell->view.echoes = options->given[OPTION_ECHO];
    shell->view.capture = NULL;
    shell->view.captures_failures = false;
    shell->session.had_connection_error = false;
    interrupt_clear();
    interrupt_at_hangup(server->client);
    interrupt_after(options->timeout);
    if (!TRY(server->status = run_commands_of(server, options, is_first))) {
        server->status = invocation_failed(shell);
    }
    interrupt_after(0);
}

static void take_streams(const int *streams) {
    fflush(stdout);
    __fpurge(stdout); /* what a client that has gone could not take */
    clearerr(stdout);
    for (int i = 0; i < STANDARD_STREAMS; i++) {
        dup2(streams[i], i);
    }
}

/* A client's pipes must close when it ends, or whoever reads them would wait for the session. */
static void dismiss_client(Server *server) {
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    take_streams((int[]){nowhere, nowhere, nowhere});
    close(nowhere);
    fcntl(server->client, F_SETFL, 0); /* its hangup is no interrupt any more */
    jdwp_send_all(server->client, &(uint8_t){(uint8_t)server->status}, 1);
}

static void go_unattended(Server *server) {
    dismiss_client(server);
    close(server->client);
    server->client = -1;
    interrupt_clear();
    view_choose_form(&server->shell.view, false, false);
    server->shell.view.capture = &server->unseen;
    server->shell.view.captures_failures = true;
}

/* False if the connection brings no request, as from `vdb --sessions`. */
static bool serve_connection(Server *server, int client) {
    int streams[STANDARD_STREAMS];
    WordList words = {0};
    if (!session_socket_receive(client, streams, &words)) {
        close(client);
        return false;
    }
    take_streams(streams);
    for (int i = 0; i < STANDARD_STREAMS; i++) {
        close(streams[i]);
    }
    server->client = client;
    Options options;
    if (TRY(options = options_from_request(words))) {
        serve(server, &options, false);
    } else {
        server->status = invocation_failed(&server->shell);
    }
    return true;
}

/* False if the session has been idle for too long, or is told to end by a signal. */
static bool serve_next_client(Server *server) {
    uint64_t deadline = monotonic_nanoseconds() + (uint64_t)(server->idle_seconds * NANOSECONDS);
    bool has_served = false;
    while (!has_served && !server->shell.quits && interrupt_pending() != INTERRUPT_TERMINATION &&
           monotonic_nanoseconds() < deadline) {
        ScratchScope scope = scratch_open();
        bool is_knocking = background_await(&server->shell, server->listener, deadline);
        int client = is_knocking ? session_socket_accept(server->listener) : -1;
        has_served = client >= 0 && serve_connection(server, client);
        interrupt_clear();
        scratch_close(scope);
    }
    return has_served;
}

/* The last client's connection closes only with the process, so that nothing is left when it ends.
 */
void session_server_run(const Options *options, int listener, int starter) {
    Server server = {.listener = listener,
                     .client = starter,
                     .idle_seconds = options->idle_time,
                     .backlog = cJSON_CreateArray()};
    shell_init(&server.shell, false, false);
    Session *session = &server.shell.session;
    session->report = take_event;
    session->report_context = &server;
    session->captures_output = session->is_batch = session->reads_commands_from_input = true;
    serve(&server, options, true);
    while (!server.shell.quits && interrupt_pending() != INTERRUPT_TERMINATION) {
        go_unattended(&server);
        if (!serve_next_client(&server)) {
            break;
        }
    }
    close(listener);
    shell_free(&server.shell);
    if (server.client >= 0) {
        dismiss_client(&server);
    }
    cJSON_Delete(server.backlog);
    buffer_free(&server.unseen);
}
