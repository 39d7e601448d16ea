#include "debugger/views/show_values.h"

#include "debugger/views/layout.h"

void say_named_value(Text *out, const char *lead, const char *name, const cJSON *value) {
    const char *start = scratch_format("%s%s = ", lead, paint(out, STYLE_NAME, name));
    say(out, "%s%s\n", start,
        laid_out(out, text_of(value, "text"), strspn(lead, " "), width_of(start)));
}

void show_formats(Text *out, const cJSON *result) {
    Grid grid = {.alignment = "ll"};
    JSON_EACH (format, item_at(result, "formats")) {
        grid_row(&grid, text_of(format, "class"), text_of(format, "template"));
    }
    if (has_items(result, "formats")) {
        grid_say(out, &grid, "");
    } else {
        say(out, "There are no formats.\n");
    }
}

void show_children(Text *out, const cJSON *result) {
    JSON_EACH (child, item_at(result, "children")) {
        say_named_value(out, "", text_of(child, "name"), child);
    }
    if (flag_of(result, "cut")) {
        say(out, "(%s; Enter, or \"skip N\", shows the next)\n",
            has(result, "total") ? scratch_format("%s in all", grouped(number_of(result, "total")))
                                 : "There are more");
    } else if (!has_items(result, "children")) {
        say(out, "It has %s.\n", number_of(result, "total") ? "no more children" : "no children");
    }
}
