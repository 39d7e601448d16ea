/* Runs most of a simple array loop with vector instructions, before the loop itself, which then
   does the last few elements. The loop must count up by one, have lost all its checks to
   range_checks.c, and do nothing but store elements or reduce integers to
   their sum, their extreme or a combination of their bits. The elements may also lie
   outside the heap, as a memory segment's do. */
#include "vm/jit/passes/vectors.h"

#include "vm/jit/ir/facts.h"
#include "vm/jit/ir/fold.h"
#include "vm/jit/passes/counted.h"
#include "vm/jit/passes/linear.h"

/* In a typical run. A shorter loop would hardly fill one vector of ints, and not repay the set-up.
 */
enum { FEWEST_ITERATIONS = 12 };

typedef struct Plan {
    Graph *graph;
    Loop *loop;
    Node *counter;
    Node *limit;
    Node *reduced; /* a phi, or NULL */
    VectorLoop vector;
    Node *inputs[MOST_VECTOR_INPUTS]; /* as yet with offset_of for each index */
    unsigned input_count;
    /* Loads of one fixed element, which stayed in the loop as a store might change it. */
    Node *fixed_loads[MOST_STEPS];
    unsigned fixed_count;
    int64_t ticks; /* of a recording's clock, in each iteration */
} Plan;

static unsigned most_inputs(void) {
    return __builtin_popcount(general_registers());
}

static bool is_invariant(const Plan *plan, const Node *node) {
    return !loop_contains(plan->loop, node->block);
}

/* The operation on lanes that gives the node's value, and its operands. Math.min, Math.max and
   Math.abs of ints are selections. */
static Operation lane_operation(const Node *node, Node *operands[2]) {
    Node *const *inputs = node->inputs;
    operands[0] = inputs[0];
    operands[1] = inputs[node->input_count > 1];
    bool is_less = node->condition == IF_LESS || node->condition == IF_LESS_EQUAL;
    bool is_greater = node->condition == IF_GREATER || node->condition == IF_GREATER_EQUAL;
    if (node->operation != IR_SELECT || node->kind != KIND_INT || !(is_less || is_greater)) {
        return node->operation;
    }
    if (is_less && node_is_number(inputs[1], 0) && inputs[3] == inputs[0] &&
        inputs[2]->operation == IR_NEGATE && inputs[2]->inputs[0] == inputs[0]) {
        operands[1] = inputs[0];
        return IR_ABSOLUTE;
    }
    bool takes_first = inputs[2] == inputs[0] && inputs[3] == inputs[1];
    bool takes_second = inputs[2] == inputs[1] && inputs[3] == inputs[0];
    return !takes_first && !takes_second ? IR_SELECT
           : is_less == takes_first      ? IR_MINIMUM
                                         : IR_MAXIMUM;
}

static bool find_shape(Plan *plan) {
    const Block *header = plan->loop->header;
    CountedLoop counted = counted_loop_of(plan->loop);
    if (counted.stride != 1 || counted.counter->kind != KIND_INT ||
        header->frequency < FEWEST_ITERATIONS * loop_preheader(plan->loop)->frequency) {
        return false;
    }
    plan->counter = counted.counter;
    plan->limit = counted.limit;
    VECTOR_EACH (phi, &header->phis) {
        if (*phi != plan->counter) {
            plan->reduced = *phi;
        }
    }
    return header->phis.count <= 2;
}

/* ---- Steps. Each function gives the step that has the value, or -1. ---- */

static int add_step(Plan *plan, Step step) {
    if (plan->vector.step_count == MOST_STEPS) {
        return -1;
    }
    plan->vector.steps[plan->vector.step_count] = step;
    return (int)plan->vector.step_count++;
}

static bool is_outside_heap(const Node *access) {
    return node_is_null(access->inputs[0]) && access->alias == ALIAS_RAW;
}

/* What an array's index adds to the counter; outside the heap, the whole address. NULL unless the
   access goes through consecutive elements. */
static Node *offset_of(const Plan *plan, const Node *access) {
    Node *index = access->inputs[1];
    LoopCounter counter = {plan->graph, plan->loop, plan->counter};
    if (is_outside_heap(access)) {
        bool consecutive = linear_slope(&counter, index) == type_info[access->type].size;
        return consecutive && access->order == ORDER_PLAIN ? index : NULL;
    }
    bool is_element = access->alias >= ALIAS_FIRST_ARRAY && access->alias < ALIAS_FIRST_FIELD;
    return is_element && index->kind == KIND_INT ? linear_offset(&counter, index) : NULL;
}

static int plan_access(Plan *plan, const Node *access, int stored) {
    Node *offset = offset_of(plan, access);
    if (!offset || !is_invariant(plan, access->inputs[0]) || access->type == TYPE_REFERENCE) {
        return -1;
    }
    unsigned input = 0;
    for (unsigned i = 0; i < plan->vector.step_count; i++) {
        const Step *step = &plan->vector.steps[i];
        if (!step->is_invariant && step->input && plan->inputs[step->input] == access->inputs[0] &&
            plan->inputs[step->input + 1] == offset) {
            input = step->input;
        }
    }
    if (!input && plan->input_count + 2 <= most_inputs()) {
        input = plan->input_count;
        plan->inputs[plan->input_count++] = access->inputs[0];
        plan->inputs[plan->input_count++] = offset;
    }
    return input ? add_step(plan, (Step){access, access->operation, false, input, {stored}}) : -1;
}

static int find_step(const Plan *plan, const Node *node) {
    for (unsigned i = 0; i < plan->vector.step_count; i++) {
        if (plan->vector.steps[i].node == node) {
            return (int)i;
        }
    }
    return -1;
}

/* Lanes narrower than an int drop the upper bits early, which only some operations allow. */
static bool has_instruction(const Node *node, Operation operation, unsigned lane_size) {
    unsigned size = kind_is_double_slot(node->kind) ? 8 : 4;
    bool floating = kind_is_floating(node->kind);
    switch (operation) {
    case IR_MINIMUM:
    case IR_MAXIMUM:
    case IR_ABSOLUTE:
        return size == lane_size && node->kind == KIND_INT;
    case IR_CONVERT:
        return size == lane_size && node->kind == KIND_FLOAT && node->inputs[0]->kind == KIND_INT;
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_AND ... IR_XOR:
        return floating ? size == lane_size : size >= lane_size;
    case IR_MULTIPLY:
        return size == lane_size && node->kind != KIND_LONG;
    case IR_DIVIDE:
    case IR_SQUARE_ROOT:
        return size == lane_size && floating;
    case IR_SHIFT_LEFT ... IR_SHIFT_UNSIGNED:
        return size == lane_size && node_is_constant(node->inputs[1]) &&
               !(node->operation == IR_SHIFT_RIGHT && size == 8);
    default:
        return false;
    }
}

static bool is_fixed_load(const Plan *plan, const Node *node) {
    return node->operation == IR_LOAD && node->alias >= ALIAS_FIRST_ARRAY &&
           node->alias < ALIAS_FIRST_FIELD && node->kind != KIND_REFERENCE &&
           is_invariant(plan, node->inputs[0]) && is_invariant(plan, node->inputs[1]);
}

static int plan_value(Plan *plan, Node *node) {
    unsigned lane_size = plan->vector.lane_size;
    int found = find_step(plan, node);
    bool is_fixed = is_invariant(plan, node) || is_fixed_load(plan, node);
    if (found >= 0 || (node->operation == IR_LOAD && !is_fixed)) {
        return found;
    }
    if (is_fixed) {
        if (!node_is_constant(node) && plan->input_count == most_inputs()) {
            return -1;
        }
        unsigned input = node_is_constant(node) ? 0 : plan->input_count++;
        plan->inputs[input] = input ? node : NULL;
        return add_step(plan, (Step){node, node->operation, true, input, {0}});
    }
    /* A load has already been widened to its lane. */
    bool widens_load = node->operation == IR_CONVERT && node->kind == KIND_LONG &&
                       node->inputs[0]->kind == KIND_INT && node->inputs[0]->operation == IR_LOAD &&
                       find_step(plan, node->inputs[0]) >= 0 &&
                       !plan->vector.steps[find_step(plan, node->inputs[0])].is_invariant;
    if (widens_load || (node->operation == IR_NARROW && type_info[node->type].size >= lane_size)) {
        return plan_value(plan, node->inputs[0]);
    }
    Node *operands[2];
    Operation operation = node_has(node, PURE) ? lane_operation(node, operands) : IR_PHI;
    if (!has_instruction(node, operation, lane_size)) {
        return -1;
    }
    bool shifts = operation >= IR_SHIFT_LEFT && operation <= IR_SHIFT_UNSIGNED;
    int left = plan_value(plan, operands[0]);
    int right = shifts || left < 0 ? left : plan_value(plan, operands[1]);
    return right < 0 ? -1 : add_step(plan, (Step){node, operation, false, 0, {left, right}});
}

/* Loads and stores keep their order. */
static bool plan_node(Plan *plan, Node *node) {
    unsigned size = type_info[node->type].size;
    switch (node->operation) {
    case IR_LOAD:
        if (is_fixed_load(plan, node) && plan->fixed_count < MOST_STEPS) {
            plan->fixed_loads[plan->fixed_count++] = node;
            return true;
        }
        return (kind_is_floating(node->kind) ? size == plan->vector.lane_size
                                             : size <= plan->vector.lane_size) &&
               plan_access(plan, node, 0) >= 0;
    case IR_STORE: {
        int value = size == plan->vector.lane_size && node->block != plan->loop->header
                        ? plan_value(plan, node->inputs[2])
                        : -1;
        return value >= 0 && plan_access(plan, node, value) >= 0;
    }
    case IR_TICK:
        plan->ticks += node->inputs[0]->bits;
        return true;
    default:
        return node_has(node, PURE) || node->operation == IR_POLL;
    }
}

static unsigned choose_lane_size(const Plan *plan) {
    if (plan->reduced) {
        return plan->reduced->kind == KIND_INT ? 4 : plan->reduced->kind == KIND_LONG ? 8 : 0;
    }
    VECTOR_EACH (block, &plan->loop->blocks) {
        VECTOR_EACH (node, &(*block)->nodes) {
            if ((*node)->operation == IR_STORE) {
                return type_info[(*node)->type].size;
            }
        }
    }
    return 0;
}

/* The order of the terms must not matter. */
static bool plan_reduction(Plan *plan) {
    Node *next = plan->reduced->inputs[1];
    Node *operands[2];
    Operation operation = node_has(next, PURE) ? lane_operation(next, operands) : IR_PHI;
    bool commutes = operation == IR_ADD || (operation >= IR_AND && operation <= IR_XOR) ||
                    operation == IR_MINIMUM || operation == IR_MAXIMUM;
    if (!commutes || (operands[0] != plan->reduced && operands[1] != plan->reduced)) {
        return false;
    }
    plan->vector.reduction = operation;
    plan->vector.term = plan_value(plan, operands[operands[0] == plan->reduced]);
    return plan->vector.term >= 0;
}

static bool plan_loop(Plan *plan) {
    if (!find_shape(plan)) {
        return false;
    }
    plan->vector.lane_size = choose_lane_size(plan);
    if (!plan->vector.lane_size) {
        return false;
    }
    VECTOR_EACH (block, &plan->loop->blocks) {
        VECTOR_EACH (node, &(*block)->nodes) {
            if (!plan_node(plan, *node)) {
                return false;
            }
        }
    }
    plan->vector.term = -1;
    return (!plan->reduced || plan_reduction(plan)) && plan->input_count > 1;
}

/* ---- Before the loop ---- */

static Node *zero_if(const Plan *plan, Test test, Node *count) {
    Node *inputs[] = {test.left, test.right, constant_new(plan->graph, KIND_INT, 0), count};
    return fold(plan->graph, loop_preheader(plan->loop),
                (Node){.operation = IR_SELECT,
                       .kind = KIND_INT,
                       .condition = test.condition,
                       .input_count = 4,
                       .inputs = inputs});
}

static Node *first_index(const Plan *plan, Node *offset, Node *start) {
    Block *preheader = loop_preheader(plan->loop);
    if (offset->kind == KIND_INT) {
        return fold_binary(plan->graph, preheader, IR_ADD, start, offset);
    }
    return linear_value_at(&(LoopCounter){plan->graph, plan->loop, plan->counter}, offset,
                           fold_unary(plan->graph, preheader, IR_CONVERT, KIND_LONG, start));
}

/* Whether two accesses of one alias class, at different offsets, may meet within a vector. */
static Test test_overlap(const Plan *plan, const Step *store, const Step *other, Node *start) {
    Node *const *first = &plan->inputs[store->input];
    Node *const *second = &plan->inputs[other->input];
    /* Outside the heap, accesses of different sizes can close any distance. Both bases are null. */
    if (!is_outside_heap(store->node) ||
        type_info[store->node->type].size != type_info[other->node->type].size) {
        return (Test){IF_EQUAL, first[0], second[0]};
    }
    Graph *graph = plan->graph;
    Block *preheader = loop_preheader(plan->loop);
    Node *distance = fold_binary(graph, preheader, IR_SUBTRACT, first_index(plan, first[1], start),
                                 first_index(plan, second[1], start));
    Node *margin = constant_new(graph, KIND_LONG, VECTOR_SIZE - 1);
    return (Test){IF_BELOW, fold_binary(graph, preheader, IR_ADD, distance, margin),
                  constant_new(graph, KIND_LONG, 2 * VECTOR_SIZE - 1)};
}

/* The loop itself does the iterations that come near an alarm, as only it can stop there. */
static Node *limit_by_clock(const Plan *plan, Node *count) {
    Graph *graph = plan->graph;
    Block *preheader = loop_preheader(plan->loop);
    Node *fuel = node_new(graph, IR_FUEL, KIND_LONG, 0, NULL);
    block_append(graph, preheader, fuel);
    int shift = 0; /* divides by at least the ticks of an iteration */
    while (plan->ticks > 1 << shift) {
        shift++;
    }
    Node *room =
        fold_binary(graph, preheader, IR_SHIFT_RIGHT, fuel, constant_new(graph, KIND_INT, shift));
    Node *inputs[] = {room, fold_unary(graph, preheader, IR_CONVERT, KIND_LONG, count),
                      fold_unary(graph, preheader, IR_CONVERT, KIND_INT, room), count};
    count = fold(graph, preheader,
                 (Node){.operation = IR_SELECT,
                        .kind = KIND_INT,
                        .condition = IF_LESS,
                        .input_count = COUNT_OF(inputs),
                        .inputs = inputs});
    return zero_if(plan, (Test){IF_LESS, room, constant_new(graph, KIND_LONG, 0)}, count);
}

static void count_ticks(const Plan *plan, Node *iterations) {
    Graph *graph = plan->graph;
    Block *preheader = loop_preheader(plan->loop);
    Node *ticks = fold_binary(graph, preheader, IR_MULTIPLY,
                              fold_unary(graph, preheader, IR_CONVERT, KIND_LONG, iterations),
                              constant_new(graph, KIND_LONG, plan->ticks));
    block_append(graph, preheader, node_new(graph, IR_TICK, KIND_UNSET, INPUTS(ticks)));
}

/* No element is done at once if one iteration could read or write what another writes. */
static Node *count_elements(const Plan *plan, Node *start) {
    Block *preheader = loop_preheader(plan->loop);
    Node *whole = constant_new(plan->graph, KIND_INT, -(int)(VECTOR_SIZE / plan->vector.lane_size));
    Node *count = fold_binary(plan->graph, preheader, IR_SUBTRACT, plan->limit, start);
    count = plan->ticks ? limit_by_clock(plan, count) : count;
    count = zero_if(plan, (Test){IF_GREATER_EQUAL, start, plan->limit},
                    fold_binary(plan->graph, preheader, IR_AND, count, whole));
    const Step *end = plan->vector.steps + plan->vector.step_count;
    for (const Step *store = plan->vector.steps; store < end; store++) {
        for (const Step *other = plan->vector.steps;
             store->node->operation == IR_STORE && other < end; other++) {
            if (!other->is_invariant && other->input && other->node->alias == store->node->alias &&
                plan->inputs[other->input + 1] != plan->inputs[store->input + 1]) {
                count = zero_if(plan, test_overlap(plan, store, other, start), count);
            }
        }
        for (unsigned i = 0; store->node->operation == IR_STORE && i < plan->fixed_count; i++) {
            if (plan->fixed_loads[i]->alias == store->node->alias) {
                count = zero_if(
                    plan,
                    (Test){IF_EQUAL, plan->inputs[store->input], plan->fixed_loads[i]->inputs[0]},
                    count);
            }
        }
    }
    return count;
}

static Node *load_early(const Plan *plan, const Node *load) {
    Node *copy = node_new(plan->graph, IR_LOAD, load->kind, load->input_count, load->inputs);
    copy->type = load->type;
    copy->scale = load->scale;
    copy->bits = load->bits;
    copy->alias = ALIAS_RAW;
    block_append(plan->graph, loop_preheader(plan->loop), copy);
    return copy;
}

/* The loop goes on from its first value, combined with what the vectors have made of theirs. */
static Node *combine(const Plan *plan, Node *first, Node *partial) {
    Operation operation = plan->vector.reduction;
    Block *preheader = loop_preheader(plan->loop);
    if (operation != IR_MINIMUM && operation != IR_MAXIMUM) {
        return fold_binary(plan->graph, preheader, operation, first, partial);
    }
    Node *inputs[] = {first, partial, first, partial};
    return fold(plan->graph, preheader,
                (Node){.operation = IR_SELECT,
                       .kind = KIND_INT,
                       .condition = operation == IR_MINIMUM ? IF_LESS : IF_GREATER,
                       .input_count = COUNT_OF(inputs),
                       .inputs = inputs});
}

static void insert(Plan *plan) {
    Graph *graph = plan->graph;
    Block *preheader = loop_preheader(plan->loop);
    Node *start = plan->counter->inputs[0];
    plan->inputs[0] = count_elements(plan, start);
    if (node_is_number(plan->inputs[0], 0)) {
        return;
    }
    for (unsigned i = 1; i < plan->input_count; i++) {
        if (plan->inputs[i - 1]->kind == KIND_REFERENCE) {
            plan->inputs[i] = first_index(plan, plan->inputs[i], start);
        } else if (!is_invariant(plan, plan->inputs[i])) {
            plan->inputs[i] = load_early(plan, plan->inputs[i]);
        }
    }
    Node *node = node_new(graph, IR_VECTOR_LOOP, plan->reduced ? plan->reduced->kind : KIND_UNSET,
                          plan->input_count, plan->inputs);
    node->vector = arena_copy(&graph->arena, &plan->vector, sizeof plan->vector);
    node->bci = plan->loop->header->end->bci;
    block_append(graph, preheader, node);
    if (plan->ticks) {
        count_ticks(plan, plan->inputs[0]);
    }
    plan->counter->inputs[0] = fold_binary(graph, preheader, IR_ADD, start, plan->inputs[0]);
    if (plan->reduced) {
        plan->reduced->inputs[0] = combine(plan, plan->reduced->inputs[0], node);
    }
}

void pass_vectors(Graph *graph) {
    VECTOR_EACH (loop, &graph->loops) {
        Plan plan = {.graph = graph, .loop = *loop, .input_count = 1};
        if (plan_loop(&plan)) {
            insert(&plan);
        }
    }
}
