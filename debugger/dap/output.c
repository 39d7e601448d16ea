#include "debugger/dap/output.h"

#include <inttypes.h>
#include <stdio.h>

enum { PERCENT = 100 };

static FILE *real_stdout, *real_stderr;

void output_send(Adapter *adapter, const char *category, const char *text) {
    if (*text) {
        AUTO_JSON cJSON *body = cJSON_CreateObject();
        put_string(body, "category", category);
        put_string(body, "output", text);
        adapter_send_event(adapter, "output", body);
    }
}

static ssize_t hold(void *buffer, const char *bytes, size_t length) {
    buffer_append(buffer, bytes, length);
    return (ssize_t)length;
}

static FILE *open_held(Buffer *buffer) {
    FILE *stream = fopencookie(buffer, "w", (cookie_io_functions_t){.write = hold});
    INVARIANT(stream);
    setbuf(stream, NULL);
    return stream;
}

const char *output_progress_id(const Adapter *adapter) {
    return scratch_format("request-%" PRId64, adapter->exchange->sequence);
}

/* `request` is zero if it has been answered. */
static void send_progress(Adapter *adapter, const char *id, int64_t request, bool *has_begun,
                          const cJSON *event) {
    cJSON *body = result_new();
    put_string(body, "progressId", id);
    if (number_of(event, "total") > 0) {
        put_integer(
            body, "percentage",
            SMALLER(number_of(event, "done") * PERCENT / number_of(event, "total"), PERCENT));
    }
    if (!*has_begun) {
        put_string(body, "title", "Searching");
        put_flag(body, "cancellable", true);
    }
    if (!*has_begun && request) {
        put_integer(body, "requestId", request);
    }
    adapter_send_event(adapter, *has_begun ? "progressUpdate" : "progressStart", body);
    *has_begun = true;
}

static void report_progress(Adapter *adapter, const cJSON *event) {
    Exchange *exchange = adapter->exchange;
    if (!adapter->client.takes_progress) {
        return;
    }
    if (exchange && !exchange->is_answered) {
        send_progress(adapter, output_progress_id(adapter), exchange->sequence,
                      &exchange->has_progress, event);
    } else if (adapter->is_running) {
        send_progress(adapter, TRAVEL_PROGRESS_ID, 0, &adapter->shows_travel_progress, event);
    }
}

void output_end_travel_progress(Adapter *adapter) {
    if (adapter->shows_travel_progress) {
        cJSON *body = result_new();
        put_string(body, "progressId", TRAVEL_PROGRESS_ID);
        adapter_send_event(adapter, "progressEnd", body);
    }
    adapter->shows_travel_progress = false;
}

static void release_program_lines(Adapter *adapter) {
    output_send(adapter, adapter->program_stream, buffer_text(&adapter->program_lines));
    buffer_free(&adapter->program_lines);
}

/* An editor falls behind a chatty program if each line is an event. During a call in an expression
   nothing would release them, so then they go at once. */
static void report_program_line(Adapter *adapter, const char *stream, const char *line) {
    if (adapter->program_stream && !same_text(stream, adapter->program_stream)) {
        release_program_lines(adapter);
    }
    adapter->program_stream = stream;
    buffer_append_text(&adapter->program_lines, line);
    if (!adapter->is_running) {
        release_program_lines(adapter);
    }
}

static void report_event(void *context, const cJSON *event) {
    Adapter *adapter = context;
    const char *stream = text_of(event, "stream");
    if (same_text(text_of(event, "event"), "progress")) {
        report_progress(adapter, event);
    } else if (same_text(stream, "stdout") || same_text(stream, "stderr")) {
        report_program_line(adapter, same_text(stream, "stdout") ? "stdout" : "stderr",
                            item_at(event, "text")->valuestring);
    } else {
        view_event(&adapter->shell.view, event);
        output_release(adapter);
    }
}

/* The GNU C library lets a program assign to these two. */
void output_open(Adapter *adapter) {
    real_stdout = stdout;
    real_stderr = stderr;
    stdout = open_held(&adapter->printed);
    stderr = open_held(&adapter->complaints);
    Session *session = &adapter->shell.session;
    session->report = report_event;
    session->report_context = adapter;
    session->captures_output = true;
}

void output_close(Adapter *adapter) {
    output_release(adapter);
    FILE *printed = stdout;
    FILE *complaints = stderr;
    stdout = real_stdout;
    stderr = real_stderr;
    fclose(printed);
    fclose(complaints);
}

static const char *take_held(Buffer *held) {
    const char *text = buffer_text(held);
    text = scratch_copy(text, held->length - ends_with(text, "\n"));
    buffer_free(held);
    return text;
}

const char *output_take_printed(Adapter *adapter) {
    return take_held(&adapter->printed);
}

const char *output_take_complaints(Adapter *adapter) {
    return take_held(&adapter->complaints);
}

void output_release(Adapter *adapter) {
    release_program_lines(adapter);
    output_send(adapter, "console", buffer_text(&adapter->printed));
    output_send(adapter, "stderr", buffer_text(&adapter->complaints));
    buffer_free(&adapter->printed);
    buffer_free(&adapter->complaints);
}
