/* Reads a source as words and single symbols, passing over comments. */
#pragma once

#include "debugger/support/words.h"

typedef struct Scanner {
    WordList lines;
    size_t line; /* of the last token, counted from 1 */
    const char *next;
    bool follows_blank; /* whether anything lay between the last token and the one before it */
} Scanner;

static inline Scanner scanner_of(WordList lines) {
    return (Scanner){lines, .next = ""};
}

/* In scratch memory, and empty at the end. Every literal in quotes is given as "" or ' '. */
const char *scanner_next(Scanner *scanner);
