#include "vm/heap/roots.h"

#include "vm/heap/memory.h"
#include "vm/heap/spaces.h"

enum { INDEX_BITS = 25, MOST_CELLS = 1 << INDEX_BITS };

/* Cell 0 is never used, so 0 ends a chain. */
typedef struct CellNote {
    uint32_t next : INDEX_BITS; /* on the free chain, or on its class's */
    uint32_t kind : 5;          /* 0 when free */
    uint32_t listed : 1;        /* in `young` */
} CellNote;

static Object **cells;
static CellNote *notes;
static uint32_t cell_count = 1;
static uint32_t first_free;
static VECTOR(uint32_t) young;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void roots_initialize(void) {
    cells = memory_reserve_low(MOST_CELLS * sizeof *cells);
    notes = memory_reserve(MOST_CELLS * sizeof *notes);
}

static void store(uint32_t index, Object *object) {
    if (is_young(object) && !notes[index].listed) {
        notes[index].listed = true;
        VECTOR_PUSH(&young, index);
    }
    __atomic_store_n(&cells[index], object, __ATOMIC_RELEASE);
}

static Handle new_cell(RootKind kind, Class *owner, Object *object) {
    pthread_mutex_lock(&lock);
    uint32_t index = first_free ? first_free : cell_count++;
    if (index == MOST_CELLS) {
        fatal("more than %d global references", MOST_CELLS);
    }
    first_free = notes[index].next;
    notes[index].kind = kind;
    if (owner) {
        notes[index].next = owner->first_root;
        owner->first_root = index;
    }
    store(index, object);
    pthread_mutex_unlock(&lock);
    return &cells[index];
}

static void free_cell(uint32_t index) {
    cells[index] = NULL;
    notes[index].kind = 0;
    notes[index].next = first_free;
    first_free = index;
}

Handle heap_new_global(Object *object) {
    return new_cell(ROOT_GLOBAL, NULL, object);
}

Handle heap_new_jni_global(Object *object) {
    return new_cell(ROOT_JNI_GLOBAL, NULL, object);
}

Handle heap_new_weak(Object *object) {
    return new_cell(ROOT_WEAK, NULL, object);
}

Handle heap_new_class_root(Class *owner, Object *object) {
    return new_cell(ROOT_OF_CLASS, owner, object);
}

Handle roots_new_for_code(Class *owner) {
    return new_cell(ROOT_OF_CODE, owner, NULL);
}

void heap_set_root(Handle root, Object *object) {
    pthread_mutex_lock(&lock);
    store((uint32_t)(root - cells), object);
    pthread_mutex_unlock(&lock);
}

void heap_delete_root(Handle root) {
    pthread_mutex_lock(&lock);
    if (roots_kind_of(root) & (ROOTS_GLOBAL | ROOT_WEAK)) {
        free_cell((uint32_t)(root - cells));
    }
    pthread_mutex_unlock(&lock);
}

void roots_free_class(Class *class) {
    pthread_mutex_lock(&lock);
    while (class->first_root) {
        uint32_t index = class->first_root;
        class->first_root = notes[index].next;
        free_cell(index);
    }
    pthread_mutex_unlock(&lock);
}

void roots_free_one(Class *class, Handle root) {
    uint32_t index = (uint32_t)(root - cells);
    pthread_mutex_lock(&lock);
    uint32_t before = class->first_root;
    if (before == index) {
        class->first_root = notes[index].next;
    } else {
        while (notes[before].next != index) {
            before = notes[before].next;
        }
        notes[before].next = notes[index].next;
    }
    free_cell(index);
    pthread_mutex_unlock(&lock);
}

unsigned roots_kind_of(const void *address) {
    size_t index = ((uintptr_t)address - (uintptr_t)cells) / sizeof *cells;
    return index < cell_count ? notes[index].kind : 0;
}

static void visit_cell(uint32_t index, unsigned kinds, RootVisitor *visitor) {
    if (notes[index].kind & kinds && cells[index]) {
        visitor->visit(visitor, &cells[index]);
    }
}

void roots_visit(unsigned kinds, RootVisitor *visitor) {
    for (uint32_t index = 1; index < cell_count; index++) {
        visit_cell(index, kinds, visitor);
    }
}

void roots_visit_young(unsigned kinds, RootVisitor *visitor) {
    VECTOR_EACH (index, &young) {
        visit_cell(*index, kinds, visitor);
    }
}

void roots_visit_class(const Class *class, unsigned kinds, RootVisitor *visitor) {
    for (uint32_t index = class->first_root; index; index = notes[index].next) {
        visit_cell(index, kinds, visitor);
    }
}

void roots_prune_young(void) {
    size_t kept = 0;
    VECTOR_EACH (index, &young) {
        if (is_young(cells[*index])) {
            young.items[kept++] = *index;
        } else {
            notes[*index].listed = false;
        }
    }
    young.count = kept;
}

bool roots_is_listed_young(Handle root) {
    return notes[root - cells].listed;
}
