#include "vm/runtime/boxes.h"

#include "vm/heap/heap.h"
#include "vm/library/known.h"
#include "vm/runtime/classes.h"

static Class **const wrappers[TYPE_COUNT] = {
#define X(name, letter, java_name, c_type, wrapper, code) [TYPE_##name] = &known.wrapper,
    PRIMITIVE_TYPES(X)
#undef X
};

/* A wrapper's only field is the first place after the header that suits its size. */
static size_t boxed_offset(Type type) {
    return align_up(sizeof(Object), type_info[type].size);
}

bool boxes_initialize(Thread *thread) {
    for (Type type = TYPE_BOOLEAN; type <= TYPE_LONG; type++) {
        if (!known_class(thread, wrappers[type])) {
            return false;
        }
    }
    return true;
}

Object *box_new(Thread *thread, Type type, Value value) {
    if (!wrappers[type]) {
        return type == TYPE_REFERENCE ? value.object : NULL;
    }
    Class *class = known_class(thread, wrappers[type]);
    Object *box = class ? heap_new_instance(thread, class) : NULL;
    if (box) {
        object_write(box, boxed_offset(type), type, value);
    }
    return box;
}

Type box_open(const Object *object, Value *value) {
    for (Type type = TYPE_BOOLEAN; object && type <= TYPE_LONG; type++) {
        if (object_class(object) == *wrappers[type]) {
            *value = object_read(object, boxed_offset(type), type);
            return type;
        }
    }
    return 0;
}
