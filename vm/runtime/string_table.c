/* String.intern: an open-addressed set that does not keep its strings alive. */
#include <sys/auxv.h>

#include "protocol/support/table.h"
#include "vm/heap/heap.h"
#include "vm/host/mutex.h"
#include "vm/library/string_layout.h"
#include "vm/options/run_mode.h"
#include "vm/runtime/strings.h"

typedef struct Interned {
    Handle string; /* a weak root; an entry whose string has died stays until the next rebuild */
    uint64_t hash;
} Interned;

static struct {
    Interned *entries;
    size_t count;
    size_t capacity;
    Mutex lock;
} table = {.lock = MUTEX(STRING_TABLE)};

/* Servers intern what strangers send them, such as the keys of JSON objects. */
static uint64_t seed;

__attribute__((constructor)) static void choose_seed(void) {
    enum { RANDOM_BYTES = 16 }; /* that the kernel gives each process */
    seed = hash_bytes((const void *)getauxval(AT_RANDOM), RANDOM_BYTES);
}

/* The library stores equal strings with equal coders. */
static bool strings_equal(const Object *first, const Object *second) {
    const Object *left = string_bytes(first);
    const Object *right = string_bytes(second);
    return string_coder(first) == string_coder(second) &&
           array_length(left) == array_length(right) &&
           !memcmp(ELEMENTS(char, left), ELEMENTS(char, right), (size_t)array_length(left));
}

/* The entry of an equal string, or the free one where it belongs. */
static Interned *locate(const Object *string, uint64_t hash) {
    for (size_t index = hash;; index++) {
        Interned *entry = &table.entries[index & (table.capacity - 1)];
        if (!entry->string ||
            (entry->hash == hash && *entry->string && strings_equal(*entry->string, string))) {
            return entry;
        }
    }
}

/* Drops the dead entries and leaves the table at most half full. The next rebuild comes at three
   quarters, before runs of linear probing get long. */
static void rebuild_table(void) {
    enum { SMALLEST_CAPACITY = 4096 }; /* a small program never rebuilds */
    AUTO_FREE Interned *old = table.entries;
    Interned *end = old + table.capacity;
    table.count = 0;
    for (Interned *entry = old; entry < end; entry++) {
        table.count += handle_get(entry->string) != NULL;
    }
    for (table.capacity = SMALLEST_CAPACITY; table.capacity < table.count * 2;) {
        table.capacity *= 2;
    }
    table.entries = allocate_zeroed(table.capacity * sizeof(Interned));
    for (Interned *entry = old; entry < end; entry++) {
        if (handle_get(entry->string)) {
            *locate(*entry->string, entry->hash) = *entry;
        } else {
            heap_delete_root(entry->string);
        }
    }
}

Object *string_intern(Object *string) {
    const Object *bytes = string_bytes(string);
    uint64_t hash = hash_bytes_seeded(ELEMENTS(char, bytes), (size_t)array_length(bytes), seed);
    mutex_lock(&table.lock);
    if (table.count >= table.capacity / 4 * 3) {
        rebuild_table();
    }
    Interned *entry = locate(string, hash);
    if (!entry->string) {
        /* A program can tell whether an equal string has died, and a replay's would die later. */
        Handle root = is_deterministic() ? heap_new_global(string) : heap_new_weak(string);
        *entry = (Interned){root, hash};
        table.count++;
    }
    Object *interned = *entry->string;
    mutex_unlock(&table.lock);
    return interned;
}
