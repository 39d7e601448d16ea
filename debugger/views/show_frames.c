/* Renders frames, their contents and their threads. */
#include "debugger/views/show.h"
#include "debugger/views/show_values.h"

/* As gdb shows an address, this shows the offset only where the line does not tell it. */
static const char *method_text(const Text *out, const cJSON *frame) {
    const char *name = scratch_format("%s.%s", text_of(frame, "class"), text_of(frame, "method"));
    return scratch_format("%s%s%s", paint(out, STYLE_METHOD, name),
                          flag_of(frame, "mid_line") ? "@" : "",
                          flag_of(frame, "mid_line") ? text_of(frame, "bci") : "");
}

static const char *inlining_text(const Text *out, const cJSON *inlined) {
    return inlined ? scratch_format(" [%s%sinlined at %s:%s]", text_of(inlined, "function"),
                                    has(inlined, "function") ? ", " : "",
                                    paint(out, STYLE_FILE, text_of(inlined, "file")),
                                    text_of(inlined, "line"))
                   : "";
}

static const char *file_text(const Text *out, const cJSON *frame) {
    if (flag_of(frame, "native")) {
        return " [native]";
    }
    return has(frame, "line")
               ? scratch_format(" at %s:%s%s%s", paint(out, STYLE_FILE, text_of(frame, "file")),
                                text_of(frame, "line"),
                                inlining_text(out, item_at(frame, "inlined")),
                                flag_of(frame, "obsolete") ? " [old code]" : "")
               : "";
}

const char *place_text(const Text *out, const cJSON *frame) {
    return scratch_format("%s%s", method_text(out, frame), file_text(out, frame));
}

const char *frame_text(const Text *out, const cJSON *frame) {
    Text arguments = {scratch_buffer(), .colour = out->colour};
    JSON_EACH (argument, item_at(frame, "arguments")) {
        say(&arguments, "%s%s=%s", arguments.buffer->length ? ", " : "",
            paint(out, STYLE_NAME, text_of(argument, "name")), text_of(argument, "text"));
    }
    return scratch_format("%s (%s)%s", method_text(out, frame), buffer_text(arguments.buffer),
                          file_text(out, frame));
}

const char *thread_text(const cJSON *thread) {
    return scratch_format("%s \"%s\"", text_of(thread, "number"), text_of(thread, "name"));
}

void say_variables(Text *out, const cJSON *variables, const char *indent) {
    JSON_EACH (variable, variables) {
        say_named_value(out, indent, text_of(variable, "name"), variable);
    }
}

/* One large value must not drown its neighbours. */
static void say_frame_variables(Text *out, const cJSON *variables, const char *indent) {
    enum { WIDEST_VALUE = 1000 };
    JSON_EACH (variable, variables) {
        const char *name = text_of(variable, "name");
        const char *text = text_of(variable, "text");
        cJSON *shown = result_new();
        put_string(shown, "text", cut_to(text, WIDEST_VALUE));
        say_named_value(out, indent, name, shown);
        if (width_of(text) > WIDEST_VALUE) {
            say(out, "%s(\"print %s\" shows more)\n", indent, name);
        }
    }
}

static void say_numbered_frame(Text *out, const cJSON *frame) {
    say(out, "#%-2s %s\n", text_of(frame, "index"), frame_text(out, frame));
    say_frame_variables(out, item_at(frame, "locals"), "        ");
}

static void say_fold(Text *out, const cJSON *fold) {
    long long period = number_of(fold, "period");
    const char *what =
        period == 1 ? "the frame above" : scratch_format("the %lld frames above", period);
    say(out, "%s\n",
        paint(out, STYLE_FAINT,
              scratch_format("    ... #%s to #%s: %s, %s more times ...", text_of(fold, "first"),
                             text_of(fold, "last"), what, grouped(number_of(fold, "turns")))));
}

const char *framework_fold_text(const cJSON *fold) {
    Text packages = {.buffer = scratch_buffer()};
    JSON_EACH (package, item_at(fold, "packages")) {
        say(&packages, "%s%s", packages.buffer->length ? ", " : "", text_of_item(package));
    }
    long long count = number_of(fold, "last") - number_of(fold, "first") + 1;
    return scratch_format("%s in %s (\"backtrace all\" shows them)", counted(count, "frame"),
                          buffer_text(packages.buffer));
}

static void say_framework_fold(Text *out, const cJSON *fold) {
    say(out, "%s\n",
        paint(out, STYLE_FAINT,
              scratch_format("    ... #%s to #%s: %s ...", text_of(fold, "first"),
                             text_of(fold, "last"), framework_fold_text(fold))));
}

static const cJSON *first_of(const cJSON *result, const char *key) {
    return has(result, key) ? item_at(result, key)->child : NULL;
}

void show_backtrace(Text *out, const cJSON *result) {
    const cJSON *fold = first_of(result, "folds");
    const cJSON *framework = first_of(result, "framework_folds");
    long long last = -1;
    JSON_EACH (frame, item_at(result, "frames")) {
        last = number_of(frame, "index");
        if (fold && last > number_of(fold, "last")) {
            say_fold(out, fold);
            fold = fold->next;
        }
        if (framework && last == number_of(framework, "last")) {
            say_framework_fold(out, framework);
            framework = framework->next;
        } else if ((!fold || last < number_of(fold, "first")) &&
                   (!framework || last < number_of(framework, "first"))) {
            say_numbered_frame(out, frame);
        }
    }
    if (number_of(result, "depth") == 0) {
        say(out, "No Java frames.\n");
    } else if (last + 1 < number_of(result, "depth")) {
        say(out, "(%s)\n", counted(number_of(result, "depth") - last - 1, "more frame"));
    }
    say_handovers(out, item_at(result, "handovers"));
}

void show_frame(Text *out, const cJSON *result) {
    if (has(result, "frame")) {
        say_numbered_frame(out, item_at(result, "frame"));
        say_source_line(out, item_at(result, "source"));
    }
}

static void add_layout_rows(Grid *grid, const cJSON *result) {
    if (has(result, "size")) {
        grid_row(grid, "size",
                 scratch_format("%s, %s", counted(number_of(result, "size"), "byte"),
                                text_of(result, "tier")));
    }
    if (has(result, "max_locals")) {
        grid_row(grid, "room for",
                 scratch_format("%s and %s", counted(number_of(result, "max_locals"), "slot"),
                                counted(number_of(result, "max_stack"), "operand slot")));
    }
    const cJSON *pool = item_at(result, "constant_pool");
    if (pool) {
        grid_row(grid, "constant pool",
                 scratch_format("of %s, #1 to #%lld", text_of(pool, "class"),
                                number_of(pool, "count") - 1));
    }
}

void show_frame_info(Text *out, const cJSON *result) {
    const cJSON *frame = item_at(result, "frame");
    say(out, "Frame %s of %s, in thread %s: %s\n", text_of(frame, "index"),
        text_of(result, "depth"), thread_text(item_at(result, "thread")), place_text(out, frame));
    Grid grid = {.alignment = "ll"};
    grid_row(&grid, "method", text_of(result, "signature"));
    grid_row(&grid, "program counter",
             flag_of(frame, "native")
                 ? "none: the method is native"
                 : scratch_format("%s: %s", text_of(frame, "bci"),
                                  instruction_text(item_at(result, "instruction"))));
    add_layout_rows(&grid, result);
    grid_row(&grid, "returns to",
             has(result, "returns_to") ? place_text(out, item_at(result, "returns_to"))
                                       : "nothing: this is the outermost frame");
    const char *label = "monitors";
    JSON_EACH (monitor, item_at(result, "monitors")) {
        grid_row(&grid, label, text_of(monitor, "text"));
        label = "";
    }
    if (*label) {
        grid_row(&grid, label, "none");
    }
    grid_say(out, &grid, "  ");
}

void show_arguments(Text *out, const cJSON *result) {
    say_frame_variables(out, item_at(result, "variables"), "");
    say(out, "%s", has_items(result, "variables") ? "" : "No arguments.\n");
}

void show_locals(Text *out, const cJSON *result) {
    say_frame_variables(out, item_at(result, "variables"), "");
    say(out, "%s", has_items(result, "variables") ? "" : "No locals.\n");
}

const char *cell_text(const cJSON *cell) {
    return has(cell, "text") ? text_of(cell, "text")
                             : scratch_format("(%s)", text_of(cell, "type"));
}

void show_slots(Text *out, const cJSON *result) {
    Grid grid = {.alignment = "rlll"};
    grid_row(&grid, "Slot", "Name", "Type", "Value");
    JSON_EACH (slot, item_at(result, "slots")) {
        grid_row(&grid, text_of(slot, "slot"), paint(out, STYLE_NAME, text_of(slot, "name")),
                 text_of(slot, "type"), text_of(slot, "text"));
    }
    if (has_items(result, "slots")) {
        grid_say(out, &grid, "");
    } else {
        say(out, "No slots.\n");
    }
}

void show_operands(Text *out, const cJSON *result) {
    Grid grid = {.alignment = "llll"};
    int index = 0;
    JSON_EACH (operand, item_at(result, "operands")) {
        grid_row(&grid, paint(out, STYLE_NAME, scratch_format("$op%d", index++)),
                 text_of(operand, "type"), text_of(operand, "text"),
                 operand->next ? "" : paint(out, STYLE_FAINT, "<- top"));
    }
    grid_say(out, &grid, "");
    say(out, "%s", index ? "" : "The operand stack is empty.\n");
}

void show_scope(Text *out, const cJSON *result) {
    JSON_EACH (method, item_at(result, "methods")) {
        if (!has_items(method, "variables")) {
            say(out, "%s has no local variable table. \"info slots\" needs none.\n",
                text_of(method, "signature"));
            continue;
        }
        say(out, "Local variable table of %s",
            paint(out, STYLE_METHOD, text_of(method, "signature")));
        say(out, has(method, "bci") ? "; * is live at offset %s:\n" : "%s:\n",
            text_of(method, "bci"));
        Grid grid = {.alignment = "lrrrll"};
        grid_row(&grid, " ", "Start", "Length", "Slot", "Name", "Signature");
        JSON_EACH (row, item_at(method, "variables")) {
            grid_row(&grid, flag_of(row, "live") ? paint(out, STYLE_MARK, "*") : "",
                     text_of(row, "start"), text_of(row, "length"), text_of(row, "slot"),
                     paint(out, STYLE_NAME, text_of(row, "name")), text_of(row, "signature"));
        }
        grid_say(out, &grid, "");
    }
}

void show_jvms(Text *out, const cJSON *result) {
    Grid grid = {.alignment = "lrl"};
    grid_row(&grid, " ", "JVM", "Frame");
    JSON_EACH (jvm, item_at(result, "jvms")) {
        grid_row(&grid, flag_of(jvm, "selected") ? paint(out, STYLE_MARK, "*") : "",
                 text_of(jvm, "number"),
                 has(jvm, "frame") ? place_text(out, item_at(jvm, "frame")) : "");
    }
    grid_say(out, &grid, "");
}

void show_thread(Text *out, const cJSON *result) {
    say(out, "[Thread %s]\n", thread_text(item_at(result, "thread")));
    show_frame(out, result);
}

void show_thread_apply(Text *out, const cJSON *result) {
    Renderer *render = out->renderer_of(text_of(result, "command"));
    JSON_EACH (thread, item_at(result, "threads")) {
        say(out, "\nThread %s:\n", thread_text(thread));
        if (flag_of(thread, "ok")) {
            render(out, item_at(thread, "result"));
        } else {
            say(out, "%s\n", text_of(thread, "error"));
        }
    }
}
