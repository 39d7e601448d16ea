/* jdk.internal.perf.Perf: the library's own counters, and its way to those of any VM. */
#include <sys/mman.h>
#include <unistd.h>

#include "vm/jdk/builtin.h"
#include "vm/jdk/entry.h"
#include "vm/jni/script.h"
#include "vm/outside/events.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/tools/perf_data.h"
#include "vm/tools/perf_file.h"
#include "vm/tools/perf_memory.h"

enum { NAME = 1, VARIABILITY, UNITS, VALUE, MAXIMUM_LENGTH };

/* Counters lie outside the heap, and other processes see them, so a recording scripts these. Each
   gives its memory and size, or else throws through JNI. */
typedef Bytes CounterSource(JNIEnv *env, const Value *slots);

typedef struct CounterCall {
    CounterSource *source;
    const Value *slots;
} CounterCall;

static Value run_source(Thread *thread, void *context) {
    const CounterCall *call = context;
    JNIEnv *env = jni_env(thread);
    Bytes memory = call->source(env, call->slots);
    jobject buffer =
        memory.data ? (*env)->NewDirectByteBuffer(env, (void *)memory.data, memory.length) : NULL;
    gate_open(thread);
    return RESULT_OF(buffer);
}

static Value buffer_from(Thread *thread, CounterSource *source, const Value *slots) {
    return script_run(thread, thread->handle_top, "Ljava/nio/ByteBuffer;", run_source,
                      &(CounterCall){source, slots});
}

static void *add_counter(JNIEnv *env, const Value *slots, size_t length) {
    AUTO_FREE char *name = string_text(slots[NAME].object);
    int32_t units = slots[UNITS].i;
    int32_t variability = slots[VARIABILITY].i;
    if (units < PERF_NUMBER || units > PERF_HERTZ || variability < PERF_CONSTANT ||
        variability > PERF_VARIABLE || (length && units != PERF_STRING)) {
        jni_throw(env, ILLEGAL_ARGUMENT, "Bad units or variability for the counter %s", name);
        return NULL;
    }
    void *memory = perf_memory_add(name, units, variability, length);
    if (!memory) {
        jni_throw(env, ILLEGAL_ARGUMENT, "PerfLong name already exists");
    }
    return memory;
}

static Bytes create_long(JNIEnv *env, const Value *slots) {
    int64_t *memory = add_counter(env, slots, 0);
    if (memory) {
        *memory = slots[VALUE].j;
    }
    return (Bytes){(uint8_t *)memory, sizeof *memory};
}

BUILTIN(perf_create_long) {
    if (!slots[NAME].object) {
        throw_null_pointer(thread);
        return NO_VALUE;
    }
    return buffer_from(thread, create_long, slots);
}

static Bytes create_byte_array(JNIEnv *env, const Value *slots) {
    int32_t size = LARGER(slots[MAXIMUM_LENGTH].i, 0);
    uint8_t *memory = add_counter(env, slots, (size_t)size + 1);
    if (memory) {
        const Object *value = slots[VALUE].object;
        memcpy(memory, ELEMENTS(char, value), (size_t)SMALLER(array_length(value), size));
    }
    return (Bytes){memory, (uint32_t)size};
}

BUILTIN(perf_create_byte_array) {
    if (!slots[NAME].object || !slots[VALUE].object) {
        throw_null_pointer(thread);
        return NO_VALUE;
    }
    return buffer_from(thread, create_byte_array, slots);
}

static Bytes attach(JNIEnv *env, const Value *slots) {
    pid_t process = slots[jdk_release < 21 ? 2 : 1].i; /* JDK 17 first passes a user's name */
    size_t size = PERF_MEMORY_SIZE;
    thread_leave(jni_env_thread(env), THREAD_NATIVE);
    bool is_own = !process || process == getpid();
    if (is_own) {
        perf_data_refresh();
    }
    const void *memory = is_own ? perf_memory() : perf_file_map(process, &size);
    if (!memory) {
        jni_throw(env, ILLEGAL_ARGUMENT, "Process %d has no performance data", process);
    }
    return (Bytes){memory, (uint32_t)size};
}

BUILTIN(perf_attach) {
    return buffer_from(thread, attach, slots);
}

/* The library calls it once a buffer from `attach` is unreachable. */
BUILTIN(perf_detach) {
    Handle buffer = &slots[1].object;
    void *memory = (void *)call_virtual(thread, buffer, "address", "()J").j;
    int32_t size = call_virtual(thread, buffer, "capacity", "()I").i;
    if (!thread->exception && !is_in_replay() && memory != perf_memory()) {
        munmap(memory, (size_t)size);
    }
    return NO_VALUE;
}

BUILTIN(perf_counter) {
    return (Value){.j = RECORDED(EVENT_VALUE, (int64_t)monotonic_nanoseconds())};
}

BUILTIN(perf_frequency) {
    return (Value){.j = 1000 * 1000 * 1000};
}
