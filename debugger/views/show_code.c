/* Renders source, bytecode, classes and values. */
#include "debugger/views/show.h"
#include "debugger/views/show_values.h"

enum { INSTRUCTION_WIDTH = 20 };

void say_source_line(Text *out, const cJSON *line) {
    if (line) {
        say(out, "%s\t%s\n", paint(out, STYLE_FAINT, text_of(line, "line")), text_of(line, "text"));
    }
}

void show_listing(Text *out, const cJSON *result) {
    JSON_EACH (line, item_at(result, "lines")) {
        const char *number = text_of(line, "line");
        say(out, "%s\t%s\n",
            flag_of(line, "current") ? paint(out, STYLE_MARK, scratch_format("%-4s=>", number))
                                     : paint(out, STYLE_FAINT, number),
            text_of(line, "text"));
    }
}

const char *instruction_text(const cJSON *instruction) {
    const char *text =
        scratch_format("%s%s%s", text_of(instruction, "mnemonic"),
                       has(instruction, "operands") ? " " : "", text_of(instruction, "operands"));
    return has(instruction, "comment") ? scratch_format("%s // %s", padded(text, INSTRUCTION_WIDTH),
                                                        text_of(instruction, "comment"))
                                       : text;
}

static void say_instructions(Text *out, const cJSON *method) {
    long long line = 0;
    JSON_EACH (instruction, item_at(method, "instructions")) {
        if (has(instruction, "source")) {
            say_source_line(out, item_at(instruction, "source"));
        } else if (has(instruction, "line") && number_of(instruction, "line") != line) {
            say(out, "%s\n",
                paint(out, STYLE_FAINT, scratch_format("line %s", text_of(instruction, "line"))));
        }
        line = number_of(instruction, "line");
        say(out, "%s%s%5s: %s\n",
            flag_of(instruction, "breakpoint") ? paint(out, STYLE_ERROR, "b") : " ",
            flag_of(instruction, "current") ? paint(out, STYLE_MARK, "=>") : "  ",
            text_of(instruction, "bci"), instruction_text(instruction));
        JSON_EACH (branch, item_at(instruction, "cases")) {
            say(out, "%21s: %s\n", has(branch, "key") ? text_of(branch, "key") : "default",
                text_of(branch, "target"));
        }
    }
}

static void say_handlers(Text *out, const cJSON *method) {
    if (!has_items(method, "handlers")) {
        return;
    }
    Grid grid = {.alignment = "rrrl"};
    grid_row(&grid, "From", "To", "Target", "Type");
    JSON_EACH (handler, item_at(method, "handlers")) {
        grid_row(&grid, text_of(handler, "start"), text_of(handler, "end"),
                 text_of(handler, "target"),
                 has(handler, "class") ? text_of(handler, "class") : "any");
    }
    say(out, "Exception table:\n");
    grid_say(out, &grid, "  ");
}

static void say_machine_code(Text *out, const cJSON *method) {
    Grid grid = {.alignment = "lll"};
    JSON_EACH (instruction, item_at(method, "machine_code")) {
        grid_row(&grid, text_of(instruction, "address"),
                 has(instruction, "bci") ? scratch_format("@%s", text_of(instruction, "bci")) : "",
                 text_of(instruction, "text"));
    }
    grid_say(out, &grid, "  ");
    say(out, "%s", grid.cells.count ? "" : "It is not compiled at present.\n");
}

void show_disassembly(Text *out, const cJSON *result) {
    JSON_EACH (method, item_at(result, "methods")) {
        say(out, "%s\n", paint(out, STYLE_METHOD, text_of(method, "signature")));
        if (has(method, "machine_code")) {
            say_machine_code(out, method);
        } else if (has(method, "max_stack")) {
            say(out, "max stack %s, max locals %s, %s\n", text_of(method, "max_stack"),
                text_of(method, "max_locals"), counted(number_of(method, "length"), "byte"));
        } else if (has_items(method, "instructions")) {
            say(out, "%s; the frame's size and the exception table need Vitro\n",
                counted(number_of(method, "length"), "byte"));
        } else {
            say(out, "It has no bytecode.\n");
        }
        say_instructions(out, method);
        say_handlers(out, method);
        say(out, "%s", method->next ? "\n" : "");
    }
}

void show_classes(Text *out, const cJSON *result) {
    JSON_EACH (class, item_at(result, "classes")) {
        say(out, "%s\n", text_of(class, "name"));
    }
    say(out, "%s %s.\n", counted(cJSON_GetArraySize(item_at(result, "classes")), "class"),
        flag_of(result, "loaded") ? "loaded" : "found; the program is not running");
}

static void say_section(Text *out, const char *title, const cJSON *items, const char *key) {
    say(out, "%s", items && items->child ? title : "");
    JSON_EACH (item, items) {
        say(out, "  %s\n", text_of(item, key));
    }
}

static void say_class_facts(Text *out, const cJSON *class) {
    static const char *const keys[] = {"state", "super", "source", "origin"};
    Grid grid = {.alignment = "ll"};
    if (has(class, "loader")) {
        grid_row(&grid, "loader",
                 has(item_at(class, "loader"), "id") ? text_of(item_at(class, "loader"), "text")
                                                     : "bootstrap");
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (*text_of(class, keys[i])) {
            grid_row(&grid, keys[i], text_of(class, keys[i]));
        }
    }
    JSON_EACH (interface, item_at(class, "interfaces")) {
        grid_row(&grid, "implements", text_of_item(interface));
    }
    if (has(class, "instance_size")) {
        grid_row(&grid, "instance size", counted(number_of(class, "instance_size"), "byte"));
    }
    grid_say(out, &grid, "  ");
}

void show_class(Text *out, const cJSON *result) {
    JSON_EACH (class, item_at(result, "classes")) {
        say(out, "%s%s %s\n", text_of(class, "modifiers"), text_of(class, "kind"),
            paint(out, STYLE_METHOD, text_of(class, "name")));
        say_class_facts(out, class);
        say(out, "%s", has_items(class, "statics") ? "Static fields:\n" : "");
        say_variables(out, item_at(class, "statics"), "  ");
        say_section(out, "Instance fields:\n", item_at(class, "fields"), "declaration");
        say_section(out, "Methods:\n", item_at(class, "methods"), "declaration");
        say(out, "%s", has_items(class, "vtable") ? "Virtual method table:\n" : "");
        JSON_EACH (entry, item_at(class, "vtable")) {
            say(out, "  %3s  %s\n", text_of(entry, "index"), text_of(entry, "signature"));
        }
        say(out, "%s", class->next ? "\n" : "");
    }
}

void show_constants(Text *out, const cJSON *result) {
    say(out, "Constant pool of %s, without its Utf8 and NameAndType entries%s:\n",
        text_of(result, "class"),
        flag_of(result, "knows_resolution") ? ""
                                            : "; what is resolved needs Vitro and a loaded class");
    Grid grid = {.alignment = "rlll"};
    JSON_EACH (constant, item_at(result, "constants")) {
        const char *tag = text_of(constant, "tag");
        if (same_text(tag, "Utf8") || same_text(tag, "NameAndType")) {
            continue;
        }
        const char *state = !has(constant, "resolved")      ? ""
                            : flag_of(constant, "resolved") ? "resolved"
                                                            : paint(out, STYLE_FAINT, "symbolic");
        const char *text = text_of(constant, "text");
        const char *target = text_of(constant, "target");
        grid_row(&grid, scratch_format("#%s", text_of(constant, "index")), tag, state,
                 *target && !same_text(target, text) ? scratch_format("%s -> %s", text, target)
                                                     : text);
    }
    grid_say(out, &grid, "  ");
}

/* A slice or a search has a line for each element. */
static void show_excerpt(Text *out, const cJSON *result) {
    JSON_EACH (child, item_at(result, "children")) {
        say_named_value(out, "", text_of(child, "name"), child);
    }
    if (!has_items(result, "children")) {
        say(out, "No elements.\n");
    } else if (has(result, "shown")) {
        say(out, "These are the first %s of %s.\n", text_of(result, "shown"),
            text_of(result, "count"));
    }
}

void show_value(Text *out, const cJSON *result) {
    if (has(result, "history")) {
        say_named_value(out, "", scratch_format("$%s", text_of(result, "history")), result);
    } else if (has(result, "count")) {
        show_excerpt(out, result);
    }
}

void show_type(Text *out, const cJSON *result) {
    say(out, "type = %s", text_of(result, "type"));
    if (has(result, "runtime_type") &&
        !same_text(text_of(result, "runtime_type"), text_of(result, "type"))) {
        say(out, " (at present a %s)", text_of(result, "runtime_type"));
    }
    say(out, "\n");
}

void show_displays(Text *out, const cJSON *result) {
    JSON_EACH (display, item_at(result, "displays")) {
        const char *number = scratch_format("%s: ", text_of(display, "number"));
        if (has(display, "text")) {
            say_named_value(out, number, text_of(display, "expression"), display);
        } else {
            say(out, "%s%s\n", number, paint(out, STYLE_NAME, text_of(display, "expression")));
        }
    }
}
