/* vdb: reads its command line, finds its program, runs its scripts and then the prompt. */
#include <langinfo.h>
#include <locale.h>
#include <unistd.h>

#include "debugger/control/core.h"
#include "debugger/control/recordings.h"
#include "debugger/dap/dap.h"
#include "debugger/repl/editor.h"
#include "debugger/repl/invocation.h"
#include "debugger/repl/recorder.h"
#include "debugger/repl/session_client.h"
#include "debugger/repl/stream.h"
#include "debugger/support/interrupt.h"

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
    } else if (options->given[OPTION_SESSIONS]) {
        session_client_list(options->given[OPTION_JSON]);
    } else if (options->given[OPTION_REFERENCE]) {
        Buffer *page = scratch_buffer();
        commands_write_reference(page);
        fputs(buffer_text(page), stdout);
    } else {
        return false;
    }
    return true;
}

/* A file in the working directory is never read: it may be anybody's. */
static void run_init_file(Shell *shell) {
    const char *path = scratch_format("%s/.vdbinit", getenv("HOME") ? getenv("HOME") : "");
    if (getenv("HOME") && is_file(path) && !TRY(shell_execute_file(shell, path))) {
        view_failure(&shell->view, NULL, "vdb", last_failure());
    }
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
    invocation_find_program(shell, options);
    if (!session->is_batch && !options->given[OPTION_NO_INIT]) {
        run_init_file(shell);
    }
    bool succeeded = invocation_run_scripts(shell, options);
    if (is_interactive) {
        if (interrupt_pending() == INTERRUPT_KEYBOARD) {
            interrupt_clear();
        }
        editor_run(shell);
        succeeded = true;
    } else if (session->reads_commands_from_input && (succeeded || !session->is_batch)) {
        succeeded &= stream_run(shell, session->is_batch);
    }
    return invocation_status(shell, options, succeeded, session->is_batch);
}

static int run(Options *options) {
    if (print_information(options)) {
        return EXIT_SUCCESS;
    }
    if (options->given[OPTION_SESSION]) {
        return session_client_run(options);
    }
    if (options->given[OPTION_SERVE] && options->given[OPTION_REPLAY]) {
        recording_serve(options->given[OPTION_REPLAY], options->given[OPTION_SERVE]);
    }
    if (options->given[OPTION_SERVE]) {
        core_serve(options->given[OPTION_CORE], options->given[OPTION_SERVE]);
    }
    interrupt_install();
    if (options->given[OPTION_DAP]) {
        return dap_serve();
    }
    if (options->given[OPTION_RECORD]) {
        return recorder_run(options);
    }
    interrupt_after(options->timeout);
    bool is_interactive = !options->given[OPTION_BATCH] && isatty(STDIN_FILENO);
    Shell shell;
    shell_init(&shell, options->given[OPTION_JSON], is_interactive);
    int status;
    if (!TRY(status = debug(&shell, options, is_interactive))) {
        status = invocation_failed(&shell);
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
