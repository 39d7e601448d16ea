#include "debugger/commands/shell.h"

#include "debugger/commands/background.h"
#include "debugger/commands/report.h"
#include "debugger/commands/script.h"
#include "debugger/control/connection.h"
#include "debugger/control/events.h"
#include "debugger/control/held.h"
#include "debugger/support/interrupt.h"

static Renderer *renderer_of(const char *command) {
    return command_take(&command)->show;
}

void shell_init(Shell *shell, bool json, bool interactive) {
    *shell = (Shell){.quit_status = -1, .folds_recursion = true};
    shell->view.renderer_of = renderer_of;
    view_choose_form(&shell->view, json, interactive);
    session_init(&shell->session, view_event, &shell->view);
    shell->session.captures_output = json;
    shell->session.is_interactive = interactive;
}

void shell_set_upcoming(Shell *shell, WordList commands) {
    while (shell->upcoming.count > 0) {
        free(VECTOR_POP(&shell->upcoming));
    }
    VECTOR_EACH (command, &commands) {
        VECTOR_PUSH(&shell->upcoming, format_string("%s", *command));
    }
}

void shell_set_repeat(Shell *shell, const char *line) {
    free(shell->repeat);
    shell->repeat = line ? format_string("%s", line) : NULL;
}

void shell_forget_listing(Shell *shell) {
    free(shell->listing.class);
    shell->listing.class = NULL;
}

void shell_free(Shell *shell) {
    session_free(&shell->session);
    shell_set_upcoming(shell, (WordList){0});
    VECTOR_FREE(&shell->upcoming);
    VECTOR_EACH (display, &shell->displays) {
        free(display->expression);
    }
    VECTOR_FREE(&shell->displays);
    arena_release(&shell->before.arena);
    free(shell->listing.class);
    free(shell->repeat);
    cJSON_Delete(shell->last_stop);
    script_free_definitions(shell);
    view_free(&shell->view);
}

const char *shell_read_line(Shell *shell, const char *prompt) {
    Input *input = shell->input;
    const char *line = !input                             ? NULL
                       : input->read                      ? input->read(input->context, prompt)
                       : input->next < input->lines.count ? input->lines.items[input->next++]
                                                          : NULL;
    if (!line) {
        return NULL;
    }
    line = trimmed(line);
    if (*line && *line != '#' && !input->is_terminal && !input->is_block) {
        view_command(&shell->view, prompt, line);
    }
    return line;
}

bool shell_confirm(Shell *shell, const char *question) {
    if (!shell->input || !shell->input->is_terminal) {
        return true;
    }
    const char *answer = shell_read_line(shell, scratch_format("%s (y or n) ", question));
    return answer && (*answer == 'y' || *answer == 'Y');
}

/* True if the VM turns out to have died while it was stopped. */
static bool notice_loss(Shell *shell, cJSON *report) {
    Stop stop;
    if (!connection_was_lost(&shell->session, &stop)) {
        return false;
    }
    report_stop(shell, &stop, (StopDetail){0}, report);
    return true;
}

static void announce_loss(Shell *shell) {
    cJSON *event = result_new();
    put_string(event, "event", "exited");
    if (notice_loss(shell, event)) {
        view_event(&shell->view, event);
    }
}

/* A command finds a program that runs in the background suspended, and so reads one state of it. */
static void prepare_background(Shell *shell, const Command *command) {
    if (command->flags & AWAITS) {
        return;
    }
    background_announce(shell);
    if (command->flags & RESUMES && !(command->flags & ENDS_PROGRAM)) {
        session_expect_stopped(&shell->session);
    }
    Session *session = &shell->session;
    if (session->runs_in_background ||
        (session->others_run && !held_contains(session, session->thread))) {
        running_hold(session);
    } else if (session->others_run) {
        debuggee_forget_stop(session->debuggee);
    }
}

static void dispatch(Shell *shell, const char *line) {
    if (strlen(line) > LONGEST_COMMAND) {
        fail("A command can be no longer than %d bytes.", LONGEST_COMMAND);
    }
    const char *arguments = line;
    const Command *command = script_take_command(shell, &arguments);
    if (!*command->usage) {
        expect_end(arguments);
    }
    shell_set_repeat(shell, command->flags & REPEATS ? line : NULL);
    prepare_background(shell, command);
    cJSON *result = result_new();
    /* To a command that resumes the program, its death is a result like any other. */
    if (!(command->flags & REPEATS && command->flags & RESUMES && notice_loss(shell, result))) {
        announce_loss(shell);
        command->run(shell, arguments, result);
    }
    if (command->show == show_stop) {
        background_note_stop(shell, result);
    }
    view_result(&shell->view, line, command->show, result);
}

static bool execute_one(Shell *shell, const char *line, const char *origin) {
    ScratchScope scope = scratch_open();
    bool succeeded = TRY(dispatch(shell, line));
    process_reclaim_input(&shell->session.process, &shell->session.typed_ahead);
    if (!succeeded) {
        Failure failure = *last_failure();
        shell_set_repeat(shell, NULL);
        process_flush(&shell->session.process);
        TRY(announce_loss(shell));
        if (!shell->failure_was_shown || shell->view.json) {
            view_failure(&shell->view, line, origin, &failure);
        }
        shell->failure_was_shown = false;
    }
    scratch_close(scope);
    return succeeded;
}

/* As in gdb, a command that resumes the program ends its list, even from within a block. */
bool shell_is_cut_short(const Shell *shell) {
    return shell->quits || interrupt_pending() || shell->loop_jump ||
           (shell->runs_upcoming && shell->resumptions != shell->upcoming_began_at);
}

static bool execute_list(Shell *shell) {
    ScratchScope scope = scratch_open();
    Input input = {.is_block = true};
    VECTOR_EACH (command, &shell->upcoming) {
        SCRATCH_PUSH(&input.lines, scratch_text(*command));
    }
    shell_set_upcoming(shell, (WordList){0});
    shell->upcoming_began_at = shell->resumptions;
    bool succeeded = shell_execute_input(shell, &input, true);
    scratch_close(scope);
    return succeeded;
}

/* A loop and not a recursion, since a list that ends in `continue` may run millions of times. */
bool shell_execute_upcoming(Shell *shell) {
    if (shell->runs_upcoming) {
        return true;
    }
    AUTO_FREE char *repeat = shell->repeat;
    shell->repeat = NULL;
    shell->runs_upcoming = true;
    bool succeeded = true;
    while (succeeded && shell->upcoming.count > 0 && !interrupt_pending() && !shell->quits) {
        succeeded = execute_list(shell);
    }
    shell->runs_upcoming = false;
    shell_set_upcoming(shell, (WordList){0});
    shell_set_repeat(shell, repeat);
    return succeeded;
}

bool shell_execute(Shell *shell, const char *line, const char *origin) {
    bool succeeded = execute_one(shell, line, origin);
    if (!succeeded) {
        shell_set_upcoming(shell, (WordList){0});
    }
    succeeded &= shell_execute_upcoming(shell);
    if (!shell->runs_upcoming && !shell->quits) {
        background_attend(shell, -1, monotonic_nanoseconds()); /* lets the program go on */
    }
    return succeeded;
}

/* False at the end of the input. */
static bool execute_next(Shell *shell, bool *succeeded) {
    const Input *input = shell->input;
    const char *line = shell_read_line(shell, PROMPT);
    if (line && !*line && input->is_terminal && shell->repeat) {
        line = scratch_text(shell->repeat);
    }
    if (line && *line && *line != '#') {
        const char *origin =
            input->file ? scratch_format("%s:%zu", input->file, input->next) : NULL;
        *succeeded &= shell_execute(shell, line, origin);
    }
    if (input->is_terminal && interrupt_pending() == INTERRUPT_KEYBOARD) {
        interrupt_clear();
    }
    return line != NULL;
}

bool shell_execute_input(Shell *shell, Input *input, bool stops_at_failure) {
    Input *outer = shell->input;
    input->nesting = outer ? outer->nesting + !input->is_block : 0;
    shell->input = input;
    bool succeeded = true;
    for (bool more = true;
         more && !shell_is_cut_short(shell) && (succeeded || !stops_at_failure);) {
        ScratchScope scope = scratch_open();
        more = execute_next(shell, &succeeded);
        scratch_close(scope);
    }
    shell->input = outer;
    return succeeded;
}

bool shell_execute_script(Shell *shell, const char *path, char *content) {
    if (shell->input && shell->input->nesting >= DEEPEST_SCRIPT) {
        fail("Scripts can be nested no more than %d deep.", DEEPEST_SCRIPT);
    }
    Input input = {.file = path, .lines = text_lines(scratch(), content, strlen(content))};
    return shell_execute_input(shell, &input, true);
}

bool shell_execute_file(Shell *shell, const char *path) {
    return shell_execute_script(shell, path, scratch_text(buffer_text(file_read_text(path))));
}

void shell_report_timeout(Shell *shell) {
    interrupt_clear();
    cJSON *event = result_new();
    put_string(event, "event", "timeout");
    if (shell->session.debuggee) {
        events_suspend(&shell->session);
        const char *line = "thread apply all backtrace";
        const Command *command = command_take(&line);
        command->run(shell, line, event);
    } else {
        put_string(event, "text", "The time limit has passed.");
    }
    view_event(&shell->view, event);
}
