/* The statements in the block of a lambda or a switch, and the scope of the variables that an
   expression declares (JLS 6.3). */
#include "debugger/expression/compiler.h"

static const Binding *bring_into_scope(Compiler *compiler, Binding binding) {
    binding.next = compiler->bindings;
    compiler->bindings = arena_copy(scratch(), &binding, sizeof binding);
    return compiler->bindings;
}

const Binding *declare_binding(Compiler *compiler, const char *name, SourceType *type) {
    if (compiler->binding_count == EXPRESSION_MAX_BINDINGS - 1) {
        fail("The expression declares too many variables.");
    }
    return bring_into_scope(compiler, (Binding){name, type, .number = compiler->binding_count++});
}

Expression *read_binding(const Compiler *compiler, const Syntax *syntax, const Binding *binding) {
    Expression *node = new_node(compiler, syntax, EXPR_BINDING, binding->type, binding->name);
    node->number = binding->number;
    node_of(node)->is_generic = true;
    return node;
}

void assume_outcome(Compiler *compiler, Expression *condition, bool outcome) {
    if (condition->operation == EXPR_NOT) {
        assume_outcome(compiler, condition->children[0], !outcome);
    } else if (condition->operation == (outcome ? EXPR_AND_THEN : EXPR_OR_ELSE)) {
        assume_outcome(compiler, condition->children[0], outcome);
        assume_outcome(compiler, condition->children[1], outcome);
    } else if (outcome && node_of(condition)->pattern) {
        bring_into_scope(compiler, *node_of(condition)->pattern);
    }
}

bool can_complete(const Syntax *statement) {
    SyntaxList children = statement->children;
    switch (statement->operation) {
    case EXPR_YIELD:
    case EXPR_THROW:
        return false;
    case EXPR_IF:
        return children.count < 3 || can_complete(children.items[1]) ||
               can_complete(children.items[2]);
    case EXPR_STATEMENTS:
        return children.count == 0 || can_complete(VECTOR_LAST(&children));
    default:
        return true;
    }
}

Expression *new_yield(Compiler *compiler, const Syntax *syntax, Expression *value) {
    expect_value(value);
    Expression *yield = with_child(new_node(compiler, syntax, EXPR_YIELD, NULL, ""), value);
    SCRATCH_PUSH(compiler->results, &yield->children[0]);
    return yield;
}

Expression *new_failure(Compiler *compiler, const Syntax *syntax, const char *reason) {
    Expression *null = new_value(compiler, syntax, host_value(TYPE_REFERENCE, 0));
    return with_child(new_node(compiler, syntax, EXPR_THROW, NULL, reason), null);
}

Expression *new_null_check(Compiler *compiler, Expression *value, const char *reason) {
    const Syntax *syntax = node_of(value)->syntax;
    Expression *is_null = new_node(compiler, syntax, EXPR_EQUAL, type_primitive(TYPE_BOOLEAN), "");
    with_child(with_child(is_null, value),
               new_value(compiler, syntax, host_value(TYPE_REFERENCE, 0)));
    Expression *check = with_child(new_node(compiler, syntax, EXPR_IF, NULL, ""), is_null);
    return with_child(check, new_failure(compiler, syntax, reason));
}

Expression *in_sequence(const Compiler *compiler, Expression *first, Expression *second) {
    const Syntax *syntax = node_of(second)->syntax;
    Expression *block = new_node(compiler, syntax, EXPR_BLOCK, node_of(second)->type, second->name);
    Expression *yield = with_child(new_node(compiler, syntax, EXPR_YIELD, NULL, ""), second);
    return with_child(with_child(block, first), yield);
}

static Expression *compile_yield(Compiler *compiler, const Syntax *syntax) {
    if (!same_text(syntax->name, compiler->result_keyword)) {
        fail_at(syntax->at, "A value is given with \"%s\" here.", compiler->result_keyword);
    }
    return syntax->children.count
               ? new_yield(compiler, syntax, compile_open(compiler, syntax->children.items[0]))
               : new_node(compiler, syntax, EXPR_YIELD, NULL, "");
}

static Expression *compile_declaration(Compiler *compiler, const Syntax *syntax) {
    SourceType *type = syntax->type.name ? compile_type(compiler, &syntax->type) : NULL;
    Expression *value = compile_for(compiler, syntax->children.items[0], type);
    expect_value(value);
    value = type ? cast_to(compiler, syntax, value, type) : value;
    Expression *node = new_node(compiler, syntax, EXPR_BIND, type_of(value), syntax->name);
    node->number = declare_binding(compiler, syntax->name, type_of(value))->number;
    return with_child(node, value);
}

/* After `if (!(x instanceof T t)) return;`, t stays in scope. */
static Expression *compile_if(Compiler *compiler, const Syntax *syntax) {
    Expression *condition = compile_as(compiler, syntax->children.items[0], TYPE_BOOLEAN);
    Expression *node = with_child(new_node(compiler, syntax, EXPR_IF, NULL, ""), condition);
    const Binding *outside = compiler->bindings;
    bool completes[] = {true, true};
    for (size_t i = 1; i < syntax->children.count; i++) {
        assume_outcome(compiler, condition, i == 1);
        with_child(node, compile_statement(compiler, syntax->children.items[i]));
        completes[i - 1] = can_complete(syntax->children.items[i]);
        compiler->bindings = outside;
    }
    if (completes[0] != completes[1]) {
        assume_outcome(compiler, condition, completes[0]);
    }
    return node;
}

static Expression *compile_statements(Compiler *compiler, const Syntax *syntax) {
    Expression *node = new_node(compiler, syntax, EXPR_STATEMENTS, NULL, "");
    const Binding *outside = compiler->bindings;
    VECTOR_EACH (statement, &syntax->children) {
        with_child(node, compile_statement(compiler, *statement));
    }
    compiler->bindings = outside;
    return node;
}

Expression *compile_statement(Compiler *compiler, const Syntax *syntax) {
    switch (syntax->operation) {
    case EXPR_STATEMENTS:
        return compile_statements(compiler, syntax);
    case EXPR_IF:
        return compile_if(compiler, syntax);
    case EXPR_BIND:
        return compile_declaration(compiler, syntax);
    case EXPR_YIELD:
        return compile_yield(compiler, syntax);
    case EXPR_THROW:
        return with_child(new_node(compiler, syntax, EXPR_THROW, NULL, ""),
                          compile_value(compiler, syntax->children.items[0]));
    default:
        return compile(compiler, syntax);
    }
}
