#include "debugger/control/process.h"

#include <errno.h>
#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "debugger/support/files.h"
#include "protocol/support/escape.h"

enum { CHUNK_SIZE = 64 << 10, LONGEST_HELD_OUTPUT = 1 << 20, END_OF_INPUT = 'D' & 0x1f };

/* Long beside the gap between two lines that a program prints in a row, even on a busy machine. */
#define LONGEST_HOLD (NANOSECONDS / 2)

static const char *const stream_names[PROCESS_STREAMS] = {"stdout", "stderr"};

static void close_if_open(int *descriptor) {
    if (*descriptor >= 0) {
        close(*descriptor);
    }
    *descriptor = -1;
}

static char **null_terminated(WordList words) {
    char **array = SCRATCH_ARRAY(char *, words.count + 1);
    memcpy(array, words.items, words.count * sizeof *array);
    return array;
}

static char **environment_with(WordList additions) {
    WordList all = {0};
    VECTOR_EACH (addition, &additions) {
        if (strchr(*addition, '=')[1]) {
            SCRATCH_PUSH(&all, *addition);
        }
    }
    for (char **entry = environ; *entry; entry++) {
        bool replaced = false;
        VECTOR_EACH (addition, &additions) {
            replaced |= strncmp(*entry, *addition, strcspn(*addition, "=") + 1) == 0;
        }
        if (!replaced) {
            SCRATCH_PUSH(&all, *entry);
        }
    }
    return all.count > 0 ? null_terminated(all) : environ;
}

/* `standard` gives the child's three descriptors; -1 leaves one as vdb has it. Returns an errno. */
static int spawn(pid_t *pid, const ProcessPlan *plan, const int *standard, short flags) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i <= STDERR_FILENO; i++) {
        if (standard[i] >= 0) {
            posix_spawn_file_actions_adddup2(&actions, standard[i], i);
        }
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, flags);
    fflush(NULL);
    int error = posix_spawnp(pid, plan->command.items[0], &actions, &attributes,
                             null_terminated(plan->command), environment_with(plan->environment));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static void kill_group(const void *leader) {
    kill(-*(const pid_t *)leader, SIGKILL);
}

/* The real terminal does the echoing and the line editing. */
static void open_keyboard(Process *process) {
    struct termios modes = {.c_lflag = ICANON, .c_cflag = CS8 | CREAD};
    modes.c_cc[VEOF] = END_OF_INPUT;
    if (openpty(&process->keyboard, &process->keyboard_reader, NULL, &modes, NULL) == 0) {
        fcntl(process->keyboard, F_SETFD, FD_CLOEXEC);
        fcntl(process->keyboard, F_SETFL, O_NONBLOCK);
        fcntl(process->keyboard_reader, F_SETFD, FD_CLOEXEC);
    }
}

static int open_input(Process *process, const char *file) {
    if (file) {
        int input = open(file, O_RDONLY | O_CLOEXEC);
        if (input < 0) {
            fail("Cannot read %s: %s.", file, strerror(errno));
        }
        return input;
    }
    if (isatty(STDIN_FILENO)) {
        open_keyboard(process);
    }
    return fcntl(process->keyboard_reader, F_DUPFD_CLOEXEC, 0);
}

static int open_output(const ProcessPlan *plan) {
    int flags = O_WRONLY | O_CREAT | O_CLOEXEC | (plan->appends ? O_APPEND : O_TRUNC);
    return plan->output ? open(plan->output, flags, DEFFILEMODE) : -1;
}

static void close_channels(Process *process) {
    close_if_open(&process->keyboard);
    close_if_open(&process->keyboard_reader);
    buffer_free(&process->unsent);
    process->holds_errors_until = 0;
    for (int i = 0; i < PROCESS_STREAMS; i++) {
        close_if_open(&process->streams[i].pipe);
        buffer_free(&process->streams[i].pending);
    }
}

void process_start(Process *process, const ProcessPlan *plan) {
    *process = (Process){.keyboard = -1,
                         .keyboard_reader = -1,
                         .streams = {{.pipe = -1}, {.pipe = -1}},
                         .sink = plan->sink,
                         .context = plan->context,
                         .steady_order = plan->steady_order};
    int standard[] = {open_input(process, plan->input), open_output(plan), -1};
    if (plan->output && standard[STDOUT_FILENO] < 0) {
        int error = errno;
        close_if_open(&standard[STDIN_FILENO]);
        close_channels(process);
        fail("Cannot write %s: %s.", plan->output, strerror(error));
    }
    for (int i = plan->output != NULL, ends[2];
         i < PROCESS_STREAMS && plan->sink && pipe2(ends, O_CLOEXEC) == 0; i++) {
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
        process->streams[i].pipe = ends[0];
        standard[STDOUT_FILENO + i] = ends[1];
    }
    pid_t pid;
    int error = spawn(&pid, plan, standard, POSIX_SPAWN_SETSID);
    for (size_t i = 0; i < COUNT_OF(standard); i++) {
        close_if_open(&standard[i]);
    }
    if (error) {
        close_channels(process);
        fail("Cannot start %s: %s.", plan->command.items[0], strerror(error));
    }
    process->pid = pid;
    process->watchdog = watchdog_start(kill_group, &pid);
}

void process_list_descriptors(const Process *process, bool is_running, struct pollfd *entries) {
    for (int i = 0; i < PROCESS_STREAMS; i++) {
        entries[i] = (struct pollfd){process->pid ? process->streams[i].pipe : -1, POLLIN, 0};
    }
    /* Reading the terminal from the background would stop vdb. */
    bool listens = is_running && process->pid && process->keyboard >= 0 &&
                   tcgetpgrp(STDIN_FILENO) == getpgrp();
    entries[PROCESS_STREAMS] = listens && process->unsent.length > 0
                                   ? (struct pollfd){process->keyboard, POLLOUT, 0}
                                   : (struct pollfd){listens ? STDIN_FILENO : -1, POLLIN, 0};
}

/* The length without a last character that is not all there yet. */
static size_t whole_characters(const char *text, size_t length) {
    for (size_t tail = 1; tail <= SMALLER(length, 3); tail++) {
        unsigned char byte = text[length - tail];
        if (byte >= 0xc0) {
            size_t needed = byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2;
            return needed > tail ? length - tail : length;
        }
    }
    return length;
}

static void pass_on(Process *process, int stream, bool everything) {
    Buffer *pending = &process->streams[stream].pending;
    everything |= pending->length > LONGEST_HELD_OUTPUT;
    if (pending->length == 0) {
        return;
    }
    if (stream == 1 && process->steady_order) {
        uint64_t now = monotonic_nanoseconds();
        uint64_t *until = &process->holds_errors_until;
        *until = *until ? *until : now + LONGEST_HOLD;
        if (!everything && now < *until) {
            return;
        }
        *until = 0;
    }
    size_t done = 0;
    for (const char *end; (end = memchr(pending->bytes + done, '\n', pending->length - done));) {
        size_t length = end + 1 - (pending->bytes + done);
        process->sink(process->context, stream_names[stream], pending->bytes + done, length);
        done += length;
    }
    size_t rest = pending->length - done;
    rest = process->ended ? rest : whole_characters(pending->bytes + done, rest);
    if (rest > 0 && (everything || !process->steady_order)) {
        process->sink(process->context, stream_names[stream], pending->bytes + done, rest);
        done += rest;
    }
    memmove(pending->bytes, pending->bytes + done, pending->length - done);
    buffer_truncate(pending, pending->length - done);
}

static void read_stream(Process *process, int stream) {
    Buffer *pending = &process->streams[stream].pending;
    size_t before = pending->length;
    ssize_t count =
        read(process->streams[stream].pipe, buffer_extend(pending, CHUNK_SIZE), CHUNK_SIZE);
    buffer_truncate(pending, before + LARGER(count, 0));
    if (count == 0) {
        close_if_open(&process->streams[stream].pipe);
    }
}

static void read_keys(Process *process) {
    char line[CHUNK_SIZE];
    ssize_t count = read(STDIN_FILENO, line, sizeof line);
    if (count == 0) {
        line[count++] = END_OF_INPUT;
    }
    if (count < 0) {
        close_if_open(&process->keyboard);
    }
    buffer_append(&process->unsent, line, LARGER(count, 0));
}

/* While the program does not read, further input waits in the real terminal. */
static void forward_keys(Process *process) {
    Buffer *unsent = &process->unsent;
    if (unsent->length == 0) {
        read_keys(process);
    }
    ssize_t count = write(process->keyboard, unsent->bytes, unsent->length);
    if (count > 0) {
        memmove(unsent->bytes, unsent->bytes + count, unsent->length - count);
        buffer_truncate(unsent, unsent->length - count);
    } else if (errno != EAGAIN) {
        close_if_open(&process->keyboard);
    }
}

void process_serve(Process *process, const struct pollfd *entries) {
    for (int i = 0; i < PROCESS_STREAMS; i++) {
        if (entries[i].revents) {
            read_stream(process, i);
        }
        if (entries[i].revents || (i == 1 && process->holds_errors_until)) {
            pass_on(process, i, false);
        }
    }
    if (entries[PROCESS_STREAMS].revents) {
        forward_keys(process);
    }
}

/* One read empties a pipe, which holds no more than a chunk. */
void process_flush(Process *process) {
    for (int i = 0; i < PROCESS_STREAMS && process->pid && process->sink; i++) {
        read_stream(process, i);
        pass_on(process, i, true);
    }
}

void process_reclaim_input(Process *process, Buffer *typed) {
    if (!process->pid || process->keyboard < 0) {
        return;
    }
    int waiting;
    while (poll(&(struct pollfd){process->keyboard_reader, POLLIN, 0}, 1, 0) > 0 &&
           ioctl(process->keyboard_reader, FIONREAD, &waiting) == 0 && waiting > 0) {
        char line[CHUNK_SIZE];
        ssize_t count = read(process->keyboard_reader, line, sizeof line);
        buffer_append(typed, line, LARGER(count, 0));
    }
    buffer_append(typed, buffer_text(&process->unsent), process->unsent.length);
    buffer_truncate(&process->unsent, 0);
}

/* Leaves the zombie, which keeps the process group's number from being used again. */
bool process_has_ended(Process *process) {
    siginfo_t ending = {0};
    if (!process->ended) {
        process->ended = waitid(P_PID, process->pid, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 ||
                         ending.si_pid != 0;
    }
    return process->ended;
}

void process_disown(Process *process) {
    process_flush(process);
    watchdog_dismiss(process->watchdog);
    close_channels(process);
    process->pid = 0;
}

void process_finish(Process *process) {
    if (!process->pid) {
        return;
    }
    pid_t pid = process->pid;
    if (!process_has_ended(process)) {
        kill(-pid, SIGKILL);
    }
    process->ended = true;
    process_disown(process);
    waitpid(pid, &process->status, 0);
}

int exit_code_of(int status) {
    enum { SIGNAL_EXIT_BASE = 128 };
    return WIFSIGNALED(status) ? SIGNAL_EXIT_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}

pid_t process_spawn(const ProcessPlan *plan, const int *standard, bool in_own_group) {
    pid_t pid;
    int error = spawn(&pid, plan, standard, in_own_group ? POSIX_SPAWN_SETSID : 0);
    if (error) {
        fail("Cannot start %s: %s.", plan->command.items[0], strerror(error));
    }
    return pid;
}

bool process_run_tool(const ProcessPlan *plan) {
    int log = memfd_create("vdb-tool", MFD_CLOEXEC);
    pid_t pid;
    int status;
    int error = log < 0 ? errno : spawn(&pid, plan, (int[]){-1, log, log}, 0);
    bool succeeded = !error && waitpid(pid, &status, 0) == pid && status == 0;
    const Buffer *printed = file_read(scratch_format("/proc/self/fd/%d", log));
    close_if_open(&log);
    if (error) {
        fail("Cannot start %s: %s.", plan->command.items[0], strerror(error));
    }
    if (printed) {
        Buffer *text = scratch_buffer();
        escape_text(text, printed->bytes, printed->length, "\n\t");
        fputs(buffer_text(text), stderr);
    }
    return succeeded;
}
