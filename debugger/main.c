/* vdb: reads its command line, finds its program, runs its scripts and then the prompt. */
#include <langinfo.h>
#include <locale.h>
#include <unistd.h>

#include "debugger/commands/report.h"
#include "debugger/control/connection.h"
#include "debugger/control/core.h"
#include "debugger/repl/editor.h"
#include "debugger/repl/options.h"
#include "debugger/repl/stream.h"
#include "debugger/support/interrupt.h"

enum { EXIT_USAGE = 2 };

/* Java's text is shown as UTF-8 whatever the locale, so its widths must be measured as such. */
static void choose_locale(void) {
    if (!setlocale(LC_CTYPE, "") || !same_text(nl_langinfo(CODESET), "UTF-8")) {
        setlocale(LC_CTYPE, "C.UTF-8");
    }
}

/* Left to itself, cJSON would drop from a result whatever it has no memory for. */
static void *allocate_for_json(size_t size) {
    return reallocate(NULL, size);
}

static bool print_information(const Options *options) {
    if (options->given[OPTION_HELP]) {
        options_print_usage(stdout);
    } else if (options->given[OPTION_VERSION]) {
        puts("vdb " VITRO_VERSION);
    } else if (options->given[OPTION_REFERENCE]) {
        Buffer *page = scratch_buffer();
        commands_write_reference(page);
        fputs(buffer_text(page), stdout);
    } else {
        return false;
    }
    return true;
}

static void announce_arrival(Shell *shell) {
    cJSON *event = result_new();
    put_string(event, "event", "stopped");
    report_arrival(shell, event);
    view_event(&shell->view, event);
    fflush(stdout);
}

static void find_program(Shell *shell, const Options *options) {
    Session *session = &shell->session;
    const char *const *given = options->given;
    VECTOR_EACH (path, &options->source_paths) {
        sources_add(&session->sources, *path);
    }
    session->program.java = given[OPTION_JAVA];
    if (given[OPTION_ATTACH]) {
        connection_attach(session, given[OPTION_ATTACH]);
    } else if (given[OPTION_LISTEN]) {
        connection_listen(session, given[OPTION_LISTEN]);
    } else if (given[OPTION_CORE]) {
        connection_open_dump(session, given[OPTION_CORE]);
    } else if (options->program.count > 0) {
        (given[OPTION_EXEC] ? program_from_tool : program_from_java_arguments)(&session->program,
                                                                               options->program);
        if (session->program.source) {
            sources_add_file(&session->sources, session->program.source);
        }
        connection_prepare_program(session);
    }
    if (session->debuggee) {
        announce_arrival(shell);
    }
}

/* Consecutive -ex options are one input, so that `commands` can read on in them. */
static bool run_scripts(Shell *shell, const Options *options, bool is_batch) {
    bool succeeded = true;
    const Script *end = options->scripts.items + options->scripts.count;
    for (const Script *script = options->scripts.items; script < end && (succeeded || !is_batch);) {
        if (script->is_file) {
            const char *path = script++->text;
            succeeded &=
                same_text(path, "-") ? stream_run(shell, true) : shell_execute_file(shell, path);
            continue;
        }
        Buffer *text = scratch_buffer();
        for (; script < end && !script->is_file; script++) {
            buffer_format(text, "%s\n", script->text);
        }
        Input input = {.lines = text_lines(scratch(), text->bytes, text->length)};
        succeeded &= shell_execute_input(shell, &input, is_batch);
    }
    return succeeded;
}

/* A file in the working directory is never read: it may be anybody's. */
static void run_init_file(Shell *shell) {
    const char *path = scratch_format("%s/.vdbinit", getenv("HOME") ? getenv("HOME") : "");
    if (getenv("HOME") && is_file(path) && !TRY(shell_execute_file(shell, path))) {
        view_failure(&shell->view, NULL, "vdb", last_failure());
    }
}

static bool all_breakpoints_resolved(Shell *shell) {
    bool resolved = true;
    VECTOR_EACH (entry, &shell->session.breakpoints.list) {
        const Breakpoint *breakpoint = *entry;
        if (!breakpoint->ever_resolved &&
            (breakpoint_is_in_code(breakpoint) || breakpoint_is_watch(breakpoint))) {
            session_notify(&shell->session, "Breakpoint %d, at %s, was never resolved.",
                           breakpoint->number, breakpoint->text);
            resolved = false;
        }
    }
    return resolved;
}

static int exit_status(Shell *shell, const Options *options, bool succeeded) {
    const Session *session = &shell->session;
    if (interrupt_pending() == INTERRUPT_TIMEOUT) {
        shell_report_timeout(shell);
        return EXIT_FAILURE;
    }
    if (!succeeded || interrupt_pending()) {
        return session->had_connection_error ? EXIT_USAGE : EXIT_FAILURE;
    }
    if (shell->quit_status >= 0) {
        return shell->quit_status;
    }
    if (session->is_batch && !all_breakpoints_resolved(shell)) {
        return EXIT_FAILURE;
    }
    return options->given[OPTION_CHILD_RESULT] ? LARGER(session->exit_code, 0) : EXIT_SUCCESS;
}

static bool reads_commands_from_input(const Options *options, bool is_interactive) {
    VECTOR_EACH (script, &options->scripts) {
        if (script->is_file && same_text(script->text, "-")) {
            return true;
        }
    }
    return !is_interactive && !isatty(STDIN_FILENO) &&
           !(options->given[OPTION_BATCH] && options->scripts.count > 0);
}

static int debug(Shell *shell, const Options *options, bool is_interactive) {
    Session *session = &shell->session;
    session->is_batch = options->given[OPTION_BATCH];
    session->reads_commands_from_input = reads_commands_from_input(options, is_interactive);
    shell->view.echoes = options->given[OPTION_ECHO];
    if (is_interactive && !options->given[OPTION_QUIET] && !shell->view.json) {
        puts("vdb " VITRO_VERSION ". \"help\" lists the commands, and Tab completes them.");
    }
    find_program(shell, options);
    if (!session->is_batch && !options->given[OPTION_NO_INIT]) {
        run_init_file(shell);
    }
    bool succeeded = run_scripts(shell, options, session->is_batch);
    if (is_interactive) {
        if (interrupt_pending() == INTERRUPT_KEYBOARD) {
            interrupt_clear();
        }
        editor_run(shell);
        succeeded = true;
    } else if (session->reads_commands_from_input && (succeeded || !session->is_batch)) {
        succeeded &= stream_run(shell, session->is_batch);
    }
    return exit_status(shell, options, succeeded);
}

static int run(const Options *options) {
    if (print_information(options)) {
        return EXIT_SUCCESS;
    }
    if (options->given[OPTION_SERVE]) {
        core_serve(options->given[OPTION_CORE], options->given[OPTION_SERVE]);
    }
    interrupt_install();
    if (options->timeout > 0) {
        interrupt_after(options->timeout);
    }
    bool is_interactive = !options->given[OPTION_BATCH] && isatty(STDIN_FILENO);
    Shell shell;
    shell_init(&shell, options->given[OPTION_JSON], is_interactive);
    int status;
    if (!TRY(status = debug(&shell, options, is_interactive))) {
        view_failure(&shell.view, NULL, "vdb", last_failure());
        status = interrupt_pending() ? EXIT_FAILURE : EXIT_USAGE;
    }
    shell_free(&shell);
    return status;
}

int main(int count, char **arguments) {
    choose_locale();
    cJSON_InitHooks(&(cJSON_Hooks){allocate_for_json, free});
    ScratchScope scope = scratch_open();
    Options options;
    int status;
    if (!TRY(options = options_parse(count, arguments); status = run(&options))) {
        view_failure(&(View){0}, NULL, "vdb", last_failure());
        status = EXIT_USAGE;
    }
    scratch_close(scope);
    return status;
}
