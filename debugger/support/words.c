#include "debugger/support/words.h"

#include <ctype.h>
#include <errno.h>

enum { LONGEST_SUGGESTED = 64 };

static const char blanks[] = " \t";

bool is_identifier_byte(char byte) {
    return (unsigned char)byte >= 0x80 || isalnum((unsigned char)byte) || byte == '_' ||
           byte == '$';
}

const char *after_last(const char *text, char separator) {
    const char *last = strrchr(text, separator);
    return last ? last + 1 : text;
}

const char *skip_blanks(const char *text) {
    return text + strspn(text, blanks);
}

char *scratch_copy(const char *text, size_t length) {
    return arena_string(scratch(), text, length);
}

char *with_replaced(const char *text, char from, char to) {
    char *copy = scratch_text(text);
    for (char *found = strchr(copy, from); found; found = strchr(found + 1, from)) {
        *found = to;
    }
    return copy;
}

WordList split_at(const char *text, char separator) {
    WordList parts = {0};
    while (*text) {
        const char *end = strchrnul(text, separator);
        if (end > text) {
            SCRATCH_PUSH(&parts, scratch_copy(text, end - text));
        }
        text = end + (*end != '\0');
    }
    return parts;
}

bool words_contain(WordList words, const char *word) {
    VECTOR_EACH (candidate, &words) {
        if (same_text(*candidate, word)) {
            return true;
        }
    }
    return false;
}

static int compare_words(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void words_sort(WordList *words) {
    if (words->count == 0) {
        return;
    }
    qsort(words->items, words->count, sizeof *words->items, compare_words);
    size_t kept = 1;
    for (size_t i = 1; i < words->count; i++) {
        if (!same_text(words->items[i], words->items[kept - 1])) {
            words->items[kept++] = words->items[i];
        }
    }
    words->count = kept;
}

const char *take_word(const char **cursor) {
    size_t length = strcspn(*cursor, blanks);
    const char *word = scratch_copy(*cursor, length);
    *cursor = skip_blanks(*cursor + length);
    return word;
}

bool take_keyword(const char **cursor, const char *keyword) {
    if (!starts_with(*cursor, keyword) || !strchr(" \t(", (*cursor)[strlen(keyword)])) {
        return false;
    }
    *cursor = skip_blanks(*cursor + strlen(keyword));
    return true;
}

int64_t take_number(const char **cursor, const char *what, int64_t least, int64_t most) {
    char *end;
    errno = 0;
    long long number = strtoll(*cursor, &end, 10);
    if (end == *cursor || isalpha((unsigned char)*end)) {
        fail_at(*cursor, "Expected %s.", what);
    }
    if (errno || number < least || number > most) {
        fail_at(*cursor, "Expected %s, from %lld to %lld.", what, (long long)least,
                (long long)most);
    }
    *cursor = skip_blanks(end);
    return number;
}

static const char *take_home(const char *text, Buffer *out) {
    const char *home = getenv("HOME");
    if (!home || !starts_with(text, "~/")) {
        return text;
    }
    buffer_append_text(out, home);
    return text + 1;
}

const char *take_argument(const char **cursor) {
    Buffer *word = scratch_buffer();
    const char *opening = NULL;
    const char *next = take_home(*cursor, word);
    for (; *next && (opening || !strchr(blanks, *next)); next++) {
        if (opening ? *next == *opening : *next == '"' || *next == '\'') {
            opening = opening ? NULL : next;
        } else {
            next += *next == '\\' && next[1] && (!opening || *opening == '"');
            buffer_append_byte(word, *next);
        }
    }
    if (opening) {
        fail_at(opening, "This quote is never closed.");
    }
    *cursor = skip_blanks(next);
    return buffer_text(word);
}

const char *take_path(const char **cursor) {
    if (!**cursor) {
        fail_at(*cursor, "Expected a file's name.");
    }
    if (strpbrk(*cursor, "\"'\\")) {
        const char *path = take_argument(cursor);
        expect_end(*cursor);
        return path;
    }
    Buffer *path = scratch_buffer();
    buffer_append_text(path, take_home(*cursor, path));
    *cursor += strlen(*cursor);
    return buffer_text(path);
}

void expect_end(const char *cursor) {
    cursor = skip_blanks(cursor);
    if (*cursor) {
        fail_at(cursor, "Unexpected \"%s\".", cursor);
    }
}

/* Counts insertions, deletions, substitutions and swaps of neighbours, and ignores case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    uint8_t cost[LONGEST_SUGGESTED + 1][LONGEST_SUGGESTED + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            int best = SMALLER(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = SMALLER(best, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = SMALLER(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

const char *suggestion(const char *typed, WordList candidates) {
    size_t length = strlen(typed);
    size_t least = SMALLER((length + 3) / 4, 3) + (length > 1); /* one more than is tolerated */
    const char *closest = NULL;
    VECTOR_EACH (candidate, &candidates) {
        if (length > 2 && starts_with(*candidate, typed) && least > 0) {
            least = 0;
            closest = *candidate;
        }
        size_t other = strlen(*candidate);
        if (LARGER(length, other) > LONGEST_SUGGESTED ||
            LARGER(length, other) - SMALLER(length, other) >= least) {
            continue;
        }
        size_t distance = edit_distance(typed, length, *candidate, other);
        if (distance < least) {
            least = distance;
            closest = *candidate;
        }
    }
    return closest ? scratch_format(" Did you mean \"%s\"?", closest) : "";
}

void push_words(WordList *list, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        SCRATCH_PUSH(list, words[i]);
    }
}

const char *trimmed(const char *text) {
    text = skip_blanks(text);
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t\r\n", text[length - 1])) {
        length--;
    }
    return scratch_copy(text, length);
}

bool take_switch(const char *cursor) {
    if (*cursor && !same_text(cursor, "on") && !same_text(cursor, "off")) {
        fail_at(cursor, "Expected \"on\" or \"off\".");
    }
    return !same_text(cursor, "off");
}

const char *find_unenclosed(const char *text, const char *characters) {
    char quote = 0;
    for (int open = 0; *text && (quote || open > 0 || !strchr(characters, *text)); text++) {
        if (*text == '\\' && text[1]) {
            text++;
        } else if (quote) {
            quote = *text == quote ? 0 : quote;
        } else if (*text == '"' || *text == '\'') {
            quote = *text;
        } else {
            open += (strchr("([{", *text) != NULL) - (open > 0 && strchr(")]}", *text));
        }
    }
    return text;
}
