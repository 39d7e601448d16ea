#include "vm/replay/front.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "protocol/server/address.h"
#include "vm/options/java_home.h"
#include "vm/options/options.h"
#include "vm/outside/events.h"
#include "vm/replay/client.h"
#include "vm/replay/commands.h"
#include "vm/replay/plain_client.h"
#include "vm/replay/present.h"
#include "vm/replay/relay.h"
#include "vm/replay/report.h"
#include "vm/replay/suspension.h"
#include "vm/replay/timeline.h"
#include "vm/replay/waiting.h"

static struct {
    Arena arena;
    ServerOptions options;
    int back_door; /* the back ends' end of the door */
    bool exits;
    int status;
} front;

void front_exit_with(int status) {
    front.exits = true;
    front.status = status;
}

/* A recorder that is waiting for its debugger goes the way of any VM whose agent fails. */
static _Noreturn void finish(int status, bool ends_recorder) {
    Process *recorder = present_recorder();
    client_close();
    if (recorder && ends_recorder) {
        jdwp_put_int(process_begin(recorder, JDWP_VirtualMachine_Exit), status);
        process_ask(recorder, &front.arena);
    }
    _exit(status);
}

/* ---- The first replayer of a live run ---- */

static bool holds_options(const char *variable) {
    return starts_with(variable, "JAVA_TOOL_OPTIONS=") || starts_with(variable, "_JAVA_OPTIONS=") ||
           starts_with(variable, "JDK_JAVA_OPTIONS=");
}

/* The recorder's options have been parsed, so the replayer has to be a new program. */
static _Noreturn void become_replayer(int lifeline) {
    VECTOR(char *) environment = {0};
    for (char **variable = environ; *variable; variable++) {
        if (!holds_options(*variable)) {
            VECTOR_PUSH(&environment, *variable);
        }
    }
    VECTOR_PUSH(&environment, NULL);
    fcntl(front.back_door, F_SETFD, 0);
    fcntl(lifeline, F_SETFD, 0);
    char *arguments[] = {format_string("%s/../../bin/vitro", java_home_vm_folder()),
                         format_string(REPLAY_OPTION "%s", record_file_name),
                         format_string("-XX:ReplayDoor=%d", front.back_door), NULL};
    execve(arguments[0], arguments, environment.items);
    fprintf(stderr, "vitro: cannot start %s: %s\n", arguments[0], strerror(errno));
    _exit(EXIT_FAILURE);
}

/* The pipe hangs up when the process that holds its other end has died. */
static Process *await_back_end(const int lifeline[2]) {
    close(lifeline[1]);
    Process *process = processes_await_first(lifeline[0]);
    close(lifeline[0]);
    return process;
}

static void begin_live_timeline(void) {
    int lifeline[2];
    pid_t pid = pipe2(lifeline, O_CLOEXEC) < 0 ? -1 : fork();
    if (pid == 0) {
        become_replayer(lifeline[1]);
    }
    Process *first = pid < 0 ? NULL : await_back_end(lifeline);
    if (!first) {
        fputs("vitro: the recording cannot be replayed, so this run cannot be debugged\n", stderr);
        finish(EXIT_FAILURE, !suspension_lets_history_move());
    }
    timeline_begin(first);
}

/* ---- Sessions ---- */

static void begin_session(void) {
    if (!present_recorder() || !suspension_lets_history_move()) {
        suspension_remove_all();
        report_vm_start(present_original()->thread);
    }
    if (!timeline_has_begun()) {
        begin_live_timeline();
        present_locate();
    }
}

static void end_session(void) {
    if (front.exits || (!present_recorder() && (is_recording() || !front.options.listens))) {
        finish(front.status, front.exits);
    }
    present_forget_client();
    plain_client_forget();
    client_close();
    if (front.options.listens && !client_open_address(&front.options)) {
        finish(EXIT_FAILURE, false);
    }
    if (!present_recorder()) {
        suspension_add(0);
    }
}

/* Ends the front if its back end has died. But a client that knows of histories can still go back
   once the recorded program has ended: true when that has just come about. */
static bool outlives_recorder(void) {
    bool has_ended = present_recorder() && !process_is_alive(present_recorder());
    if (has_ended && (!client_knows_vitro() || present_outlive_recorder() != JDWP_OK)) {
        finish(EXIT_SUCCESS, false);
    }
    if (!process_is_alive(present_original())) {
        fputs("vitro: the replay has died\n", stderr);
        finish(EXIT_FAILURE, false);
    }
    return has_ended;
}

static _Noreturn void serve(void) {
    for (bool has_session = false;;) {
        if (!has_session && client_is_connected()) {
            has_session = true;
            begin_session();
        }
        bool has_acted = commands_serve();
        if (client_has_left()) {
            has_session = false;
            end_session();
        }
        has_acted |= present_attend();
        has_acted |= relay_replies();
        if (!has_acted && !outlives_recorder()) {
            waiting_turn(NULL);
        }
    }
}

/* The back end boots while the client connects. A replay always waits for its debugger. */
static _Noreturn void run_front(const int lifeline[2]) {
    prctl(PR_SET_NAME, "vitro-front");
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_IGN);
    bool is_open = client_open_address(&front.options);
    Process *process = await_back_end(lifeline);
    if (process && is_in_replay()) {
        timeline_begin(process);
        process = timeline_reach(timeline_start(), &process) == JDWP_OK ? process : NULL;
    }
    if (!process) {
        _exit(EXIT_FAILURE); /* it has said why */
    }
    present_begin(process, is_recording());
    bool waits = front.options.suspends || is_in_replay();
    if (!is_open || (waits && !client_await())) {
        finish(EXIT_FAILURE, true);
    }
    if (waits) {
        suspension_add(0);
    }
    serve();
}

/* The program must not find the front among its children, and Ctrl-C is for the program alone. */
static pid_t fork_orphan(void) {
    pid_t middle = fork();
    if (middle == 0) {
        setsid();
        if (fork() != 0) {
            _exit(EXIT_SUCCESS);
        }
    } else if (middle > 0) {
        waitpid(middle, NULL, 0);
    }
    return middle;
}

/* The VM itself would serve such a debugger, whose writes and calls would change the history. */
static bool asks_for_late_debugger(void) {
    const ServerOptions *given = &front.options;
    return given->on_throw || given->on_uncaught || given->on_jcmd || given->launch;
}

bool front_start(void) {
    if (options.replay_door) {
        back_end_begin((int)options.replay_door);
        return true;
    }
    if (!options.jdwp || !is_deterministic()) {
        return true;
    }
    if (!server_read_options(options.jdwp, &front.arena, &front.options)) {
        return false;
    }
    if (asks_for_late_debugger()) {
        fputs("vitro: JDWP's onthrow, onuncaught, onjcmd and launch cannot be used with a "
              "recording; suspend=n lets a debugger attach later\n",
              stderr);
        return false;
    }
    int lifeline[2];
    front.back_door = processes_open_door();
    fflush(NULL);
    pid_t child = front.back_door < 0 || pipe2(lifeline, O_CLOEXEC) < 0 ? -1
                  : is_recording()                                      ? fork_orphan()
                                                                        : fork();
    if (child < 0) {
        fprintf(stderr, "vitro: cannot start the debugger's process: %s\n", strerror(errno));
        return false;
    }
    if (is_recording() == (child == 0)) {
        run_front(lifeline);
    }
    close(lifeline[0]);
    close(processes_door());
    back_end_begin(front.back_door);
    return true;
}
