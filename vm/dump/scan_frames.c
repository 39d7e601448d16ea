/* Frames are told apart by site, so that the writer describes each site once. */
#include "vm/dump/scan.h"

#include "protocol/support/table.h"
#include "vm/debug/ids.h"
#include "vm/debug/threads.h"

/* It has no padding, so that it can be hashed and compared as bytes. */
typedef struct SiteKey {
    const void *code;
    uintptr_t step;
    int32_t bci;
    uint32_t tier;
    uint32_t size;
    uint32_t cell_count; /* slots and operands */
} SiteKey;

typedef struct ScannedSite {
    SiteKey key;
    uint32_t number;
    struct ScannedSite *successor; /* what came next last time, as it will again in a recursion */
    struct ScannedSite *alike; /* has the same hash; a subroutine's kinds depend on its caller */
    Kind kinds[];
} ScannedSite;

typedef struct Scan {
    Arena arena;
    Table sites; /* by the hash of their keys */
    uint32_t site_count;
    size_t capacity; /* of the next two */
    TypedValue *cells;
    uint64_t *stored;
} Scan;

static bool matches(const ScannedSite *site, const SiteKey *key, const TypedValue *cells) {
    if (site->key.code != key->code || site->key.step != key->step || site->key.bci != key->bci ||
        site->key.tier != key->tier || site->key.size != key->size ||
        site->key.cell_count != key->cell_count) {
        return false;
    }
    for (uint32_t i = 0; i < key->cell_count; i++) {
        if (site->kinds[i] != cells[i].kind) {
            return false;
        }
    }
    return true;
}

static ScannedSite *find_site(Scan *scan, const SiteKey *key) {
    uint64_t hash = hash_bytes(key, sizeof *key) | 1;
    ScannedSite *first = table_get(&scan->sites, hash);
    for (ScannedSite *site = first; site; site = site->alike) {
        if (matches(site, key, scan->cells)) {
            return site;
        }
    }
    ScannedSite *site = arena_allocate(&scan->arena, sizeof *site + key->cell_count * sizeof(Kind));
    *site = (ScannedSite){*key, scan->site_count++, .alike = first};
    for (uint32_t i = 0; i < key->cell_count; i++) {
        site->kinds[i] = scan->cells[i].kind;
    }
    table_put(&scan->sites, hash, site);
    return site;
}

static void store_values(const TypedValue *cells, uint32_t count, uint64_t *stored) {
    for (const TypedValue *cell = cells; cell < cells + count; cell++) {
        if (cell->kind == KIND_INT || cell->kind == KIND_RETURN_ADDRESS) {
            *stored++ = (uint64_t)(int64_t)cell->value.i;
        } else if (cell->kind == KIND_LONG || cell->kind == KIND_DOUBLE) {
            *stored++ = (uint64_t)cell->value.j;
        } else if (kind_is_object(cell->kind)) {
            *stored++ = ids_of_object(cell->value.object);
        } else if (cell->kind == KIND_FLOAT) {
            *stored++ = (uint32_t)cell->value.i;
        }
    }
}

static uint32_t read_cells(Scan *scan, const FrameCursor *frame) {
    uint32_t most = frame_capacity(frame);
    if (most > scan->capacity) {
        scan->capacity = 2 * (size_t)most;
        scan->cells = ARENA_ARRAY(&scan->arena, TypedValue, scan->capacity);
        scan->stored = ARENA_ARRAY(&scan->arena, uint64_t, scan->capacity);
    }
    uint32_t count = frame_read_cells(frame, scan->cells);
    store_values(scan->cells, count, scan->stored);
    return count;
}

void scan_frames(JdwpId thread, FrameSink *sink, void *context) {
    FrameCursor frame;
    INVARIANT(threads_find_frame(thread, 0, &frame) == JDWP_OK);
    Scan scan = {0};
    ScannedSite *site = &(ScannedSite){0};
    uintptr_t address = 0;
    do {
        SiteKey key = {frame.body ? (void *)frame.body : frame.method,
                       (uintptr_t)frame.frame - address,
                       frame.bci,
                       frame.tier,
                       (uint32_t)frame_size(&frame),
                       read_cells(&scan, &frame)};
        if (!site->successor || !matches(site->successor, &key, scan.cells)) {
            site->successor = find_site(&scan, &key);
        }
        site = site->successor;
        address = (uintptr_t)frame.frame;
    } while (sink(context, site->number, scan.stored) && frame_next(&frame));
    table_free(&scan.sites);
    arena_release(&scan.arena);
}
