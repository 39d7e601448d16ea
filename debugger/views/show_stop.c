/* Renders stops, events and breakpoints. */
#include <ctype.h>

#include "debugger/views/show.h"

void show_nothing(UNUSED Text *out, UNUSED const cJSON *result) {
}

void show_text(Text *out, const cJSON *result) {
    const char *text = escaped(item_at(result, "text")->valuestring, "\n\t");
    say(out, "%s%s", text, !*text || ends_with(text, "\n") ? "" : "\n");
}

void show_event(Text *out, const cJSON *event) {
    if (has(event, "threads")) {
        say(out, "The time limit has passed. The threads stood here:\n");
        show_thread_apply(out, event);
    } else if (has(event, "reason")) {
        show_stop(out, event);
    } else if (has(event, "stream")) {
        say(out, "%s", escaped(item_at(event, "text")->valuestring, "\n\t"));
    } else {
        show_text(out, event);
    }
}

static const char *capitalised(const char *text) {
    return scratch_format("%c%s", toupper((unsigned char)*text), text + (*text != '\0'));
}

/* "Temporary breakpoint 2", "Read watchpoint 3", "Catchpoint 4" */
static const char *breakpoint_name(const cJSON *described, const char *number_key) {
    const char *type = text_of(described, "type");
    return capitalised(scratch_format(
        "%s%s %s", flag_of(described, "temporary") ? "temporary " : "",
        starts_with(type, "catch") ? "catchpoint" : type, text_of(described, number_key)));
}

static void say_ending(Text *out, const cJSON *result) {
    if (has(result, "signal")) {
        say(out, "The program was killed by %s.\n", text_of(result, "signal"));
    } else if (same_text(text_of(result, "reason"), "disconnected")) {
        say(out, "The connection to the VM was lost.\n");
    } else if (!has(result, "exit_code")) {
        say(out, "The program has exited.\n");
    } else if (number_of(result, "exit_code") == 0) {
        say(out, "The program exited normally.\n");
    } else {
        say(out, "The program exited with status %s.\n", text_of(result, "exit_code"));
    }
}

static void say_watch(Text *out, const cJSON *result) {
    say(out, "\n%s: %s\n", breakpoint_name(result, "breakpoint"), text_of(result, "expression"));
    if (has(result, "object")) {
        say(out, "Object = %s\n", text_of(item_at(result, "object"), "text"));
    }
    if (same_text(text_of(result, "access"), "read")) {
        say(out, "Value = %s\n", text_of(item_at(result, "new"), "text"));
    } else {
        say(out, "Old value = %s\nNew value = %s\n", text_of(item_at(result, "old"), "text"),
            text_of(item_at(result, "new"), "text"));
    }
    const cJSON *access = item_at(result, "access_at");
    if (number_of(access, "index") > 0 ||
        number_of(access, "line") != number_of(item_at(result, "frame"), "line")) {
        long long index = number_of(access, "index");
        say(out, "The %s was in %s%s\n", text_of(result, "access"),
            index ? scratch_format("frame %lld, ", index) : "", place_text(out, access));
        say_source_line(out, item_at(access, "source"));
        say(out, "Now in ");
    }
}

static void say_exception(Text *out, const cJSON *result) {
    const cJSON *exception = item_at(result, "exception");
    say(out, "%s%s%s\n", paint(out, STYLE_ERROR, text_of(exception, "type")),
        has(result, "message") ? ": " : "", text_of(result, "message"));
    if (has(result, "caught_at")) {
        say(out, "It will be caught in %s.\n", place_text(out, item_at(result, "caught_at")));
    } else if (item_at(result, "caught_at")) {
        say(out, "Nothing will catch it.\n");
    }
}

static void say_catch(Text *out, const cJSON *result) {
    say(out, "\n%s: ", breakpoint_name(result, "breakpoint"));
    if (has(result, "exception")) {
        say_exception(out, result);
    } else if (has(result, "loaded")) {
        say(out, "class %s is loaded\n", text_of(result, "loaded"));
    } else if (has(result, "collection")) {
        say(out, "%s collection, from %s to %s in use\n", text_of(result, "collection"),
            size_text(number_of(result, "used_before")),
            size_text(number_of(result, "used_after")));
    } else {
        say(out, "%s was promoted to the old generation at age %s\n",
            text_of(item_at(result, "object"), "text"), text_of(result, "age"));
    }
}

/* What comes before the frame. */
static void say_cause(Text *out, const cJSON *result) {
    const char *reason = text_of(result, "reason");
    if (same_text(reason, "breakpoint")) {
        say(out, "\n%s, ", breakpoint_name(result, "breakpoint"));
    } else if (same_text(reason, "watchpoint")) {
        say_watch(out, result);
    } else if (same_text(reason, "watchpoint-scope")) {
        say(out, "\n%s is deleted: the frame of %s %s.\n", breakpoint_name(result, "breakpoint"),
            text_of(result, "expression"),
            flag_of(result, "backward") ? "begins here" : "is ending");
    } else if (has(result, "breakpoint")) {
        say_catch(out, result);
    } else if (has(result, "exception")) {
        say_exception(out, result);
    } else if (same_text(reason, "history-start")) {
        say(out, "This is the start of the recording.\n");
    } else if (same_text(reason, "history-end")) {
        say(out, "This is the end of the recording.\n");
    } else if (same_text(reason, "interrupted")) {
        say(out, "\nInterrupted in thread %s.\n", thread_text(item_at(result, "thread")));
    } else if (same_text(reason, "attached") && has(result, "thread")) {
        say(out, "Attached. The program is stopped, with thread %s selected.\n",
            thread_text(item_at(result, "thread")));
    }
}

static void say_instruction(Text *out, const cJSON *result) {
    const cJSON *instruction = item_at(result, "instruction");
    say(out, "%s %s: %s\n", paint(out, STYLE_MARK, "=>"), text_of(instruction, "bci"),
        instruction_text(instruction));
    if (has_items(result, "operands")) {
        say(out, "   operands:");
        JSON_EACH (operand, item_at(result, "operands")) {
            say(out, " %s%s", cell_text(operand), operand->next ? "," : "\n");
        }
    }
}

static void say_position(Text *out, const cJSON *result) {
    bool has_context = has(result, "context");
    if (!flag_of(result, "same_frame") || (!has(result, "source") && !has(result, "instruction"))) {
        say(out, "%s\n", frame_text(out, item_at(result, "frame")));
    }
    if (has_context) {
        show_context(out, item_at(result, "context"));
        return;
    }
    say_source_line(out, item_at(result, "source"));
    if (has(result, "instruction")) {
        say_instruction(out, result);
    }
}

void show_stop(Text *out, const cJSON *result) {
    if (has(result, "note")) {
        say(out, "%s\n", escaped(item_at(result, "note")->valuestring, "\n\t"));
    }
    if (item_at(result, "exit_code")) {
        say_ending(out, result);
        if (has(result, "time")) {
            say(out, "This is the end of the recording. You can go back from here.\n");
        }
        return;
    }
    if (same_text(text_of(result, "reason"), "running") && !flag_of(result, "silent")) {
        say(out, "The program is running.\n");
        return;
    }
    if (flag_of(result, "silent") || same_text(text_of(result, "reason"), "timeout")) {
        return;
    }
    if (flag_of(result, "switched_jvm")) {
        say(out, "[Switching to JVM %s]\n", text_of(result, "jvm"));
    }
    if (flag_of(result, "switched_thread")) {
        say(out, "[Switching to thread %s]\n", thread_text(item_at(result, "thread")));
    }
    if (has(result, "problem")) {
        say(out, "%s stops here because its expression failed: %s\n",
            breakpoint_name(result, "breakpoint"), text_of(result, "problem"));
    }
    say_cause(out, result);
    if (has(result, "overflow")) {
        show_text(out, item_at(result, "overflow"));
        say(out, "\n");
    }
    if (has(result, "frame")) {
        say_position(out, result);
    }
    const cJSON *caller = item_at(result, "program_frame");
    if (caller) {
        say(out, "Called from frame %s, %s\n", text_of(caller, "index"), place_text(out, caller));
        say_source_line(out, item_at(caller, "source"));
    }
    if (has(result, "returned")) {
        say(out, "Value returned is ");
        show_value(out, item_at(result, "returned"));
    }
    show_displays(out, result);
}

void show_kill(Text *out, UNUSED const cJSON *result) {
    say(out, "The program was killed.\n");
}

void show_detach(Text *out, const cJSON *result) {
    say(out,
        flag_of(result, "dump") ? "The dump is closed.\n" : "Detached. The program runs on.\n");
}

void show_reload(Text *out, const cJSON *result) {
    JSON_EACH (class, item_at(result, "classes")) {
        say(out, "Reloaded %s.\n", text_of_item(class));
    }
    if (!has_items(result, "classes")) {
        say(out, "No loaded class has changed.\n");
    } else if (number_of(result, "old_frames") > 0) {
        say(out, "Old code still runs in %s of this thread; see \"restart-frame\".\n",
            counted(number_of(result, "old_frames"), "frame"));
    }
}

/* The places of one line may differ only in their offsets. */
static const char *location_text(const Text *out, const cJSON *location) {
    return scratch_format("%s%s%s", place_text(out, location),
                          flag_of(location, "mid_line") ? "" : ", offset ",
                          flag_of(location, "mid_line") ? "" : text_of(location, "bci"));
}

void show_breakpoint(Text *out, const cJSON *result) {
    const char *name = breakpoint_name(result, "number");
    const cJSON *locations = item_at(result, "locations");
    int count = cJSON_GetArraySize(locations);
    if (count == 1) {
        say(out, "%s in %s\n", name, place_text(out, locations->child));
    } else if (count > 1) {
        say(out, "%s at %s, in %d places:\n", name, text_of(result, "what"), count);
        int index = 0;
        JSON_EACH (location, locations) {
            say(out, "  %s.%d  %s\n", text_of(result, "number"), ++index,
                location_text(out, location));
        }
    } else if (starts_with(text_of(result, "type"), "catch")) {
        say(out, "%s (%s%s%s)\n", name, text_of(result, "type") + strlen("catch "),
            *text_of(result, "what") ? " " : "", text_of(result, "what"));
    } else if (flag_of(result, "implementations")) {
        say(out, "%s at %s\n", name, text_of(result, "what"));
    } else if (flag_of(result, "pending")) {
        say(out, "%s at %s is pending until its class is loaded.%s\n", name,
            text_of(result, "what"), text_of(result, "hint"));
    } else {
        say(out, "%s: %s\n", name, text_of(result, "what"));
    }
    if (flag_of(result, "implementations")) {
        say(out, "It applies to each implementation, as its class is loaded.\n");
    }
}

static void add_detail(Grid *grid, const char *text) {
    grid_row(grid, "", "", "", "", text);
}

static void add_details(Grid *grid, const cJSON *breakpoint) {
    if (has(breakpoint, "thread")) {
        add_detail(grid, scratch_format("only in thread %s", text_of(breakpoint, "thread")));
    }
    if (has(breakpoint, "condition")) {
        add_detail(grid, scratch_format("only if %s", text_of(breakpoint, "condition")));
    }
    if (number_of(breakpoint, "ignore") > 0) {
        add_detail(grid, scratch_format("ignores the next %s",
                                        counted(number_of(breakpoint, "ignore"), "hit")));
    }
    if (has(breakpoint, "format")) {
        add_detail(grid, scratch_format("printf %s", text_of(breakpoint, "format")));
    }
    JSON_EACH (command, item_at(breakpoint, "commands")) {
        add_detail(grid, scratch_format("> %s", text_of_item(command)));
    }
}

static void add_breakpoint(const Text *out, Grid *grid, const cJSON *breakpoint) {
    const cJSON *locations = item_at(breakpoint, "locations");
    int count = cJSON_GetArraySize(locations);
    bool is_one_place = count == 1 && !flag_of(breakpoint, "implementations");
    const char *what =
        is_one_place ? place_text(out, locations->child) : text_of(breakpoint, "what");
    grid_row(grid, text_of(breakpoint, "number"),
             scratch_format("%s%s", flag_of(breakpoint, "temporary") ? "temporary " : "",
                            text_of(breakpoint, "type")),
             flag_of(breakpoint, "enabled") ? "y" : "n", text_of(breakpoint, "hits"),
             scratch_format("%s%s", what, flag_of(breakpoint, "pending") ? " (pending)" : ""));
    add_details(grid, breakpoint);
    int index = 0;
    JSON_EACH (location, is_one_place ? NULL : locations) {
        grid_row(
            grid, scratch_format("%s.%d", text_of(breakpoint, "number"), ++index), "",
            flag_of(location, "enabled") ? "y" : "n", "",
            scratch_format("%s%s", location_text(out, location),
                           has(location, "problem") ? " (the expression does not apply)" : ""));
    }
}

void show_breakpoints(Text *out, const cJSON *result) {
    if (!has_items(result, "breakpoints")) {
        say(out, "No breakpoints, watchpoints or catchpoints.\n");
        return;
    }
    Grid grid = {.alignment = "lllrl"};
    grid_row(&grid, "Num", "Type", "On", "Hits", "What");
    JSON_EACH (breakpoint, item_at(result, "breakpoints")) {
        add_breakpoint(out, &grid, breakpoint);
    }
    grid_say(out, &grid, "");
}

void show_ignore(Text *out, const cJSON *result) {
    say(out, "%s will ignore %s.\n", breakpoint_name(result, "number"),
        counted(number_of(result, "ignore"), "hit"));
}
