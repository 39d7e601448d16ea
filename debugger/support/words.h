/* Taking typed text apart. A cursor is a pointer into the line, so that errors can point there. */
#pragma once

#include <string.h>

#include "debugger/support/failure.h"
#include "debugger/support/scratch.h"

typedef VECTOR(const char *) WordList;

/* Whether it can be part of a Java name in UTF-8. */
bool is_identifier_byte(char byte);
/* What follows the last `separator`, or all of the text. */
const char *after_last(const char *text, char separator);
const char *skip_blanks(const char *text);
/* A copy without the blanks and line ends around it. */
const char *trimmed(const char *text);
/* The first of these characters that is outside Java's literals and brackets; or the text's end. */
const char *find_unenclosed(const char *text, const char *characters);
char *scratch_copy(const char *text, size_t length);
/* A copy with every `from` turned into `to`. */
char *with_replaced(const char *text, char from, char to);
WordList split_at(const char *text, char separator);
bool words_contain(WordList words, const char *word);
/* Sorts, and drops duplicates. */
void words_sort(WordList *words);

/* These advance the cursor past what they take and the blanks after it. */
const char *take_word(const char **cursor);
bool take_keyword(const char **cursor, const char *keyword);
/* Fails, naming `what`, unless a whole number in the range follows. */
int64_t take_number(const char **cursor, const char *what, int64_t least, int64_t most);
/* A word as a shell reads it, with quotes, backslashes and a leading ~, but no expansion. */
const char *take_argument(const char **cursor);
/* The rest of the line as a file's name: quoted, or bare with its blanks. */
const char *take_path(const char **cursor);
/* The rest of the line as "on" or "off"; nothing means on. */
bool take_switch(const char *cursor);
void expect_end(const char *cursor);

/* " Did you mean X?" for the candidate that is closest to `typed`, or "" if none is close. */
const char *suggestion(const char *typed, WordList candidates);

void push_words(WordList *list, const char *const *words, size_t count);
#define PUSH_WORDS(list, ...) \
    push_words(list, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))
