/* The table of shapes. A search takes no lock: shapes are pushed onto their buckets atomically, and
   removed only at a safepoint. Two threads may make the same shape at once, which does no harm. */
#include "vm/continuations/shape.h"

#include "vm/heap/heap.h"
#include "vm/library/continuation_fields.h"
#include "vm/link/hooks.h"
#include "vm/runtime/arrays.h"
#include "vm/threads/safepoint.h"

enum {
    BUCKET_BITS = 14, /* a large server parks at some thousands of places */
    /* A program whose stacks are all different would otherwise search ever longer chains. Beyond
       this a shape is made again, and shared no further. */
    LONGEST_SEARCH = 8,
};

/* Shapes take twice what was alive at the last sweep, or this much, before the next. */
#define SMALLEST_SWEEP MIB

static StackShape *_Atomic buckets[1 << BUCKET_BITS];
static _Atomic size_t total_bytes;
static _Atomic size_t bytes_at_next_sweep = SMALLEST_SWEEP;

static uint64_t mix(uint64_t hash, uint64_t word) {
    static const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    return (hash ^ hash >> 32 ^ word) * golden_ratio;
}

static uint64_t hash_of(const ShapeKey *key) {
    uint64_t hash = 0;
    VECTOR_EACH (frame, &key->frames) {
        hash = mix(hash, (uintptr_t)frame->method ^ (uint64_t)frame->bci << 32);
    }
    uint64_t cells = 0;
    VECTOR_EACH (cell, &key->cells) {
        cells = cells * 31 + *cell;
    }
    return mix(hash, cells);
}

static StackShape *_Atomic *bucket_of(uint64_t hash) {
    return &buckets[hash >> (64 - BUCKET_BITS)];
}

static size_t frame_bytes(const ShapeKey *key) {
    return key->frames.count * sizeof(ShapeFrame);
}

static size_t cell_bytes(const ShapeKey *key) {
    return key->cells.count * sizeof(Cell);
}

static size_t shape_bytes(const ShapeKey *key) {
    return sizeof(StackShape) + key->frames.count * sizeof(Instruction *) + frame_bytes(key) +
           cell_bytes(key);
}

static bool same_key(const ShapeKey *a, const ShapeKey *b) {
    return a->frames.count == b->frames.count && a->cells.count == b->cells.count &&
           !memcmp(a->frames.items, b->frames.items, frame_bytes(a)) &&
           !memcmp(a->cells.items, b->cells.items, cell_bytes(a));
}

/* A shape whose chunk has died may name methods that are gone, and never matches. */
static Object *find_chunk(const ShapeKey *key, uint64_t hash) {
    const StackShape *shape = *bucket_of(hash);
    for (unsigned step = 0; shape && step < LONGEST_SEARCH; step++, shape = shape->next) {
        if (shape->hash == hash && *shape->chunk && same_key(&shape->key, key)) {
            return *shape->chunk;
        }
    }
    return NULL;
}

static void sweep_bucket(StackShape *_Atomic *bucket) {
    StackShape *first = *bucket;
    for (StackShape **link = &first; *link;) {
        StackShape *shape = *link;
        if (*shape->chunk) {
            link = &shape->next;
            continue;
        }
        *link = shape->next;
        total_bytes -= shape_bytes(&shape->key);
        heap_delete_root(shape->chunk);
        heap_delete_root(shape->sample);
        free(shape);
    }
    *bucket = first;
}

static void sweep(Thread *thread) {
    safepoint_begin(thread);
    for (size_t i = 0; i < COUNT_OF(buckets); i++) {
        sweep_bucket(&buckets[i]);
    }
    bytes_at_next_sweep = LARGER(2 * total_bytes, SMALLEST_SWEEP);
    safepoint_end(thread);
}

/* A callee's slots begin at the top of its caller's operands. */
size_t shape_stack_bytes(const ShapeKey *key) {
    const Body *innermost = key->frames.items[0].body;
    size_t values = SPARE_OPERANDS + (innermost ? innermost->max_stack : 0);
    VECTOR_EACH (frame, &key->frames) {
        values += shape_frame_slots(frame) + frame->operand_count;
    }
    return values * sizeof(Value) + key->frames.count * sizeof(Frame);
}

static StackShape *new_shape(const ShapeKey *key, uint64_t hash) {
    StackShape *shape = allocate_zeroed(shape_bytes(key));
    char *frames = (char *)(shape->positions + key->frames.count);
    shape->hash = hash;
    shape->key = *key;
    shape->key.frames.items = memcpy(frames, key->frames.items, frame_bytes(key));
    shape->key.cells.items = memcpy(frames + frame_bytes(key), key->cells.items, cell_bytes(key));
    shape->stack_bytes = shape_stack_bytes(key);
    total_bytes += shape_bytes(key);
    return shape;
}

/* The mirrors of the frames' classes, as far as those can be unloaded. */
static Object *new_class_list(Thread *thread, const ShapeKey *key) {
    int32_t count = 0;
    VECTOR_EACH (frame, &key->frames) {
        count += !class_is_permanent(frame->method->holder);
    }
    Object *list = array_new_of(thread, known.Object, count);
    VECTOR_EACH (frame, &key->frames) {
        if (list && !class_is_permanent(frame->method->holder)) {
            array_set(list, --count, class_mirror(frame->method->holder));
        }
    }
    return list;
}

static Object *new_chunk(Thread *thread, const ShapeKey *key, uint64_t hash) {
    if (total_bytes > bytes_at_next_sweep) {
        sweep(thread);
    }
    HANDLE_SCOPE(thread);
    Handle classes = handle_new(thread, new_class_list(thread, key));
    Object *chunk = classes ? heap_new_instance(thread, known.StackChunk) : NULL;
    if (chunk) {
        StackShape *shape = new_shape(key, hash);
        shape->chunk = heap_new_weak(chunk);
        shape->sample = heap_new_weak(NULL);
        chunk_object_fill(chunk, shape, *classes);
        while (!atomic_compare_exchange_weak(bucket_of(hash), &shape->next, shape)) {
        }
    }
    return chunk;
}

Object *shape_chunk(Thread *thread, const ShapeKey *key) {
    uint64_t hash = hash_of(key);
    Object *chunk = find_chunk(key, hash);
    return LIKELY(chunk) ? chunk : new_chunk(thread, key, hash);
}

bool shapes_exist(void) {
    return total_bytes;
}

static void visit_bodies(const StackShape *shape, BodyVisitor *visit) {
    VECTOR_EACH (frame, &shape->key.frames) {
        if (frame->body) {
            visit(frame->body);
        }
    }
}

void frozen_frames_visit_bodies(BodyVisitor *visit) {
    for (size_t i = 0; shapes_exist() && i < COUNT_OF(buckets); i++) {
        for (const StackShape *shape = buckets[i]; shape; shape = shape->next) {
            if (*shape->chunk) {
                visit_bodies(shape, visit);
            }
        }
    }
}
