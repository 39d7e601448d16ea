/* The natives of Object. */

#include "vm/core/names.h"
#include "vm/heap/heap.h"
#include "vm/interp/hooks.h"
#include "vm/jdk/builtin.h"
#include "vm/jdk/native.h"
#include "vm/library/known.h"
#include "vm/link/access.h"
#include "vm/link/link.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/threads/monitor.h"

void object_register_finalizer(Thread *thread, Handle object) {
    call_library(thread, UPCALL_REGISTER_FINALIZER, object);
}

BUILTIN(get_class) {
    return (Value){.object = class_mirror(object_class(slots[0].object))};
}

static int32_t identity_hash(Thread *thread, Object *object) {
    return object ? object_identity_hash(thread, object) : 0;
}

BUILTIN(hash_code) {
    return (Value){.i = identity_hash(thread, slots[0].object)};
}

JNIEXPORT jint JVM_IHashCode(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return identity_hash(thread, jni_object(object));
}

BUILTIN(clone_object) {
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

BUILTIN(wait_on) {
    monitor_wait(thread, &slots[0].object, slots[1].j);
    return NO_VALUE;
}

BUILTIN(notify_one) {
    monitor_notify(thread, slots[0].object, false);
    return NO_VALUE;
}

BUILTIN(notify_all) {
    monitor_notify(thread, slots[0].object, true);
    return NO_VALUE;
}
