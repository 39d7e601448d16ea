#include "debugger/expression/compiler.h"

#include "debugger/values/reader.h"
#include "protocol/expression/arithmetic.h"
#include "protocol/expression/lookup.h"
#include "protocol/support/unicode.h"

Compiler compiler_at(const char *source, Variables *variables, Debuggee *debuggee,
                     CodeLocation location) {
    ClassMirror *class = location.method ? location.method->owner : NULL;
    Reader *reader = SCRATCH_NEW(Reader);
    reader->debuggee = debuggee;
    return (Compiler){source,
                      variables,
                      {debuggee, class, NULL},
                      location,
                      .lookups = evaluation_begin(&reader_host, reader, class)};
}

Expression *new_node(const Compiler *compiler, const Syntax *syntax, Operation operation,
                     const char *declared, const char *name) {
    Expression *node = SCRATCH_NEW(Expression);
    *node = (Expression){
        operation, (uint32_t)(syntax->at - compiler->source) + 1,
        declared,  "",
        name,      .children = SCRATCH_ARRAY(Expression *, syntax->children.count + 1)};
    expression_prepare(scratch(), node);
    return node;
}

/* A node has room for one child more than its syntax, such as an implied `this`. */
Expression *with_child(Expression *parent, Expression *child) {
    parent->children[parent->child_count++] = child;
    return parent;
}

Expression *with_children(Compiler *compiler, Expression *parent, const Syntax *syntax,
                          size_t first) {
    for (size_t i = first; i < syntax->children.count; i++) {
        Expression *child = compile(compiler, syntax->children.items[i]);
        if (*child->declared == 'V') {
            fail_at(syntax->children.items[i]->at, "%s returns no value.", child->name);
        }
        with_child(parent, child);
    }
    return parent;
}

Expression *new_value(const Compiler *compiler, const Syntax *syntax, HostValue value) {
    if (value.is_text) {
        JavaText text = java_text(value.text);
        Buffer *content = scratch_buffer();
        utf8_encode(content, text.units, text.count, UTF8_MODIFIED);
        return new_node(compiler, syntax, EXPR_TEXT, STRING_DESCRIPTOR, buffer_text(content));
    }
    Expression *node =
        is_primitive(value.type)
            ? new_node(compiler, syntax, EXPR_CONSTANT, primitive_descriptor(value.type), "")
        : value.object ? new_node(compiler, syntax, EXPR_OBJECT, "", "")
                       : new_node(compiler, syntax, EXPR_CONSTANT, NULL_DESCRIPTOR, "");
    node->number = value.bits;
    return node;
}

static Type type_of(const Expression *node) {
    return type_of_letter(*node->declared);
}

static bool is_string(const Expression *node) {
    return same_text(node->declared, STRING_DESCRIPTOR);
}

/* Whether the value may yet turn out to be a box or a String. */
static bool is_open(const Expression *node) {
    static const char *const open[] = {"",
                                       OBJECT_DESCRIPTOR,
                                       "Ljava/lang/Number;",
                                       "Ljava/lang/Comparable;",
                                       "Ljava/lang/CharSequence;",
                                       "Ljava/io/Serializable;"};
    return words_contain((WordList){(const char **)open, .count = COUNT_OF(open)}, node->declared);
}

static bool is_constant(const Expression *node) {
    return node->operation == EXPR_CONSTANT && is_primitive(type_of(node));
}

/* Java's typing of ?: depends on which operands are constants. */
static Expression *folded(const Compiler *compiler, const Syntax *syntax, Expression *node) {
    for (size_t i = 0; i < node->child_count; i++) {
        if (!is_constant(node->children[i])) {
            return node;
        }
    }
    HostValue value;
    Evaluation *evaluation = evaluation_begin(&reader_host, compiler->lookups->context, NULL);
    return is_primitive(type_of(node)) && expression_evaluate(evaluation, node, &value)
               ? new_value(compiler, syntax, value)
               : node;
}

static void require(const Compiler *compiler, const Expression *node, Type type) {
    if (!is_open(node) && !arithmetic_widens(unboxed_type(node->declared), type)) {
        fail_at(compiler->source + node->position - 1, "Expected %s, but this is of type %s.",
                type == TYPE_INT ? "an int" : "a boolean", type_name(node->declared));
    }
}

static const char *unary_type(const Syntax *syntax, const Expression *operand) {
    if (is_open(operand)) {
        return syntax->operation == EXPR_NOT ? "Z" : "";
    }
    Type type = arithmetic_unary_type(syntax->operation, unboxed_type(operand->declared));
    if (!type) {
        fail_at(syntax->at, "The operator %s does not apply to %s.", syntax->name,
                type_name(operand->declared));
    }
    return primitive_descriptor(type);
}

static const char *binary_type(const Syntax *syntax, Operation operation, const Expression *left,
                               const Expression *right) {
    bool equality = operation == EXPR_EQUAL || operation == EXPR_NOT_EQUAL;
    if (operation == EXPR_ADD && (is_string(left) || is_string(right))) {
        return STRING_DESCRIPTOR;
    }
    if (is_open(left) || is_open(right) ||
        (equality && type_of(left) == TYPE_REFERENCE && type_of(right) == TYPE_REFERENCE)) {
        return operation >= EXPR_LESS ? "Z" : "";
    }
    Type type = arithmetic_binary_type(operation, unboxed_type(left->declared),
                                       unboxed_type(right->declared));
    if (!type) {
        fail_at(syntax->at, "The operator %s does not apply to %s and %s.", syntax->name,
                type_name(left->declared), type_name(right->declared));
    }
    return primitive_descriptor(type);
}

static Expression *cast_to(const Compiler *compiler, const Syntax *syntax, Expression *operand,
                           const char *descriptor) {
    Type from = type_of(operand);
    Type to = type_of_letter(*descriptor);
    Type content = unboxed_type(operand->declared);
    if (is_primitive(to) && !is_open(operand) &&
        !(from == TYPE_REFERENCE ? arithmetic_widens(content, to)
                                 : is_numeric(from) == is_numeric(to))) {
        fail_at(syntax->at, "%s cannot be cast to %s.", type_name(operand->declared),
                type_name(descriptor));
    }
    Expression *cast = new_node(compiler, syntax, EXPR_CAST, descriptor, "");
    cast->class = descriptor;
    return folded(compiler, syntax, with_child(cast, operand));
}

static bool is_constant_within(const Expression *node, Type type) {
    return is_constant(node) && arithmetic_fits(host_value(type_of(node), node->number), type);
}

static bool is_int_constant_within(const Expression *node, Type type) {
    return type_of(node) == TYPE_INT && is_constant_within(node, type);
}

/* 0 unless both branches are converted to one primitive type. */
static Type choice_type(const Expression *one, const Expression *other) {
    Type first = unboxed_type(one->declared);
    Type second = unboxed_type(other->declared);
    if (first == second) {
        return same_text(one->declared, other->declared) ? 0 : first;
    }
    if (!is_numeric(first) || !is_numeric(second)) {
        return 0;
    }
    if (SMALLER(first, second) == TYPE_BYTE && LARGER(first, second) == TYPE_SHORT) {
        return TYPE_SHORT;
    }
    return is_int_constant_within(one, second)    ? second
           : is_int_constant_within(other, first) ? first
                                                  : arithmetic_promote(first, second);
}

static void type_choice(const Compiler *compiler, const Syntax *syntax, Expression *choice) {
    Expression **branches = choice->children + 1;
    require(compiler, choice->children[0], TYPE_BOOLEAN);
    Type type = choice_type(branches[0], branches[1]);
    for (int i = 0; type && i < 2; i++) {
        branches[i] = cast_to(compiler, syntax, branches[i], primitive_descriptor(type));
    }
    for (int i = 0; i < 2; i++) {
        if (same_text(branches[i]->declared, branches[!i]->declared) ||
            (type_of(branches[i]) == TYPE_REFERENCE &&
             same_text(branches[!i]->declared, NULL_DESCRIPTOR))) {
            choice->declared = branches[i]->declared;
        }
    }
}

static void type_assignment(const Syntax *syntax, Expression *node) {
    const Expression *target = node->children[0];
    const Expression *value = node->children[1];
    Operation kind = target->operation;
    if (kind != EXPR_SLOT && kind != EXPR_OPERAND && kind != EXPR_VARIABLE && kind != EXPR_STATIC &&
        kind != EXPR_FIELD && kind != EXPR_INDEX) {
        fail_at(syntax->at, "Only a variable, a field or an array element can be assigned.");
    }
    node->declared = target->declared;
    node->number = syntax->value.bits;
    Type wanted = type_of(target);
    if (node->operation != EXPR_ASSIGN) {
        binary_type(syntax, (Operation)node->number, target, value);
    } else if (is_primitive(wanted) && !is_open(value) && !is_constant_within(value, wanted) &&
               !arithmetic_widens(unboxed_type(value->declared), wanted)) {
        fail_at(syntax->at, "A value of type %s cannot be converted to %s.",
                type_name(value->declared), type_name(target->declared));
    }
}

static const char *index_type(const Compiler *compiler, const Syntax *syntax,
                              const Expression *node) {
    const Expression *container = node->children[0];
    if (is_primitive(type_of(container))) {
        fail_at(syntax->at, "A value of type %s cannot be indexed.",
                type_name(container->declared));
    }
    if (*container->declared != '[' && !is_string(container)) {
        return "";
    }
    require(compiler, node->children[1], TYPE_INT);
    return is_string(container) ? "C" : container->declared + 1;
}

static Expression *compile_elements(Compiler *compiler, const Syntax *syntax,
                                    const char *descriptor) {
    if (*descriptor != '[') {
        fail_at(syntax->at, "A list in braces is not a value of type %s.", type_name(descriptor));
    }
    Expression *array = new_node(compiler, syntax, EXPR_ARRAY_OF, descriptor, "");
    array->class = descriptor;
    VECTOR_EACH (element, &syntax->children) {
        bool is_nested = (*element)->operation == EXPR_ARRAY_OF && !(*element)->type.name;
        with_child(array, is_nested ? compile_elements(compiler, *element, descriptor + 1)
                                    : compile(compiler, *element));
    }
    return array;
}

static Expression *compile_operator(Compiler *compiler, const Syntax *syntax) {
    Operation operation = syntax->operation;
    const char *name = operation == EXPR_FORMAT ? syntax->name : "";
    Expression *node =
        with_children(compiler, new_node(compiler, syntax, operation, "", name), syntax, 0);
    node->class = syntax->type.name ? compile_type(compiler, &syntax->type) : "";
    switch (operation) {
    case EXPR_CLASS:
        node->declared = CLASS_DESCRIPTOR;
        return node;
    case EXPR_FORMAT:
        node->declared = STRING_DESCRIPTOR;
        return node;
    case EXPR_NEW_ARRAY:
        node->declared = node->class;
        return node;
    case EXPR_INDEX:
        node->declared = index_type(compiler, syntax, node);
        return node;
    case EXPR_ASSIGN:
    case EXPR_UPDATE:
    case EXPR_UPDATE_AFTER:
        type_assignment(syntax, node);
        return node;
    case EXPR_CAST:
        return cast_to(compiler, syntax, node->children[0], node->class);
    case EXPR_INSTANCEOF:
        if (is_primitive(type_of(node->children[0])) ||
            is_primitive(type_of_letter(*node->class))) {
            fail_at(syntax->at, "instanceof does not apply to primitives.");
        }
        node->declared = "Z";
        return node;
    case EXPR_CHOICE:
        type_choice(compiler, syntax, node);
        return folded(compiler, syntax, node);
    default:
        node->declared = node->child_count == 1
                             ? unary_type(syntax, node->children[0])
                             : binary_type(syntax, operation, node->children[0], node->children[1]);
        return folded(compiler, syntax, node);
    }
}

Expression *compile(Compiler *compiler, const Syntax *syntax) {
    switch (syntax->operation) {
    case EXPR_CONSTANT:
        return new_value(compiler, syntax, syntax->value);
    case EXPR_OBJECT:
        return new_value(compiler, syntax, host_value(TYPE_REFERENCE, syntax->value.bits));
    case EXPR_TEXT:
        return new_node(compiler, syntax, EXPR_TEXT, STRING_DESCRIPTOR, syntax->name);
    case EXPR_FIELD:
        return compile_name(compiler, syntax);
    case EXPR_CALL:
    case EXPR_CALL_STATIC:
    case EXPR_NEW:
        return compile_call(compiler, syntax);
    case EXPR_ARRAY_OF:
        return compile_elements(compiler, syntax, compile_type(compiler, &syntax->type));
    default:
        return compile_operator(compiler, syntax);
    }
}
