#include "debugger/dap/adapter.h"

#include "debugger/dap/output.h"
#include "debugger/support/files.h"

/* The protocol wants errors numbered. Their text tells them apart. */
enum { ERROR_ID = 1 };

static void end_progress(Adapter *adapter) {
    if (adapter->exchange->has_progress) {
        cJSON *body = result_new();
        put_string(body, "progressId", output_progress_id(adapter));
        adapter_send_event(adapter, "progressEnd", body);
    }
}

/* `error` is NULL for success. */
static void send_response(Adapter *adapter, const char *error, cJSON *body) {
    Exchange *exchange = adapter->exchange;
    end_progress(adapter);
    cJSON *response = result_new();
    put_string(response, "type", "response");
    put_integer(response, "request_seq", exchange->sequence);
    put_string(response, "command", exchange->command);
    put_flag(response, "success", !error);
    if (error) {
        put_string(response, "message", error);
    }
    cJSON_AddItemReferenceToObject(response, "body", body);
    channel_send(adapter->channel, response);
    exchange->is_answered = true;
}

void adapter_respond(Adapter *adapter) {
    if (adapter->exchange && !adapter->exchange->is_answered) {
        channel_end_slow(adapter->channel);
        output_release(adapter);
        send_response(adapter, NULL, adapter->exchange->body);
    }
}

void adapter_refuse(Adapter *adapter, const char *message, bool shows_user) {
    bool was_cancelled = channel_end_slow(adapter->channel);
    if (!adapter->exchange || adapter->exchange->is_answered) {
        output_send(adapter, "stderr", *message ? scratch_format("%s\n", message) : "");
        return;
    }
    cJSON *body = result_new();
    cJSON *error = put_object(body, "error");
    put_integer(error, "id", ERROR_ID);
    put_string(error, "format", message);
    put_flag(error, "showUser", shows_user && !was_cancelled);
    send_response(adapter, was_cancelled ? "cancelled" : message, body);
}

void adapter_send_event(Adapter *adapter, const char *name, cJSON *body) {
    AUTO_JSON cJSON *event = cJSON_CreateObject();
    put_string(event, "type", "event");
    put_string(event, "event", name);
    if (body) {
        cJSON_AddItemReferenceToObject(event, "body", body);
    }
    channel_send(adapter->channel, event);
}

void adapter_invalidate(Adapter *adapter, const char *area) {
    if (adapter->client.takes_invalidation) {
        cJSON *body = result_new();
        append_text(put_list(body, "areas"), area);
        adapter_send_event(adapter, "invalidated", body);
    }
}

const cJSON *adapter_ask(Adapter *adapter, const char *format, ...) {
    Buffer *line = scratch_buffer();
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(line, format, arguments);
    va_end(arguments);
    const char *cursor = buffer_text(line);
    const Command *command = command_take(&cursor);
    cJSON *result = result_new();
    command->run(&adapter->shell, cursor, result);
    return result;
}

/* The shell has printed the failure, so the one that is raised here has nothing to add. */
void adapter_execute(Adapter *adapter, const char *commands) {
    Input input = {.lines = text_lines(scratch(), scratch_text(commands), strlen(commands))};
    if (!shell_execute_input(&adapter->shell, &input, true)) {
        fail("%s", "");
    }
}

void put_line(cJSON *into, const Adapter *adapter, int64_t line) {
    put_integer(into, "line", line - 1 + adapter->client.first_line);
}

void put_column(cJSON *into, const Adapter *adapter, int64_t column) {
    put_integer(into, "column", column - 1 + adapter->client.first_column);
}

int64_t line_from_editor(const Adapter *adapter, int32_t line) {
    return (int64_t)line + 1 - adapter->client.first_line;
}

int64_t column_from_editor(const Adapter *adapter, int32_t column) {
    return (int64_t)column + 1 - adapter->client.first_column;
}
