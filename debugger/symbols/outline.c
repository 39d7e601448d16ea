#include "debugger/symbols/outline.h"

#include "debugger/support/files.h"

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

static const char *next_token(const char *text) {
    for (;; text = token_end(text)) {
        text += strspn(text, " \t\r\n\f");
        if (!starts_with(text, "//") && !starts_with(text, "/*")) {
            return text;
        }
    }
}

/* Appends a dotted name as folders, each with a slash behind it. Returns the token that follows. */
static const char *append_folders(Buffer *folders, const char *token) {
    for (;; token = next_token(token + 1)) {
        token += *token == '`';
        const char *end = is_identifier_byte(*token) ? token_end(token) : token;
        buffer_format(folders, "%.*s/", (int)(end - token), token);
        token = next_token(end + (*end == '`'));
        if (*token != '.') {
            return token;
        }
    }
}

const char *outline_package_folder(const char *file, const char *text) {
    if (!words_contain(split_at("java kt kts scala groovy", ' '), after_last(file, '.'))) {
        return NULL;
    }
    Buffer *folders = scratch_buffer();
    text += starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    const char *token = next_token(starts_with(text, "#!") ? text + strcspn(text, "\n") : text);
    for (int depth = 0; *token && (depth > 0 || *token != '{');) {
        const char *end = token_end(token);
        depth += (*token == '(') - (*token == ')'); /* of an annotation */
        if (depth > 0 || !same_text(scratch_copy(token, end - token), "package")) {
            token = next_token(end);
            continue;
        }
        /* Scala may have several clauses, which add up; or blocks and objects, which branch. */
        bool is_object = take_keyword(&(const char *){next_token(end)}, "object");
        token = append_folders(folders, next_token(end));
        if (is_object || *token == '{' || *token == ':') {
            return NULL;
        }
    }
    return buffer_text(folders);
}

WordList outline_lambda_starts(const char *line) {
    WordList starts = {0};
    WordList open_parentheses = {0};
    const char *operand = line; /* the last token, or the parenthesis that it closes */
    bool is_in_label = false;   /* of a switch, which may end in an arrow too */
    for (const char *token = line; *token; token = token_end(token)) {
        const char *word = scratch_copy(token, token_end(token) - token);
        if (same_text(word, "case") || same_text(word, "default")) {
            is_in_label = true;
        } else if (is_in_label && (starts_with(token, "->") || strchr(":{", *token))) {
            is_in_label = false;
        } else if (starts_with(token, "->")) {
            SCRATCH_PUSH(&starts, operand);
        } else if (*token == '(') {
            SCRATCH_PUSH(&open_parentheses, token);
        } else if (*token == ')' && open_parentheses.count > 0) {
            operand = VECTOR_POP(&open_parentheses);
        } else if (token == skip_blanks(token)) {
            operand = token;
        }
    }
    return starts;
}
