#include "vm/core/object.h"

#include <string.h>

#include "vm/heap/scan.h"

size_t object_size(const Object *object) {
    return scan_size(object, object_class(object));
}

int32_t object_identity_hash(Thread *thread, Object *object) {
    uint32_t status = atomic_load_explicit(&object->status, memory_order_relaxed);
    if (!(status >> STATUS_HASH_SHIFT)) {
        /* Only another hash can change the word meanwhile, and a failure loads that one. */
        uint32_t hash = outside_next_hash(&thread->hashes, 32 - STATUS_HASH_SHIFT);
        uint32_t hashed = status | hash << STATUS_HASH_SHIFT;
        if (atomic_compare_exchange_strong(&object->status, &status, hashed)) {
            status = hashed;
        }
    }
    return (int32_t)(status >> STATUS_HASH_SHIFT);
}

/* memmove may move single bytes, and a racing reader would then see half a reference. The accesses
   are volatile so that the compiler does not turn these loops into that call. */
typedef volatile Reference Four __attribute__((vector_size(16), aligned(4)));
typedef volatile Reference One;

static void copy_upwards(Reference *to, const Reference *from, size_t count) {
    size_t index = 0;
    for (; index + 4 <= count; index += 4) {
        *(Four *)(to + index) = *(const Four *)(from + index);
    }
    for (; index < count; index++) {
        *(One *)(to + index) = from[index];
    }
}

static void copy_downwards(Reference *to, const Reference *from, size_t count) {
    for (; count >= 4; count -= 4) {
        *(Four *)(to + count - 4) = *(const Four *)(from + count - 4);
    }
    while (count--) {
        *(One *)(to + count) = from[count];
    }
}

void heap_copy_references(Reference *to, const Reference *from, size_t count) {
    if (to <= from || to >= from + count) {
        copy_upwards(to, from, count);
    } else {
        copy_downwards(to, from, count);
    }
    if (count && !is_young(to)) {
        size_t first = card_index(to);
        memset(heap_cards + first, CARD_DIRTY, card_index(to + count - 1) - first + 1);
    }
}
