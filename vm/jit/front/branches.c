/* Conditional branches and switches. A way that the profile has never taken becomes a trap. */
#include "vm/interp/probe.h"
#include "vm/interp/profile.h"
#include "vm/jit/front/builder.h"

enum {
    /* With fewer runs than this, a count of zero says little. */
    SAMPLES_TO_PRUNE = 24,
    SMALLEST_TABLE = 5,
    TABLE_SPARSENESS = 4, /* entries in a jump table for each run of keys, at most */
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
        const float doubt = 0.05F;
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

/* ---- Switches ---- */

/* Consecutive keys with one target. Together the runs cover every int. */
typedef struct Run {
    int32_t first;
    int32_t target;
    float weight;
} Run;

typedef VECTOR(Run) Runs;

static void add_run(Builder *builder, Runs *runs, Run run) {
    if (runs->count && VECTOR_LAST(runs).target == run.target) {
        VECTOR_LAST(runs).weight += run.weight;
    } else {
        VECTOR_PUSH_IN(&builder->graph->arena, runs, run);
    }
}

static Runs collect_runs(Builder *builder, const Bytecode *instruction) {
    const float doubt = 0.02F;
    Scope *scope = builder->scope;
    uint32_t cases = instruction->case_count;
    float defaults = (float)profile_switch_case(scope->body, scope->bci, cases);
    Run gap = {.target = instruction->target, .weight = (defaults + doubt) / (float)(cases + 1)};
    Runs runs = {0};
    int64_t next = INT32_MIN;
    for (uint32_t i = 0; i < cases; i++) {
        SwitchCase each = bytecode_case(instruction, scope->bci, i);
        if (each.key > next) {
            gap.first = (int32_t)next;
            add_run(builder, &runs, gap);
        }
        float count = (float)profile_switch_case(scope->body, scope->bci, i);
        add_run(builder, &runs, (Run){each.key, each.target, count + doubt});
        next = (int64_t)each.key + 1;
    }
    if (next <= INT32_MAX) {
        gap.first = (int32_t)next;
        add_run(builder, &runs, gap);
    }
    /* The default's count is shared among the gaps. */
    unsigned gaps = 0;
    VECTOR_EACH (run, &runs) {
        gaps += run->target == gap.target;
    }
    VECTOR_EACH (run, &runs) {
        run->weight += run->target == gap.target ? defaults / (float)gaps - gap.weight + doubt : 0;
    }
    return runs;
}

static float weight_of(const Run *runs, size_t count) {
    float weight = 0;
    for (size_t i = 0; i < count; i++) {
        weight += runs[i].weight;
    }
    return weight;
}

/* The key lies from the first run's start up to `end`. */
static void build_table(Builder *builder, Node *key, const Run *runs, size_t count, int32_t end) {
    Arena *arena = &builder->graph->arena;
    Block *block = builder->block;
    Node *index = build_binary(builder, IR_SUBTRACT, key, int_constant(builder, runs[0].first));
    uint32_t *table = ARENA_ARRAY(arena, uint32_t, 1 + end - runs[0].first);
    int32_t *targets = ARENA_ARRAY(arena, int32_t, count);
    build_node(builder, IR_SWITCH, KIND_UNSET, INPUTS(index))->table = table;
    float scale = block->frequency / weight_of(runs, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t successor = 0;
        while (successor < block->successors.count && targets[successor] != runs[i].target) {
            successor++;
        }
        if (successor == block->successors.count) {
            targets[successor] = runs[i].target;
            build_successor(builder, block, 0);
        }
        block->successors.items[successor]->frequency += runs[i].weight * scale;
        for (int32_t at = runs[i].first; at < (i + 1 < count ? runs[i + 1].first : end); at++) {
            table[++table[0]] = successor;
        }
    }
    Edge edge = {.memory = builder->memory};
    for (size_t i = 0; i < block->successors.count; i++) {
        edge.block = block->successors.items[i];
        build_resume(builder, &edge);
        build_jump(builder, targets[i]);
    }
}

/* A jump table for all but the first and last runs, when those lead to one place. */
static bool try_table(Builder *builder, Node *key, const Run *runs, size_t count) {
    if (count < SMALLEST_TABLE + 2 || runs[0].target != runs[count - 1].target) {
        return false;
    }
    int64_t length = (int64_t)runs[count - 1].first - runs[1].first;
    if (length > (int64_t)count * TABLE_SPARSENESS + 64) {
        return false;
    }
    Node *index = build_binary(builder, IR_SUBTRACT, key, int_constant(builder, runs[1].first));
    Test inside = {IF_BELOW, index, int_constant(builder, (int32_t)length)};
    Edge outside =
        build_split(builder, inside, weight_of(runs + 1, count - 2) / weight_of(runs, count));
    build_table(builder, key, runs + 1, count - 2, runs[count - 1].first);
    build_resume(builder, &outside);
    build_jump(builder, runs[0].target);
    return true;
}

/* A binary search, balanced by weight. */
static void build_search(Builder *builder, Node *key, const Run *runs, size_t count) {
    if (count == 1) {
        build_jump(builder, runs[0].target);
        return;
    }
    float total = weight_of(runs, count);
    if (count == 3 && runs[0].target == runs[2].target && runs[1].first + 1 == runs[2].first) {
        Test match = {IF_EQUAL, key, int_constant(builder, runs[1].first)};
        Edge otherwise = build_split(builder, match, runs[1].weight / total);
        build_jump(builder, runs[1].target);
        build_resume(builder, &otherwise);
        build_jump(builder, runs[0].target);
        return;
    }
    if (try_table(builder, key, runs, count)) {
        return;
    }
    size_t lower = 1;
    float weight = runs[0].weight;
    while (lower + 1 < count && weight + runs[lower].weight / 2 < total / 2) {
        weight += runs[lower++].weight;
    }
    Test below = {IF_LESS, key, int_constant(builder, runs[lower].first)};
    Edge above = build_split(builder, below, weight / total);
    build_search(builder, key, runs, lower);
    build_resume(builder, &above);
    build_search(builder, key, runs + lower, count - lower);
}

void translate_switch(Builder *builder, const Bytecode *instruction) {
    Node *key = pop(builder);
    Runs runs = collect_runs(builder, instruction);
    if (!node_is_constant(key)) {
        build_search(builder, key, runs.items, runs.count);
        return;
    }
    while (VECTOR_LAST(&runs).first > key->bits) {
        runs.count--;
    }
    build_jump(builder, VECTOR_LAST(&runs).target);
}
