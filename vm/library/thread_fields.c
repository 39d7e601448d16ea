#include "vm/library/thread_fields.h"

#include "vm/library/fields.h"

/* From JDK 21 on, a group holds most of its children through weak references. */
ThreadGroups thread_group_children(const Object *group, Arena *arena) {
    ThreadGroups children = {0};
    const Object *strong = object_get(group, offsets.ThreadGroup_groups);
    for (int32_t i = 0; strong && i < array_length(strong); i++) {
        if (array_get(strong, i)) {
            VECTOR_PUSH_IN(arena, &children, array_get(strong, i));
        }
    }
    const Object *weak =
        offsets.ThreadGroup_weaks ? object_get(group, offsets.ThreadGroup_weaks) : NULL;
    for (int32_t i = 0; weak && i < array_length(weak); i++) {
        const Object *reference = array_get(weak, i);
        if (reference && reference_referent(reference)) {
            VECTOR_PUSH_IN(arena, &children, reference_referent(reference));
        }
    }
    return children;
}
