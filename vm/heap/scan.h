/* The size of an object and the places of its references. These inline, with their callbacks,
   into the inner loops of the collector and of heap queries. */
#pragma once

#include "vm/heap/spaces.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"

typedef void FieldVisitor(void *context, Reference *field);

ALWAYS_INLINE size_t scan_size(const Object *object, const Class *class) {
    if (LIKELY(class->shape < SHAPE_MIRROR)) {
        return class->instance_size;
    }
    return class->shape == SHAPE_MIRROR ? mirror_size(object)
                                        : array_size(class, array_length(object));
}

/* The header and first fields, which may straddle two cache lines. */
ALWAYS_INLINE void scan_prefetch(const Object *object) {
    __builtin_prefetch(object);
    __builtin_prefetch((const char *)object + 24);
}

/* References that lie side by side: an array's elements, or a mirror's static ones. */
typedef struct ReferenceRun {
    Reference *first;
    Reference *end;
} ReferenceRun;

ALWAYS_INLINE ReferenceRun scan_run(Object *object, const Class *class) {
    if (class->shape == SHAPE_OBJECT_ARRAY) {
        Reference *first = ELEMENTS(Reference, object);
        return (ReferenceRun){first, first + array_length(object)};
    }
    if (class->shape == SHAPE_MIRROR) {
        Reference *first = &FIELD(Reference, object, class->instance_size);
        return (ReferenceRun){first, first + mirror_static_reference_count(object)};
    }
    return (ReferenceRun){0};
}

ALWAYS_INLINE Reference *scan_referent(Object *reference) {
    return &FIELD(Reference, reference, reference_referent_offset());
}

ALWAYS_INLINE void scan_instance_fields(Object *object, const Class *class, FieldVisitor *visit,
                                        void *context) {
    const uint32_t *offset = class->reference_offsets;
    for (uint32_t left = class->reference_count; left; left--) {
        visit(context, &FIELD(Reference, object, *offset++));
    }
}

/* Every reference but a referent; null ones too. */
ALWAYS_INLINE void scan_strong(Object *object, const Class *class, FieldVisitor *visit,
                               void *context) {
    scan_instance_fields(object, class, visit, context);
    if (class->shape >= SHAPE_MIRROR) {
        ReferenceRun run = scan_run(object, class);
        for (Reference *field = run.first; field < run.end; field++) {
            visit(context, field);
        }
    }
}

ALWAYS_INLINE void scan_all(Object *object, const Class *class, FieldVisitor *visit,
                            void *context) {
    scan_strong(object, class, visit, context);
    if (UNLIKELY(class->shape == SHAPE_REFERENCE)) {
        visit(context, scan_referent(object));
    }
}

/* Most objects are a few words, for which a call would cost more than the copy. The target may
   overlap the source from below. */
ALWAYS_INLINE void scan_move(void *target, const void *source, size_t size) {
    if (UNLIKELY(size > 128)) {
        __builtin_memmove(target, source, size);
        return;
    }
    typedef uint64_t Pair __attribute__((vector_size(16), aligned(8)));
    Pair last = FIELD(const Pair, source, size - sizeof(Pair));
    for (size_t offset = 0; offset + sizeof(Pair) < size; offset += sizeof(Pair)) {
        FIELD(Pair, target, offset) = FIELD(const Pair, source, offset);
    }
    FIELD(Pair, target, size - sizeof(Pair)) = last;
}
