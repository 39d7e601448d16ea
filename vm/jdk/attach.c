#include "vm/jdk/attach.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/jdwp/transport.h"
#include "vm/debug/agent.h"
#include "vm/heap/heap.h"
#include "vm/jdk/agents/agents.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/management/management.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/options.h"
#include "vm/runtime/strings.h"
#include "vm/runtime/thread_dump.h"

#define SUPPORT_CLASS "jdk/internal/vm/VMSupport"

/* A request is five NUL-terminated words: "1", a command and three arguments. The reply is a
   status line and then text. */
enum { REQUEST_WORDS = 5, LONGEST_REQUEST = 4 * KIB, PATIENCE_SECONDS = 10 };

typedef struct AttachCommand {
    const char *name;
    bool (*run)(Thread *thread, char **arguments, Buffer *reply);
} AttachCommand;

static char *socket_path;
static _Atomic bool listening;

static bool append_properties(Thread *thread, const char *serializer, Buffer *reply) {
    Object *bytes =
        call_static(thread, boot_class(thread, SUPPORT_CLASS), serializer, "()[B").object;
    if (bytes) {
        buffer_append(reply, ELEMENTS(char, bytes), array_length(bytes));
    }
    return bytes;
}

static bool system_properties(Thread *thread, UNUSED char **arguments, Buffer *reply) {
    return append_properties(thread, "serializePropertiesToByteArray", reply);
}

/* A debugger that attaches by process id finds the JDWP server here. */
static bool agent_properties(Thread *thread, UNUSED char **arguments, Buffer *reply) {
    if (options.jdwp) {
        Value properties = call_static(thread, boot_class(thread, SUPPORT_CLASS),
                                       "getAgentProperties", "()Ljava/util/Properties;");
        AUTO_FREE char *address = agent_listener_address();
        put_property(thread, handle_new(thread, properties.object), "sun.jdwp.listenerAddress",
                     address);
    }
    return append_properties(thread, "serializeAgentPropertiesToByteArray", reply);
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
    if (!options.dynamic_agents) {
        buffer_append_text(reply, "Dynamic agent loading is not enabled. Use "
                                  "-XX:+EnableDynamicAgentLoading to launch target VM.\n");
        return false;
    }
    buffer_format(reply, "return code: %d\n", agents_attach(thread, arguments[2]));
    return true;
}

static bool collect(Thread *thread, UNUSED char **arguments, UNUSED Buffer *reply) {
    heap_collect(thread, COLLECT_FULL, "Diagnostic Command");
    return true;
}

/* jmap passes the path first. jcmd passes the rest of its line, in which options come first. */
static bool dump_heap(Thread *thread, char **arguments, Buffer *reply) {
    char *path = arguments[0];
    while (path && *path == '-') {
        strsep(&path, " ");
    }
    if (!path || !*path) {
        buffer_append_text(reply, "A heap dump needs the name of a file\n");
        return false;
    }
    bool written = management_export_heap(thread, path);
    buffer_append_text(reply, written ? "Heap dump file created\n" : "");
    return written;
}

static bool describe_version(UNUSED Thread *thread, UNUSED char **arguments, Buffer *reply) {
    buffer_format(reply, "%s version %s\n", options_property("java.vm.name"),
                  options_property("java.vm.version"));
    return true;
}

/* JConsole and VisualVM ask for this, and then find its address among the agent properties. */
static bool start_management(Thread *thread, UNUSED char **arguments, UNUSED Buffer *reply) {
    if (load_system_module(thread, "jdk.management.agent")) {
        call_static(thread, boot_class(thread, "jdk/internal/agent/Agent"),
                    "startLocalManagementAgent", "()V");
    }
    return true;
}

static const AttachCommand commands[] = {
    {"properties", system_properties},
    {"agentProperties", agent_properties},
    {"threaddump", dump_threads},
    {"load", load_agent},
    {"dumpheap", dump_heap},
    /* jcmd's */
    {"Thread.print", dump_threads},
    {"GC.run", collect},
    {"GC.heap_dump", dump_heap},
    {"ManagementAgent.start_local", start_management},
    {"VM.system_properties", system_properties},
    {"VM.version", describe_version},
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
    const char *name = same_text(words[1], "jcmd") ? strsep(&words[2], " ") : words[1];
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (same_text(commands[i].name, name)) {
            HANDLE_SCOPE(thread);
            bool done = commands[i].run(thread, words + 2, reply);
            if (thread->exception) {
                append_exception(thread, reply);
                return false;
            }
            return done;
        }
    }
    buffer_format(reply, "Vitro has no command %s. It has:", name);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strchr(commands[i].name, '.')) {
            buffer_format(reply, " %s", commands[i].name);
        }
    }
    buffer_append_byte(reply, '\n');
    return false;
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
    thread_enter(thread);
    const char *status = run_command(thread, words, &reply) ? "0\n" : "-1\n";
    thread_leave(thread, THREAD_NATIVE);
    jdwp_send_all(socket, status, strlen(status));
    jdwp_send_all(socket, reply.bytes, reply.length);
}

static void remove_socket(void) {
    unlink(socket_path);
}

/* Tools connect as soon as the name exists, and refuse a socket that others may use. */
static int open_listener(void) {
    AUTO_BUFFER Buffer error = {0};
    AUTO_FREE char *address = format_string("unix:%s.tmp", socket_path);
    const char *temporary = address + strlen("unix:");
    unlink(temporary);
    int listener = jdwp_listen(address, &error);
    if (listener >= 0 && (chmod(temporary, S_IRUSR | S_IWUSR) || rename(temporary, socket_path))) {
        unlink(temporary);
        close(listener);
        return -1;
    }
    return listener;
}

static void listen_for_tools(Thread *thread) {
    thread_leave(thread, THREAD_NATIVE);
    int listener = open_listener();
    if (listener >= 0) {
        atexit(remove_socket);
        fcntl(listener, F_SETFL, 0); /* blocking */
        for (int socket; (socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) >= 0 ||
                         errno == EINTR || errno == ECONNABORTED;) {
            if (socket >= 0) {
                serve(thread, socket);
                close(socket);
            }
        }
        close(listener);
    }
    listening = false;
    thread_enter(thread);
}

void attach_prepare_process(void) {
    socket_path = format_string(P_tmpdir "/.java_pid%d", getpid());
    remove_socket();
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
    if (options.attach_disabled || atomic_exchange(&listening, true)) {
        return true;
    }
    if (!thread_start_system(thread, "Attach Listener", listen_for_tools)) {
        listening = false;
    }
    return !thread->exception;
}
