/* Renders the lists of methods, of new breakpoints and of skips. */
#include "debugger/views/show.h"

void show_functions(Text *out, const cJSON *result) {
    const char *class = "";
    JSON_EACH (function, item_at(result, "functions")) {
        if (!same_text(class, text_of(function, "class"))) {
            say(out, "%sFile %s:\n", *class ? "\n" : "",
                paint(out, STYLE_FILE,
                      has(function, "file") ? text_of(function, "file") : "unknown"));
            class = text_of(function, "class");
        }
        say(out, "%s%s\t%s\n", text_of(function, "line"), has(function, "line") ? ":" : "",
            text_of(function, "signature"));
    }
    say(out, "%s", *class ? "" : "No method matches.\n");
}

void show_new_breakpoints(Text *out, const cJSON *result) {
    JSON_EACH (breakpoint, item_at(result, "breakpoints")) {
        show_breakpoint(out, breakpoint);
    }
}

void show_saved_breakpoints(Text *out, const cJSON *result) {
    say(out, "Saved %s to %s. \"source\" reads it.\n",
        counted(number_of(result, "count"), "breakpoint"), text_of(result, "file"));
}

void show_skip(Text *out, const cJSON *result) {
    const char *type = text_of(result, "type");
    say(out, "Skip %s: \"step\" %s %s%s.\n", text_of(result, "number"),
        flag_of(result, "except") ? "enters" : "passes through",
        same_text(type, "regex") ? "what matches " : "", text_of(result, "pattern"));
}

void show_skips(Text *out, const cJSON *result) {
    Grid grid = {.alignment = "lllll"};
    grid_row(&grid, "Num", "On", "Step", "Type", "What");
    JSON_EACH (skip, item_at(result, "skips")) {
        grid_row(&grid, text_of(skip, "number"), flag_of(skip, "enabled") ? "y" : "n",
                 flag_of(skip, "except") ? "enters" : "passes", text_of(skip, "type"),
                 text_of(skip, "pattern"));
    }
    if (has_items(result, "skips")) {
        grid_say(out, &grid, "");
    }
    say(out, "%s \"step\" %s dependencies and the JDK.\n",
        has_items(result, "skips") ? "Otherwise" : "No skips:",
        flag_of(result, "step-library") ? "enters" : "passes through");
}
