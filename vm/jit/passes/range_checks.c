/* In a counted loop, an index that is the counter plus a fixed amount lies between two values that
   are known before the loop. Checking those there, in 64 bits, proves every check inside. So it is
   with a long that is a linear function of the counter, such as an offset into a memory segment. */
#include "vm/jit/ir/facts.h"
#include "vm/jit/ir/fold.h"
#include "vm/jit/passes/linear.h"

/* Far above any stride in real code. With a larger one, the guard against the counter overflowing
 * would be a poor bet. */
enum { LARGEST_STRIDE = 1 << 16 };

/* Within these limits a linear function changes by less than 2^61 in a whole loop, so it cannot
   wrap around if it starts within FARTHEST_START. */
#define FARTHEST_COUNT ((int64_t)1 << 40)
#define FARTHEST_START ((int64_t)1 << 62)

typedef struct Counter {
    Graph *graph;
    Loop *loop;
    Node *phi;
    int64_t stride;
    /* From `fact` on, which is on every way round the loop, the counter has not passed `limit`. */
    const Node *fact;
    Node *limit;
    int slack; /* the counter's last value, less the limit */
} Counter;

static bool is_invariant(const Counter *counter, const Node *node) {
    return !loop_contains(counter->loop, node->block);
}

static bool find_stride(Counter *counter) {
    Node *step = node_resolve(counter->phi->inputs[1]);
    for (unsigned i = 2; i < counter->phi->input_count; i++) {
        if (node_resolve(counter->phi->inputs[i]) != step) {
            return false;
        }
    }
    if (step->operation != IR_ADD || step->inputs[0] != counter->phi ||
        !node_is_constant(step->inputs[1])) {
        return false;
    }
    counter->stride = step->inputs[1]->bits;
    return counter->stride > -LARGEST_STRIDE && counter->stride < LARGEST_STRIDE;
}

static bool dominates_latches(const Loop *loop, const Block *block) {
    for (size_t i = 1; i < loop->header->predecessors.count; i++) {
        if (!block_dominates(block, loop->header->predecessors.items[i])) {
            return false;
        }
    }
    return true;
}

static bool find_limit(Counter *counter) {
    bool rises = counter->stride > 0;
    for (const Node *fact = counter->phi->facts; fact; fact = fact->next_fact) {
        bool strict = fact->condition == (rises ? IF_LESS : IF_GREATER);
        Node *limit = node_resolve(fact->inputs[1]);
        if ((strict || fact->condition == (rises ? IF_LESS_EQUAL : IF_GREATER_EQUAL)) &&
            is_invariant(counter, limit) && dominates_latches(counter->loop, fact->block)) {
            counter->fact = fact;
            counter->limit = limit;
            counter->slack = !strict ? 0 : rises ? -1 : 1;
        }
    }
    return counter->fact;
}

static Node *widen(const Counter *counter, Node *value) {
    return value->kind == KIND_LONG ? value
                                    : fold_unary(counter->graph, loop_preheader(counter->loop),
                                                 IR_CONVERT, KIND_LONG, value);
}

static Node *sum(const Counter *counter, Node *first, Node *second) {
    return fold_binary(counter->graph, loop_preheader(counter->loop), IR_ADD, first, second);
}

static Node *number(const Counter *counter, int64_t value) {
    return constant_new(counter->graph, KIND_LONG, value);
}

static void require(const Counter *counter, Test test) {
    require_before(counter->graph, counter->loop, test, REASON_RANGE);
}

static Node *first_value(const Counter *counter) {
    return widen(counter, node_resolve(counter->phi->inputs[0]));
}

static Node *last_value(const Counter *counter) {
    return sum(counter, widen(counter, counter->limit), number(counter, counter->slack));
}

/* The counter's last step does not wrap around. */
static void require_no_overflow(const Counter *counter) {
    bool rises = counter->stride > 0;
    if (counter->phi->kind == KIND_LONG) {
        Node *first = first_value(counter);
        Node *last = last_value(counter);
        require(counter,
                (Test){IF_GREATER, rises ? first : last, number(counter, -FARTHEST_COUNT)});
        require(counter, (Test){IF_LESS, rises ? last : first, number(counter, FARTHEST_COUNT)});
    } else if (counter->stride != -counter->slack) {
        require(counter,
                (Test){rises ? IF_LESS_EQUAL : IF_GREATER_EQUAL, last_value(counter),
                       number(counter, (rises ? INT32_MAX : INT32_MIN) - counter->stride)});
    }
}

/* ---- Int indexes ---- */

static bool prove_index(const Counter *counter, const Node *guard) {
    Node *bound = guard->inputs[1];
    Node *offset = linear_offset(&(LoopCounter){counter->graph, counter->loop, counter->phi},
                                 guard->inputs[0]);
    bool checks_low = guard->condition == IF_GREATER_EQUAL;
    bool checks_both = guard->condition == IF_BELOW;
    if (!offset || !is_invariant(counter, bound) ||
        !(checks_low || checks_both || guard->condition == IF_LESS)) {
        return false;
    }
    Node *first = first_value(counter);
    Node *last = last_value(counter);
    bool rises = counter->stride > 0;
    require_no_overflow(counter);
    Node *lowest = sum(counter, rises ? first : last, widen(counter, offset));
    Node *highest = sum(counter, rises ? last : first, widen(counter, offset));
    bool may_wrap = !node_is_number(offset, 0);
    if (checks_low || checks_both || may_wrap) {
        require(counter, (Test){IF_GREATER_EQUAL, lowest,
                                checks_low ? widen(counter, bound)
                                           : number(counter, checks_both ? 0 : INT32_MIN)});
    }
    bool is_the_limit = bound == counter->limit && counter->slack < 0 && !may_wrap;
    if (!is_the_limit && (!checks_low || may_wrap)) {
        require(counter, (Test){IF_LESS, highest,
                                checks_low ? number(counter, INT32_MAX) : widen(counter, bound)});
    }
    return true;
}

/* ---- Long offsets ---- */

static bool prove_offset(const Counter *counter, const Node *guard) {
    Condition condition = guard->condition;
    bool checks_low = condition == IF_GREATER_EQUAL || condition == IF_GREATER;
    bool checks_high = condition == IF_LESS || condition == IF_LESS_EQUAL;
    LoopCounter variable = {counter->graph, counter->loop, counter->phi};
    int64_t slope = linear_slope(&variable, guard->inputs[0]);
    if (!(checks_low || checks_high) || !is_invariant(counter, guard->inputs[1]) || !slope) {
        return false;
    }
    require_no_overflow(counter);
    bool rises = (slope > 0) == (counter->stride > 0);
    Node *start = linear_value_at(&variable, guard->inputs[0], first_value(counter));
    require(counter, rises ? (Test){IF_LESS, start, number(counter, FARTHEST_START)}
                           : (Test){IF_GREATER, start, number(counter, -FARTHEST_START)});
    Node *extreme = checks_low == rises
                        ? start
                        : linear_value_at(&variable, guard->inputs[0], last_value(counter));
    require(counter, (Test){condition, extreme, guard->inputs[1]});
    return true;
}

/* ---- The loop's guards ---- */

static bool prove(const Counter *counter, const Node *guard) {
    if (guard->operation != IR_GUARD) {
        return false;
    }
    Kind kind = guard->inputs[0]->kind;
    return kind == KIND_LONG ? prove_offset(counter, guard)
                             : kind == counter->phi->kind && prove_index(counter, guard);
}

/* A fact with a state is a guard, which says nothing of the nodes before it in its block. */
static void remove_from(const Counter *counter, Block *block) {
    bool within_limit = block != counter->fact->block || !counter->fact->state;
    size_t kept = 0;
    VECTOR_EACH (node, &block->nodes) {
        if (!within_limit || !prove(counter, *node)) {
            block->nodes.items[kept++] = *node;
        }
        within_limit |= *node == counter->fact;
    }
    block->nodes.count = kept;
}

static void remove_proven(const Counter *counter) {
    VECTOR_EACH (block, &counter->loop->blocks) {
        if (is_common_in(counter->loop, *block) && block_dominates(counter->fact->block, *block)) {
            remove_from(counter, *block);
        }
    }
}

void remove_range_checks(Graph *graph, Loop *loop) {
    VECTOR_EACH (phi, &loop->header->phis) {
        Counter counter = {.graph = graph, .loop = loop, .phi = *phi};
        bool is_integer = (*phi)->kind == KIND_INT || (*phi)->kind == KIND_LONG;
        if (is_integer && find_stride(&counter) && find_limit(&counter)) {
            remove_proven(&counter);
        }
    }
}
