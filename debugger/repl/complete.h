/* What Tab offers. */
#pragma once

#include "debugger/commands/shell.h"

typedef struct Completions {
    size_t start; /* where, in the line, the text that they replace begins */
    WordList words;
    bool end_word; /* a blank should follow the only one */
} Completions;

/* `line` ends at the cursor. This runs none of the program's code, and never fails. */
Completions complete(Shell *shell, const char *line);
