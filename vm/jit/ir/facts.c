#include "vm/jit/ir/facts.h"

#include "vm/link/link.h"

/* A value in a huge method can be tested hundreds of times; the latest tests are the useful ones.
 */
enum { FACTS_SEARCHED = 24, RANGE_DEPTH = 3 };

void facts_add(Node *guard) {
    Node *subject = guard->inputs[0];
    guard->next_fact = subject->facts;
    subject->facts = guard;
}

void facts_move(Node *from, Node *to) {
    Node **end = &from->facts;
    while (*end) {
        end = &(*end)->next_fact;
    }
    *end = to->facts;
    to->facts = from->facts;
    from->facts = NULL;
}

Node *facts_imply(Graph *graph, Block *block, Test test) {
    Node *fact = node_new(graph, IR_GUARD, KIND_UNSET, INPUTS(test.left, test.right));
    fact->condition = test.condition;
    fact->block = block;
    facts_add(fact);
    return fact;
}

static bool has_no_subtypes(const Class *class) {
    while (class_is_array(class)) {
        class = class->component;
    }
    return class_is_primitive(class) || (class->access & ACC_FINAL);
}

static void narrow_class(ObjectFacts *facts, Class *class) {
    if (class && !facts->exact &&
        (!facts->class || class_is_subtype(class, facts->class) ||
         (class_is_interface(facts->class) && !class_is_subtype(facts->class, class) &&
          !class_is_interface(class)))) {
        facts->class = class;
    }
}

ObjectFacts facts_of_object(const Node *object, const Block *where) {
    ObjectFacts facts = {object->class, object->exact, object->non_null};
    unsigned searched = 0;
    for (Node *fact = object->facts; fact && searched++ < FACTS_SEARCHED; fact = fact->next_fact) {
        if (!block_dominates(fact->block, where)) {
            continue;
        }
        Node *other = fact->inputs[1];
        switch (fact->condition) {
        case IF_NOT_EQUAL:
            facts.non_null |= node_is_null(other);
            break;
        case IF_EXACTLY:
            facts.non_null = true;
            if (node_is_constant(other)) {
                return (ObjectFacts){node_as_class(other), true, true};
            }
            break;
        case IF_INSTANCE:
        case IF_CASTABLE:
            facts.non_null |= fact->condition == IF_INSTANCE;
            narrow_class(&facts, node_as_class(other));
            break;
        default:
            break;
        }
    }
    facts.exact |= facts.class && has_no_subtypes(facts.class);
    return facts;
}

Class *facts_of_elements(const Node *array, const Block *where) {
    const Class *class = facts_of_object(array, where).class;
    return class && class->element_type == TYPE_REFERENCE ? class->component : NULL;
}

Node *facts_sharpen(Node *value, const Block *where) {
    unsigned searched = 0;
    for (Node *fact = value->kind == KIND_INT ? value->facts : NULL;
         fact && searched++ < FACTS_SEARCHED; fact = fact->next_fact) {
        if (fact->condition == IF_EQUAL && node_is_constant(fact->inputs[1]) &&
            block_dominates(fact->block, where)) {
            return fact->inputs[1];
        }
    }
    return value;
}

/* ---- Ranges ---- */

static const Range any_int = {INT32_MIN, INT32_MAX};

static Range range_of_type(Type type) {
    switch (type) {
    case TYPE_BOOLEAN:
        return (Range){0, UINT8_MAX};
    case TYPE_BYTE:
        return (Range){INT8_MIN, INT8_MAX};
    case TYPE_CHAR:
        return (Range){0, UINT16_MAX};
    case TYPE_SHORT:
        return (Range){INT16_MIN, INT16_MAX};
    default:
        return any_int;
    }
}

static Range range_within(const Node *value, unsigned depth);

static Range range_of_binary(const Node *value, unsigned depth) {
    Range left = range_within(value->inputs[0], depth);
    Range right = range_within(value->inputs[1], depth);
    int shift = right.lowest == right.highest ? right.lowest & 31 : 0;
    switch (value->operation) {
    case IR_AND:
        if (left.lowest < 0 && right.lowest < 0) {
            return any_int;
        }
        return (Range){0, SMALLER(left.lowest < 0 ? INT32_MAX : left.highest,
                                  right.lowest < 0 ? INT32_MAX : right.highest)};
    case IR_SHIFT_UNSIGNED:
        return shift ? (Range){0, (int32_t)(UINT32_MAX >> shift)} : any_int;
    case IR_SHIFT_RIGHT:
        return shift ? (Range){left.lowest >> shift, left.highest >> shift} : any_int;
    default: {
        Range sum;
        bool overflows = __builtin_add_overflow(left.lowest, right.lowest, &sum.lowest) ||
                         __builtin_add_overflow(left.highest, right.highest, &sum.highest);
        return overflows ? any_int : sum;
    }
    }
}

static Range range_within(const Node *value, unsigned depth) {
    switch (value->operation) {
    case IR_CONSTANT:
        return (Range){(int32_t)value->bits, (int32_t)value->bits};
    case IR_LOAD:
        return value->premise == PREMISE_ARRAY ? (Range){0, INT32_MAX} : range_of_type(value->type);
    case IR_NARROW:
        return range_of_type(value->type);
    case IR_SELECT:
        if (depth) {
            Range first = range_within(value->inputs[2], depth - 1);
            Range second = range_within(value->inputs[3], depth - 1);
            return (Range){SMALLER(first.lowest, second.lowest),
                           LARGER(first.highest, second.highest)};
        }
        return any_int;
    case IR_AND:
    case IR_ADD:
    case IR_SHIFT_UNSIGNED:
    case IR_SHIFT_RIGHT:
        return depth ? range_of_binary(value, depth - 1) : any_int;
    default:
        return any_int;
    }
}

Range facts_range(const Node *value) {
    return range_within(value, RANGE_DEPTH);
}

/* ---- Decisions ---- */

static Verdict verdict(bool always, bool never) {
    return always ? VERDICT_TRUE : never ? VERDICT_FALSE : VERDICT_UNKNOWN;
}

static Verdict opposite(Verdict verdict) {
    return verdict == VERDICT_UNKNOWN ? verdict : VERDICT_TRUE + VERDICT_FALSE - verdict;
}

/* For the first condition of each pair. */
static Verdict decide_intervals(Condition condition, int64_t left_low, int64_t left_high,
                                int64_t right_low, int64_t right_high) {
    if (condition >= IF_BELOW && (left_low < 0 || right_low < 0)) {
        return VERDICT_UNKNOWN;
    }
    switch (condition) {
    case IF_EQUAL:
        return verdict(left_low == right_high && left_high == right_low,
                       left_high < right_low || left_low > right_high);
    case IF_LESS:
    case IF_BELOW:
        return verdict(left_high < right_low, left_low >= right_high);
    default:
        return verdict(left_low > right_high, left_high <= right_low);
    }
}

static Verdict decide_numbers(Condition condition, const Node *left, const Node *right) {
    if (left == right) {
        return verdict(condition == IF_EQUAL, true);
    }
    if (left->kind == KIND_INT) {
        Range first = facts_range(left);
        Range second = facts_range(right);
        return decide_intervals(condition, first.lowest, first.highest, second.lowest,
                                second.highest);
    }
    if (node_is_constant(left) && node_is_constant(right)) {
        return decide_intervals(condition, left->bits, left->bits, right->bits, right->bits);
    }
    return VERDICT_UNKNOWN;
}

static bool are_disjoint(Class *first, Class *second) {
    return !class_is_interface(first) && !class_is_interface(second) && !class_is_array(first) &&
           !class_is_array(second) && !class_is_subtype(first, second) &&
           !class_is_subtype(second, first);
}

static Verdict decide_objects(Condition condition, const Node *left, const Node *right,
                              const Block *where) {
    if (condition == IF_EQUAL) {
        bool distinct = (node_is_constant(left) && node_is_constant(right)) ||
                        (node_is_null(right) && facts_of_object(left, where).non_null);
        return verdict(left == right, distinct);
    }
    if (node_is_null(left)) {
        return verdict(condition == IF_CASTABLE, true);
    }
    Class *class = node_as_class(right);
    ObjectFacts facts = facts_of_object(left, where);
    if (!class) {
        return VERDICT_UNKNOWN;
    }
    if (condition == IF_EXACTLY) {
        return facts.exact ? verdict(facts.class == class && facts.non_null, facts.class != class)
                           : VERDICT_UNKNOWN;
    }
    bool is_root = !class->super && !class_is_primitive(class) && !class_is_interface(class);
    if (is_root || (facts.class && class_is_subtype(facts.class, class))) {
        return verdict(condition == IF_CASTABLE || facts.non_null, false);
    }
    bool unrelated = facts.class && (facts.exact || are_disjoint(facts.class, class));
    return verdict(false, unrelated && (condition == IF_INSTANCE || facts.non_null));
}

static bool implies(const Node *fact, Test test) {
    Condition known = fact->condition;
    const Node *bound = fact->inputs[1];
    bool is_index = known == IF_BELOW && bound->kind == KIND_INT && facts_range(bound).lowest >= 0;
    if (bound == test.right) {
        return known == test.condition || (is_index && test.condition == IF_LESS) ||
               (known == IF_INSTANCE && test.condition == IF_CASTABLE) ||
               (known == IF_LESS && test.condition == IF_LESS_EQUAL) ||
               (known == IF_GREATER && test.condition == IF_GREATER_EQUAL);
    }
    if (known == IF_ABOVE && test.condition == IF_ABOVE && bound->kind == KIND_INT) {
        return node_is_constant(bound) && node_is_constant(test.right) &&
               (uint32_t)bound->bits >= (uint32_t)test.right->bits;
    }
    return is_index && test.condition == IF_GREATER_EQUAL && node_is_number(test.right, 0);
}

Verdict facts_decide(Test test, const Block *where, Node **proof) {
    *proof = NULL;
    if (!kind_is_floating(test.left->kind)) {
        Condition first_of_pair = test.condition & ~1;
        Verdict found = test.left->kind == KIND_REFERENCE
                            ? decide_objects(first_of_pair, test.left, test.right, where)
                            : decide_numbers(first_of_pair, test.left, test.right);
        if (found != VERDICT_UNKNOWN) {
            return first_of_pair == test.condition ? found : opposite(found);
        }
    }
    unsigned searched = 0;
    for (Node *fact = test.left->facts; fact && searched++ < FACTS_SEARCHED;
         fact = fact->next_fact) {
        Verdict found = verdict(implies(fact, test), implies(fact, test_negate(test)));
        if (found != VERDICT_UNKNOWN && block_dominates(fact->block, where)) {
            *proof = fact;
            return found;
        }
    }
    return VERDICT_UNKNOWN;
}
