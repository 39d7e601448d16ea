/* The builder's tools: nodes, frame states, guards, and the splits and joins within an instruction.
 */
#include "vm/jit/front/builder.h"

#include <string.h>

#include "vm/jit/runtime/history.h"

static int32_t outermost_bci(const Builder *builder) {
    const Scope *scope = builder->scope;
    while (scope->caller) {
        scope = scope->caller;
    }
    return scope->bci;
}

Node *build_node(Builder *builder, Operation operation, Kind kind, unsigned count,
                 Node *const *inputs) {
    Node *node = node_new(builder->graph, operation, kind, count, inputs);
    node->bci = outermost_bci(builder);
    block_append(builder->graph, builder->block, node);
    if (node_has(node, STOPS)) {
        builder->fresh = NULL;
    }
    if (node_has(node, ENDS)) {
        builder->block = NULL;
    }
    return node;
}

Node *build_stop(Builder *builder, Operation operation, Kind kind, unsigned count,
                 Node *const *inputs) {
    Node *node = build_node(builder, operation, kind, count, inputs);
    node->state = state_before(builder);
    node->deopt_mode = builder->scope->deopt_mode;
    return node;
}

void note_offsets(Builder *builder, size_t first_new) {
    const NodeList *nodes = &builder->block->nodes;
    for (size_t i = first_new; i < nodes->count; i++) {
        nodes->items[i]->bci = outermost_bci(builder);
    }
}

Node *build_pure(Builder *builder, Node pattern) {
    size_t first_new = builder->block->nodes.count;
    Node *node = fold(builder->graph, builder->block, pattern);
    note_offsets(builder, first_new);
    return node;
}

/* Puts a constant on the right, and looks through a boolean that was made from another test. */
static Test canonical(Test test) {
    if (test.condition >= IF_INSTANCE) {
        return test;
    }
    if (node_is_constant(test.left) && !node_is_constant(test.right)) {
        test = (Test){condition_mirror(test.condition), test.right, test.left};
    }
    const Node *choice = test.left;
    if (choice->operation == IR_SELECT && test.condition <= IF_NOT_EQUAL &&
        node_is_number(test.right, 0) && node_is_number(choice->inputs[2], 1) &&
        node_is_number(choice->inputs[3], 0)) {
        return test.condition == IF_EQUAL ? test_negate(test_of(choice)) : test_of(choice);
    }
    return test;
}

Node *build_select(Builder *builder, Test test, Node *if_true, Node *if_false) {
    test = canonical(test);
    if_true->shared = if_false->shared = true;
    Node *inputs[] = {test.left, test.right, if_true, if_false};
    return build_pure(builder, (Node){.operation = IR_SELECT,
                                      .kind = if_true->kind,
                                      .condition = test.condition,
                                      .input_count = 4,
                                      .inputs = inputs});
}

Node *build_narrow(Builder *builder, Node *value, Type type) {
    if (type == TYPE_BOOLEAN) {
        return build_binary(builder, IR_AND, value, int_constant(builder, 1));
    }
    if (type != TYPE_BYTE && type != TYPE_CHAR && type != TYPE_SHORT) {
        return value;
    }
    return build_pure(builder, (Node){.operation = IR_NARROW,
                                      .kind = KIND_INT,
                                      .type = type,
                                      .input_count = 1,
                                      .inputs = &value});
}

Node *build_leaf(Builder *builder, void *function, Kind kind, unsigned count, Node *const *inputs) {
    Node *call = build_node(builder, IR_CALL_LEAF, kind, count, inputs);
    call->function = function;
    return call;
}

uint16_t new_epoch(Builder *builder) {
    if (builder->last_epoch == UINT16_MAX) {
        graph_bail_out(builder->graph, BAIL_TOO_LARGE);
    }
    return ++builder->last_epoch;
}

/* ---- States and guards ---- */

State *build_state(Builder *builder, int32_t bci, unsigned depth) {
    const Scope *scope = builder->scope;
    unsigned values = scope->body->max_slots + depth;
    unsigned monitors = scope->held ? scope->held->count : 0;
    State *state = arena_allocate(&builder->graph->arena,
                                  sizeof(State) + (values + monitors) * sizeof(Node *));
    *state = (State){.caller = scope->caller_state,
                     .body = scope->body,
                     .bci = bci,
                     .depth = depth,
                     .monitor_count = monitors,
                     .elided = scope->held ? scope->held->elided : 0,
                     .count = values + monitors};
    memcpy(state->values, scope->values, values * sizeof(Node *));
    for (const Held *held = scope->held; held; held = held->outer) {
        state->values[values + held->count - 1] = held->object;
    }
    return state;
}

State *state_before(Builder *builder) {
    Scope *scope = builder->scope;
    if (!scope->state) {
        scope->state = build_state(builder, scope->bci, scope->depth_before);
    }
    return scope->state;
}

void build_trap(Builder *builder, Reason reason) {
    build_stop(builder, IR_TRAP, KIND_UNSET, 0, NULL)->reason = reason;
}

static void set_condition(Node *node, Test test) {
    node->condition = test.condition;
    node->non_null_input =
        test.condition >= IF_EXACTLY ||
        (test.condition >= IF_INSTANCE && facts_of_object(test.left, node->block).non_null);
}

Node *build_guard(Builder *builder, Test test, Reason reason) {
    test = canonical(test);
    Node *proof;
    Verdict verdict = facts_decide(test, builder->block, &proof);
    if (verdict == VERDICT_TRUE) {
        return proof;
    }
    builder->dead_end = verdict == VERDICT_FALSE ? builder->block : builder->dead_end;
    Node *guard = build_stop(builder, IR_GUARD, KIND_UNSET, INPUTS(test.left, test.right));
    set_condition(guard, test);
    guard->reason = reason;
    facts_add(guard);
    return guard;
}

bool has_trapped(const Builder *builder, Reason reason) {
    return history_has_trapped(builder->scope->body, builder->scope->bci, reason);
}

Verdict decide(const Builder *builder, Test test) {
    Node *proof;
    return facts_decide(canonical(test), builder->block, &proof);
}

/* ---- Splits and joins ---- */

Block *build_successor(Builder *builder, Block *block, float frequency) {
    Block *successor = block_new(builder->graph, frequency);
    block_link(builder->graph, block, successor);
    block_set_dominator(successor, block);
    return successor;
}

Edge build_split(Builder *builder, Test test, float probability) {
    test = canonical(test);
    Block *block = builder->block;
    set_condition(build_node(builder, IR_BRANCH, KIND_UNSET, INPUTS(test.left, test.right)), test);
    builder->block = build_successor(builder, block, block->frequency * probability);
    Block *otherwise = build_successor(builder, block, block->frequency * (1 - probability));
    facts_imply(builder->graph, builder->block, test);
    facts_imply(builder->graph, otherwise, test_negate(test));
    return (Edge){.block = otherwise, .memory = builder->memory};
}

void build_resume(Builder *builder, const Edge *edge) {
    builder->block = edge->block;
    builder->memory = edge->memory;
    builder->fresh = NULL;
}

void join_add(Builder *builder, EdgeList *join, Node *value) {
    if (builder->block) {
        Arena *arena = &builder->graph->arena;
        VECTOR_PUSH_IN(arena, join,
                       (Edge){builder->block, arena_copy(arena, &value, sizeof value), 1, NULL,
                              builder->memory});
        builder->block = NULL;
    }
}

/* What holds on every edge holds for the phi. */
static void merge_object_facts(Node *phi, const EdgeList *join) {
    bool first = true;
    phi->non_null = true;
    for (unsigned i = 0; i < phi->input_count; i++) {
        ObjectFacts facts = facts_of_object(phi->inputs[i], join->items[i].block);
        phi->non_null &= facts.non_null;
        if (!node_is_null(phi->inputs[i])) {
            bool agrees = first || phi->class == facts.class;
            phi->exact = agrees && facts.exact && (first || phi->exact);
            phi->class = agrees ? facts.class : NULL;
            first = false;
        }
    }
}

static Node *merge_value(Builder *builder, const EdgeList *join, unsigned index) {
    Node *first = join->items[0].values[index];
    bool same = true;
    VECTOR_EACH (edge, join) {
        Node *value = edge->values[index];
        if (!value || value->kind != first->kind) {
            return NULL;
        }
        same &= value == first;
    }
    if (same) {
        return first;
    }
    Node *phi = build_node(builder, IR_PHI, first->kind, join->count, NULL);
    for (unsigned i = 0; i < phi->input_count; i++) {
        phi->inputs[i] = join->items[i].values[index];
    }
    if (phi->kind == KIND_REFERENCE) {
        merge_object_facts(phi, join);
    }
    return phi;
}

static void merge_blocks(Builder *builder, const EdgeList *join) {
    Block *merge = block_new(builder->graph, 0);
    Block *dominator = join->items[0].block;
    uint16_t epoch = new_epoch(builder);
    VECTOR_EACH (edge, join) {
        builder->block = edge->block;
        build_node(builder, IR_GOTO, KIND_UNSET, 0, NULL);
        block_link(builder->graph, edge->block, merge);
        merge->frequency += edge->block->frequency;
        dominator = block_common_dominator(dominator, edge->block);
        for (unsigned alias = 0; alias < ALIAS_COUNT; alias++) {
            uint16_t *merged = &builder->memory.epochs[alias];
            *merged = *merged == edge->memory.epochs[alias] ? *merged : epoch;
        }
    }
    block_set_dominator(merge, dominator);
    builder->block = merge;
}

Node **join_edges(Builder *builder, EdgeList *join) {
    if (!join->count) {
        builder->block = NULL;
        return NULL;
    }
    Edge *first = join->items;
    build_resume(builder, first);
    if (join->count > 1) {
        merge_blocks(builder, join);
        for (unsigned i = 0; i < first->count; i++) {
            first->values[i] = merge_value(builder, join, i);
        }
    }
    return first->values;
}

Node *join_finish(Builder *builder, EdgeList *join) {
    Node **values = join_edges(builder, join);
    return values ? values[0] : NULL;
}
