/* Splits an expression into Java's tokens, plus #ID. Literals arrive with their values. */
#pragma once

#include "protocol/expression/host.h"

enum { LONGEST_EXPRESSION = 64 * 1024 };

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_WORD,   /* an identifier or a keyword */
    TOKEN_SYMBOL, /* an operator or a separator */
    TOKEN_NUMBER, /* a character literal too */
    TOKEN_STRING,
    TOKEN_OBJECT_ID,
} TokenKind;

typedef struct Token {
    TokenKind kind;
    const char *at;
    const char *text; /* as typed; for a string its content, in modified UTF-8 */
    HostValue value;
    bool needs_minus; /* 2147483648 and its long counterpart */
} Token;

/* In scratch memory, ending with TOKEN_END. */
const Token *tokenize(const char *source);
