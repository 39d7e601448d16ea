/* Unsafe's accesses, atomic operations and fences. A method's name says which it is: a verb, a
   type and an ordering, as in compareAndSet-Long-Acquire. */
#include <string.h>

#include "vm/debug/hooks.h"
#include "vm/jit/front/intrinsics/rows.h"
#include "vm/link/link.h"

/* The arguments, as slots. */
enum { BASE = 1, OFFSET = 2, FIRST_VALUE = 4 };

typedef struct Verb {
    const char *text;
    Operation operation;
} Verb;

static const Verb verbs[] = {
    {"compareAndSet", IR_COMPARE_EXCHANGE},
    {"weakCompareAndSet", IR_COMPARE_EXCHANGE},
    {"compareAndExchange", IR_COMPARE_EXCHANGE},
    {"getAndAdd", IR_FETCH_ADD},
    {"getAndSet", IR_EXCHANGE},
    {"get", IR_LOAD},
    {"put", IR_STORE},
};

static const char *const type_names[TYPE_COUNT] = {
    [TYPE_CHAR] = "Char", [TYPE_FLOAT] = "Float",         [TYPE_DOUBLE] = "Double",
    [TYPE_BYTE] = "Byte", [TYPE_SHORT] = "Short",         [TYPE_INT] = "Int",
    [TYPE_LONG] = "Long", [TYPE_REFERENCE] = "Reference", [TYPE_BOOLEAN] = "Boolean"};

static bool skip(const char **text, const char *prefix) {
    bool matches = starts_with(*text, prefix);
    *text += matches ? strlen(prefix) : 0;
    return matches;
}

static Node *build_atomic(Builder *builder, const Call *call, Operation operation,
                          Address address) {
    Node *first = call->arguments[FIRST_VALUE];
    if (operation != IR_COMPARE_EXCHANGE) {
        return build_write(builder, operation, address, first, NULL);
    }
    Node *found = build_write(builder, operation, address,
                              call->arguments[FIRST_VALUE + type_info[address.type].slots], first);
    return call->result == TYPE_BOOLEAN ? build_truth(builder, (Test){IF_EQUAL, found, first})
                                        : found;
}

static bool build_access(Builder *builder, const Call *call, Operation operation, Type type,
                         const char *ordering, Node **result) {
    Address address = {.base = call->arguments[BASE],
                       .index = call->arguments[OFFSET],
                       .type = type,
                       .alias = ALIAS_RAW};
    bool is_plain = !*ordering || same_text(ordering, "Unaligned");
    address.order = is_plain ? ORDER_PLAIN : ORDER_VOLATILE;
    if (operation == IR_STORE && !same_text(ordering, "Volatile") && !is_plain) {
        address.order = ORDER_RELEASE;
    }
    if (operation == IR_LOAD) {
        *result = build_load(builder, address);
        if (type == TYPE_BOOLEAN) {
            *result = build_truth(builder, (Test){IF_NOT_EQUAL, *result, int_constant(builder, 0)});
        }
    } else if (operation == IR_STORE) {
        build_write(builder, IR_STORE, address, call->arguments[FIRST_VALUE], NULL);
    } else if (type == TYPE_INT || type == TYPE_LONG || type == TYPE_REFERENCE) {
        *result = build_atomic(builder, call, operation, address);
    } else {
        return false;
    }
    if (operation != IR_LOAD || !is_plain) {
        forget_memory(builder, ALIAS_RAW);
    }
    return true;
}

static bool allocate_instance(Builder *builder, Node *mirror, Node **result) {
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

bool build_unsafe(Builder *builder, const Call *call, UNUSED intptr_t detail, Node **result) {
    const char *name = call->method->name->text;
    if (strstr(name, "Fence")) {
        if (same_text(name, "fullFence")) {
            build_node(builder, IR_FENCE, KIND_UNSET, 0, NULL)->order = ORDER_VOLATILE;
        }
        forget_memory(builder, ALIAS_RAW);
        return true;
    }
    if (same_text(name, "allocateInstance")) {
        return allocate_instance(builder, call->arguments[1], result);
    }
    const Verb *verb = verbs;
    while (verb < verbs + COUNT_OF(verbs) && !skip(&name, verb->text)) {
        verb++;
    }
    const char *descriptor = call->method->descriptor->text;
    if (verb == verbs + COUNT_OF(verbs) || !skip(&descriptor, "(Ljava/lang/Object;J") ||
        (verb->operation != IR_LOAD && debug_wants(DEBUG_RAW_WRITES))) {
        return false;
    }
    for (Type type = TYPE_BOOLEAN; type <= TYPE_REFERENCE; type++) {
        if (skip(&name, type_names[type])) {
            return build_access(builder, call, verb->operation, type, name, result);
        }
    }
    return false;
}
