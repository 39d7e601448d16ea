#include "debugger/expression/lexer.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "debugger/support/words.h"
#include "protocol/support/unicode.h"

static const char decimal_digits[] = "0123456789";
static const char hex_digits[] = "0123456789abcdefABCDEF";

/* A symbol stands before any that is a prefix of it. */
static const char *const symbols[] = {
    ">>>=", "<<=", ">>=", ">>>", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
    "--",   "+=",  "-=",  "*=",  "/=", "%=", "&=", "|=", "^=", "->", "::", "+",  "-",
    "*",    "/",   "%",   "&",   "|",  "^",  "~",  "!",  "<",  ">",  "=",  "?",  ":",
    "(",    ")",   "[",   "]",   "{",  "}",  ",",  ".",  ";",  "@",
};

static bool is_one_of(char byte, const char *choices) {
    return byte && strchr(choices, byte);
}

static char *copy_text(const char *start, const char *end) {
    return arena_string(scratch(), start, (size_t)(end - start));
}

static char *without_underscores(const Token *token, const char *digits) {
    char *clean = scratch_text(token->text);
    char *out = clean;
    for (const char *next = token->text; *next; next++) {
        if (*next != '_') {
            *out++ = *next;
        } else if (!is_one_of(next[strspn(next, "_")], digits) ||
                   (next[-1] != '_' && !is_one_of(next[-1], digits))) {
            fail_at(token->at, "An underscore in a number must stand between digits.");
        }
    }
    *out = 0;
    return clean;
}

static void read_floating(Token *token, const char *text) {
    char *end;
    errno = 0;
    bool single = is_one_of(text[strlen(text) - 1], "fF");
    token->value = host_value(single ? TYPE_FLOAT : TYPE_DOUBLE, 0);
    double number = single ? (token->value.as_float = strtof(text, &end))
                           : (token->value.as_double = strtod(text, &end));
    if (end[is_one_of(*end, "fFdD")]) {
        fail_at(token->at, "%s is not a number.", token->text);
    }
    if (errno == ERANGE && (number == 0 || isinf(number))) {
        fail_at(token->at, "%s is out of range for a %s.", token->text,
                single ? "float" : "double");
    }
}

static void read_integer(Token *token, const char *text) {
    int base = *text != '0' ? 10 : is_one_of(text[1], "xX") ? 16 : is_one_of(text[1], "bB") ? 2 : 8;
    const char *digits = base == 2 ? text + 2 : text;
    char *end;
    errno = 0;
    uint64_t number = strtoull(digits, &end, base);
    bool is_long = is_one_of(*end, "lL");
    if (end == digits || end[is_long]) {
        fail_at(token->at, "%s is not a number.", token->text);
    }
    uint64_t sign_bit = (uint64_t)1 << (is_long ? 63 : 31);
    if (errno == ERANGE || number > (base == 10 ? sign_bit : sign_bit * 2 - 1)) {
        fail_at(token->at, "%s is too large for %s.", token->text,
                is_long ? "a long" : "an int; a long ends in L");
    }
    token->needs_minus = base == 10 && number == sign_bit;
    token->value =
        is_long ? host_value(TYPE_LONG, number) : host_value(TYPE_INT, (uint64_t)(int32_t)number);
}

static const char *scan_number(Token *token) {
    bool hex = token->at[0] == '0' && is_one_of(token->at[1], "xX");
    const char *end = token->at + 1;
    while (is_identifier_byte(*end) || *end == '.' ||
           (is_one_of(*end, "+-") && is_one_of(end[-1], hex ? "pP" : "eE"))) {
        end++;
    }
    token->kind = TOKEN_NUMBER;
    token->text = copy_text(token->at, end);
    const char *text = without_underscores(token, hex ? hex_digits : decimal_digits);
    if (strpbrk(text, hex ? "pP" : ".eEfFdD")) {
        read_floating(token, text);
    } else {
        read_integer(token, text);
    }
    return end;
}

/* `escape` is at the backslash. */
static const char *scan_escape(const char *escape, uint16_t *unit) {
    static const char letters[] = "btnfrs\"'\\";
    static const char meanings[] = "\b\t\n\f\r \"'\\";
    const char *next = escape + 1;
    if (is_one_of(*next, letters)) {
        *unit = (uint16_t)meanings[strchr(letters, *next) - letters];
        return next + 1;
    }
    bool unicode = *next == 'u';
    next += strspn(next, "u");
    size_t available = strspn(next, unicode ? hex_digits : "01234567");
    size_t count = SMALLER(available, unicode ? 4U : *next <= '3' ? 3U : 2U);
    if (count < (unicode ? 4 : 1)) {
        fail_at(escape, "That is not one of Java's escapes.");
    }
    *unit = (uint16_t)strtoul(copy_text(next, next + count), NULL, unicode ? 16 : 8);
    return next + count;
}

static const char *scan_quoted(Token *token) {
    const char stops[] = {*token->at, '\\', 0};
    VECTOR(uint16_t) units = {0};
    const char *next = token->at + 1;
    while (*next != *token->at) {
        if (!*next) {
            fail_at(token->at, "The closing %c is missing.", *token->at);
        }
        size_t length = strcspn(next, stops);
        uint16_t *run = SCRATCH_ARRAY(uint16_t, length + 1);
        size_t count = length ? utf8_decode(next, length, run) : 1;
        next = length ? next + length : scan_escape(next, run);
        for (size_t i = 0; i < count; i++) {
            SCRATCH_PUSH(&units, run[i]);
        }
    }
    if (*token->at == '"') {
        Buffer *content = scratch_buffer();
        utf8_encode(content, units.items, units.count, UTF8_MODIFIED);
        *token = (Token){TOKEN_STRING, token->at, .text = buffer_text(content)};
    } else if (units.count == 1) {
        *token = (Token){TOKEN_NUMBER, token->at, copy_text(token->at, next + 1),
                         .value = host_value(TYPE_CHAR, units.items[0])};
    } else {
        fail_at(token->at, "Single quotes hold one char; a String takes double quotes.");
    }
    return next + 1;
}

static const char *scan_object_id(Token *token) {
    char *end;
    errno = 0;
    uint64_t id = strtoull(token->at + 1, &end, 10);
    if (!is_one_of(token->at[1], decimal_digits) || errno) {
        fail_at(token->at, "An object's id must follow #, as in #12.");
    }
    *token = (Token){TOKEN_OBJECT_ID, token->at, copy_text(token->at, end),
                     .value = host_value(TYPE_LONG, id)};
    return end;
}

static const char *scan_token(Token *token) {
    const char *at = token->at;
    if (is_one_of(at[*at == '.'], decimal_digits)) {
        return scan_number(token);
    }
    if (is_one_of(*at, "\"'")) {
        return scan_quoted(token);
    }
    if (*at == '#') {
        return scan_object_id(token);
    }
    const char *end = at;
    while (is_identifier_byte(*end)) {
        end++;
    }
    token->kind = end > at ? TOKEN_WORD : TOKEN_SYMBOL;
    for (size_t i = 0; end == at && i < COUNT_OF(symbols); i++) {
        end += starts_with(at, symbols[i]) ? strlen(symbols[i]) : 0;
    }
    if (end == at) {
        fail_at(at, "That character has no meaning in an expression.");
    }
    token->text = copy_text(at, end);
    return end;
}

const Token *tokenize(const char *source) {
    if (strnlen(source, LONGEST_EXPRESSION + 1) > LONGEST_EXPRESSION) {
        fail("The expression is longer than %d bytes.", LONGEST_EXPRESSION);
    }
    VECTOR(Token) tokens = {0};
    const char *next = source;
    while (*(next += strspn(next, " \t\r\n\f"))) {
        Token token = {.at = next};
        next = scan_token(&token);
        SCRATCH_PUSH(&tokens, token);
    }
    SCRATCH_PUSH(&tokens, (Token){TOKEN_END, next, .text = ""});
    return tokens.items;
}
