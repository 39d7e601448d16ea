/* Shows that a load is safe before a loop. Nothing is taken on trust from where the load stood: its
   premise is proved anew from what is known at the preheader, or tested there. */
#include "vm/jit/ir/fold.h"
#include "vm/jit/passes/passes.h"

void require_before(Graph *graph, const Loop *loop, Test test, Reason reason) {
    Block *preheader = loop_preheader(loop);
    if (!facts_prove(test, preheader)) {
        Node *guard = node_new(graph, IR_GUARD, KIND_UNSET, INPUTS(test.left, test.right));
        guard->condition = test.condition;
        guard->reason = reason;
        guard->state = loop->entry_state;
        block_append(graph, preheader, guard);
        facts_add(guard);
    }
}

/* A loop that asks for an object's class expects several answers. */
static bool is_worth_a_bet(const Loop *loop, const Node *object) {
    for (const Node *fact = object->facts; fact; fact = fact->next_fact) {
        if (fact->condition >= IF_INSTANCE && loop_contains(loop, fact->block)) {
            return false;
        }
    }
    return loop->may_hoist_guards;
}

static bool establish(Graph *graph, const Loop *loop, const Node *object, Test test) {
    Node *proof;
    Verdict verdict = facts_decide(test, loop_preheader(loop), &proof);
    if (verdict != VERDICT_UNKNOWN || !is_worth_a_bet(loop, object)) {
        return verdict == VERDICT_TRUE;
    }
    require_before(graph, loop, test, REASON_HOISTED);
    return true;
}

static Node *element_type_of(Graph *graph, Block *block, Node *object) {
    const Class *known = facts_of_object(object, block).class;
    if (known && class_is_array(known)) {
        return constant_new(graph, KIND_INT, known->element_type);
    }
    Node *class = fold_load(graph, block, class_address(object), KIND_INT, 0);
    return fold_load(graph, block,
                     metadata_address(class, offsetof(Class, element_type), TYPE_BYTE), KIND_INT,
                     0);
}

/* With TYPE_VOID, of any type. Booleans are read as bytes. */
static bool establish_array(Graph *graph, const Loop *loop, Node *object, Type type) {
    Block *preheader = loop_preheader(loop);
    Node *found = element_type_of(graph, preheader, object);
    Test test = {IF_EQUAL, found, constant_new(graph, KIND_INT, type)};
    if (type == TYPE_VOID) {
        test = (Test){IF_NOT_EQUAL, found, constant_new(graph, KIND_INT, 0)};
    } else if (type == TYPE_BYTE) {
        Node *types = constant_new(graph, KIND_INT, 1 << TYPE_BYTE | 1 << TYPE_BOOLEAN);
        Node *shifted = fold_binary(graph, preheader, IR_SHIFT_RIGHT, types, found);
        test.right = constant_new(graph, KIND_INT, 1);
        test.left = fold_binary(graph, preheader, IR_AND, shifted, test.right);
    }
    return establish(graph, loop, object, test);
}

bool establish_premise(Graph *graph, const Loop *loop, const Node *load) {
    Node *object = load->inputs[0];
    if (load->premise == PREMISE_COMPONENT && object->operation == IR_LOAD) {
        object = object->inputs[0];
    }
    if (object->kind != KIND_REFERENCE || !facts_of_object(object, loop_preheader(loop)).non_null) {
        return load->premise == PREMISE_NONE;
    }
    switch (load->premise) {
    case PREMISE_INSTANCE:
        return !load->holder ||
               establish(graph, loop, object,
                         (Test){IF_INSTANCE, object, constant_class(graph, load->holder)});
    case PREMISE_ARRAY:
        return establish_array(graph, loop, object, TYPE_VOID);
    case PREMISE_ELEMENT:
        return !(load->bounds && loop_contains(loop, load->bounds->block)) &&
               establish_array(graph, loop, object, load->type);
    case PREMISE_COMPONENT:
        return establish_array(graph, loop, object, TYPE_REFERENCE);
    default:
        return load->premise == PREMISE_NONE;
    }
}
