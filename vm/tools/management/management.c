/* The table itself, and the VM's general figures and switches. */
#include "vm/tools/management/management.h"

#include <unistd.h>

#include "vm/debug/operations.h"
#include "vm/heap/spaces.h"
#include "vm/host/machine.h"
#include "vm/link/unload.h"
#include "vm/options/log.h"
#include "vm/outside/outside.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/threads/counters.h"

enum { INTERFACE_OF_17 = 0x20030000, INTERFACE_OF_21 = 0x20040000, SLOT_COUNT = 41 };

jint management_version(UNUSED JNIEnv *env) {
    return jdk_release < 21 ? INTERFACE_OF_17 : INTERFACE_OF_21;
}

/* JDK 21 moved one function to slot 9, and so all from there on up by one. */
static unsigned running_slot(unsigned slot_in_17) {
    enum { MOVED_FROM = 32, MOVED_TO = 9 };
    if (jdk_release < 21 || slot_in_17 < MOVED_TO) {
        return slot_in_17;
    }
    return slot_in_17 == MOVED_FROM ? MOVED_TO : slot_in_17 + 1;
}

JNIEXPORT const void *JVM_GetManagement(jint version) {
    static const void *table[SLOT_COUNT];
#define X(slot, result, name, ...) table[running_slot(slot)] = management_##name;
    MANAGEMENT_FUNCTIONS(X)
#undef X
    return version == management_version(NULL) ? table : NULL;
}

jint management_support(UNUSED JNIEnv *env, uint32_t *bits) {
    enum {
        THRESHOLDS = 1 << 0,
        COMPILATION_TIME = 1 << 1,
        CONTENTION = 1 << 2,
        OWN_CPU_TIME = 1 << 3,
        OTHERS_CPU_TIME = 1 << 4,
        MONITORS = 1 << 5,
        SYNCHRONIZERS = 1 << 6,
        THREAD_ALLOCATION = 1 << 7,
        DIAGNOSTIC_COMMANDS = 1 << 8,
    };
    *bits = THRESHOLDS | COMPILATION_TIME | CONTENTION | OWN_CPU_TIME | OTHERS_CPU_TIME | MONITORS |
            SYNCHRONIZERS | THREAD_ALLOCATION | DIAGNOSTIC_COMMANDS;
    return 0;
}

/* ---- Numbers and switches ---- */

enum Attribute {
    CLASSES_LOADED = 1,
    CLASSES_UNLOADED,
    THREADS_STARTED,
    THREADS_LIVE,
    THREADS_PEAK,
    THREADS_DAEMON,
    START_TIME,
    COMPILATION_TIME,
    COLLECTION_TIME,
    COLLECTION_COUNT,
    UPTIME,
    VERBOSE_GC = 21,
    VERBOSE_CLASS,
    MEASURES_CONTENTION,
    MEASURES_CPU_TIME,
    MEASURES_ALLOCATION,
    FLAG_COUNT = 104,
    INTERNAL_THREADS = 109,
    PROCESS_ID = 201,
    PHYSICAL_MEMORY,
    EXTRA_GC_ATTRIBUTES = 401,
    RESET_PEAK_THREADS = 801,
    RESET_CONTENTION = 802,
    RESET_PEAK_USAGE = 805,
};

static jlong count_loaded_classes(void) {
    AUTO_RELEASE Arena arena = {0};
    ClassList classes = loaders_list_classes(&arena);
    jlong count = (jlong)unloaded_class_count;
    VECTOR_EACH (class, &classes) {
        count += !class_is_array(*class) && !class_is_primitive(*class);
    }
    return count;
}

static jlong uptime(void) {
    return (jlong)((monotonic_nanoseconds() - vm_start_time) / MILLISECOND);
}

jlong management_number(JNIEnv *env, jobject bean, jint attribute) {
    ENTER_VM(env);
    switch (attribute) {
    case CLASSES_LOADED:
        return count_loaded_classes();
    case CLASSES_UNLOADED:
        return (jlong)unloaded_class_count;
    case THREADS_STARTED:
        return (jlong)counters.threads_started;
    case THREADS_LIVE:
    case THREADS_DAEMON:
        return threads_count_live(attribute == THREADS_DAEMON);
    case THREADS_PEAK:
        return (jlong)counters.threads_peak;
    case START_TIME:
        return outside_milliseconds() - uptime();
    case COMPILATION_TIME:
        return (jlong)(counters.compile_nanoseconds / MILLISECOND);
    case COLLECTION_TIME:
        return collector_milliseconds(bean);
    case COLLECTION_COUNT:
        return collector_count(bean);
    case UPTIME:
        return uptime();
    case FLAG_COUNT:
        return flag_count();
    case PROCESS_ID:
        return getpid();
    case PHYSICAL_MEMORY:
        return (jlong)machine_memory();
    case INTERNAL_THREADS:
        return 0;
    case EXTRA_GC_ATTRIBUTES:
        return 1;
    default:
        return NOT_MEASURED;
    }
}

/* Times and allocation cost nothing to measure; the library itself obeys these two switches. */
static bool *find_switch(jint attribute) {
    static bool measures_cpu_time = true;
    static bool measures_allocation = true;
    return attribute == VERBOSE_GC            ? &gc_log.enabled
           : attribute == VERBOSE_CLASS       ? &class_log.enabled
           : attribute == MEASURES_CONTENTION ? &counters.times_contention
           : attribute == MEASURES_CPU_TIME   ? &measures_cpu_time
           : attribute == MEASURES_ALLOCATION ? &measures_allocation
                                              : NULL;
}

jboolean management_switch(UNUSED JNIEnv *env, jint attribute) {
    const bool *state = find_switch(attribute);
    return state && *state;
}

jboolean management_set_switch(JNIEnv *env, jint attribute, jboolean value) {
    bool before = management_switch(env, attribute);
    bool *state = find_switch(attribute);
    if (state) {
        *state = value;
    }
    return before;
}

jboolean management_reset(JNIEnv *env, jvalue subject, jint statistic) {
    ENTER_VM(env);
    switch (statistic) {
    case RESET_PEAK_THREADS:
        counters.threads_peak = (size_t)threads_count_live(false);
        return true;
    case RESET_CONTENTION:
        threads_reset_contention(subject.j);
        return true;
    case RESET_PEAK_USAGE:
        pool_reset_peak(subject.l);
        return true;
    default:
        return false;
    }
}

/* Gives the reason if it fails. */
static bool export_heap(JNIEnv *env, jstring path, bool live_only, Buffer *reason) {
    ENTER_VM(env);
    if (live_only) {
        heap_collect(thread, COLLECT_FULL, "Heap Dump Initiated GC");
    }
    AUTO_BUFFER Buffer name = {0};
    string_append(&name, jni_object(path), UTF8_STANDARD);
    AUTO_RELEASE Arena arena = {0};
    TargetCall call = {.arena = &arena};
    bool is_done =
        live_heap_export(&call, buffer_text(&name), live_only, &(TargetTally){0}) == JDWP_OK;
    *reason = call.detail;
    return is_done;
}

/* HotSpotDiagnosticMXBean.dumpHeap. */
jint management_dump_heap(JNIEnv *env, jstring path, jboolean live) {
    AUTO_BUFFER Buffer reason = {0};
    if (!path) {
        jni_throw(env, "java/lang/NullPointerException", "Output file name cannot be null.");
    } else if (!export_heap(env, path, live, &reason)) {
        jni_throw(env, "java/io/IOException", "%s", buffer_text(&reason));
    }
    return (*env)->ExceptionCheck(env) ? -1 : 0;
}
