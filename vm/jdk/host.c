/* The JVM_ entries through which the JDK's native libraries reach the operating system. */
#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "vm/jdk/host.h"
#include "vm/jdk/jni/table.h"
#include "vm/runtime/arrays.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/options.h"
#include "vm/runtime/strings.h"

/* ---- Libraries ---- */

JNIEXPORT void *JVM_LoadLibrary(const char *path, jboolean must_throw) {
    void *library = dlopen(path, RTLD_LAZY);
    if (!library && must_throw) {
        AUTO_FREE char *reason = strdup(dlerror());
        ENTER_JNI(current_thread);
        throw_new(thread, "java/lang/UnsatisfiedLinkError", "%s: %s", path, reason);
    }
    return library;
}

JNIEXPORT void JVM_UnloadLibrary(void *library) {
    dlclose(library);
}

JNIEXPORT void *JVM_FindLibraryEntry(void *library, const char *name) {
    return dlsym(library, name);
}

JNIEXPORT jboolean JVM_IsSupportedJNIVersion(jint version) {
    return jni_version_is_supported(version);
}

/* ---- Locks, which only native code takes ---- */

JNIEXPORT void *JVM_RawMonitorCreate(void) {
    pthread_mutex_t *mutex = allocate_zeroed(sizeof *mutex);
    pthread_mutex_init(mutex, NULL);
    return mutex;
}

JNIEXPORT void JVM_RawMonitorDestroy(void *mutex) {
    pthread_mutex_destroy(mutex);
    free(mutex);
}

JNIEXPORT jint JVM_RawMonitorEnter(void *mutex) {
    return pthread_mutex_lock(mutex);
}

JNIEXPORT void JVM_RawMonitorExit(void *mutex) {
    pthread_mutex_unlock(mutex);
}

/* ---- Printing; a cut text gives -1 ---- */

JNIEXPORT int jio_vsnprintf(char *out, size_t size, const char *format, va_list arguments) {
    if ((ptrdiff_t)size <= 0) {
        return -1;
    }
    int length = vsnprintf(out, size, format, arguments);
    return (size_t)length < size ? length : -1;
}

JNIEXPORT int jio_snprintf(char *out, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(out, size, format, arguments);
    va_end(arguments);
    return length;
}

JNIEXPORT int jio_vfprintf(FILE *file, const char *format, va_list arguments) {
    return vfprintf(file, format, arguments);
}

JNIEXPORT int jio_fprintf(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vfprintf(file, format, arguments);
    va_end(arguments);
    return length;
}

/* ---- The machine and the process ---- */

/* How many of the two numbers the file starts with. */
static int read_numbers(const char *path, long *first, long *second) {
    FILE *file = fopen(path, "re");
    if (!file) {
        return 0;
    }
    int count = fscanf(file, "%ld %ld", first, second);
    fclose(file);
    return count;
}

/* The processors' worth of time that a container's cgroup (version 2 or 1) grants; 0 for any. */
static unsigned read_processor_quota(void) {
    long quota = 0;
    long period = 0;
    long unused;
    if (read_numbers("/sys/fs/cgroup/cpu.max", &quota, &period) < 2) {
        read_numbers("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", &quota, &unused);
        read_numbers("/sys/fs/cgroup/cpu/cpu.cfs_period_us", &period, &unused);
    }
    return quota > 0 && period > 0 ? (quota + period - 1) / period : 0;
}

/* Runtime.availableProcessors: within the process's affinity and its container's quota. */
static unsigned host_processors(void) {
    static _Atomic int quota = -1;
    if (options.processors) {
        return options.processors;
    }
    if (quota < 0) {
        quota = options.container_support ? (int)read_processor_quota() : 0;
    }
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                    ? CPU_COUNT(&allowed)
                    : (int)sysconf(_SC_NPROCESSORS_ONLN);
    return quota ? SMALLER(quota, count) : count;
}

JNIEXPORT jint JVM_ActiveProcessorCount(void) {
    return (jint)host_processors();
}

JNIEXPORT jboolean JVM_IsUseContainerSupport(void) {
    return options.container_support;
}

JNIEXPORT jboolean JVM_SupportsCX8(void) {
    return true;
}

JNIEXPORT char *JVM_NativePath(char *path) {
    return path;
}

JNIEXPORT jstring JVM_GetTemporaryDirectory(JNIEnv *env) {
    ENTER_JNI(env);
    return LOCAL(string_new(thread, P_tmpdir));
}

JNIEXPORT jobjectArray JVM_GetVmArguments(JNIEnv *env) {
    ENTER_JNI(env);
    int32_t count = (int32_t)options.arguments.count;
    Handle array = handle_new(thread, array_new_of(thread, known.String, count));
    for (int32_t i = 0; array && i < count; i++) {
        Object *argument = string_new(thread, options.arguments.items[i]);
        if (!argument) {
            return NULL;
        }
        array_set(*array, i, argument);
    }
    return LOCAL(handle_get(array));
}

void host_put_property(Thread *thread, Handle properties, const char *key, const char *value) {
    Handle key_string = handle_new(thread, string_new(thread, key));
    Handle value_string = handle_new(thread, string_new(thread, value ? value : ""));
    call_virtual(thread, properties, "put",
                 "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", key_string,
                 value_string);
}

JNIEXPORT jobject JVM_InitAgentProperties(JNIEnv *env, jobject properties) {
    ENTER_JNI(env);
    AUTO_BUFFER Buffer arguments = {0};
    VECTOR_EACH (argument, &options.arguments) {
        buffer_format(&arguments, "%s%s", arguments.length ? " " : "", *argument);
    }
    host_put_property(thread, (Handle)properties, "sun.java.command",
                      options_property("sun.java.command"));
    host_put_property(thread, (Handle)properties, "sun.jvm.flags", "");
    host_put_property(thread, (Handle)properties, "sun.jvm.args", buffer_text(&arguments));
    return properties;
}
