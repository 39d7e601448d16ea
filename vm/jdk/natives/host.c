/* The JVM_ entries through which the JDK's native libraries reach the operating system.
   Those libraries are scripted in a recording, so these act on Java only through JNI. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "vm/host/imports.h"
#include "vm/host/machine.h"
#include "vm/jdk/entry.h"
#include "vm/jit/c_convention.h"
#include "vm/options/options.h"
#include "vm/options/run_mode.h"
#include "vm/outside/outside.h"

/* ---- Libraries ---- */

/* A recording knows where the JDK's own libraries print. */
static void *open_library(const char *path) {
    AUTO_FREE char *jdk_folder = format_string("%s/lib/", options.java_home);
    return is_recording() && !starts_with(path, jdk_folder)
               ? imports_open_library(path, script_output_replacement)
               : dlopen(path, RTLD_LAZY);
}

JNIEXPORT void *JVM_LoadLibrary(const char *path, jboolean must_throw) {
    void *library = open_library(path);
    if (!library && must_throw) {
        AUTO_FREE char *reason = strdup(dlerror());
        jni_throw(jni_env(current_thread), "java/lang/UnsatisfiedLinkError", "%s: %s", path,
                  reason);
    }
    return library;
}

JNIEXPORT void *JVM_LoadZipLibrary(void) {
    AUTO_FREE char *path = format_string("%s/lib/libzip.so", options.java_home);
    return dlopen(path, RTLD_LAZY);
}

JNIEXPORT jboolean JVM_IsStaticallyLinked(void) {
    return JNI_FALSE;
}

JNIEXPORT jboolean JVM_IsForeignLinkerSupported(void) {
    return HAS_FOREIGN_LINKER;
}

JNIEXPORT void JVM_UnloadLibrary(void *library) {
    dlclose(library);
}

JNIEXPORT void *JVM_FindLibraryEntry(void *library, const char *name) {
    void *function = dlsym(library, name);
    void *replacement = function && is_recording() ? script_output_replacement(name) : NULL;
    return replacement ? replacement : function;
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

/* ---- The machine ---- */

JNIEXPORT jint JVM_ActiveProcessorCount(void) {
    return (jint)outside_processors();
}

JNIEXPORT jboolean JVM_IsUseContainerSupport(void) {
    return options.container_support;
}

/* Whether a control group limits the process. */
JNIEXPORT jboolean JVM_IsContainerized(void) {
    return machine_is_limited();
}

JNIEXPORT jboolean JVM_SupportsCX8(void) {
    return true;
}

JNIEXPORT char *JVM_NativePath(char *path) {
    return path;
}
