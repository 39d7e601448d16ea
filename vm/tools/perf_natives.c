/* jdk.internal.perf.Perf: the library's own counters, and its way to those of any VM. */
#include <sys/mman.h>
#include <unistd.h>

#include "vm/jdk/builtin.h"
#include "vm/jdk/entry.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/tools/perf_data.h"
#include "vm/tools/perf_file.h"
#include "vm/tools/perf_memory.h"

enum { NAME = 1, VARIABILITY, UNITS, VALUE, MAXIMUM_LENGTH };

/* NULL with an exception pending. */
static void *add_counter(Thread *thread, const Value *slots, size_t length) {
    AUTO_FREE char *name = string_text(slots[NAME].object);
    int32_t units = slots[UNITS].i;
    int32_t variability = slots[VARIABILITY].i;
    if (!name) {
        throw_null_pointer(thread);
        return NULL;
    }
    if (units < PERF_NUMBER || units > PERF_HERTZ || variability < PERF_CONSTANT ||
        variability > PERF_VARIABLE || (length && units != PERF_STRING)) {
        throw_new(thread, ILLEGAL_ARGUMENT, "Bad units or variability for the counter %s", name);
        return NULL;
    }
    void *memory = perf_memory_add(name, units, variability, length);
    if (!memory) {
        throw_new(thread, ILLEGAL_ARGUMENT, "PerfLong name already exists");
    }
    return memory;
}

BUILTIN(perf_create_long) {
    int64_t *memory = add_counter(thread, slots, 0);
    if (!memory) {
        return NO_VALUE;
    }
    *memory = slots[VALUE].j;
    return (Value){.object = direct_buffer_new(thread, memory, sizeof *memory)};
}

BUILTIN(perf_create_byte_array) {
    int32_t size = LARGER(slots[MAXIMUM_LENGTH].i, 0);
    const Object *value = slots[VALUE].object;
    if (!value) {
        throw_null_pointer(thread);
        return NO_VALUE;
    }
    char *memory = add_counter(thread, slots, (size_t)size + 1);
    if (!memory) {
        return NO_VALUE;
    }
    memcpy(memory, ELEMENTS(char, value), (size_t)SMALLER(array_length(value), size));
    return (Value){.object = direct_buffer_new(thread, memory, size)};
}

BUILTIN(perf_attach) {
    pid_t process = slots[jdk_release < 21 ? 2 : 1].i; /* JDK 17 first passes a user's name */
    size_t size = PERF_MEMORY_SIZE;
    thread_leave(thread, THREAD_BLOCKED);
    bool is_own = !process || process == getpid();
    if (is_own) {
        perf_data_refresh();
    }
    const void *memory = is_own ? perf_memory() : perf_file_map(process, &size);
    thread_enter(thread);
    if (!memory) {
        throw_new(thread, ILLEGAL_ARGUMENT, "Process %d has no performance data", process);
        return NO_VALUE;
    }
    return (Value){.object = direct_buffer_new(thread, memory, (int32_t)size)};
}

/* The library calls it once a buffer from `attach` is unreachable. */
BUILTIN(perf_detach) {
    Handle buffer = &slots[1].object;
    void *memory = (void *)call_virtual(thread, buffer, "address", "()J").j;
    int32_t size = call_virtual(thread, buffer, "capacity", "()I").i;
    if (!thread->exception && memory != perf_memory()) {
        munmap(memory, (size_t)size);
    }
    return NO_VALUE;
}

BUILTIN(perf_counter) {
    return (Value){.j = (int64_t)monotonic_nanoseconds()};
}

BUILTIN(perf_frequency) {
    return (Value){.j = 1000 * 1000 * 1000};
}
