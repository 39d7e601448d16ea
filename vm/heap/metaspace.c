#include "vm/heap/metaspace.h"

#include <string.h>

#include "vm/heap/collect.h"
#include "vm/heap/hooks.h"
#include "vm/heap/roots.h"
#include "vm/host/memory.h"
#include "vm/host/mutex.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/options/options.h"

/* An eighth of the addresses below 2 GiB, for some 600,000 classes. */
#define CLASS_SPACE_SIZE (256 * MIB)
/* Enough for the library's start-up in one step. */
#define COMMIT_STEP MIB
/* Only a full collection unloads classes, so one is due whenever metadata has doubled. */
#define FIRST_THRESHOLD (64 * MIB)

ClassSlot *metaspace_slots;

static size_t space_size = CLASS_SPACE_SIZE;
static size_t slot_count;
static size_t committed; /* bytes of the class space */
static ClassSlot *first_free;
static _Atomic size_t used;
static _Atomic size_t threshold = FIRST_THRESHOLD;
static Mutex lock = MUTEX(METASPACE);

void metaspace_initialize(void) {
    void *space = memory_reserve_low_share(&space_size);
    metaspace_slots = memory_require(space, space_size, "classes");
}

static size_t limit(void) {
    return options.maximum_metaspace ? options.maximum_metaspace : SIZE_MAX;
}

static bool commit_next_slot(void) {
    size_t needed = (slot_count + 1) * sizeof(ClassSlot);
    if (needed > committed && memory_commit((char *)metaspace_slots + committed, COMMIT_STEP)) {
        committed += COMMIT_STEP;
    }
    return needed <= committed;
}

static ClassSlot *take_slot(size_t expected_bytes) {
    if (used + expected_bytes > limit()) {
        return NULL;
    }
    mutex_lock(&lock);
    ClassSlot *slot = first_free;
    if (slot) {
        first_free = slot->next_free;
    } else if (slot_count < space_size / sizeof(ClassSlot) && commit_next_slot()) {
        slot = &metaspace_slots[slot_count++];
    }
    mutex_unlock(&lock);
    return slot;
}

Class *metaspace_new_class(Thread *thread, size_t expected_bytes) {
    if (out_of_memory_is_due(thread, "Metaspace")) {
        throw_out_of_memory(thread, "Metaspace");
        return NULL;
    }
    if (used > threshold) {
        threshold = 2 * used;
        heap_collect(thread, COLLECT_FULL, "Metadata GC Threshold");
        threshold = LARGER(2 * used, FIRST_THRESHOLD);
    }
    ClassSlot *slot = take_slot(expected_bytes);
    if (!slot) {
        collect_everything(thread, "Metadata GC Clear Soft References");
        slot = take_slot(expected_bytes);
    }
    if (!slot) {
        throw_out_of_memory(thread, "Metaspace");
        return NULL;
    }
    metaspace_charge(&slot->class);
    return &slot->class;
}

void metaspace_charge(Class *class) {
    ClassSlot *slot = (ClassSlot *)class;
    size_t size = sizeof *slot + class->arena.reserved;
    if (size != slot->charged) {
        used += size - slot->charged;
        slot->charged = size;
    }
}

void *metaspace_allocate(Class *class, size_t size) {
    mutex_lock(&lock);
    void *memory = arena_allocate(&class->arena, size);
    metaspace_charge(class);
    mutex_unlock(&lock);
    return memory;
}

void *metaspace_allocate_for(ConstantPool *version, size_t size) {
    if (!version->redefinition) {
        return metaspace_allocate(version->holder, size);
    }
    mutex_lock(&lock);
    size_t before = version->arena.reserved;
    void *memory = arena_allocate(&version->arena, size);
    used += version->arena.reserved - before;
    mutex_unlock(&lock);
    return memory;
}

void metaspace_adopt(ConstantPool *version, Arena *arena) {
    used += arena->reserved;
    version->arena = *arena;
    *arena = (Arena){0};
}

void metaspace_free_version(ConstantPool *version) {
    pool_release(version);
    AUTO_RELEASE Arena arena = version->arena;
    used -= arena.reserved;
}

void metaspace_free_class(Class *class) {
    ClassSlot *slot = (ClassSlot *)class;
    if (handle_get(class->mirror)) {
        /* The mirror of a class that failed to be defined stays in the heap, as garbage. */
        mirror_unbind(class_mirror(class));
    }
    roots_free_class(class);
    while (class->pool) {
        ConstantPool *version = class->pool;
        class->pool = version->previous;
        metaspace_free_version(version);
    }
    if (class->hidden || class_is_array(class)) {
        symbol_release(class->name);
    }
    arena_release(&class->arena);
    used -= slot->charged;
    mutex_lock(&lock);
    memset(slot, 0, sizeof *slot);
    slot->next_free = first_free;
    first_free = slot;
    mutex_unlock(&lock);
}

SpaceUsage metaspace_usage(void) {
    size_t now = used;
    return (SpaceUsage){now, LARGER(now, SMALLER(threshold, limit())), options.maximum_metaspace};
}

size_t metaspace_class_limit(void) {
    return slot_count;
}

Class *metaspace_class_at(size_t index) {
    return metaspace_slots[index].charged ? &metaspace_slots[index].class : NULL;
}

bool metaspace_holds(const Class *class) {
    size_t index = ((uintptr_t) class - (uintptr_t)metaspace_slots) / sizeof(ClassSlot);
    return index < slot_count && metaspace_class_at(index) == class;
}

void metaspace_unmark_classes(void) {
    for (size_t index = 0; index < slot_count; index++) {
        metaspace_slots[index].class.marked = false;
    }
}
