/* Conditional branches. A way that the profile has never taken becomes a trap. */
#include "vm/interp/probe.h"
#include "vm/interp/profile.h"
#include "vm/jit/front/builder.h"

enum {
    /* With fewer runs than this, a count of zero says little. */
    SAMPLES_TO_PRUNE = 24,
    IF_LENGTH = 3,
};

/* In the order of ifeq to ifle. */
static const Condition if_conditions[] = {IF_EQUAL,         IF_NOT_EQUAL, IF_LESS,
                                          IF_GREATER_EQUAL, IF_GREATER,   IF_LESS_EQUAL};

static bool may_prune(const Builder *builder, uint64_t samples) {
    return builder->prunes && samples >= SAMPLES_TO_PRUNE &&
           !has_trapped(builder, REASON_UNREACHED);
}

/* The branch at `bci` goes to `target` if the test holds. A trap goes back to the instruction in
   hand, which may be the comparison before the branch. */
static uint32_t branch(Builder *builder, Test test, uint32_t bci, uint32_t target) {
    SiteProfile profile = profile_at(builder->scope->body, bci);
    if (test.condition <= IF_NOT_EQUAL && node_is_number(test.right, 0) &&
        !kind_is_floating(test.left->kind)) {
        test.left = fold_for_zero_test(builder->graph, builder->block, test.left);
    }
    Verdict verdict = decide(builder, test);
    if (verdict == VERDICT_UNKNOWN && (!profile.taken || !profile.not_taken) &&
        may_prune(builder, profile.taken + profile.not_taken)) {
        build_guard(builder, profile.taken ? test : test_negate(test), REASON_UNREACHED);
        verdict = profile.taken ? VERDICT_TRUE : VERDICT_FALSE;
    }
    if (verdict == VERDICT_UNKNOWN) {
        const float doubt = 0.05F; /* added to each count, so that no way seems impossible */
        float runs = (float)profile.taken + (float)profile.not_taken;
        Edge otherwise =
            build_split(builder, test, ((float)profile.taken + doubt) / (runs + 2 * doubt));
        build_jump(builder, target);
        build_resume(builder, &otherwise);
    } else if (verdict == VERDICT_TRUE) {
        build_jump(builder, target);
    }
    return bci + IF_LENGTH;
}

uint32_t translate_if(Builder *builder, const Bytecode *instruction) {
    Opcode opcode = instruction->opcode;
    Test test;
    if (opcode >= OP_IFNULL) {
        test.condition = if_conditions[opcode - OP_IFNULL];
        test.right = constant_null(builder->graph);
    } else {
        test.condition = if_conditions[(opcode - OP_IFEQ) % COUNT_OF(if_conditions)];
        test.right = opcode >= OP_IF_ICMPEQ ? pop(builder) : int_constant(builder, 0);
    }
    test.left = pop(builder);
    return branch(builder, test, builder->scope->bci, instruction->target);
}

/* Whether the instruction at `bci` tests the last one's result against 0, and can merge with it. */
static bool is_fusible_if(const Scope *scope, uint32_t bci, Opcode last_opcode) {
    return bci < scope->current->end && scope->body->code[bci] >= OP_IFEQ &&
           scope->body->code[bci] <= last_opcode && !probe_at(scope->body, (int32_t)bci);
}

uint32_t translate_comparison(Builder *builder, Opcode opcode) {
    Scope *scope = builder->scope;
    Node *inputs[2];
    inputs[1] = pop(builder);
    inputs[0] = pop(builder);
    bool unordered_is_greater = opcode == OP_FCMPG || opcode == OP_DCMPG;
    uint32_t next = scope->bci + 1;
    if (!is_fusible_if(scope, next, OP_IFLE)) {
        push(builder, build_pure(builder, (Node){.operation = IR_COMPARE,
                                                 .kind = KIND_INT,
                                                 .bits = unordered_is_greater ? 1 : -1,
                                                 .input_count = 2,
                                                 .inputs = inputs}));
        return next;
    }
    Bytecode jump = body_instruction(scope->body, next);
    Condition condition = if_conditions[jump.opcode - OP_IFEQ];
    bool wants_greater = condition == IF_GREATER || condition == IF_GREATER_EQUAL;
    if (opcode != OP_LCMP && condition >= IF_LESS && wants_greater == unordered_is_greater) {
        condition += IF_BELOW - IF_LESS;
    }
    return branch(builder, (Test){condition, inputs[0], inputs[1]}, next, jump.target);
}

uint32_t translate_instanceof(Builder *builder, const Bytecode *instruction) {
    Scope *scope = builder->scope;
    Node *object = pop(builder);
    uint32_t next = scope->bci + instruction->length;
    Class *class = pool_resolved(body_pool(scope->body), instruction->index);
    if (!class) {
        build_guard(builder, test_negate(test_not_null(builder, object)), REASON_UNREACHED);
        push(builder, int_constant(builder, 0));
        return next;
    }
    Test test = {IF_INSTANCE, object, build_class(builder, class)};
    if (!is_fusible_if(scope, next, OP_IFNE)) {
        push(builder,
             build_select(builder, test, int_constant(builder, 1), int_constant(builder, 0)));
        return next;
    }
    Bytecode jump = body_instruction(scope->body, next);
    return branch(builder, jump.opcode == OP_IFNE ? test : test_negate(test), next, jump.target);
}
