/* Compiles calls and `new`. A call that static types do not settle is left to the evaluator, which
   chooses by the values and reports what is wrong. */
#include "debugger/expression/lambdas.h"
#include "debugger/expression/names.h"
#include "debugger/expression/overloads.h"
#include "protocol/expression/selection.h"

/* A call as it is written. */
typedef struct WrittenCall {
    const Syntax *syntax;
    Operation operation;
    SourceType *type;     /* which is searched */
    Expression *receiver; /* or the outer instance for a constructor; may be NULL */
    Call call;
    unsigned misses; /* the scope's count before the search */
} WrittenCall;

static WrittenCall begin_site(Compiler *compiler, const Syntax *syntax, Operation operation,
                              SourceType *type, Expression *receiver) {
    WrittenCall site = {syntax, operation, type, receiver, .misses = compiler->classes.misses};
    const char *name = operation == EXPR_NEW ? "<init>" : syntax->name;
    site.call.candidates = find_methods(&compiler->types, type, name);
    return site;
}

/* Misses among the arguments have had their effect on those arguments' types. */
static void compile_arguments(Compiler *compiler, WrittenCall *site) {
    const Syntax *syntax = site->syntax;
    unsigned misses = compiler->classes.misses;
    size_t first = syntax->operation == EXPR_CALL || syntax->has_outer;
    for (size_t i = first; i < syntax->children.count; i++) {
        SCRATCH_PUSH(&site->call.arguments, compile_open(compiler, syntax->children.items[i]));
        expect_value(VECTOR_LAST(&site->call.arguments));
    }
    VECTOR_EACH (name, &syntax->type_arguments) {
        SCRATCH_PUSH(&site->call.type_arguments, compile_type_argument(compiler, name));
    }
    site->misses += compiler->classes.misses - misses;
}

static Expression *new_call(Compiler *compiler, const WrittenCall *site, Operation operation,
                            SourceType *type, const char *class) {
    const char *name = operation == EXPR_NEW ? "" : site->syntax->name;
    Expression *node = new_node(compiler, site->syntax, operation, type, name);
    node->class = class;
    return site->receiver && operation != EXPR_CALL_STATIC ? with_child(node, site->receiver)
                                                           : node;
}

/* ---- Calls that are settled now ---- */

static const char *last_parameter(const char *descriptor) {
    const char *last = descriptor + 1;
    EACH_PARAMETER (parameter, descriptor) {
        last = parameter;
    }
    return scratch_copy(last, (size_t)(descriptor_skip(last) - last));
}

static bool is_vague_operand(Expression *operand) {
    return !has_function(operand) && node_of(operand)->results.count == 0 &&
           type_is_vague(type_of(operand));
}

/* The evaluator checks a value only against the descriptor, which may have erased its type. */
static Expression *checked_argument(Compiler *compiler, Expression *argument, SourceType *parameter,
                                    const char *erased) {
    return is_vague_operand(argument) && !starts_with(erased, type_erasure(parameter))
               ? cast_to_type_argument(compiler, argument, parameter)
               : argument;
}

static void add_arguments(Compiler *compiler, Expression *node, const Call *call,
                          const Choice *choice) {
    TypeList parameters = choice->type.parameters;
    size_t fixed = parameters.count - choice->collects_varargs;
    const char *erased = declared_descriptor(&compiler->classes, choice->member.method) + 1;
    for (size_t i = 0; i < fixed; i++, erased = descriptor_skip(erased)) {
        with_child(node, checked_argument(compiler, call->arguments.items[i], parameters.items[i],
                                          erased));
    }
    if (choice->collects_varargs) {
        Expression *rest =
            new_node(compiler, node_of(node)->syntax, EXPR_ARRAY_OF, VECTOR_LAST(&parameters), "");
        for (size_t i = fixed; i < call->arguments.count; i++) {
            with_child(rest, call->arguments.items[i]);
        }
        node_of(rest)->erased =
            last_parameter(declared_descriptor(&compiler->classes, choice->member.method));
        leave_open(compiler, rest);
        with_child(node, rest);
    }
}

/* Two methods have a type that no signature can give. */
static SourceType *result_type(const WrittenCall *site, const Choice *choice) {
    const MethodMirror *method = choice->member.method;
    if (!site->receiver || !same_text(method->owner->descriptor, OBJECT_DESCRIPTOR)) {
        return choice->type.result;
    }
    if (same_text(method->name, "getClass")) {
        SourceType *class = type_from_descriptor(CLASS_DESCRIPTOR, NULL);
        SCRATCH_PUSH(&class->arguments,
                     type_wildcard(type_from_descriptor(type_erasure(site->type), NULL), NULL));
        return class;
    }
    return same_text(method->name, "clone") && *type_erasure(site->type) == '['
               ? site->type
               : choice->type.result;
}

static Expression *settled_call(Compiler *compiler, const WrittenCall *site, const Choice *choice) {
    const MethodMirror *method = choice->member.method;
    bool is_static = method_is_static(method);
    if (!is_static && !site->receiver && site->operation != EXPR_NEW) {
        fail_at(site->syntax->at, "%s is not static, so it needs an object.", method->name);
    }
    if (site->operation == EXPR_CALL_SUPER && method->modifiers & ACC_ABSTRACT) {
        fail_at(site->syntax->at, "%s is abstract.", method_title(method));
    }
    Operation operation = is_static ? EXPR_CALL_STATIC : site->operation;
    Expression *node =
        new_call(compiler, site, operation, result_type(site, choice), method->owner->descriptor);
    node->signature = method->descriptor;
    node_of(node)->is_generic = strstr(method->generic, ")T");
    VECTOR_EACH (argument, &site->call.arguments) {
        if (node_of(*argument)->function) {
            compile_if_explicit(compiler, node_of(*argument)->function);
        }
    }
    add_arguments(compiler, node, &site->call, choice);
    leave_open(compiler, node);
    if (is_static && site->receiver && !has_no_effects(site->receiver)) {
        node = in_sequence(compiler, site->receiver, node);
        leave_open(compiler, node);
    }
    return node;
}

/* ---- Calls that are left to the evaluator ---- */

static _Noreturn void explain(Compiler *compiler, const WrittenCall *site, Selection selection) {
    const Syntax *syntax = site->syntax;
    if (selection == SELECTION_NO_SUCH_NAME) {
        no_such_member(compiler, syntax, site->type, MEMBERS_METHODS);
    }
    bool is_generic = selection == SELECTION_NONE_APPLIES && erasure_applies(compiler, &site->call);
    Buffer *types = scratch_buffer();
    bool is_vague = false;
    VECTOR_EACH (argument, &site->call.arguments) {
        buffer_format(types, "%s%s", types->length ? ", " : "",
                      has_function(*argument)       ? "this lambda"
                      : is_vague_operand(*argument) ? "a value of unknown type"
                                                    : type_name(type_erasure(type_of(*argument))));
        is_vague |= is_vague_operand(*argument);
    }
    fail_at(syntax->at, "%s has %s %s that takes (%s).%s", type_name(type_erasure(site->type)),
            selection == SELECTION_AMBIGUOUS ? "more than one" : "no",
            site->operation == EXPR_NEW ? "constructor" : scratch_format("method %s", syntax->name),
            buffer_text(types),
            is_generic ? " The type arguments forbid it; a cast to a raw type would not."
            : is_vague ? " Add a cast."
                       : "");
}

static Expression *unsettled_call(Compiler *compiler, const WrittenCall *site, bool has_missed) {
    bool is_erased = type_resolved(site->type)->kind == KIND_ERASED;
    VECTOR_EACH (argument, &site->call.arguments) {
        is_erased |= type_of(*argument)->kind == KIND_ERASED;
    }
    bool is_new = site->operation == EXPR_NEW;
    Operation operation = site->receiver || is_new ? site->operation : EXPR_CALL_STATIC;
    SourceType *type = dynamic_type(is_erased || has_missed);
    if (is_new) {
        type =
            site->call.is_diamond ? type_from_descriptor(site->type->descriptor, type) : site->type;
    }
    Expression *node =
        new_call(compiler, site, operation, type,
                 operation == EXPR_CALL_STATIC || is_new ? site->type->descriptor : "");
    node->number = is_erased ? MEMBER_IN_DOUBT : 0;
    VECTOR_EACH (argument, &site->call.arguments) {
        with_child(node, *argument);
    }
    return node;
}

/* Bytecode and lambdas cannot wait for the values, so there what has no type is an Object. */
static void assume_objects(Compiler *compiler, Call *call) {
    VECTOR_EACH (argument, &call->arguments) {
        if (is_vague_operand(*argument) && type_of(*argument)->kind == KIND_UNKNOWN) {
            *argument = cast_to(compiler, node_of(*argument)->syntax, *argument, type_object());
        }
    }
}

static Expression *finish_call(Compiler *compiler, WrittenCall *site) {
    compile_arguments(compiler, site);
    bool must_settle = compiler->in_lambda;
    VECTOR_EACH (argument, &site->call.arguments) {
        must_settle |= has_function(*argument);
    }
    if (!must_settle && type_is_vague(site->type)) {
        return unsettled_call(compiler, site, false);
    }
    Choice choice;
    size_t mark = compiler->types.trail.count;
    Selection selection = choose_overload(compiler, &site->call, &choice);
    if (must_settle && selection == SELECTION_AMBIGUOUS) {
        assume_objects(compiler, &site->call);
        selection = choose_overload(compiler, &site->call, &choice);
    }
    bool has_missed = compiler->classes.misses > site->misses;
    bool is_sure = !has_missed || must_settle || site->call.candidates.count == 1;
    if (selection == SELECTION_FOUND && is_sure) {
        return settled_call(compiler, site, &choice);
    }
    /* The evaluator knows only erasures, so it would put an Integer into a List<String>. */
    if (must_settle || (selection == SELECTION_NONE_APPLIES && !has_missed &&
                        erasure_applies(compiler, &site->call))) {
        explain(compiler, site, selection);
    }
    types_undo(&compiler->types, mark);
    if (selection == SELECTION_NO_SUCH_NAME && !has_missed) {
        if (!site->receiver || site->operation != EXPR_CALL) {
            explain(compiler, site, selection);
        }
        expect_fall_back(compiler, site->syntax, site->receiver, MEMBERS_METHODS);
    }
    return unsettled_call(compiler, site, has_missed);
}

/* ---- Methods ---- */

static Expression *compile_generation(Compiler *compiler, const Syntax *syntax, bool wants_age) {
    if (syntax->children.count != 1) {
        fail_at(syntax->at, "%s takes one object.", syntax->name);
    }
    Expression *node =
        new_node(compiler, syntax, wants_age ? EXPR_AGE : EXPR_SPACE,
                 type_from_descriptor(wants_age ? "I" : STRING_DESCRIPTOR, NULL), "");
    return with_child(node, compile_value(compiler, syntax->children.items[0]));
}

static bool has_legal_member(MemberList members) {
    VECTOR_EACH (member, &members) {
        if (member->is_legal) {
            return true;
        }
    }
    return false;
}

/* Methods that several imports bring in are overloads of each other. */
static WrittenCall imported_site(Compiler *compiler, const Syntax *syntax) {
    WrittenCall site = {syntax, EXPR_CALL, .misses = compiler->classes.misses};
    for (int on_demand = 0; on_demand <= 1 && site.call.candidates.count == 0; on_demand++) {
        ClassList owners = static_import_owners(&compiler->classes, syntax->name, on_demand);
        VECTOR_EACH (owner, &owners) {
            SourceType *type = type_of_class(*owner, NULL);
            MemberList members = find_methods(&compiler->types, type, syntax->name);
            VECTOR_EACH (member, &members) {
                if (member->is_legal && method_is_static(member->method)) {
                    SCRATCH_PUSH(&site.call.candidates, *member);
                    site.type = site.type ? site.type : type;
                }
            }
        }
    }
    return site;
}

/* The innermost class that has a method of the name decides, whatever the arguments are. */
static Expression *compile_simple_call(Compiler *compiler, const Syntax *syntax) {
    bool wants_age = same_text(syntax->name, operation_spelling(EXPR_AGE));
    if (wants_age || same_text(syntax->name, operation_spelling(EXPR_SPACE))) {
        return compile_generation(compiler, syntax, wants_age);
    }
    WrittenCall unseen = {0};
    EnclosureList list = enclosures(compiler, syntax);
    VECTOR_EACH (around, &list) {
        WrittenCall site = begin_site(compiler, syntax, EXPR_CALL, around->type, around->instance);
        if (has_legal_member(site.call.candidates)) {
            return finish_call(compiler, &site);
        }
        unseen = unseen.call.candidates.count ? unseen : site;
    }
    WrittenCall imported = imported_site(compiler, syntax);
    if (imported.call.candidates.count == 0 && unseen.call.candidates.count == 0) {
        fail_at(syntax->at, "No method here is named %s.%s", syntax->name,
                suggestion(syntax->name, names_in_scope(compiler, MEMBERS_METHODS)));
    }
    MemberList rivals =
        unseen.call.candidates.count ? unseen.call.candidates : imported.call.candidates;
    VECTOR_EACH (member, &imported.call.candidates) {
        expect_sure_import(compiler, syntax, member->method->owner, rivals.items[0].method->owner);
    }
    return finish_call(compiler, imported.call.candidates.count ? &imported : &unseen);
}

static Expression *compile_qualified_call(Compiler *compiler, const Syntax *syntax) {
    const Syntax *qualifier = syntax->children.items[0];
    Meaning owner = compile_meaning(compiler, qualifier);
    if (owner.package) {
        unknown_name(compiler, qualifier, owner.package);
    }
    if (owner.value && is_selection(owner.value)) {
        return compile_count(compiler, syntax, owner.value);
    }
    Expression *receiver = owner.value ? inline_constant(compiler, owner.value) : NULL;
    bool is_super = is_self(qualifier) && same_text(qualifier->name, "super");
    if (receiver) {
        expect_value(receiver);
    }
    WrittenCall site = begin_site(compiler, syntax, is_super ? EXPR_CALL_SUPER : EXPR_CALL,
                                  receiver ? type_of(receiver) : meaning_type(owner), receiver);
    return finish_call(compiler, &site);
}

/* ---- Constructors ---- */

/* The innermost enclosing instance that has the class as a member, or declares it (JLS 15.9.2). */
static Expression *implied_outer(Compiler *compiler, const Syntax *syntax, ClassMirror *class,
                                 const char *descriptor) {
    bool is_inherited = !class_is_local(class) && !(class_modifiers(class) & ACC_PRIVATE);
    Expression *other = NULL;
    EnclosureList list = enclosures(compiler, syntax);
    VECTOR_EACH (around, &list) {
        if (around->instance && supertype_named(&compiler->types, around->type, descriptor)) {
            if (is_inherited || same_text(type_erasure(around->type), descriptor)) {
                return around->instance;
            }
            other = other ? other : around->instance;
        }
    }
    if (!other) {
        fail_at(syntax->at, "%s needs an enclosing %s, as in outer.new %s().", class->name,
                type_name(descriptor), syntax->type.name);
    }
    return other;
}

/* The variable is the one in scope where the class is declared. Code that lies deeper than that may
   have another of the name, and has captured the right one in its turn. */
static Expression *captured_argument(Compiler *compiler, const Syntax *syntax,
                                     const FieldMirror *field) {
    ClassScope *scope = &compiler->classes;
    const char *name = field->name + strlen(CAPTURED_PREFIX);
    ClassMirror *home = scope_outer_class(scope, field->owner);
    bool is_at_home = scope->class == home;
    Expression *value = is_at_home && may_declare(sites_around_class(compiler, field->owner), name)
                            ? find_local(compiler, syntax, name)
                            : NULL;
    EnclosureList list = enclosures(compiler, syntax);
    for (size_t i = 0; !value && i < list.count; i++) {
        ClassMirror *class = list.items[i].class;
        is_at_home |= class && scope_outer_class(scope, class) == home;
        value = is_at_home ? find_captured(compiler, syntax, &list.items[i], name) : NULL;
    }
    if (!value) {
        fail_at(syntax->at, "%s captures the variable %s, which is out of reach here.",
                field->owner->name, name);
    }
    return value;
}

static SourceType *created_type(Compiler *compiler, const Syntax *syntax, Expression *outer) {
    if (!outer) {
        return compile_type(compiler, &syntax->type);
    }
    const char *descriptor =
        resolve_nested_class(&compiler->classes, type_erasure(type_of(outer)), syntax->type.name);
    if (!descriptor) {
        fail_at(syntax->type.at, "%s has no inner class %s.",
                type_name(type_erasure(type_of(outer))), syntax->type.name);
    }
    SourceType *type = type_from_descriptor(descriptor, NULL);
    VECTOR_EACH (argument, &syntax->type.arguments) {
        SCRATCH_PUSH(&type->arguments, compile_type_argument(compiler, argument));
    }
    return type;
}

static Expression *checked_not_null(Compiler *compiler, const Syntax *syntax, Expression *outer) {
    const Binding *outside = compiler->bindings;
    Expression *keep =
        compile_statement(compiler, implied_syntax(syntax, EXPR_BIND, "", syntax_for(outer)));
    Expression *kept = read_binding(compiler, syntax, compiler->bindings);
    compiler->bindings = outside;
    Expression *check = new_null_check(compiler, kept, "The enclosing instance is null.");
    return in_sequence(compiler, keep, in_sequence(compiler, check, kept));
}

static Expression *compile_new(Compiler *compiler, const Syntax *syntax) {
    Expression *outer =
        syntax->has_outer ? compile_value(compiler, syntax->children.items[0]) : NULL;
    SourceType *type = created_type(compiler, syntax, outer);
    ClassMirror *class = type->kind == KIND_CLASS ? type_class(&compiler->types, type) : NULL;
    if (type->kind != KIND_CLASS || (class && class_modifiers(class) & (ACC_ABSTRACT | ACC_ENUM))) {
        fail_at(syntax->type.at, "%s cannot be instantiated.", type_name(type_erasure(type)));
    }
    HiddenParameters hidden =
        class ? hidden_parameters(&compiler->classes, class) : (HiddenParameters){0};
    if (outer && class && !hidden.outer) {
        fail_at(syntax->type.at, "%s is static, so it has no enclosing instance.", class->name);
    }
    if (hidden.outer) {
        outer = outer ? checked_not_null(compiler, syntax, outer)
                      : implied_outer(compiler, syntax, class, hidden.outer);
        type->outer = class_is_local(class)
                          ? NULL
                          : supertype_named(&compiler->types, type_of(outer), hidden.outer);
    }
    WrittenCall site = begin_site(compiler, syntax, EXPR_NEW, type, outer);
    site.call.is_diamond = syntax->type.is_diamond;
    Expression *node = finish_call(compiler, &site);
    VECTOR_EACH (field, &hidden.captured) {
        with_child(node, captured_argument(compiler, syntax, *field));
    }
    return node;
}

Expression *compile_call(Compiler *compiler, const Syntax *syntax) {
    return syntax->operation == EXPR_NEW           ? compile_new(compiler, syntax)
           : syntax->operation == EXPR_CALL_STATIC ? compile_simple_call(compiler, syntax)
                                                   : compile_qualified_call(compiler, syntax);
}
