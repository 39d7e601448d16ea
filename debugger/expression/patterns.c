/* Type patterns and record patterns (JLS 14.30), as `instanceof` and the labels of a switch use
   them. A binding is declared here, but comes into scope only where assume_outcome brings it. */
#include "debugger/expression/compiler.h"

#define RECORD_DESCRIPTOR "Ljava/lang/Record;"

static Expression *new_test(Compiler *compiler, const Syntax *pattern, Operation operation) {
    return new_node(compiler, pattern, operation, type_primitive(TYPE_BOOLEAN), "");
}

static const Binding *declare_for_later(Compiler *compiler, const char *name, SourceType *type) {
    const Binding *binding = declare_binding(compiler, name, type);
    compiler->bindings = binding->next;
    return binding;
}

static bool names_variable(const Syntax *pattern) {
    return *pattern->name && !same_text(pattern->name, "_");
}

static Expression *test_type(Compiler *compiler, const Syntax *pattern, Expression *value,
                             SourceType *type) {
    if (type_as_primitive(type_of(value)) || type_as_primitive(type)) {
        fail_at(pattern->at, "instanceof does not apply to primitives.");
    }
    Expression *node = with_child(new_test(compiler, pattern, EXPR_INSTANCEOF), value);
    node->class = type_erasure(type);
    if (names_variable(pattern) || pattern->is_record_pattern) {
        node_of(node)->pattern =
            declare_for_later(compiler, names_variable(pattern) ? pattern->name : "", type);
        node->number = node_of(node)->pattern->number + 1;
    }
    return node;
}

/* ---- Record patterns ---- */

/* For a pattern that cannot fail, and so matches null too. */
static Expression *bind_always(Compiler *compiler, const Syntax *pattern, Expression *value,
                               SourceType *type) {
    const Binding *binding =
        declare_for_later(compiler, names_variable(pattern) ? pattern->name : "", type);
    Expression *bind = with_child(new_node(compiler, pattern, EXPR_BIND, type, ""), value);
    bind->number = binding->number;
    Expression *matches =
        in_sequence(compiler, bind, new_value(compiler, pattern, host_value(TYPE_BOOLEAN, true)));
    node_of(matches)->pattern = binding;
    return matches;
}

static Expression *match_component(Compiler *compiler, const Syntax *pattern, Expression *value) {
    if (!pattern->type.name) {
        return bind_always(compiler, pattern, value, type_of(value));
    }
    SourceType *type = compile_type(compiler, &pattern->type);
    const char *wanted = type_erasure(type);
    if (type_as_primitive(type) || type_as_primitive(type_of(value))) {
        if (pattern->is_record_pattern || !same_text(wanted, value->declared)) {
            fail_at(pattern->at, "This component has the type %s.", type_name(value->declared));
        }
        return bind_always(compiler, pattern, value, type);
    }
    return !pattern->is_record_pattern && is_subclass(&compiler->types, value->declared, wanted)
               ? bind_always(compiler, pattern, value, type)
               : compile_pattern(compiler, pattern, value);
}

/* Its instance fields, which are in the order of its header. */
static FieldList components_of(Compiler *compiler, const Syntax *pattern, SourceType *record) {
    if (!type_class(&compiler->types, record) ||
        !supertype_named(&compiler->types, record, RECORD_DESCRIPTOR)) {
        fail_at(pattern->at, "%s is not a record.", type_name(type_erasure(record)));
    }
    FieldList components = class_instance_fields(type_class(&compiler->types, record));
    if (components.count != pattern->parameters.count) {
        fail_at(pattern->at, "%s has %zu %s.", type_name(type_erasure(record)), components.count,
                components.count == 1 ? "component" : "components");
    }
    return components;
}

/* Type arguments that the pattern leaves out follow from the value's type (JLS 18.5.5). */
static SourceType *infer_arguments(TypeSystem *types, SourceType *record, SourceType *value) {
    if (record->arguments.count || type_is_vague(value) || !value->arguments.count) {
        return record;
    }
    SourceType *open = type_of_diamond(types, type_class(types, record));
    return is_subtype(types, open, type_captured(types, value)) ? type_solve(types, open) : record;
}

static Expression *match_record(Compiler *compiler, const Syntax *pattern, Expression *value,
                                SourceType *type) {
    FieldList components = components_of(compiler, pattern, type);
    type = infer_arguments(&compiler->types, type, type_of(value));
    Expression *matches = test_type(compiler, pattern, value, type);
    const Binding *record = node_of(matches)->pattern;
    for (size_t i = 0; i < components.count; i++) {
        const Syntax *inner = pattern->parameters.items[i];
        Syntax *accessor = implied_syntax(inner, EXPR_CALL, components.items[i]->name,
                                          syntax_for(read_binding(compiler, inner, record)));
        matches = with_child(new_test(compiler, inner, EXPR_AND_THEN), matches);
        with_child(matches, match_component(compiler, inner, compile_value(compiler, accessor)));
    }
    return matches;
}

Expression *compile_pattern(Compiler *compiler, const Syntax *pattern, Expression *value) {
    SourceType *type = compile_type(compiler, &pattern->type);
    return pattern->is_record_pattern ? match_record(compiler, pattern, value, type)
                                      : test_type(compiler, pattern, value, type);
}
