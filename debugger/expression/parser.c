#include "debugger/expression/parser.h"

#include <string.h>

#include "debugger/expression/lexer.h"
#include "debugger/support/failure.h"

/* Half of what the evaluator takes, because the compiler adds conversions and outer instances. */
enum { DEEPEST_NESTING = EXPRESSION_MAX_DEPTH / 2 };

static const uint8_t precedences[EXPR_OPERATION_COUNT] = {
    [EXPR_OR_ELSE] = 1,    [EXPR_AND_THEN] = 2,      [EXPR_OR] = 3,
    [EXPR_XOR] = 4,        [EXPR_AND] = 5,           [EXPR_EQUAL] = 6,
    [EXPR_NOT_EQUAL] = 6,  [EXPR_LESS] = 7,          [EXPR_LESS_EQUAL] = 7,
    [EXPR_GREATER] = 7,    [EXPR_GREATER_EQUAL] = 7, [EXPR_INSTANCEOF] = 7,
    [EXPR_SHIFT_LEFT] = 8, [EXPR_SHIFT_RIGHT] = 8,   [EXPR_SHIFT_UNSIGNED] = 8,
    [EXPR_ADD] = 9,        [EXPR_SUBTRACT] = 9,      [EXPR_MULTIPLY] = 10,
    [EXPR_DIVIDE] = 10,    [EXPR_REMAINDER] = 10,
};

typedef struct Parser {
    const Token *next;
    int nesting;
} Parser;

static Syntax *parse_assignment(Parser *parser);
static Syntax *parse_unary(Parser *parser);

Type primitive_named(const char *name) {
    for (Type type = TYPE_LONG; type >= TYPE_BOOLEAN; type--) {
        if (same_text(name, type_info[type].name)) {
            return type;
        }
    }
    return 0;
}

static bool is(const Token *token, const char *text) {
    return token->kind != TOKEN_STRING && same_text(token->text, text);
}

static bool accept(Parser *parser, const char *text) {
    bool found = is(parser->next, text);
    parser->next += found;
    return found;
}

static _Noreturn void expected(const Parser *parser, const char *what) {
    const Token *token = parser->next;
    if (is(token, "->") || is(token, "::")) {
        fail_at(token->at, "Lambdas and method references cannot be evaluated.");
    }
    fail_at(token->at, "Expected %s%s.", what,
            token->kind == TOKEN_END      ? " at the end"
            : token->kind == TOKEN_STRING ? " before the string"
                                          : scratch_format(" before \"%s\"", token->text));
}

static void expect(Parser *parser, const char *text) {
    if (!accept(parser, text)) {
        expected(parser, scratch_format("\"%s\"", text));
    }
}

static void check_nesting(const char *at, int nesting) {
    if (nesting > DEEPEST_NESTING) {
        fail_at(at, "The expression is nested more than %d deep.", DEEPEST_NESTING);
    }
}

static Syntax *nested(Parser *parser, Syntax *(*parse)(Parser *)) {
    check_nesting(parser->next->at, ++parser->nesting);
    Syntax *syntax = parse(parser);
    parser->nesting--;
    return syntax;
}

static Syntax *adopt(Syntax *parent, Syntax *child) {
    if (parent->children.count == EXPRESSION_MAX_CHILDREN) {
        fail_at(child->at, "A list has more than %d values.", EXPRESSION_MAX_CHILDREN);
    }
    SCRATCH_PUSH(&parent->children, child);
    parent->height = LARGER(parent->height, child->height + 1);
    check_nesting(parent->at, parent->height);
    return parent;
}

static Syntax *new_syntax(Operation operation, const Token *token) {
    Syntax *syntax = SCRATCH_NEW(Syntax);
    *syntax = (Syntax){operation, token->at, token->text, .value = token->value};
    return syntax;
}

static Syntax *new_constant(const Token *token, Type type, uint64_t bits) {
    Syntax *constant = new_syntax(EXPR_CONSTANT, token);
    constant->value = host_value(type, bits);
    return constant;
}

/* Type arguments are erased, so they are only skipped. */
static bool skip_type_arguments(Parser *parser) {
    int open = 0;
    do {
        const Token *token = parser->next;
        size_t length = strlen(token->text);
        if (token->kind == TOKEN_SYMBOL && strspn(token->text, ">") == length) {
            open -= (int)length;
        } else if (token->kind == TOKEN_SYMBOL && length == 1 && strchr("<,.?[]", *token->text)) {
            open += is(token, "<");
        } else if (token->kind != TOKEN_WORD) {
            return false;
        }
        parser->next++;
    } while (open > 0);
    return open == 0;
}

static unsigned take_empty_brackets(Parser *parser) {
    unsigned count = 0;
    for (; is(parser->next, "[") && is(parser->next + 1, "]"); count++) {
        parser->next += 2;
    }
    return count;
}

static bool take_type(Parser *parser, TypeName *type) {
    const Token *first = parser->next;
    if (first->kind != TOKEN_WORD) {
        return false;
    }
    Buffer *name = scratch_buffer();
    buffer_append_text(name, parser->next++->text);
    for (; is(parser->next, ".") && parser->next[1].kind == TOKEN_WORD &&
           !is(parser->next + 1, "class");
         parser->next += 2) {
        buffer_format(name, ".%s", parser->next[1].text);
    }
    Parser generic = *parser;
    if (is(parser->next, "<") && skip_type_arguments(&generic)) {
        *parser = generic;
    }
    *type = (TypeName){first->at, buffer_text(name), take_empty_brackets(parser)};
    return true;
}

static TypeName parse_type(Parser *parser) {
    TypeName type;
    if (!take_type(parser, &type)) {
        expected(parser, "a type");
    }
    return type;
}

static Syntax *parse_arguments(Parser *parser, Syntax *call) {
    expect(parser, "(");
    if (!accept(parser, ")")) {
        do {
            adopt(call, nested(parser, parse_assignment));
        } while (accept(parser, ","));
        expect(parser, ")");
    }
    return call;
}

/* A nested list has no type of its own: it takes its parent's component type. */
static Syntax *parse_elements(Parser *parser) {
    Syntax *array = new_syntax(EXPR_ARRAY_OF, parser->next);
    expect(parser, "{");
    while (!is(parser->next, "}")) {
        adopt(array, nested(parser, is(parser->next, "{") ? parse_elements : parse_assignment));
        if (!accept(parser, ",")) {
            break;
        }
    }
    expect(parser, "}");
    return array;
}

static Syntax *parse_new(Parser *parser, const Token *keyword) {
    TypeName type = parse_type(parser);
    Syntax *syntax;
    if (type.dimensions) {
        syntax = parse_elements(parser);
    } else if (is(parser->next, "[")) {
        syntax = new_syntax(EXPR_NEW_ARRAY, keyword);
        for (; is(parser->next, "[") && !is(parser->next + 1, "]"); type.dimensions++) {
            parser->next++;
            adopt(syntax, nested(parser, parse_assignment));
            expect(parser, "]");
        }
        type.dimensions += take_empty_brackets(parser);
    } else {
        syntax = parse_arguments(parser, new_syntax(EXPR_NEW, keyword));
    }
    syntax->type = type;
    return syntax;
}

static Syntax *parse_word(Parser *parser) {
    Parser literal = *parser;
    const Token *word = parser->next++;
    TypeName type;
    if (take_type(&literal, &type) && accept(&literal, ".") && accept(&literal, "class")) {
        *parser = literal;
        Syntax *class = new_syntax(EXPR_CLASS, word);
        class->type = type;
        return class;
    }
    if (is(word, "true") || is(word, "false")) {
        return new_constant(word, TYPE_BOOLEAN, is(word, "true"));
    }
    if (is(word, "null")) {
        return new_constant(word, TYPE_REFERENCE, 0);
    }
    if (is(word, "new")) {
        return parse_new(parser, word);
    }
    return is(parser->next, "(") ? parse_arguments(parser, new_syntax(EXPR_CALL_STATIC, word))
                                 : new_syntax(EXPR_FIELD, word);
}

static Syntax *parse_primary(Parser *parser) {
    const Token *token = parser->next;
    switch (token->kind) {
    case TOKEN_NUMBER:
        if (token->needs_minus) {
            fail_at(token->at, "%s is too large for its type.", token->text);
        }
        return new_syntax(EXPR_CONSTANT, parser->next++);
    case TOKEN_STRING:
        return new_syntax(EXPR_TEXT, parser->next++);
    case TOKEN_OBJECT_ID:
        return new_syntax(EXPR_OBJECT, parser->next++);
    case TOKEN_WORD:
        /* An object may be pasted as it was printed: Point#12. */
        if (token[1].kind == TOKEN_OBJECT_ID && token[1].at == token->at + strlen(token->text)) {
            parser->next++;
            return parse_primary(parser);
        }
        return parse_word(parser);
    default:
        if (!accept(parser, "(")) {
            expected(parser, "a value");
        }
        Syntax *inner = nested(parser, parse_assignment);
        expect(parser, ")");
        return inner;
    }
}

static Syntax *new_increment(Operation operation, const Token *token, Syntax *variable) {
    Syntax *update = new_syntax(operation, token);
    update->value.bits = is(token, "++") ? EXPR_ADD : EXPR_SUBTRACT;
    return adopt(adopt(update, variable), new_constant(token, TYPE_INT, 1));
}

static Syntax *parse_member(Parser *parser, Syntax *owner) {
    if (is(parser->next, "<") && !skip_type_arguments(parser)) {
        expected(parser, "\">\"");
    }
    if (parser->next->kind != TOKEN_WORD) {
        expected(parser, "a name");
    }
    const Token *name = parser->next++;
    return is(parser->next, "(")
               ? parse_arguments(parser, adopt(new_syntax(EXPR_CALL, name), owner))
               : adopt(new_syntax(EXPR_FIELD, name), owner);
}

static Syntax *parse_postfix(Parser *parser) {
    Syntax *syntax = parse_primary(parser);
    for (;;) {
        const Token *token = parser->next;
        if (accept(parser, ".")) {
            syntax = parse_member(parser, syntax);
        } else if (accept(parser, "[")) {
            syntax = adopt(new_syntax(EXPR_INDEX, token), syntax);
            adopt(syntax, nested(parser, parse_assignment));
            expect(parser, "]");
        } else if (accept(parser, "++") || accept(parser, "--")) {
            syntax = new_increment(EXPR_UPDATE_AFTER, token, syntax);
        } else {
            return syntax;
        }
    }
}

/* (a) - b is a subtraction, but (int) -b is a cast. */
static bool take_cast(Parser *parser, TypeName *type) {
    Parser cast = *parser;
    if (!accept(&cast, "(") || !take_type(&cast, type) || !accept(&cast, ")")) {
        return false;
    }
    const Token *after = cast.next;
    bool operand_follows = after->kind == TOKEN_SYMBOL
                               ? is(after, "(") || is(after, "!") || is(after, "~")
                               : after->kind != TOKEN_END && !is(after, "instanceof");
    if (!operand_follows && !primitive_named(type->name)) {
        return false;
    }
    *parser = cast;
    return true;
}

static Syntax *parse_unary(Parser *parser) {
    const Token *token = parser->next;
    if (is(token, "-") && token[1].needs_minus) {
        parser->next++;
        return new_syntax(EXPR_CONSTANT, parser->next++);
    }
    if (accept(parser, "++") || accept(parser, "--")) {
        return new_increment(EXPR_UPDATE, token, nested(parser, parse_unary));
    }
    for (Operation operation = EXPR_PLUS; operation <= EXPR_NOT; operation++) {
        if (accept(parser, operation_spelling(operation))) {
            return adopt(new_syntax(operation, token), nested(parser, parse_unary));
        }
    }
    TypeName type;
    if (!take_cast(parser, &type)) {
        return parse_postfix(parser);
    }
    Syntax *cast = adopt(new_syntax(EXPR_CAST, token), nested(parser, parse_unary));
    cast->type = type;
    return cast;
}

/* EXPR_CONSTANT, whose precedence is 0, if the token is no binary operator. */
static Operation binary_operator(const Token *token) {
    for (Operation operation = 0; operation < EXPR_OPERATION_COUNT; operation++) {
        if (precedences[operation] && is(token, operation_spelling(operation))) {
            return operation;
        }
    }
    return EXPR_CONSTANT;
}

static Syntax *parse_binary(Parser *parser, int weakest) {
    Syntax *left = parse_unary(parser);
    for (Operation operation; precedences[operation = binary_operator(parser->next)] >= weakest;) {
        left = adopt(new_syntax(operation, parser->next++), left);
        if (operation == EXPR_INSTANCEOF) {
            left->type = parse_type(parser);
        } else {
            adopt(left, parse_binary(parser, precedences[operation] + 1));
        }
    }
    return left;
}

static Syntax *parse_choice(Parser *parser) {
    Syntax *condition = parse_binary(parser, 1);
    if (!is(parser->next, "?")) {
        return condition;
    }
    Syntax *choice = adopt(new_syntax(EXPR_CHOICE, parser->next++), condition);
    adopt(choice, nested(parser, parse_assignment));
    expect(parser, ":");
    return adopt(choice, nested(parser, parse_choice));
}

static Syntax *parse_assignment(Parser *parser) {
    Syntax *left = parse_choice(parser);
    const Token *token = parser->next;
    Syntax *assignment = accept(parser, "=") ? new_syntax(EXPR_ASSIGN, token) : NULL;
    for (Operation operation = EXPR_MULTIPLY; !assignment && operation <= EXPR_OR; operation++) {
        if (accept(parser, scratch_format("%s=", operation_spelling(operation)))) {
            assignment = new_syntax(EXPR_UPDATE, token);
            assignment->value.bits = operation;
        }
    }
    return assignment ? adopt(adopt(assignment, left), nested(parser, parse_assignment)) : left;
}

/* A statement pasted from the source keeps its semicolon. */
static Syntax *finish(Parser *parser, Syntax *syntax) {
    accept(parser, ";");
    if (parser->next->kind != TOKEN_END) {
        expected(parser, "an operator");
    }
    return syntax;
}

Syntax *parse_expression(const char *source) {
    Parser parser = {tokenize(source), 0};
    return finish(&parser, parse_assignment(&parser));
}

Syntax *parse_format(const char *source) {
    Parser parser = {tokenize(source), 0};
    if (parser.next->kind != TOKEN_STRING) {
        expected(&parser, "a format in double quotes");
    }
    Syntax *format = new_syntax(EXPR_FORMAT, parser.next++);
    while (accept(&parser, ",")) {
        adopt(format, parse_assignment(&parser));
    }
    return finish(&parser, format);
}

bool parse_type_name(const char *source, TypeName *type) {
    Parser parser = {tokenize(source), 0};
    return take_type(&parser, type) && parser.next->kind == TOKEN_END;
}
