#include "vm/jit/runtime/routines.h"

#include <string.h>

#include "vm/heap/heap.h"
#include "vm/jit/machine.h"
#include "vm/library/known.h"
#include "vm/link/access.h"
#include "vm/link/link.h"
#include "vm/outside/raw_memory.h"

int32_t routine_is_subtype(Class *class, Class *super) {
    return class_is_subtype(class, super);
}

Object *routine_superclass(const Object *mirror) {
    const Class *class = mirror_class(mirror);
    return class->super && !class_is_interface(class) ? class_mirror(class->super) : NULL;
}

static bool holds(int64_t length, int32_t start, int32_t count) {
    return (start | count) >= 0 && (int64_t)start + count <= length;
}

/* ---- Arrays ---- */

/* Checks the very value that it stores, as another thread may be changing the source. The arrays
   differ, so after a refusal the library's copy just stores the same elements again. */
static bool copy_fitting(const Object *source, int32_t source_start, Object *target,
                         int32_t target_start, int32_t count) {
    Class *component = object_class(target)->component;
    for (int32_t i = 0; i < count; i++) {
        Object *element = array_get(source, source_start + i);
        if (element && !class_is_subtype(object_class(element), component)) {
            return false;
        }
        array_set(target, target_start + i, element);
    }
    return true;
}

int64_t routine_copy(Object *source, int32_t source_start, Object *target, int32_t target_start,
                     int32_t count) {
    if (!source || !target) {
        return ROUTINE_DECLINES;
    }
    Class *from = object_class(source);
    Class *to = object_class(target);
    bool references = from->shape == SHAPE_OBJECT_ARRAY && to->shape == SHAPE_OBJECT_ARRAY;
    if (!(references || (from == to && class_is_array(from))) ||
        !holds(array_length(source), source_start, count) ||
        !holds(array_length(target), target_start, count)) {
        return ROUTINE_DECLINES;
    }
    void *first = (char *)source + array_offset(from, source_start);
    void *place = (char *)target + array_offset(from, target_start);
    if (!references) {
        memmove(place, first, (size_t)count << from->element_shift);
    } else if (from == to || class_is_subtype(from, to)) {
        heap_copy_references(place, first, count);
    } else if (!copy_fitting(source, source_start, target, target_start, count)) {
        return ROUTINE_DECLINES;
    }
    return 0;
}

int64_t routine_fill(Object *array, int32_t start, int32_t end, int64_t value) {
    if (!array || start > end || !holds(array_length(array), start, end - start)) {
        return ROUTINE_DECLINES;
    }
    const Class *class = object_class(array);
    char *next = (char *)array + array_offset(class, start);
    char *last = (char *)array + array_offset(class, end);
    unsigned width = 1U << class->element_shift;
    uint64_t mask = UINT64_MAX >> (64 - 8 * width);
    uint64_t word = ((uint64_t)value & mask) * (UINT64_MAX / mask);
    if (word == (uint8_t)word * (UINT64_MAX / UINT8_MAX)) {
        memset(next, (uint8_t)word, (size_t)(last - next));
        return 0;
    }
    uint64_t pattern __attribute__((vector_size(2 * sizeof word))) = {word, word};
#pragma GCC unroll 4
    for (; last - next >= (ptrdiff_t)sizeof pattern; next += sizeof pattern) {
        memcpy(next, &pattern, sizeof pattern);
    }
    memcpy(next, &pattern, (size_t)(last - next));
    return 0;
}

int64_t routine_copy_memory(const Thread *thread, const char *source, int64_t source_offset,
                            char *target, int64_t target_offset, int64_t size) {
    uintptr_t from = (uintptr_t)source + source_offset;
    uintptr_t to = (uintptr_t)target + target_offset;
    if (from < to + size && to < from + size) {
        return ROUTINE_DECLINES;
    }
    memcpy((void *)to, (const void *)from, size);
    return thread->requests & REQUEST_THROW ? ROUTINE_DECLINES : 0;
}

int64_t routine_copy_shadowed(const Thread *thread, const char *source, int64_t source_offset,
                              char *target, int64_t target_offset, int64_t size) {
    if (source && target) {
        return routine_copy_memory(thread, source, source_offset, target, target_offset, size);
    }
    if ((uint64_t)size > RAW_COPY_PIECE || source == target) {
        return ROUTINE_DECLINES;
    }
    if (source) {
        raw_write(target_offset, source + source_offset, size);
    } else {
        memcpy(target + target_offset, raw_read(source_offset, size), size);
    }
    return 0;
}

Object *routine_clone(Thread *thread, const Object *original) {
    Class *class = object_class(original);
    if (!class_is_array(class) && (class->finalizable || !class_allows_cloning(class))) {
        return NULL;
    }
    size_t size = object_size(original);
    Object *copy = heap_try_allocate(thread, class, size);
    if (copy) {
        memcpy(copy + 1, original + 1, size - sizeof(Object) - birth_size);
    }
    return copy;
}

/* The library's code compares longs, then one int if elements are smaller than that, and leaves the
   rest to its caller. Comparing all is quicker, but a recording's clock would show it. */
static size_t mismatch_tail(size_t size, int32_t element_shift) {
    size_t unit = 1U << element_shift < sizeof(int32_t) ? sizeof(int32_t) : sizeof(int64_t);
    return is_deterministic() ? size & (unit - 1) : 0;
}

int32_t routine_mismatch(const char *first, int64_t first_offset, const char *second,
                         int64_t second_offset, int64_t size, int32_t element_shift) {
    size_t tail = mismatch_tail(size, element_shift);
    /* A null base makes the offset an address. */
    size_t place =
        machine_first_difference((const uint8_t *)((uintptr_t)first + first_offset),
                                 (const uint8_t *)((uintptr_t)second + second_offset), size - tail);
    return place == size - tail ? ~(int32_t)(tail >> element_shift)
                                : (int32_t)(place >> element_shift);
}

/* ---- Strings. An array is padded to a whole word, so the last one may be read whole. ---- */

static size_t difference_of(const Object *first, const Object *second, size_t size) {
    const uint64_t *one = ELEMENTS(uint64_t, first);
    const uint64_t *other = ELEMENTS(uint64_t, second);
    for (size_t i = 0; i * sizeof *one < size; i++) {
        if (one[i] != other[i]) {
            return i * sizeof *one + __builtin_ctzll(one[i] ^ other[i]) / 8;
        }
    }
    return size;
}

int32_t routine_bytes_equal(const Object *first, const Object *second) {
    size_t length = array_length(first);
    return length == (size_t)array_length(second) && difference_of(first, second, length) >= length;
}

int32_t routine_bytes_compare(const Object *first, const Object *second) {
    size_t common = SMALLER(array_length(first), array_length(second));
    size_t place = difference_of(first, second, common);
    return place >= common ? array_length(first) - array_length(second)
                           : ELEMENTS(uint8_t, first)[place] - ELEMENTS(uint8_t, second)[place];
}

static int64_t index_in(const Object *bytes, const char *found) {
    return found ? found - ELEMENTS(char, bytes) : -1;
}

int64_t routine_find_byte(const Object *bytes, int32_t character, int32_t from, int32_t end) {
    if (!holds(array_length(bytes), from, end - from)) {
        return ROUTINE_DECLINES;
    }
    return index_in(bytes, memchr(ELEMENTS(char, bytes) + from, character, end - from));
}

int64_t routine_find_bytes(const Object *bytes, int32_t length, const Object *wanted,
                           int32_t wanted_length, int32_t from) {
    if (!holds(array_length(bytes), from, length - from) ||
        !holds(array_length(wanted), 1, wanted_length - 1)) {
        return ROUTINE_DECLINES;
    }
    const char *pattern = ELEMENTS(char, wanted);
    const char *end = ELEMENTS(char, bytes) + length - wanted_length + 1;
    for (const char *place = ELEMENTS(char, bytes) + from;
         place < end && (place = memchr(place, *pattern, end - place)); place++) {
        if (!memcmp(place, pattern, wanted_length)) {
            return index_in(bytes, place);
        }
    }
    return -1;
}

int64_t routine_count_positives(const Object *bytes, int32_t start, int32_t count) {
    if (!bytes || !holds(array_length(bytes), start, count)) {
        return ROUTINE_DECLINES;
    }
    return (int64_t)machine_count_positives(ELEMENTS(int8_t, bytes) + start, count);
}

int64_t routine_has_negatives(const Object *bytes, int32_t start, int32_t count) {
    int64_t positives = routine_count_positives(bytes, start, count);
    return positives == ROUTINE_DECLINES ? positives : positives < count;
}

static bool can_convert(const Object *bytes, int32_t byte_start, const Object *characters,
                        int32_t start, int32_t count) {
    return bytes && characters && holds(array_length(bytes), byte_start, count) &&
           holds(((int64_t)array_length(characters) << object_class(characters)->element_shift) / 2,
                 start, count);
}

int64_t routine_inflate(const Object *bytes, int32_t start, Object *characters, int32_t to,
                        int32_t count) {
    if (!can_convert(bytes, start, characters, to, count)) {
        return ROUTINE_DECLINES;
    }
    machine_widen(ELEMENTS(uint16_t, characters) + to, ELEMENTS(uint8_t, bytes) + start, count);
    return 0;
}

int64_t routine_compress_prefix(const Object *characters, int32_t start, Object *bytes, int32_t to,
                                int32_t count) {
    if (!can_convert(bytes, to, characters, start, count)) {
        return ROUTINE_DECLINES;
    }
    return (int64_t)machine_narrow(ELEMENTS(uint8_t, bytes) + to,
                                   ELEMENTS(uint16_t, characters) + start, count);
}

int64_t routine_compress(const Object *characters, int32_t start, Object *bytes, int32_t to,
                         int32_t count) {
    int64_t copied = routine_compress_prefix(characters, start, bytes, to, count);
    return copied == ROUTINE_DECLINES || copied == count ? copied : 0;
}
