/* Unsafe's accesses, atomic operations and fences. In each, `detail` is the MemoryOrder. */
#include <string.h>

#include "vm/jit/front/intrinsics/expanders.h"
#include "vm/jit/runtime/routines.h"
#include "vm/link/link.h"

/* The arguments, as slots. */
enum { BASE = 1, OFFSET = 2, FIRST_VALUE = 4 };

static Address address_of(const Call *call, Type type, MemoryOrder order) {
    return (Address){.base = call->arguments[BASE],
                     .index = call->arguments[OFFSET],
                     .type = type,
                     .alias = ALIAS_RAW,
                     .order = order};
}

static Type written_type(const Call *call) {
    return type_of_letter(call->method->descriptor->text[strlen("(Ljava/lang/Object;J")]);
}

EXPANDER(unsafe_get) {
    *result = build_load(builder, address_of(call, call->result, detail));
    if (call->result == TYPE_BOOLEAN) {
        *result = build_truth(builder, (Test){IF_NOT_EQUAL, *result, int_constant(builder, 0)});
    }
    if (detail != ORDER_PLAIN) {
        forget_memory(builder, ALIAS_RAW);
    }
    return true;
}

/* A plain store changes no field if it goes outside the heap, or into an array of numbers. */
static void forget_written(Builder *builder, Node *base, MemoryOrder order) {
    const Class *class = facts_of_object(base, builder->block).class;
    bool holds_numbers = class && class_is_array(class) && class->element_type != TYPE_REFERENCE &&
                         class->element_type != TYPE_BOOLEAN;
    if (order == ORDER_PLAIN && holds_numbers) {
        forget_memory(builder, alias_of_elements(class->element_type));
    } else if (order != ORDER_PLAIN || !node_is_null(base)) {
        forget_memory(builder, ALIAS_RAW);
    }
}

/* NULL if it declines. */
static Node *build_unsafe_write(Builder *builder, const Call *call, Operation operation,
                                MemoryOrder order) {
    if (debugger_watches_writes()) {
        return NULL;
    }
    Type type = written_type(call);
    Node *value = call->arguments[FIRST_VALUE];
    Node *expected = NULL;
    if (operation == IR_COMPARE_EXCHANGE) {
        expected = value;
        value = call->arguments[FIRST_VALUE + type_info[type].slots];
    }
    Node *write = build_write(builder, operation, address_of(call, type, order), value, expected);
    forget_written(builder, call->arguments[BASE], order);
    return write;
}

EXPANDER(unsafe_put) {
    return build_unsafe_write(builder, call, IR_STORE, detail) != NULL;
}

EXPANDER(unsafe_add) {
    *result = build_unsafe_write(builder, call, IR_FETCH_ADD, detail);
    return *result != NULL;
}

EXPANDER(unsafe_swap) {
    *result = build_unsafe_write(builder, call, IR_EXCHANGE, detail);
    return *result != NULL;
}

/* Both the forms that give what they found, and those that tell whether it was what they expected.
 */
EXPANDER(unsafe_compare) {
    Node *found = build_unsafe_write(builder, call, IR_COMPARE_EXCHANGE, detail);
    if (!found) {
        return false;
    }
    Test was_expected = {IF_EQUAL, found, call->arguments[FIRST_VALUE]};
    *result = call->result == TYPE_BOOLEAN ? build_truth(builder, was_expected) : found;
    return true;
}

EXPANDER(fence) {
    build_node(builder, IR_FENCE, KIND_UNSET, 0, NULL)->order = detail;
    forget_memory(builder, ALIAS_RAW);
    return true;
}

EXPANDER(allocate_instance) {
    Node *mirror = call->arguments[1];
    Class *class = node_is_constant(mirror) && !node_is_null(mirror)
                       ? node_as_class(build_mirrored(builder, mirror))
                       : NULL;
    if (!class || !class_is_initialized(class) || class->shape != SHAPE_INSTANCE ||
        class_is_primitive(class) || class->access & (ACC_ABSTRACT | ACC_INTERFACE)) {
        return false;
    }
    *result = build_new(builder, class);
    return true;
}

/* The routine takes the running thread in place of the Unsafe. */
EXPANDER(copy_memory) {
    Node *inputs[MOST_INPUTS];
    unsigned count = call_gather(call, inputs);
    inputs[0] = builder->running_thread;
    return call_or_fall_back(builder, call, (intptr_t)routine_copy_memory, count, inputs, result);
}
