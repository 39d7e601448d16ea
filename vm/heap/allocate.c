/* Allocation: threads' buffers, and new instances, arrays and mirrors. */
#include <string.h>

#include "vm/heap/collect.h"
#include "vm/heap/hooks.h"
#include "vm/heap/large_arrays.h"
#include "vm/heap/walk.h"
#include "vm/host/memory.h"
#include "vm/library/fields.h"
#include "vm/options/options.h"
#include "vm/outside/events.h"
#include "vm/outside/hooks.h"

enum {
    SMALLEST_BUFFER = 1024, /* some dozens of objects */
    /* Eden holds at least this many, so that in a small heap a few threads do not fill it with
       their unused ends. */
    BUFFERS_PER_EDEN = 64,
    /* A larger object is allocated apart, so at most this share of a buffer is wasted at its end.
     */
    OBJECTS_PER_BUFFER = 8,
    LONGEST_ARRAY = INT32_MAX - 2, /* as in HotSpot */
};

/* If `least` bytes are free, takes up to `*size`, zeroed, and sets that to what it took. */
static char *region_take(Region *region, size_t least, size_t *size) {
    char *start = __atomic_load_n(&region->top, __ATOMIC_RELAXED);
    size_t taken;
    do {
        size_t room = (size_t)(region->end - start);
        if (room < least) {
            return NULL;
        }
        taken = SMALLER(*size, room);
    } while (!__atomic_compare_exchange_n(&region->top, &start, start + taken, true,
                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    if (start < region->clean) {
        memset(start, 0, SMALLER(taken, (size_t)(region->clean - start)));
    }
    char *fresh = (char *)align_up((uintptr_t)LARGER(start, region->clean), HUGE_PAGE_SIZE);
    if (UNLIKELY(fresh < start + taken)) {
        heap_try_huge_page(fresh);
    }
    *size = taken;
    return start;
}

static size_t buffer_left(const Thread *thread) {
    return (size_t)(thread->allocation_end - thread->allocation_top);
}

void heap_retire_buffer(Thread *thread) {
    size_t left = buffer_left(thread);
    if (left) {
        gap_make(thread->allocation_top, left);
    }
    thread->allocated_bytes -= left;
    thread->allocation_top = thread->allocation_end = NULL;
}

size_t heap_allocated_by(const Thread *thread) {
    size_t left = buffer_left(thread);
    return thread->allocated_bytes - (left <= LARGEST_BUFFER ? left : 0);
}

static unsigned walks;

bool heap_stands_still(void) {
    return walks || is_collecting;
}

void walk_cover_buffers(bool covered) {
    if (covered ? walks++ : --walks) {
        return;
    }
    EACH_THREAD (thread) {
        if (buffer_left(thread) && covered) {
            gap_make(thread->allocation_top, buffer_left(thread));
        } else if (buffer_left(thread)) {
            FIELD(uint64_t, thread->allocation_top, 0) = 0;
        }
    }
}

/* Until then every allocation comes to `allocate`, which must fail the right one. */
static bool expects_exhaustion(void) {
    return is_replaying() && replay_peek()->kind == EVENT_OUT_OF_MEMORY;
}

void heap_expect_exhaustion(void) {
    thread_list_lock();
    EACH_THREAD (thread) {
        if (!thread->service) {
            heap_retire_buffer(thread);
        }
    }
    thread_list_unlock();
}

/* A buffer is a quarter of what its thread has allocated since the last collection, so thousands of
   threads that wake now and then leave little of eden unused. Under stress there are none, so that
   every allocation is counted. */
static size_t buffer_size(const Thread *thread) {
    size_t recent = thread->allocated_bytes - thread->allocated_before_collection;
    size_t earned = LARGER(recent / 4, SMALLEST_BUFFER);
    size_t most = SMALLER(region_capacity(EDEN) / BUFFERS_PER_EDEN, LARGEST_BUFFER);
    return options.collect_every || expects_exhaustion()
               ? 0
               : SMALLER(earned, most) & ~(size_t)(OBJECT_ALIGNMENT - 1);
}

static char *take_from_new_buffer(Thread *thread, size_t size, size_t buffer) {
    char *memory = region_take(EDEN, size, &buffer);
    if (memory) {
        heap_retire_buffer(thread);
        thread->allocation_top = memory + size;
        thread->allocation_end = memory + buffer;
        thread->allocated_bytes += buffer;
    }
    return memory;
}

static char *take(Thread *thread, Demand demand) {
    Region *region = demand_region(demand);
    size_t buffer = buffer_size(thread);
    if (region == EDEN && demand.size <= buffer / OBJECTS_PER_BUFFER) {
        return take_from_new_buffer(thread, demand.size, buffer);
    }
    char *memory =
        region_take(region, demand.size + (region == OLD ? demand.margin : 0), &demand.size);
    if (memory) {
        thread->allocated_bytes += demand.size;
        if (region == OLD) {
            old_record(memory, demand.size);
        }
    }
    return memory;
}

bool heap_fails_quietly;

static Object *fail(Thread *thread) {
    if (!heap_fails_quietly || thread->service) {
        throw_out_of_memory(thread, "Java heap space");
    }
    return NULL;
}

/* Compiled code lacks the frames of its intrinsics, so only the interpreter can tell the moment. */
static bool is_to_fail(Thread *thread) {
    return heap_fails_quietly && !thread->service ? replay_next_is(EVENT_OUT_OF_MEMORY)
                                                  : out_of_memory_is_due(thread, "Java heap space");
}

/* Nothing may move during a JNI critical region, so there old takes what eden cannot. */
static Object *allocate(Thread *thread, Demand demand) {
    demand.margin = thread->may_use_heap_reserve ? 0 : ERROR_RESERVE;
    if (expects_exhaustion() && is_to_fail(thread)) {
        return fail(thread);
    }
    for (;;) {
        char *memory = take(thread, demand);
        if (LIKELY(memory)) {
            return (Object *)memory;
        }
        demand.old |= thread->critical_depth > 0;
        if (!(thread->critical_depth ? sizing_stretch_old(demand) : collect_for(thread, demand))) {
            return fail(thread);
        }
    }
}

Object *heap_allocate_slowly(Thread *thread, size_t size) {
    if (UNLIKELY(options.collect_every)) {
        collect_for_stress(thread);
    }
    return allocate(thread, (Demand){.size = size});
}

static Object *with_class(Object *memory, Class *class) {
    if (memory) {
        memory->class = (uint32_t)(uintptr_t) class;
    }
    return memory;
}

static Object *with_birth(const Thread *thread, Object *object, size_t size) {
    if (UNLIKELY(births_are_kept()) && object) {
        births_give(thread, object, size);
    }
    return object;
}

/* The last step of each allocation that heap_try_allocate may have refused. */
static Object *announced(Thread *thread, Object *object) {
    if (LIKELY(births.last <= births.alarm) || !object || thread->service) {
        return object;
    }
    HANDLE_SCOPE(thread);
    Handle kept = handle_new(thread, object);
    debug_on_birth(thread);
    return *kept;
}

static inline Object *new_object(Thread *thread, Class *class, size_t size) {
    Object *object = heap_try_allocate(thread, class, size);
    return LIKELY(object)
               ? object
               : with_birth(thread, with_class(heap_allocate_slowly(thread, size), class), size);
}

/* Until it has an instance, nothing else need keep a class from being unloaded. */
static Object *new_object_slowly(Thread *thread, Class *class, size_t size) {
    HANDLE_SCOPE(thread);
    handle_new(thread, handle_get(class->mirror));
    return new_object(thread, class, size);
}

Object *heap_new_instance(Thread *thread, Class *class) {
    Object *object = heap_try_allocate(thread, class, class->instance_size);
    return LIKELY(object)
               ? object
               : announced(thread, new_object_slowly(thread, class, class->instance_size));
}

bool heap_check_length(Thread *thread, int32_t length) {
    if (UNLIKELY(length < 0)) {
        throw_new(thread, "java/lang/NegativeArraySizeException", "%d", length);
    }
    return length >= 0;
}

/* Once old is full, the memory of a dead one is tried before the heap grows. */
static Object *new_large_array(Thread *thread, Class *class, int32_t length) {
    Demand demand = {array_size(class, length), .old = true, .margin = ERROR_RESERVE};
    Object *array = demand_fits(demand) || thread->critical_depth || expects_exhaustion()
                        ? NULL
                        : collect_for_large_array(thread, class, length);
    if (array) {
        memset(ELEMENTS(char, array), 0, demand.size - ARRAY_DATA_OFFSET);
        thread->allocated_bytes += demand.size;
    } else if ((array = with_class(allocate(thread, demand), class))) {
        ((Array *)array)->length = length;
        large_arrays_follow(array);
    }
    return with_birth(thread, array, demand.size);
}

Object *heap_new_array(Thread *thread, Class *array_class, int32_t length) {
    if (!heap_check_length(thread, length)) {
        return NULL;
    }
    if (UNLIKELY(length > LONGEST_ARRAY)) {
        throw_out_of_memory(thread, "Requested array size exceeds VM limit");
        return NULL;
    }
    size_t size = array_size(array_class, length);
    if (UNLIKELY(size > LARGEST_BUFFER) && array_is_large(array_class, size)) {
        return announced(thread, new_large_array(thread, array_class, length));
    }
    Object *array = heap_try_allocate(thread, array_class, size);
    if (UNLIKELY(!array) && !(array = new_object_slowly(thread, array_class, size))) {
        return NULL;
    }
    ((Array *)array)->length = length;
    return announced(thread, array);
}

static Object *new_arrays(Thread *thread, Class *class, const int32_t *lengths, unsigned count) {
    HANDLE_SCOPE(thread);
    Handle array = handle_new(thread, heap_new_array(thread, class, lengths[0]));
    for (int32_t index = 0; array && count > 1 && index < lengths[0]; index++) {
        Object *element = new_arrays(thread, class->component, lengths + 1, count - 1);
        if (!element) {
            return NULL;
        }
        array_set(*array, index, element);
    }
    return handle_get(array);
}

Object *heap_new_arrays(Thread *thread, Class *array_class, const int32_t *lengths,
                        unsigned count) {
    for (unsigned index = 0; index < count; index++) {
        if (!heap_check_length(thread, lengths[index])) {
            return NULL;
        }
    }
    return new_arrays(thread, array_class, lengths, count);
}

Object *heap_new_without_collecting(Class *class, int32_t length) {
    size_t size = class_is_array(class) ? array_size(class, length) : class->instance_size;
    char *memory = region_take(EDEN, size, &size);
    if (!memory && sizing_stretch_old((Demand){size, .old = true}) &&
        (memory = region_take(OLD, size, &size))) {
        old_record(memory, size);
    }
    if (memory && class_is_array(class)) {
        ((Array *)memory)->length = length;
    }
    return with_class((Object *)memory, class);
}

Object *heap_new_mirror(Thread *thread, Class *class) {
    size_t size =
        align_up(LARGER(class->mirror_size, known.Class->instance_size), OBJECT_ALIGNMENT);
    Object *mirror = with_class(allocate(thread, (Demand){size, .old = true}), known.Class);
    if (mirror) {
        mirror_bind(mirror, class, size);
    }
    return mirror;
}

static void mark_card(UNUSED void *context, Reference *field) {
    card_mark(field);
}

Object *heap_clone(Thread *thread, Handle original) {
    Class *class = object_class(*original);
    size_t size = scan_size(*original, class);
    Object *copy = new_object(thread, class, size);
    if (!copy) {
        return NULL;
    }
    if (class->shape == SHAPE_OBJECT_ARRAY) {
        int32_t length = ((Array *)copy)->length = array_length(*original);
        heap_copy_references(ELEMENTS(Reference, copy), ELEMENTS(Reference, *original),
                             (size_t)length);
        return announced(thread, copy);
    }
    memcpy(copy + 1, *original + 1, size - sizeof(Object) - birth_size);
    if (UNLIKELY(!is_young(copy))) {
        scan_all(copy, class, mark_card, NULL);
    }
    return announced(thread, copy);
}
