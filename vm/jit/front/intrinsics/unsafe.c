/* Unsafe's accesses, atomic operations and fences. In each, `detail` is the MemoryOrder. */
#include <string.h>

#include "vm/jit/front/intrinsics/expanders.h"
#include "vm/jit/runtime/routines.h"
#include "vm/link/link.h"
#include "vm/outside/raw_memory.h"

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

/* ---- Memory outside the heap, in a recording or a replay ---- */

/* Most accesses whose base is unknown are those of concurrent objects, in the heap. */
static const float in_heap_probability = 0.9f;

bool may_be_shadowed(const Builder *builder, Node *base) {
    return is_deterministic() && !facts_of_object(base, builder->block).non_null;
}

static Node *bits_of(Builder *builder, Node *value) {
    if (value->kind == KIND_FLOAT || value->kind == KIND_DOUBLE) {
        Kind kind = value->kind == KIND_FLOAT ? KIND_INT : KIND_LONG;
        return build_unary(builder, IR_REINTERPRET, kind, value);
    }
    return value;
}

static Node *value_of_bits(Builder *builder, Node *bits, Type type) {
    if (type_info[type].slots == 1) {
        bits = build_unary(builder, IR_CONVERT, KIND_INT, bits);
    }
    if (type_is_floating(type)) {
        return build_unary(builder, IR_REINTERPRET, kind_of_type(type), bits);
    }
    return type == TYPE_BYTE || type == TYPE_SHORT ? build_narrow(builder, bits, type) : bits;
}

/* One load, store or atomic operation. The values that it does not take are NULL. */
typedef struct Access {
    Operation operation;
    Address address;
    Node *value;
    Node *expected;
} Access;

static Node *build_direct(Builder *builder, const Access *access) {
    if (access->operation == IR_LOAD) {
        return build_load(builder, access->address);
    }
    Node *write =
        build_write(builder, access->operation, access->address, access->value, access->expected);
    return access->operation == IR_STORE ? NULL : write;
}

static Node *build_shadowed(Builder *builder, const Access *access) {
    Operation operation = access->operation;
    void *function = operation == IR_LOAD        ? (void *)raw_load
                     : operation == IR_STORE     ? (void *)raw_store
                     : operation == IR_FETCH_ADD ? (void *)raw_fetch_add
                     : operation == IR_EXCHANGE  ? (void *)raw_exchange
                                                 : (void *)raw_compare_exchange;
    Type type = access->address.type;
    Node *inputs[] = {access->address.index, long_constant(builder, type_info[type].size),
                      access->value ? bits_of(builder, access->value) : NULL, access->expected};
    unsigned count = access->expected ? 4 : access->value ? 3 : 2;
    Node *bits = build_leaf(builder, function, KIND_LONG, count, inputs);
    if (operation == IR_STORE && access->address.order == ORDER_VOLATILE) {
        build_node(builder, IR_FENCE, KIND_UNSET, 0, NULL)->order = ORDER_VOLATILE;
    }
    return operation == IR_STORE ? NULL : value_of_bits(builder, bits, type);
}

/* Returns what it read, if anything. */
static Node *build_access(Builder *builder, const Access *access) {
    Node *base = access->address.base;
    if (access->address.type == TYPE_REFERENCE || !may_be_shadowed(builder, base)) {
        return build_direct(builder, access);
    }
    if (node_is_null(base)) {
        return build_shadowed(builder, access);
    }
    Edge outside = build_split(builder, test_not_null(builder, base), in_heap_probability);
    EdgeList join = {0};
    join_add(builder, &join, build_direct(builder, access));
    build_resume(builder, &outside);
    join_add(builder, &join, build_shadowed(builder, access));
    return join_finish(builder, &join);
}

/* ---- Accesses ---- */

EXPANDER(unsafe_get) {
    *result = build_access(builder, &(Access){IR_LOAD, address_of(call, call->result, detail)});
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

static bool build_unsafe_write(Builder *builder, const Call *call, Operation operation,
                               MemoryOrder order, Node **found) {
    if (debugger_watches_writes()) {
        return false;
    }
    Type type = written_type(call);
    Node *value = call->arguments[FIRST_VALUE];
    Node *expected = NULL;
    if (operation == IR_COMPARE_EXCHANGE) {
        expected = value;
        value = call->arguments[FIRST_VALUE + type_info[type].slots];
    }
    *found =
        build_access(builder, &(Access){operation, address_of(call, type, order), value, expected});
    forget_written(builder, call->arguments[BASE], order);
    return true;
}

EXPANDER(unsafe_put) {
    return build_unsafe_write(builder, call, IR_STORE, detail, result);
}

EXPANDER(unsafe_add) {
    return build_unsafe_write(builder, call, IR_FETCH_ADD, detail, result);
}

EXPANDER(unsafe_swap) {
    return build_unsafe_write(builder, call, IR_EXCHANGE, detail, result);
}

/* Both the forms that give what they found, and those that tell whether it was what they expected.
 */
EXPANDER(unsafe_compare) {
    Node *found;
    if (!build_unsafe_write(builder, call, IR_COMPARE_EXCHANGE, detail, &found)) {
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
    enum { TARGET = 4 };
    if (may_be_shadowed(builder, call->arguments[BASE]) ||
        may_be_shadowed(builder, call->arguments[TARGET])) {
        return false;
    }
    Node *inputs[MOST_INPUTS];
    unsigned count = call_gather(call, inputs);
    inputs[0] = builder->running_thread;
    return call_or_fall_back(builder, call, (intptr_t)routine_copy_memory, count, inputs, result);
}

/* A routine that reads outside the heap, or runs a library's code. A recording must see that, so
   there the method itself runs. */
EXPANDER(unrecorded_routine) {
    return !is_deterministic() && expand_plain_routine(builder, call, detail, result);
}
