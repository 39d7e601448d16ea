/* Renders help and settings. */
#include "debugger/views/show.h"

enum { WIDTH = 80 };

static void say_wrapped(Text *out, const char *text, const char *indent) {
    say(out, "%s", wrapped(with_replaced(text, '`', '"'), indent, WIDTH));
}

static void say_command(Text *out, const cJSON *command) {
    say(out, "%s%s%s\n", paint(out, STYLE_METHOD, text_of(command, "name")),
        *text_of(command, "usage") ? " " : "", text_of(command, "usage"));
    say_wrapped(out,
                scratch_format("%s %s", text_of(command, "summary"), text_of(command, "details")),
                "  ");
    if (*text_of(command, "aliases")) {
        say(out, "  Also: %s\n", text_of(command, "aliases"));
    }
    say(out, "%s", has_items(command, "examples") ? "Examples:\n" : "");
    JSON_EACH (example, item_at(command, "examples")) {
        say(out, "  %s\n", text_of_item(example));
    }
}

static void say_summaries(Text *out, const cJSON *commands) {
    Grid grid = {.alignment = "ll"};
    JSON_EACH (command, commands) {
        grid_row(&grid, paint(out, STYLE_METHOD, text_of(command, "name")),
                 with_replaced(text_of(command, "summary"), '`', '"'));
    }
    grid_say(out, &grid, "  ");
}

/* Underscores hold the words of a name together while the lines are broken. */
static void say_overview(Text *out, const cJSON *groups) {
    JSON_EACH (group, groups) {
        Text names = {.buffer = scratch_buffer()};
        JSON_EACH (name, item_at(group, "commands")) {
            say(&names, "%s%s", with_replaced(text_of_item(name), ' ', '~'),
                name->next ? ", " : "");
        }
        say(out, "%s\n", paint(out, STYLE_METHOD, text_of(group, "name")));
        say(out, "%s", with_replaced(wrapped(buffer_text(names.buffer), "  ", WIDTH), '~', ' '));
    }
    say(out,
        "\n\"help COMMAND\" or \"help GROUP\" tells more. Tab completes, and prefixes will do.\n");
}

void show_help(Text *out, const cJSON *result) {
    if (has(result, "groups")) {
        say_overview(out, item_at(result, "groups"));
    }
    if (has(result, "name")) {
        say_command(out, result);
        say(out, "%s", has_items(result, "commands") ? "See also:\n" : "");
    }
    say_wrapped(out, text_of(result, "introduction"), "");
    say_summaries(out, item_at(result, "commands"));
}

void show_settings(Text *out, const cJSON *result) {
    Grid grid = {.alignment = "ll"};
    JSON_EACH (setting, result) {
        grid_row(&grid, setting->string,
                 cJSON_IsBool(setting) ? cJSON_IsTrue(setting) ? "on" : "off"
                                       : text_of_item(setting));
    }
    grid_say(out, &grid, "");
}
