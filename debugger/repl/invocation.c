#include "debugger/repl/invocation.h"

#include "debugger/commands/report.h"
#include "debugger/control/connection.h"
#include "debugger/repl/stream.h"
#include "debugger/support/interrupt.h"

static void announce_arrival(Shell *shell) {
    cJSON *event = result_new();
    put_string(event, "event", "stopped");
    report_arrival(shell, event);
    view_event(&shell->view, event);
    fflush(stdout);
}

void invocation_find_program(Shell *shell, const Options *options) {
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
    } else if (given[OPTION_REPLAY]) {
        program_from_recording(&session->program, given[OPTION_REPLAY]);
        connection_open_replay(session);
        return;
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

static bool run_file(Shell *shell, const Script *script) {
    if (same_text(script->text, "-")) {
        return stream_run(shell, true);
    }
    return script->content
               ? shell_execute_script(shell, script->text, scratch_text(script->content))
               : shell_execute_file(shell, script->text);
}

/* Consecutive -ex options are one input, so that `commands` can read on in them. */
bool invocation_run_scripts(Shell *shell, const Options *options) {
    bool is_batch = shell->session.is_batch;
    bool succeeded = true;
    const Script *end = options->scripts.items + options->scripts.count;
    for (const Script *script = options->scripts.items; script < end && (succeeded || !is_batch);) {
        if (script->is_file) {
            succeeded &= run_file(shell, script++);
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

int invocation_status(Shell *shell, const Options *options, bool succeeded,
                      bool checks_breakpoints) {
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
    if (checks_breakpoints && !all_breakpoints_resolved(shell)) {
        return EXIT_FAILURE;
    }
    return options->given[OPTION_CHILD_RESULT] ? LARGER(session->exit_code, 0) : EXIT_SUCCESS;
}

int invocation_failed(Shell *shell) {
    view_failure(&shell->view, NULL, "vdb", last_failure());
    return interrupt_pending() ? EXIT_FAILURE : EXIT_USAGE;
}
