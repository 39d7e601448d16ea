#include "debugger/expression/compiler.h"

#include "debugger/expression/lambdas.h"
#include "debugger/expression/overloads.h"
#include "debugger/values/reader.h"
#include "protocol/expression/arithmetic.h"
#include "protocol/expression/lookup.h"
#include "protocol/support/unicode.h"

/* Most nodes have no more children than this. The others get room for the most that there can be.
 */
enum { FEW_CHILDREN = 3 };

Compiler *compiler_new(const char *source, Variables *variables, ClassScope classes) {
    Reader *reader = SCRATCH_NEW(Reader);
    reader->debuggee = classes.debuggee;
    classes.class = classes.location.method ? classes.location.method->owner : NULL;
    Compiler *compiler = SCRATCH_NEW(Compiler);
    *compiler = (Compiler){source, variables, classes, .types = {.classes = &compiler->classes},
                           .lookups = evaluation_begin(&reader_host, reader, classes.class)};
    return compiler;
}

/* ---- Nodes ---- */

Expression *with_type(Expression *node, SourceType *type) {
    node_of(node)->type = type;
    node->declared = type_is_vague(type) ? "" : type_erasure(type);
    return node;
}

Expression *new_node(const Compiler *compiler, const Syntax *syntax, Operation operation,
                     SourceType *type, const char *name) {
    Node *node = SCRATCH_NEW(Node);
    node->syntax = syntax;
    node->tree = (Expression){.operation = operation,
                              .position = (uint32_t)(syntax->at - compiler->source) + 1,
                              .class = "",
                              .name = name,
                              .signature = ""};
    expression_prepare(scratch(), &node->tree);
    return with_type(&node->tree, type ? type : type_unknown());
}

/* A ResultList may point at the children of a node that has only a few. */
Expression *with_child(Expression *parent, Expression *child) {
    size_t count = parent->child_count;
    if (count == EXPRESSION_MAX_CHILDREN) {
        fail_at(node_of(child)->syntax->at, "A list has more than %zu values.", count);
    }
    if (count == 0 || count == FEW_CHILDREN) {
        Expression **children =
            SCRATCH_ARRAY(Expression *, count ? EXPRESSION_MAX_CHILDREN : FEW_CHILDREN);
        for (size_t i = 0; i < count; i++) {
            children[i] = parent->children[i];
        }
        parent->children = children;
    }
    parent->children[parent->child_count++] = child;
    return parent;
}

/* An object that is named by its id has its own class for a type. */
static SourceType *type_of_value(const Compiler *compiler, HostValue value) {
    if (value.type != TYPE_REFERENCE) {
        return type_primitive(value.type);
    }
    if (!value.object) {
        return type_from_descriptor(NULL_DESCRIPTOR, NULL);
    }
    Debuggee *debuggee = compiler->classes.debuggee;
    ClassMirror *class;
    return debuggee && TRY(class = object_class(debuggee, value.object))
               ? type_of_class(class, type_unknown())
               : type_unknown();
}

Expression *new_value(const Compiler *compiler, const Syntax *syntax, HostValue value) {
    if (value.is_text) {
        JavaText text = java_text(value.text);
        Buffer *content = scratch_buffer();
        utf8_encode(content, text.units, text.count, UTF8_MODIFIED);
        return new_node(compiler, syntax, EXPR_TEXT, type_from_descriptor(STRING_DESCRIPTOR, NULL),
                        buffer_text(content));
    }
    bool is_object = value.type == TYPE_REFERENCE && value.object;
    Expression *node = new_node(compiler, syntax, is_object ? EXPR_OBJECT : EXPR_CONSTANT,
                                type_of_value(compiler, value), "");
    node->number = value.bits;
    return node;
}

Syntax *implied_syntax(const Syntax *model, Operation operation, const char *name,
                       const Syntax *child) {
    Syntax *syntax = SCRATCH_NEW(Syntax);
    *syntax = (Syntax){.operation = operation, .at = model->at, .name = name};
    if (child) {
        SCRATCH_PUSH(&syntax->children, (Syntax *)child);
    }
    return syntax;
}

Syntax *syntax_for(Expression *compiled) {
    Syntax *syntax = implied_syntax(node_of(compiled)->syntax, EXPR_BINDING, compiled->name, NULL);
    syntax->compiled = compiled;
    return syntax;
}

/* ---- Types that the expression names ---- */

/* A type argument never changes a value, so one that names no known class is let pass. */
SourceType *compile_type_argument(Compiler *compiler, const TypeName *argument) {
    SourceType *type = NULL;
    if (argument->name && !TRY(type = type_boxed(compile_type(compiler, argument)))) {
        return type_unknown();
    }
    return argument->wildcard == WILDCARD_EXTENDS ? type_wildcard(type, NULL)
           : argument->wildcard == WILDCARD_SUPER ? type_wildcard(NULL, type)
                                                  : type;
}

SourceType *compile_type(Compiler *compiler, const TypeName *name) {
    if (name->dimensions > UINT8_MAX) {
        fail_at(name->at, "An array has at most %d dimensions.", UINT8_MAX);
    }
    SourceType *type =
        primitive_named(name->name) ? NULL : type_variable_named(&compiler->types, name->name);
    if (!type) {
        const char *descriptor = resolve_element_type(&compiler->classes, name);
        if (!descriptor) {
            fail_at(name->at, "No class %s is known here.", name->name);
        }
        type = type_from_descriptor(descriptor, NULL);
        VECTOR_EACH (argument, &name->arguments) {
            SCRATCH_PUSH(&type->arguments, compile_type_argument(compiler, argument));
        }
    }
    for (unsigned i = 0; i < name->dimensions; i++) {
        type = type_array_of(type);
    }
    return type;
}

/* ---- Expressions ---- */

Expression *compile_open(Compiler *compiler, const Syntax *syntax) {
    if (syntax->compiled) {
        return syntax->compiled;
    }
    switch (syntax->operation) {
    case EXPR_CONSTANT:
        return new_value(compiler, syntax, syntax->value);
    case EXPR_OBJECT:
        return new_value(compiler, syntax, host_value(TYPE_REFERENCE, syntax->value.bits));
    case EXPR_TEXT:
        return new_node(compiler, syntax, EXPR_TEXT, type_from_descriptor(STRING_DESCRIPTOR, NULL),
                        syntax->name);
    case EXPR_FIELD:
        return compile_name(compiler, syntax);
    case EXPR_CALL:
    case EXPR_CALL_STATIC:
    case EXPR_NEW:
        return compile_call(compiler, syntax);
    case EXPR_INDEX:
    case EXPR_SLICE:
    case EXPR_SEARCH:
    case EXPR_NEW_ARRAY:
    case EXPR_ARRAY_OF:
        return compile_container(compiler, syntax);
    case EXPR_CHOICE:
        return compile_conditional(compiler, syntax);
    case EXPR_SWITCH:
        return compile_switch(compiler, syntax);
    case EXPR_LAMBDA:
        return compile_function(compiler, syntax);
    default:
        return compile_operator(compiler, syntax);
    }
}

OpenMark open_mark(const Compiler *compiler) {
    return (OpenMark){compiler->open_nodes.count, compiler->functions.count};
}

void leave_open(Compiler *compiler, Expression *node) {
    SCRATCH_PUSH(&compiler->open_nodes, node_of(node));
}

void finish_since(Compiler *compiler, OpenMark mark) {
    compile_bodies(compiler, mark.functions);
    for (size_t i = mark.nodes; i < compiler->open_nodes.count; i++) {
        Node *node = compiler->open_nodes.items[i];
        if (node->results.count) {
            unify_results(compiler, &node->tree);
        } else {
            with_type(&node->tree, type_solve(&compiler->types, node->type));
        }
        if (node->erased) {
            bool fits = is_subclass(&compiler->types, node->tree.declared, node->erased);
            node->tree.class = node->tree.declared = fits ? node->tree.declared : node->erased;
        }
    }
    compiler->open_nodes.count = mark.nodes;
    compiler->functions.count = mark.functions;
}

Expression *compile_for(Compiler *compiler, const Syntax *syntax, SourceType *target) {
    OpenMark mark = open_mark(compiler);
    Expression *node = compile_open(compiler, syntax);
    if (target && !type_is_vague(target)) {
        offer_target(compiler, node, target);
    }
    finish_since(compiler, mark);
    return node;
}

Expression *compile(Compiler *compiler, const Syntax *syntax) {
    return compile_for(compiler, syntax, NULL);
}

void expect_value(Expression *node) {
    if (*node->declared == 'V') {
        fail_at(node_of(node)->syntax->at, "%s returns no value.", node_of(node)->syntax->name);
    }
}

Expression *compile_value(Compiler *compiler, const Syntax *syntax) {
    Expression *node = compile(compiler, syntax);
    expect_value(node);
    return node;
}
