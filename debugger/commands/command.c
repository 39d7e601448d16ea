#include "debugger/commands/command.h"

const CommandGroup *const command_groups[] = {
    &stop_commands, &run_commands,  &history_commands, &frame_commands,  &thread_commands,
    &code_commands, &data_commands, &heap_commands,    &script_commands, &shell_commands,
    NULL,
};

/* What people type out of jdb's and gdb's habits. */
static const char *const translations[][2] = {
    {"stop", "break"},
    {"pop", "restart-frame"},
    {"redefine", "reload"},
    {"eval", "print"},
    {"x", "print"},
    {"threadlocks", "info locks"},
    {"bytecodes", "disassemble"},
    {"monitor", "display"},
    {"registers", "context"},
};

CommandList commands_all(void) {
    CommandList all = {0};
    for (const CommandGroup *const *group = command_groups; *group; group++) {
        for (const Command *command = (*group)->commands; command->name; command++) {
            SCRATCH_PUSH(&all, command);
        }
    }
    return all;
}

CommandList commands_under(const char *word) {
    CommandList all = commands_all();
    CommandList under = {0};
    VECTOR_EACH (command, &all) {
        if (starts_with((*command)->name, word) && (*command)->name[strlen(word)] == ' ') {
            SCRATCH_PUSH(&under, *command);
        }
    }
    return under;
}

static const char *word_at(const char *cursor) {
    return scratch_copy(cursor,
                        strspn(cursor, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_"));
}

static const char *word_of(const Command *command, bool second) {
    return second ? after_last(command->name, ' ') : word_at(command->name);
}

static bool has_alias(const Command *command, const char *typed) {
    return command->aliases && words_contain(split_at(command->aliases, ' '), typed);
}

/* The whole words that `typed` may stand for, as the commands' first or second word. */
static WordList meanings(CommandList commands, const char *typed, bool second) {
    WordList words = {0};
    VECTOR_EACH (command, &commands) {
        const char *word = word_of(*command, second);
        bool is_last_word = second || !strchr((*command)->name, ' ');
        if (same_text(word, typed) || (is_last_word && has_alias(*command, typed))) {
            words.count = 0;
            SCRATCH_PUSH(&words, word);
            break;
        }
        if (*typed && starts_with(word, typed)) {
            SCRATCH_PUSH(&words, word);
        }
    }
    words_sort(&words);
    return words;
}

static const char *joined(WordList words) {
    Buffer *text = scratch_buffer();
    VECTOR_EACH (word, &words) {
        buffer_format(text, "%s%s", text->length ? ", " : "", *word);
    }
    return buffer_text(text);
}

/* The command that `typed` is another debugger's name for, or the second word of; or NULL. */
static const char *command_meant_by(const char *typed) {
    for (size_t i = 0; i < COUNT_OF(translations); i++) {
        if (same_text(typed, translations[i][0])) {
            return translations[i][1];
        }
    }
    CommandList all = commands_all();
    VECTOR_EACH (command, &all) {
        if (same_text(typed, word_of(*command, true))) {
            return (*command)->name;
        }
    }
    return NULL;
}

/* `group` is the first word, if the second is meant. */
static const char *take_meaning(const char **cursor, CommandList commands, const char *group) {
    const char *typed = word_at(*cursor);
    WordList words = meanings(commands, typed, group != NULL);
    if (words.count > 1) {
        fail_at(*cursor, "\"%s\" may mean %s.", typed, joined(words));
    }
    if (words.count == 1) {
        *cursor = skip_blanks(*cursor + strlen(typed));
        return words.items[0];
    }
    VECTOR_EACH (command, &commands) {
        SCRATCH_PUSH(&words, word_of(*command, group != NULL));
    }
    const char *meant = command_meant_by(typed);
    const char *hint =
        meant ? scratch_format(" Did you mean \"%s\"?", meant) : suggestion(typed, words);
    if (group && !*hint) {
        fail_at(*cursor, "\"%s\" takes one of: %s.", group, joined(words));
    }
    fail_at(*cursor, "There is no command \"%s%s%s\".%s", group ? group : "", group ? " " : "",
            *typed ? typed : *cursor, *hint ? hint : " Try \"help\".");
}

bool command_is_word(const char *word) {
    CommandList all = commands_all();
    VECTOR_EACH (command, &all) {
        if (same_text(word_of(*command, false), word) ||
            (!strchr((*command)->name, ' ') && has_alias(*command, word))) {
            return true;
        }
    }
    return same_text(word, "i");
}

const char *command_take_word(const char **cursor) {
    if (**cursor == '!' || **cursor == '|') {
        const char *word = **cursor == '!' ? "shell" : "pipe";
        *cursor = skip_blanks(*cursor + 1);
        return word;
    }
    /* "info" is no command by itself, so no row holds its alias. */
    if (take_keyword(cursor, "i")) {
        return "info";
    }
    return take_meaning(cursor, commands_all(), NULL);
}

static const Command *command_named(const char *name) {
    CommandList all = commands_all();
    VECTOR_EACH (command, &all) {
        if (same_text((*command)->name, name)) {
            return *command;
        }
    }
    return NULL;
}

/* "set context on" is a command of two words, and "set context = null" is an assignment. */
static bool continues_name(const Command *alone, CommandList under, const char *cursor) {
    if (!alone || under.count == 0 || !*cursor) {
        return !alone;
    }
    const char *typed = word_at(cursor);
    const char *after = cursor + strlen(typed);
    bool is_word = !*after || (*after == ' ' && !strchr("=+-*/|&^%<>", *skip_blanks(after)));
    return !*alone->usage || (is_word && meanings(under, typed, true).count > 0);
}

const Command *command_take(const char **cursor) {
    const char *first = command_take_word(cursor);
    const Command *alone = command_named(first);
    CommandList under = commands_under(first);
    if (!continues_name(alone, under, *cursor)) {
        return alone;
    }
    return command_named(scratch_format("%s %s", first, take_meaning(cursor, under, first)));
}
