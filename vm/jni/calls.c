/* JNI's Call<Type>Method and NewObject, each in three forms: "...", va_list and array. */
#include "vm/jni/script.h"
#include "vm/link/link.h"
#include "vm/outside/events.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"

/* Recordings hold these numbers. */
typedef enum Dispatch { CALL_VIRTUAL, CALL_EXACT, CALL_STATIC, CALL_CONSTRUCTOR } Dispatch;

static Value construct(Thread *thread, Class *class, Method *constructor, const Value *arguments) {
    Handle object =
        handle_new(thread, class_instantiate(thread, class, "java/lang/InstantiationException"));
    if (object) {
        call_method(thread, constructor, object, arguments);
    }
    return (Value){.object = thread->exception ? NULL : handle_get(object)};
}

static Value dispatch_call(Thread *thread, Dispatch how, Handle target, Method *method,
                           const Value *arguments) {
    switch (how) {
    case CALL_CONSTRUCTOR:
        return construct(thread, mirror_class(*target), method, arguments);
    case CALL_STATIC:
        return class_initialize(thread, method->holder)
                   ? call_method(thread, method, NULL, arguments)
                   : (Value){0};
    default:
        if (!handle_get(target)) {
            throw_null_pointer(thread);
            return (Value){0};
        }
        return (how == CALL_EXACT ? call_method : call_selected)(thread, method, target, arguments);
    }
}

/* `target` is the receiver or the class. A resulting reference is a handle. As on HotSpot, a call
   made while an exception is pending still runs, and leaves that exception unless it throws. */
static Value call_with_array(JNIEnv *env, Dispatch how, jobject target, jmethodID id,
                             const jvalue *arguments) {
    ENTER_JNI(env);
    Method *method = (Method *)id;
    SCRIPT(thread, call, (int64_t)how, how == CALL_STATIC ? NULL : target, method, arguments);
    Handle pending = handle_new(thread, exception_take(thread));
    Value result = dispatch_call(thread, how, (Handle)target, method, (const Value *)arguments);
    if (pending && !thread->exception) {
        thread->exception = thread->noticed_exception = *pending;
    }
    if (how == CALL_CONSTRUCTOR || method->result == TYPE_REFERENCE) {
        result.handle = (Handle)LOCAL(result.object);
    }
    return result;
}

static Value call_with_list(JNIEnv *env, Dispatch how, jobject target, jmethodID id, va_list list) {
    Value arguments[((Method *)id)->argument_slots + 1];
    call_read_arguments((Method *)id, list, arguments);
    return call_with_array(env, how, target, id, (const jvalue *)arguments);
}

/* The trailing arguments are the parameters between the environment and the method. */
#define DEFINE_FORMS(name, c_type, RESULT, member, how, ...)                                  \
    static c_type name##A(JNIEnv *env, __VA_ARGS__, jmethodID method, const jvalue *values) { \
        RESULT(c_type) call_with_array(env, how, target, method, values).member;              \
    }                                                                                         \
    static c_type name##V(JNIEnv *env, __VA_ARGS__, jmethodID method, va_list list) {         \
        RESULT(c_type) call_with_list(env, how, target, method, list).member;                 \
    }                                                                                         \
    static c_type name(JNIEnv *env, __VA_ARGS__, jmethodID method, ...) {                     \
        va_list list;                                                                         \
        va_start(list, method);                                                               \
        Value result = call_with_list(env, how, target, method, list);                        \
        va_end(list);                                                                         \
        RESULT(c_type) result.member;                                                         \
    }

#define RETURN_AS(c_type) return (c_type)
#define DISCARD(c_type) (c_type)

#define DEFINE_CALLS(Name, c_type, RESULT, member)                                                 \
    DEFINE_FORMS(Call##Name##Method, c_type, RESULT, member, CALL_VIRTUAL, jobject target)         \
    DEFINE_FORMS(CallStatic##Name##Method, c_type, RESULT, member, CALL_STATIC, jclass target)     \
    DEFINE_FORMS(CallNonvirtual##Name##Method, c_type, RESULT, member, CALL_EXACT, jobject target, \
                 UNUSED jclass class)

#define X(Name, c_type, member, type) DEFINE_CALLS(Name, c_type, RETURN_AS, member)
JNI_PRIMITIVES(X)
#undef X
DEFINE_CALLS(Object, jobject, RETURN_AS, handle)
DEFINE_CALLS(Void, void, DISCARD, j)
DEFINE_FORMS(NewObject, jobject, RETURN_AS, handle, CALL_CONSTRUCTOR, jclass target)

PERFORM(call) {
    Dispatch how = (Dispatch)arguments[0].j;
    const Method *method = ARGUMENT(2);
    jobject target = ARGUMENT(1);
    if (how > CALL_CONSTRUCTOR || (how == CALL_STATIC && !method_is_static(method))) {
        replay_diverge("the recording calls %s in a way that JNI cannot", method->name->text);
    }
    if (how == CALL_CONSTRUCTOR) {
        script_subclass_of(arguments[1], method->holder);
    } else if (target && !method_is_static(method)) {
        script_instance_of(arguments[1], method->holder);
    }
    Value result = call_with_array(env, how, target, ARGUMENT(2), (const jvalue *)&arguments[3]);
    return how == CALL_CONSTRUCTOR || method->result == TYPE_REFERENCE ? result : (Value){0};
}

#define ADD_FORMS(name) (table->name = name, table->name##V = name##V, table->name##A = name##A)

void jni_add_calls(JniTable *table) {
    ADD_FORMS(NewObject);
#define X(Name, ...)                     \
    ADD_FORMS(Call##Name##Method);       \
    ADD_FORMS(CallStatic##Name##Method); \
    ADD_FORMS(CallNonvirtual##Name##Method);
    JNI_PRIMITIVES(X)
    X(Object)
    X(Void)
#undef X
}
