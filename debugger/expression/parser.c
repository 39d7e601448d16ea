/* Operators and primaries. */
#include "debugger/expression/grammar.h"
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

static Syntax *parse_unary(Parser *parser);
static Syntax *parse_choice(Parser *parser);

void fail_expecting(const Parser *parser, const char *what) {
    const Token *token = parser->next;
    fail_at(token->at, "Expected %s%s.", what,
            token->kind == TOKEN_END      ? " at the end"
            : token->kind == TOKEN_STRING ? " before the string"
                                          : scratch_format(" before \"%s\"", token->text));
}

void expect_token(Parser *parser, const char *text) {
    if (!accept(parser, text)) {
        fail_expecting(parser, scratch_format("\"%s\"", text));
    }
}

const Token *expect_name(Parser *parser) {
    if (parser->next->kind != TOKEN_WORD) {
        fail_expecting(parser, "a name");
    }
    return parser->next++;
}

void check_nesting(const char *at, int nesting) {
    if (nesting > DEEPEST_NESTING) {
        fail_at(at, "The expression is nested more than %d deep.", DEEPEST_NESTING);
    }
}

Syntax *parse_nested(Parser *parser, Syntax *(*parse)(Parser *)) {
    check_nesting(parser->next->at, ++parser->nesting);
    bool in_label = parser->in_label;
    parser->in_label &= parse == parse_unary || parse == parse_choice;
    Syntax *syntax = parse(parser);
    parser->in_label = in_label;
    parser->nesting--;
    return syntax;
}

Syntax *syntax_adopt(Syntax *parent, Syntax *child) {
    if (parent->children.count == EXPRESSION_MAX_CHILDREN) {
        fail_at(child->at, "A list has more than %d values.", EXPRESSION_MAX_CHILDREN);
    }
    SCRATCH_PUSH(&parent->children, child);
    parent->height = LARGER(parent->height, child->height + 1);
    check_nesting(parent->at, parent->height);
    return parent;
}

Syntax *new_syntax(Operation operation, const Token *token) {
    Syntax *syntax = SCRATCH_NEW(Syntax);
    *syntax = (Syntax){operation, token->at, token->text, .value = token->value};
    return syntax;
}

static Syntax *new_constant(const Token *token, Type type, uint64_t bits) {
    Syntax *constant = new_syntax(EXPR_CONSTANT, token);
    constant->value = host_value(type, bits);
    return constant;
}

static Syntax *parse_arguments(Parser *parser, Syntax *call) {
    expect_token(parser, "(");
    if (!accept(parser, ")")) {
        do {
            syntax_adopt(call, parse_nested(parser, parse_assignment));
        } while (accept(parser, ","));
        expect_token(parser, ")");
    }
    return call;
}

/* A nested list has no type of its own: it takes its parent's component type. */
static Syntax *parse_elements(Parser *parser) {
    Syntax *array = new_syntax(EXPR_ARRAY_OF, parser->next);
    expect_token(parser, "{");
    while (!is(parser->next, "}")) {
        syntax_adopt(
            array, parse_nested(parser, is(parser->next, "{") ? parse_elements : parse_assignment));
        if (!accept(parser, ",")) {
            break;
        }
    }
    expect_token(parser, "}");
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
            syntax_adopt(syntax, parse_nested(parser, parse_assignment));
            expect_token(parser, "]");
        }
        type.dimensions += take_empty_brackets(parser);
    } else {
        syntax = parse_arguments(parser, new_syntax(EXPR_NEW, keyword));
        if (is(parser->next, "{")) {
            fail_at(parser->next->at, "An anonymous class cannot be evaluated. A lambda can.");
        }
    }
    syntax->type = type;
    return syntax;
}

/* What follows the "::". */
static Syntax *parse_reference(Parser *parser) {
    TypeNameList type_arguments = parse_type_arguments(parser);
    Syntax *reference = new_syntax(EXPR_LAMBDA, expect_name(parser));
    reference->is_reference = true;
    reference->type_arguments = type_arguments;
    return reference;
}

/* int.class, or a reference such as int[]::new whose left side could be no expression. NULL for
   anything else. */
static Syntax *parse_after_type(Parser *parser) {
    Parser ahead = *parser;
    TypeName type;
    if (!take_type(&ahead, &type)) {
        return NULL;
    }
    Syntax *syntax = NULL;
    if ((type.dimensions || type.arguments.count) && accept(&ahead, "::")) {
        syntax = parse_reference(&ahead);
    } else if (accept(&ahead, ".") && accept(&ahead, "class")) {
        syntax = new_syntax(EXPR_CLASS, parser->next);
    }
    if (syntax) {
        syntax->type = type;
        *parser = ahead;
    }
    return syntax;
}

static Syntax *parse_word(Parser *parser) {
    Syntax *typed = parse_after_type(parser);
    if (typed) {
        return typed;
    }
    const Token *word = parser->next++;
    if (is(word, "switch") && is(parser->next, "(")) {
        return parse_switch(parser, word);
    }
    if (is(word, "true") || is(word, "false")) {
        return new_constant(word, TYPE_BOOLEAN, is(word, "true"));
    }
    if (is(word, "null")) {
        return new_constant(word, TYPE_REFERENCE, 0);
    }
    if (is(word, "this") && accept(parser, "@")) {
        Syntax *labelled = new_syntax(EXPR_FIELD, word);
        labelled->name = scratch_format("this@%s", expect_name(parser)->text);
        return labelled;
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
            fail_expecting(parser, "a value");
        }
        Syntax *inner = parse_nested(parser, parse_assignment);
        expect_token(parser, ")");
        return inner;
    }
}

static Syntax *new_increment(Operation operation, const Token *token, Syntax *variable) {
    Syntax *update = new_syntax(operation, token);
    update->value.bits = is(token, "++") ? EXPR_ADD : EXPR_SUBTRACT;
    return syntax_adopt(syntax_adopt(update, variable), new_constant(token, TYPE_INT, 1));
}

static Syntax *parse_member(Parser *parser, Syntax *owner) {
    TypeNameList type_arguments = parse_type_arguments(parser);
    const Token *name = expect_name(parser);
    if (is(name, "new") && parser->next->kind == TOKEN_WORD) {
        Syntax *creation = syntax_adopt(new_syntax(EXPR_NEW, name), owner);
        creation->has_outer = true;
        creation->type = parse_type(parser);
        return parse_arguments(parser, creation);
    }
    bool is_call = is(parser->next, "(");
    Syntax *member = syntax_adopt(new_syntax(is_call ? EXPR_CALL : EXPR_FIELD, name), owner);
    member->type_arguments = type_arguments;
    return is_call ? parse_arguments(parser, member) : member;
}

/* a[i], a[from:to] where either end may be left out, or a[x -> condition]. */
static Syntax *parse_subscript(Parser *parser, const Token *bracket, Syntax *container) {
    Syntax *syntax = syntax_adopt(new_syntax(EXPR_INDEX, bracket), container);
    Syntax *zero = new_constant(bracket, TYPE_INT, 0);
    Syntax *first = is(parser->next, ":") ? zero : parse_nested(parser, parse_assignment);
    syntax_adopt(syntax, first);
    if (accept(parser, ":")) {
        bool is_open = is(parser->next, "]");
        syntax->operation = EXPR_SLICE;
        syntax->value.bits = is_open ? SLICE_TO_END : SLICE_TO_INDEX;
        syntax_adopt(syntax, is_open ? zero : parse_nested(parser, parse_assignment));
    } else if (first->operation == EXPR_LAMBDA) {
        syntax->operation = EXPR_SEARCH;
    }
    expect_token(parser, "]");
    if (syntax->operation == EXPR_INDEX && accept(parser, "@")) { /* gdb's a[i]@count */
        syntax->operation = EXPR_SLICE;
        syntax->value.bits = SLICE_BY_COUNT;
        syntax_adopt(syntax, parse_nested(parser, parse_unary));
    }
    return syntax;
}

static Syntax *parse_postfix(Parser *parser) {
    Syntax *syntax = parse_primary(parser);
    for (;;) {
        const Token *token = parser->next;
        if (accept(parser, ".")) {
            syntax = parse_member(parser, syntax);
        } else if (accept(parser, "[")) {
            syntax = parse_subscript(parser, token, syntax);
        } else if (accept(parser, "::")) {
            syntax = syntax_adopt(parse_reference(parser), syntax);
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
    if (!parser->in_label && starts_lambda(parser)) {
        return parse_lambda(parser);
    }
    if (is(token, "-") && token[1].needs_minus) {
        parser->next++;
        return new_syntax(EXPR_CONSTANT, parser->next++);
    }
    if (accept(parser, "++") || accept(parser, "--")) {
        return new_increment(EXPR_UPDATE, token, parse_nested(parser, parse_unary));
    }
    for (Operation operation = EXPR_PLUS; operation <= EXPR_NOT; operation++) {
        if (accept(parser, operation_spelling(operation))) {
            return syntax_adopt(new_syntax(operation, token), parse_nested(parser, parse_unary));
        }
    }
    TypeName type;
    if (!take_cast(parser, &type)) {
        return parse_postfix(parser);
    }
    Syntax *cast = syntax_adopt(new_syntax(EXPR_CAST, token), parse_nested(parser, parse_unary));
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

static Syntax *parse_component(Parser *parser) {
    Syntax *component = new_syntax(EXPR_INSTANCEOF, parser->next);
    if (accept(parser, "_")) {
        return component;
    }
    parse_pattern(parser, component);
    if (!component->is_record_pattern && !*component->name) {
        fail_expecting(parser, "a name");
    }
    if (!component->is_record_pattern && same_text(component->type.name, "var")) {
        component->type = (TypeName){0};
    }
    return component;
}

/* The components are tested one after another, so each makes the tree higher. */
static void parse_components(Parser *parser, Syntax *test) {
    while (!accept(parser, ")")) {
        if (test->parameters.count) {
            expect_token(parser, ",");
        }
        Syntax *component = parse_nested(parser, parse_component);
        SCRATCH_PUSH(&test->parameters, component);
        test->height = LARGER(test->height, component->height) + 1;
        check_nesting(component->at, test->height);
    }
}

void parse_pattern(Parser *parser, Syntax *test) {
    accept(parser, "final");
    test->type = parse_type(parser);
    test->name = "";
    test->is_record_pattern = accept(parser, "(");
    if (test->is_record_pattern) {
        parse_components(parser, test);
    } else if (parser->next->kind == TOKEN_WORD && !is(parser->next, "instanceof")) {
        test->name = parser->next++->text;
    }
}

static Syntax *parse_binary(Parser *parser, int weakest) {
    Syntax *left = parse_unary(parser);
    for (Operation operation; precedences[operation = binary_operator(parser->next)] >= weakest;) {
        left = syntax_adopt(new_syntax(operation, parser->next++), left);
        if (operation == EXPR_INSTANCEOF) {
            parse_pattern(parser, left);
        } else {
            syntax_adopt(left, parse_binary(parser, precedences[operation] + 1));
        }
    }
    return left;
}

static Syntax *parse_choice(Parser *parser) {
    Syntax *condition = parse_binary(parser, 1);
    if (!is(parser->next, "?")) {
        return condition;
    }
    Syntax *choice = syntax_adopt(new_syntax(EXPR_CHOICE, parser->next++), condition);
    syntax_adopt(choice, parse_nested(parser, parse_assignment));
    expect_token(parser, ":");
    return syntax_adopt(choice, parse_nested(parser, parse_choice));
}

Syntax *parse_assignment(Parser *parser) {
    Syntax *left = parse_choice(parser);
    const Token *token = parser->next;
    Syntax *assignment = accept(parser, "=") ? new_syntax(EXPR_ASSIGN, token) : NULL;
    for (Operation operation = EXPR_MULTIPLY; !assignment && operation <= EXPR_OR; operation++) {
        if (accept(parser, scratch_format("%s=", operation_spelling(operation)))) {
            assignment = new_syntax(EXPR_UPDATE, token);
            assignment->value.bits = operation;
        }
    }
    return assignment ? syntax_adopt(syntax_adopt(assignment, left),
                                     parse_nested(parser, parse_assignment))
                      : left;
}

/* A statement pasted from the source keeps its semicolon. */
static Syntax *finish(Parser *parser, Syntax *syntax) {
    accept(parser, ";");
    if (parser->next->kind != TOKEN_END) {
        fail_expecting(parser, "an operator");
    }
    return syntax;
}

Syntax *parse_expression(const char *source) {
    Parser parser = {.next = tokenize(source)};
    return finish(&parser, parse_assignment(&parser));
}

Syntax *parse_format(const char *source) {
    Parser parser = {.next = tokenize(source)};
    if (parser.next->kind != TOKEN_STRING) {
        fail_expecting(&parser, "a format in double quotes");
    }
    Syntax *format = new_syntax(EXPR_FORMAT, parser.next++);
    while (accept(&parser, ",")) {
        syntax_adopt(format, parse_assignment(&parser));
    }
    return finish(&parser, format);
}

bool parse_type_name(const char *source, TypeName *type) {
    Parser parser = {.next = tokenize(source)};
    return take_type(&parser, type) && parser.next->kind == TOKEN_END;
}
