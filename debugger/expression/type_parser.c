/* The names of types, with their type arguments. */
#include "debugger/expression/grammar.h"

Type primitive_named(const char *name) {
    for (Type type = TYPE_LONG; type >= TYPE_BOOLEAN; type--) {
        if (same_text(name, type_info[type].name)) {
            return type;
        }
    }
    return 0;
}

unsigned take_empty_brackets(Parser *parser) {
    unsigned count = 0;
    for (; is(parser->next, "[") && is(parser->next + 1, "]"); count++) {
        parser->next += 2;
    }
    return count;
}

static bool take_closer(Parser *parser) {
    const Token *token = parser->next;
    size_t length = strlen(token->text);
    if (token->kind != TOKEN_SYMBOL || strspn(token->text, ">") != length) {
        return false;
    }
    if (++parser->closers_taken == length) {
        parser->closers_taken = 0;
        parser->next++;
    }
    return true;
}

static bool take_any_type(Parser *parser, TypeName *type);

static bool take_argument(Parser *parser, TypeName *argument) {
    *argument = (TypeName){.at = parser->next->at, .wildcard = WILDCARD_EXTENDS};
    if (!accept(parser, "?")) {
        return take_any_type(parser, argument);
    }
    Wildcard wildcard = accept(parser, "extends") ? WILDCARD_EXTENDS
                        : accept(parser, "super") ? WILDCARD_SUPER
                                                  : WILDCARD_NONE;
    if (wildcard && !take_any_type(parser, argument)) {
        return false;
    }
    argument->wildcard = wildcard ? wildcard : WILDCARD_EXTENDS;
    return true;
}

/* The < has been taken. */
static bool take_arguments(Parser *parser, TypeNameList *arguments) {
    check_nesting(parser->next->at, ++parser->nesting);
    do {
        TypeName argument;
        if (!take_argument(parser, &argument)) {
            return false;
        }
        SCRATCH_PUSH(arguments, argument);
    } while (!parser->closers_taken && accept(parser, ","));
    parser->nesting--;
    return take_closer(parser);
}

static bool take_any_type(Parser *parser, TypeName *type) {
    *type = (TypeName){.at = parser->next->at, .name = parser->next->text};
    if (parser->next->kind != TOKEN_WORD) {
        return false;
    }
    Buffer *name = scratch_buffer();
    buffer_append_text(name, parser->next++->text);
    for (; is(parser->next, ".") && parser->next[1].kind == TOKEN_WORD &&
           !is(parser->next + 1, "class");
         parser->next += 2) {
        buffer_format(name, ".%s", parser->next[1].text);
    }
    type->name = buffer_text(name);
    Parser generic = *parser;
    TypeNameList arguments = {0};
    if (accept(&generic, "<") && (accept(&generic, ">") || take_arguments(&generic, &arguments))) {
        *parser = generic;
        type->arguments = arguments;
        type->is_diamond = arguments.count == 0;
    }
    type->dimensions = take_empty_brackets(parser);
    return true;
}

bool take_type(Parser *parser, TypeName *type) {
    return take_any_type(parser, type) && !parser->closers_taken;
}

TypeName parse_type(Parser *parser) {
    TypeName type;
    if (!take_type(parser, &type)) {
        fail_expecting(parser, "a type");
    }
    return type;
}

TypeNameList parse_type_arguments(Parser *parser) {
    TypeNameList arguments = {0};
    if (accept(parser, "<") && (!take_arguments(parser, &arguments) || parser->closers_taken)) {
        fail_expecting(parser, "\">\"");
    }
    return arguments;
}
