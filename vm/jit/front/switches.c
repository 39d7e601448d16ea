/* Switches, as binary searches that end in jump tables where the keys are dense. */
#include "vm/interp/profile.h"
#include "vm/jit/front/builder.h"

enum {
    /* With fewer runs of keys, two or three comparisons beat an indirect jump. */
    SMALLEST_TABLE = 5,
    TABLE_SPARSENESS = 4, /* entries in a jump table for each run of keys, at most */
};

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
    const float doubt = 0.02F; /* added to each count, so that no case seems impossible */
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
        if (run->target == gap.target) {
            run->weight += defaults / (float)gaps - gap.weight + doubt;
        }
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
