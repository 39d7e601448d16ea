#include "debugger/control/connection.h"

#include <sys/random.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "debugger/control/attach.h"
#include "debugger/control/build_tool.h"
#include "debugger/control/core.h"
#include "debugger/control/events.h"
#include "debugger/control/jvms.h"
#include "debugger/control/recorded_run.h"
#include "debugger/control/source_program.h"
#include "debugger/mirror/history.h"
#include "debugger/support/interrupt.h"
#include "debugger/symbols/jdk.h"
#include "debugger/symbols/project.h"

enum { HANDSHAKE_MILLISECONDS = 10000 };

static _Noreturn void fail_to_connect(Session *session, const char *what, const Buffer *cause) {
    session->had_connection_error = true;
    fail("Cannot %s: %s.", what, buffer_text(cause));
}

typedef struct VmPaths {
    const char *working_directory;
    WordList class_path;
} VmPaths;

static VmPaths read_paths(Debuggee *debuggee) {
    request_begin(debuggee, JDWP_VirtualMachine_ClassPaths);
    JdwpPacket reply = request_exchange(debuggee);
    JdwpReader body = reply.error ? (JdwpReader){0} : reply.body;
    VmPaths paths = {.working_directory = read_text(&body)};
    for (size_t count = jdwp_read_count(&body); count > 0; count--) {
        const char *entry = read_text(&body);
        if (*entry) {
            SCRATCH_PUSH(&paths.class_path, entry);
        }
    }
    return paths;
}

static const char *likely_jdk(const Program *program) {
    const char *launcher = program->java ? scratch_own(realpath(program->java, NULL), free) : NULL;
    return launcher ? path_parent(path_parent(launcher)) : program->recorded_jdk;
}

/* A tool may have compiled anything since vdb last looked. */
static void learn_class_path(Session *session, VmPaths paths) {
    jdk_follow(session->debuggee->release, likely_jdk(&session->program));
    class_path_set_release(&session->class_path, session->debuggee->release);
    bool is_forked = session->process.pid && session->program.kind == PROGRAM_TOOL;
    if (is_forked) {
        class_path_refresh(&session->class_path);
    }
    size_t known = session->class_path.archives.count;
    VECTOR_EACH (entry, &paths.class_path) {
        class_path_add(&session->class_path, *entry, paths.working_directory);
    }
    if (is_forked || session->class_path.archives.count > known) {
        sources_refresh(&session->sources);
    }
}

static void await_main_class(Session *session) {
    ModifierList modifiers = {0};
    ADD_MODIFIER(&modifiers, CLASS_MATCH, .text = text_bytes(session->program.main_class));
    session->main_class_request = event_request_set(session->debuggee, JDWP_EVENT_CLASS_PREPARE,
                                                    JDWP_SUSPEND_NONE, modifiers);
}

static bool warn_of_block(void *context, const char *reason) {
    Session *session = context;
    if (session->is_interactive) {
        session_notify(session, "The call %s. Ctrl-C ends it.", reason);
    }
    return session->is_interactive;
}

static void keep_frame_selected(void *context, ObjectHandle thread, uint32_t count) {
    Session *session = context;
    session->frame_index += thread == session->thread ? count : 0;
}

static const CallHooks call_hooks = {warn_of_block, keep_frame_selected};

static VmPaths greet(Session *session, int socket) {
    session->debuggee = debuggee_open(socket, events_attend, session);
    session->debuggee->call_hooks = &call_hooks;
    session->saw_death = false;
    if (!TRY(debuggee_greet(session->debuggee); history_probe(session->debuggee))) {
        session->had_connection_error = true;
        connection_drop(session);
        fail_again(last_failure());
    }
    return read_paths(session->debuggee);
}

void connection_request_handovers(Session *session) {
    Debuggee *debuggee = session->debuggee;
    if (!session->notes_handovers) {
        event_request_clear(debuggee, &session->handovers);
    } else if (debuggee && debuggee->is_vitro && !debuggee->is_dump && !session->handovers.id) {
        TRY(session->handovers = event_request_set(debuggee, JDWP_EVENT_HANDOVER, JDWP_SUSPEND_NONE,
                                                   (ModifierList){0}));
    }
}

/* Maven's script first runs `java -version`, which has no class path. That is not yet a JVM to
   debug, and the next one takes its number. */
static void adopt(Session *session, VmPaths paths) {
    bool is_first = !session->has_connected && session->parked.count == 0;
    session->jvm_number = session->last_jvm = is_first ? 1 : session->last_jvm + 1;
    session->has_connected |=
        paths.class_path.count > 0 || build_tool_of(&session->program) != TOOL_MAVEN;
    learn_class_path(session, paths);
    if (session->debuggee->is_vitro) {
        event_request_set(session->debuggee, JDWP_EVENT_PROGRESS, JDWP_SUSPEND_NONE,
                          (ModifierList){0});
    }
    connection_request_handovers(session);
    if (session->process.pid && session->program.main_class && !session->program.recording) {
        await_main_class(session);
    }
}

void connection_prepare_program(Session *session) {
    Program *program = &session->program;
    program_compile(program);
    class_path_free(&session->class_path);
    if (program->classes.path) {
        class_path_add(&session->class_path, program->classes.path, ".");
    }
    class_path_add(&session->class_path, program->class_path, ".");
    if (build_tool_project(program)) {
        project_add_classes(build_tool_project(program), &session->class_path);
    }
    sources_refresh(&session->sources);
}

/* Only our own user is admitted. Other VMs than Vitro know no Unix sockets. */
static const char *listen_privately(Session *session) {
    uint64_t nonce = monotonic_nanoseconds();
    getentropy(&nonce, sizeof nonce);
    const char *address = build_tool_may_fork_other_vm(&session->program)
                              ? "127.0.0.1:0"
                              : scratch_format("unix:@vdb-%016llx", (unsigned long long)nonce);
    Buffer *error = scratch_buffer();
    session->listener = jdwp_listen(address, error);
    if (session->listener < 0) {
        fail_to_connect(session, "listen for the VM", error);
    }
    int port = jdwp_listening_port(session->listener);
    return port ? scratch_format("127.0.0.1:%d", port) : address;
}

static WordList prepare_to_record(Session *session) {
    temporary_folder_remove(&session->recordings);
    if (!session->records) {
        return (WordList){0};
    }
    temporary_folder_make(&session->recordings);
    return recording_options(
        &(RecordingPlan){.path = session->recordings.path, .is_temporary = true});
}

void connection_launch(Session *session) {
    if (session->program.kind == PROGRAM_NONE) {
        fail("There is no program to run. Name one on vdb's command line.");
    }
    if (session->has_connected) {
        connection_prepare_program(session);
    }
    connection_end(session);
    WordList options = prepare_to_record(session);
    ProcessPlan plan = program_plan(&session->program, listen_privately(session), options);
    plan.input = plan.input || !session->reads_commands_from_input ? plan.input : "/dev/null";
    plan.sink = session->captures_output ? session_report_output : NULL;
    plan.context = session;
    plan.steady_order = session->is_batch;
    session->has_connected = false;
    session->shown_jvm = 0;
    session->launched_at = time(NULL) * NANOSECONDS;
    VECTOR_EACH (breakpoint, &session->breakpoints.list) {
        (*breakpoint)->hits = 0;
    }
    if (!TRY(process_start(&session->process, &plan))) {
        session->had_connection_error = true;
        fail_again(last_failure());
    }
}

static void dispose(Session *session) {
    request_plain(session->debuggee, JDWP_VirtualMachine_Dispose);
}

/* Takes just one. Any others wait in the listener's queue, before their first instruction. */
static int accept_launched_vm(int listener) {
    int socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    Buffer *error = scratch_buffer();
    if (socket >= 0 && !(jdwp_admits(&(JdwpAdmission){0}, socket, error) &&
                         jdwp_handshake(socket, JDWP_DEBUGGER, HANDSHAKE_MILLISECONDS, error))) {
        fprintf(stderr, "JDWP: %s\n", buffer_text(error));
        close(socket);
        return -1;
    }
    return socket;
}

void connection_accept(Session *session) {
    int socket = accept_launched_vm(session->listener);
    if (socket < 0) {
        return;
    }
    jvms_make_room(session);
    VmPaths paths = greet(session, socket);
    if (build_tool_is_own_jvm(&session->program, paths.class_path)) {
        TRY(dispose(session));
        connection_drop(session);
        return;
    }
    adopt(session, paths);
    breakpoints_install(session);
}

/* The replay stands at its start until vdb resumes it. */
void connection_open_replay(Session *session) {
    if (session->program.source && is_file(session->program.source)) {
        sources_add_file(&session->sources, session->program.source);
    }
    connection_launch(session);
    while (!session->debuggee && !process_has_ended(&session->process)) {
        interrupt_check();
        events_await_input(session, &(PollSet){.descriptor = -1, .hears_all_jvms = true});
    }
    if (!session->debuggee) {
        connection_report_end(session, &(Stop){0});
    }
    events_suspend(session);
    jvms_show_current(session);
    events_take_next(session, 0, &(Stop){0}); /* VM_START */
    session_select(session, history_position(session->debuggee).thread, 0);
}

static void expect_no_program(const Session *session) {
    if (session->debuggee) {
        fail("A program is being debugged already. Use \"detach\" or \"kill\" first.");
    }
}

static void adopt_stopped(Session *session, int socket) {
    session->launched_at = 0;
    session->shown_jvm = 0;
    adopt(session, greet(session, socket));
    jvms_show_current(session);
    events_suspend(session);
    breakpoints_install(session);
    session_select_busy_thread(session);
}

void connection_attach(Session *session, const char *where) {
    expect_no_program(session);
    Buffer *error = scratch_buffer();
    bool is_process = *where && where[strspn(where, "0123456789")] == '\0';
    int socket = is_process
                     ? attach_to_process((pid_t)SMALLER(strtoll(where, NULL, 10), INT32_MAX), error)
                     : jdwp_connect(where + (*where == ':'), HANDSHAKE_MILLISECONDS, error);
    if (socket >= 0 && !jdwp_handshake(socket, JDWP_DEBUGGER, HANDSHAKE_MILLISECONDS, error)) {
        close(socket);
        socket = -1;
    }
    if (socket < 0) {
        if (is_process && strtoll(where, NULL, 10) <= UINT16_MAX) {
            buffer_format(error, ". For a port, write localhost:%s", where);
        }
        fail_to_connect(session, "attach", error);
    }
    adopt_stopped(session, socket);
}

void connection_listen(Session *session, const char *address) {
    Buffer *error = scratch_buffer();
    int listener = jdwp_listen(address, error);
    if (listener < 0) {
        fail_to_connect(session, "wait for a VM", error);
    }
    int port = jdwp_listening_port(listener);
    session_notify(session, "Waiting for a VM at %s",
                   port ? scratch_format("port %d", port) : address);
    int socket = jdwp_accept(listener, JDWP_DEBUGGER, &(JdwpAdmission){0}, 0, -1, error);
    close(listener);
    if (socket < 0) {
        interrupt_check();
        fail_to_connect(session, "accept a VM", error);
    }
    adopt_stopped(session, socket);
}

void connection_open_dump(Session *session, const char *path) {
    expect_no_program(session);
    int socket;
    session->core = core_start(path, &socket);
    adopt_stopped(session, socket);
    if (session->debuggee->throwing_thread) {
        session_select(session, session->debuggee->throwing_thread, 0);
    }
    session->exception = session->debuggee->thrown;
}

void connection_drop(Session *session) {
    Debuggee *debuggee = session->debuggee;
    if (!debuggee) {
        return;
    }
    session->debuggee = NULL;
    breakpoints_forget_program(session);
    events_discard(session);
    event_request_clear(NULL, &session->handovers);
    session->others_run = false;
    if (session->jvm_number == session->shown_jvm || session->parked.count == 0) {
        variables_forget_objects(session->variables);
    }
    session->jvm_number = 0;
    session->suspended = false;
    session->threads.count = 0;
    table_free(&session->thread_numbers);
    session->exception = 0;
    session->goal.step.id = session->goal.exit.id = 0;
    session->goal.places.count = 0;
    session_select(session, 0, 0);
    debuggee_close(debuggee);
    if (session->core) {
        core_stop(session->core);
        session->core = NULL;
    }
}

static void drop_all(Session *session) {
    connection_drop(session);
    while (session->parked.count > 0) {
        jvms_switch(session, jvms_next_in_need(session));
        connection_drop(session);
    }
    session->runs_in_background = false;
}

static void stop_listening(Session *session) {
    if (session->listener >= 0) {
        close(session->listener);
    }
    session->listener = -1;
}

void connection_note_exit_code(Session *session, int exit_code) {
    variable_set(session->variables, variable_index(session->variables, "_exitcode"),
                 &(Result){.value = datum_integer(TYPE_INT, exit_code)});
    session->exit_code = exit_code;
}

static void note_exit_status(Session *session, int status, Stop *stop) {
    stop->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    stop->exit_code = exit_code_of(status);
    connection_note_exit_code(session, stop->exit_code);
}

void connection_report_end(Session *session, Stop *stop) {
    *stop = (Stop){.reason = "exited", .has_ended = true, .exit_code = -1};
    if (!session->process.pid) {
        stop->reason = session->saw_death ? "exited" : "disconnected";
        return;
    }
    process_reclaim_input(&session->process, &session->typed_ahead);
    process_finish(&session->process);
    stop_listening(session);
    note_exit_status(session, session->process.status, stop);
    bool lacked_main_class = session->main_class_request.id && stop->exit_code == EXIT_FAILURE;
    session->main_class_request.id = 0;
    if (!session->has_connected && !session->shown_jvm) {
        session->had_connection_error = true;
        fail(session->program.kind == PROGRAM_TOOL
                 ? "The command ended with status %d, and started no JVM to debug."
                 : "The VM did not start; its exit status was %d.",
             stop->exit_code);
    }
    if (lacked_main_class) {
        fail("The program ended without loading its main class, %s.", session->program.main_class);
    }
}

bool connection_was_lost(Session *session, Stop *stop) {
    if (!session->debuggee || session->runs_in_background ||
        jdwp_client_pump(session->debuggee->client, 0)) {
        return false;
    }
    connection_drop(session);
    *stop = events_run(session);
    return true;
}

void connection_detach(Session *session) {
    if (!session_debuggee(session)->is_dump) {
        jvms_each(session, dispose);
    }
    drop_all(session);
    if (session->process.pid) {
        process_disown(&session->process);
        session->program.outlives_vdb = true;
    }
    stop_listening(session);
}

static void order_exit(Session *session) {
    jdwp_put_int(request_begin(session->debuggee, JDWP_VirtualMachine_Exit), EXIT_FAILURE);
    request_send(session->debuggee);
}

/* A tool's JVM may belong to a daemon, outside the process group. */
void connection_kill(Session *session) {
    if (!session->process.pid || session->program.kind == PROGRAM_TOOL) {
        jvms_each(session, order_exit);
    }
    process_finish(&session->process);
    drop_all(session);
    stop_listening(session);
    session->main_class_request.id = 0;
}

void connection_end(Session *session) {
    if (session->process.pid) {
        connection_kill(session);
    } else if (session->debuggee) {
        connection_detach(session);
    }
    stop_listening(session);
}
