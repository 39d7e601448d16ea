/* jdk.internal.reflect.ConstantPool, through which the library reads annotations. Its opaque
   field holds the class's mirror. */
#include "vm/jdk/entry.h"
#include "vm/jdk/reflection.h"
#include "vm/link/link.h"
#include "vm/link/resolve.h"
#include "vm/link/versions.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

enum {
    METHOD_TAGS = 1 << CONSTANT_METHOD | 1 << CONSTANT_INTERFACE_METHOD,
    MEMBER_TAGS = METHOD_TAGS | 1 << CONSTANT_FIELD,
};

bool pool_check_index(Thread *thread, const ConstantPool *pool, unsigned index, uint32_t tags) {
    if (!index || index >= pool->count) {
        throw_new(thread, ILLEGAL_ARGUMENT, "Constant pool index out of bounds");
    } else if (!(tags >> pool_tag(pool, index) & 1)) {
        throw_new(thread, ILLEGAL_ARGUMENT, "Wrong type at constant pool index");
    }
    return !thread->exception;
}

JNIEXPORT jobject JVM_GetClassConstantPool(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    Handle object =
        jni_class(mirror)->pool ? new_instance(thread, KNOWN(thread, ConstantPool)) : NULL;
    if (object) {
        object_set(*object, offsets.ConstantPool_constantPoolOop, jni_object(mirror));
    }
    return (jobject)object;
}

JNIEXPORT jint JVM_ConstantPoolGetSize(JNIEnv *env, UNUSED jobject self, jobject mirror) {
    ENTER_VM(env);
    return jni_class(mirror)->pool->count;
}

/* An entry point that checks `index` against `tags`, and then computes its result from `pool`. */
#define POOL_ENTRY(result_type, name, tags, result)                                   \
    JNIEXPORT result_type JVM_ConstantPoolGet##name(JNIEnv *env, UNUSED jobject self, \
                                                    jobject mirror, jint index) {     \
        ENTER_VM(env);                                                                \
        KEEP_VERSIONS;                                                                \
        ConstantPool *pool = jni_class(mirror)->pool;                                 \
        return pool_check_index(thread, pool, index, tags) ? (result_type)(result)    \
                                                           : (result_type)0;          \
    }

static Class *class_at(Thread *thread, ConstantPool *pool, unsigned index, bool load) {
    if (load || pool_resolved(pool, index)) {
        return resolve_class(thread, pool, index);
    }
    return loader_find(pool->holder->loader, pool_name(pool, index));
}

static Object *member_at(Thread *thread, ConstantPool *pool, unsigned index, bool load) {
    MemberReference member = pool_member(pool, index);
    Class *owner = class_at(thread, pool, member.owner, load);
    if (!owner) {
        return NULL;
    }
    if (pool_tag(pool, index) == CONSTANT_FIELD) {
        Field *field = class_find_field(owner, member.name, member.descriptor);
        if (field) {
            return reflect_field(thread, field);
        }
    } else {
        Method *method = class_find_method(owner, member.name, member.descriptor);
        if (method) {
            return reflect_method(thread, method);
        }
    }
    throw_new(thread, "java/lang/RuntimeException", "Unable to look up %s in target class",
              pool_tag(pool, index) == CONSTANT_FIELD ? "field" : "method");
    return NULL;
}

/* The owner's name, if the entry has one, then the name and the descriptor. */
static Handle describe_member(Thread *thread, ConstantPool *pool, unsigned index) {
    MemberReference member = pool_member(pool, index);
    const Symbol *parts[] = {member.owner ? pool_name(pool, member.owner) : NULL, member.name,
                             member.descriptor};
    size_t first = member.owner ? 0 : 1;
    Handle array = new_array(thread, known.String, COUNT_OF(parts) - first);
    for (size_t i = first; array && i < COUNT_OF(parts); i++) {
        if (!put_element(thread, array, i - first, string_from_symbol(thread, parts[i]))) {
            return NULL;
        }
    }
    return array;
}

/* clang-format off */
POOL_ENTRY(jbyte, TagAt, UINT32_MAX, pool_tag(pool, index))
POOL_ENTRY(jint, IntAt, 1 << CONSTANT_INTEGER, pool_number(pool, index).i)
POOL_ENTRY(jlong, LongAt, 1 << CONSTANT_LONG, pool_number(pool, index).j)
POOL_ENTRY(jfloat, FloatAt, 1 << CONSTANT_FLOAT, pool_number(pool, index).f)
POOL_ENTRY(jdouble, DoubleAt, 1 << CONSTANT_DOUBLE, pool_number(pool, index).d)
POOL_ENTRY(jstring, StringAt, 1 << CONSTANT_STRING,
           jni_local(thread, string_from_symbol(thread, pool_name(pool, index))))
POOL_ENTRY(jstring, UTF8At, 1 << CONSTANT_UTF8,
           jni_local(thread, string_new(thread, pool_symbol(pool, index)->text)))
POOL_ENTRY(jclass, ClassAt, 1 << CONSTANT_CLASS,
           class_result(thread, class_at(thread, pool, index, true)))
POOL_ENTRY(jclass, ClassAtIfLoaded, 1 << CONSTANT_CLASS,
           class_result(thread, class_at(thread, pool, index, false)))
POOL_ENTRY(jobject, MethodAt, METHOD_TAGS, jni_local(thread, member_at(thread, pool, index, true)))
POOL_ENTRY(jobject, MethodAtIfLoaded, METHOD_TAGS,
           jni_local(thread, member_at(thread, pool, index, false)))
POOL_ENTRY(jobject, FieldAt, 1 << CONSTANT_FIELD,
           jni_local(thread, member_at(thread, pool, index, true)))
POOL_ENTRY(jobject, FieldAtIfLoaded, 1 << CONSTANT_FIELD,
           jni_local(thread, member_at(thread, pool, index, false)))
POOL_ENTRY(jobjectArray, MemberRefInfoAt, MEMBER_TAGS, describe_member(thread, pool, index))
POOL_ENTRY(jobjectArray, NameAndTypeRefInfoAt, 1 << CONSTANT_NAME_AND_TYPE,
           describe_member(thread, pool, index))
POOL_ENTRY(jint, ClassRefIndexAt, MEMBER_TAGS, pool_member(pool, index).owner)
POOL_ENTRY(jint, NameAndTypeRefIndexAt, MEMBER_TAGS | 1 << CONSTANT_INVOKE_DYNAMIC,
           pool_operand(pool, index, 1))
/* clang-format on */
