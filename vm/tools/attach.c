#include "vm/tools/attach.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/jdwp/transport.h"
#include "vm/agents/agents.h"
#include "vm/debug/agent.h"
#include "vm/host/mutex.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/thread_object.h"
#include "vm/jni/script.h"
#include "vm/options/options.h"
#include "vm/outside/events.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/tools/commands.h"
#include "vm/tools/flags.h"
#include "vm/tools/heap_commands.h"
#include "vm/tools/thread_dump.h"

#define SOCKET_PREFIX P_tmpdir "/.java_pid"

/* A request is five NUL-terminated words: "1", a command and three arguments. The reply is a
   status line and then text. */
enum { REQUEST_WORDS = 5, LONGEST_REQUEST = 4 * KIB, PATIENCE_SECONDS = 10 };

typedef struct AttachCommand {
    const char *name;
    bool (*run)(Thread *thread, char **arguments, Buffer *reply);
    bool calls_java; /* so a replay runs it too; it skips the others */
} AttachCommand;

static char *socket_path;
static _Atomic bool has_thread;
static Mutex listener_lock = MUTEX(ATTACH_LISTENER);
static int listener = -1;

static bool system_properties(Thread *thread, UNUSED char **arguments, Buffer *reply) {
    return append_serialized(thread, UPCALL_WRITE_PROPERTIES, reply);
}

/* A debugger that attaches by process id finds the JDWP server here. */
static bool agent_properties(Thread *thread, UNUSED char **arguments, Buffer *reply) {
    if (options.jdwp && !is_deterministic()) {
        Value properties = call_library(thread, UPCALL_AGENT_PROPERTIES);
        AUTO_FREE char *address = agent_listener_address();
        put_property(thread, handle_new(thread, properties.object), "sun.jdwp.listenerAddress",
                     address);
    }
    return append_serialized(thread, UPCALL_WRITE_AGENT_PROPERTIES, reply);
}

static bool dump_threads(Thread *thread, UNUSED char **arguments, Buffer *reply) {
    thread_dump_append(thread, reply);
    return true;
}

static bool load_agent(Thread *thread, char **arguments, Buffer *reply) {
    if (!same_text(arguments[0], "instrument")) {
        buffer_append_text(reply, "Vitro runs no native agents\n");
        return false;
    }
    if (!RECORDED(EVENT_VALUE, options.dynamic_agents)) {
        buffer_append_text(reply, "Dynamic agent loading is not enabled. Use "
                                  "-XX:+EnableDynamicAgentLoading to launch target VM.\n");
        return false;
    }
    buffer_format(reply, "return code: %d\n", agents_attach(thread, arguments[2]));
    return true;
}

/* jmap's arguments are the path, "-live" or "-all", and a level for gzip or nothing. */
static bool dump_heap(Thread *thread, char **arguments, Buffer *reply) {
    HeapDumpRequest request = {.path = arguments[0],
                               .live_only = !same_text(arguments[1], "-all"),
                               .gzip_level = atoi(arguments[2])};
    if (*arguments[2] && (request.gzip_level < 1 || request.gzip_level > 9)) {
        buffer_format(reply, "Compression level out of range (1-9): %s\n", arguments[2]);
        return false;
    }
    heap_write_dump(thread, &request, reply);
    return true;
}

/* jmap's arguments are "-live" or "-all", and the path of a new file or nothing. */
static bool count_instances(Thread *thread, char **arguments, Buffer *reply) {
    const char *path = arguments[1];
    heap_append_histogram(thread, same_text(arguments[0], "-live"), reply);
    if (!*path) {
        return true;
    }
    FILE *file = fopen(path, "wxe");
    bool is_written = file && fputs(buffer_text(reply), file) >= 0;
    is_written = file && fclose(file) == 0 && is_written;
    buffer_truncate(reply, 0);
    if (is_written) {
        buffer_format(reply, "Heap inspection file created: %s\n", path);
    } else {
        buffer_format(reply, "Unable to create %s: %s\n", path, strerror(errno));
    }
    return is_written;
}

static bool print_flag(UNUSED Thread *thread, char **arguments, Buffer *reply) {
    AUTO_RELEASE Arena arena = {0};
    const Flag *flag = flags_find(flags_list(&arena), arguments[0]);
    if (flag) {
        flag_append_option(reply, flag);
        buffer_append_byte(reply, '\n');
    } else {
        buffer_format(reply, "no such flag '%s'\n", arguments[0]);
    }
    return true;
}

static bool set_flag(UNUSED Thread *thread, char **arguments, Buffer *reply) {
    const char *fault = flags_set(arguments[0], arguments[1], ORIGIN_ATTACH);
    if (fault) {
        buffer_format(reply, "flag '%s' cannot be changed: %s\n", arguments[0], fault);
    }
    return !fault;
}

static bool run_diagnostic_commands(Thread *thread, char **arguments, Buffer *reply) {
    commands_run(thread, arguments[0], ORIGIN_ATTACH, reply);
    return true;
}

static const AttachCommand commands[] = {
    {"properties", system_properties, true},
    {"agentProperties", agent_properties, true},
    {"threaddump", dump_threads},
    {"load", load_agent, true},
    {"dumpheap", dump_heap},
    {"inspectheap", count_instances},
    {"printflag", print_flag},
    {"setflag", set_flag},
    {"jcmd", run_diagnostic_commands, true},
};

static void append_exception(Thread *thread, Buffer *reply) {
    Handle exception = handle_new(thread, exception_take(thread));
    Object *text = call_virtual(thread, exception, "toString", "()Ljava/lang/String;").object;
    if (!exception_take(thread) && text) {
        string_append(reply, text, UTF8_STANDARD);
        buffer_append_byte(reply, '\n');
    }
}

static bool run_command(Thread *thread, char **words, Buffer *reply) {
    const char *name = words[1];
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (same_text(commands[i].name, name)) {
            HANDLE_SCOPE(thread);
            bool is_skipped = is_in_replay() && !commands[i].calls_java;
            bool done = is_skipped || commands[i].run(thread, words + 2, reply);
            if (thread->exception) {
                append_exception(thread, reply);
                return false;
            }
            return done;
        }
    }
    buffer_format(reply, "Vitro has no attach operation %s\n", name);
    return false;
}

PERFORM(serve_tool) {
    AUTO_BUFFER Buffer reply = {0};
    char *words[REQUEST_WORDS] = {NULL};
    for (int i = 1; i < REQUEST_WORDS; i++) {
        words[i] = script_text(arguments[i - 1]);
    }
    run_command(jni_env_thread(env), words, &reply);
    return (Value){0};
}

static bool read_request(int socket, char *bytes, char **words) {
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    char *end = bytes;
    char *next = bytes;
    for (int count = 0; count < REQUEST_WORDS;) {
        if (memchr(next, '\0', end - next)) {
            words[count++] = next;
            next += strlen(next) + 1;
            continue;
        }
        ssize_t length = read(socket, end, bytes + LONGEST_REQUEST - end);
        if (length <= 0) {
            return false;
        }
        end += length;
    }
    return true;
}

static void serve(Thread *thread, int socket) {
    AUTO_BUFFER Buffer reply = {0};
    char bytes[LONGEST_REQUEST];
    char *words[REQUEST_WORDS];
    if (!jdwp_admits(&(JdwpAdmission){0}, socket, &reply) || !read_request(socket, bytes, words)) {
        return;
    }
    if (same_text(words[1], JDWP_ATTACH_OPERATION)) {
        setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0}, sizeof(struct timeval));
        jdwp_send_all(socket, "0\n", strlen("0\n"));
        agent_serve_tool(fcntl(socket, F_DUPFD_CLOEXEC, 0));
        return;
    }
    thread_enter(thread);
    SCRIPT(thread, serve_tool, words[1], words[2], words[3], words[4]);
    const char *status = run_command(thread, words, &reply) ? "0\n" : "-1\n";
    thread_leave(thread, THREAD_NATIVE);
    jdwp_send_all(socket, status, strlen(status));
    jdwp_send_all(socket, reply.bytes, reply.length);
}

static void remove_socket(void) {
    unlink(socket_path);
}

/* Those of this user's killed VMs. A live VM whose socket is taken makes it again when asked. */
static void remove_abandoned_sockets(void) {
    glob_t found = {0};
    glob(SOCKET_PREFIX "[1-9]*", GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        pid_t process = atoi(path + strlen(SOCKET_PREFIX));
        struct stat file;
        if (process > 0 && lstat(path, &file) == 0 && S_ISSOCK(file.st_mode) &&
            file.st_uid == geteuid() && kill(process, 0) != 0 && errno == ESRCH) {
            unlink(path);
        }
    }
    globfree(&found);
}

/* Tools connect as soon as the name exists, and refuse a socket that others may use. */
static int open_socket(void) {
    AUTO_BUFFER Buffer error = {0};
    AUTO_FREE char *address = format_string("unix:%s.tmp", socket_path);
    const char *temporary = address + strlen("unix:");
    unlink(temporary);
    int socket = jdwp_listen(address, &error);
    if (socket >= 0 && (fcntl(socket, F_SETFL, 0) /* blocking */ ||
                        chmod(temporary, S_IRUSR | S_IWUSR) || rename(temporary, socket_path))) {
        unlink(temporary);
        close(socket);
        return -1;
    }
    return socket;
}

static bool replace_listener(bool opens_another) {
    mutex_lock(&listener_lock);
    if (listener >= 0) {
        close(listener);
    }
    listener = opens_another ? open_socket() : -1;
    mutex_unlock(&listener_lock);
    return listener >= 0;
}

/* Cleaners of /tmp remove the socket of a VM that has run for days. */
static void wake_listener_without_name(void) {
    mutex_lock(&listener_lock);
    if (listener >= 0 && access(socket_path, F_OK) != 0) {
        shutdown(listener, SHUT_RDWR);
    }
    mutex_unlock(&listener_lock);
}

/* Returns whether it has been woken to open a new socket. */
static bool serve_tools(Thread *thread) {
    for (;;) {
        int socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (socket >= 0) {
            serve(thread, socket);
            close(socket);
        } else if (errno != EINTR && errno != ECONNABORTED) {
            return errno == EINVAL;
        }
    }
}

static Value listen_for_tools(Thread *thread, UNUSED void *context) {
    thread_leave(thread, THREAD_NATIVE);
    remove_abandoned_sockets();
    atexit(remove_socket);
    for (bool goes_on = true; replace_listener(goes_on);) {
        goes_on = serve_tools(thread);
    }
    remove_socket(); /* so that the next tool asks for a new one */
    thread_enter(thread);
    return (Value){0};
}

/* In a recording, what tools make the thread do is a script. */
static void run_listener(Thread *thread) {
    script_run(thread, thread->handle_top, "V", listen_for_tools, NULL);
    has_thread = false;
}

void attach_prepare_process(void) {
    socket_path = format_string(SOCKET_PREFIX "%d", getpid());
    if (!options.replay_path) {
        remove_socket();
    }
}

static bool has_trigger(const char *folder) {
    AUTO_FREE char *path = format_string("%s/.attach_pid%d", folder, getpid());
    struct stat file;
    return stat(path, &file) == 0 && (file.st_uid == geteuid() || file.st_uid == 0);
}

bool attach_is_requested(void) {
    return !options.attach_disabled && (has_trigger(".") || has_trigger(P_tmpdir));
}

bool attach_start(Thread *thread) {
    if (options.attach_disabled) {
        return true;
    }
    if (atomic_exchange(&has_thread, true)) {
        wake_listener_without_name();
        return true;
    }
    if (!thread_start_system(thread, "Attach Listener", run_listener)) {
        has_thread = false;
    }
    return !thread->exception;
}
