/* The natives of Object and System. */
#include "vm/jdk/object.h"

#include <dlfcn.h>
#include <time.h>

#include "vm/heap/heap.h"
#include "vm/jdk/boot.h"
#include "vm/jdk/builtin.h"
#include "vm/jdk/known.h"
#include "vm/jdk/native.h"
#include "vm/link/link.h"
#include "vm/link/names.h"
#include "vm/runtime/arrays.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/options.h"
#include "vm/runtime/strings.h"

#define OBJECT "java/lang/Object"
#define SYSTEM "java/lang/System"

void object_register_finalizer(Thread *thread, Handle object) {
    call_static(thread, known.Finalizer, "register", "(Ljava/lang/Object;)V", object);
}

BUILTIN(get_class, OBJECT, "getClass", NULL) {
    return (Value){.object = class_mirror(object_class(slots[0].object))};
}

static int32_t identity_hash(Thread *thread, Object *object) {
    return object ? object_identity_hash(thread, object) : 0;
}

BUILTIN(hash_code, OBJECT, "hashCode", NULL) {
    return (Value){.i = identity_hash(thread, slots[0].object)};
}
BUILTIN_ALIAS(system_hash_code, hash_code, SYSTEM, "identityHashCode", NULL);

JNIEXPORT jint JVM_IHashCode(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return identity_hash(thread, jni_object(object));
}

bool class_allows_cloning(Class *class) {
    return class_is_subtype(class, known.Cloneable) && class->shape != SHAPE_REFERENCE;
}

BUILTIN(clone_object, OBJECT, "clone", NULL) {
    Class *class = object_class(slots[0].object);
    if (!class_allows_cloning(class)) {
        AUTO_RELEASE Arena arena = {0};
        throw_new(thread, "java/lang/CloneNotSupportedException", "%s", class_name(&arena, class));
        return NO_VALUE;
    }
    Handle copy = handle_new(thread, heap_clone(thread, &slots[0].object));
    if (copy && class->finalizable) {
        object_register_finalizer(thread, copy);
    }
    return (Value){.object = handle_get(copy)};
}

BUILTIN(wait_on, OBJECT, "wait", "(J)V") {
    monitor_wait(thread, &slots[0].object, slots[1].j);
    return NO_VALUE;
}

BUILTIN(notify_one, OBJECT, "notify", NULL) {
    monitor_notify(thread, slots[0].object, false);
    return NO_VALUE;
}

BUILTIN(notify_all, OBJECT, "notifyAll", NULL) {
    monitor_notify(thread, slots[0].object, true);
    return NO_VALUE;
}

BUILTIN(copy_array, SYSTEM, "arraycopy", NULL) {
    array_copy(thread, slots[0].object, slots[1].i, slots[2].object, slots[3].i, slots[4].i);
    return NO_VALUE;
}

JNIEXPORT void JVM_ArrayCopy(JNIEnv *env, UNUSED jclass system, jobject source, jint source_start,
                             jobject target, jint target_start, jint count) {
    ENTER_VM(env);
    array_copy(thread, jni_object(source), source_start, jni_object(target), target_start, count);
}

static struct timespec time_of_day(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now;
}

JNIEXPORT jlong JVM_CurrentTimeMillis(UNUSED JNIEnv *env, UNUSED jclass system) {
    struct timespec now = time_of_day();
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

BUILTIN(current_time, SYSTEM, "currentTimeMillis", NULL) {
    return (Value){.j = JVM_CurrentTimeMillis(NULL, NULL)};
}

JNIEXPORT jlong JVM_NanoTime(UNUSED JNIEnv *env, UNUSED jclass system) {
    return (jlong)monotonic_nanoseconds();
}

BUILTIN(nano_time, SYSTEM, "nanoTime", NULL) {
    return (Value){.j = JVM_NanoTime(NULL, NULL)};
}

/* Nanoseconds since `epoch_seconds`, or -1 when that is 2^32 seconds away or more. */
JNIEXPORT jlong JVM_GetNanoTimeAdjustment(UNUSED JNIEnv *env, UNUSED jclass vm,
                                          jlong epoch_seconds) {
    struct timespec now = time_of_day();
    int64_t seconds = now.tv_sec - epoch_seconds;
    return seconds > UINT32_MAX || seconds < -(int64_t)UINT32_MAX
               ? -1
               : seconds * 1000000000 + now.tv_nsec;
}

/* The command line is in the locale's encoding, which only libjava knows. */
static jstring platform_string(JNIEnv *env, const char *text) {
    jstring (*convert)(JNIEnv *, const char *) =
        dlsym(dlopen("libjava.so", RTLD_LAZY | RTLD_NOLOAD), "JNU_NewStringPlatform");
    return convert(env, text);
}

JNIEXPORT jobjectArray JVM_GetProperties(JNIEnv *env) {
    jsize count = (jsize)options.properties.count;
    jobjectArray pairs =
        (*env)->NewObjectArray(env, 2 * count + 2, (jclass)known.String->mirror, NULL);
    for (jsize i = 0; pairs && i < count; i++) {
        (*env)->SetObjectArrayElement(env, pairs, 2 * i,
                                      platform_string(env, options.properties.items[i].key));
        (*env)->SetObjectArrayElement(env, pairs, 2 * i + 1,
                                      platform_string(env, options.properties.items[i].value));
    }
    return pairs;
}

JNIEXPORT void JVM_BeforeHalt(void) {
}

JNIEXPORT void JVM_Halt(jint status) {
    vm_exit(gate_open(current_thread), status);
}
