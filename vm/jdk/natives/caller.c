/* Who is calling: the questions that access checks and the security manager ask of the stack. */
#include "vm/jdk/builtin.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflection.h"
#include "vm/link/access.h"
#include "vm/link/link.h"
#include "vm/runtime/exception.h"
#include "vm/threads/walker.h"

static bool is_accessor(const Method *method, Class *accessor_class) {
    return accessor_class && class_is_subtype(method->holder, accessor_class);
}

/* The top frame is getCallerClass itself. NULL when native code made the call. */
static Class *caller_class(Thread *thread) {
    FrameCursor frame;
    if (!frame_first(&frame, thread) || !frame_next(&frame)) {
        return NULL;
    }
    if (!(frame.method->traits & TRAIT_CALLER_SENSITIVE)) {
        throw_new(thread, INTERNAL_ERROR, "CallerSensitive annotation expected at frame 1");
        return NULL;
    }
    while (frame_next(&frame)) {
        if (!method_is_go_between(frame.method)) {
            return frame.method->holder;
        }
    }
    return NULL;
}

JNIEXPORT jclass JVM_GetCallerClass(JNIEnv *env) {
    ENTER_VM(env);
    return class_result(thread, caller_class(thread));
}

BUILTIN(get_caller_class) {
    return (Value){.object = mirror_or_null(caller_class(thread))};
}

JNIEXPORT jobjectArray JVM_GetClassContext(JNIEnv *env) {
    ENTER_VM(env);
    AUTO_RELEASE Arena arena = {0};
    ClassList classes = {0};
    EACH_FRAME (frame, thread) {
        if (!(frame.method->access & ACC_NATIVE) && !method_is_go_between(frame.method)) {
            VECTOR_PUSH_IN(&arena, &classes, frame.method->holder);
        }
    }
    return jni_local(thread, class_array(thread, classes));
}

/* The loader through which deserialisation resolves classes. */
JNIEXPORT jobject JVM_LatestUserDefinedLoader(JNIEnv *env) {
    ENTER_VM(env);
    EACH_FRAME (frame, thread) {
        const Method *method = frame.method;
        if (!loader_is_privileged(method->holder->loader) && !method_is_go_between(method) &&
            !is_accessor(method, known.ConstructorAccessorImpl)) {
            return jni_local(thread, *method->holder->loader->object);
        }
    }
    return NULL;
}

/* ---- Access control contexts ---- */

/* The protection domains on the stack, down to the innermost doPrivileged. */
typedef struct StackDomains {
    ClassList classes; /* one that stands for each domain */
    bool privileged;
    Handle context; /* what doPrivileged was given */
} StackDomains;

static Object *domain_of(const Class *class) {
    return object_get(class_mirror(class), offsets.Class_protectionDomain);
}

static StackDomains find_domains(Thread *thread, Arena *arena) {
    enum { CONTEXT_SLOT = 1, CALLER_SLOT = 2 };
    StackDomains found = {0};
    const Object *previous = NULL;
    FrameCursor frame;
    for (bool more = frame_first(&frame, thread); more && !found.privileged;
         more = frame_next(&frame)) {
        Class *class = frame.method->holder;
        if (class == known.AccessController && frame.method->name == SYMBOL("executePrivileged")) {
            const Object *caller = frame_slot(&frame, CALLER_SLOT).value.object;
            class = caller ? mirror_class(caller) : class;
            found.context = handle_new(thread, frame_slot(&frame, CONTEXT_SLOT).value.object);
            found.privileged = true;
        }
        if (domain_of(class) && domain_of(class) != previous) {
            previous = domain_of(class);
            VECTOR_PUSH_IN(arena, &found.classes, class);
        }
    }
    return found;
}

static Object *domain_array(Thread *thread, ClassList classes) {
    if (!classes.count) {
        return NULL;
    }
    Object *array = handle_get(new_array(thread, known.ProtectionDomain, classes.count));
    for (size_t i = 0; array && i < classes.count; i++) {
        array_set(array, (int32_t)i, domain_of(classes.items[i]));
    }
    return array;
}

/* Null means that only privileged system code is calling. */
JNIEXPORT jobject JVM_GetStackAccessControlContext(JNIEnv *env, UNUSED jclass self) {
    ENTER_VM(env);
    AUTO_RELEASE Arena arena = {0};
    StackDomains domains = find_domains(thread, &arena);
    if (!domains.classes.count && domains.privileged && !domains.context) {
        return NULL;
    }
    Handle result = new_instance(thread, KNOWN(thread, AccessControlContext));
    if (!result || !put_field(thread, result, offsets.AccessControlContext_context,
                              domain_array(thread, domains.classes))) {
        return NULL;
    }
    object_set(*result, offsets.AccessControlContext_privilegedContext,
               handle_get(domains.context));
    FIELD(bool, *result, offsets.AccessControlContext_isPrivileged) = domains.privileged;
    FIELD(bool, *result, offsets.AccessControlContext_isAuthorized) = true;
    return (jobject)result;
}

JNIEXPORT jobject JVM_GetInheritedAccessControlContext(JNIEnv *env, UNUSED jclass self) {
    ENTER_VM(env);
    return jni_local(thread,
                     object_get(thread->object, offsets.Thread_inheritedAccessControlContext));
}

/* Every slot can be read in every tier. */
BUILTIN(keep_for_stack_walk) {
    return NO_VALUE;
}

JNIEXPORT void JVM_EnsureMaterializedForStackWalk_func(UNUSED JNIEnv *env, UNUSED jobject class,
                                                       UNUSED jobject value) {
}
