/* Lambdas and switch expressions, and the statements in their blocks. */
#include "debugger/expression/grammar.h"

static Syntax *parse_statement(Parser *parser);

static Syntax *parse_block(Parser *parser) {
    Syntax *block = new_syntax(EXPR_STATEMENTS, parser->next);
    expect_token(parser, "{");
    while (!accept(parser, "}")) {
        if (parser->next->kind == TOKEN_END) {
            fail_expecting(parser, "\"}\"");
        }
        syntax_adopt(block, parse_nested(parser, parse_statement));
    }
    return block;
}

static Syntax *parse_parenthesized(Parser *parser) {
    expect_token(parser, "(");
    Syntax *inner = parse_nested(parser, parse_assignment);
    expect_token(parser, ")");
    return inner;
}

static Syntax *parse_if(Parser *parser, const Token *keyword) {
    Syntax *syntax = syntax_adopt(new_syntax(EXPR_IF, keyword), parse_parenthesized(parser));
    syntax_adopt(syntax, parse_nested(parser, parse_statement));
    return accept(parser, "else") ? syntax_adopt(syntax, parse_nested(parser, parse_statement))
                                  : syntax;
}

/* A type and a name, as a BIND with no child; NULL for anything else. `var` leaves the type out. */
static Syntax *take_declaration(Parser *parser) {
    Parser ahead = *parser;
    TypeName type;
    accept(&ahead, "final");
    if (is(ahead.next, "new") || !take_type(&ahead, &type) || ahead.next->kind != TOKEN_WORD ||
        is(ahead.next, "instanceof")) {
        return NULL;
    }
    Syntax *declaration = new_syntax(EXPR_BIND, ahead.next++);
    declaration->type = same_text(type.name, "var") ? (TypeName){0} : type;
    *parser = ahead;
    return declaration;
}

static Syntax *parse_simple_statement(Parser *parser) {
    const Token *first = parser->next;
    if (accept(parser, "return") || accept(parser, "yield") || accept(parser, "throw")) {
        Syntax *syntax = new_syntax(is(first, "throw") ? EXPR_THROW : EXPR_YIELD, first);
        bool is_bare = is(first, "return") && is(parser->next, ";");
        return is_bare ? syntax : syntax_adopt(syntax, parse_nested(parser, parse_assignment));
    }
    Syntax *declaration = take_declaration(parser);
    if (declaration) {
        expect_token(parser, "=");
        return syntax_adopt(declaration, parse_nested(parser, parse_assignment));
    }
    return parse_assignment(parser);
}

static Syntax *parse_statement(Parser *parser) {
    static const char *const refused[] = {"for", "while", "do", "try", "break", "synchronized"};
    const Token *first = parser->next;
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        if (is(first, refused[i])) {
            fail_at(first->at, "A \"%s\" statement cannot be evaluated.", first->text);
        }
    }
    if (is(first, "{")) {
        return parse_block(parser);
    }
    if (accept(parser, "if")) {
        return parse_if(parser, first);
    }
    Syntax *statement =
        is(first, ";") ? new_syntax(EXPR_STATEMENTS, first) : parse_simple_statement(parser);
    expect_token(parser, ";");
    return statement;
}

/* A parameter list holds no parentheses. */
bool starts_lambda(const Parser *parser) {
    const Token *token = parser->next;
    if (is(token, "(")) {
        do {
            token++;
        } while (token->kind != TOKEN_END && !is(token, "(") && !is(token, ")"));
        return is(token, ")") && is(token + 1, "->");
    }
    return token->kind == TOKEN_WORD && is(token + 1, "->");
}

static void parse_parameters(Parser *parser, SyntaxList *parameters) {
    bool is_list = accept(parser, "(");
    if (is_list && accept(parser, ")")) {
        return;
    }
    do {
        if (parameters->count == EXPRESSION_MAX_CHILDREN / 2) {
            fail_at(parser->next->at, "The lambda has too many parameters.");
        }
        Syntax *typed = take_declaration(parser);
        SCRATCH_PUSH(parameters, typed ? typed : new_syntax(EXPR_BIND, expect_name(parser)));
    } while (is_list && accept(parser, ","));
    if (is_list) {
        expect_token(parser, ")");
    }
}

Syntax *parse_lambda(Parser *parser) {
    Syntax *lambda = new_syntax(EXPR_LAMBDA, parser->next);
    parse_parameters(parser, &lambda->parameters);
    expect_token(parser, "->");
    return syntax_adopt(
        lambda, parse_nested(parser, is(parser->next, "{") ? parse_block : parse_assignment));
}

static bool starts_pattern(const Parser *parser) {
    Parser ahead = *parser;
    TypeName type;
    return take_declaration(&ahead) || (take_type(&ahead, &type) && is(ahead.next, "("));
}

static Syntax *parse_label(Parser *parser) {
    parser->in_label = true;
    Syntax *label;
    if (starts_pattern(parser)) {
        label = new_syntax(EXPR_INSTANCEOF, parser->next);
        parse_pattern(parser, label);
        if (accept(parser, "when")) {
            syntax_adopt(label, parse_assignment(parser));
        }
    } else {
        label = parse_assignment(parser);
    }
    parser->in_label = false;
    return label;
}

/* After an arrow, an expression stands for a statement that yields it. */
static Syntax *parse_rule(Parser *parser) {
    if (is(parser->next, "{") || is(parser->next, "throw")) {
        return parse_statement(parser);
    }
    Syntax *yield = new_syntax(EXPR_YIELD, parser->next);
    yield->name = "yield";
    syntax_adopt(yield, parse_nested(parser, parse_assignment));
    if (!is(parser->next, "}")) {
        expect_token(parser, ";");
    }
    return yield;
}

static Syntax *parse_case(Parser *parser) {
    Syntax *group = new_syntax(EXPR_STATEMENTS, parser->next);
    if (!is(parser->next, "default") && !accept(parser, "case")) {
        fail_expecting(parser, "\"case\", \"default\" or \"}\"");
    }
    do {
        SCRATCH_PUSH(&group->parameters, parse_nested(parser, parse_label));
    } while (accept(parser, ","));
    if (accept(parser, "->")) {
        group->name = "->";
        return syntax_adopt(group, parse_nested(parser, parse_rule));
    }
    expect_token(parser, ":");
    while (!is(parser->next, "case") && !is(parser->next, "default") && !is(parser->next, "}")) {
        syntax_adopt(group, parse_nested(parser, parse_statement));
    }
    return group;
}

Syntax *parse_switch(Parser *parser, const Token *keyword) {
    Syntax *syntax = syntax_adopt(new_syntax(EXPR_SWITCH, keyword), parse_parenthesized(parser));
    expect_token(parser, "{");
    while (!accept(parser, "}")) {
        syntax_adopt(syntax, parse_nested(parser, parse_case));
    }
    return syntax;
}
