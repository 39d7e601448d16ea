#include "vm/debug/agent.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <unistd.h>

#include "protocol/server/address.h"
#include "protocol/server/server.h"
#include "vm/core/names.h"
#include "vm/core/object.h"
#include "vm/debug/back_end/link.h"
#include "vm/debug/connection.h"
#include "vm/debug/debug.h"
#include "vm/debug/events.h"
#include "vm/debug/live.h"
#include "vm/host/mutex.h"
#include "vm/options/options.h"

enum { FAILED_TO_CONNECT = 2 };

static struct {
    Arena arena;
    ServerOptions options;
    _Atomic bool awaits_exception;
    _Atomic bool awaits_command;
    _Atomic bool is_dying;
    _Atomic int listener;
    int first_socket;
    bool connects_early; /* on the thread `connector` */
    pthread_t connector;
    Mutex session; /* held while a debugger is served */
} agent = {.listener = -1, .first_socket = -1, .session = MUTEX(DEBUG_SESSION)};

bool agent_lists_virtual_threads(void) {
    return agent.options.lists_virtual_threads;
}

/* Gives the calling thread its stacks, at its first session. */
static bool become_service(void) {
    Thread *thread = current_thread ? current_thread : thread_attach_service();
    if (thread) {
        thread_leave(thread, THREAD_BLOCKED);
    } else {
        fputs("ERROR: JDWP has no memory for its thread's stacks\n", stderr);
    }
    return thread;
}

/* A debugger that has just been answered its Dispose may be back before its session has ended. */
static void serve(int socket) {
    if (!become_service()) {
        close(socket);
        if (socket == agent.first_socket) {
            _exit(EXIT_FAILURE); /* the program is waiting for this very session */
        }
        return;
    }
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec++;
    if (!mutex_lock_until(&agent.session, &deadline)) {
        close(socket); /* another debugger came first, by the other door */
        return;
    }
    server_serve(&live_target, socket, agent.options.trace_stream);
    mutex_unlock(&agent.session);
}

static int await_debugger(int listener, const JdwpAdmission *admission, int timeout_milliseconds,
                          Buffer *error) {
    int socket;
    do {
        buffer_truncate(error, 0);
        socket = jdwp_accept(listener, JDWP_TARGET, admission, timeout_milliseconds, -1, error);
    } while (socket < 0 && errno == EINTR);
    return socket;
}

/* After await_debugger has failed. A listener that stayed open would leave debuggers waiting, but
   if the program has closed the descriptor, its number may be another file's by now. */
static void abandon_listener(int listener) {
    if (errno != EBADF && errno != ENOTSOCK) {
        close(listener);
    }
}

static bool start_thread(void *(*body)(void *), void *argument, const char *name) {
    pthread_t thread;
    int status = pthread_create(&thread, NULL, body, argument);
    if (status) {
        fprintf(stderr, "ERROR: JDWP cannot start the thread %s: %s\n", name, strerror(status));
        return false;
    }
    pthread_setname_np(thread, name);
    pthread_detach(thread);
    return true;
}

/* ---- Attaching by process id ---- */

/* Answers every command with the reason. Only a front keeps a debugger's writes and calls out of
   the history, and a VM gets one only as it starts. */
static void refuse_while_recorded(int socket) {
    JdwpInbox inbox = {0};
    while (!inbox.closed) {
        jdwp_inbox_fill(&inbox, socket, true);
        for (JdwpBytes bytes; jdwp_inbox_take(&inbox, JDWP_COMMAND_LIMIT, &bytes);) {
            AUTO_BUFFER Buffer reply = {0};
            uint32_t id = jdwp_parse_packet(bytes.bytes, bytes.length).id;
            size_t start = jdwp_begin_reply(&reply, id, JDWP_ERROR_ACCESS_DENIED);
            jdwp_put_string(&reply, "a debugger could spoil this process's recording. "
                                    "\"vdb --replay FILE\" shows the run so far");
            jdwp_end_packet(&reply, start);
            jdwp_send_all(socket, reply.bytes, reply.length);
        }
    }
    buffer_free(&inbox.bytes);
    close(socket);
}

static void serve_attached(int socket) {
    if (is_deterministic()) {
        refuse_while_recorded(socket);
    } else {
        serve(socket);
    }
}

static void *serve_owner(UNUSED void *argument) {
    AUTO_BUFFER Buffer error = {0};
    AUTO_FREE char *address = jdwp_attach_address(getpid(), process_namespace(0, "pid"));
    int listener = jdwp_listen(address, &error);
    if (listener < 0) {
        return NULL;
    }
    for (int socket; (socket = await_debugger(listener, &(JdwpAdmission){0}, 0, &error)) >= 0;) {
        serve_attached(socket);
    }
    abandon_listener(listener);
    return NULL;
}

static void *serve_tool(void *argument) {
    int socket = (int)(intptr_t)argument;
    AUTO_BUFFER Buffer error = {0};
    if (jdwp_handshake(socket, JDWP_TARGET, 0, &error)) {
        serve_attached(socket);
    } else {
        close(socket);
    }
    if (current_thread) {
        thread_enter(current_thread);
        thread_detach(current_thread);
    }
    return NULL;
}

void agent_serve_tool(int socket) {
    start_thread(serve_tool, (void *)(intptr_t)socket, "vitro-jdwp");
}

/* ---- The agent's own address ---- */

/* 0 for a Unix socket, and during a session. */
static int listening_port(void) {
    int listener = agent.listener;
    return listener < 0 ? 0 : jdwp_listening_port(listener);
}

char *agent_listener_address(void) {
    int port = listening_port();
    return port ? format_string("dt_socket:%d", port) : NULL;
}

static bool listen_and_announce(Buffer *error) {
    if (agent.listener < 0) {
        agent.listener = server_listen(&agent.options, error);
    }
    if (agent.listener >= 0) {
        server_announce(&agent.options, agent.listener);
    }
    return agent.listener >= 0;
}

/* The port is closed during a session, so that a second debugger is refused and not left waiting.
 */
static int accept_and_close(int timeout_milliseconds, Buffer *error) {
    int socket =
        await_debugger(agent.listener, &agent.options.admission, timeout_milliseconds, error);
    if (socket < 0) {
        abandon_listener(atomic_exchange(&agent.listener, -1));
    } else if (listening_port()) {
        close(atomic_exchange(&agent.listener, -1));
    }
    return socket;
}

static void *serve_address(UNUSED void *argument) {
    AUTO_BUFFER Buffer error = {0};
    int socket = agent.first_socket >= 0
                     ? agent.first_socket
                     : accept_and_close(agent.options.timeout_milliseconds, &error);
    while (socket >= 0) {
        serve(socket);
        if (!agent.options.listens || agent.is_dying) {
            return NULL;
        }
        socket = listen_and_announce(&error) ? accept_and_close(0, &error) : -1;
    }
    server_complain("transport", &error);
    return NULL;
}

static bool launch_command(Buffer *error) {
    AUTO_FREE char *address = server_address_text(&agent.options, agent.listener);
    AUTO_FREE char *line = format_string("%s dt_socket %s", agent.options.launch, address);
    int status = posix_spawn(&(pid_t){0}, "/bin/sh", NULL, NULL, (char *[]){"sh", "-c", line, NULL},
                             environ);
    if (status) {
        buffer_format(error, "cannot launch %s: %s", agent.options.launch, strerror(status));
    }
    return !status;
}

static bool connect_to_debugger(Buffer *error) {
    agent.first_socket = server_connect(&agent.options, error);
    return agent.first_socket >= 0;
}

/* Returns the error for the caller to free, or NULL. */
static void *connect_early(UNUSED void *argument) {
    AUTO_BUFFER Buffer error = {0};
    return connect_to_debugger(&error) ? NULL : format_string("%s", buffer_text(&error));
}

static bool await_early_connection(Buffer *error) {
    AUTO_FREE char *failure = NULL;
    pthread_join(agent.connector, (void **)&failure);
    buffer_append_text(error, failure ? failure : "");
    return !failure;
}

/* Opens the address and, when the VM has to wait for its debugger, gets the connection too. */
static bool open_address(bool waits, Buffer *error) {
    const ServerOptions *given = &agent.options;
    if (!given->listens) {
        return agent.connects_early ? await_early_connection(error) : connect_to_debugger(error);
    }
    if (!listen_and_announce(error) || (given->launch && !launch_command(error))) {
        return false;
    }
    return !waits ||
           (agent.first_socket = accept_and_close(given->timeout_milliseconds, error)) >= 0;
}

/* The server's thread has been started, under the lock, which this gives up. */
static void report_first_event(Occurrence *occurrence, JdwpEventKind kind,
                               JdwpSuspendPolicy policy) {
    events_first_is_due = true;
    while (!debug_listener) {
        debug_wait(occurrence->thread);
    }
    debug_unlock(occurrence->thread);
    Matches matches = {0};
    events_add_automatic(&matches, kind, policy);
    events_report(occurrence, &matches);
}

/* The occurrence is the session's first event, if there is a session at once. */
static bool start_server(Occurrence *occurrence, JdwpEventKind kind, JdwpSuspendPolicy policy) {
    Thread *thread = occurrence->thread;
    AUTO_BUFFER Buffer error = {0};
    thread_leave(thread, THREAD_BLOCKED);
    bool is_open = open_address(policy != JDWP_SUSPEND_NONE, &error);
    thread_enter(thread);
    if (!is_open) {
        return server_complain("transport", &error);
    }
    debug_lock(thread);
    bool is_served = start_thread(serve_address, NULL, "vitro-jdwp");
    if (is_served && agent.first_socket >= 0) {
        report_first_event(occurrence, kind, policy);
    } else {
        debug_unlock(thread);
    }
    return is_served;
}

static bool serve_front(Thread *thread) {
    debug_lock(thread);
    if (!link_open_first(thread)) {
        return false;
    }
    DebugThread *record = threads_record(thread);
    record->readers++;
    report_first_event(&(Occurrence){.thread = thread}, JDWP_EVENT_VM_START, JDWP_SUSPEND_ALL);
    record->readers--;
    debug_on_thread_start(thread);
    return true;
}

static bool is_awaited(Occurrence *occurrence) {
    AUTO_RELEASE Arena arena = {0};
    const char *name = agent.options.on_throw;
    if (name && same_text(class_name(&arena, object_class(*occurrence->object)), name)) {
        return true;
    }
    occurrence_find_catch(occurrence);
    return agent.options.on_uncaught && !occurrence->catcher;
}

void agent_on_exception(Occurrence *occurrence) {
    if (LIKELY(!agent.awaits_exception) || !is_awaited(occurrence) ||
        !atomic_exchange(&agent.awaits_exception, false)) {
        return;
    }
    if (!start_server(occurrence, JDWP_EVENT_EXCEPTION,
                      agent.options.suspends ? JDWP_SUSPEND_ALL : JDWP_SUSPEND_NONE)) {
        _exit(FAILED_TO_CONNECT);
    }
}

void agent_start_on_command(Thread *thread, Buffer *out) {
    if (!agent.options.on_jcmd) {
        buffer_append_text(out,
                           "Debugging has not been started: it needs JDWP's option onjcmd=y\n");
    } else if (!atomic_exchange(&agent.awaits_command, false)) {
        buffer_append_text(out, "Debugging is already active.\n");
    } else if (start_server(&(Occurrence){.thread = thread}, JDWP_EVENT_VM_START,
                            JDWP_SUSPEND_NONE)) {
        AUTO_FREE char *text = server_address_text(&agent.options, agent.listener);
        buffer_format(out, "Debugging has been started.\nTransport : dt_socket\nAddress : %s\n",
                      text);
    } else {
        agent.awaits_command = true;
        buffer_append_text(out,
                           "Debugging has not been started: the VM's standard error says why\n");
    }
}

/* From here on every Java thread has a record. */
static void adopt_threads(Thread *self) {
    debug_lock(self);
    debug_interests |= DEBUG_THREADS;
    thread_list_lock();
    EACH_THREAD (thread) {
        threads_add(thread);
    }
    thread_list_unlock();
    debug_unlock(self);
}

static bool starts_at_exception(void) {
    return agent.options.on_throw || agent.options.on_uncaught;
}

/* A debugger that has launched the VM gets ready for the session while the library starts. */
bool debug_initialize(void) {
    if (is_back_end()) {
        return true; /* the agent's options are for the front */
    }
    if (options.jdwp && !server_read_options(options.jdwp, &agent.arena, &agent.options)) {
        return false;
    }
    agent.connects_early = options.jdwp && !agent.options.listens && !starts_at_exception() &&
                           pthread_create(&agent.connector, NULL, connect_early, NULL) == 0;
    return true;
}

bool debug_on_vm_start(Thread *thread) {
    if (options.jdwp || !options.attach_disabled || is_back_end()) {
        adopt_threads(thread);
    }
    if (is_back_end()) {
        return serve_front(thread);
    }
    if (starts_at_exception()) {
        agent.awaits_exception = true;
        requests_observe_exceptions(true, agent.options.on_throw);
    } else if (agent.options.on_jcmd) {
        agent.awaits_command = true;
    } else if (options.jdwp) {
        DebugThread *record = threads_record(thread);
        record->readers++;
        bool has_started =
            start_server(&(Occurrence){.thread = thread}, JDWP_EVENT_VM_START,
                         agent.options.suspends ? JDWP_SUSPEND_ALL : JDWP_SUSPEND_NONE);
        record->readers--;
        if (!has_started) {
            return false;
        }
        debug_on_thread_start(thread);
    }
    if (!options.attach_disabled && !is_in_replay()) {
        start_thread(serve_owner, NULL, "vitro-attach");
    }
    return true;
}

void debug_on_vm_death(Thread *thread) {
    if (atomic_exchange(&agent.is_dying, true) || !debug_listener) {
        return;
    }
    Occurrence occurrence = {.thread = thread};
    Matches matches = {0};
    debug_lock(thread);
    threads_add(thread); /* the last thread has ended in Java's eyes, and may yet be suspended */
    DebugThread *record = threads_record(thread);
    if (record) {
        record->readers++;
    }
    filters_match_all(requests_of(JDWP_EVENT_VM_DEATH), JDWP_EVENT_VM_DEATH, &occurrence, &matches);
    debug_unlock(thread);
    events_add_automatic(&matches, JDWP_EVENT_VM_DEATH, JDWP_SUSPEND_NONE);
    events_report(&occurrence, &matches);
}
