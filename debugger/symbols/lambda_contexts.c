#include "debugger/symbols/lambda_contexts.h"

#include "debugger/symbols/scanner.h"

typedef struct SourceToken {
    const char *text;
    int32_t line;
    bool follows_blank;
} SourceToken;

/* An empty token stands at each end, and stops every walk. */
static const SourceToken *tokens_of(const SourceFile *file) {
    VECTOR(SourceToken) tokens = {0};
    Scanner scanner = scanner_of(file->lines);
    SCRATCH_PUSH(&tokens, (SourceToken){.text = ""});
    do {
        const char *text = scanner_next(&scanner);
        SCRATCH_PUSH(&tokens, (SourceToken){text, (int32_t)scanner.line, scanner.follows_blank});
    } while (*VECTOR_LAST(&tokens).text);
    return tokens.items;
}

static bool is_among(const SourceToken *token, const char *symbols) {
    return *token->text && strchr(symbols, *token->text);
}

static bool is_word(const SourceToken *token) {
    return is_identifier_byte(*token->text);
}

/* From `token` on in the direction `step`, the first of the `ends` that lies in no inner brackets,
   or else the bracket around it. */
static const SourceToken *seek(const SourceToken *token, int step, const char *ends) {
    for (int depth = 0; *token->text && (depth > 0 || !is_among(token, ends)); token += step) {
        depth += step * (is_among(token, "([{") - is_among(token, ")]}"));
        if (depth < 0) {
            break;
        }
    }
    return token;
}

/* Likewise backwards, where the commas among type arguments do not count. */
static const SourceToken *before_type(const SourceToken *token) {
    for (int depth = 0; *token->text && !is_among(token, depth > 0 ? ";{}()" : ";{}(),"); token--) {
        depth += is_among(token, ">") - is_among(token, "<");
    }
    return token;
}

static void append_tokens(Buffer *out, const SourceToken *first, const SourceToken *end) {
    for (; first < end; first++) {
        buffer_format(out, "%s%s", first->follows_blank ? " " : "", first->text);
    }
}

/* NULL if no type stands before the name. */
static const char *type_before(const SourceToken *name) {
    const SourceToken *first = before_type(name - 1) + 1;
    static const char *const modifiers[] = {"final", "static", "private", "protected", "public"};
    while (words_contain((WordList){(const char **)modifiers, .count = COUNT_OF(modifiers)},
                         first->text)) {
        first++;
    }
    Buffer *type = scratch_buffer();
    append_tokens(type, first, name);
    return type->length && !same_text(first->text, "var") ? buffer_text(type) : NULL;
}

static bool begins_statement(const SourceToken *token) {
    static const char *const keywords[] = {"if",    "while", "for",    "switch", "return", "else",
                                           "throw", "yield", "assert", "do",     "case",   "try"};
    return words_contain((WordList){(const char **)keywords, .count = COUNT_OF(keywords)},
                         token->text);
}

/* Where the chain of names, calls and indexes that ends at `last` begins. */
static const SourceToken *chain_start(const SourceToken *last) {
    for (const SourceToken *token = last;; token--) {
        if (is_among(token, ")]")) {
            token = seek(token - 1, -1, "");
        } else if (is_among(token, ">") && is_among(token + 1, "(") == !is_word(token + 1) &&
                   !is_among(token - 1, "-")) {
            token = seek(token, -1, "<"); /* new Box<>(...), or List.<T>of(...) */
        } else if (!is_among(token, ".\"") && (!is_word(token) || begins_statement(token))) {
            return token + 1;
        }
        if (!*token->text) {
            return token + 1;
        }
    }
}

static LambdaContext context_of(const SourceToken *first, const SourceToken *name,
                                const SourceToken *body, const SourceToken *after) {
    LambdaContext context = {.written = first == name ? NULL : type_before(name)};
    const SourceToken *end = after;
    while (is_among(first - 1, "(,")) {
        const SourceToken *opener = seek(first - 1, -1, "");
        if (!is_among(opener, "(") || begins_statement(opener - 1)) {
            break;
        }
        first = chain_start(opener - 1);
        end = seek(opener + 1, 1, "");
        end += *end->text != 0;
    }
    context.is_returned = same_text(first[-1].text, "return");
    context.target = is_among(first - 1, "=") && is_word(first - 2) ? type_before(first - 2) : NULL;
    Buffer *text = scratch_buffer();
    append_tokens(text, first, name + 1);
    size_t offset = text->length - strlen(name->text);
    append_tokens(text, name + 1, body);
    buffer_append_text(text, " { throw null; }");
    append_tokens(text, after, end);
    context.expression = buffer_text(text);
    context.parameter = context.expression + offset;
    return context;
}

LambdaContexts source_lambda_contexts(const SourceFile *file, const char *name, int32_t line) {
    LambdaContexts contexts = {0};
    for (const SourceToken *arrow = tokens_of(file) + 1; *arrow->text && arrow->line <= line;
         arrow++) {
        if (!is_among(arrow, "-") || !is_among(arrow + 1, ">") || !*arrow[-1].text) {
            continue;
        }
        const SourceToken *first = is_among(arrow - 1, ")") ? seek(arrow - 2, -1, "") : arrow - 1;
        const SourceToken *parameter = arrow - 1;
        while (parameter > first && !same_text(parameter->text, name)) {
            parameter--;
        }
        if (same_text(parameter->text, name) && *first->text) {
            const SourceToken *after = seek(arrow + 2, 1, ",;");
            if (after[-1].line >= line) {
                SCRATCH_PUSH(&contexts, context_of(first, parameter, arrow + 2, after));
            }
        }
    }
    return contexts;
}
