#include "debugger/mirror/history.h"

#include <unistd.h>

#include "protocol/support/moment.h"

void history_probe(Debuggee *debuggee) {
    if (debuggee->is_vitro && !debuggee->is_dump) {
        jdwp_put_byte(request_begin(debuggee, JDWP_VitroHistory_Direction), false);
        debuggee->has_history = request_exchange(debuggee).error == JDWP_OK;
    }
}

HistoryPosition history_position(Debuggee *debuggee) {
    JdwpReader reply = request_plain(debuggee, JDWP_VitroHistory_Now);
    HistoryPosition position = {.time = read_text(&reply)};
    position.thread = jdwp_read_id(&reply);
    unsigned state = jdwp_read_byte(&reply);
    position.is_live = state & JDWP_HISTORY_LIVE;
    position.is_start = state & JDWP_HISTORY_AT_START;
    position.is_end = state & JDWP_HISTORY_AT_END;
    position.is_changed = state & JDWP_HISTORY_CHANGED;
    return position;
}

void history_set_direction(Debuggee *debuggee, bool is_backward) {
    jdwp_put_byte(request_begin(debuggee, JDWP_VitroHistory_Direction), is_backward);
    request_tell(debuggee);
    debuggee->goes_backward = is_backward;
}

/* Sends the command that has been begun. */
static JdwpPacket move(Debuggee *debuggee) {
    JdwpPacket reply = request_exchange(debuggee);
    debuggee_forget_stop(debuggee);
    return reply;
}

void history_go_to(Debuggee *debuggee, const char *time) {
    jdwp_put_string(request_begin(debuggee, JDWP_VitroHistory_Goto), time);
    JdwpPacket reply = move(debuggee);
    if (reply.error == JDWP_ERROR_ILLEGAL_ARGUMENT) {
        fail_at(time, "Expected start, end, a bookmark, or a time as \"when\" gives it.");
    }
    if (reply.error == JDWP_ERROR_NOT_FOUND) {
        fail_at(time, "The recording ends before that time.");
    }
    reply_body(reply);
}

void history_go_to_origin(Debuggee *debuggee, ObjectHandle object) {
    jdwp_put_id(request_begin(debuggee, JDWP_VitroHistory_Origin), object);
    JdwpPacket reply = move(debuggee);
    if (reply.error == JDWP_ERROR_NOT_FOUND) {
        fail("No instruction of the recorded run made that object. It is a class, or the VM made "
             "it as it started, or vdb did.");
    }
    reply_body(reply);
}

bool history_has_object(Debuggee *debuggee, ObjectHandle object) {
    jdwp_put_id(request_begin(debuggee, JDWP_ObjectReference_IsCollected), object);
    JdwpPacket reply = request_exchange(debuggee);
    return !reply.error && !jdwp_read_byte(&reply.body);
}

const char *time_just_after(const char *time) {
    Moment moment = {0};
    moment_parse(time, &moment);
    moment.place++;
    MomentText after = moment_text(moment);
    return scratch_text(after.text);
}

int64_t history_survey(Debuggee *debuggee, int32_t request, int32_t limit, PastEvents *events) {
    Buffer *body = request_begin(debuggee, JDWP_VitroHistory_Survey);
    jdwp_put_int(body, request);
    jdwp_put_int(body, limit);
    JdwpReader reply = request_send(debuggee);
    int64_t total = jdwp_read_long(&reply);
    for (size_t hits = jdwp_read_count(&reply); hits > 0; hits--) {
        const char *time = read_text(&reply);
        for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
            SCRATCH_PUSH(events, (PastEvent){time, jdwp_read_event(&reply)});
        }
    }
    return total;
}

static Moment moment_of_event(const void *event) {
    Moment moment = {0};
    moment_parse(((const PastEvent *)event)->time, &moment);
    return moment;
}

static int compare_times(const void *a, const void *b) {
    return moment_compare(moment_of_event(a), moment_of_event(b));
}

void past_events_sort(PastEvents *events) {
    if (events->count > 0) {
        qsort(events->items, events->count, sizeof *events->items, compare_times);
    }
}

/* A line of one stream that has not ended yet. */
typedef struct OpenLine {
    Buffer *text;
    size_t index; /* among the lines */
} OpenLine;

static void close_line(PastLines *lines, OpenLine *open) {
    if (open->text->length > 0) {
        size_t length = open->text->length - ends_with(buffer_text(open->text), "\n");
        lines->items[open->index].text = scratch_copy(open->text->bytes, length);
        buffer_truncate(open->text, 0);
    }
}

static void add_written(PastLines *lines, OpenLine *open, PastLine line, JdwpBytes written) {
    for (size_t i = 0; i < written.length; i++) {
        if (open->text->length == 0) {
            open->index = lines->count;
            SCRATCH_PUSH(lines, line);
        }
        buffer_append_text(open->text,
                           written.bytes[i] ? (char[]){written.bytes[i], '\0'} : "\xc0\x80");
        if (written.bytes[i] == '\n') {
            close_line(lines, open);
        }
    }
}

PastLines history_output(Debuggee *debuggee) {
    JdwpReader reply = request_plain(debuggee, JDWP_VitroHistory_Output);
    PastLines lines = {0};
    OpenLine output = {scratch_buffer()};
    OpenLine errors = {scratch_buffer()};
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        PastLine line = {.time = read_text(&reply)};
        line.is_error = jdwp_read_byte(&reply) == STDERR_FILENO;
        add_written(&lines, line.is_error ? &errors : &output, line, jdwp_read_bytes(&reply));
    }
    close_line(&lines, &output);
    close_line(&lines, &errors);
    return lines;
}
