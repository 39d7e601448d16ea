/* The layout of objects, and the only way to read or write a reference in one.

   A reference in the heap is its address divided by 8, in 32 bits, so the heap lies below 32 GiB
   and null is 0. Everywhere else a reference is a plain pointer. Nothing here collects. */
#pragma once

#include "vm/core/class.h"

typedef uint32_t Reference;

enum {
    REFERENCE_SHIFT = 3,
    OBJECT_ALIGNMENT = 1 << REFERENCE_SHIFT,
    CARD_SHIFT = 9,
    CARD_DIRTY = 1,
    ARRAY_DATA_OFFSET = 16,
};

/* The status word: | identity hash, 0 until asked for: 27 | forwarded: 1 | age: 4 | */
enum {
    STATUS_AGE_MASK = 15,
    STATUS_FORWARDED = 16, /* during a minor collection; the lock word then holds the copy */
    STATUS_HASH_SHIFT = 5,
};

/* A new object's header is zero but for its class. Fields follow at once. */
struct Object {
    _Atomic uint32_t status;
    _Atomic uint32_t lock; /* see threads/monitor.h */
    uint32_t class;        /* the Class's address */
};

typedef struct Array {
    Object header;
    int32_t length;
    char data[];
} Array;

_Static_assert(offsetof(Array, data) == ARRAY_DATA_OFFSET, "elements are aligned for longs");

/* One byte for each 512 of address space. An old object's field that points into the young
   generation lies on a dirty card. The table's address fits in 31 bits. */
extern uint8_t *heap_cards;

/* The bytes at each object's end that hold its birth; see heap/births.h. Mostly 0. */
extern uint32_t birth_size;

#define FIELD(c_type, object, offset) (*(c_type *)((char *)(object) + (offset)))
#define ELEMENTS(c_type, array) ((c_type *)((char *)(array) + ARRAY_DATA_OFFSET))

static inline Class *object_class(const Object *object) {
    return (Class *)(uintptr_t)object->class;
}

static inline int32_t array_length(const Object *array) {
    return ((const Array *)array)->length;
}

static inline Object *reference_decode(Reference reference) {
    return (Object *)((uintptr_t)reference << REFERENCE_SHIFT);
}

static inline Reference reference_encode(const Object *object) {
    return (Reference)((uintptr_t)object >> REFERENCE_SHIFT);
}

static inline void card_mark(const void *field) {
    heap_cards[(uintptr_t)field >> CARD_SHIFT] = CARD_DIRTY;
}

static inline Object *object_get(const Object *object, size_t offset) {
    return reference_decode(__atomic_load_n(&FIELD(Reference, object, offset), __ATOMIC_ACQUIRE));
}

/* A release store, so no thread can see an object before its header. */
static inline void object_set(Object *object, size_t offset, const Object *value) {
    Reference *field = &FIELD(Reference, object, offset);
    __atomic_store_n(field, reference_encode(value), __ATOMIC_RELEASE);
    card_mark(field);
}

static inline size_t array_offset(const Class *class, int32_t index) {
    return ARRAY_DATA_OFFSET + ((size_t)index << class->element_shift);
}

static inline Object *array_get(const Object *array, int32_t index) {
    return object_get(array, ARRAY_DATA_OFFSET + (size_t)index * sizeof(Reference));
}

static inline void array_set(Object *array, int32_t index, const Object *value) {
    object_set(array, ARRAY_DATA_OFFSET + (size_t)index * sizeof(Reference), value);
}

static inline size_t array_size(const Class *class, int32_t length) {
    return align_up(array_offset(class, length), OBJECT_ALIGNMENT) + birth_size;
}

/* A field or element of any type. */
Value object_read(const Object *object, size_t offset, Type type);
void object_write(Object *object, size_t offset, Type type, Value value);
