/* The generational heap: allocation, collection, and roots that live outside any thread. */
#pragma once

#include "vm/core/object.h"
#include "vm/heap/births.h"
#include "vm/threads/hooks.h"
#include "vm/threads/thread.h"

/* Reserves the heap, the card table and the class space from the options. On failure it has
   printed the reason. */
bool heap_initialize(void);

/* While it is set, a full heap gives NULL and no error. Only for runs in which one thread runs at a
   time. */
extern bool heap_fails_quietly;

/* Zeroed memory; collects when it must, and throws OutOfMemoryError when that does not help. */
Object *heap_allocate_slowly(Thread *thread, size_t size);

/* The thread's allocation buffer is already zeroed. NULL when it has no room, or a debugger awaits
   the birth. Does not collect. */
static inline Object *heap_try_allocate(Thread *thread, Class *class, size_t size) {
    char *memory = thread->allocation_top;
    if (UNLIKELY(size > (size_t)(thread->allocation_end - memory))) {
        return NULL;
    }
    if (UNLIKELY(births_are_kept()) && !births_try_give(thread, (Object *)memory, size)) {
        return NULL;
    }
    thread->allocation_top = memory + size;
    ((Object *)memory)->class = (uint32_t)(uintptr_t) class;
    return (Object *)memory;
}

/* The class must be linked; initialising it is the caller's business. */
Object *heap_new_instance(Thread *thread, Class *class);
/* Throws NegativeArraySizeException, as the next two do. */
bool heap_check_length(Thread *thread, int32_t length);
Object *heap_new_array(Thread *thread, Class *array_class, int32_t length);
Object *heap_new_arrays(Thread *thread, Class *array_class, const int32_t *lengths, unsigned count);
/* A java.lang.Class with room for `class`'s statics, whose references come first, straight after
   the instance's own fields. Fills the injected fields Class_class, Class_size and
   Class_static_references. Mirrors start in the old generation. */
Object *heap_new_mirror(Thread *thread, Class *class);
/* For an object that a frame has had all along, and only now needs. The length is an array's. It
   may use the heap's reserve, and throws nothing: NULL when there is no room. */
Object *heap_new_without_collecting(Class *class, int32_t length);
/* During a collection or a walk of the heap, when not even that may allocate. */
bool heap_stands_still(void);
/* A shallow copy with a new header. */
Object *heap_clone(Thread *thread, Handle original);
/* Like memmove for `count` references, each moved whole, with the cards marked. */
void heap_copy_references(Reference *to, const Reference *from, size_t count);

typedef enum Collection { COLLECT_MINOR, COLLECT_FULL } Collection;

/* The cause is for logs, such as "System.gc()". Does nothing in a JNI critical region. */
void heap_collect(Thread *thread, Collection kind, const char *cause);

/* The number of collections so far. While it stays the same, no object has moved. */
extern uint64_t heap_epoch;

typedef struct CollectionSummary {
    size_t used_before;
    size_t used_after;
} CollectionSummary;

CollectionSummary heap_last_collection(void);

/* Roots never move, so a Handle may be kept for as long as its root exists. None of these calls
   collects, and each gives a cell also for null. Write a root only through heap_set_root.
   threads/hooks.h declares heap_new_global, heap_new_weak and heap_delete_root. */

/* As heap_new_global, for NewGlobalRef, so that a debugger can say who holds the object. NULL when
   the system has no memory for the cell; the others end the VM then, as any failed malloc does. */
Handle heap_new_jni_global(Object *object);
/* Keeps the object while the class lives, without keeping the class alive; dies with the class. */
Handle heap_new_class_root(Class *owner, Object *object);
void heap_set_root(Handle root, Object *object);

typedef enum Space {
    SPACE_EDEN,
    SPACE_SURVIVOR0,
    SPACE_SURVIVOR1,
    SPACE_OLD,
    SPACE_METASPACE,
    SPACE_COUNT
} Space;

typedef struct SpaceUsage {
    size_t used;
    size_t capacity;
    size_t maximum;
} SpaceUsage;

SpaceUsage heap_usage(Space space);
Space heap_space_of(const Object *object);
/* What Runtime's totalMemory, freeMemory and maxMemory report. */
size_t heap_total_bytes(void);
size_t heap_free_bytes(void);
size_t heap_maximum_bytes(void);

size_t object_size(const Object *object);
int32_t object_identity_hash(Thread *thread, Object *object); /* does not collect */
