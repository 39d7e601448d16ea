#include "debugger/symbols/outline.h"

static const char *behind(const char *text, const char *closer, bool has_escapes) {
    while (*text && !starts_with(text, closer)) {
        text += 1 + (has_escapes && *text == '\\' && text[1]);
    }
    return *text ? text + strlen(closer) : text;
}

/* A comment and a literal are one token each. */
static const char *token_end(const char *text) {
    if (starts_with(text, "//")) {
        return text + strcspn(text, "\r\n");
    }
    if (starts_with(text, "/*")) {
        return behind(text + 2, "*/", false);
    }
    if (starts_with(text, "\"\"\"")) {
        return behind(text + 3, "\"\"\"", true);
    }
    if (*text == '"' || *text == '\'') {
        return behind(text + 1, *text == '"' ? "\"" : "'", true);
    }
    const char *end = text + 1;
    while (is_identifier_byte(*text) && is_identifier_byte(*end)) {
        end++;
    }
    return end;
}

/* Takes a word that stands outside all brackets. `previous` is the one before it. */
static void note_word(TopLevelType *type, const char *previous, const char *word) {
    type->is_public |= same_text(word, "public");
    if (!type->name && words_contain(split_at("class interface enum record", ' '), previous)) {
        type->name = word;
    }
}

Outline outline_of(const char *text) {
    Outline outline = {0};
    TopLevelType type = {0};
    const char *previous = "";
    int depth = 0;
    for (const char *token = text, *end; *token; token = end) {
        end = token_end(token);
        depth += (*token == '{' || *token == '(') - (*token == '}' || *token == ')');
        if (depth == 0 && is_identifier_byte(*token)) {
            const char *word = scratch_copy(token, end - token);
            note_word(&type, previous, word);
            previous = word;
        } else if (depth == 0 && (*token == '}' || *token == ';')) {
            type.end = end - text;
            if (*token == '}' && type.name) {
                SCRATCH_PUSH(&outline, type);
            }
            type = (TopLevelType){.start = type.end};
            previous = "";
        } else if (*token == '.') {
            previous = "";
        }
    }
    return outline;
}
