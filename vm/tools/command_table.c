/* The diagnostic commands. */
#include <stdio.h>
#include <time.h>

#include "vm/agents/agents.h"
#include "vm/debug/agent.h"
#include "vm/heap/spaces.h"
#include "vm/jdk/entry.h"
#include "vm/options/log.h"
#include "vm/outside/outside.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/tools/commands.h"
#include "vm/tools/flags.h"
#include "vm/tools/heap_commands.h"
#include "vm/tools/thread_dump.h"

/* ---- The heap and the threads ---- */

static void count_instances(CommandCall *call) {
    heap_append_histogram(call->thread, !command_has(call, "-all"), call->out);
}

static void dump_heap(CommandCall *call) {
    const char *level = command_value(call, "-gz");
    if (level && (strlen(level) != 1 || *level == '0')) {
        buffer_format(call->out, "Compression level out of range (1-9): %s\n", level);
        return;
    }
    HeapDumpRequest request = {.path = command_value(call, "filename"),
                               .live_only = !command_has(call, "-all"),
                               .overwrites = command_has(call, "-overwrite"),
                               .gzip_level = level ? *level - '0' : 0};
    heap_write_dump(call->thread, &request, call->out);
}

static void describe_heap(CommandCall *call) {
    heap_append_info(call->out);
}

static void collect(CommandCall *call) {
    heap_collect(call->thread, COLLECT_FULL, "Diagnostic Command");
}

static void run_finalizers(CommandCall *call) {
    call_library(call->thread, UPCALL_RUN_FINALIZERS);
}

static void print_threads(CommandCall *call) {
    thread_dump_append(call->thread, call->out);
}

/* ---- Agents ---- */

static void load_agent(CommandCall *call) {
    const char *path = command_value(call, "library path");
    const char *argument = command_value(call, "agent option");
    const char *suffix = strrchr(path, '.');
    if (!suffix || !same_text(suffix, ".jar")) {
        buffer_append_text(call->out, "Vitro runs no native agents\n");
    } else if (!options.dynamic_agents) {
        buffer_append_text(call->out, "-XX:-EnableDynamicAgentLoading forbids it\n");
    } else {
        AUTO_FREE char *line =
            format_string("%s%s%s", path, argument ? "=" : "", argument ? argument : "");
        buffer_format(call->out, "return code: %d\n", agents_attach(call->thread, line));
    }
}

static Value call_management_agent(Thread *thread, Upcall upcall, Handle argument) {
    load_system_module(thread, "jdk.management.agent");
    return call_library(thread, upcall, argument);
}

static void start_remote_management(CommandCall *call) {
    AUTO_BUFFER Buffer settings = {0};
    for (unsigned i = 0; i < command_parameter_count(call->command); i++) {
        if (call->values[i]) {
            buffer_format(&settings, "%scom.sun.management.%s=%s", settings.length ? "," : "",
                          call->command->parameters[i].name, call->values[i]);
        }
    }
    Thread *thread = call->thread;
    Handle text = handle_new(thread, string_new(thread, buffer_text(&settings)));
    call_management_agent(thread, UPCALL_START_REMOTE_JMX, text);
}

/* JConsole and VisualVM ask for this, and then find its address among the agent properties. */
static void start_local_management(CommandCall *call) {
    call_management_agent(call->thread, UPCALL_START_LOCAL_JMX, NULL);
}

static void describe_management(CommandCall *call) {
    Object *status = call_management_agent(call->thread, UPCALL_JMX_STATUS, NULL).object;
    if (status) {
        string_append(call->out, status, UTF8_STANDARD);
    }
}

static void stop_remote_management(CommandCall *call) {
    call_management_agent(call->thread, UPCALL_STOP_REMOTE_JMX, NULL);
}

/* The library writes the file, because only it knows the containers of virtual threads. */
static void dump_threads_to_file(CommandCall *call) {
    const char *format = command_value(call, "-format");
    bool as_json = format && same_text(format, "json");
    AUTO_FREE char *path = options_expand_pid(command_value(call, "filepath"));
    Thread *thread = call->thread;
    const Object *reply =
        call_library(thread, as_json ? UPCALL_DUMP_THREADS_AS_JSON : UPCALL_DUMP_THREADS_AS_TEXT,
                     handle_new(thread, string_new(thread, path)), command_has(call, "-overwrite"))
            .object;
    if (reply) {
        buffer_append(call->out, ELEMENTS(char, reply), array_length(reply));
    }
}

static void start_debugging(CommandCall *call) {
    agent_start_on_command(call->thread, call->out);
}

/* ---- The VM ---- */

static const char *property_or(const char *key, const char *otherwise) {
    const char *value = options_property(key);
    return value && *value ? value : otherwise;
}

static void print_command_line(CommandCall *call) {
    AUTO_FREE char *arguments = options_argument_line();
    buffer_append_text(call->out, "VM Arguments:\n");
    if (*arguments) {
        buffer_format(call->out, "jvm_args: %s \n", arguments);
    }
    buffer_format(call->out, "java_command: %s\njava_class_path (initial): %s\nLauncher Type: %s\n",
                  property_or("sun.java.command", "<unknown>"),
                  property_or("java.class.path", "<not set>"),
                  property_or("sun.java.launcher", "generic"));
}

static void print_flags(CommandCall *call) {
    if (command_has(call, "-all")) {
        flags_append_table(call->out);
    } else {
        flags_append_chosen(call->out);
    }
}

static void set_flag(CommandCall *call) {
    const char *fault = flags_set(command_value(call, "flag name"),
                                  command_value(call, "string value"), call->origin);
    if (fault) {
        buffer_format(call->out, "%s\n", fault);
    }
}

static void print_properties(CommandCall *call) {
    append_serialized(call->thread, UPCALL_WRITE_PROPERTIES, call->out);
}

static void print_uptime(CommandCall *call) {
    if (command_has(call, "-date")) {
        int64_t milliseconds = outside_milliseconds();
        struct tm now;
        localtime_r(&(time_t){milliseconds / 1000}, &now);
        char date[32];
        char zone[8];
        strftime(date, sizeof date, "%FT%T", &now);
        strftime(zone, sizeof zone, "%z", &now);
        buffer_format(call->out, "%s.%03d%s: ", date, (int)(milliseconds % 1000), zone);
    }
    buffer_format(call->out, "%.3f s\n", (double)(monotonic_nanoseconds() - vm_start_time) / 1e9);
}

static void print_version(CommandCall *call) {
    const char *version = options_property("java.vm.version");
    buffer_format(call->out, "%s version %s\nJDK %.*s\n", options_property("java.vm.name"), version,
                  (int)strspn(version, "0123456789."), version);
}

/* clang-format off */
#define SWITCH(name, description) {name, PARAMETER_BOOLEAN, USE_OPTION, description}
#define NUMBER(name, description) {name, PARAMETER_INT, USE_OPTION, description}
#define REQUIRED(name, description) {name, PARAMETER_STRING, USE_REQUIRED, description}
#define OPTIONAL(name, description) {name, PARAMETER_STRING, USE_OPTIONAL, description}
#define JMX(name) {name, PARAMETER_STRING, USE_OPTION, "Sets com.sun.management." name}

#define LOW "Low"
#define STOPS_ALL "High: all threads stop, for a time that grows with the heap"

const DiagnosticCommand diagnostic_commands[] = {
    {"GC.class_histogram", count_instances, ACCESS_MONITOR, STOPS_ALL,
     "Counts the instances and bytes of each class.",
     {SWITCH("-all", "Do not collect first, and so count unreachable objects too"),
      NUMBER("-parallel", "Ignored")}},
    {"GC.heap_dump", dump_heap, ACCESS_LOCAL, STOPS_ALL,
     "Writes the reachable objects as HPROF.",
     {SWITCH("-all", "Do not collect first, and write unreachable objects too"),
      NUMBER("-gz", "Compress with gzip, from 1 (fastest) to 9 (smallest)"),
      SWITCH("-overwrite", "Replace a regular file of that name"),
      REQUIRED("filename", "The file, relative to the VM's working folder")}},
    {"GC.heap_info", describe_heap, ACCESS_MONITOR, LOW, "Shows the size and use of each space."},
    {"GC.run", collect, ACCESS_OPEN, STOPS_ALL, "Runs a full collection."},
    {"GC.run_finalization", run_finalizers, ACCESS_OPEN, "Medium: it runs the program's code",
     "Runs the finalizers that are due.",
     .calls_java = true},
    {"JVMTI.agent_load", load_agent, ACCESS_LOCAL, "Medium: it runs the agent's code",
     "Loads a Java agent.",
     {REQUIRED("library path", "The agent's jar"), OPTIONAL("agent option", "For its agentmain")},
     .calls_java = true},
    {"ManagementAgent.start", start_remote_management, ACCESS_LOCAL, LOW,
     "Starts the JDK's JMX agent for remote clients.",
     {JMX("config.file"), JMX("jmxremote.host"), JMX("jmxremote.port"), JMX("jmxremote.rmi.port"),
      JMX("jmxremote.ssl"), JMX("jmxremote.registry.ssl"), JMX("jmxremote.authenticate"),
      JMX("jmxremote.password.file"), JMX("jmxremote.login.config"), JMX("jmxremote.access.file"),
      JMX("jmxremote.ssl.enabled.cipher.suites"), JMX("jmxremote.ssl.enabled.protocols"),
      JMX("jmxremote.ssl.need.client.auth"), JMX("jmxremote.ssl.config.file"),
      JMX("jmxremote.autodiscovery")},
     .calls_java = true},
    {"ManagementAgent.start_local", start_local_management, ACCESS_LOCAL, LOW,
     "Starts the JDK's JMX agent for clients on this machine.",
     .calls_java = true},
    {"ManagementAgent.status", describe_management, ACCESS_LOCAL, LOW,
     "Shows what the JMX agent is serving.",
     .calls_java = true},
    {"ManagementAgent.stop", stop_remote_management, ACCESS_LOCAL, LOW,
     "Stops the JMX agent for remote clients.",
     .calls_java = true},
    {"Thread.dump_to_file", dump_threads_to_file, ACCESS_LOCAL, "Medium: it visits every thread",
     "Writes the stacks of all threads, virtual ones included, to a file.",
     {SWITCH("-overwrite", "Replace a file of that name"),
      {"-format", PARAMETER_STRING, USE_OPTION, "plain or json"},
      REQUIRED("filepath", "The file, relative to the VM's working folder")},
     .first_release = 21,
     .calls_java = true},
    {"Thread.print", print_threads, ACCESS_MONITOR, "Medium: all threads stop for a moment",
     "Shows every thread's stack and locks, and any deadlock.",
     {SWITCH("-l", "Ignored"), SWITCH("-e", "Ignored")}},
    {"VM.command_line", print_command_line, ACCESS_MONITOR, LOW, "Shows how the VM was started."},
    {"VM.flags", print_flags, ACCESS_MONITOR, LOW,
     "Shows the flags that are not at their defaults.", {SWITCH("-all", "Show every flag")}},
    {"VM.set_flag", set_flag, ACCESS_CONTROL, LOW, "Changes a flag that is manageable.",
     {REQUIRED("flag name", "Without -XX:"), REQUIRED("string value", "Its new value")}},
    {"VM.start_java_debugging", start_debugging, ACCESS_CONTROL, LOW,
     "Starts the JDWP server that onjcmd=y has kept waiting."},
    {"VM.system_properties", print_properties, ACCESS_MONITOR, LOW, "Shows the system properties.",
     .calls_java = true},
    {"VM.uptime", print_uptime, ACCESS_OPEN, LOW, "Shows the time since the VM started.",
     {SWITCH("-date", "Put the date and time first")}},
    {"VM.version", print_version, ACCESS_OPEN, LOW, "Shows the versions of the VM and the JDK."},
    {"help", command_help, ACCESS_OPEN, LOW, "Lists the commands, or describes one.",
     {SWITCH("-all", "Say what each does"), OPTIONAL("command name", "The one to describe")}},
    {0},
};
/* clang-format on */
