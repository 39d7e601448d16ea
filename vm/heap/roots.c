/* Cells are numbered within a pool, and lie in segments that double in size. So a cell never moves,
   and a pool takes neither memory nor addresses before it needs them. */
#include "vm/heap/roots.h"

#include "vm/heap/spaces.h"
#include "vm/heap/weak_map.h"
#include "vm/heap/weak_set.h"
#include "vm/host/memory.h"
#include "vm/host/mutex.h"

enum {
    /* The first segment has 16,384 cells, which is enough for a small program. */
    FIRST_SEGMENT_BITS = 14,
    MOST_SEGMENTS = 32 - FIRST_SEGMENT_BITS,
    /* 256 MiB, an eighth of the addresses below 2 GiB. A cell there stands for a resolved constant,
       so the class space is full long before. */
    MOST_CLASS_CELLS = 1 << 25,
};

/* Cell 0 is never used, so 0 ends a chain. */
typedef struct CellNote {
    uint32_t next; /* on the free chain, or on its class's */
    uint8_t kind;  /* 0 when free */
    bool listed;   /* in its pool's `young` */
} CellNote;

typedef struct Segment {
    Object **cells;
    CellNote *notes;
} Segment;

typedef struct Pool {
    unsigned kinds;
    Object **reserved; /* where the cells must lie, or NULL for anywhere */
    size_t reserved_count;
    Segment segments[MOST_SEGMENTS];
    _Atomic unsigned segment_count;
    uint32_t cell_count;
    uint32_t first_free;
    VECTOR(uint32_t) young;
} Pool;

typedef struct Cell {
    Pool *pool; /* NULL for no cell */
    uint32_t index;
    Handle root;
    CellNote *note;
} Cell;

/* Compiled code names the roots of classes in its instructions, so those lie below 2 GiB. */
static Pool class_pool = {.kinds = ROOTS_OF_CLASS, .cell_count = 1};
static Pool global_pool = {.kinds = ROOTS_GLOBAL | ROOT_WEAK, .cell_count = 1};
static Pool *const pools[] = {&global_pool, &class_pool};
static Mutex lock = MUTEX(ROOTS);

#define EACH_POOL(pool) for (Pool *const *pool = pools; pool < pools + COUNT_OF(pools); pool++)

void roots_initialize(void) {
    size_t size = MOST_CLASS_CELLS * sizeof(Object *);
    void *cells = memory_reserve_low_share(&size);
    class_pool.reserved = memory_require(cells, size, "the constants of classes");
    class_pool.reserved_count = size / sizeof(Object *);
}

/* ---- Finding cells ---- */

static size_t segment_length(unsigned segment) {
    return (size_t)1 << (FIRST_SEGMENT_BITS + segment);
}

/* The index of its first cell. */
static size_t segment_start(unsigned segment) {
    return segment_length(segment) - segment_length(0);
}

static inline Cell cell_at(Pool *pool, uint32_t index) {
    unsigned segment = 31 - (unsigned)__builtin_clz((index >> FIRST_SEGMENT_BITS) + 1);
    size_t place = index - segment_start(segment);
    return (Cell){pool, index, &pool->segments[segment].cells[place],
                  &pool->segments[segment].notes[place]};
}

static Cell cell_of(const void *address) {
    EACH_POOL(pool) {
        for (unsigned segment = (*pool)->segment_count; segment--;) {
            uintptr_t start = (uintptr_t)(*pool)->segments[segment].cells;
            size_t place = ((uintptr_t)address - start) / sizeof(Object *);
            if (place < segment_length(segment)) {
                return cell_at(*pool, (uint32_t)(segment_start(segment) + place));
            }
        }
    }
    return (Cell){0};
}

unsigned roots_kind_of(const void *address) {
    Cell cell = cell_of(address);
    return cell.pool ? cell.note->kind : 0;
}

bool roots_is_listed_young(Handle root) {
    Cell cell = cell_of(root);
    return cell.pool && cell.note->listed;
}

/* ---- Making and freeing cells, under the lock ---- */

static Object **map_cells(const Pool *pool, size_t start, size_t length) {
    size_t size = length * sizeof(Object *);
    if (!pool->reserved) {
        return memory_map(size);
    }
    bool granted =
        start + length <= pool->reserved_count && memory_commit(pool->reserved + start, size);
    return granted ? pool->reserved + start : NULL;
}

static bool add_segment(Pool *pool) {
    unsigned segment = pool->segment_count;
    size_t length = segment_length(segment);
    CellNote *notes = segment < MOST_SEGMENTS ? memory_map(length * sizeof *notes) : NULL;
    Object **cells = notes ? map_cells(pool, segment_start(segment), length) : NULL;
    if (!cells) {
        memory_unmap(notes, length * sizeof *notes);
        return false;
    }
    pool->segments[segment] = (Segment){cells, notes};
    pool->segment_count++;
    return true;
}

static Cell take_cell(Pool *pool) {
    if (pool->first_free) {
        Cell cell = cell_at(pool, pool->first_free);
        pool->first_free = cell.note->next;
        return cell;
    }
    bool has_room = pool->cell_count < segment_start(pool->segment_count) || add_segment(pool);
    return has_room ? cell_at(pool, pool->cell_count++) : (Cell){0};
}

static void free_cell(Cell cell) {
    *cell.root = NULL;
    cell.note->kind = 0;
    cell.note->next = cell.pool->first_free;
    cell.pool->first_free = cell.index;
}

static void store(Cell cell, Object *object) {
    if (is_young(object) && !cell.note->listed) {
        cell.note->listed = true;
        VECTOR_PUSH(&cell.pool->young, cell.index);
    }
    __atomic_store_n(cell.root, object, __ATOMIC_RELEASE);
}

/* ---- The interface ---- */

static Handle try_new_root(RootKind kind, Class *owner, Object *object) {
    mutex_lock(&lock);
    Cell cell = take_cell(owner ? &class_pool : &global_pool);
    if (cell.pool) {
        cell.note->kind = kind;
        if (owner) {
            cell.note->next = owner->first_root;
            owner->first_root = cell.index;
        }
        store(cell, object);
    }
    mutex_unlock(&lock);
    return cell.root;
}

static Handle new_root(RootKind kind, Class *owner, Object *object) {
    const Pool *pool = owner ? &class_pool : &global_pool;
    Handle root = try_new_root(kind, owner, object);
    return memory_require(root, segment_length(pool->segment_count) * sizeof *root, "root cells");
}

Handle heap_new_global(Object *object) {
    return new_root(ROOT_GLOBAL, NULL, object);
}

Handle heap_new_jni_global(Object *object) {
    return try_new_root(ROOT_JNI_GLOBAL, NULL, object);
}

Handle heap_new_weak(Object *object) {
    return new_root(ROOT_WEAK, NULL, object);
}

Handle heap_new_class_root(Class *owner, Object *object) {
    return new_root(ROOT_OF_CLASS, owner, object);
}

Handle roots_new_for_code(Class *owner) {
    return new_root(ROOT_OF_CODE, owner, NULL);
}

void heap_set_root(Handle root, Object *object) {
    Cell cell = cell_of(root);
    INVARIANT(cell.pool);
    mutex_lock(&lock);
    store(cell, object);
    mutex_unlock(&lock);
}

void heap_delete_root(Handle root) {
    if (!root) {
        return;
    }
    Cell cell = cell_of(root);
    mutex_lock(&lock);
    if (cell.pool == &global_pool && cell.note->kind) {
        free_cell(cell);
    }
    mutex_unlock(&lock);
}

void roots_free_class(Class *class) {
    mutex_lock(&lock);
    while (class->first_root) {
        Cell cell = cell_at(&class_pool, class->first_root);
        class->first_root = cell.note->next;
        free_cell(cell);
    }
    mutex_unlock(&lock);
}

void roots_free_one(Class *class, Handle root) {
    Cell cell = cell_of(root);
    INVARIANT(cell.pool == &class_pool);
    mutex_lock(&lock);
    uint32_t *link = &class->first_root;
    while (*link != cell.index) {
        link = &cell_at(&class_pool, *link).note->next;
    }
    *link = cell.note->next;
    free_cell(cell);
    mutex_unlock(&lock);
}

/* ---- Visiting ---- */

static inline void visit_cell(Cell cell, unsigned kinds, RootVisitor *visitor) {
    if (cell.note->kind & kinds && *cell.root) {
        visitor->visit(visitor, cell.root);
    }
}

void roots_visit(unsigned kinds, RootVisitor *visitor) {
    EACH_POOL(pool) {
        uint32_t count = (*pool)->kinds & kinds ? (*pool)->cell_count : 0;
        for (uint32_t index = 1; index < count; index++) {
            visit_cell(cell_at(*pool, index), kinds, visitor);
        }
    }
    if (kinds & ROOT_WEAK) {
        weak_set_visit(false, visitor);
        weak_map_visit(false, visitor);
    }
}

void roots_visit_young(unsigned kinds, RootVisitor *visitor) {
    EACH_POOL(pool) {
        VECTOR_EACH (index, &(*pool)->young) {
            visit_cell(cell_at(*pool, *index), kinds, visitor);
        }
    }
    if (kinds & ROOT_WEAK) {
        weak_set_visit(true, visitor);
        weak_map_visit(true, visitor);
    }
}

void roots_visit_class(const Class *class, unsigned kinds, RootVisitor *visitor) {
    for (uint32_t index = class->first_root; index;) {
        Cell cell = cell_at(&class_pool, index);
        visit_cell(cell, kinds, visitor);
        index = cell.note->next;
    }
}

static void prune_young(Pool *pool) {
    size_t kept = 0;
    VECTOR_EACH (index, &pool->young) {
        Cell cell = cell_at(pool, *index);
        cell.note->listed = is_young(*cell.root);
        if (cell.note->listed) {
            pool->young.items[kept++] = *index;
        }
    }
    pool->young.count = kept;
}

void roots_prune_young(void) {
    EACH_POOL(pool) {
        prune_young(*pool);
    }
    weak_set_prune_young();
}
