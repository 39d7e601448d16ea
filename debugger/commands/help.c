/* Help at the prompt and the reference page, both from the command table. */
#include <strings.h>

#include "debugger/commands/actions.h"

enum { REFERENCE_WIDTH = 100 };

static const char *or_empty(const char *text) {
    return text ? text : "";
}

static const char *aliases_text(const Command *command, const char *quote) {
    Buffer *text = scratch_buffer();
    int group_length = (int)(after_last(command->name, ' ') - command->name);
    WordList aliases = split_at(or_empty(command->aliases), ' ');
    VECTOR_EACH (alias, &aliases) {
        buffer_format(text, "%s%s%.*s%s%s", text->length ? ", " : "", quote, group_length,
                      command->name, *alias, quote);
    }
    return buffer_text(text);
}

static void describe_command(cJSON *into, const Command *command) {
    put_string(into, "name", command->name);
    put_string(into, "usage", command->usage);
    put_string(into, "summary", command->summary);
    put_string(into, "details", or_empty(command->details));
    put_string(into, "aliases", aliases_text(command, ""));
    cJSON *list = put_list(into, "examples");
    WordList examples = split_at(or_empty(command->examples), '\n');
    VECTOR_EACH (example, &examples) {
        append_text(list, *example);
    }
}

static void list_groups(cJSON *list) {
    for (const CommandGroup *const *group = command_groups; *group; group++) {
        cJSON *entry = append_object(list);
        put_string(entry, "name", (*group)->name);
        cJSON *names = put_list(entry, "commands");
        for (const Command *command = (*group)->commands; command->name; command++) {
            append_text(names, command->name);
        }
    }
}

static bool describe_group(cJSON *into, const char *name) {
    for (const CommandGroup *const *group = command_groups; *group; group++) {
        if (strcasecmp((*group)->name, name) == 0) {
            put_string(into, "introduction", (*group)->introduction);
            cJSON *list = put_list(into, "commands");
            for (const Command *command = (*group)->commands; command->name; command++) {
                describe_command(append_object(list), command);
            }
            return true;
        }
    }
    return false;
}

void do_help(UNUSED Shell *shell, const char *arguments, cJSON *result) {
    if (!*arguments) {
        list_groups(put_list(result, "groups"));
        return;
    }
    if (describe_group(result, arguments)) {
        return;
    }
    const char *rest = arguments;
    CommandList under = commands_under(command_take_word(&rest));
    const Command *command;
    if (TRY(command = command_take(&arguments))) {
        describe_command(result, command);
    } else if (*rest) {
        fail_again(last_failure());
    }
    cJSON *list = put_list(result, "commands");
    for (size_t i = 0; i < under.count && !*rest; i++) {
        describe_command(append_object(list), under.items[i]);
    }
}

static void write_paragraph(Buffer *out, const char *text) {
    buffer_format(out, "\n%s", wrapped(text, "", REFERENCE_WIDTH));
}

static void write_command(Buffer *out, const Command *command) {
    buffer_format(out, "\n### %s\n\n`%s%s%s`", command->name, command->name,
                  *command->usage ? " " : "", command->usage);
    buffer_format(out, "%s%s\n", command->aliases ? ", also " : "", aliases_text(command, "`"));
    write_paragraph(out, scratch_format("%s %s", command->summary, or_empty(command->details)));
    if (command->examples) {
        buffer_format(out, "\n```\n%s\n```\n", command->examples);
    }
    write_paragraph(out, scratch_format("JSON: %s", command->result));
}

void commands_write_reference(Buffer *out) {
    buffer_append_text(out, "# vdb commands\n");
    write_paragraph(
        out,
        "`vdb --reference` writes this page from the command table. Any unique prefix of a command "
        "will do. The words in capitals after \"JSON\" are the shapes that "
        "[scripting.md](scripting.md) defines.");
    for (const CommandGroup *const *group = command_groups; *group; group++) {
        buffer_format(out, "\n## %s\n", (*group)->name);
        write_paragraph(out, (*group)->introduction);
        for (const Command *command = (*group)->commands; command->name; command++) {
            write_command(out, command);
        }
    }
}
