/* The command table. Dispatch, help, completion and the reference page all come from its rows.
   An action only computes a result; a view shows it. */
#pragma once

#include "debugger/support/result.h"
#include "debugger/views/show.h"

typedef struct Shell Shell;

typedef void CommandAction(Shell *shell, const char *arguments, cJSON *result);

typedef enum Completion {
    COMPLETE_NOTHING,
    COMPLETE_LOCATION,
    COMPLETE_CLASS,
    COMPLETE_EXPRESSION,
    COMPLETE_FILE,
    COMPLETE_COMMAND,
    COMPLETE_SPACE,
    COMPLETE_SWITCH,
    COMPLETE_DIRECTION,
    COMPLETE_TIME,
} Completion;

enum CommandFlags {
    REPEATS = 1, /* an empty line at the prompt runs it again */
    RESUMES = 2,
    ENDS_PROGRAM = 4, /* or may do so, or leaves it for another */
    OPENS_BLOCK = 8,  /* lines follow it, up to "end" */
    AWAITS = 16, /* it looks after a program in the background, and after the news of its stop */
};

typedef struct Command {
    const char *name; /* one word or two */
    CommandAction *run;
    Renderer *show;
    const char *usage;
    const char *summary;
    const char *result;  /* what the JSON holds */
    const char *aliases; /* for the name's last word, with blanks between them */
    const char *details;
    const char *examples; /* one on each line */
    Completion completion;
    unsigned flags;
} Command;

typedef struct CommandGroup {
    const char *name;
    const char *introduction;
    const Command *commands; /* a row without a name ends them */
} CommandGroup;

typedef VECTOR(const Command *) CommandList;

extern const CommandGroup stop_commands, run_commands, history_commands, frame_commands,
    thread_commands, code_commands, data_commands, heap_commands, script_commands, shell_commands;
/* NULL ends the list. */
extern const CommandGroup *const command_groups[];

CommandList commands_all(void);
/* The commands of two words whose first is this. */
CommandList commands_under(const char *word);
/* Takes a command's name, an alias or a unique prefix. */
const Command *command_take(const char **cursor);
/* Takes only the first word, and returns it in full. */
const char *command_take_word(const char **cursor);
/* Whether it is the whole first word of a command, or an alias. */
bool command_is_word(const char *word);
/* The reference page, in Markdown. */
void commands_write_reference(Buffer *out);
