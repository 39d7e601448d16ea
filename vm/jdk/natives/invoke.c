/* Method.invoke and Constructor.newInstance, until the library generates an accessor. */
#include "vm/jdk/builtin.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflection.h"
#include "vm/link/link.h"
#include "vm/runtime/boxes.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"

/* A number widens to any type of a higher rank, except that nothing widens to char. */
static const uint8_t rank[TYPE_COUNT] = {
    [TYPE_BYTE] = 1, [TYPE_SHORT] = 2, [TYPE_CHAR] = 2,   [TYPE_INT] = 3,
    [TYPE_LONG] = 4, [TYPE_FLOAT] = 5, [TYPE_DOUBLE] = 6,
};

bool value_widen(Value *value, Type from, Type to) {
    if (from == to) {
        return true;
    }
    if (!rank[from] || rank[from] >= rank[to] || to == TYPE_CHAR) {
        return false;
    }
    int64_t whole = from == TYPE_LONG ? value->j : value->i;
    if (to == TYPE_LONG) {
        value->j = whole;
    } else if (to == TYPE_FLOAT) {
        value->f = (float)whole;
    } else if (to == TYPE_DOUBLE) {
        value->d = from == TYPE_FLOAT ? value->f : (double)whole;
    }
    return true;
}

static bool convert_argument(Thread *thread, Object *argument, Class *type, Value *out) {
    if (!class_is_primitive(type)) {
        out->handle = handle_new(thread, argument);
        if (!argument || object_is_instance(argument, type)) {
            return true;
        }
    } else if (!argument) {
        throw_new(thread, ILLEGAL_ARGUMENT, NULL);
        return false;
    } else {
        Type boxed = box_open(argument, out);
        if (value_widen(out, boxed, type->type)) {
            return true;
        }
    }
    throw_new(thread, ILLEGAL_ARGUMENT, "argument type mismatch");
    return false;
}

/* Collects only in order to throw. */
static bool convert_arguments(Thread *thread, const Object *types, const Object *arguments,
                              Value *out) {
    if (array_length(types) != (arguments ? array_length(arguments) : 0)) {
        throw_new(thread, ILLEGAL_ARGUMENT, "wrong number of arguments");
        return false;
    }
    for (int32_t i = 0; i < array_length(types); i++) {
        Class *type = mirror_class(array_get(types, i));
        if (!convert_argument(thread, array_get(arguments, i), type, &out[i])) {
            return false;
        }
    }
    return true;
}

static void wrap_target_exception(Thread *thread) {
    Handle cause = handle_new(thread, exception_take(thread));
    Class *wrapper = boot_class(thread, "java/lang/reflect/InvocationTargetException");
    Object *exception = call_new(thread, wrapper, "(Ljava/lang/Throwable;)V", cause);
    if (!thread->exception) {
        thread->exception = exception;
    }
}

/* The arguments take only the stack that they need, because reflection may recurse deeply. */
static Object *call_reflectively(Thread *thread, Method *method, Handle receiver,
                                 const Object *types, const Object *arguments) {
    Value values[array_length(types) + 1];
    if (!convert_arguments(thread, types, arguments, values)) {
        return NULL;
    }
    bool exact = !receiver || method_is_constructor(method);
    Value result = (exact ? call_method : call_selected)(thread, method, receiver, values);
    if (thread->exception) {
        wrap_target_exception(thread);
        return NULL;
    }
    return box_new(thread, method->result, result);
}

static Object *invoke(Thread *thread, Handle executable, Handle receiver, Handle arguments) {
    Method *method = reflected_method(*executable);
    if (!class_initialize(thread, method->holder)) {
        return NULL;
    }
    if (method_is_static(method)) {
        receiver = NULL;
    } else if (!handle_get(receiver)) {
        throw_null_pointer(thread);
        return NULL;
    } else if (!object_is_instance(*receiver, method->holder)) {
        throw_new(thread, ILLEGAL_ARGUMENT, "object is not an instance of declaring class");
        return NULL;
    }
    const Object *types = object_get(*executable, offsets.Method_parameterTypes);
    return call_reflectively(thread, method, receiver, types, handle_get(arguments));
}

static Object *construct(Thread *thread, Handle executable, Handle arguments) {
    Method *method = reflected_method(*executable);
    Handle object = handle_new(
        thread, class_instantiate(thread, method->holder, "java/lang/InstantiationException"));
    if (!object) {
        return NULL;
    }
    const Object *types = object_get(*executable, offsets.Constructor_parameterTypes);
    call_reflectively(thread, method, object, types, handle_get(arguments));
    return thread->exception ? NULL : *object;
}

JNIEXPORT jobject JVM_InvokeMethod(JNIEnv *env, jobject method, jobject receiver,
                                   jobjectArray arguments) {
    ENTER_VM(env);
    return jni_local(thread, invoke(thread, (Handle)method, (Handle)receiver, (Handle)arguments));
}

JNIEXPORT jobject JVM_NewInstanceFromConstructor(JNIEnv *env, jobject constructor,
                                                 jobjectArray arguments) {
    ENTER_VM(env);
    return jni_local(thread, construct(thread, (Handle)constructor, (Handle)arguments));
}

BUILTIN(invoke_method) {
    return (Value){.object = invoke(thread, &slots[0].object, &slots[1].object, &slots[2].object)};
}

BUILTIN(invoke_constructor) {
    return (Value){.object = construct(thread, &slots[0].object, &slots[1].object)};
}
