/* The command interpreter: a session, a view of it, and what commands remember between them. */
#pragma once

#include "debugger/commands/command.h"
#include "debugger/control/session.h"
#include "debugger/views/view.h"

#define PROMPT "(vdb) "

enum { LONGEST_COMMAND = 1 << 20, DEEPEST_SCRIPT = 32 };

/* Where commands come from: a list of lines, or else `read`, which gives NULL at the end. */
typedef struct Input {
    WordList lines;
    size_t next;
    const char *file; /* that the lines came from, or NULL */
    const char *(*read)(void *context, const char *prompt);
    void *context;
    bool is_terminal;
    unsigned nesting;
} Input;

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
    bool quits;
    int quit_status; /* -1 unless `quit` gave one */

    VECTOR(Display) displays;
    int last_display;
    Snapshot before;
    struct {
        char *class;   /* NULL until something is listed after a stop */
        size_t source; /* which of the class's files */
        int32_t first;
        int32_t last;
    } listing;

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
