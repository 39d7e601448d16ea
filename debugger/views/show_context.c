/* Renders `context`: source, bytecode, slots and operands on one screen. */
#include "debugger/views/show.h"

enum { WIDTH = 80, SLOTS_WIDTH = 42, OPERANDS_WIDTH = WIDTH - SLOTS_WIDTH - 2, NAME_WIDTH = 12 };

static const char *rule(const char *title, size_t width) {
    const char *start = scratch_format("-- %s ", cut_to(title, width - strlen("--  --")));
    return scratch_format("%s%s", start, repeated('-', width - width_of(start)));
}

static const char *marked_if(const Text *out, bool marked, const char *text) {
    return marked ? paint(out, STYLE_MARK, text) : text;
}

static void say_row(Text *out, const cJSON *row, const char *label, const char *text) {
    bool current = flag_of(row, "current");
    const char *line =
        scratch_format("%s%5s%s%s", current ? "=>" : "  ", label, *text ? "  " : "", text);
    say(out, "%s\n", marked_if(out, current, cut_to(line, WIDTH)));
}

static const char *cell_row(const Text *out, const cJSON *cell, const char *label, size_t width) {
    bool changed = flag_of(cell, "changed");
    bool is_primitive = has(cell, "value") && !has(cell, "id");
    const char *row = scratch_format("%c %s  %s%s%s", changed ? '*' : ' ', label,
                                     is_primitive ? text_of(cell, "type") : "",
                                     is_primitive ? " " : "", cell_text(cell));
    return marked_if(out, changed, cut_to(row, width));
}

static WordList slot_rows(const Text *out, const cJSON *result) {
    size_t widest = 0;
    JSON_EACH (slot, item_at(result, "slots")) {
        widest = LARGER(widest, SMALLER(width_of(text_of(slot, "name")), NAME_WIDTH));
    }
    WordList rows = {0};
    JSON_EACH (slot, item_at(result, "slots")) {
        const char *label =
            scratch_format("%2s%s%s", text_of(slot, "slot"), widest ? " " : "",
                           padded(cut_to(text_of(slot, "name"), NAME_WIDTH), widest));
        SCRATCH_PUSH(&rows, cell_row(out, slot, label, SLOTS_WIDTH));
    }
    return rows;
}

static WordList operand_rows(const Text *out, const cJSON *result) {
    WordList rows = {0};
    const cJSON *operands = item_at(result, "operands");
    for (int i = cJSON_GetArraySize(operands) - 1; i >= 0; i--) {
        SCRATCH_PUSH(&rows, cell_row(out, cJSON_GetArrayItem(operands, i), scratch_format("%d", i),
                                     OPERANDS_WIDTH));
    }
    if (rows.count == 0) {
        SCRATCH_PUSH(&rows, operands ? "  (empty)" : "  (needs Vitro)");
    }
    return rows;
}

static void say_cells(Text *out, const cJSON *result) {
    say(out, "%s  %s\n", paint(out, STYLE_FAINT, rule("slots", SLOTS_WIDTH)),
        paint(out, STYLE_FAINT, rule("operand stack, top first", OPERANDS_WIDTH)));
    WordList left = slot_rows(out, result);
    WordList right = operand_rows(out, result);
    for (size_t i = 0; i < LARGER(left.count, right.count); i++) {
        const char *slot = i < left.count ? left.items[i] : "";
        if (i < right.count) {
            say(out, "%s  %s\n", padded(slot, SLOTS_WIDTH), right.items[i]);
        } else {
            say(out, "%s\n", slot);
        }
    }
}

void show_context(Text *out, const cJSON *result) {
    const cJSON *frame = item_at(result, "frame");
    say(out, "%s\n", paint(out, STYLE_FAINT, rule(place_text(&(Text){0}, frame), WIDTH)));
    JSON_EACH (line, item_at(result, "lines")) {
        say_row(out, line, text_of(line, "line"), without_tabs(text_of(line, "text")));
    }
    if (flag_of(frame, "native")) {
        say(out, "A native method has no bytecode, slots or operands.\n");
        return;
    }
    say(out, "%s\n", paint(out, STYLE_FAINT, rule("bytecode", WIDTH)));
    JSON_EACH (instruction, item_at(result, "instructions")) {
        say_row(out, instruction, text_of(instruction, "bci"), instruction_text(instruction));
    }
    say_cells(out, result);
}
