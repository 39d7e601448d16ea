#include "debugger/expression/lambdas.h"

#include "debugger/expression/names.h"
#include "debugger/expression/overloads.h"
#include "protocol/expression/arithmetic.h"

static bool is_constructor_reference(const Function *function) {
    return same_text(function->syntax->name, "new");
}

static const char *dotted_name(const Syntax *name) {
    return name->children.count
               ? scratch_format("%s.%s", dotted_name(name->children.items[0]), name->name)
               : name->name;
}

/* A reference's receiver is evaluated once, when the function is made, and must not be null. */
static Expression *bind_receiver(Compiler *compiler, Function *function, Expression *value) {
    const Syntax *syntax = function->syntax;
    expect_value(value);
    Expression *keep =
        compile_statement(compiler, implied_syntax(syntax, EXPR_BIND, "", syntax_for(value)));
    function->receiver = read_binding(compiler, syntax, compiler->bindings);
    function->qualifier = type_of(value);
    compiler->bindings = function->bindings;
    Expression *check =
        new_null_check(compiler, function->receiver, "The value before :: is null.");
    return in_sequence(compiler, keep, in_sequence(compiler, check, function->node));
}

static Expression *compile_qualifier(Compiler *compiler, Function *function) {
    const Syntax *syntax = function->syntax;
    if (syntax->children.count == 0) {
        function->qualifier = compile_type(compiler, &syntax->type);
        return function->node;
    }
    const Syntax *qualifier = syntax->children.items[0];
    Meaning meaning = compile_meaning(compiler, qualifier);
    if (meaning.package) {
        unknown_name(compiler, qualifier, meaning.package);
    }
    if (meaning.class) {
        function->qualifier = type_from_descriptor(meaning.class, NULL);
        return function->node;
    }
    if (is_constructor_reference(function)) {
        fail_at(qualifier->at, "Expected a class before ::new.");
    }
    if (!is_self(qualifier)) {
        return bind_receiver(compiler, function, inline_constant(compiler, meaning.value));
    }
    function->receiver = meaning.value;
    function->qualifier = type_of(meaning.value);
    return function->node;
}

Expression *compile_function(Compiler *compiler, const Syntax *syntax) {
    Function *function = SCRATCH_NEW(Function);
    *function = (Function){syntax, new_node(compiler, syntax, EXPR_LAMBDA, NULL, ""),
                           .bindings = compiler->bindings};
    function->whole = syntax->is_reference ? compile_qualifier(compiler, function) : function->node;
    node_of(function->whole)->function = function;
    SCRATCH_PUSH(&compiler->functions, function);
    compiler->needs_debugger = true;
    return function->whole;
}

/* ---- What can be told before the target is known ---- */

/* The type of the interface's one method, with no wildcards left (JLS 9.9). `method` is NULL if the
   type is no functional interface. */
typedef struct FunctionType {
    const MethodMirror *method;
    MethodType type;
} FunctionType;

static FunctionType function_type(TypeSystem *types, SourceType *target) {
    target = type_resolved(target);
    if (target->kind != KIND_CLASS) {
        return (FunctionType){0};
    }
    SourceType *ground = arena_copy(scratch(), target, sizeof *target);
    ground->arguments = (TypeList){0};
    VECTOR_EACH (entry, &target->arguments) {
        SourceType *argument = *entry;
        SCRATCH_PUSH(&ground->arguments, argument->kind != KIND_WILDCARD ? argument
                                         : argument->lower               ? argument->lower
                                                                         : argument->upper);
    }
    Member member = functional_method(types, ground);
    if (!member.method) {
        return (FunctionType){0};
    }
    return (FunctionType){member.method,
                          method_type(types, member.owner, member.method, member.method->descriptor,
                                      (Instantiation){0})};
}

static bool returns_value(const Syntax *statement) {
    bool found = statement->operation == EXPR_YIELD && statement->children.count;
    bool has_statements =
        statement->operation == EXPR_STATEMENTS || statement->operation == EXPR_IF;
    for (size_t i = 0; has_statements && i < statement->children.count; i++) {
        found |= returns_value(statement->children.items[i]);
    }
    return found;
}

static bool has_shape(const Syntax *lambda, bool is_void) {
    const Syntax *body = lambda->children.items[0];
    Operation operation = body->operation;
    if (operation == EXPR_STATEMENTS) {
        return is_void ? !returns_value(body) : !can_complete(body);
    }
    return !is_void || (operation >= EXPR_ASSIGN && operation <= EXPR_UPDATE_AFTER) ||
           (operation >= EXPR_CALL && operation <= EXPR_NEW);
}

static MemberList referenced_methods(Compiler *compiler, const Function *function) {
    return find_methods(&compiler->types, function->qualifier,
                        is_constructor_reference(function) ? "<init>" : function->syntax->name);
}

/* A name that is no method's is let pass, for the body to report. */
static bool reference_takes(Compiler *compiler, const Function *function, size_t count) {
    MemberList members = referenced_methods(compiler, function);
    VECTOR_EACH (member, &members) {
        const MethodMirror *method = member->method;
        bool takes_receiver =
            !function->receiver && !method_is_static(method) && *method->name != '<';
        size_t arity = descriptor_argument_count(declared_descriptor(&compiler->classes, method));
        if (method->modifiers & ACC_VARARGS || arity + takes_receiver == count) {
            return true;
        }
    }
    return members.count == 0 || function->qualifier->kind == KIND_ARRAY;
}

/* The one method that a reference can mean, or NULL (JLS 15.13.1). */
static const MethodMirror *exact_method(Compiler *compiler, const Function *function) {
    MemberList members =
        function->syntax->is_reference ? referenced_methods(compiler, function) : (MemberList){0};
    bool is_exact = members.count == 1 && !(members.items[0].method->modifiers & ACC_VARARGS) &&
                    function->qualifier->kind != KIND_ARRAY;
    return is_exact ? members.items[0].method : NULL;
}

/* Undoes a compilation that was only a trial. */
static void roll_back(Compiler *compiler, const Compiler *before) {
    types_undo(&compiler->types, before->types.trail.count);
    compiler->open_nodes.count = before->open_nodes.count;
    compiler->functions.count = before->functions.count;
    compiler->types.ignores_arguments = before->types.ignores_arguments;
    compiler->types.was_unchecked = before->types.was_unchecked;
    compiler->bindings = before->bindings;
    compiler->results = before->results;
    compiler->result_keyword = before->result_keyword;
    compiler->in_lambda = before->in_lambda;
}

static const char *result_with_own_types(Compiler *compiler, const Function *function) {
    compiler->bindings = function->bindings;
    compiler->in_lambda = true;
    VECTOR_EACH (parameter, &function->syntax->parameters) {
        declare_binding(compiler, (*parameter)->name, compile_type(compiler, &(*parameter)->type));
    }
    const Syntax *body = function->syntax->children.items[0];
    if (body->operation != EXPR_STATEMENTS) {
        return compile(compiler, body)->declared;
    }
    OpenMark mark = open_mark(compiler);
    compiler->results = SCRATCH_NEW(ResultList);
    compiler->result_keyword = "return";
    compile_statement(compiler, body);
    finish_since(compiler, mark);
    return compiler->results->count == 1 ? (*compiler->results->items[0])->declared : "";
}

/* The descriptor of what it gives whatever its target is, or "" if that is not known. NULL if its
   parameters have no types of their own. */
static const char *own_result(Compiler *compiler, Function *function) {
    const Syntax *syntax = function->syntax;
    const MethodMirror *method = exact_method(compiler, function);
    if (syntax->is_reference) {
        return !method                         ? NULL
               : *method->name == '<'          ? method->owner->descriptor
               : strstr(method->generic, ")T") ? ""
                                               : descriptor_result(method->descriptor);
    }
    if (syntax->parameters.count && !syntax->parameters.items[0]->type.name) {
        return NULL;
    }
    if (!function->result) {
        Compiler before = *compiler;
        function->result = "";
        TRY(function->result = result_with_own_types(compiler, function));
        roll_back(compiler, &before);
    }
    return function->result;
}

/* An int may be a constant, which narrows. */
static bool result_fits(TypeSystem *types, const char *result, SourceType *wanted) {
    Type primitive = type_as_primitive(wanted);
    if (!result || !*result || primitive == TYPE_VOID) {
        return true;
    }
    Type given = unboxed_type(result);
    const char *erased = type_erasure(wanted);
    if (*result == 'V' || primitive) {
        return arithmetic_widens(given, primitive) || (*result == 'I' && is_numeric(primitive));
    }
    return same_text(result, OBJECT_DESCRIPTOR) || (*result == 'I' && unboxed_type(erased)) ||
           is_subclass(types, given ? box_descriptor(given) : result, erased);
}

bool function_fits(Compiler *compiler, Function *function, SourceType *target) {
    if (target->kind == KIND_INFERRED) {
        return true;
    }
    FunctionType wanted = function_type(&compiler->types, target);
    const Syntax *syntax = function->syntax;
    size_t count = wanted.type.parameters.count;
    if (!wanted.method) {
        return false;
    }
    bool is_void = type_as_primitive(wanted.type.result) == TYPE_VOID;
    return (syntax->is_reference ? reference_takes(compiler, function, count)
                                 : syntax->parameters.count == count && has_shape(syntax, is_void));
}

bool function_result_fits(Compiler *compiler, Function *function, SourceType *target) {
    FunctionType wanted = function_type(&compiler->types, target);
    return !wanted.method ||
           result_fits(&compiler->types, own_result(compiler, function), wanted.type.result);
}

bool function_prefers(Compiler *compiler, Function *function, SourceType *first,
                      SourceType *second) {
    FunctionType one = function_type(&compiler->types, first);
    FunctionType other = function_type(&compiler->types, second);
    const char *given = own_result(compiler, function);
    if (!given || !one.method || !other.method) {
        return false;
    }
    Type mine = type_as_primitive(one.type.result);
    Type theirs = type_as_primitive(other.type.result);
    if (mine == TYPE_VOID || theirs == TYPE_VOID) {
        return theirs == TYPE_VOID;
    }
    if (!mine != !theirs) {
        const Syntax *syntax = function->syntax;
        bool is_switch =
            !syntax->is_reference && syntax->children.items[0]->operation == EXPR_SWITCH;
        return (is_primitive(type_of_letter(*given)) && !is_switch) == is_primitive(mine);
    }
    return mine ? arithmetic_widens(mine, theirs)
                : is_subclass(&compiler->types, type_erasure(one.type.result),
                              type_erasure(other.type.result));
}

/* ---- Bodies ---- */

static Syntax *with_arguments(Syntax *call, SyntaxList arguments, size_t first) {
    for (size_t i = first; i < arguments.count; i++) {
        SCRATCH_PUSH(&call->children, arguments.items[i]);
    }
    return call;
}

static Syntax *creation_syntax(const Function *function, SyntaxList arguments) {
    const Syntax *syntax = function->syntax;
    bool is_array = function->qualifier->kind == KIND_ARRAY;
    Syntax *creation = implied_syntax(syntax, is_array ? EXPR_NEW_ARRAY : EXPR_NEW, "new", NULL);
    creation->type = syntax->children.count
                         ? (TypeName){syntax->at, .name = dotted_name(syntax->children.items[0])}
                         : syntax->type;
    creation->type.is_diamond = creation->type.arguments.count == 0;
    if (is_array && arguments.count != 1) {
        fail_at(syntax->at, "An array is made from one length.");
    }
    return with_arguments(creation, arguments, 0);
}

static Syntax *call_syntax(const Function *function, const Syntax *qualifier, SyntaxList arguments,
                           size_t first) {
    Syntax *call = implied_syntax(function->syntax, EXPR_CALL, function->syntax->name, qualifier);
    call->type_arguments = function->syntax->type_arguments;
    return with_arguments(call, arguments, first);
}

/* In List::size, the raw type takes its arguments from the first parameter. */
static Syntax *unbound_receiver(Compiler *compiler, const Function *function, Expression *first) {
    SourceType *type = function->qualifier;
    if (type->kind == KIND_CLASS && type->arguments.count == 0) {
        SourceType *given = type_of(first);
        SourceType *view = supertype_named(&compiler->types, type_boxed(given), type->descriptor);
        type = view                   ? view
               : type_is_vague(given) ? type_from_descriptor(type->descriptor, given)
                                      : type;
    }
    return syntax_for(cast_to(compiler, function->syntax, first, type));
}

/* Type::name is a static method if one applies, and otherwise the first argument's own. */
static Expression *compile_referenced(Compiler *compiler, const Function *function,
                                      SyntaxList arguments) {
    const Syntax *qualifier =
        function->syntax->children.count ? function->syntax->children.items[0] : NULL;
    if (is_constructor_reference(function)) {
        return compile_open(compiler, creation_syntax(function, arguments));
    }
    if (function->receiver) {
        qualifier = is_self(qualifier) ? qualifier : syntax_for(function->receiver);
        return compile_open(compiler, call_syntax(function, qualifier, arguments, 0));
    }
    bool has_instance_method = false;
    MemberList members = referenced_methods(compiler, function);
    VECTOR_EACH (member, &members) {
        has_instance_method |= !method_is_static(member->method);
    }
    Compiler before = *compiler;
    Expression *call;
    if (qualifier &&
        TRY(call = compile_open(compiler, call_syntax(function, qualifier, arguments, 0)))) {
        return call;
    }
    if (qualifier && (!has_instance_method || arguments.count == 0)) {
        fail_again(last_failure());
    }
    if (arguments.count == 0) {
        fail_at(function->syntax->at, "%s needs an object.", function->syntax->name);
    }
    roll_back(compiler, &before);
    qualifier = unbound_receiver(compiler, function, arguments.items[0]->compiled);
    return compile_open(compiler, call_syntax(function, qualifier, arguments, 1));
}

/* What is written can decide a parameter's type, as in comparing(Order::id).reversed(). */
static void bound_parameters(Compiler *compiler, const Function *function, TypeList parameters) {
    TypeSystem *types = &compiler->types;
    const MethodMirror *method = exact_method(compiler, function);
    TypeList written = {0};
    if (method && !function->receiver && !method_is_static(method) && *method->name != '<') {
        SCRATCH_PUSH(&written, function->qualifier);
    }
    if (method && !*method->generic) {
        EACH_PARAMETER (parameter, declared_descriptor(&compiler->classes, method)) {
            SCRATCH_PUSH(&written, type_from_descriptor(parameter, NULL));
        }
    }
    VECTOR_EACH (parameter, &function->syntax->parameters) {
        if ((*parameter)->type.name) {
            SCRATCH_PUSH(&written, compile_type(compiler, &(*parameter)->type));
        }
    }
    for (size_t i = 0; i < SMALLER(written.count, parameters.count); i++) {
        size_t mark = types->trail.count;
        if (!(method ? is_subtype : is_same_type)(types, parameters.items[i],
                                                  type_boxed(written.items[i]))) {
            types_undo(types, mark);
        }
    }
}

/* A written type counts even where Java would want another: the value is cast when it is used. */
static SyntaxList declare_parameters(Compiler *compiler, const Function *function,
                                     TypeList parameters) {
    const Syntax *syntax = function->syntax;
    TypeList types = {0};
    for (size_t i = 0; i < parameters.count; i++) {
        bool is_determined = type_is_determined(parameters.items[i]);
        SourceType *type = type_solve(&compiler->types, parameters.items[i]);
        const Syntax *parameter = syntax->is_reference ? NULL : syntax->parameters.items[i];
        if (parameter && parameter->at == compiler->sought.at && is_determined) {
            compiler->sought.type = type;
        }
        SourceType *written =
            parameter && parameter->type.name ? compile_type(compiler, &parameter->type) : type;
        if (type_as_primitive(written) != type_as_primitive(type)) {
            fail_at(parameter->type.at, "This parameter is of type %s.",
                    type_name(type_erasure(type)));
        }
        SCRATCH_PUSH(&types, written);
    }
    SyntaxList reads = {0};
    function->node->number = compiler->binding_count;
    for (size_t i = 0; i < types.count; i++) {
        const char *name = syntax->is_reference ? "" : syntax->parameters.items[i]->name;
        const Binding *binding = declare_binding(compiler, name, types.items[i]);
        SCRATCH_PUSH(&reads, syntax_for(read_binding(compiler, syntax, binding)));
    }
    return reads;
}

static Expression *compile_code(Compiler *compiler, const Function *function, SyntaxList arguments,
                                bool is_void) {
    const Syntax *body =
        function->syntax->is_reference ? NULL : function->syntax->children.items[0];
    if (body && body->operation == EXPR_STATEMENTS) {
        return compile_statement(compiler, body);
    }
    Expression *value =
        body ? compile_open(compiler, body) : compile_referenced(compiler, function, arguments);
    return is_void ? value : new_yield(compiler, function->syntax, value);
}

static void check_result(Compiler *compiler, Expression **result, SourceType *wanted) {
    const Syntax *syntax = node_of(*result)->syntax;
    Type narrow = unboxed_type(type_erasure(wanted));
    if (narrow && is_constant_within(*result, narrow)) {
        *result = cast_to(compiler, syntax, *result, type_primitive(narrow));
    }
    if (!offer_target(compiler, *result, wanted) && type_resolved(wanted)->kind != KIND_INFERRED) {
        fail_at(syntax->at, "The result must be of type %s.", type_name(type_erasure(wanted)));
    }
}

static FunctionType settle_target(Compiler *compiler, Function *function) {
    const Syntax *syntax = function->syntax;
    SourceType *target = function->target ? type_resolved(function->target) : NULL;
    if (!target) {
        fail_at(syntax->at, "A %s needs a type: pass it to a method, or cast it.",
                syntax->is_reference ? "method reference" : "lambda");
    }
    target = target->kind == KIND_INFERRED ? type_solve(&compiler->types, target) : target;
    if (!function_fits(compiler, function, target)) {
        fail_at(syntax->at, "This cannot be a %s.", type_name(type_erasure(target)));
    }
    FunctionType wanted = function_type(&compiler->types, target);
    with_type(function->whole, target);
    Expression *node = with_type(function->node, target);
    node->class = node->declared;
    node->name = wanted.method->name;
    node->signature = wanted.method->descriptor;
    return wanted;
}

/* The results stay open, since they may depend on what the call around the lambda is inferred as.
 */
static void compile_body(Compiler *compiler, Function *function) {
    Compiler outside = *compiler;
    FunctionType wanted = settle_target(compiler, function);
    ResultList results = {0};
    function->is_compiled = true;
    compiler->bindings = function->bindings;
    compiler->results = &results;
    compiler->result_keyword = "return";
    compiler->in_lambda = true;
    bound_parameters(compiler, function, wanted.type.parameters);
    SyntaxList arguments = declare_parameters(compiler, function, wanted.type.parameters);
    bool is_void = type_as_primitive(wanted.type.result) == TYPE_VOID;
    with_child(function->node, compile_code(compiler, function, arguments, is_void));
    VECTOR_EACH (result, &results) {
        check_result(compiler, *result, wanted.type.result);
    }
    compiler->bindings = outside.bindings;
    compiler->results = outside.results;
    compiler->result_keyword = outside.result_keyword;
    compiler->in_lambda = outside.in_lambda;
}

void compile_if_explicit(Compiler *compiler, Function *function) {
    const Syntax *syntax = function->syntax;
    FunctionType wanted = function_type(&compiler->types, function->target);
    bool has_types = syntax->is_reference
                         ? wanted.type.parameters.count == 0
                         : syntax->parameters.count == 0 || syntax->parameters.items[0]->type.name;
    if (wanted.method && has_types) {
        compile_body(compiler, function);
    }
}

/* Whether something is known of each parameter's type. */
static bool is_ready(Compiler *compiler, const Function *function) {
    TypeList parameters = function->target
                              ? function_type(&compiler->types, function->target).type.parameters
                              : (TypeList){0};
    VECTOR_EACH (parameter, &parameters) {
        if (!type_is_determined(*parameter)) {
            return false;
        }
    }
    return true;
}

/* From left to right, but one whose parameters wait for another's result goes after that. */
void compile_bodies(Compiler *compiler, size_t first) {
    for (;;) {
        Function *next = NULL;
        for (size_t i = first; i < compiler->functions.count; i++) {
            Function *function = compiler->functions.items[i];
            if (!function->is_compiled && is_ready(compiler, function)) {
                next = function;
                break;
            }
            next = next || function->is_compiled ? next : function;
        }
        if (!next) {
            return;
        }
        size_t count = compiler->functions.count;
        compile_body(compiler, next);
        compile_bodies(compiler, count); /* those within it, on which its result may depend */
    }
}
