/* JNI's Get<Type>Field and kin. A Field knows whether it is static, so one function serves both. */
#include "vm/jni/hooks.h"
#include "vm/jni/script.h"

/* What is passed for a static field's class is never looked at. */
static jobject holder_of(jobject object, const Field *field) {
    return field_is_static(field) ? NULL : object;
}

/* Where the field's offset applies, once a watching debugger has seen the access. */
static Object *access_base(Thread *thread, jobject object, Field *field, const Value *written) {
    bool is_static = field_is_static(field);
    if (UNLIKELY(field->debug)) {
        debug_on_jni_field(thread, field, is_static ? NULL : (Handle)object, written);
    }
    return is_static ? class_mirror(field->holder) : jni_object(object);
}

static Value read_field(Thread *thread, jobject object, Field *field) {
    Value value = object_read(access_base(thread, object, field, NULL), field->offset, field->type);
    atomic_thread_fence(memory_order_acquire);
    return value;
}

/* A reference comes as a handle. */
static void write_field(JNIEnv *env, jobject object, Field *field, Value value) {
    ENTER_VM(env);
    SCRIPT(thread, set_field, holder_of(object, field), field, value);
    value = value_narrow(value, field->type);
    Object *base = access_base(thread, object, field, &value);
    if (field->type == TYPE_REFERENCE) {
        value.object = handle_get(value.handle);
    }
    atomic_thread_fence(memory_order_release);
    object_write(base, field->offset, field->type, value);
    if (field->access & ACC_VOLATILE) {
        atomic_thread_fence(memory_order_seq_cst);
    }
}

static jobject get_Object(JNIEnv *env, jobject object, jfieldID field) {
    ENTER_JNI(env);
    SCRIPT(thread, get_field, holder_of(object, (Field *)field), field);
    return LOCAL(read_field(thread, object, (Field *)field).object);
}

static void set_Object(JNIEnv *env, jobject object, jfieldID field, jobject value) {
    write_field(env, object, (Field *)field, (Value){.handle = (Handle)value});
}

#define X(Name, c_type, member, type)                                                   \
    static c_type get_##Name(JNIEnv *env, jobject object, jfieldID field) {             \
        ENTER_VM(env);                                                                  \
        return (c_type)read_field(thread, object, (Field *)field).member;               \
    }                                                                                   \
    static void set_##Name(JNIEnv *env, jobject object, jfieldID field, c_type value) { \
        write_field(env, object, (Field *)field, (Value){.member = value});             \
    }
JNI_PRIMITIVES(X)
#undef X

/* ---- In a replay ---- */

static jobject checked_holder(const Value *arguments) {
    const Field *field = ARGUMENT(1);
    return field_is_static(field) ? NULL : script_instance_of(arguments[0], field->holder);
}

PERFORM(get_field) {
    const Field *field = ARGUMENT(1);
    return RESULT_OF(field->type == TYPE_REFERENCE
                         ? get_Object(env, checked_holder(arguments), ARGUMENT(1))
                         : NULL);
}

PERFORM(set_field) {
    write_field(env, checked_holder(arguments), ARGUMENT(1), arguments[2]);
    return (Value){0};
}

/* ---- The table ---- */

void jni_add_fields(JniTable *table) {
#define X(Name, ...)                                                      \
    table->Get##Name##Field = table->GetStatic##Name##Field = get_##Name; \
    table->Set##Name##Field = table->SetStatic##Name##Field = set_##Name;
    JNI_PRIMITIVES(X)
    X(Object)
#undef X
}
