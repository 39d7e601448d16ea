/* A new entry goes into `recent`, at the place that its object's address gives. Objects are
   allocated in order, so that is one store, near the last. Each collection moves the survivors to
   hash tables, which change only at safepoints. */
#include "vm/heap/weak_map.h"

#include "protocol/support/table.h"
#include "vm/heap/spaces.h"
#include "vm/host/memory.h"

enum {
    /* 8 MiB. Two entries collide only if their objects lie a multiple of 16 MiB apart. */
    RECENT_COUNT = 1 << 20,
    /* A page of entries. A collection reads only the pages that have been written. */
    PAGE_ENTRIES = 512,
    /* In each generation: 8 MiB of table, and about 10 ms of a collection. */
    MOST_SURVIVORS = 100000,
};

typedef struct Entry {
    Reference object;
    uint32_t number;
} __attribute__((aligned(8))) Entry;

static _Atomic Entry *recent;
static _Atomic bool is_written[RECENT_COUNT / PAGE_ENTRIES];
/* By address. */
static Table young_survivors;
static Table old_survivors;

void weak_map_open(void) {
    size_t size = RECENT_COUNT * sizeof *recent;
    if (!recent) {
        recent = memory_require(memory_map(size), size, "a debugger's notes");
    }
}

static size_t place_of(const Object *object) {
    return (uintptr_t)object / SMALLEST_OBJECT % RECENT_COUNT;
}

static Table *survivors_for(const Object *object) {
    return is_young(object) ? &young_survivors : &old_survivors;
}

void weak_map_put(const Object *object, uint32_t number) {
    size_t place = place_of(object);
    Entry entry = {reference_encode(object), number};
    atomic_store_explicit(&recent[place], entry, memory_order_release);
    /* Threads share these cache lines, so they are written only when they change. */
    if (!atomic_load_explicit(&is_written[place / PAGE_ENTRIES], memory_order_relaxed)) {
        is_written[place / PAGE_ENTRIES] = true;
    }
}

uint32_t weak_map_get(const Object *object) {
    Entry entry = atomic_load_explicit(&recent[place_of(object)], memory_order_acquire);
    return entry.object == reference_encode(object)
               ? entry.number
               : (uint32_t)(uintptr_t)table_get(survivors_for(object), (uintptr_t)object);
}

/* Without a visitor the object stays where it is. */
static void keep_if_alive(Object *object, uint32_t number, RootVisitor *visitor) {
    if (visitor) {
        visitor->visit(visitor, &object);
    }
    if (!object) {
        return;
    }
    Table *survivors = survivors_for(object);
    if (survivors->count < MOST_SURVIVORS || table_get(survivors, (uintptr_t)object)) {
        table_put(survivors, (uintptr_t)object, (void *)(uintptr_t)number);
    }
}

static void empty_page(size_t page, RootVisitor *visitor) {
    for (size_t place = page * PAGE_ENTRIES; place < (page + 1) * PAGE_ENTRIES; place++) {
        Entry entry = atomic_load_explicit(&recent[place], memory_order_relaxed);
        if (entry.number) {
            atomic_store_explicit(&recent[place], (Entry){0}, memory_order_relaxed);
            keep_if_alive(reference_decode(entry.object), entry.number, visitor);
        }
    }
    is_written[page] = false;
}

static void empty_recent(RootVisitor *visitor) {
    for (size_t page = 0; recent && page < COUNT_OF(is_written); page++) {
        if (is_written[page]) {
            empty_page(page, visitor);
        }
    }
}

static Table take_table(Table *table) {
    Table taken = *table;
    *table = (Table){0};
    return taken;
}

void weak_map_visit(bool young_only, RootVisitor *visitor) {
    Table earlier[] = {take_table(&young_survivors),
                       young_only ? (Table){0} : take_table(&old_survivors)};
    for (size_t i = 0; i < COUNT_OF(earlier); i++) {
        TABLE_EACH (entry, &earlier[i]) {
            keep_if_alive((Object *)entry->key, (uint32_t)(uintptr_t)entry->value, visitor);
        }
        table_free(&earlier[i]);
    }
    empty_recent(visitor); /* last, since its entries replace those */
}

void weak_map_each_number(void (*visit)(uint32_t number)) {
    empty_recent(NULL);
    TABLE_EACH (entry, &young_survivors) {
        visit((uint32_t)(uintptr_t)entry->value);
    }
    TABLE_EACH (entry, &old_survivors) {
        visit((uint32_t)(uintptr_t)entry->value);
    }
}

void weak_map_clear(void) {
    empty_recent(NULL);
    table_free(&young_survivors);
    table_free(&old_survivors);
}
