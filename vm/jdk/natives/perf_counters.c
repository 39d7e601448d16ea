/* jdk.internal.perf.Perf. The library's counters live in plain memory, and no other process can
   attach to them. */
#include <string.h>

#include "vm/jdk/builtin.h"
#include "vm/jdk/entry.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

#define PERF(function, name) BUILTIN(function, "jdk/internal/perf/Perf", name, NULL)

enum { NAME = 1, VALUE = 4, MAXIMUM_LENGTH = 5 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Table counters; /* name -> memory */

/* A ByteBuffer over a new counter of `size` bytes that start with `content`. */
static Value create_counter(Thread *thread, const Object *name, const void *content, size_t length,
                            int32_t size) {
    uintptr_t key = (uintptr_t)string_symbol(name);
    void *memory = NULL;
    pthread_mutex_lock(&lock);
    if (!table_get(&counters, key)) {
        memory = memcpy(allocate_zeroed((size_t)size + 1), content, SMALLER(length, (size_t)size));
        table_put(&counters, key, memory);
    }
    pthread_mutex_unlock(&lock);
    if (!memory) {
        throw_new(thread, ILLEGAL_ARGUMENT, "PerfLong name already exists");
        return NO_VALUE;
    }
    return (Value){.object = direct_buffer_new(thread, memory, size)};
}

PERF(create_long, "createLong") {
    return create_counter(thread, slots[NAME].object, &slots[VALUE].j, sizeof(jlong),
                          sizeof(jlong));
}

PERF(create_byte_array, "createByteArray") {
    const Object *value = slots[VALUE].object;
    return create_counter(thread, slots[NAME].object, ELEMENTS(char, value), array_length(value),
                          LARGER(slots[MAXIMUM_LENGTH].i, 0));
}

BUILTIN(attach, "jdk/internal/perf/Perf", "attach", "(Ljava/lang/String;II)Ljava/nio/ByteBuffer;") {
    throw_new(thread, ILLEGAL_ARGUMENT, "Vitro cannot attach to performance counters");
    return NO_VALUE;
}

PERF(counter, "highResCounter") {
    return (Value){.j = (int64_t)monotonic_nanoseconds()};
}

PERF(frequency, "highResFrequency") {
    return (Value){.j = 1000 * 1000 * 1000};
}
