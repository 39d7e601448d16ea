/* The names that begin with $: past results, parts of the frame and the debugger's variables. */
#include <ctype.h>

#include "debugger/expression/names.h"
#include "debugger/values/reader.h"
#include "protocol/expression/arithmetic.h"
#include "protocol/expression/lookup.h"

/* Whether the name is the prefix and then a number. */
static bool is_numbered(const char *name, const char *prefix, uint64_t *number) {
    if (!starts_with(name, prefix) || !isdigit((unsigned char)name[strlen(prefix)])) {
        return false;
    }
    char *end;
    *number = strtoull(name + strlen(prefix), &end, 10);
    return !*end;
}

static Expression *compile_slot(Compiler *compiler, const Syntax *syntax, uint64_t slot) {
    CodeLocation location = compiler->classes.location;
    VariableList variables = variables_here(compiler);
    VECTOR_EACH (variable, &variables) {
        if (variable->slot == slot) {
            return local_node(compiler, syntax, variable);
        }
    }
    if (!location.method) {
        fail_at(syntax->at, "%s needs a stopped thread.", syntax->name);
    }
    Type type = slot <= UINT16_MAX ? location_slot_type(location, (uint32_t)slot) : TYPE_VOID;
    if (type == TYPE_VOID) {
        fail_at(syntax->at, "%s holds no value here.", syntax->name);
    }
    Expression *node = new_node(compiler, syntax, EXPR_SLOT,
                                is_primitive(type) ? type_primitive(type) : NULL, syntax->name);
    node->number = slot;
    return node;
}

static Expression *compile_history(const Compiler *compiler, const Syntax *syntax,
                                   uint64_t number) {
    size_t count = history_count(compiler->variables);
    if (number < 1 || number > count) {
        fail_at(syntax->at, "There is no %s: the history holds %zu value%s.", syntax->name, count,
                count == 1 ? "" : "s");
    }
    Result past = history_get(compiler->variables, number);
    if (past.value.type == TYPE_VOID) {
        fail_at(syntax->at, "%s is void.", syntax->name);
    }
    Expression *node = new_value(compiler, syntax, value_from_result(&past));
    if (past.generic) {
        return with_type(node, type_from_signature(past.generic, past.declared));
    }
    return past.declared ? with_type(node, type_from_descriptor(past.declared, type_unknown()))
                         : node;
}

/* A variable has no type of its own. Where a lambda needs one, its present value's serves. */
static Expression *compile_own_variable(Compiler *compiler, const Syntax *syntax) {
    Expression *node = new_node(compiler, syntax, EXPR_VARIABLE, NULL, syntax->name);
    node->number = variable_index(compiler->variables, syntax->name + 1);
    if (compiler->accessed && node->number <= VARIABLE_NEW) {
        return is_primitive(compiler->accessed)
                   ? with_type(node, type_primitive(compiler->accessed))
                   : node;
    }
    compiler->needs_debugger = true;
    if (!strstr(compiler->source, "->") && !strstr(compiler->source, "::")) {
        return node;
    }
    Result present = variable_get(compiler->variables, node->number);
    SourceType *type = type_of(new_value(compiler, syntax, value_from_result(&present)));
    return present.value.type == TYPE_VOID || type->kind == KIND_NULL ? node
                                                                      : with_type(node, type);
}

Expression *compile_dollar(Compiler *compiler, const Syntax *syntax) {
    const char *name = syntax->name;
    size_t last = history_count(compiler->variables);
    uint64_t number = strlen(name) - 1;
    if (same_text(name, "$") || same_text(name, "$$") || is_numbered(name, "$$", &number)) {
        return compile_history(compiler, syntax, number <= last ? last - number : 0);
    }
    if (is_numbered(name, "$", &number)) {
        return compile_history(compiler, syntax, number);
    }
    if (is_numbered(name, "$slot", &number)) {
        return compile_slot(compiler, syntax, number);
    }
    if (same_text(name, "$bci") || same_text(name, "$depth")) {
        return new_node(compiler, syntax, same_text(name, "$bci") ? EXPR_BCI : EXPR_DEPTH,
                        type_primitive(TYPE_INT), name);
    }
    if (same_text(name, "$exception")) {
        return new_node(compiler, syntax, EXPR_EXCEPTION,
                        type_from_descriptor("Ljava/lang/Throwable;", NULL), name);
    }
    if (is_numbered(name, "$op", &number)) {
        Expression *node = new_node(compiler, syntax, EXPR_OPERAND, NULL, name);
        node->number = SMALLER(number, UINT16_MAX);
        return node;
    }
    Expression *programs = find_variable(compiler, syntax);
    return programs ? programs : compile_own_variable(compiler, syntax);
}
