#include "debugger/commands/script.h"

#include <ctype.h>

#include "debugger/commands/actions.h"
#include "debugger/support/interrupt.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

static bool opens_block(const char *line) {
    const Command *command;
    return TRY(command = command_take(&line)) && command->flags & OPENS_BLOCK;
}

/* How a line changes the number of open blocks. */
static int nesting_change(const char *line) {
    return same_text(line, "end") ? -1 : opens_block(line);
}

WordList script_read_block(Shell *shell) {
    WordList lines = {0};
    for (int open = 1;;) {
        const char *line = shell_read_line(shell, ">");
        interrupt_check();
        if (!line) {
            fail("The list of commands has no \"end\".");
        }
        if (*line && *line != '#') {
            open += nesting_change(line);
            if (open == 0) {
                return lines;
            }
            SCRATCH_PUSH(&lines, line);
        }
    }
}

void script_check_line(Shell *shell, const char *line) {
    if (!same_text(line, "else") && !same_text(line, "end")) {
        script_take_command(shell, &line);
    }
}

static void run_block(Shell *shell, WordList lines) {
    if (shell->open_blocks == DEEPEST_BLOCK) {
        fail("Blocks and calls of commands can be nested no more than %d deep.", DEEPEST_BLOCK);
    }
    shell->open_blocks++;
    bool succeeded = shell_execute_input(shell, &(Input){.lines = lines, .is_block = true}, true);
    shell->open_blocks--;
    shell_set_repeat(shell, NULL);
    if (!succeeded) {
        shell->failure_was_shown = true;
        fail("A command within it has failed.");
    }
}

/* As in gdb, a whole number holds unless it is zero. */
static bool holds(Shell *shell, const char *condition) {
    Scope scope = session_scope(&shell->session);
    Datum value = evaluate(&scope, condition).value;
    if (value.type == TYPE_REFERENCE && value.object &&
        same_text(object_class(scope.debuggee, value.object)->name, "java.lang.Boolean")) {
        value = object_read_named(scope.debuggee, value.object, "value");
    }
    if (value.type != TYPE_BOOLEAN && value.type != TYPE_INT && value.type != TYPE_LONG) {
        fail_at(condition, "A condition has to be a boolean or a whole number.");
    }
    return value.integer != 0;
}

/* The index of the block's own "else", or else its length. */
static size_t find_else(WordList lines) {
    int open = 0;
    for (size_t i = 0; i < lines.count; i++) {
        if (open == 0 && same_text(lines.items[i], "else")) {
            return i;
        }
        open += nesting_change(lines.items[i]);
    }
    return lines.count;
}

/* A block is read before anything can fail, or its lines would be run as the script's own. */
void do_if(Shell *shell, const char *arguments, cJSON *result) {
    WordList lines = script_read_block(shell);
    size_t middle = find_else(lines);
    bool held = holds(shell, arguments);
    put_flag(result, "held", held);
    if (held) {
        run_block(shell, (WordList){lines.items, middle});
    } else if (middle < lines.count) {
        run_block(shell, (WordList){lines.items + middle + 1, lines.count - middle - 1});
    }
}

static int64_t run_loop(Shell *shell, const char *condition, WordList lines) {
    int64_t turns = 0;
    for (bool goes_on = true; goes_on && !shell_is_cut_short(shell);) {
        ScratchScope scope = scratch_open();
        goes_on = holds(shell, condition);
        if (goes_on) {
            turns++;
            run_block(shell, lines);
            goes_on = shell->loop_jump != LOOP_BREAK;
            shell->loop_jump = LOOP_NO_JUMP;
        }
        scratch_close(scope);
    }
    return turns;
}

void do_while(Shell *shell, const char *arguments, cJSON *result) {
    WordList lines = script_read_block(shell);
    shell->open_loops++;
    bool finished = TRY(put_integer(result, "turns", run_loop(shell, arguments, lines)));
    shell->open_loops--;
    if (!finished) {
        fail_again(last_failure());
    }
    interrupt_check();
}

static void jump(Shell *shell, LoopJump where) {
    if (shell->open_loops == 0) {
        fail("This is not within a \"while\".");
    }
    shell->loop_jump = where;
}

void do_loop_break(Shell *shell, UNUSED const char *arguments, UNUSED cJSON *result) {
    jump(shell, LOOP_BREAK);
}

void do_loop_continue(Shell *shell, UNUSED const char *arguments, UNUSED cJSON *result) {
    jump(shell, LOOP_CONTINUE);
}

static const char *name_at(const char *cursor) {
    return scratch_copy(cursor, strspn(cursor, NAME_CHARACTERS));
}

static Definition *definition_named(const Shell *shell, const char *name) {
    VECTOR_EACH (definition, &shell->definitions) {
        if (same_text(definition->name, name)) {
            return definition;
        }
    }
    return NULL;
}

/* Blanks part them, except within quotes or brackets. They stay as they were typed. */
static WordList split_arguments(const char *cursor) {
    WordList arguments = {0};
    while (*cursor) {
        const char *end = find_unenclosed(cursor, " \t");
        SCRATCH_PUSH(&arguments, scratch_copy(cursor, end - cursor));
        cursor = skip_blanks(end);
    }
    return arguments;
}

/* An argument that was not given stays as $argN, since its line may never be reached. */
static const char *substituted(const char *line, WordList arguments) {
    Buffer *text = scratch_buffer();
    for (const char *mark; (mark = strstr(line, "$arg"));) {
        const char *suffix = mark + strlen("$arg");
        char *end = (char *)suffix + (*suffix == 'c');
        size_t index = isdigit((unsigned char)*suffix) ? strtoul(suffix, &end, 10) : SIZE_MAX;
        buffer_append(text, line, mark - line);
        if (*suffix == 'c' && !is_identifier_byte(*end)) {
            buffer_format(text, "%zu", arguments.count);
        } else if (index < arguments.count) {
            buffer_append_text(text, arguments.items[index]);
        } else {
            buffer_append(text, mark, end - mark);
        }
        line = end;
    }
    buffer_append_text(text, line);
    return buffer_text(text);
}

/* Its arguments begin with its own name. */
static void do_user_command(Shell *shell, const char *arguments, UNUSED cJSON *result) {
    const Definition *definition = definition_named(shell, name_at(arguments));
    WordList given = split_arguments(skip_blanks(arguments + strlen(definition->name)));
    WordList lines = {0};
    VECTOR_EACH (line, &definition->lines) {
        SCRATCH_PUSH(&lines, substituted(*line, given));
    }
    run_block(shell, lines);
}

const Command *script_take_command(const Shell *shell, const char **cursor) {
    static const Command user_command = {"", do_user_command, show_nothing, "[ARGUMENT...]",
                                         .flags = AWAITS};
    return definition_named(shell, name_at(*cursor)) ? &user_command : command_take(cursor);
}

static void check_name(const char *name) {
    if (!isalpha((unsigned char)*name) || !same_text(name_at(name), name)) {
        fail_at(name, "Expected a name of letters, digits, \"-\" and \"_\".");
    }
    if (command_is_word(name) || same_text(name, "end") || same_text(name, "else")) {
        fail_at(name, "\"%s\" is one of vdb's own commands.", name);
    }
}

void do_define(Shell *shell, const char *arguments, cJSON *result) {
    if (shell->input && shell->input->is_terminal) {
        check_name(arguments);
        session_notify(&shell->session, "Type one command on each line, and then \"end\".");
    }
    WordList lines = script_read_block(shell);
    check_name(arguments);
    Definition *definition = definition_named(shell, arguments);
    if (definition) {
        arena_release(&definition->arena);
    } else {
        VECTOR_PUSH(&shell->definitions, (Definition){0});
        definition = &VECTOR_LAST(&shell->definitions);
    }
    *definition = (Definition){0};
    definition->name = arena_text(&definition->arena, arguments);
    VECTOR_EACH (line, &lines) {
        VECTOR_PUSH_IN(&definition->arena, &definition->lines,
                       arena_text(&definition->arena, *line));
    }
    put_string(result, "name", arguments);
}

static void write_definition(Buffer *text, const Definition *definition) {
    buffer_format(text, "define %s\n", definition->name);
    int open = 1;
    VECTOR_EACH (line, &definition->lines) {
        bool closes = same_text(*line, "end") || same_text(*line, "else");
        buffer_format(text, "%*s%s\n", 2 * (open - closes), "", *line);
        open += nesting_change(*line);
    }
    buffer_append_text(text, "end\n");
}

void do_show_user(Shell *shell, const char *arguments, cJSON *result) {
    Buffer *text = scratch_buffer();
    VECTOR_EACH (definition, &shell->definitions) {
        if (!*arguments || same_text(definition->name, arguments)) {
            write_definition(text, definition);
        }
    }
    if (*arguments && text->length == 0) {
        fail_at(arguments, "No command of that name has been defined.");
    }
    put_string(result, "text", buffer_text(text));
}

void script_free_definitions(Shell *shell) {
    VECTOR_EACH (definition, &shell->definitions) {
        arena_release(&definition->arena);
    }
    VECTOR_FREE(&shell->definitions);
}
