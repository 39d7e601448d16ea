/* Commands that send text elsewhere: `shell`, `pipe` and `set logging`. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "debugger/commands/actions.h"
#include "debugger/commands/background.h"
#include "debugger/support/interrupt.h"

#define DEFAULT_LOG "vdb.txt"

enum { SIGNAL_EXIT_BASE = 128 };

static void close_descriptor(void *descriptor) {
    close((int)(intptr_t)descriptor);
}

/* Closed with the scratch scope. */
static int owned(int descriptor) {
    if (descriptor < 0) {
        fail("Cannot run the command: %s.", strerror(errno));
    }
    scratch_own((void *)(intptr_t)descriptor, close_descriptor);
    return descriptor;
}

/* A file in memory, which unlike a pipe never fills up. */
static int file_with(const Buffer *content) {
    int file = owned(memfd_create("vdb-shell", MFD_CLOEXEC));
    if (pwrite(file, buffer_text(content), content->length, 0) != (ssize_t)content->length) {
        fail("Cannot keep the command's input: %s.", strerror(errno));
    }
    return file;
}

/* At a terminal, Ctrl-C reaches the command by itself, and may mean something to it. */
static int await_child(Shell *shell, pid_t child) {
    int ending = owned(pidfd_open(child, 0));
    bool shares_terminal = shell->session.is_interactive;
    while (!background_await(shell, ending, 0)) {
        if (!shares_terminal || interrupt_pending() != INTERRUPT_KEYBOARD) {
            kill(shares_terminal ? child : -child, SIGKILL);
            break;
        }
        interrupt_clear();
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? SIGNAL_EXIT_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}

/* `input` is a descriptor, or -1 for vdb's own. */
static void run_in_shell(Shell *shell, const char *line, int input, cJSON *result) {
    ProcessPlan plan = {0};
    PUSH_WORDS(&plan.command, getenv("SHELL") && *getenv("SHELL") ? getenv("SHELL") : "/bin/sh");
    if (*line) {
        PUSH_WORDS(&plan.command, "-c", line);
    }
    int output = shell->view.json || shell->view.capture ? file_with(&(Buffer){0}) : -1;
    pid_t child =
        process_spawn(&plan, (int[]){input, output, output}, !shell->session.is_interactive);
    int status = await_child(shell, child);
    Variables *variables = shell->session.variables;
    variable_set(variables, variable_index(variables, "_shell_exitcode"),
                 &(Result){.value = datum_integer(TYPE_INT, status)});
    interrupt_check();
    put_integer(result, "status", status);
    const Buffer *printed =
        output < 0 ? &(Buffer){0} : file_read(scratch_format("/proc/self/fd/%d", output));
    if (!printed) {
        fail("Cannot read the command's output: %s.", strerror(errno));
    }
    cJSON_AddItemToObjectCS(result, "text", json_utf8(buffer_text(printed), printed->length));
}

/* In a script, standard input has the next commands, or is the program's. */
void do_shell(Shell *shell, const char *arguments, cJSON *result) {
    bool is_interactive = shell->session.is_interactive;
    if (!*arguments && !is_interactive) {
        fail_at(arguments, "Expected a command for the shell.");
    }
    run_in_shell(shell, arguments, is_interactive ? -1 : file_with(&(Buffer){0}), result);
}

/* The first | that is not Java's: neither enclosed, nor part of || or |=. */
static const char *find_bar(const char *text) {
    const char *bar = find_unenclosed(text, "|");
    while (*bar && bar[1] && strchr("|=", bar[1])) {
        bar = find_unenclosed(bar + 2, "|");
    }
    return *bar ? bar : NULL;
}

void do_pipe(Shell *shell, const char *arguments, cJSON *result) {
    const char *delimiter = take_keyword(&arguments, "-d") ? take_word(&arguments) : NULL;
    const char *middle = delimiter ? strstr(arguments, delimiter) : find_bar(arguments);
    const char *consumer = middle ? skip_blanks(middle + (delimiter ? strlen(delimiter) : 1)) : "";
    if (middle == arguments || !*consumer) {
        fail_at(arguments, "Expected a command of vdb's, then \"%s\", and then one for the shell.",
                delimiter ? delimiter : "|");
    }
    Buffer *outer = shell->view.capture;
    Buffer *text = shell->view.capture = scratch_buffer();
    bool succeeded =
        shell_execute(shell, trimmed(scratch_copy(arguments, middle - arguments)), NULL);
    shell->view.capture = outer;
    shell_set_repeat(shell, NULL);
    if (!succeeded) {
        shell->failure_was_shown = true;
        fail("A command within it has failed.");
    }
    run_in_shell(shell, consumer, file_with(text), result);
}

/* A log holds the program's values, so a new one is private. */
static void open_log(Log *log) {
    const char *path = log->path ? log->path : DEFAULT_LOG;
    int flags = O_WRONLY | O_CREAT | O_CLOEXEC | (log->overwrites ? O_TRUNC : O_APPEND);
    int file = open(path, flags, S_IRUSR | S_IWUSR);
    if (file < 0) {
        fail("Cannot write %s: %s.", path, strerror(errno));
    }
    log->stream = fdopen(file, "w");
}

static void switch_log(Log *log, bool is_on) {
    if (is_on && !log->stream) {
        open_log(log);
    } else if (!is_on && log->stream) {
        bool is_whole = !ferror(log->stream);
        is_whole &= fclose(log->stream) == 0;
        log->stream = NULL;
        if (!is_whole) {
            fail("Not all of the log could be written.");
        }
    }
}

static void name_log(Log *log, const char *path) {
    bool was_on = log->stream;
    switch_log(log, false);
    free(log->path);
    log->path = format_string("%s", path);
    switch_log(log, was_on);
}

void do_set_logging(Shell *shell, const char *arguments, cJSON *result) {
    Log *log = &shell->view.log;
    if (take_keyword(&arguments, "file")) {
        name_log(log, take_path(&arguments));
    } else if (take_keyword(&arguments, "overwrite")) {
        log->overwrites = take_switch(arguments);
    } else if (take_keyword(&arguments, "redirect")) {
        log->redirects = take_switch(arguments);
    } else if (take_keyword(&arguments, "enabled") || *arguments) {
        switch_log(log, take_switch(arguments));
    } else {
        fail_at(arguments, "Expected \"on\", \"off\", \"file\", \"overwrite\" or \"redirect\".");
    }
    put_flag(result, "enabled", log->stream);
    put_string(result, "file", log->path ? log->path : DEFAULT_LOG);
}
