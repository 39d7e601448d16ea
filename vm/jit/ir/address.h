/* Places in memory, and what it takes to read them. */
#pragma once

#include "vm/core/object.h"
#include "vm/jit/ir/ir.h"

typedef struct Address {
    Node *base;
    Node *index; /* may be NULL */
    int32_t offset;
    uint8_t scale;
    Type type;
    uint8_t alias;
    /* As in a Node. */
    MemoryOrder order;
    Premise premise;
    Class *holder;
    Node *bounds;
} Address;

/* Fills in a node's address, whose first two inputs it has room for. */
void node_set_address(Graph *graph, Node *node, Address address, uint16_t epoch);

static inline Address raw_address(Node *base, size_t offset, Type type) {
    return (Address){.base = base, .offset = (int32_t)offset, .type = type, .alias = ALIAS_RAW};
}

/* A part that never changes of one of the VM's own records, all of which have it. */
static inline Address metadata_address(Node *record, size_t offset, Type type) {
    return (Address){
        .base = record, .offset = (int32_t)offset, .type = type, .premise = PREMISE_NONE};
}

/* An int that the VM keeps, unchanged, in the instances of a class; with NULL, in every object. */
static inline Address hidden_address(Node *object, size_t offset, Class *holder) {
    return (Address){.base = object,
                     .offset = (int32_t)offset,
                     .type = TYPE_INT,
                     .premise = PREMISE_INSTANCE,
                     .holder = holder};
}

static inline Address class_address(Node *object) {
    return hidden_address(object, offsetof(Object, class), NULL);
}

static inline uint8_t alias_of_elements(Type type) {
    return ALIAS_FIRST_ARRAY + type - TYPE_BOOLEAN;
}

/* `bounds` is the fact that keeps the index inside the array, or NULL if it always is. */
static inline Address element_address(Node *array, Node *index, Type type, Node *bounds) {
    return (Address){.base = array,
                     .index = index,
                     .offset = ARRAY_DATA_OFFSET,
                     .scale = __builtin_ctz(type_info[type].size),
                     .type = type,
                     .alias = alias_of_elements(type),
                     .premise = PREMISE_ELEMENT,
                     .bounds = bounds};
}
