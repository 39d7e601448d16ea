#include "debugger/views/view.h"

#include <stdio.h>
#include <unistd.h>

#include "debugger/views/pager.h"
#include "debugger/views/show.h"

enum { WIDEST_QUOTED_COMMAND = 200 };

void view_choose_form(View *view, bool json, bool interactive) {
    const char *terminal = getenv("TERM");
    const char *no_colour = getenv("NO_COLOR");
    bool is_capable = !json && isatty(STDOUT_FILENO) && !(terminal && same_text(terminal, "dumb"));
    view->json = json;
    view->colour = is_capable && !(no_colour && *no_colour);
    view->can_page = view->pages = is_capable && interactive;
}

void view_free(View *view) {
    if (view->log.stream) {
        fclose(view->log.stream);
    }
    free(view->log.path);
}

static void write_log(const View *view, const char *text) {
    if (view->log.stream) {
        fputs(text, view->log.stream);
        fflush(view->log.stream);
    }
}

/* Only a result can be captured or redirected. */
static bool is_diverted(const View *view, bool is_result) {
    return is_result && (view->capture || (view->log.stream && view->log.redirects));
}

/* Gives text without colours to the capture or the log, whichever takes it. */
static void divert(const View *view, const char *text, bool is_result) {
    if (is_result && view->capture) {
        buffer_append_text(view->capture, text);
    } else {
        write_log(view, text);
    }
}

static void print_record(const View *view, const cJSON *record, bool is_result) {
    AUTO_BUFFER Buffer line = {0};
    json_append_tree(&line, record);
    buffer_append_byte(&line, '\n');
    divert(view, line.bytes, is_result);
    if (!is_diverted(view, is_result)) {
        fwrite(line.bytes, 1, line.length, stdout);
    }
}

void view_status(View *view, const char *status) {
    if (status || view->shows_progress) {
        fprintf(stderr, "\r%s\033[K", status ? status : "");
    }
    view->shows_progress = status != NULL;
}

static void print_rendered(View *view, Renderer *render, const cJSON *tree, bool is_result) {
    if (view->capture || view->log.stream) {
        Text plain = {scratch_buffer(), .renderer_of = view->renderer_of};
        render(&plain, tree);
        divert(view, buffer_text(plain.buffer), is_result);
    }
    if (is_diverted(view, is_result)) {
        return;
    }
    Text text = {scratch_buffer(), view->colour, view->renderer_of,
                 view->can_page ? terminal_columns() : 0};
    render(&text, tree);
    view_status(view, NULL);
    if (is_result && view->pages) {
        pager_print(buffer_text(text.buffer));
    } else {
        fputs(buffer_text(text.buffer), stdout);
    }
}

void view_command(View *view, const char *prompt, const char *command) {
    if (view->echoes && !view->json) {
        const char *line = scratch_format("%s%s\n", prompt, escaped(command, "\t"));
        fputs(line, stdout);
        fflush(stdout); /* before anything that the command lets the program print */
        write_log(view, line);
    }
}

static cJSON *record_for(const char *command, bool ok) {
    cJSON *record = result_new();
    put_string(record, "command", command);
    put_flag(record, "ok", ok);
    return record;
}

void view_result(View *view, const char *command, Renderer *render, cJSON *result) {
    if (view->json) {
        cJSON *record = record_for(command, true);
        cJSON_AddItemReferenceToObject(record, "result", result);
        print_record(view, record, true);
    } else {
        print_rendered(view, render, result, true);
    }
    fflush(stdout);
}

void view_summary(View *view, const char *command, Renderer *render, cJSON *result) {
    view_status(view, NULL);
    if (view->json) {
        view_result(view, command, render, result);
        return;
    }
    Text text = {scratch_buffer()};
    render(&text, result);
    fputs(buffer_text(text.buffer), stderr);
}

/* -1 if the failure does not point into the command. */
static long column_of(const char *command, const Failure *failure) {
    uintptr_t offset = (uintptr_t)failure->place - (uintptr_t)command;
    return command && offset <= strlen(command) ? (long)offset : -1;
}

static void print_failure(View *view, const char *command, const char *origin,
                          const Failure *failure) {
    Text text = {scratch_buffer(), .colour = view->colour && isatty(STDERR_FILENO)};
    long column = column_of(command, failure);
    if (column >= 0 && strlen(command) <= WIDEST_QUOTED_COMMAND) {
        say(&text, "  %s\n  %s%s\n", escaped(command, ""),
            repeated(' ', width_of(escaped(scratch_copy(command, column), ""))),
            paint(&text, STYLE_MARK, "^"));
    }
    say(&text, "%s%s%s\n", origin ? escaped(origin, "") : "", origin ? ": " : "",
        paint(&text, STYLE_ERROR, escaped(failure->message, "")));
    divert(view, scratch_format("%s\n", escaped(failure->message, "")), view->captures_failures);
    fflush(stdout);
    view_status(view, NULL);
    fputs(buffer_text(text.buffer), stderr);
}

void view_failure(View *view, const char *command, const char *origin, const Failure *failure) {
    if (!view->json || !command) {
        print_failure(view, command, origin, failure);
        return;
    }
    cJSON *record = record_for(command, false);
    put_string(record, "error", failure->message);
    if (column_of(command, failure) >= 0) {
        put_integer(record, "column", column_of(command, failure) + 1);
    }
    print_record(view, record, false);
    fflush(stdout);
}

void view_event(void *context, const cJSON *event) {
    View *view = context;
    bool is_progress = same_text(item_at(event, "event")->valuestring, "progress");
    if (is_progress && view->pages) {
        long long total = number_of(event, "total");
        const char *share =
            total > 0 ? scratch_format(": %lld%%", number_of(event, "done") * 100 / total) : "";
        view_status(view, scratch_format("Working%s. Ctrl-C stops.", share));
    } else if (!is_progress && view->json) {
        print_record(view, event, false);
    } else if (!is_progress) {
        print_rendered(view, show_event, event, false);
        fflush(stdout);
    }
}
