/* Commands that record a run, name its moments, go to them, and search it whole. The reverse
   commands are in run.c, with their forward twins. */
#include "debugger/commands/history.h"

#include <ctype.h>

#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"
#include "debugger/commands/report.h"
#include "debugger/control/recordings.h"
#include "debugger/control/travel.h"
#include "debugger/support/interrupt.h"
#include "debugger/support/pattern.h"
#include "protocol/recording/latest.h"

/* ---- Recording ---- */

static void expect_recordable(const Session *session) {
    const Program *program = &session->program;
    if (program->kind == PROGRAM_REPLAY) {
        fail("This is a recording already.");
    }
    if (program->kind == PROGRAM_NONE && session->debuggee) {
        fail("A run is recorded from its start, so vdb must launch it. Or start Vitro yourself "
             "with -XX:Record=FILE and -agentlib:jdwp, and attach to that.");
    }
    if (session->is_non_stop) {
        fail("In a recorded run all threads stop together. Type \"set non-stop off\" first.");
    }
    if (program->java) {
        fail("Only Vitro records, and --java has chosen another VM.");
    }
}

void do_record(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    expect_recordable(session);
    session->records = true;
    put_flag(result, "needs_restart", session->debuggee && !session->debuggee->has_history);
}

void do_record_stop(Shell *shell, UNUSED const char *arguments, UNUSED cJSON *result) {
    shell->session.records = false;
}

/* Of the current JVM, or else of the last run. */
static const char *session_recording(Session *session) {
    if (session->program.kind == PROGRAM_REPLAY) {
        return session->program.recording;
    }
    if (session->debuggee) {
        history_position(travel_debuggee(session)); /* which brings the file up to date */
    }
    const char *folder = session->recordings.path;
    WordList paths = folder ? recordings_in(folder, (WordList){0}) : (WordList){0};
    if (paths.count == 0) {
        fail("vdb has recorded nothing. Type \"record\" before \"run\".");
    }
    const char *own = scratch_format("-%d-", session->debuggee ? session->debuggee->pid : 0);
    VECTOR_EACH (path, &paths) {
        if (strstr(after_last(*path, '/'), own)) {
            return *path;
        }
    }
    return paths.items[0];
}

void do_record_save(Shell *shell, const char *arguments, cJSON *result) {
    const char *wanted = take_path(&arguments);
    const char *name = recording_keep(session_recording(&shell->session), wanted);
    recording_note_latest(name);
    put_string(result, "file", name);
}

void do_set_direction(Shell *shell, const char *arguments, UNUSED cJSON *result) {
    bool is_reverse = *arguments && starts_with("reverse", arguments);
    if (!is_reverse && !(*arguments && starts_with("forward", arguments))) {
        fail_at(arguments, "Expected \"forward\" or \"reverse\".");
    }
    if (is_reverse) {
        travel_debuggee(&shell->session);
    }
    shell->runs_in_reverse = is_reverse;
}

/* ---- Moments ---- */

/* The last stop again, without what its cause had to say. */
static void describe_present(cJSON *result, Shell *shell) {
    Session *session = &shell->session;
    HistoryPosition position = history_position(travel_debuggee(session));
    const char *reason = position.is_start ? "history-start" : text_of(shell->last_stop, "reason");
    put_string(result, "reason", *reason ? reason : "step");
    put_string(result, "time", position.time);
    if (position.thread) {
        describe_thread(put_object(result, "thread"), session, position.thread);
    }
    if (position.thread && thread_depth(session->debuggee, position.thread) > 0) {
        StackFrame frame = thread_frame(session->debuggee, position.thread, 0);
        describe_frame_with_arguments(put_object(result, "frame"), &frame);
    }
}

void do_when(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    describe_present(result, shell);
}

/* A time means nothing in another run. */
static Bookmarks *bookmarks_of(Session *session) {
    return &travel_debuggee(session)->bookmarks;
}

static Bookmark *bookmark_named(const Bookmarks *bookmarks, const char *name) {
    VECTOR_EACH (bookmark, bookmarks) {
        if (same_text(bookmark->name, name)) {
            return bookmark;
        }
    }
    return NULL;
}

static const char *take_bookmark_name(const char *arguments, const Bookmarks *bookmarks) {
    if (!*arguments) {
        return scratch_format("%zu", bookmarks->count + 1);
    }
    const char *place = arguments;
    const char *name = take_word(&arguments);
    expect_end(arguments);
    if (isdigit((unsigned char)*name) || words_contain(split_at("start end output", ' '), name)) {
        fail_at(place, "\"goto\" would take that for something else. Choose another name.");
    }
    return name;
}

void do_bookmark(Shell *shell, const char *arguments, cJSON *result) {
    Bookmarks *bookmarks = bookmarks_of(&shell->session);
    Arena *arena = &shell->session.debuggee->arena;
    const char *name = take_bookmark_name(arguments, bookmarks);
    describe_present(result, shell);
    put_string(result, "bookmark", name);
    if (!bookmark_named(bookmarks, name)) {
        VECTOR_PUSH_IN(arena, bookmarks, (Bookmark){arena_text(arena, name)});
    }
    Bookmark *bookmark = bookmark_named(bookmarks, name);
    bookmark->time = arena_text(arena, text_of(result, "time"));
    bookmark->place = (CodeLocation){0};
    if (has(result, "frame")) {
        ObjectHandle thread = history_position(shell->session.debuggee).thread;
        bookmark->place = thread_frame(shell->session.debuggee, thread, 0).location;
    }
}

void do_info_bookmarks(Shell *shell, UNUSED const char *arguments, cJSON *result) {
    const Bookmarks *bookmarks = bookmarks_of(&shell->session);
    cJSON *list = put_list(result, "bookmarks");
    VECTOR_EACH (bookmark, bookmarks) {
        cJSON *entry = append_object(list);
        put_string(entry, "name", bookmark->name);
        put_string(entry, "time", bookmark->time);
        if (bookmark->place.method) {
            describe_location(put_object(entry, "place"), bookmark->place);
        }
    }
}

/* ---- Going to one ---- */

static const char *time_of_output(Session *session, const char *pattern) {
    if (!*pattern) {
        fail_at(pattern, "Expected a line's number from \"info output\", or text that it holds.");
    }
    PastLines lines = history_output(travel_debuggee(session));
    if (lines.count == 0) {
        fail("The program has printed nothing.");
    }
    if (!pattern[strspn(pattern, "0123456789")]) {
        int64_t number = take_number(&pattern, "a line's number", 1, (int64_t)lines.count);
        return lines.items[number - 1].time;
    }
    size_t length = strlen(pattern);
    bool is_quoted = length > 1 && *pattern == '"' && ends_with(pattern, "\"");
    const char *text = is_quoted ? scratch_copy(pattern + 1, length - 2) : pattern;
    VECTOR_EACH (line, &lines) {
        if (strstr(line->text, text)) {
            return line->time;
        }
    }
    fail_at(pattern, "No line of the program's output holds that text.");
}

static const char *take_time(Session *session, const char *arguments) {
    if (take_keyword(&arguments, "output")) {
        return time_of_output(session, arguments);
    }
    const Bookmark *bookmark = bookmark_named(bookmarks_of(session), arguments);
    return bookmark ? bookmark->time : arguments;
}

void do_goto(Shell *shell, const char *arguments, cJSON *result) {
    const char *time = take_time(&shell->session, arguments);
    report_prepare(shell);
    Stop stop = travel_to(&shell->session, time);
    report_stop(shell, &stop, (StopDetail){.left_frame = true, .has_jumped = true}, result);
}

void do_origin(Shell *shell, const char *arguments, cJSON *result) {
    travel_debuggee(&shell->session);
    ObjectHandle object = take_object(&shell->session, arguments);
    report_prepare(shell);
    Stop stop = travel_to_origin(&shell->session, object);
    report_stop(shell, &stop, (StopDetail){.left_frame = true, .has_jumped = true}, result);
}

/* ---- Searching the whole run ---- */

void do_info_output(Shell *shell, const char *arguments, cJSON *result) {
    const regex_t *regex = regex_in_scratch(*arguments ? arguments : "^");
    PastLines lines = history_output(travel_debuggee(&shell->session));
    cJSON *list = put_list(result, "lines");
    VECTOR_EACH (line, &lines) {
        if (regex_matches(regex, line->text)) {
            cJSON *entry = append_object(list);
            put_integer(entry, "number", line - lines.items + 1);
            put_string(entry, "time", line->time);
            put_string(entry, "stream", line->is_error ? "stderr" : "stdout");
            cJSON_AddItemToObjectCS(entry, "text", json_utf8(line->text, strlen(line->text)));
        }
    }
}

/* A thread, like any object, may not exist at the present time. */
static void describe_past_thread(cJSON *into, Session *session, ObjectHandle thread) {
    if (!TRY(describe_thread(into, session, thread))) {
        put_string(into, "name", "");
    }
}

static void describe_write(cJSON *into, Session *session, const Breakpoint *wish,
                           const PastEvent *write) {
    Debuggee *debuggee = session->debuggee;
    JdwpEvent event = write->event;
    watch_restore_types(wish, &event);
    put_string(into, "time", write->time);
    describe_past_thread(put_object(into, "thread"), session, event.thread);
    describe_location(put_object(into, "place"), location_from_wire(debuggee, event.location));
    if (wish->field_name && event.object.bits) {
        describe_object(put_object(into, "object"), debuggee, event.object.bits);
    }
    value_describe(put_object(into, "old"), debuggee, datum_from_wire(event.old_value), NULL,
                   BRIEF);
    value_describe(put_object(into, "value"), debuggee, datum_from_wire(event.value), NULL, BRIEF);
}

void do_info_writes(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    travel_debuggee(session);
    Breakpoint wish = {.kind = BREAK_WRITE, .text = arguments};
    take_watched(session, arguments, &wish);
    PastEvents writes = {0};
    put_string(result, "expression", arguments);
    put_integer(result, "total", travel_survey_writes(session, &wish, &writes));
    put_string(result, "time", history_position(session->debuggee).time);
    cJSON *list = put_list(result, "writes");
    VECTOR_EACH (write, &writes) {
        interrupt_check();
        ScratchScope scope = scratch_open();
        if (write->event.flag != JDWP_ACCESS_SCOPE_ENDED) {
            describe_write(append_object(list), session, &wish, write);
        }
        scratch_close(scope);
    }
}

static void list_messages(cJSON *result, Session *session, Breakpoint *dprintf) {
    PastEvents messages = {0};
    put_integer(result, "total", travel_survey_messages(session, dprintf, &messages));
    cJSON *list = put_list(result, "lines");
    VECTOR_EACH (message, &messages) {
        const JdwpEvent *event = &message->event;
        if (event->kind == JDWP_EVENT_MESSAGE && event->flag != JDWP_MESSAGE_HELD) {
            cJSON *entry = append_object(list);
            put_string(entry, "time", message->time);
            cJSON_AddItemToObjectCS(entry, "text",
                                    json_utf8(event->text.bytes, event->text.length));
        }
    }
}

/* Before the run there is no need: it will print them as it goes. */
void history_list_messages(cJSON *result, Session *session, Breakpoint *dprintf) {
    if (!session->debuggee || !session->debuggee->has_history || session->runs_in_background ||
        history_position(session->debuggee).is_start) {
        return;
    }
    if (!TRY(list_messages(result, session, dprintf))) {
        session_notify(session, "Dprintf %d will print only as the program goes forward. %s",
                       dprintf->number, last_failure()->message);
    }
}
