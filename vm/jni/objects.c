/* JNI's functions on any object, its monitor, and direct buffers. */
#include "vm/continuations/hooks.h"
#include "vm/heap/heap.h"
#include "vm/jdk/entry.h"
#include "vm/jni/script.h"
#include "vm/library/fields.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/runtime/exception.h"
#include "vm/threads/monitor.h"

static jobject allocate_object(JNIEnv *env, jclass class) {
    ENTER_JNI(env);
    SCRIPT(thread, allocate_object, class);
    return LOCAL(instantiate_bare(thread, jni_class(class)));
}

static jclass class_of(JNIEnv *env, jobject object) {
    ENTER_JNI(env);
    SCRIPT(thread, class_of, object);
    return LOCAL(class_mirror(object_class(jni_object(object))));
}

static jboolean is_instance(JNIEnv *env, jobject reference, jclass class) {
    ENTER_VM(env);
    Object *object = jni_object(reference);
    return !object || object_is_instance(object, jni_class(class));
}

static jint enter_monitor(JNIEnv *env, jobject object) {
    ENTER_JNI(env);
    SCRIPT(thread, enter_monitor, object);
    if (!jni_object(object)) {
        throw_null_pointer(thread);
        return JNI_ERR;
    }
    Handle root = heap_new_global(jni_object(object));
    monitor_enter(thread, root);
    VECTOR_PUSH(&jni_thread(thread)->monitors, root);
    return JNI_OK;
}

static jint exit_monitor(JNIEnv *env, jobject reference) {
    ENTER_JNI(env);
    SCRIPT(thread, exit_monitor, reference);
    Object *object = jni_object(reference);
    if (!object) {
        throw_null_pointer(thread);
        return JNI_ERR;
    }
    if (!monitor_exit(thread, object)) {
        throw_new(thread, "java/lang/IllegalMonitorStateException", "current thread is not owner");
        return JNI_ERR;
    }
    JniThread *state = jni_thread(thread);
    for (size_t i = state->monitors.count; i-- > 0;) {
        if (*state->monitors.items[i] == object) {
            heap_delete_root(state->monitors.items[i]);
            VECTOR_SWAP_REMOVE(&state->monitors, i);
            break;
        }
    }
    return JNI_OK;
}

bool jni_holds_monitors(const Thread *thread) {
    const JniThread *state = thread->jni;
    return state && state->monitors.count;
}

void native_release_thread(Thread *thread) {
    JniThread *state = thread->jni;
    if (!state) {
        return;
    }
    script_close_outermost(thread);
    VECTOR_EACH (root, &state->monitors) {
        monitor_exit(thread, **root);
        heap_delete_root(*root);
    }
    VECTOR_FREE(&state->monitors);
    VECTOR_FREE(&state->deleted);
    VECTOR_FREE(&state->pushed);
    free(state);
    thread->jni = NULL;
}

static jobject new_direct_buffer(JNIEnv *env, void *address, jlong capacity) {
    ENTER_JNI(env);
    SCRIPT(thread, new_direct_buffer, (int64_t)address, capacity);
    return LOCAL(direct_buffer_new(thread, address, (int32_t)capacity));
}

static bool is_direct_buffer(const Object *object) {
    return known.DirectBuffer && object_is_instance(object, known.DirectBuffer);
}

static void *direct_buffer_address(JNIEnv *env, jobject reference) {
    ENTER_VM(env);
    const Object *buffer = jni_object(reference);
    return is_direct_buffer(buffer) ? direct_buffer_memory(buffer) : NULL;
}

static jlong direct_buffer_capacity(JNIEnv *env, jobject reference) {
    ENTER_VM(env);
    const Object *buffer = jni_object(reference);
    return is_direct_buffer(buffer) ? direct_buffer_length(buffer) : -1;
}

/* ---- In a replay ---- */

PERFORM(allocate_object) {
    return RESULT_OF(allocate_object(env, ARGUMENT(0)));
}

PERFORM(class_of) {
    return RESULT_OF(class_of(env, ARGUMENT(0)));
}

PERFORM(enter_monitor) {
    enter_monitor(env, ARGUMENT(0));
    return (Value){0};
}

PERFORM(exit_monitor) {
    exit_monitor(env, ARGUMENT(0));
    return (Value){0};
}

PERFORM(new_direct_buffer) {
    return RESULT_OF(new_direct_buffer(env, ARGUMENT(0), arguments[1].j));
}

/* ---- The table ---- */

void jni_add_objects(JniTable *table) {
    table->AllocObject = allocate_object;
    table->GetObjectClass = class_of;
    table->IsInstanceOf = is_instance;
    table->MonitorEnter = enter_monitor;
    table->MonitorExit = exit_monitor;
    table->NewDirectByteBuffer = new_direct_buffer;
    table->GetDirectBufferAddress = direct_buffer_address;
    table->GetDirectBufferCapacity = direct_buffer_capacity;
}
