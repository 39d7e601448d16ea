#include "debugger/expression/evaluate.h"

#include "debugger/expression/remote.h"
#include "protocol/expression/access.h"
#include "protocol/expression/call.h"
#include "protocol/expression/text.h"

static Expression *compile_source(const Scope *scope, const char *source) {
    Compiler *compiler = compiler_in(scope, source, WITH_EFFECTS);
    return compile(compiler, parse_expression(source));
}

/* A member that the object lacked too is most likely a slip for one of its declared class's. */
static void suggest_member(const Scope *scope, const char *source, const Evaluation *evaluation) {
    if (!evaluation->error || !strstr(evaluation->error, " has no ")) {
        return;
    }
    Compiler *compiler = compiler_in(scope, source, WITHOUT_EFFECTS);
    compiler->is_strict = true;
    if (!TRY(compile(compiler, parse_expression(source))) &&
        last_failure()->place == source + evaluation->error_position - 1 &&
        ends_with(last_failure()->message, "?")) {
        fail_again(last_failure());
    }
}

/* Nothing but the debugger's variable holds an object that is made for it. */
static bool gives_variable_new_object(const Expression *expression) {
    if (expression->operation != EXPR_ASSIGN ||
        expression->children[0]->operation != EXPR_VARIABLE) {
        return false;
    }
    Operation source = expression->children[1]->operation;
    return source == EXPR_NEW || source == EXPR_NEW_ARRAY || source == EXPR_ARRAY_OF;
}

static Result run(const Scope *scope, Expression *expression, const char *source) {
    Evaluation *evaluation = remote_evaluation(scope, WITH_EFFECTS);
    HostValue value;
    expression_evaluate(evaluation, expression, &value);
    suggest_member(scope, source, evaluation);
    evaluation_check(evaluation, source);
    if (gives_variable_new_object(expression)) {
        object_keep_for_good(scope->debuggee, value.object);
    }
    Result result = result_from_value(value, expression->declared);
    result.generic = type_signature(type_of(expression));
    return result;
}

Result evaluate(const Scope *scope, const char *source) {
    return run(scope, compile_source(scope, source), source);
}

Result evaluate_without_effects(const Scope *scope, const char *source) {
    const Expression *expression =
        compile(compiler_in(scope, source, WITHOUT_EFFECTS), parse_expression(source));
    Evaluation *evaluation = remote_evaluation(scope, WITHOUT_EFFECTS);
    HostValue value;
    expression_evaluate(evaluation, expression, &value);
    if (evaluation->needs_program) {
        fail("That would run the program's code, or change the program.");
    }
    evaluation_check(evaluation, source);
    return result_from_value(value, expression->declared);
}

Shown evaluate_to_show(const Scope *scope, const char *source, ValueStyle style) {
    Expression *expression = compile_source(scope, source);
    if (!is_selection(expression)) {
        return (Shown){.result = run(scope, expression, source)};
    }
    Evaluation *evaluation = remote_evaluation(scope, WITH_EFFECTS);
    const Excerpt *excerpt = excerpt_collect(evaluation, expression, style);
    evaluation_check(evaluation, source);
    return (Shown){.excerpt = excerpt};
}

void shown_describe(cJSON *into, Debuggee *debuggee, const Shown *shown, ValueStyle style) {
    if (shown->excerpt) {
        excerpt_describe(into, debuggee, shown->excerpt, style);
    } else {
        result_describe(into, debuggee, &shown->result, style);
    }
}

static bool test(const Scope *scope, const Expression *condition, const char *source) {
    Evaluation *evaluation = remote_evaluation(scope, WITH_EFFECTS);
    bool holds;
    expression_test(evaluation, condition, &holds);
    evaluation_check(evaluation, source);
    return holds;
}

bool evaluate_boolean(const Scope *scope, const char *source) {
    return test(scope, compile_source(scope, source), source);
}

Datum evaluate_as(const Scope *scope, const char *source, const char *descriptor) {
    Result result = evaluate(scope, source);
    HostValue value = value_from_result(&result);
    Evaluation *evaluation = remote_evaluation(scope, WITH_EFFECTS);
    call_convert(evaluation, &value, descriptor, evaluation->frame_class);
    evaluation_check(evaluation, source);
    return datum_from_value(value);
}

TypeAnswer evaluate_type(const Scope *scope, const char *source) {
    Compiler *compiler = compiler_in(scope, source, WITHOUT_EFFECTS);
    TypeName type;
    if (parse_type_name(source, &type) && (type.dimensions || primitive_named(type.name))) {
        return (TypeAnswer){type_name(type_erasure(compile_type(compiler, &type))), NULL};
    }
    const Syntax *syntax = parse_expression(source);
    Meaning meaning = compile_meaning(compiler, syntax);
    if (meaning.class) {
        return (TypeAnswer){type_name(meaning.class), NULL};
    }
    const Expression *expression =
        meaning.value ? inline_constant(compiler, meaning.value) : compile(compiler, syntax);
    if (is_selection(expression)) {
        return (TypeAnswer){0};
    }
    const char *runtime = peek_type(scope, expression, source).descriptor;
    if (!runtime && !*expression->declared) {
        runtime = NULL_DESCRIPTOR;
        if (expression->operation >= EXPR_CALL) {
            fail("Only running that would tell its type.");
        }
    }
    return (TypeAnswer){*expression->declared ? type_name(expression->declared) : NULL,
                        runtime ? type_name(runtime) : NULL};
}

/* Class.field, which stands for that field of every instance if it is not static. */
static FieldMirror *field_of_class(Compiler *compiler, const Syntax *syntax) {
    if (syntax->operation != EXPR_FIELD || syntax->children.count == 0) {
        return NULL;
    }
    const char *owner = compile_meaning(compiler, syntax->children.items[0]).class;
    return owner
               ? find_field(&compiler->types, type_from_descriptor(owner, NULL), syntax->name).field
               : NULL;
}

Lvalue evaluate_lvalue(const Scope *scope, const char *source) {
    Compiler *compiler = compiler_in(scope, source, WITH_EFFECTS);
    const Syntax *syntax = parse_expression(source);
    FieldMirror *field = field_of_class(compiler, syntax);
    Expression *variable = field                             ? NULL
                           : syntax->operation == EXPR_FIELD ? compile_variable(compiler, syntax)
                                                             : compile(compiler, syntax);
    field = variable && variable->operation == EXPR_STATIC ? node_of(variable)->field : field;
    if (field) {
        return (Lvalue){field->modifiers & ACC_STATIC ? LVALUE_STATIC : LVALUE_FIELD,
                        type_of_letter(*field->descriptor), .field = field};
    }
    Evaluation *evaluation = remote_evaluation(scope, WITH_EFFECTS);
    evaluation->never_initializes = true;
    Place place;
    expression_locate(evaluation, variable, &place);
    evaluation_check(evaluation, source);
    if (place.kind == PLACE_OPERAND || place.kind == PLACE_VARIABLE) {
        fail_at(source, "That is not one of the program's variables.");
    }
    LvalueKind kind = place.kind == PLACE_SLOT     ? LVALUE_SLOT
                      : place.kind == PLACE_STATIC ? LVALUE_STATIC
                      : place.kind == PLACE_FIELD  ? LVALUE_FIELD
                                                   : LVALUE_ELEMENT;
    return (Lvalue){kind, place.type ? place.type : TYPE_REFERENCE, (uint32_t)place.index,
                    place.object, place.field ? place.field->handle : NULL};
}

void expression_check(const char *source) {
    parse_expression(source);
}

/* Null suits every conversion, so a trial with nulls checks just the format and the count. */
static Syntax *parse_checked_format(const char *source) {
    Syntax *syntax = parse_format(source);
    Compiler *compiler = compiler_new(source, NULL, (ClassScope){0});
    Expression *format = new_node(compiler, syntax, EXPR_FORMAT, NULL, syntax->name);
    HostValue *nulls = SCRATCH_ARRAY(HostValue, syntax->children.count + 1);
    for (size_t i = 0; i < syntax->children.count; i++) {
        nulls[i] = host_reference(0);
    }
    if (!text_format(compiler->lookups, &format->text, nulls, syntax->children.count,
                     &(HostValue){0})) {
        fail_at(syntax->at, "%s", compiler->lookups->error);
    }
    return syntax;
}

void expression_check_format(const char *source) {
    parse_checked_format(source);
}

static const Expression *decode(const CompiledExpression *compiled) {
    const char *error;
    const Expression *expression =
        expression_decode(scratch(), compiled->bytes, compiled->length, &error);
    if (!expression) {
        fail("%s", error);
    }
    return expression;
}

static CompiledExpression encode(const Compiler *compiler, const Expression *expression) {
    Buffer *encoded = scratch_buffer();
    expression_encode(encoded, expression);
    CompiledExpression compiled = {(uint8_t *)encoded->bytes, encoded->length,
                                   compiler->needs_debugger};
    decode(&compiled);
    return compiled;
}

static CompiledExpression compile_for_later(const Scope *scope, CodeLocation location,
                                            const char *source, const Syntax *syntax) {
    Compiler *compiler = compiler_at(scope, source, location);
    compiler->is_strict = true;
    const Expression *expression = compile(compiler, syntax);
    const char *type = expression->declared;
    if (syntax->operation != EXPR_FORMAT && *type && unboxed_type(type) != TYPE_BOOLEAN &&
        !same_text(type, OBJECT_DESCRIPTOR)) {
        fail_at(syntax->at, "A condition must be a boolean, but this is of type %s.%s",
                type_name(type), syntax->operation == EXPR_ASSIGN ? " Did you mean ==?" : "");
    }
    return encode(compiler, expression);
}

CompiledExpression compile_event_condition(const Scope *scope, const char *source, Type accessed) {
    Compiler *compiler = compiler_in(scope, source, WITH_EFFECTS);
    compiler->accessed = accessed;
    return encode(compiler, compile(compiler, parse_expression(source)));
}

CompiledExpression compile_condition(const Scope *scope, CodeLocation location,
                                     const char *source) {
    return compile_for_later(scope, location, source, parse_expression(source));
}

CompiledExpression compile_format(const Scope *scope, CodeLocation location, const char *source) {
    return compile_for_later(scope, location, source, parse_checked_format(source));
}

bool compiled_test(const Scope *scope, const CompiledExpression *condition) {
    return test(scope, decode(condition), NULL);
}

static void print(const Scope *scope, const Expression *format, const char *source, Buffer *out) {
    Evaluation *evaluation = remote_evaluation(scope, WITH_EFFECTS);
    expression_print(evaluation, format, out);
    evaluation_check(evaluation, source);
}

void compiled_print(const Scope *scope, const CompiledExpression *format, Buffer *out) {
    print(scope, decode(format), NULL, out);
}

void evaluate_format(const Scope *scope, const char *source, Buffer *out) {
    Compiler *compiler = compiler_in(scope, source, WITH_EFFECTS);
    print(scope, compile(compiler, parse_checked_format(source)), source, out);
}
