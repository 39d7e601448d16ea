#include "vm/runtime/arrays.h"

#include <inttypes.h>
#include <string.h>

#include "vm/core/loader.h"
#include "vm/core/lookup.h"
#include "vm/core/names.h"
#include "vm/heap/heap.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/hooks.h"

#define STORE_ERROR "java/lang/ArrayStoreException"
#define INDEX_ERROR "java/lang/ArrayIndexOutOfBoundsException"

static const char *element_name(const Object *array) {
    Type type = object_class(array)->element_type;
    return type == TYPE_REFERENCE ? "object array" : type_info[type].name;
}

static bool check_is_array(Thread *thread, const Object *array, const char *role) {
    if (class_is_array(object_class(array))) {
        return true;
    }
    AUTO_RELEASE Arena arena = {0};
    throw_new(thread, STORE_ERROR, "arraycopy: %s type %s is not an array", role,
              class_name(&arena, object_class(array)));
    return false;
}

static bool check_types(Thread *thread, const Object *source, const Object *target) {
    if (!source || !target) {
        throw_null_pointer(thread);
        return false;
    }
    if (!check_is_array(thread, source, "source") ||
        !check_is_array(thread, target, "destination")) {
        return false;
    }
    if (object_class(source)->element_type != object_class(target)->element_type) {
        throw_new(thread, STORE_ERROR, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                  element_name(source), element_name(target));
        return false;
    }
    return true;
}

static bool check_index(Thread *thread, const Object *array, int64_t index, const char *role) {
    bool is_end = *role == 'l';
    if (is_end ? index <= array_length(array) : index >= 0) {
        return true;
    }
    throw_new(thread, INDEX_ERROR, "arraycopy: %s index %" PRId64 " out of bounds for %s[%d]", role,
              index, element_name(array), array_length(array));
    return false;
}

static bool check_count(Thread *thread, int32_t count) {
    if (count < 0) {
        throw_new(thread, INDEX_ERROR, "arraycopy: length %d is negative", count);
    }
    return count >= 0;
}

static void throw_element_mismatch(Thread *thread, Class *from, Class *to) {
    AUTO_RELEASE Arena arena = {0};
    if (class_is_subtype(to, from)) {
        throw_new(thread, STORE_ERROR,
                  "arraycopy: element type mismatch: can not cast one of the elements of %s[] to "
                  "the type of the destination array, %s",
                  class_name(&arena, from), class_name(&arena, to));
    } else {
        throw_new(thread, STORE_ERROR, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                  class_name(&arena, from), class_name(&arena, to));
    }
}

/* Each element is read once, so a racing store cannot slip past the check. */
static void copy_checking_each(Thread *thread, const Object *source, int32_t source_start,
                               Object *target, int32_t target_start, int32_t count) {
    Class *component = object_class(target)->component;
    for (int32_t i = 0; i < count; i++) {
        Object *element = array_get(source, source_start + i);
        if (element && !class_is_subtype(object_class(element), component)) {
            throw_element_mismatch(thread, object_class(source)->component, component);
            return;
        }
        array_set(target, target_start + i, element);
    }
}

static void copy_elements(Thread *thread, Object *source, int32_t source_start, Object *target,
                          int32_t target_start, int32_t count) {
    Class *class = object_class(target);
    void *to = (char *)target + array_offset(class, target_start);
    const void *from = (char *)source + array_offset(class, source_start);
    if (class->element_type != TYPE_REFERENCE) {
        memmove(to, from, (size_t)count << class->element_shift);
    } else if (class_is_subtype(object_class(source), class)) {
        heap_copy_references(to, from, (size_t)count);
    } else {
        copy_checking_each(thread, source, source_start, target, target_start, count);
    }
}

static void copy_watched(Thread *thread, Object *source, int32_t source_start, Object *target,
                         int32_t target_start, int32_t count) {
    HANDLE_SCOPE(thread);
    Handle from = handle_new(thread, source);
    Handle to = handle_new(thread, target);
    size_t offset = array_offset(object_class(target), target_start);
    size_t size = (size_t)count << object_class(target)->element_shift;
    debug_before_raw_write(thread, to, offset, size);
    copy_elements(thread, *from, source_start, *to, target_start, count);
    debug_after_raw_write(thread, to, offset, size);
}

void array_copy(Thread *thread, Object *source, int32_t source_start, Object *target,
                int32_t target_start, int32_t count) {
    if (!check_types(thread, source, target) ||
        !check_index(thread, source, source_start, "source") ||
        !check_index(thread, target, target_start, "destination") || !check_count(thread, count) ||
        !check_index(thread, source, (int64_t)source_start + count, "last source") ||
        !check_index(thread, target, (int64_t)target_start + count, "last destination")) {
        return;
    }
    (debug_wants(DEBUG_RAW_WRITES) ? copy_watched : copy_elements)(thread, source, source_start,
                                                                   target, target_start, count);
}

Object *array_new_primitive(Thread *thread, Type element_type, int32_t length) {
    return heap_new_array(thread, primitive_classes[element_type]->array_class, length);
}

Object *array_new_of(Thread *thread, Class *component, int32_t length) {
    Class *class = class_array_of(thread, component);
    return class ? heap_new_array(thread, class, length) : NULL;
}

Object *array_from_bytes(Thread *thread, Bytes bytes) {
    Object *array =
        bytes.data ? array_new_primitive(thread, TYPE_BYTE, (int32_t)bytes.length) : NULL;
    if (array) {
        memcpy(ELEMENTS(uint8_t, array), bytes.data, bytes.length);
    }
    return array;
}
