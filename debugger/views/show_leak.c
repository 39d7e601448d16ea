#include "debugger/views/show_leak.h"

const char *link_text(const Text *out, const char *via) {
    bool is_index = via[strspn(via, "0123456789*")] == '\0';
    return paint(out, STYLE_NAME, !*via ? "" : scratch_format(is_index ? "[%s]" : ".%s", via));
}

static const char *object_text(const cJSON *object) {
    return scratch_format("%s#%s", text_of(object, "type"), text_of(object, "id"));
}

static const char *amount_text(const cJSON *amount, const char *noun) {
    return scratch_format("%s in %s", size_text(number_of(amount, "bytes")),
                          counted(number_of(amount, "count"), noun));
}

static void say_more(Text *out, const cJSON *result, const char *noun) {
    if (number_of(result, "more") > 0) {
        say(out, "(%s; \"limit N\" shows more)\n", counted(number_of(result, "more"), noun));
    }
}

static const char *holding_text(const Text *out, const cJSON *holder, bool is_top) {
    const char *root = text_of(item_at(holder, "root"), "text");
    const char *via = link_text(out, text_of(holder, "via"));
    if (*via) {
        return scratch_format("%s -> %s", via, object_text(holder));
    }
    return scratch_format("%s (%s)", object_text(holder),
                          *root    ? root
                          : is_top ? "reached from several roots"
                                   : "reached in several ways");
}

static void add_holder(Grid *grid, const cJSON *holder, long long whole, const char *text) {
    long long bytes = number_of(holder, "bytes");
    grid_row(grid, size_text(bytes), scratch_format("%lld%%", bytes * 100 / LARGER(whole, 1)),
             grouped(number_of(holder, "count")), text);
}

static void say_holders(Text *out, const cJSON *result, bool is_top) {
    long long whole = number_of(result, "bytes");
    Grid grid = {.alignment = "rrrl"};
    grid_row(&grid, "Retained", "Share", "Objects", "Holder");
    JSON_EACH (holder, item_at(result, "holders")) {
        add_holder(&grid, holder, whole, holding_text(out, holder, is_top));
        size_t indent = 0;
        JSON_EACH (part, item_at(holder, "largest")) {
            indent += 2;
            add_holder(
                &grid, part, whole,
                scratch_format("%s%s", repeated(' ', indent), holding_text(out, part, false)));
        }
    }
    if (has_items(result, "holders")) {
        grid_say(out, &grid, "");
    }
    say_more(out, result, "smaller holder");
}

void show_holders(Text *out, const cJSON *result) {
    say_holders(out, result, true);
    say(out, "Strongly reachable: %s.\n", amount_text(result, "object"));
}

void show_retained(Text *out, const cJSON *result) {
    if (number_of(result, "count") == 0) {
        say(out, "%s is not strongly reachable, so it retains nothing.\n", object_text(result));
        return;
    }
    say(out, "%s retains %s.\n", object_text(result), amount_text(result, "object"));
    say_holders(out, result, false);
}

static const char *step_text(const Text *out, const cJSON *step) {
    long long count = number_of(step, "count");
    long long fresh = number_of(step, "new");
    if (count == 1) {
        return scratch_format("-> %s%s", object_text(step), fresh ? ", new" : "");
    }
    const char *newness = !fresh           ? ""
                          : fresh == count ? ", all new"
                                           : scratch_format(", %s new", grouped(fresh));
    const char *chain =
        has(step, "repeated")
            ? scratch_format(", linked by %s", link_text(out, text_of(step, "repeated")))
            : "";
    return scratch_format("-> %s (%s%s%s)", object_text(step), counted(count, "object"), newness,
                          chain);
}

static void say_route(Text *out, const cJSON *route) {
    say(out, "  %s\n", text_of(item_at(route, "root"), "text"));
    Grid grid = {.alignment = "ll"};
    JSON_EACH (step, item_at(route, "path")) {
        grid_row(&grid, link_text(out, text_of(step, "via")), step_text(out, step));
    }
    grid_say(out, &grid, "    ");
}

void show_paths(Text *out, const cJSON *result) {
    const char *noun = flag_of(result, "new") ? "new object" : "object";
    JSON_EACH (route, item_at(result, "paths")) {
        say(out, "%s:\n", amount_text(route, noun));
        say_route(out, route);
    }
    say_more(out, result, "more path");
    say(out, "Strongly reachable: %s.\n", amount_text(result, noun));
}

void show_leak(Text *out, const cJSON *result) {
    bool has_mark = flag_of(result, "marked");
    JSON_EACH (field, item_at(result, "fields")) {
        say(out, "%s %s %s:\n", paint(out, STYLE_METHOD, text_of(field, "field")),
            has_mark ? "has grown by" : "holds", amount_text(field, "object"));
        say_route(out, field);
    }
    say_more(out, result, "smaller field");
    if (!has_mark) {
        say(out, "Strongly reachable: %s. With no \"heap mark\", all of it counts as growth.\n",
            amount_text(result, "object"));
        return;
    }
    if (!has_items(result, "fields") && number_of(result, "more") == 0) {
        say(out, "No field has grown.\n");
    }
    long long count = number_of(result, "count");
    long long bytes = number_of(result, "bytes");
    say(out, "Strongly reachable objects since the mark: %s%s, %s%s.\n", count >= 0 ? "+" : "",
        grouped(count), bytes >= 0 ? "+" : "", size_text(bytes));
}
