/* Types Java's operators, casts and assignments, and folds those on constants. */
#include "debugger/expression/compiler.h"
#include "debugger/values/reader.h"
#include "protocol/expression/arithmetic.h"
#include "protocol/expression/lookup.h"

static Type erased_type(const Expression *node) {
    return type_of_letter(*node->declared);
}

static bool is_string(const Expression *node) {
    return same_text(node->declared, STRING_DESCRIPTOR);
}

/* Whether the value may yet turn out to be a box or a String. */
static bool may_be_scalar(const Expression *node) {
    static const char *const open[] = {"",
                                       OBJECT_DESCRIPTOR,
                                       "Ljava/lang/Number;",
                                       "Ljava/lang/Comparable;",
                                       "Ljava/lang/CharSequence;",
                                       "Ljava/io/Serializable;"};
    return words_contain((WordList){(const char **)open, .count = COUNT_OF(open)}, node->declared);
}

static bool is_constant(const Expression *node) {
    return node->operation == EXPR_CONSTANT && is_primitive(erased_type(node));
}

bool is_constant_within(const Expression *node, Type type) {
    return is_constant(node) && arithmetic_fits(host_value(erased_type(node), node->number), type);
}

/* Java's typing of ?: depends on which operands are constants. */
Expression *folded(const Compiler *compiler, Expression *node) {
    for (size_t i = 0; i < node->child_count; i++) {
        if (!is_constant(node->children[i])) {
            return node;
        }
    }
    HostValue value;
    Evaluation *evaluation = evaluation_begin(&reader_host, compiler->lookups->context, NULL);
    return is_primitive(erased_type(node)) && expression_evaluate(evaluation, node, &value)
               ? new_value(compiler, node_of(node)->syntax, value)
               : node;
}

Expression *compile_as(Compiler *compiler, const Syntax *syntax, Type type) {
    Expression *node = compile_value(compiler, syntax);
    if (!may_be_scalar(node) && !arithmetic_widens(unboxed_type(node->declared), type)) {
        fail_at(syntax->at, "Expected %s, but this is of type %s.",
                type == TYPE_INT ? "an int" : "a boolean", type_name(node->declared));
    }
    return node;
}

static SourceType *unary_type(const Syntax *syntax, const Expression *operand) {
    if (may_be_scalar(operand)) {
        return syntax->operation == EXPR_NOT ? type_primitive(TYPE_BOOLEAN) : type_unknown();
    }
    Type type = arithmetic_unary_type(syntax->operation, unboxed_type(operand->declared));
    if (!type) {
        fail_at(syntax->at, "The operator %s does not apply to %s.", syntax->name,
                type_name(operand->declared));
    }
    return type_primitive(type);
}

static SourceType *binary_type(const Syntax *syntax, Operation operation, const Expression *left,
                               const Expression *right) {
    bool equality = operation == EXPR_EQUAL || operation == EXPR_NOT_EQUAL;
    if (operation == EXPR_ADD && (is_string(left) || is_string(right))) {
        return type_from_descriptor(STRING_DESCRIPTOR, NULL);
    }
    if (may_be_scalar(left) || may_be_scalar(right) ||
        (equality && erased_type(left) == TYPE_REFERENCE && erased_type(right) == TYPE_REFERENCE)) {
        return operation >= EXPR_LESS ? type_primitive(TYPE_BOOLEAN) : type_unknown();
    }
    Type type = arithmetic_binary_type(operation, unboxed_type(left->declared),
                                       unboxed_type(right->declared));
    if (!type) {
        fail_at(syntax->at, "The operator %s does not apply to %s and %s.", syntax->name,
                type_name(left->declared), type_name(right->declared));
    }
    return type_primitive(type);
}

Expression *cast_to(Compiler *compiler, const Syntax *syntax, Expression *operand,
                    SourceType *type) {
    Type from = erased_type(operand);
    Type to = type_as_primitive(type);
    if (to && !may_be_scalar(operand) &&
        !(from == TYPE_REFERENCE ? arithmetic_widens(unboxed_type(operand->declared), to)
                                 : is_numeric(from) == is_numeric(to))) {
        fail_at(syntax->at, "%s cannot be cast to %s.", type_name(operand->declared),
                type_name(type_erasure(type)));
    }
    Expression *cast = new_node(compiler, syntax, EXPR_CAST, type, "");
    cast->class = type_erasure(type);
    return folded(compiler, with_child(cast, operand));
}

Expression *cast_to_type_argument(Compiler *compiler, Expression *value, SourceType *type) {
    type = type_resolved(type);
    if (type->kind != KIND_CLASS && type->kind != KIND_ARRAY) {
        return value;
    }
    const Syntax *syntax = node_of(value)->syntax;
    Type narrow = unboxed_type(type_erasure(type));
    if (narrow && is_constant_within(value, narrow)) {
        value = cast_to(compiler, syntax, value, type_primitive(narrow));
    }
    return cast_to(compiler, syntax, value, type);
}

/* A cast gives a type to a lambda, but takes no part in inference. */
static Expression *compile_cast(Compiler *compiler, const Syntax *syntax) {
    SourceType *type = compile_type(compiler, &syntax->type);
    const Syntax *operand = syntax->children.items[0];
    Expression *value =
        compile_for(compiler, operand, operand->operation == EXPR_LAMBDA ? type : NULL);
    expect_value(value);
    return cast_to(compiler, syntax, value, type);
}

static Expression *compile_assignment(Compiler *compiler, const Syntax *syntax) {
    const Syntax *left = syntax->children.items[0];
    Expression *target = left->operation == EXPR_FIELD ? compile_variable(compiler, left)
                                                       : compile_value(compiler, left);
    Operation kind = target->operation;
    if (kind == EXPR_BINDING) {
        fail_at(syntax->at, "%s is declared in the expression, and cannot be assigned.",
                left->name);
    }
    if (kind != EXPR_SLOT && kind != EXPR_OPERAND && kind != EXPR_VARIABLE && kind != EXPR_STATIC &&
        kind != EXPR_FIELD && kind != EXPR_INDEX) {
        fail_at(syntax->at, "Only a variable, a field or an array element can be assigned.");
    }
    if (kind == EXPR_VARIABLE) {
        with_type(target, type_unknown());
    }
    bool is_plain = syntax->operation == EXPR_ASSIGN;
    Expression *value =
        compile_for(compiler, syntax->children.items[1], is_plain ? type_of(target) : NULL);
    expect_value(value);
    Type wanted = erased_type(target);
    if (!is_plain) {
        binary_type(syntax, (Operation)syntax->value.bits, target, value);
    } else if (is_primitive(wanted) && !may_be_scalar(value) &&
               !is_constant_within(value, wanted) &&
               !arithmetic_widens(unboxed_type(value->declared), wanted)) {
        fail_at(syntax->at, "A value of type %s cannot be converted to %s.",
                type_name(value->declared), type_name(target->declared));
    }
    if (is_plain && kind == EXPR_FIELD && node_of(target)->is_generic) {
        value = cast_to_type_argument(compiler, value, type_of(target));
    }
    Expression *node = new_node(compiler, syntax, syntax->operation, type_of(target), "");
    node->number = syntax->value.bits;
    return with_child(with_child(node, target), value);
}

static Expression *compile_class_literal(Compiler *compiler, const Syntax *syntax) {
    if (same_text(syntax->type.name, "void") && !syntax->type.dimensions) {
        Syntax *box = implied_syntax(syntax, EXPR_FIELD, "Void", NULL);
        return compile(compiler, implied_syntax(syntax, EXPR_FIELD, "TYPE", box));
    }
    SourceType *named = compile_type(compiler, &syntax->type);
    SourceType *type = type_from_descriptor(CLASS_DESCRIPTOR, NULL);
    SCRATCH_PUSH(&type->arguments, type_boxed(named));
    Expression *node = new_node(compiler, syntax, EXPR_CLASS, type, "");
    node->class = type_erasure(named);
    return node;
}

static Expression *compile_format(Compiler *compiler, const Syntax *syntax) {
    Expression *node = new_node(compiler, syntax, EXPR_FORMAT,
                                type_from_descriptor(STRING_DESCRIPTOR, NULL), syntax->name);
    VECTOR_EACH (argument, &syntax->children) {
        with_child(node, compile_value(compiler, *argument));
    }
    return node;
}

static Expression *compile_arithmetic(Compiler *compiler, const Syntax *syntax) {
    Operation operation = syntax->operation;
    Expression *left = compile_value(compiler, syntax->children.items[0]);
    Expression *node = with_child(new_node(compiler, syntax, operation, NULL, ""), left);
    if (syntax->children.count == 1) {
        return folded(compiler, with_type(node, unary_type(syntax, left)));
    }
    const Binding *outside = compiler->bindings;
    if (operation == EXPR_AND_THEN || operation == EXPR_OR_ELSE) {
        assume_outcome(compiler, left, operation == EXPR_AND_THEN);
    }
    Expression *right = compile_value(compiler, syntax->children.items[1]);
    compiler->bindings = outside;
    with_type(with_child(node, right), binary_type(syntax, operation, left, right));
    return folded(compiler, node);
}

Expression *compile_operator(Compiler *compiler, const Syntax *syntax) {
    switch (syntax->operation) {
    case EXPR_CLASS:
        return compile_class_literal(compiler, syntax);
    case EXPR_FORMAT:
        return compile_format(compiler, syntax);
    case EXPR_ASSIGN:
    case EXPR_UPDATE:
    case EXPR_UPDATE_AFTER:
        return compile_assignment(compiler, syntax);
    case EXPR_CAST:
        return compile_cast(compiler, syntax);
    case EXPR_INSTANCEOF:
        return compile_pattern(compiler, syntax,
                               compile_value(compiler, syntax->children.items[0]));
    default:
        return compile_arithmetic(compiler, syntax);
    }
}
