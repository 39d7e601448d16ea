#include "debugger/commands/background.h"

#include "debugger/commands/actions.h"
#include "debugger/commands/report.h"
#include "debugger/control/running.h"
#include "debugger/support/interrupt.h"

enum { LONGEST_WAIT = 1000000000 }; /* in seconds */

bool background_is_wanted(const Shell *shell, const char **arguments) {
    size_t length = strlen(*arguments);
    if (!same_text(*arguments, "&") && !ends_with(*arguments, " &")) {
        return shell->attends_background;
    }
    while (length > 0 && strchr(" &", (*arguments)[length - 1])) {
        length--;
    }
    *arguments = scratch_copy(*arguments, length);
    return true;
}

void background_begin(Shell *shell, cJSON *result) {
    report_prepare(shell);
    running_begin_in_background(&shell->session);
    shell_set_repeat(shell, NULL);
    put_string(result, "reason", "running");
    if (shell->attends_background) {
        put_flag(result, "silent", true);
    }
}

void background_note_stop(Shell *shell, const cJSON *stop) {
    cJSON_Delete(shell->last_stop);
    shell->last_stop = shell->session.runs_in_background ? NULL : cJSON_Duplicate(stop, true);
    shell->has_news = false;
}

static void copy_keys(cJSON *into, const cJSON *from) {
    JSON_EACH (item, from) {
        cJSON_AddItemToObject(into, item->string, cJSON_Duplicate(item, true));
    }
}

void background_announce(Shell *shell) {
    if (shell->has_news) {
        shell->has_news = false;
        cJSON *event = result_new();
        put_string(event, "event", item_at(shell->last_stop, "exit_code") ? "exited" : "stopped");
        copy_keys(event, shell->last_stop);
        shell->session.report(shell->session.report_context, event);
    }
}

/* A breakpoint's commands run at once, and a `continue` among them is in the background again. */
static void take_stop(Shell *shell, const Stop *stop) {
    cJSON *report = result_new();
    report_stop(shell, stop, (StopDetail){0}, report);
    background_note_stop(shell, report);
    shell->has_news = true;
    if (shell->upcoming.count > 0) {
        background_announce(shell);
        shell->attends_background = true;
        shell_execute_upcoming(shell);
        shell->attends_background = false;
    }
}

static void attend(Shell *shell, int descriptor, uint64_t deadline) {
    for (bool goes_on = shell->session.runs_in_background || shell->session.others_run; goes_on;) {
        ScratchScope scope = scratch_open();
        Stop stop = running_attend(&shell->session, descriptor, deadline);
        if (stop.reason) {
            take_stop(shell, &stop);
        }
        goes_on = stop.reason && shell->session.runs_in_background;
        scratch_close(scope);
    }
}

/* A failure, such as a VM that did not start, belongs to no command. */
void background_attend(Shell *shell, int descriptor, uint64_t deadline) {
    if (!TRY(attend(shell, descriptor, deadline))) {
        session_notify(&shell->session, "%s", last_failure()->message);
    }
}

bool background_await(Shell *shell, int descriptor, uint64_t deadline) {
    background_attend(shell, descriptor, deadline);
    if (shell->session.others_run) {
        background_attend(shell, descriptor, deadline);
    }
    return interrupt_await(descriptor, deadline);
}

static void give_last_stop(Shell *shell, cJSON *result) {
    Session *session = &shell->session;
    if (session->runs_in_background) {
        put_string(result, "reason", "running");
        return;
    }
    if (!shell->last_stop || (!session->debuggee && !item_at(shell->last_stop, "exit_code"))) {
        session_debuggee(session);
        report_arrival(shell, result);
        return;
    }
    copy_keys(result, shell->last_stop);
    shell->has_news = false;
}

static uint64_t take_deadline(const char *arguments) {
    char *end;
    double seconds = strtod(arguments, &end);
    if (*end || !(seconds >= 0 && seconds < LONGEST_WAIT)) {
        fail_at(arguments, "Expected a number of seconds.");
    }
    return monotonic_nanoseconds() + (uint64_t)(seconds * NANOSECONDS);
}

void do_wait(Shell *shell, const char *arguments, cJSON *result) {
    uint64_t deadline = *arguments ? take_deadline(arguments) : 0;
    if (shell->session.runs_in_background) {
        attend(shell, -1, deadline);
    }
    give_last_stop(shell, result);
}

void do_interrupt(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    for (bool runs = shell->session.runs_in_background || shell->session.others_run; runs;
         runs = shell->session.runs_in_background) {
        Stop stop = running_pause(&shell->session);
        take_stop(shell, &stop);
    }
    give_last_stop(shell, result);
}
