#include "protocol/dump/overflow.h"

#include <string.h>

#include "protocol/bytecode/jdk_packages.h"
#include "protocol/dump/recursion.h"
#include "protocol/support/escape.h"
#include "protocol/support/table.h"

enum {
    /* Together these keep the text within 24 lines, unless many libraries have frames. */
    CYCLE_LINES = 8,
    LEAD_IN_LINES = 6,
    LAST_CALL_LINES = 2,
};

typedef struct Report {
    const OverflowStack *stack;
    Arena *arena;
    Buffer *text;
    Recursion recursion;
} Report;

static void append_name(Report *report, const char *name) {
    escape_text(report->text, name, strlen(name), "");
}

static void describe_frame(Report *report, cJSON *list, uint32_t index, uint32_t count,
                           bool is_shown) {
    const OverflowStack *stack = report->stack;
    OverflowFrame frame = stack->frame(stack->context, index);
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(list, entry);
    cJSON_AddNumberToObject(entry, "index", index);
    cJSON_AddStringToObject(entry, "class", frame.class);
    cJSON_AddStringToObject(entry, "method", frame.method);
    int64_t bci = overflow_site(stack, index).bci;
    cJSON_AddItemToObject(entry, "bci",
                          bci < 0 ? cJSON_CreateNull() : cJSON_CreateNumber((double)bci));
    cJSON_AddItemToObject(entry, "line",
                          frame.line < 0 ? cJSON_CreateNull() : cJSON_CreateNumber(frame.line));
    if (count) {
        cJSON_AddNumberToObject(entry, "count", count);
    }
    if (!is_shown) {
        return;
    }
    buffer_append_text(report->text, "    ");
    append_name(report, arena_format(report->arena, "%s.%s", frame.class, frame.method));
    if (frame.file && frame.line >= 0) {
        append_name(report, arena_format(report->arena, " (%s:%d)", frame.file, frame.line));
    } else {
        buffer_append_text(report->text,
                           bci < 0 ? " (native)" : arena_format(report->arena, " @%d", (int)bci));
    }
    if (count && !report->recursion.is_regular) {
        buffer_format(report->text, ", %u frames", count);
    }
    buffer_append_byte(report->text, '\n');
}

/* The length of the prefix that names who wrote the class, such as "com.example"; a host of many
   projects takes one more segment. */
static size_t vendor_length(const char *class) {
    static const char *const hosts[] = {"org.apache.", "org.eclipse.", "com.google.", "com.github.",
                                        "io.github."};
    int segments = 2;
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        segments += starts_with(class, hosts[i]);
    }
    const char *end = class;
    for (const char *dot; segments-- > 0 && (dot = strchr(end, '.'));) {
        end = dot + 1;
    }
    return (size_t)(end - class);
}

/* Marks the last frame of each vendor outside the JDK. One of them is the program's own nearest
   frame, and that holds without knowing which vendor the program is. */
static void mark_nearest_of_vendors(const Report *report, const RecursionMember *frames,
                                    size_t count, bool *is_shown) {
    const OverflowStack *stack = report->stack;
    bool *is_seen = ARENA_ARRAY(report->arena, bool, stack->site_count);
    VECTOR(const char *) vendors = {0};
    for (size_t i = count; i-- > 0;) {
        uint32_t site = stack->site_of[frames[i].index];
        if (is_seen[site]) {
            continue;
        }
        is_seen[site] = true;
        const char *class = stack->frame(stack->context, frames[i].index).class;
        const char *vendor = arena_string(report->arena, class, vendor_length(class));
        bool is_new = !is_library_class(class);
        VECTOR_EACH (earlier, &vendors) {
            is_new &= !same_text(*earlier, vendor);
        }
        if (is_new) {
            VECTOR_PUSH_IN(report->arena, &vendors, vendor);
            is_shown[i] = true;
        }
    }
}

/* A list of more than `lines` frames keeps its two ends and the vendors' frames, with one line for
   each gap. */
static void describe_list(Report *report, cJSON *list, const RecursionMember *frames, size_t count,
                          size_t lines) {
    bool *is_shown = ARENA_ARRAY(report->arena, bool, count);
    size_t head = lines / 2;
    size_t tail = lines - head - 1;
    for (size_t i = 0; i < count; i++) {
        is_shown[i] = count <= lines || i < head || i >= count - tail;
    }
    mark_nearest_of_vendors(report, frames, count, is_shown);
    size_t gap = 0;
    for (size_t i = 0; i < count; i++) {
        describe_frame(report, list, frames[i].index, frames[i].count, is_shown[i]);
        gap = is_shown[i] ? 0 : gap + 1;
        if (gap && (i + 1 == count || is_shown[i + 1])) {
            buffer_format(report->text, "    ... %zu more\n", gap);
        }
    }
}

/* From frame `outer` inwards. */
static void describe_frames(Report *report, cJSON *list, const char *title, uint32_t outer,
                            uint32_t count, size_t lines) {
    RecursionMember *frames = ARENA_ARRAY(report->arena, RecursionMember, count);
    for (uint32_t i = 0; i < count; i++) {
        frames[i].index = outer - i;
    }
    buffer_append_text(report->text, count ? title : "");
    describe_list(report, list, frames, count, lines);
}

static void describe_cycle(Report *report, cJSON *into) {
    const Recursion *recursion = &report->recursion;
    size_t count = recursion->members.count;
    uint32_t turns = recursion->members.items[0].count;
    if (recursion->is_regular) {
        buffer_format(report->text, "  Cycle of %zu frame%s, repeated %u times:\n", count,
                      count == 1 ? "" : "s", turns);
    } else {
        buffer_append_text(report->text, "  Recursion in no fixed order, through:\n");
    }
    cJSON_AddBoolToObject(into, "regular", recursion->is_regular);
    cJSON_AddNumberToObject(into, "count", turns);
    describe_list(report, cJSON_AddArrayToObject(into, "cycle"), recursion->members.items, count,
                  CYCLE_LINES);
}

static void describe_turn(Report *report, cJSON *into, const char *key, const char *title,
                          uint32_t index) {
    const OverflowStack *stack = report->stack;
    cJSON *turn = cJSON_AddObjectToObject(into, key);
    cJSON_AddNumberToObject(turn, "index", index);
    cJSON *list = cJSON_AddArrayToObject(turn, "arguments");
    buffer_format(report->text, "  %s (frame %u): ", title, index);
    append_name(report, stack->frame(stack->context, index).method);
    buffer_append_byte(report->text, '(');
    OverflowArguments arguments = stack->arguments(stack->context, index, true);
    VECTOR_EACH (argument, &arguments) {
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddItemToArray(list, entry);
        cJSON_AddStringToObject(entry, "name", argument->name);
        cJSON_AddStringToObject(entry, "text", argument->text);
        buffer_append_text(report->text, argument == arguments.items ? "" : ", ");
        append_name(report, argument->name);
        buffer_format(report->text, " = %s", argument->text);
    }
    buffer_append_text(report->text, ")\n");
}

static uint64_t identity_of_turn(const Report *report, size_t turn) {
    const OverflowStack *stack = report->stack;
    OverflowArguments arguments =
        stack->arguments(stack->context, report->recursion.last_turns.items[turn], false);
    uint64_t identity = 0;
    VECTOR_EACH (argument, &arguments) {
        identity = hash_bytes((uint64_t[]){identity, argument->identity}, 2 * sizeof identity);
    }
    return identity;
}

/* How many turns before the last whole one the same arguments occur; 0 if they are not found. */
static size_t repetition_distance(const Report *report) {
    uint64_t identity = identity_of_turn(report, 1);
    for (size_t turn = 2; turn < report->recursion.last_turns.count; turn++) {
        if (identity_of_turn(report, turn) == identity) {
            return turn - 1;
        }
    }
    return 0;
}

static void describe_verdict(Report *report, cJSON *into) {
    size_t distance = repetition_distance(report);
    cJSON_AddBoolToObject(into, "repeats", distance != 0);
    cJSON_AddItemToObject(into, "period",
                          distance ? cJSON_CreateNumber((double)distance) : cJSON_CreateNull());
    if (distance) {
        buffer_format(
            report->text,
            "  The arguments repeat every %s: unless other state changes, it is endless.\n",
            distance == 1 ? "turn" : arena_format(report->arena, "%zu turns", distance));
    } else {
        buffer_append_text(
            report->text,
            "  The arguments do not repeat: it is deep, or runs past its base case.\n");
    }
}

void overflow_report(cJSON *into, const OverflowStack *stack, Arena *arena, Buffer *text) {
    Report report = {stack, arena, text, recursion_find(stack, arena)};
    const Recursion *recursion = &report.recursion;
    cJSON_AddStringToObject(into, "thread", stack->thread_name);
    cJSON_AddNumberToObject(into, "depth", stack->depth);
    buffer_append_text(text, "Thread \"");
    append_name(&report, stack->thread_name);
    buffer_format(text, "\" is %u frame%s deep", stack->depth, stack->depth == 1 ? "" : "s");
    buffer_append_text(text, recursion->members.count ? ".\n" : ", with no recursion.\n");
    if (recursion->members.count) {
        uint32_t first = recursion->members.items[0].index;
        describe_frames(&report, cJSON_AddArrayToObject(into, "lead_in"), "  Entered through:\n",
                        stack->depth - 1, stack->depth - 1 - first, LEAD_IN_LINES);
        describe_cycle(&report, into);
        describe_frames(&report, cJSON_AddArrayToObject(into, "last_calls"), "  Then called:\n",
                        recursion->innermost - 1, recursion->innermost, LAST_CALL_LINES);
        if (stack->shows_values) {
            describe_turn(&report, into, "first", "First turn", first);
            describe_turn(&report, into, "last", "Last turn", recursion->last_turns.items[0]);
        }
        describe_verdict(&report, into);
    } else {
        cJSON_AddArrayToObject(into, "cycle");
    }
    cJSON_AddStringToObject(into, "text", buffer_text(text));
}
