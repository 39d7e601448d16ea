/* Unsafe's accesses, atomic operations and fences. In each, `detail` is the MemoryOrder. */
#include <string.h>

#include "vm/jit/front/intrinsics/expanders.h"
#include "vm/jit/runtime/routines.h"
#include "vm/link/link.h"
#include "vm/outside/events.h"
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
/* A change brings a whole line up to date, so few reads meet one. */
static const float unchanged_probability = 0.9999F;

bool may_be_shadowed(const Builder *builder, Node *base) {
    return is_deterministic() && !facts_of_object(base, builder->block).non_null;
}

static Node *value_of_bits(Builder *builder, Node *bits, Type type) {
    if (type_info[type].slots == 1) {
        bits = build_unary(builder, IR_CONVERT, KIND_INT, bits);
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

static Node *build_raw_call(Builder *builder, const Access *access) {
    Operation operation = access->operation;
    void *function = operation == IR_LOAD        ? (void *)raw_load
                     : operation == IR_FETCH_ADD ? (void *)raw_fetch_add
                     : operation == IR_EXCHANGE  ? (void *)raw_exchange
                                                 : (void *)raw_compare_exchange;
    Type type = access->address.type;
    Node *inputs[] = {access->address.index, long_constant(builder, type_info[type].size),
                      access->value, access->expected};
    unsigned count = access->expected ? 4 : access->value ? 3 : 2;
    Node *bits = build_leaf(builder, function, KIND_LONG, count, inputs);
    return value_of_bits(builder, bits, type);
}

/* ---- The common cases of raw_load and raw_store ---- */

static Address shadow_address(Builder *builder, Address address) {
    address.base = long_constant(builder, (intptr_t)raw_shadow());
    address.index =
        build_binary(builder, IR_AND, address.index, long_constant(builder, UINT32_MAX));
    address.order = ORDER_OPAQUE;
    return address;
}

static Test test_shadow_is_right(Builder *builder, Address address, Node *shadowed) {
    if (is_recording()) {
        return (Test){IF_EQUAL, build_load(builder, address), shadowed};
    }
    Node *next = long_constant(builder, (intptr_t)replay_peek());
    Node *kind = build_word(builder, next, offsetof(RecordedEvent, kind), KIND_INT);
    return (Test){IF_NOT_EQUAL, kind, int_constant(builder, EVENT_MEMORY)};
}

/* Floats are loaded and compared as their bits. */
static Node *build_shadowed_load(Builder *builder, Address address) {
    Type type = address.type;
    address.type = type == TYPE_FLOAT ? TYPE_INT : type == TYPE_DOUBLE ? TYPE_LONG : type;
    Node *shadowed = build_load(builder, shadow_address(builder, address));
    Edge changed = build_split(builder, test_shadow_is_right(builder, address, shadowed),
                               unchanged_probability);
    EdgeList join = {0};
    join_add(builder, &join, shadowed);
    build_resume(builder, &changed);
    join_add(builder, &join, build_raw_call(builder, &(Access){IR_LOAD, address}));
    Node *bits = join_finish(builder, &join);
    return address.type == type ? bits
                                : build_unary(builder, IR_REINTERPRET, kind_of_type(type), bits);
}

static Node *build_shadowed(Builder *builder, const Access *access) {
    if (access->operation == IR_LOAD) {
        return build_shadowed_load(builder, access->address);
    }
    if (access->operation != IR_STORE) {
        return build_raw_call(builder, access);
    }
    if (is_recording()) {
        build_direct(builder, access);
    }
    return build_direct(
        builder, &(Access){IR_STORE, shadow_address(builder, access->address), access->value});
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
    Node *inputs[MOST_INPUTS];
    unsigned count = call_gather(call, inputs);
    inputs[0] = builder->running_thread;
    void *routine = is_deterministic() ? routine_copy_shadowed : routine_copy_memory;
    return call_or_fall_back(builder, call, (intptr_t)routine, count, inputs, result);
}

/* A routine that reads outside the heap, or runs a library's code. A recording must see that, so
   there the method itself runs. */
EXPANDER(unrecorded_routine) {
    return !is_deterministic() && expand_plain_routine(builder, call, detail, result);
}
