/* Conditionals (JLS 15.25) and switch expressions (JLS 15.28), which have one type for several
   operands. */
#include "debugger/expression/compiler.h"
#include "protocol/expression/arithmetic.h"
#include "protocol/expression/lookup.h"

/* An int constant takes on a narrower type that holds it; otherwise the widest type wins. 0 unless
   all are numbers, or all booleans. */
static Type common_primitive(ResultList results) {
    Type common = 0;
    VECTOR_EACH (result, &results) {
        Type type = unboxed_type((**result)->declared);
        if (!type || (common && is_numeric(type) != is_numeric(common))) {
            return 0;
        }
        common = !common || type == common ? type : arithmetic_promote(common, type);
    }
    static const Type narrow[] = {TYPE_SHORT, TYPE_BYTE, TYPE_CHAR};
    for (size_t i = 0; common == TYPE_INT && i < COUNT_OF(narrow); i++) {
        bool occurs = false;
        bool holds_all = true;
        VECTOR_EACH (result, &results) {
            const Expression *node = **result;
            Type type = unboxed_type(node->declared);
            occurs |= type == narrow[i];
            holds_all &= arithmetic_widens(type, narrow[i]) ||
                         (*node->declared == 'I' && is_constant_within(node, narrow[i]));
        }
        common = occurs && holds_all ? narrow[i] : common;
    }
    return common;
}

static bool have_one_type(ResultList results) {
    VECTOR_EACH (result, &results) {
        if (!types_are_identical(type_of(**result), type_of(*results.items[0]))) {
            return false;
        }
    }
    return true;
}

/* A dump cannot box, and prints the primitive as it would the box. */
static SourceType *common_reference(Compiler *compiler, ResultList results) {
    Debuggee *debuggee = compiler->classes.debuggee;
    TypeList types = {0};
    VECTOR_EACH (result, &results) {
        SCRATCH_PUSH(&types, type_boxed(type_of(**result)));
    }
    SourceType *type = types_lub(&compiler->types, types);
    bool boxes = debuggee && !debuggee_is_dump(debuggee) && !type_is_vague(type);
    for (size_t i = 0; boxes && i < results.count; i++) {
        Expression **result = results.items[i];
        if (type_as_primitive(type_of(*result))) {
            *result = cast_to(compiler, node_of(*result)->syntax, *result, types.items[i]);
        }
    }
    return type;
}

/* With a target, each operand is converted to that by itself, and not to the others' type. */
void unify_results(Compiler *compiler, Expression *node) {
    ResultList results = node_of(node)->results;
    SourceType *target = node_of(node)->target;
    node_of(node)->results = (ResultList){0};
    if (have_one_type(results)) {
        with_type(node, type_of(*results.items[0]));
        return;
    }
    Type primitive = target ? type_as_primitive(target) : common_primitive(results);
    if (!primitive) {
        with_type(node, common_reference(compiler, results));
        return;
    }
    with_type(node, type_primitive(primitive));
    VECTOR_EACH (result, &results) {
        **result = cast_to(compiler, node_of(**result)->syntax, **result, type_of(node));
    }
}

static bool is_primitive_or_box(Expression *operand) {
    ResultList results = node_of(operand)->results;
    return results.count ? common_primitive(results) : unboxed_type(operand->declared);
}

Expression *compile_conditional(Compiler *compiler, const Syntax *syntax) {
    Expression *condition = compile_as(compiler, syntax->children.items[0], TYPE_BOOLEAN);
    Expression *node = with_child(new_node(compiler, syntax, EXPR_CHOICE, NULL, ""), condition);
    const Binding *outside = compiler->bindings;
    for (size_t i = 1; i <= 2; i++) {
        assume_outcome(compiler, condition, i == 1);
        with_child(node, compile_open(compiler, syntax->children.items[i]));
        expect_value(node->children[i]);
        SCRATCH_PUSH(&node_of(node)->results, &node->children[i]);
        compiler->bindings = outside;
    }
    if (is_primitive_or_box(node->children[1]) && is_primitive_or_box(node->children[2])) {
        for (size_t i = 1; i <= 2; i++) {
            if (node_of(node->children[i])->results.count) {
                unify_results(compiler, node->children[i]); /* a switch */
            }
        }
        if (common_primitive(node_of(node)->results)) {
            unify_results(compiler, node);
            return folded(compiler, node);
        }
    }
    leave_open(compiler, node);
    return node;
}

/* ---- Switch ---- */

typedef struct Switch {
    const Syntax *syntax;
    Expression *selector; /* reads the value, which is evaluated once */
    Expression *cases;
    bool takes_null;
} Switch;

static bool is_simple_name(const Syntax *syntax) {
    return syntax->operation == EXPR_FIELD && syntax->children.count == 0;
}

static bool is_null_literal(const Syntax *syntax) {
    return syntax->operation == EXPR_CONSTANT && syntax->value.type == TYPE_REFERENCE;
}

static Syntax *binary(const Syntax *model, Operation operation, const Syntax *left,
                      const Syntax *right) {
    Syntax *syntax = implied_syntax(model, operation, operation_spelling(operation), left);
    SCRATCH_PUSH(&syntax->children, (Syntax *)right);
    return syntax;
}

/* An enum's constant is told by its name, which needs no class to be loaded. */
static bool names_enum_constant(Compiler *compiler, const Switch *self, const Syntax *label) {
    SourceType *type = type_of(self->selector);
    if (!is_simple_name(label)) {
        return false;
    }
    if (type_is_vague(type)) {
        return !TRY(compile(compiler, label));
    }
    bool is_enum = supertype_named(&compiler->types, type, ENUM_DESCRIPTOR);
    FieldMirror *field = is_enum ? find_field(&compiler->types, type, label->name).field : NULL;
    if (is_enum && !(field && field->modifiers & ACC_ENUM)) {
        fail_at(label->at, "%s has no constant %s.", type_name(type_erasure(type)), label->name);
    }
    return is_enum;
}

static Syntax *label_test(Compiler *compiler, const Switch *self, const Syntax *label) {
    Syntax *selector = syntax_for(self->selector);
    if (label->operation == EXPR_INSTANCEOF) {
        return syntax_for(compile_pattern(compiler, label, self->selector));
    }
    if (names_enum_constant(compiler, self, label)) {
        return binary(label, EXPR_EQUAL, implied_syntax(label, EXPR_CALL, "name", selector),
                      implied_syntax(label, EXPR_TEXT, label->name, NULL));
    }
    Expression *constant = compile_value(compiler, label);
    if (!same_text(constant->declared, STRING_DESCRIPTOR)) {
        return binary(label, EXPR_EQUAL, selector, syntax_for(constant));
    }
    Syntax *test = binary(label, EXPR_CALL, syntax_for(constant), selector);
    test->name = "equals";
    return test;
}

/* Halving keeps the tree shallow however many labels a case has. */
static Syntax *any_of(const Syntax *model, Syntax **tests, size_t count) {
    if (count == 0) {
        Syntax *never = implied_syntax(model, EXPR_CONSTANT, "false", NULL);
        never->value = host_value(TYPE_BOOLEAN, false);
        return never;
    }
    return count == 1 ? *tests
                      : binary(model, EXPR_OR_ELSE, any_of(model, tests, count / 2),
                               any_of(model, tests + count / 2, count - count / 2));
}

static void add_case(Compiler *compiler, Switch *self, const Syntax *group) {
    SyntaxList tests = {0};
    VECTOR_EACH (label, &group->parameters) {
        if (is_simple_name(*label) && same_text((*label)->name, "default")) {
            self->cases->number = self->cases->child_count / 2;
        } else {
            self->takes_null |= is_null_literal(*label);
            SCRATCH_PUSH(&tests, label_test(compiler, self, *label));
        }
    }
    bool is_last = group == VECTOR_LAST(&self->syntax->children);
    if ((is_last || same_text(group->name, "->")) && can_complete(group)) {
        fail_at(group->at, "This case ends without yielding a value.");
    }
    const Binding *outside = compiler->bindings;
    Syntax *matches = any_of(group, tests.items, tests.count);
    const Syntax *last = VECTOR_LAST(&group->parameters);
    if (last->operation == EXPR_INSTANCEOF && last->children.count) {
        matches = binary(last, EXPR_AND_THEN, matches, last->children.items[0]); /* the guard */
    }
    Expression *test = compile_as(compiler, matches, TYPE_BOOLEAN);
    assume_outcome(compiler, test, true);
    with_child(with_child(self->cases, test), compile_statement(compiler, group));
    compiler->bindings = outside;
}

Expression *compile_switch(Compiler *compiler, const Syntax *syntax) {
    Compiler outside = *compiler;
    Expression *block = new_node(compiler, syntax, EXPR_BLOCK, NULL, "");
    with_child(block, compile_statement(compiler, implied_syntax(syntax, EXPR_BIND, "",
                                                                 syntax->children.items[0])));
    Switch self = {syntax, read_binding(compiler, syntax, compiler->bindings),
                   .cases = new_node(compiler, syntax, EXPR_SWITCH, NULL, "")};
    self.cases->number = syntax->children.count;
    compiler->results = &node_of(block)->results;
    compiler->result_keyword = "yield";
    for (size_t i = 1; i < syntax->children.count; i++) {
        add_case(compiler, &self, syntax->children.items[i]);
    }
    if (compiler->results->count == 0) {
        fail_at(syntax->at, "No case of the switch yields a value.");
    }
    compiler->bindings = outside.bindings;
    compiler->results = outside.results;
    compiler->result_keyword = outside.result_keyword;
    if (!self.takes_null && (*self.selector->declared == 'L' || *self.selector->declared == '[')) {
        with_child(block, new_null_check(compiler, self.selector, "The switch's value is null."));
    }
    with_child(block, self.cases);
    with_child(block, new_failure(compiler, syntax, "No case of the switch matches."));
    leave_open(compiler, block);
    return block;
}
