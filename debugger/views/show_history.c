/* Renders recordings, and what commands find in a recorded run. */
#include "debugger/views/show.h"

/* Quoted as a shell needs it. */
static const char *file_argument(const cJSON *name) {
    const char *text = text_of_item(name);
    if (!strpbrk(text, " !\"#$&'()*;<>?[\\`|")) {
        return text;
    }
    Buffer *quoted = scratch_buffer();
    for (; *text; text++) {
        buffer_append_text(quoted, *text == '\'' ? "'\\''" : (char[]){*text, '\0'});
    }
    return scratch_format("'%s'", buffer_text(quoted));
}

static void say_failure(Text *out, const cJSON *result) {
    say(out, "%s",
        has(result, "runs") ? scratch_format("Run %s", text_of(result, "runs")) : "The run");
    if (has(result, "time_limit")) {
        say(out, " had not ended after %s s, and was killed", text_of(result, "time_limit"));
    } else if (has_items(result, "failed_tests")) {
        say(out, " failed in ");
        JSON_EACH (test, item_at(result, "failed_tests")) {
            say(out, "%s%s", text_of_item(test), test->next ? ", " : "");
        }
    } else {
        enum { DEADLOCK_STATUS = 70 }; /* of -XX:+ExitOnDeadlock */
        bool may_be_deadlock =
            has(result, "runs") && number_of(result, "exit_code") == DEADLOCK_STATUS;
        say(out, " ended with status %s%s", text_of(result, "exit_code"),
            may_be_deadlock ? ", as Vitro ends a deadlock" : "");
    }
    say(out, "%s.\n",
        has(result, "seed") ? scratch_format(" (seed %s)", text_of(result, "seed")) : "");
}

void show_recorded_runs(Text *out, const cJSON *result) {
    if (flag_of(result, "output_cut")) {
        say(out, "The rest of the output was too long to hold. A replay prints all of it.\n");
    }
    if (!has(result, "failed")) {
        say(out, "%s passed, and nothing was kept.\n", counted(number_of(result, "runs"), "run"));
    } else if (flag_of(result, "failed") && (has(result, "seed") || has(result, "time_limit"))) {
        say_failure(out, result);
    }
    if (has(result, "taken") && has(result, "recordings")) {
        say(out, "%s was there already, and is left as it was.\n", text_of(result, "taken"));
    }
    JSON_EACH (name, item_at(result, "recordings")) {
        bool is_first = name == item_at(result, "recordings")->child;
        say(out, "%s: vdb --replay %s\n", is_first ? "To debug it" : "Another of its JVMs",
            file_argument(name));
    }
}

void show_record(Text *out, const cJSON *result) {
    if (flag_of(result, "needs_restart")) {
        say(out, "A run is recorded from its start, so this takes effect at the next \"run\".\n");
    }
}

void show_saved_recording(Text *out, const cJSON *result) {
    say(out, "Saved. To debug it: vdb --replay %s\n", file_argument(item_at(result, "file")));
}

void show_moment(Text *out, const cJSON *result) {
    if (has(result, "bookmark")) {
        say(out, "Bookmark %s is at time %s", text_of(result, "bookmark"), text_of(result, "time"));
    } else {
        say(out, "The time is %s", text_of(result, "time"));
    }
    if (has(result, "thread")) {
        say(out, ", in thread %s", thread_text(item_at(result, "thread")));
    }
    say(out, ".\n");
}

void show_bookmarks(Text *out, const cJSON *result) {
    if (!has_items(result, "bookmarks")) {
        say(out, "No bookmarks.\n");
        return;
    }
    Grid grid = {.alignment = "lll"};
    grid_row(&grid, "Name", "Time", "Place");
    JSON_EACH (bookmark, item_at(result, "bookmarks")) {
        grid_row(&grid, text_of(bookmark, "name"), text_of(bookmark, "time"),
                 has(bookmark, "place") ? place_text(out, item_at(bookmark, "place")) : "");
    }
    grid_say(out, &grid, "");
}

static void say_omitted(Text *out, const cJSON *result, const char *key) {
    long long omitted = number_of(result, "total") - cJSON_GetArraySize(item_at(result, key));
    if (omitted > 0) {
        say(out, "... and %s more.\n", grouped(omitted));
    }
}

void show_writes(Text *out, const cJSON *result) {
    if (!has_items(result, "writes")) {
        say(out, "The recording holds no write to %s.\n", text_of(result, "expression"));
        return;
    }
    Grid grid = {.alignment = "llll"};
    grid_row(&grid, "Time", "Thread", "Value", "Place");
    JSON_EACH (write, item_at(result, "writes")) {
        const char *value = text_of(item_at(write, "value"), "text");
        if (has(write, "object")) {
            value = scratch_format("%s in %s", value, text_of(item_at(write, "object"), "text"));
        }
        grid_row(&grid, text_of(write, "time"), thread_text(item_at(write, "thread")), value,
                 place_text(out, item_at(write, "place")));
    }
    grid_say(out, &grid, "");
    say_omitted(out, result, "writes");
}

static const char *line_text(const cJSON *line) {
    const char *text = item_at(line, "text")->valuestring;
    return escaped(scratch_copy(text, strlen(text) - ends_with(text, "\n")), "\n\t");
}

void show_output(Text *out, const cJSON *result) {
    if (!has_items(result, "lines")) {
        say(out, "The program has printed no such line.\n");
        return;
    }
    Grid grid = {.alignment = "rll"};
    grid_row(&grid, "Line", "Time", "Text");
    JSON_EACH (line, item_at(result, "lines")) {
        grid_row(&grid, text_of(line, "number"), text_of(line, "time"), line_text(line));
    }
    grid_say(out, &grid, "");
}

void show_past_lines(Text *out, const cJSON *result) {
    if (!has_items(result, "lines")) {
        return;
    }
    Grid grid = {.alignment = "ll"};
    grid_row(&grid, "Time", "Text");
    JSON_EACH (line, item_at(result, "lines")) {
        grid_row(&grid, text_of(line, "time"), line_text(line));
    }
    grid_say(out, &grid, "");
    say_omitted(out, result, "lines");
}

void show_dprintf(Text *out, const cJSON *result) {
    show_breakpoint(out, result);
    show_past_lines(out, result);
}
