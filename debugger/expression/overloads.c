#include "debugger/expression/overloads.h"

#include "debugger/expression/lambdas.h"
#include "protocol/expression/arithmetic.h"

typedef enum Phase { PHASE_STRICT, PHASE_BOXING, PHASE_VARARGS, PHASE_COUNT } Phase;

/* Each is tried if the one before finds no method. */
typedef enum Round {
    ROUND_JAVA,
    ROUND_ANY_ACCESS,
    ROUND_ERASED, /* for a call that cannot be left to the evaluator */
    ROUND_COUNT,
} Round;

typedef struct Context {
    bool boxes;
    bool is_final; /* the operands are to remember their targets */
    bool has_rivals;
} Context;

typedef VECTOR(Choice) ChoiceList;

bool has_function(Expression *node) {
    VECTOR_EACH (result, &node_of(node)->results) {
        if (has_function(**result)) {
            return true;
        }
    }
    return node_of(node)->function;
}

/* JLS 18.5.2.1: a variable that is already bounded by a box stands for that box. */
static bool unboxes_to(TypeSystem *types, SourceType *type, SourceType *target) {
    Type primitive = unboxed_type(type_erasure(type));
    for (BoundKind kind = 0; type->kind == KIND_INFERRED && kind < BOUND_KINDS; kind++) {
        VECTOR_EACH (bound, &type->bounds[kind]) {
            primitive = primitive ? primitive : unboxed_type(type_erasure(*bound));
        }
    }
    if (primitive && type->kind == KIND_INFERRED &&
        !is_same_type(types, type, type_boxed(type_primitive(primitive)))) {
        return false;
    }
    return primitive ? arithmetic_widens(primitive, type_as_primitive(target))
                     : type->kind == KIND_INFERRED && is_same_type(types, type, type_boxed(target));
}

static bool converts(TypeSystem *types, SourceType *type, SourceType *target, bool boxes) {
    Type from = type_as_primitive(type);
    Type to = type_as_primitive(target);
    if (from && to) {
        return arithmetic_widens(from, to);
    }
    if (to) {
        return type_is_vague(type) || (boxes && unboxes_to(types, type, target));
    }
    return (!from || (boxes && from != TYPE_VOID)) && is_subtype(types, type_boxed(type), target);
}

static bool is_compatible(Compiler *compiler, Expression *tree, SourceType *target,
                          Context context) {
    Node *node = node_of(tree);
    target = type_resolved(target);
    if (node->function) {
        node->function->target = context.is_final ? target : NULL;
        return function_fits(compiler, node->function, target) &&
               (!context.has_rivals || function_result_fits(compiler, node->function, target));
    }
    if (node->results.count == 0) {
        return converts(&compiler->types, type_of(tree), target, context.boxes);
    }
    node->target = context.is_final ? target : NULL;
    bool all_fit = true;
    VECTOR_EACH (result, &node->results) {
        all_fit &= is_compatible(compiler, **result, target, context);
    }
    return all_fit;
}

bool offer_target(Compiler *compiler, Expression *node, SourceType *target) {
    TypeSystem *types = &compiler->types;
    Context context = {.boxes = true, .is_final = true};
    size_t mark = types->trail.count;
    if (is_compatible(compiler, node, target, context)) {
        return true;
    }
    types_undo(types, mark);
    types->ignores_arguments = true;
    bool fits_erased = is_compatible(compiler, node, target, context);
    types->ignores_arguments = false;
    return fits_erased;
}

static SourceType *parameter_at(const Choice *choice, size_t index) {
    TypeList parameters = choice->type.parameters;
    return choice->collects_varargs && index + 1 >= parameters.count
               ? VECTOR_LAST(&parameters)->component
               : parameters.items[index];
}

static Choice instantiate(Compiler *compiler, const Call *call, Member member, bool infers) {
    TypeSystem *types = &compiler->types;
    if (call->is_diamond && infers) {
        SourceType *outer = member.owner->outer;
        member.owner = type_of_diamond(types, member.method->owner);
        member.owner->outer = outer;
    }
    Choice choice = {member,
                     .type = method_type(types, member.owner, member.method,
                                         declared_descriptor(&compiler->classes, member.method),
                                         (Instantiation){infers, call->type_arguments})};
    choice.type.result = *member.method->name == '<' ? member.owner : choice.type.result;
    return choice;
}

static bool has_arity(const Choice *choice, size_t count) {
    TypeList parameters = choice->type.parameters;
    if (!choice->collects_varargs) {
        return parameters.count == count;
    }
    return choice->member.method->modifiers & ACC_VARARGS && parameters.count &&
           VECTOR_LAST(&parameters)->kind == KIND_ARRAY && count + 1 >= parameters.count;
}

static bool takes_arguments(Compiler *compiler, const Call *call, const Choice *choice,
                            Context context) {
    bool all_fit = has_arity(choice, call->arguments.count);
    for (size_t i = 0; all_fit && i < call->arguments.count; i++) {
        all_fit =
            is_compatible(compiler, call->arguments.items[i], parameter_at(choice, i), context);
    }
    return all_fit;
}

/* Leaves the bounds that it adds. */
static bool applies(Compiler *compiler, const Call *call, Choice *choice, Phase phase,
                    bool is_final) {
    *choice = instantiate(compiler, call, choice->member, true);
    choice->collects_varargs = phase == PHASE_VARARGS;
    Context context = {phase != PHASE_STRICT, is_final, .has_rivals = call->candidates.count > 1};
    return takes_arguments(compiler, call, choice, context);
}

static ChoiceList applicable(Compiler *compiler, const Call *call, Round round, Phase phase) {
    ChoiceList found = {0};
    VECTOR_EACH (member, &call->candidates) {
        size_t mark = compiler->types.trail.count;
        Choice choice = {.member = *member};
        if ((member->is_legal || round > ROUND_JAVA) &&
            applies(compiler, call, &choice, phase, false)) {
            SCRATCH_PUSH(&found, choice);
        }
        types_undo(&compiler->types, mark);
    }
    return found;
}

/* JLS 15.12.2.5: the other method could take whatever this one does. */
static bool is_as_specific(Compiler *compiler, const Call *call, const Choice *one,
                           const Choice *other) {
    size_t mark = compiler->types.trail.count;
    Choice mine = instantiate(compiler, call, one->member, false);
    Choice theirs = instantiate(compiler, call, other->member, true);
    mine.collects_varargs = theirs.collects_varargs = one->collects_varargs;
    size_t count = LARGER(mine.type.parameters.count, theirs.type.parameters.count);
    bool holds = true;
    for (size_t i = 0; holds && i < LARGER(count, call->arguments.count); i++) {
        Function *function =
            i < call->arguments.count ? node_of(call->arguments.items[i])->function : NULL;
        SourceType *first = parameter_at(&mine, i);
        SourceType *second = parameter_at(&theirs, i);
        holds = converts(&compiler->types, first, second, false) ||
                (function && function_prefers(compiler, function, first, second));
    }
    types_undo(&compiler->types, mark);
    return holds;
}

static const Choice *most_specific(Compiler *compiler, const Call *call, ChoiceList choices) {
    VECTOR_EACH (one, &choices) {
        bool is_best = true;
        for (size_t i = 0; is_best && i < choices.count; i++) {
            is_best =
                one == &choices.items[i] || is_as_specific(compiler, call, one, &choices.items[i]);
        }
        if (is_best) {
            return one;
        }
    }
    return NULL;
}

/* Where a raw type had to pass for a parameterised one, the result is erased (JLS 15.12.2.6). */
static void commit(Compiler *compiler, const Call *call, Choice *choice, Phase phase) {
    const MethodMirror *method = choice->member.method;
    compiler->types.was_unchecked = false;
    applies(compiler, call, choice, phase, true);
    if (compiler->types.was_unchecked && (choice->type.variables.count || call->is_diamond)) {
        choice->type.result =
            type_from_descriptor(*method->name == '<' ? method->owner->descriptor
                                                      : descriptor_result(method->descriptor),
                                 NULL);
    }
}

static bool has_vague_argument(const Call *call) {
    VECTOR_EACH (argument, &call->arguments) {
        if (type_is_vague(type_of(*argument)) && !node_of(*argument)->function &&
            node_of(*argument)->results.count == 0) {
            return true;
        }
    }
    return false;
}

static Selection choose_in_round(Compiler *compiler, const Call *call, Round round,
                                 Choice *choice) {
    if (has_vague_argument(call) && applicable(compiler, call, round, PHASE_BOXING).count +
                                            applicable(compiler, call, round, PHASE_VARARGS).count >
                                        1) {
        return SELECTION_AMBIGUOUS;
    }
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        ChoiceList choices = applicable(compiler, call, round, phase);
        const Choice *best = most_specific(compiler, call, choices);
        if (best) {
            *choice = *best;
            commit(compiler, call, choice, phase);
            return SELECTION_FOUND;
        }
        if (choices.count) {
            return SELECTION_AMBIGUOUS;
        }
    }
    return SELECTION_NONE_APPLIES;
}

Selection choose_overload(Compiler *compiler, const Call *call, Choice *choice) {
    bool needs_choice = compiler->in_lambda;
    VECTOR_EACH (argument, &call->arguments) {
        needs_choice |= has_function(*argument);
    }
    Selection selection = call->candidates.count ? SELECTION_NONE_APPLIES : SELECTION_NO_SUCH_NAME;
    Round end = needs_choice ? ROUND_COUNT : ROUND_ERASED;
    for (Round round = 0; selection == SELECTION_NONE_APPLIES && round < end; round++) {
        compiler->types.ignores_arguments = round == ROUND_ERASED;
        selection = choose_in_round(compiler, call, round, choice);
        compiler->types.ignores_arguments = false;
    }
    return selection;
}

bool erasure_applies(Compiler *compiler, const Call *call) {
    size_t mark = compiler->types.trail.count;
    Context context = {.boxes = true};
    bool fits = false;
    VECTOR_EACH (member, &call->candidates) {
        Choice raw = {.member = *member};
        EACH_PARAMETER (parameter, declared_descriptor(&compiler->classes, member->method)) {
            const char *descriptor =
                scratch_copy(parameter, descriptor_skip(parameter) - parameter);
            SCRATCH_PUSH(&raw.type.parameters, type_from_descriptor(descriptor, NULL));
        }
        fits |= takes_arguments(compiler, call, &raw, context);
        raw.collects_varargs = true;
        fits |= takes_arguments(compiler, call, &raw, context);
        types_undo(&compiler->types, mark);
    }
    return fits;
}
