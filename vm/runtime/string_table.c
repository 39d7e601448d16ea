/* String.intern: an open-addressed set that does not keep its strings alive.

   A program can tell a new string from an equal one that has died, so a replay must lose the same
   ones as its recording. Both keep those that the VM has interned, and number the others by the
   program's call. A recording notes each number that it finds dead, and a replay holds the string
   until it reads that note. Each call is an event, so no note can come before a string's last use.
 */
#include <sys/auxv.h>

#include "protocol/support/table.h"
#include "vm/heap/heap.h"
#include "vm/host/mutex.h"
#include "vm/library/string_layout.h"
#include "vm/outside/events.h"
#include "vm/outside/hooks.h"
#include "vm/runtime/strings.h"

typedef struct Interned {
    Handle string; /* a weak root; an entry whose string has died stays until the next rebuild */
    uint64_t hash;
    uint64_t number; /* in a recording, until its death is noted; otherwise 0 */
} Interned;

static struct {
    Interned *entries;
    size_t count;
    size_t capacity;
    Mutex lock;
} table = {.lock = MUTEX(STRING_TABLE)};

static Table roots_by_number; /* in a replay */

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

static void note_death(Interned *entry) {
    if (entry->number) {
        Buffer fields = {0};
        fields_add_number(&fields, entry->number);
        record_aside(EVENT_STRING_DIED, fields);
        entry->number = 0;
    }
}

void string_table_forget(uint64_t number) {
    Handle root = number ? table_remove(&roots_by_number, number) : NULL;
    if (root) {
        heap_set_root(root, NULL);
    }
}

/* The entry of an equal string, or the free one where it belongs. */
static Interned *locate(const Object *string, uint64_t hash) {
    for (size_t index = hash;; index++) {
        Interned *entry = &table.entries[index & (table.capacity - 1)];
        if (!entry->string ||
            (entry->hash == hash && *entry->string && strings_equal(*entry->string, string))) {
            return entry;
        }
        if (entry->hash == hash && !*entry->string) {
            note_death(entry);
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
            note_death(entry);
            heap_delete_root(entry->string);
        }
    }
}

static Interned new_entry(Object *string, uint64_t hash, uint64_t number) {
    bool is_weak = !is_deterministic() || (is_recording() && number);
    Handle root = is_weak ? heap_new_weak(string) : heap_new_global(string);
    if (is_replaying() && number) {
        table_put(&roots_by_number, number, root);
    }
    return (Interned){root, hash, is_recording() ? number : 0};
}

static Object *intern(Object *string, uint64_t number) {
    const Object *bytes = string_bytes(string);
    uint64_t hash = hash_bytes_seeded(ELEMENTS(char, bytes), (size_t)array_length(bytes), seed);
    mutex_lock(&table.lock);
    if (table.count >= table.capacity / 4 * 3) {
        rebuild_table();
    }
    Interned *entry = locate(string, hash);
    if (!entry->string) {
        *entry = new_entry(string, hash, number);
        table.count++;
    } else if (entry->number && !number) {
        Handle weak = entry->string;
        *entry = new_entry(*weak, hash, 0);
        heap_delete_root(weak);
    }
    Object *interned = *entry->string;
    mutex_unlock(&table.lock);
    return interned;
}

Object *string_intern(Object *string) {
    return intern(string, 0);
}

Object *string_intern_for_program(Handle string) {
    static uint64_t calls;
    if (!is_deterministic()) {
        return string_intern(*string);
    }
    if (is_replaying()) {
        replay_await(); /* and with it the notes before it */
    }
    Object *interned = intern(*string, ++calls);
    bool is_receiver = interned == *string;
    if (RECORDED(EVENT_INTERN, is_receiver) != is_receiver) {
        replay_diverge("String.intern gave another string than it had");
    }
    return interned;
}
