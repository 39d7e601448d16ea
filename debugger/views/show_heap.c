/* Renders the heap and the VM's other memory. */
#include "debugger/views/show.h"
#include "debugger/views/show_leak.h"

enum { BAR_WIDTH = 30, WIDEST_OBJECT_TEXT = 60 };

/* Anything at all shows as one mark. */
static const char *bar(const Text *out, long long part, long long whole) {
    long long marks = whole > 0 ? SMALLER((part * BAR_WIDTH + whole - 1) / whole, BAR_WIDTH) : 0;
    marks = LARGER(marks, 0);
    return scratch_format("[%s%s]", paint(out, STYLE_FILE, repeated('#', marks)),
                          repeated('.', BAR_WIDTH - marks));
}

static void add_occupancy(const Text *out, Grid *grid, const char *name, const cJSON *area) {
    long long used = number_of(area, "used");
    long long capacity = number_of(area, "capacity");
    grid_row(grid, name, capacity > 0 ? bar(out, used, capacity) : "", size_text(used),
             capacity > 0 ? "of" : "", capacity > 0 ? size_text(capacity) : "",
             capacity > 0 ? scratch_format("%lld%%", used * 100 / capacity) : "");
}

static Grid occupancy(const Text *out, const cJSON *areas) {
    Grid grid = {.alignment = "llrlrr"};
    JSON_EACH (area, areas) {
        add_occupancy(out, &grid, text_of(area, "name"), area);
    }
    return grid;
}

static void say_collections(Text *out, const cJSON *collections, const char *kind) {
    const cJSON *record = item_at(collections, kind);
    say(out, "%s", counted(number_of(record, "count"), scratch_format("%s collection", kind)));
    if (number_of(record, "count") > 0) {
        say(out, ": %.2f ms in all, the longest %.2f ms",
            (double)number_of(record, "total_ns") / 1e6,
            (double)number_of(record, "longest_ns") / 1e6);
    }
    say(out, "\n");
}

void show_heap(Text *out, const cJSON *result) {
    Grid grid = occupancy(out, item_at(result, "spaces"));
    grid_say(out, &grid, "");
    say_collections(out, item_at(result, "collections"), "minor");
    say_collections(out, item_at(result, "collections"), "full");
}

void show_collection(Text *out, const cJSON *result) {
    say(out, "%s: from %s to %s in use.\n",
        counted(number_of(result, "count"),
                scratch_format("%s collection", text_of(result, "kind"))),
        size_text(number_of(result, "used_before")), size_text(number_of(result, "used_after")));
    if (has(result, "reason")) {
        show_stop(out, result);
    }
}

static const char *reach_text(const cJSON *result) {
    return scratch_format("%s%s", flag_of(result, "new") ? "new since the mark, " : "",
                          flag_of(result, "live") ? "reachable ones only"
                                                  : "unreachable ones included");
}

void show_histogram(Text *out, const cJSON *result) {
    Grid grid = {.alignment = "rrl"};
    grid_row(&grid, "Objects", "Bytes", "Class");
    JSON_EACH (class, item_at(result, "classes")) {
        grid_row(&grid, grouped(number_of(class, "count")), grouped(number_of(class, "bytes")),
                 text_of(class, "class"));
    }
    grid_say(out, &grid, "");
    if (number_of(result, "more") > 0) {
        say(out, "(%s; Enter, or \"skip N\", shows them)\n",
            counted(number_of(result, "more"), "more class"));
    }
    say(out, "%s of %s in %s, %s.\n", counted(number_of(result, "count"), "object"),
        size_text(number_of(result, "bytes")), text_of(result, "space"), reach_text(result));
}

void show_objects(Text *out, const cJSON *result) {
    Grid grid = {.alignment = "llrrl"};
    grid_row(&grid, "Id", "Space", "Age", "Bytes", "Object");
    JSON_EACH (object, item_at(result, "objects")) {
        grid_row(&grid, scratch_format("#%s", text_of(object, "id")), text_of(object, "space"),
                 text_of(object, "age"), grouped(number_of(object, "size")),
                 cut_to(text_of(object, "text"), WIDEST_OBJECT_TEXT));
    }
    if (has_items(result, "objects")) {
        grid_say(out, &grid, "");
    }
    if (number_of(result, "more") > 0) {
        say(out, "(%s more; Enter, or \"skip N\", shows them)\n",
            grouped(number_of(result, "more")));
    }
    say(out, "%s in %s, %s.\n", counted(number_of(result, "total"), "object"),
        text_of(result, "space"), reach_text(result));
}

void show_ages(Text *out, const cJSON *result) {
    long long most = 0;
    JSON_EACH (age, item_at(result, "ages")) {
        most = LARGER(most, number_of(age, "bytes"));
    }
    Grid grid = {.alignment = "rrrl"};
    grid_row(&grid, "Age", "Objects", "Bytes", "");
    JSON_EACH (age, item_at(result, "ages")) {
        grid_row(&grid, text_of(age, "age"), grouped(number_of(age, "count")),
                 grouped(number_of(age, "bytes")), bar(out, number_of(age, "bytes"), most));
    }
    grid_say(out, &grid, "");
    say(out, "Objects of the young generation, %s.\n", reach_text(result));
}

void show_referrers(Text *out, const cJSON *result) {
    JSON_EACH (root, item_at(result, "roots")) {
        say(out, "root: %s\n", text_of(root, "text"));
    }
    JSON_EACH (referrer, item_at(result, "referrers")) {
        say(out, "%s#%s%s\n", text_of(referrer, "type"), text_of(referrer, "id"),
            link_text(out, text_of(referrer, "via")));
    }
    if (flag_of(result, "cut")) {
        say(out, "(There may be more; write \"heap referrers limit N EXPR\".)\n");
    } else if (!has_items(result, "roots") && !has_items(result, "referrers")) {
        say(out, "Nothing refers to it.\n");
    }
}

void show_path(Text *out, const cJSON *result) {
    if (!has_items(result, "path")) {
        say(out, "It is not strongly reachable: at most a soft, weak or phantom reference leads to "
                 "it.\n");
        return;
    }
    say(out, "%s\n", text_of(item_at(result, "root"), "text"));
    Grid grid = {.alignment = "ll"};
    JSON_EACH (link, item_at(result, "path")) {
        grid_row(&grid, grid.cells.count ? link_text(out, text_of(link, "via")) : "",
                 scratch_format("-> %s#%s", text_of(link, "type"), text_of(link, "id")));
    }
    grid_say(out, &grid, "  ");
}

void show_mark(Text *out, UNUSED const cJSON *result) {
    say(out, "Marked. \"heap leak\" and \"heap diff\" show what has grown since.\n");
}

static const char *change_text(const cJSON *class, const char *generation, const char *key) {
    long long change = number_of(item_at(class, generation), key);
    return scratch_format("%s%s", change > 0 ? "+" : "", grouped(change));
}

void show_diff(Text *out, const cJSON *result) {
    Grid grid = {.alignment = "rrrrl"};
    grid_row(&grid, "Young", "Bytes", "Old", "Bytes", "Class");
    JSON_EACH (class, item_at(result, "classes")) {
        grid_row(&grid, change_text(class, "young", "count"), change_text(class, "young", "bytes"),
                 change_text(class, "old", "count"), change_text(class, "old", "bytes"),
                 text_of(class, "class"));
    }
    if (has_items(result, "classes")) {
        grid_say(out, &grid, "");
    }
    if (number_of(result, "more") > 0) {
        say(out, "(%s; Enter, or \"skip N\", shows them)\n",
            counted(number_of(result, "more"), "more class"));
    }
    say(out, "Reachable objects since the mark: %s%s, %s%s.\n",
        number_of(result, "count") >= 0 ? "+" : "", grouped(number_of(result, "count")),
        number_of(result, "bytes") >= 0 ? "+" : "", size_text(number_of(result, "bytes")));
}

static const char *lock_text(const cJSON *lock) {
    const char *monitor = flag_of(lock, "inflated")
                              ? scratch_format("; it has a monitor, with %s",
                                               counted(number_of(lock, "waiters"), "waiter"))
                              : "";
    if (!has(lock, "owner")) {
        return scratch_format("unlocked%s", monitor);
    }
    return scratch_format("held %s by thread %s%s", counted(number_of(lock, "entries"), "time"),
                          thread_text(item_at(lock, "owner")), monitor);
}

void show_object(Text *out, const cJSON *result) {
    say(out, "%s#%s\n", paint(out, STYLE_METHOD, text_of(result, "type")), text_of(result, "id"));
    Grid grid = {.alignment = "ll"};
    grid_row(&grid, "space", text_of(result, "space"));
    grid_row(&grid, "age", text_of(result, "age"));
    grid_row(&grid, "size", counted(number_of(result, "size"), "byte"));
    grid_row(&grid, "address", text_of(result, "address"));
    grid_row(&grid, "header", text_of(result, "header"));
    grid_row(&grid, "identity hash", has(result, "hash") ? text_of(result, "hash") : "none yet");
    grid_row(&grid, "lock", lock_text(item_at(result, "lock")));
    if (has(result, "length")) {
        grid_row(&grid, "length", text_of(result, "length"));
        grid_row(&grid, "elements", text_of(result, "text"));
    }
    grid_say(out, &grid, "  ");
    say(out, "%s", has_items(result, "fields") ? "Fields:\n" : "");
    say_variables(out, item_at(result, "fields"), "  ");
}

void show_memory(Text *out, const cJSON *result) {
    Grid grid = occupancy(out, item_at(result, "areas"));
    JSON_EACH (stack, item_at(result, "stacks")) {
        add_occupancy(out, &grid,
                      cut_to(scratch_format("stack %s", thread_text(stack)), BAR_WIDTH - 5), stack);
    }
    grid_say(out, &grid, "");
}

void show_file(Text *out, const cJSON *result) {
    say(out, "Wrote %s", paint(out, STYLE_FILE, text_of(result, "file")));
    if (has(result, "objects")) {
        say(out, ": %s in %s", counted(number_of(result, "objects"), "object"),
            size_text(number_of(result, "bytes")));
    }
    say(out, ".\n");
}
