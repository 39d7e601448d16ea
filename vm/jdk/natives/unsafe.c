/* jdk.internal.misc.Unsafe. A place is an object and an offset, or null and an address; the
   library has checked what can be checked. Slot 0 is always the Unsafe itself. */
#include <string.h>

#include "vm/jdk/builtin.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflection.h"
#include "vm/jit/jit.h"
#include "vm/link/link.h"
#include "vm/outside/outside.h"
#include "vm/outside/raw_memory.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/raw_write.h"
#include "vm/runtime/strings.h"

/* Where the arguments of an access lie. */
enum { PLACE = 1, FIRST_VALUE = 4 };

static void *address_of(const Value *place) {
    return place[0].object ? (char *)place[0].object + place[1].j : raw_pointer(place[1].j);
}

/* Whether the place is outside the heap, in a run that keeps a shadow of such memory. */
static bool is_shadowed(const Value *place) {
    return is_deterministic() && !place[0].object;
}

#define WRITING(place, size) RAW_WRITE(thread, &(place)[0].object, (place)[1].j, size)

/* ---- Primitives ---- */

/* A float or double moves as the bits in its Value. */
#define ACCESSORS(Name, c_type, member, normalise)                                               \
    BUILTIN(get_##Name) {                                                                        \
        c_type value;                                                                            \
        if (is_shadowed(&slots[PLACE])) {                                                        \
            value = (c_type)raw_load(slots[PLACE + 1].j, sizeof value);                          \
        } else {                                                                                 \
            memcpy(&value, address_of(&slots[PLACE]), sizeof value);                             \
        }                                                                                        \
        return (Value){.member = normalise(value)};                                              \
    }                                                                                            \
    BUILTIN(put_##Name) {                                                                        \
        WRITING(&slots[PLACE], sizeof(c_type));                                                  \
        c_type value = (c_type)slots[FIRST_VALUE].member;                                        \
        if (is_shadowed(&slots[PLACE])) {                                                        \
            raw_store(slots[PLACE + 1].j, sizeof value, (uint64_t)value);                        \
        } else {                                                                                 \
            memcpy(address_of(&slots[PLACE]), &value, sizeof value);                             \
        }                                                                                        \
        return NO_VALUE;                                                                         \
    }                                                                                            \
    BUILTIN(get_volatile_##Name) {                                                               \
        if (is_shadowed(&slots[PLACE])) {                                                        \
            return builtin_get_##Name(thread, slots);                                            \
        }                                                                                        \
        c_type value = __atomic_load_n((c_type *)address_of(&slots[PLACE]), __ATOMIC_SEQ_CST);   \
        return (Value){.member = normalise(value)};                                              \
    }                                                                                            \
    BUILTIN(put_volatile_##Name) {                                                               \
        if (is_shadowed(&slots[PLACE])) {                                                        \
            builtin_put_##Name(thread, slots);                                                   \
            return builtin_full_fence(thread, slots);                                            \
        }                                                                                        \
        WRITING(&slots[PLACE], sizeof(c_type));                                                  \
        __atomic_store_n((c_type *)address_of(&slots[PLACE]), (c_type)slots[FIRST_VALUE].member, \
                         __ATOMIC_SEQ_CST);                                                      \
        return NO_VALUE;                                                                         \
    }

ACCESSORS(Boolean, uint8_t, i, (bool))
ACCESSORS(Byte, int8_t, i, )
ACCESSORS(Char, uint16_t, i, )
ACCESSORS(Short, int16_t, i, )
ACCESSORS(Int, int32_t, i, )
ACCESSORS(Float, int32_t, i, )
ACCESSORS(Long, int64_t, j, )
ACCESSORS(Double, int64_t, j, )

#define EXCHANGERS(Name, c_type, member, value_slots)                                              \
    BUILTIN(exchange_##Name) {                                                                     \
        c_type expected = slots[FIRST_VALUE].member;                                               \
        c_type value = slots[FIRST_VALUE + value_slots].member;                                    \
        if (is_shadowed(&slots[PLACE])) {                                                          \
            return (Value){.member = (c_type)raw_compare_exchange(slots[PLACE + 1].j,              \
                                                                  sizeof value, value, expected)}; \
        }                                                                                          \
        WRITING(&slots[PLACE], sizeof(c_type));                                                    \
        return (Value){.member = __sync_val_compare_and_swap((c_type *)address_of(&slots[PLACE]),  \
                                                             expected, value)};                    \
    }                                                                                              \
    BUILTIN(compare_and_set_##Name) {                                                              \
        return (Value){.i = builtin_exchange_##Name(thread, slots).member ==                       \
                            slots[FIRST_VALUE].member};                                            \
    }

EXCHANGERS(Int, int32_t, i, 1)
EXCHANGERS(Long, int64_t, j, 2)

/* ---- References ---- */

BUILTIN(get_Reference) {
    return (Value){.object = object_get(slots[PLACE].object, slots[PLACE + 1].j)};
}

BUILTIN(get_volatile_Reference) {
    Value found = builtin_get_Reference(thread, slots);
    atomic_thread_fence(memory_order_acquire);
    return found;
}

BUILTIN(put_Reference) {
    WRITING(&slots[PLACE], sizeof(Reference));
    object_set(slots[PLACE].object, slots[PLACE + 1].j, slots[FIRST_VALUE].object);
    return NO_VALUE;
}

BUILTIN(put_volatile_Reference) {
    builtin_put_Reference(thread, slots);
    atomic_thread_fence(memory_order_seq_cst);
    return NO_VALUE;
}

/* The reference that was there, in a handle because a watch may move it. */
static Handle swap_reference(Thread *thread, Value *slots) {
    WRITING(&slots[PLACE], sizeof(Reference));
    Reference *field = address_of(&slots[PLACE]);
    Reference found =
        __sync_val_compare_and_swap(field, reference_encode(slots[FIRST_VALUE].object),
                                    reference_encode(slots[FIRST_VALUE + 1].object));
    card_mark(field);
    return handle_cell(thread, reference_decode(found));
}

BUILTIN(exchange_Reference) {
    return (Value){.object = *swap_reference(thread, slots)};
}

BUILTIN(compare_and_set_Reference) {
    Handle found = swap_reference(thread, slots);
    return (Value){.i = *found == slots[FIRST_VALUE].object};
}

BUILTIN(load_fence) {
    atomic_thread_fence(memory_order_acquire);
    return NO_VALUE;
}

BUILTIN(store_fence) {
    atomic_thread_fence(memory_order_release);
    return NO_VALUE;
}

BUILTIN(full_fence) {
    atomic_thread_fence(memory_order_seq_cst);
    return NO_VALUE;
}

/* ---- Blocks of memory ---- */

BUILTIN(allocate_memory) {
    return (Value){.j = raw_allocate(slots[1].j)};
}

BUILTIN(reallocate_memory) {
    return (Value){.j = raw_reallocate(slots[1].j, slots[3].j)};
}

BUILTIN(free_memory) {
    raw_free(slots[1].j);
    return NO_VALUE;
}

BUILTIN(set_memory) {
    enum { SIZE = 4, BYTE = 6 };
    WRITING(&slots[PLACE], slots[SIZE].j);
    if (slots[PLACE].object) {
        memset(address_of(&slots[PLACE]), slots[BYTE].i, slots[SIZE].j);
    } else {
        raw_fill(slots[PLACE + 1].j, (uint8_t)slots[BYTE].i, slots[SIZE].j);
    }
    return NO_VALUE;
}

enum { SOURCE = 1, TARGET = 4, COPIED_BYTES = 7, ELEMENT_SIZE = 9 };

#define SWAP_EACH(bits)                                        \
    for (char *next = start; next < end; next += (bits) / 8) { \
        uint##bits##_t element;                                \
        memcpy(&element, next, sizeof element);                \
        element = __builtin_bswap##bits(element);              \
        memcpy(next, &element, sizeof element);                \
    }

static void swap_bytes(char *start, const char *end, size_t element_size) {
    if (element_size == sizeof(uint16_t)) {
        SWAP_EACH(16)
    } else if (element_size == sizeof(uint32_t)) {
        SWAP_EACH(32)
    } else if (element_size == sizeof(uint64_t)) {
        SWAP_EACH(64)
    }
}

/* Through a buffer, in pieces, and in the direction that overlapping places need. */
static void copy_shadowed(const Value *slots, size_t element_size) {
    char piece[RAW_COPY_PIECE];
    const Value *source = &slots[SOURCE];
    const Value *target = &slots[TARGET];
    size_t size = slots[COPIED_BYTES].j;
    bool is_backwards =
        (uint64_t)(target[1].j - source[1].j) < size && !source->object && !target->object;
    for (size_t done = 0, count; done < size; done += count) {
        count = SMALLER(size - done, sizeof piece);
        int64_t offset = (int64_t)(is_backwards ? size - done - count : done);
        char *to = target->object ? (char *)address_of(target) + offset : piece;
        memcpy(to,
               source->object ? (char *)address_of(source) + offset
                              : raw_read(source[1].j + offset, count),
               count);
        swap_bytes(to, to + count, element_size);
        if (!target->object) {
            raw_write(target[1].j + offset, piece, count);
        }
    }
}

/* Elements of one byte have nothing to swap. */
static void copy(Thread *thread, Value *slots, size_t element_size) {
    WRITING(&slots[TARGET], slots[COPIED_BYTES].j);
    if (is_shadowed(&slots[SOURCE]) || is_shadowed(&slots[TARGET])) {
        copy_shadowed(slots, element_size);
        return;
    }
    char *start = address_of(&slots[TARGET]);
    memmove(start, address_of(&slots[SOURCE]), slots[COPIED_BYTES].j);
    swap_bytes(start, start + slots[COPIED_BYTES].j, element_size);
}

BUILTIN(copy_memory) {
    copy(thread, slots, 1);
    return NO_VALUE;
}

BUILTIN(copy_swapped_memory) {
    copy(thread, slots, slots[ELEMENT_SIZE].j);
    return NO_VALUE;
}

/* ---- Layout ---- */

/* NULL, having thrown, for the other kind of field. */
static const Field *field_argument(Thread *thread, const Object *reflected, bool want_static) {
    const Field *field = reflected_field(reflected);
    if (field_is_static(field) != want_static) {
        throw_new(thread, ILLEGAL_ARGUMENT, NULL);
        return NULL;
    }
    return field;
}

static Value locate(Thread *thread, const Field *field) {
    jit_on_field_located(thread, field);
    return (Value){.j = field->offset};
}

BUILTIN(object_field_offset) {
    const Field *field = field_argument(thread, slots[1].object, false);
    return field ? locate(thread, field) : NO_VALUE;
}

BUILTIN(static_field_offset) {
    const Field *field = field_argument(thread, slots[1].object, true);
    return (Value){.j = field ? field->offset : 0};
}

BUILTIN(static_field_base) {
    const Field *field = field_argument(thread, slots[1].object, true);
    return (Value){.object = field ? class_mirror(field->holder) : NULL};
}

BUILTIN(named_field_offset) {
    const Class *class = mirror_class(slots[1].object);
    const Symbol *name = string_symbol(slots[2].object);
    for (unsigned i = 0; i < class->field_count; i++) {
        if (class->fields[i].name == name) {
            return locate(thread, &class->fields[i]);
        }
    }
    throw_new(thread, INTERNAL_ERROR, NULL);
    return NO_VALUE;
}

/* HotSpot tries to throw an exception class that does not exist, and programs see that. */
static bool check_array_class(Thread *thread, const Class *class) {
    if (!class_is_array(class)) {
        throw_new(thread, "java/lang/NoClassDefFoundError", "java/lang/InvalidClassException");
    }
    return !thread->exception;
}

BUILTIN(array_base_offset) {
    return (Value){.i = check_array_class(thread, mirror_class(slots[1].object)) ? ARRAY_DATA_OFFSET
                                                                                 : 0};
}

BUILTIN(array_index_scale) {
    const Class *class = mirror_class(slots[1].object);
    return (Value){.i = check_array_class(thread, class) ? 1 << class->element_shift : 0};
}

/* ---- Classes and the rest ---- */

BUILTIN(needs_initializing) {
    const Class *class = mirror_class(slots[1].object);
    return (Value){.i = class->pool && !class_is_initialized(class)};
}

BUILTIN(ensure_initialized) {
    Class *class = mirror_class(slots[1].object);
    if (class->pool) {
        class_initialize(thread, class);
    }
    return NO_VALUE;
}

BUILTIN(allocate_instance) {
    if (!slots[1].object) {
        throw_null_pointer(thread);
        return NO_VALUE;
    }
    return (Value){.object = instantiate_bare(thread, mirror_class(slots[1].object))};
}

BUILTIN(throw_exception) {
    thread->exception = slots[1].object;
    if (!thread->exception) {
        throw_null_pointer(thread);
    }
    return NO_VALUE;
}

BUILTIN(load_average) {
    return (Value){.i = outside_load_average(ELEMENTS(double, slots[1].object), slots[2].i)};
}
