/* What the parts of the parser share. A `take_` function leaves the parser in an undefined place
   when it returns false, so it is given a copy. */
#pragma once

#include "debugger/expression/lexer.h"
#include "debugger/expression/parser.h"
#include "debugger/support/failure.h"

typedef struct Parser {
    const Token *next;
    int nesting;
    size_t closers_taken; /* of the next token, where >> or >>> ends several type arguments */
    bool in_label;        /* of a case, where `name ->` begins no lambda */
} Parser;

static inline bool is(const Token *token, const char *text) {
    return token->kind != TOKEN_STRING && same_text(token->text, text);
}

static inline bool accept(Parser *parser, const char *text) {
    bool found = is(parser->next, text);
    parser->next += found;
    return found;
}

/* ---- parser.c ---- */

_Noreturn void fail_expecting(const Parser *parser, const char *what);
void expect_token(Parser *parser, const char *text);
const Token *expect_name(Parser *parser);
void check_nesting(const char *at, int nesting);
Syntax *new_syntax(Operation operation, const Token *token);
/* Returns the parent. */
Syntax *syntax_adopt(Syntax *parent, Syntax *child);
/* Every recursion goes through this, which limits its depth. */
Syntax *parse_nested(Parser *parser, Syntax *(*parse)(Parser *));
Syntax *parse_assignment(Parser *parser);
/* Gives an INSTANCEOF its type and its binding. */
void parse_pattern(Parser *parser, Syntax *test);

/* ---- type_parser.c ---- */

bool take_type(Parser *parser, TypeName *type);
TypeName parse_type(Parser *parser);
/* Empty unless a < follows. */
TypeNameList parse_type_arguments(Parser *parser);
unsigned take_empty_brackets(Parser *parser);

/* ---- statement_parser.c ---- */

bool starts_lambda(const Parser *parser);
Syntax *parse_lambda(Parser *parser);
Syntax *parse_switch(Parser *parser, const Token *keyword);
