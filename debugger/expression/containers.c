/* Compiles new arrays, and the elements, slices and searches of arrays, strings and collections. */
#include "debugger/expression/compiler.h"
#include "protocol/expression/lookup.h"
#include "protocol/expression/selection.h"

#define MAP_DESCRIPTOR "Ljava/util/Map;"
#define COLLECTION_DESCRIPTOR "Ljava/util/Collection;"

typedef struct Contents {
    SourceType *key; /* NULL unless it is known to be a map */
    SourceType *element;
    bool has_indexes; /* it is known to be an array, a String or a selection */
} Contents;

static SourceType *argument_of(SourceType *view, size_t index) {
    return index < view->arguments.count ? view->arguments.items[index]
           : view->filler                ? view->filler
                                         : type_unknown();
}

static Contents contents_of(Compiler *compiler, const Syntax *syntax, Expression *container) {
    if (is_selection(container)) {
        Contents contents = contents_of(compiler, syntax, container->children[0]);
        contents.has_indexes = true;
        return contents;
    }
    SourceType *type = type_of(container);
    for (; type->kind == KIND_VARIABLE && *container->declared == '[';) {
        type = type_resolved(type->upper);
    }
    if (type->kind == KIND_PRIMITIVE) {
        fail_at(syntax->at, "A value of type %s cannot be indexed.", type_name(type->descriptor));
    }
    if (type->kind == KIND_ARRAY || same_text(container->declared, STRING_DESCRIPTOR)) {
        return (Contents){NULL, type->component ? type->component : type_primitive(TYPE_CHAR),
                          true};
    }
    SourceType *map = supertype_named(&compiler->types, type, MAP_DESCRIPTOR);
    if (map) {
        return (Contents){argument_of(map, 0), argument_of(map, 1), false};
    }
    SourceType *collection = supertype_named(&compiler->types, type, COLLECTION_DESCRIPTOR);
    return (Contents){.element = collection ? argument_of(collection, 0) : type_unknown()};
}

/* A lambda's code has no way to read a collection in place, so there it calls `get`. */
static Expression *compile_index(Compiler *compiler, const Syntax *syntax, Expression *container) {
    Contents contents = contents_of(compiler, syntax, container);
    const Syntax *key = syntax->children.items[1];
    if (compiler->in_lambda && *container->declared != '[' && !is_selection(container)) {
        Syntax *call = implied_syntax(syntax, EXPR_CALL, contents.has_indexes ? "charAt" : "get",
                                      syntax_for(container));
        SCRATCH_PUSH(&call->children, (Syntax *)key);
        return compile(compiler, call);
    }
    Expression *node = new_node(compiler, syntax, EXPR_INDEX, contents.element, "");
    node_of(node)->is_generic = !contents.has_indexes;
    with_child(node, container);
    return with_child(node, contents.has_indexes ? compile_as(compiler, key, TYPE_INT)
                                                 : compile_value(compiler, key));
}

static Expression *compile_slice(Compiler *compiler, const Syntax *syntax, Expression *container) {
    contents_of(compiler, syntax, container);
    bool is_text = same_text(container->declared, STRING_DESCRIPTOR);
    Expression *node =
        new_node(compiler, syntax, EXPR_SLICE, is_text ? type_of(container) : NULL, "");
    node->number = syntax->value.bits;
    with_child(node, container);
    with_child(node, compile_as(compiler, syntax->children.items[1], TYPE_INT));
    return with_child(node, compile_as(compiler, syntax->children.items[2], TYPE_INT));
}

/* The condition looks like a lambda, but no object is made for it. */
static Expression *compile_search(Compiler *compiler, const Syntax *syntax, Expression *container) {
    Contents contents = contents_of(compiler, syntax, container);
    const Syntax *condition = syntax->children.items[1];
    size_t count = condition->parameters.count;
    if (count < 1 || count > 2 || condition->children.items[0]->operation == EXPR_STATEMENTS) {
        fail_at(condition->at, "Expected element -> CONDITION, or (key, value) -> CONDITION.");
    }
    Expression *node = new_node(compiler, syntax, EXPR_SEARCH, NULL,
                                count == 2 ? condition->parameters.items[1]->name : "");
    node->number = compiler->binding_count;
    const Binding *outside = compiler->bindings;
    for (size_t i = 0; i < count; i++) {
        const Syntax *parameter = condition->parameters.items[i];
        SourceType *type = parameter->type.name ? compile_type(compiler, &parameter->type)
                           : (count == 2) != (contents.key != NULL) ? type_unknown()
                           : i + 1 == count                         ? contents.element
                                                                    : contents.key;
        declare_binding(compiler, parameter->name, type);
    }
    with_child(node, container);
    with_child(node, compile_as(compiler, condition->children.items[0], TYPE_BOOLEAN));
    compiler->bindings = outside;
    return node;
}

Expression *compile_count(Compiler *compiler, const Syntax *syntax, Expression *selection) {
    bool is_call = syntax->operation == EXPR_CALL;
    bool is_test = is_call && same_text(syntax->name, "isEmpty");
    if (syntax->children.count > 1 ||
        (!is_test && !same_text(syntax->name, is_call ? "size" : "length"))) {
        fail_at(syntax->at, "A slice or a search has only length, size() and isEmpty().");
    }
    Expression *count = new_node(compiler, syntax, EXPR_COUNT, type_primitive(TYPE_INT), "");
    with_child(count, selection);
    if (!is_test) {
        return count;
    }
    Expression *test = new_node(compiler, syntax, EXPR_EQUAL, type_primitive(TYPE_BOOLEAN), "");
    return with_child(with_child(test, count),
                      new_value(compiler, syntax, host_value(TYPE_INT, 0)));
}

static Expression *compile_elements(Compiler *compiler, const Syntax *syntax, SourceType *type) {
    if (type->kind != KIND_ARRAY) {
        fail_at(syntax->at, "A list in braces is not a value of type %s.",
                type_name(type_erasure(type)));
    }
    Expression *array = new_node(compiler, syntax, EXPR_ARRAY_OF, type, "");
    array->class = array->declared;
    VECTOR_EACH (element, &syntax->children) {
        bool is_nested = (*element)->operation == EXPR_ARRAY_OF && !(*element)->type.name;
        Expression *value = is_nested ? compile_elements(compiler, *element, type->component)
                                      : compile_for(compiler, *element, type->component);
        expect_value(value);
        with_child(array, value);
    }
    return array;
}

static Expression *compile_new_array(Compiler *compiler, const Syntax *syntax) {
    Expression *array =
        new_node(compiler, syntax, EXPR_NEW_ARRAY, compile_type(compiler, &syntax->type), "");
    array->class = array->declared;
    VECTOR_EACH (length, &syntax->children) {
        with_child(array, compile_as(compiler, *length, TYPE_INT));
    }
    return array;
}

Expression *compile_container(Compiler *compiler, const Syntax *syntax) {
    if (syntax->operation == EXPR_ARRAY_OF) {
        return compile_elements(compiler, syntax, compile_type(compiler, &syntax->type));
    }
    if (syntax->operation == EXPR_NEW_ARRAY) {
        return compile_new_array(compiler, syntax);
    }
    Expression *container = compile_value(compiler, syntax->children.items[0]);
    return syntax->operation == EXPR_INDEX   ? compile_index(compiler, syntax, container)
           : syntax->operation == EXPR_SLICE ? compile_slice(compiler, syntax, container)
                                             : compile_search(compiler, syntax, container);
}
