/* How classes relate in the source: inner and enclosing classes, nests and sealed hierarchies. */
#include "vm/classfile/attributes.h"
#include "vm/core/names.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflection.h"
#include "vm/link/access.h"
#include "vm/link/resolve.h"
#include "vm/link/versions.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

enum {
    VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED,
    CLASS_MODIFIERS = VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_INTERFACE | ACC_ABSTRACT |
                      ACC_SYNTHETIC | ACC_ANNOTATION | ACC_ENUM,
    MODIFIERS_KNOWN = 1 << 16, /* in a mirror's cache of them */
};

/* An entry of the InnerClasses attribute. An index is 0 where there is nothing to name. */
typedef struct InnerClass {
    uint16_t inner;
    uint16_t outer;
    uint16_t simple_name;
    uint16_t access;
} InnerClass;

static Bytes inner_classes(const Class *class) {
    return class_attribute_since(class, "InnerClasses", VERSION_JAVA_1);
}

static InnerClass inner_class_at(Bytes table, unsigned index) {
    size_t at = 1 + 4 * index;
    return (InnerClass){attribute_word(table, at), attribute_word(table, at + 1),
                        attribute_word(table, at + 2), attribute_word(table, at + 3)};
}

/* A hidden class's name is not the one in its file, so only its own entry can name it. */
static bool names_class(ConstantPool *pool, unsigned index, const Class *class) {
    return index && ((pool->holder == class && index == pool->this_class) ||
                     pool_name(pool, index) == class->name);
}

/* What a class says about itself; all zero for a top-level one. */
static InnerClass own_entry(const Class *class) {
    Bytes table = inner_classes(class);
    for (unsigned i = 0; i < attribute_count(table); i++) {
        InnerClass entry = inner_class_at(table, i);
        if (names_class(class->pool, entry.inner, class)) {
            return entry;
        }
    }
    return (InnerClass){0};
}

static int32_t compute_modifiers(const Class *class) {
    if (!class->pool) {
        int32_t visibility = class->component ? class_modifiers(class->component) : ACC_PUBLIC;
        return (visibility & VISIBILITY) | ACC_ABSTRACT | ACC_FINAL;
    }
    InnerClass entry = own_entry(class);
    int32_t access = (entry.inner ? entry.access : class->access) & CLASS_MODIFIERS;
    bool implicitly_abstract = access & ACC_INTERFACE && class->major_version < VERSION_JAVA_6;
    return implicitly_abstract ? access | ACC_ABSTRACT : access;
}

int32_t class_modifiers(const Class *class) {
    int32_t *cached = &FIELD(int32_t, class_mirror(class), offsets.Class_cached_modifiers);
    if (!*cached) {
        *cached = compute_modifiers(class) | MODIFIERS_KNOWN;
    }
    return *cached & ~MODIFIERS_KNOWN;
}

/* An inner class's claim counts only when the outer class makes it too. */
static bool check_agreement(Thread *thread, const Class *outer, const Class *inner, bool member) {
    Bytes table = inner_classes(outer);
    for (unsigned i = 0; i < attribute_count(table); i++) {
        InnerClass entry = inner_class_at(table, i);
        bool placed = member ? names_class(outer->pool, entry.outer, outer) : !entry.outer;
        if (placed && names_class(outer->pool, entry.inner, inner)) {
            const Class *named = resolve_class(thread, outer->pool, entry.inner);
            if (!named || named == inner) {
                return named;
            }
        }
    }
    AUTO_RELEASE Arena arena = {0};
    throw_new(thread, "java/lang/IncompatibleClassChangeError",
              "%s and %s disagree on InnerClasses attribute", class_name(&arena, outer),
              class_name(&arena, inner));
    return false;
}

static Bytes enclosing_method(const Class *class) {
    return class_attribute_since(class, "EnclosingMethod", VERSION_JAVA_5);
}

JNIEXPORT jclass JVM_GetDeclaringClass(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    KEEP_VERSIONS;
    const Class *class = jni_class(mirror);
    InnerClass entry = own_entry(class);
    unsigned index = entry.outer;
    if (entry.inner && !index && enclosing_method(class).data) {
        index = attribute_word(enclosing_method(class), 0);
    }
    const Class *outer = index ? resolve_class(thread, class->pool, index) : NULL;
    bool agreed = outer && check_agreement(thread, outer, class, entry.outer);
    return agreed && entry.outer ? class_result(thread, outer) : NULL;
}

JNIEXPORT jobjectArray JVM_GetDeclaredClasses(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    KEEP_VERSIONS;
    AUTO_RELEASE Arena arena = {0};
    const Class *class = jni_class(mirror);
    ConstantPool *pool = class->pool;
    Bytes table = inner_classes(class);
    ClassList members = {0};
    for (unsigned i = 0; i < attribute_count(table); i++) {
        InnerClass entry = inner_class_at(table, i);
        if (entry.inner && names_class(pool, entry.outer, class)) {
            Class *inner = resolve_class(thread, pool, entry.inner);
            if (!inner) {
                return NULL;
            }
            VECTOR_PUSH_IN(&arena, &members, inner);
        }
    }
    return jni_local(thread, class_array(thread, members));
}

JNIEXPORT jstring JVM_GetSimpleBinaryName(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    KEEP_VERSIONS;
    const Class *class = jni_class(mirror);
    unsigned index = own_entry(class).simple_name;
    return index ? jni_local(thread, string_from_symbol(thread, pool_symbol(class->pool, index)))
                 : NULL;
}

/* { the class, the method's name, its descriptor } */
JNIEXPORT jobjectArray JVM_GetEnclosingMethodInfo(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    KEEP_VERSIONS;
    const Class *class = jni_class(mirror);
    ConstantPool *pool = class->pool;
    Bytes attribute = enclosing_method(class);
    if (!attribute.data) {
        return NULL;
    }
    unsigned method_index = attribute_word(attribute, 1);
    MemberReference method = method_index ? pool_member(pool, method_index) : (MemberReference){0};
    const Class *outer = resolve_class(thread, pool, attribute_word(attribute, 0));
    Handle info = outer ? new_array(thread, known.Object, 3) : NULL;
    bool filled = info && put_element(thread, info, 0, class_mirror(outer)) &&
                  put_element(thread, info, 1, optional_string(thread, method.name)) &&
                  put_element(thread, info, 2, optional_string(thread, method.descriptor));
    return filled ? (jobjectArray)info : NULL;
}

/* ---- Nests and sealed classes ---- */

static Class *nest_host(Thread *thread, Class *class) {
    return class->pool ? class_nest_host(thread, class) : class;
}

/* Adds the classes that an attribute lists, leaving out those that cannot be loaded. */
static bool load_listed(Thread *thread, const Class *class, Bytes list, Arena *arena,
                        ClassList *out) {
    KEEP_VERSIONS;
    ConstantPool *pool = class->pool;
    for (unsigned i = 0; i < attribute_count(list); i++) {
        Class *listed = resolve_class(thread, pool, attribute_word(list, 1 + i));
        if (!listed && exception_is(thread, "java/lang/VirtualMachineError")) {
            return false;
        }
        exception_take(thread);
        if (listed && !class_is_array(listed)) {
            VECTOR_PUSH_IN(arena, out, listed);
        }
    }
    return true;
}

JNIEXPORT jclass JVM_GetNestHost(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    return class_result(thread, nest_host(thread, jni_class(mirror)));
}

JNIEXPORT jboolean JVM_AreNestMates(JNIEnv *env, jclass first, jclass second) {
    ENTER_VM(env);
    const Class *host = nest_host(thread, jni_class(first));
    return host && host == nest_host(thread, jni_class(second));
}

JNIEXPORT jobjectArray JVM_GetNestMembers(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    AUTO_RELEASE Arena arena = {0};
    Class *host = nest_host(thread, jni_class(mirror));
    if (!host) {
        return NULL;
    }
    ClassList listed = {0};
    Bytes list =
        host->hidden ? (Bytes){0} : class_attribute_since(host, "NestMembers", VERSION_JAVA_11);
    load_listed(thread, host, list, &arena, &listed);
    ClassList members = {0};
    VECTOR_PUSH_IN(&arena, &members, host);
    VECTOR_EACH (member, &listed) {
        if (!thread->exception && nest_host(thread, *member) == host) {
            VECTOR_PUSH_IN(&arena, &members, *member);
        }
    }
    return thread->exception ? NULL : jni_local(thread, class_array(thread, members));
}

JNIEXPORT jobjectArray JVM_GetPermittedSubclasses(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    AUTO_RELEASE Arena arena = {0};
    const Class *class = jni_class(mirror);
    Bytes list = class_attribute_since(class, "PermittedSubclasses", VERSION_JAVA_17);
    ClassList permitted = {0};
    if (!list.data || !load_listed(thread, class, list, &arena, &permitted)) {
        return NULL;
    }
    return jni_local(thread, class_array(thread, permitted));
}
