/* The command interpreter: a session, a view of it, and what commands remember between them. */
#pragma once

#include "debugger/commands/command.h"
#include "debugger/control/session.h"
#include "debugger/views/view.h"

#define PROMPT "(vdb) "

enum { LONGEST_COMMAND = 1 << 20, DEEPEST_SCRIPT = 32, DEEPEST_BLOCK = 256 };

/* Where commands come from: a list of lines, or else `read`, which gives NULL at the end. */
typedef struct Input {
    WordList lines;
    size_t next;
    const char *file; /* that the lines came from, or NULL */
    const char *(*read)(void *context, const char *prompt);
    void *context;
    bool is_terminal;
    bool is_block;    /* its lines have been echoed already */
    unsigned nesting; /* of scripts */
} Input;

/* A command that `define` has made. */
typedef struct Definition {
    Arena arena;
    const char *name;
    WordList lines;
} Definition;

typedef enum LoopJump { LOOP_NO_JUMP, LOOP_BREAK, LOOP_CONTINUE } LoopJump;

typedef struct Display {
    int number;
    char *expression;
    ValueStyle style;
} Display;

/* The innermost frame as it was before the program last ran, for telling what has changed. */
typedef struct Snapshot {
    Arena arena;
    ObjectHandle thread; /* zero if there is none */
    uint32_t depth;
    CodeLocation location;
    CellList slots;
    CellList operands;
} Snapshot;

struct Shell {
    Session session;
    View view;
    Input *input;
    char *repeat;            /* what an empty line means, or NULL */
    VECTOR(char *) upcoming; /* the commands of the breakpoints that have just been hit */
    unsigned long resumptions;
    bool runs_upcoming; /* until `resumptions` is no longer `upcoming_began_at` */
    unsigned long upcoming_began_at;
    bool failure_was_shown; /* the present failure only passes on that of an inner command */
    bool quits;
    int quit_status; /* -1 unless `quit` gave one */

    VECTOR(Definition) definitions;
    unsigned open_blocks;
    unsigned open_loops;
    LoopJump loop_jump; /* that is under way */

    cJSON *last_stop;        /* or NULL */
    bool has_news;           /* that stop came in the background, and has not been reported */
    bool attends_background; /* the present commands are those of such a stop */

    VECTOR(Display) displays;
    int last_display;
    Snapshot before;
    struct {
        char *class;   /* NULL until something is listed after a stop */
        size_t source; /* which of the class's files */
        int32_t first;
        int32_t last;
    } listing;

    bool runs_in_reverse;
    bool shows_context;
    bool folds_recursion;
    size_t element_limit;
};

void shell_init(Shell *shell, bool json, bool interactive);
void shell_free(Shell *shell);

/* Runs a command, shows its result, and then runs the commands of any breakpoint that it hit. */
bool shell_execute(Shell *shell, const char *line, const char *origin);
/* Runs commands until the input ends, or, if `stops_at_failure`, one fails. False if any did. */
bool shell_execute_input(Shell *shell, Input *input, bool stops_at_failure);
bool shell_execute_file(Shell *shell, const char *path);
/* For a file that has been read. Its content is cut into lines in place. */
bool shell_execute_script(Shell *shell, const char *path, char *content);
/* Runs the commands of the breakpoints that have been hit, and of any that they hit in turn. */
bool shell_execute_upcoming(Shell *shell);
/* Whether the rest of the present input is to be passed over. */
bool shell_is_cut_short(const Shell *shell);
/* The next line of the present input, trimmed; NULL at its end. */
const char *shell_read_line(Shell *shell, const char *prompt);
/* Asks only at a terminal; scripts mean what they say. */
bool shell_confirm(Shell *shell, const char *question);
void shell_set_repeat(Shell *shell, const char *line);
/* The next `list` is around the selected frame. */
void shell_forget_listing(Shell *shell);
void shell_set_upcoming(Shell *shell, WordList commands);
/* Reports where every thread stands. */
void shell_report_timeout(Shell *shell);
