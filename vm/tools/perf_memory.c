#include "vm/tools/perf_memory.h"
#include "vm/host/mutex.h"

#include <endian.h>

typedef struct Prologue {
    uint32_t magic; /* big-endian; all else is in the machine's order */
    uint8_t is_little_endian;
    uint8_t major_version;
    uint8_t minor_version;
    uint8_t is_accessible;
    int32_t used;
    int32_t overflow;
    int64_t changed_at;
    int32_t first_entry;
    int32_t entry_count;
} Prologue;

typedef struct Entry {
    int32_t size;
    int32_t name_offset;
    int32_t vector_length;
    char type;
    uint8_t is_supported;
    uint8_t units;
    uint8_t variability;
    int32_t value_offset;
    char name[];
} Entry;

static Mutex lock = MUTEX(PERF_MEMORY);

static union {
    Prologue prologue;
    char bytes[PERF_MEMORY_SIZE];
    int64_t words[PERF_MEMORY_SIZE / sizeof(int64_t)];
} memory;

static void write_prologue(void) {
    memory.prologue = (Prologue){.magic = htobe32(0xcafec0c0),
                                 .is_little_endian = BYTE_ORDER == LITTLE_ENDIAN,
                                 .major_version = 2,
                                 .is_accessible = true,
                                 .used = sizeof(Prologue),
                                 .first_entry = sizeof(Prologue)};
}

static bool is_taken(const char *name) {
    for (int32_t offset = sizeof(Prologue); offset < memory.prologue.used;) {
        const Entry *entry = (const Entry *)(memory.bytes + offset);
        if (same_text(entry->name, name)) {
            return true;
        }
        offset += entry->size;
    }
    return false;
}

static void *append(const char *name, PerfUnits units, PerfVariability variability, size_t length) {
    Prologue *prologue = &memory.prologue;
    size_t value_offset = align_up(sizeof(Entry) + strlen(name) + 1, sizeof(int64_t));
    size_t size = value_offset + align_up(LARGER(length, 1), sizeof(int64_t));
    if (size > PERF_MEMORY_SIZE - (size_t)prologue->used) {
        prologue->overflow += (int32_t)size;
        return allocate_zeroed(size);
    }
    Entry *entry = (Entry *)(memory.bytes + prologue->used);
    *entry = (Entry){.size = (int32_t)size,
                     .name_offset = sizeof(Entry),
                     .vector_length = (int32_t)length,
                     .type = length ? 'B' : 'J',
                     .is_supported = starts_with(name, "java."),
                     .units = units,
                     .variability = variability,
                     .value_offset = (int32_t)value_offset};
    memcpy(entry->name, name, strlen(name) + 1);
    prologue->used += (int32_t)size;
    prologue->entry_count++;
    prologue->changed_at++; /* readers only compare it */
    return (char *)entry + value_offset;
}

void *perf_memory_add(const char *name, PerfUnits units, PerfVariability variability,
                      size_t length) {
    mutex_lock(&lock);
    if (!memory.prologue.used) {
        write_prologue();
    }
    void *value = is_taken(name) ? NULL : append(name, units, variability, length);
    mutex_unlock(&lock);
    return value;
}

const void *perf_memory(void) {
    return &memory;
}

/* By whole words, so that no value is torn; and from the end, so that an entry is whole before its
   size or the prologue announces it. */
void perf_memory_copy(void *copy) {
    mutex_lock(&lock);
    for (size_t i = (size_t)memory.prologue.used / sizeof(int64_t); i--;) {
        int64_t word = __atomic_load_n(&memory.words[i], __ATOMIC_RELAXED);
        __atomic_store_n((int64_t *)copy + i, word, __ATOMIC_RELEASE);
    }
    mutex_unlock(&lock);
}
