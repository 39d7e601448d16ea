#include "vm/outside/raw_memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "vm/outside/events.h"

/* A byte's shadow lies at the low 32 bits of its address. Addresses that share them evict each
   other, which only makes the recorder log more. A block may run on past the last of these. Pages
   cost nothing until they are written. */
#define SHADOW_SIZE (4 * GIB + RAW_LARGEST_BLOCK)

/* A read that differs brings its whole line up to date, since programs read on from where they are.
   A line never crosses a page, so all of it can be read. */
enum { LINE_SIZE = 256 };

static uint8_t *shadow;

bool raw_memory_initialize(void) {
    if (!is_deterministic()) {
        return true;
    }
    shadow = mmap(NULL, SHADOW_SIZE, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (shadow == MAP_FAILED) {
        fprintf(stderr, "Vitro: recording and replay need %zu GiB more of address space\n",
                SHADOW_SIZE / GIB);
    }
    return shadow != MAP_FAILED;
}

const void *raw_shadow(void) {
    return shadow;
}

static uint8_t *shadow_of(int64_t address) {
    return shadow + (uint32_t)address;
}

/* ---- Allocation. A replay only needs the addresses, and off the record there are none. ---- */

int64_t raw_allocate(size_t size) {
    return raw_reallocate(0, size);
}

int64_t raw_reallocate(int64_t address, size_t size) {
    return RECORDED(EVENT_VALUE,
                    is_in_replay() ? 0 : (intptr_t)realloc(raw_pointer(address), size));
}

void raw_free(int64_t address) {
    if (!is_in_replay()) {
        free(raw_pointer(address));
    }
}

/* ---- Changes ----

   An event names the first byte whose reading showed the change. So the replay finds it however
   its tier divides the reading into accesses. */

static int64_t last_noticed;

/* Takes `size` new bytes for the shadow at `place`, which is that of `start`. */
static void record_change(int64_t noticed, int64_t start, uint8_t *place, const uint8_t *bytes,
                          size_t size) {
    memcpy(place, bytes, size);
    record_begin(EVENT_MEMORY);
    record_signed(noticed - last_noticed);
    record_number((uint64_t)(noticed - start));
    record_bytes(place, size);
    record_end();
    last_noticed = noticed;
}

/* The change that comes next in the recording, once its first field has been looked at. */
static bool next_change_is_within(int64_t address, size_t size) {
    uint64_t step;
    Fields fields = replay_peek()->fields;
    return fields_take_number(&fields, &step) &&
           (uint64_t)last_noticed + (uint64_t)zigzag_decode(step) - (uint64_t)address < size;
}

static __attribute__((noinline)) void replay_changes(int64_t address, size_t size) {
    while (replay_next_is(EVENT_MEMORY) && next_change_is_within(address, size)) {
        replay_begin(EVENT_MEMORY);
        last_noticed = (int64_t)((uint64_t)last_noticed + (uint64_t)replay_signed());
        uint8_t *noticed = shadow_of(address) + (last_noticed - address);
        uint8_t *place = noticed - replay_number_below((uint64_t)last_noticed % LINE_SIZE + 1);
        size_t count;
        const void *bytes = replay_bytes(&count);
        if (count > (size_t)(shadow + SHADOW_SIZE - place)) {
            replay_diverge("the recording has more memory than the program read");
        }
        memcpy(place, bytes, count);
        replay_end();
    }
}

static size_t first_difference(const uint8_t *one, const uint8_t *other, size_t size) {
    size_t place = 0;
    while (place < size && one[place] == other[place]) {
        place++;
    }
    return place;
}

/* The rest of a line may belong to another allocation. */
__attribute__((no_sanitize("address"))) static void copy_line(uint64_t *line, int64_t start) {
    const volatile uint64_t *words = raw_pointer(start);
    for (size_t i = 0; i < LINE_SIZE / sizeof *words; i++) {
        line[i] = words[i];
    }
}

/* Java has read `seen` at an address whose shadow, at `place`, says otherwise. All is in a line. */
static void record_line(int64_t address, uint8_t *place, const uint8_t *seen, size_t size) {
    size_t offset = (size_t)address % LINE_SIZE;
    int64_t start = address - (int64_t)offset;
    uint64_t words[LINE_SIZE / sizeof(uint64_t)];
    uint8_t *line = (uint8_t *)words;
    uint8_t *old = place - offset;
    copy_line(words, start);
    memcpy(line + offset, seen, size);
    size_t first = first_difference(line, old, LINE_SIZE);
    size_t end = LINE_SIZE;
    while (line[end - 1] == old[end - 1]) {
        end--;
    }
    record_change(address + (int64_t)first_difference(seen, place, size), start + (int64_t)first,
                  old + first, line + first, end - first);
}

static __attribute__((noinline)) void record_value_seen(int64_t address, size_t size,
                                                        uint64_t value) {
    for (size_t done = 0, count; done < size; done += count) {
        count = SMALLER(size - done, LINE_SIZE - ((size_t)address + done) % LINE_SIZE);
        const uint8_t *seen = (const uint8_t *)&value + done;
        if (memcmp(seen, shadow_of(address) + done, count) != 0) {
            record_line(address + (int64_t)done, shadow_of(address) + done, seen, count);
        }
    }
}

/* A block is logged in runs of the pieces that differ. */
static void record_block_seen(int64_t address, size_t size) {
    const uint8_t *real = raw_pointer(address);
    uint8_t *place = shadow_of(address);
    size_t start = 0;
    for (size_t end = 0; start < size; end += LINE_SIZE) {
        end = SMALLER(end, size);
        if (end < size && memcmp(real + end, place + end, SMALLER(size - end, LINE_SIZE)) != 0) {
            continue;
        }
        if (end > start) {
            int64_t first = address + (int64_t)start;
            record_change(first, first, place + start, real + start, end - start);
        }
        start = end + LINE_SIZE;
    }
}

/* ---- Values ---- */

/* Each is one access, and so atomic where it is aligned. */
static inline uint64_t load(const void *place, size_t size) {
    uint64_t value = 0;
    switch (size) {
    case sizeof(uint8_t):
        return *(const uint8_t *)place;
    case sizeof(uint16_t):
        memcpy(&value, place, sizeof(uint16_t));
        return value;
    case sizeof(uint32_t):
        memcpy(&value, place, sizeof(uint32_t));
        return value;
    default:
        memcpy(&value, place, sizeof value);
        return value;
    }
}

static inline void store(void *place, size_t size, uint64_t value) {
    switch (size) {
    case sizeof(uint8_t):
        memcpy(place, &value, sizeof(uint8_t));
        break;
    case sizeof(uint16_t):
        memcpy(place, &value, sizeof(uint16_t));
        break;
    case sizeof(uint32_t):
        memcpy(place, &value, sizeof(uint32_t));
        break;
    default:
        memcpy(place, &value, sizeof value);
    }
}

static inline uint64_t note_seen(int64_t address, size_t size, uint64_t value) {
    if (UNLIKELY(value != load(shadow_of(address), size))) {
        record_value_seen(address, size, value);
    }
    return value;
}

uint64_t raw_load(int64_t address, size_t size) {
    if (run_mode == RUN_RECORDING) {
        return note_seen(address, size, load(raw_pointer(address), size));
    }
    if (run_mode == RUN_REPLAYING && replay_peek()->kind == EVENT_MEMORY) {
        replay_changes(address, size);
    }
    return load(shadow_of(address), size);
}

void raw_store(int64_t address, size_t size, uint64_t value) {
    if (run_mode == RUN_RECORDING) {
        store(raw_pointer(address), size, value);
    }
    store(shadow_of(address), size, value);
}

static uint64_t compare_exchange(void *place, size_t size, uint64_t value, uint64_t expected) {
    return size == sizeof(uint32_t)
               ? __sync_val_compare_and_swap((uint32_t *)place, (uint32_t)expected, (uint32_t)value)
               : __sync_val_compare_and_swap((uint64_t *)place, expected, value);
}

uint64_t raw_compare_exchange(int64_t address, size_t size, uint64_t value, uint64_t expected) {
    uint64_t found = is_recording()
                         ? note_seen(address, size,
                                     compare_exchange(raw_pointer(address), size, value, expected))
                         : raw_load(address, size);
    if (found == load(&expected, size)) {
        store(shadow_of(address), size, value);
    }
    return found;
}

/* Only the attempt that succeeds is a read, since a replay makes no other. */
static uint64_t update(int64_t address, size_t size, uint64_t value, bool adds) {
    uint64_t found;
    if (is_recording()) {
        void *place = raw_pointer(address);
        do {
            found = load(place, size);
        } while (compare_exchange(place, size, adds ? found + value : value, found) != found);
        note_seen(address, size, found);
    } else {
        found = raw_load(address, size);
    }
    store(shadow_of(address), size, adds ? found + value : value);
    return found;
}

uint64_t raw_exchange(int64_t address, size_t size, uint64_t value) {
    return update(address, size, value, false);
}

uint64_t raw_fetch_add(int64_t address, size_t size, uint64_t value) {
    return update(address, size, value, true);
}

/* ---- Blocks ---- */

const void *raw_read(int64_t address, size_t size) {
    if (!is_deterministic()) {
        return raw_pointer(address);
    }
    INVARIANT(size <= RAW_LARGEST_BLOCK);
    if (is_recording()) {
        record_block_seen(address, size);
    } else if (is_replaying()) {
        replay_changes(address, size);
    }
    return shadow_of(address);
}

void raw_write(int64_t address, const void *bytes, size_t size) {
    if (!is_in_replay()) {
        memcpy(raw_pointer(address), bytes, size);
    }
    if (is_deterministic()) {
        INVARIANT(size <= RAW_LARGEST_BLOCK);
        memcpy(shadow_of(address), bytes, size);
    }
}

/* Every direct buffer starts by being cleared, which need not make its shadow's pages real. */
static void fill_shadow(int64_t address, uint8_t byte, size_t size) {
    enum { PIECE_SIZE = 4 * KIB };
    for (size_t done = 0, count; done < size; done += count) {
        count = SMALLER(size - done, (size_t)PIECE_SIZE);
        uint8_t *place = shadow_of(address + (int64_t)done);
        if (*place != byte || memcmp(place, place + 1, count - 1) != 0) {
            memset(place, byte, count);
        }
    }
}

void raw_fill(int64_t address, uint8_t byte, size_t size) {
    if (!is_in_replay()) {
        memset(raw_pointer(address), byte, size);
    }
    if (is_deterministic()) {
        fill_shadow(address, byte, size);
    }
}
