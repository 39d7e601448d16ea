/* Commands that record a run, name its moments and go to them. The reverse
   commands are in run.c, with their forward twins. */
#include <ctype.h>

#include "debugger/commands/actions.h"
#include "debugger/commands/describe.h"
#include "debugger/commands/report.h"
#include "debugger/control/recordings.h"
#include "debugger/control/travel.h"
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
