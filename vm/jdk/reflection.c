/* The objects of java.lang.reflect that describe members. A member's `slot` is its index in its
   class, which a hot swap keeps. */
#include "vm/jdk/reflection.h"

#include "vm/classfile/attributes.h"
#include "vm/jdk/entry.h"
#include "vm/link/link.h"
#include "vm/link/resolve.h"
#include "vm/link/versions.h"
#include "vm/runtime/call.h"
#include "vm/runtime/strings.h"

bool method_is_constructor(const Method *method) {
    return method->name == SYMBOL("<init>");
}

static Bytes record_attribute(const Class *class) {
    return class_attribute_since(class, "Record", VERSION_JAVA_16);
}

bool class_is_record(const Class *class) {
    return class->access & ACC_FINAL && class->super &&
           class->super->name == SYMBOL("java/lang/Record") && record_attribute(class).data;
}

bool field_is_trusted_final(const Field *field) {
    return field->access & ACC_FINAL &&
           (field_is_static(field) || field->holder->hidden || class_is_record(field->holder));
}

/* ---- Types ---- */

static Object *type_mirror(Thread *thread, const Class *user, const char *descriptor) {
    return mirror_or_null(loader_load_descriptor(thread, user->loader, descriptor));
}

static Object *parameter_types(Thread *thread, const Method *method) {
    const char *descriptor = method->descriptor->text;
    Handle types = new_array(thread, known.Class, descriptor_argument_count(descriptor));
    size_t count = 0;
    EACH_PARAMETER (parameter, descriptor) {
        if (!types ||
            !put_element(thread, types, count++, type_mirror(thread, method->holder, parameter))) {
            return NULL;
        }
    }
    return handle_get(types);
}

static Object *exception_types(Thread *thread, const Method *method) {
    Attributes attributes = method->attributes;
    Bytes list = attribute_find(attributes, "Exceptions");
    Handle types = new_array(thread, known.Class, attribute_count(list));
    for (unsigned i = 0; types && i < attribute_count(list); i++) {
        Symbol *name = pool_name(attributes.pool, attribute_word(list, 1 + i));
        const Class *class = loader_load(thread, method->holder->loader, name);
        if (!put_element(thread, types, i, mirror_or_null(class))) {
            return NULL;
        }
    }
    return handle_get(types);
}

/* ---- Methods and constructors ---- */

/* The fields that Method and Constructor each declare for themselves. */
typedef struct ExecutableLayout {
    uint32_t holder, slot, modifiers, parameters, exceptions, signature, annotations,
        parameter_annotations;
} ExecutableLayout;

#define EXECUTABLE_LAYOUT(class)                                                \
    (ExecutableLayout) {                                                        \
        offsets.class##_clazz, offsets.class##_slot, offsets.class##_modifiers, \
            offsets.class##_parameterTypes, offsets.class##_exceptionTypes,     \
            offsets.class##_signature, offsets.class##_annotations,             \
            offsets.class##_parameterAnnotations                                \
    }

static ExecutableLayout layout_of(const Object *executable) {
    return object_class(executable) == known.Method ? EXECUTABLE_LAYOUT(Method)
                                                    : EXECUTABLE_LAYOUT(Constructor);
}

static bool fill_executable(Thread *thread, Handle object, const Method *method, int32_t slot) {
    ExecutableLayout at = layout_of(*object);
    Attributes attributes = method->attributes;
    FIELD(int32_t, *object, at.slot) = slot;
    FIELD(int32_t, *object, at.modifiers) = method->access & METHOD_MODIFIERS;
    return put_field(thread, object, at.holder, class_mirror(method->holder)) &&
           put_field(thread, object, at.parameters, parameter_types(thread, method)) &&
           put_field(thread, object, at.exceptions, exception_types(thread, method)) &&
           put_field(thread, object, at.signature, generic_signature(thread, attributes)) &&
           put_field(thread, object, at.annotations,
                     raw_attribute(thread, attributes, ANNOTATIONS)) &&
           put_field(thread, object, at.parameter_annotations,
                     raw_attribute(thread, attributes, "RuntimeVisibleParameterAnnotations"));
}

static bool fill_method(Thread *thread, Handle object, const Method *method) {
    const char *result = descriptor_result(method->descriptor->text);
    return put_field(thread, object, offsets.Method_name,
                     string_from_symbol(thread, method->name)) &&
           put_field(thread, object, offsets.Method_returnType,
                     type_mirror(thread, method->holder, result)) &&
           put_field(thread, object, offsets.Method_annotationDefault,
                     raw_attribute(thread, method->attributes, "AnnotationDefault"));
}

static Object *reflect_slot(Thread *thread, const Class *class, int32_t slot) {
    HANDLE_SCOPE(thread);
    KEEP_VERSIONS;
    const Method *method = class->methods[slot];
    bool constructor = method_is_constructor(method);
    Handle object =
        new_instance(thread, constructor ? KNOWN(thread, Constructor) : KNOWN(thread, Method));
    bool filled = object && fill_executable(thread, object, method, slot) &&
                  (constructor || fill_method(thread, object, method));
    return filled ? *object : NULL;
}

/* A signature-polymorphic method's instances stand for their one declaration. */
Object *reflect_method(Thread *thread, Method *method) {
    const Class *class = method->holder;
    int32_t namesake = -1;
    for (int32_t slot = 0; slot < class->method_count; slot++) {
        if (class->methods[slot] == method) {
            return reflect_slot(thread, class, slot);
        }
        if (class->methods[slot]->name == method->name) {
            namesake = slot;
        }
    }
    INVARIANT(namesake >= 0);
    return reflect_slot(thread, class, namesake);
}

Method *reflected_method(const Object *executable) {
    ExecutableLayout at = layout_of(executable);
    const Class *class = mirror_class(object_get(executable, at.holder));
    return class->methods[FIELD(int32_t, executable, at.slot)];
}

static Handle declared_executables(Thread *thread, Class *class, bool public_only,
                                   bool constructors) {
    if (class->pool && !class_link(thread, class)) {
        return NULL;
    }
    AUTO_RELEASE Arena arena = {0};
    VECTOR(int32_t) slots = {0};
    for (int32_t slot = 0; slot < class->method_count; slot++) {
        const Method *method = class->methods[slot];
        bool wanted = constructors ? method_is_constructor(method) : method->name->text[0] != '<';
        if (wanted && method_is_current(method) && (!public_only || method->access & ACC_PUBLIC)) {
            VECTOR_PUSH_IN(&arena, &slots, slot);
        }
    }
    Class *component = constructors ? KNOWN(thread, Constructor) : KNOWN(thread, Method);
    Handle array = new_array(thread, component, slots.count);
    for (size_t i = 0; array && i < slots.count; i++) {
        if (!put_element(thread, array, i, reflect_slot(thread, class, slots.items[i]))) {
            return NULL;
        }
    }
    return array;
}

JNIEXPORT jobjectArray JVM_GetClassDeclaredMethods(JNIEnv *env, jclass mirror,
                                                   jboolean public_only) {
    ENTER_VM(env);
    return (jobjectArray)declared_executables(thread, jni_class(mirror), public_only, false);
}

JNIEXPORT jobjectArray JVM_GetClassDeclaredConstructors(JNIEnv *env, jclass mirror,
                                                        jboolean public_only) {
    ENTER_VM(env);
    return (jobjectArray)declared_executables(thread, jni_class(mirror), public_only, true);
}

JNIEXPORT jbyteArray JVM_GetMethodTypeAnnotations(JNIEnv *env, jobject executable) {
    ENTER_VM(env);
    Attributes attributes = reflected_method(jni_object(executable))->attributes;
    return jni_local(thread, raw_attribute(thread, attributes, TYPE_ANNOTATIONS));
}

/* The entry is a name's index, which nothing has checked yet, and flags. */
static Object *reflect_parameter(Thread *thread, Handle executable, Bytes entry, int32_t position) {
    HANDLE_SCOPE(thread);
    ConstantPool *pool = reflected_method(*executable)->attributes.pool;
    unsigned index = attribute_word(entry, 0);
    if (index && !pool_check_index(thread, pool, index, 1 << CONSTANT_UTF8)) {
        return NULL;
    }
    Handle name =
        index ? handle_new(thread, string_from_symbol(thread, pool_symbol(pool, index))) : NULL;
    return call_library(thread, UPCALL_NEW_PARAMETER, name, attribute_word(entry, 1), executable,
                        position)
        .object;
}

JNIEXPORT jobjectArray JVM_GetMethodParameters(JNIEnv *env, jobject executable) {
    ENTER_VM(env);
    KEEP_VERSIONS;
    enum { ENTRY_SIZE = 4 };
    Attributes attributes = reflected_method(jni_object(executable))->attributes;
    Bytes table = attribute_find(attributes, "MethodParameters");
    if (!table.data) {
        return NULL;
    }
    Class *class = boot_class(thread, "java/lang/reflect/Parameter");
    Handle array = new_array(thread, class, table.data[0]);
    for (int32_t i = 0; array && i < table.data[0]; i++) {
        Bytes entry = {table.data + 1 + ENTRY_SIZE * i, ENTRY_SIZE};
        if (!put_element(thread, array, i,
                         reflect_parameter(thread, (Handle)executable, entry, i))) {
            return NULL;
        }
    }
    return (jobjectArray)array;
}

/* ---- Fields ---- */

Object *reflect_field(Thread *thread, Field *field) {
    HANDLE_SCOPE(thread);
    Handle object = new_instance(thread, KNOWN(thread, Field));
    if (!object) {
        return NULL;
    }
    FIELD(int32_t, *object, offsets.Field_slot) = (int32_t)(field - field->holder->fields);
    FIELD(int32_t, *object, offsets.Field_modifiers) = field->access & FIELD_MODIFIERS;
    FIELD(bool, *object, offsets.Field_trustedFinal) = field_is_trusted_final(field);
    bool filled =
        put_field(thread, object, offsets.Field_clazz, class_mirror(field->holder)) &&
        put_field(thread, object, offsets.Field_name, string_from_symbol(thread, field->name)) &&
        put_field(thread, object, offsets.Field_type,
                  type_mirror(thread, field->holder, field->descriptor->text)) &&
        put_field(thread, object, offsets.Field_signature,
                  generic_signature(thread, field->attributes)) &&
        put_field(thread, object, offsets.Field_annotations,
                  raw_attribute(thread, field->attributes, ANNOTATIONS));
    return filled ? *object : NULL;
}

Field *reflected_field(const Object *field) {
    const Class *class = mirror_class(object_get(field, offsets.Field_clazz));
    return &class->fields[FIELD(int32_t, field, offsets.Field_slot)];
}

JNIEXPORT jobjectArray JVM_GetClassDeclaredFields(JNIEnv *env, jclass mirror,
                                                  jboolean public_only) {
    ENTER_VM(env);
    Class *class = jni_class(mirror);
    if (class->pool && !class_link(thread, class)) {
        return NULL;
    }
    AUTO_RELEASE Arena arena = {0};
    VECTOR(Field *) fields = {0};
    for (unsigned i = 0; i < class->field_count; i++) {
        if (!public_only || class->fields[i].access & ACC_PUBLIC) {
            VECTOR_PUSH_IN(&arena, &fields, &class->fields[i]);
        }
    }
    Handle array = new_array(thread, KNOWN(thread, Field), fields.count);
    for (size_t i = 0; array && i < fields.count; i++) {
        if (!put_element(thread, array, i, reflect_field(thread, fields.items[i]))) {
            return NULL;
        }
    }
    return (jobjectArray)array;
}

JNIEXPORT jbyteArray JVM_GetFieldTypeAnnotations(JNIEnv *env, jobject field) {
    ENTER_VM(env);
    Attributes attributes = reflected_field(jni_object(field))->attributes;
    return jni_local(thread, raw_attribute(thread, attributes, TYPE_ANNOTATIONS));
}

/* ---- Records ---- */

/* Null when the class does not declare one. */
static Object *reflect_accessor(Thread *thread, const Class *class, const Symbol *name,
                                const Symbol *type) {
    AUTO_FREE char *descriptor = format_string("()%s", type->text);
    AUTO_SYMBOL Symbol *symbol = symbol_borrow(descriptor, strlen(descriptor));
    Method *accessor = class_declared_method(class, name, symbol);
    return accessor ? reflect_method(thread, accessor) : NULL;
}

static Object *reflect_component(Thread *thread, const Symbol *name, const Symbol *type,
                                 Attributes attributes) {
    HANDLE_SCOPE(thread);
    const Class *class = attributes.pool->holder;
    Handle object = new_instance(thread, known.RecordComponent);
    bool filled =
        object && put_field(thread, object, offsets.RecordComponent_clazz, class_mirror(class)) &&
        put_field(thread, object, offsets.RecordComponent_name, string_from_symbol(thread, name)) &&
        put_field(thread, object, offsets.RecordComponent_type,
                  type_mirror(thread, class, type->text)) &&
        put_field(thread, object, offsets.RecordComponent_accessor,
                  reflect_accessor(thread, class, name, type)) &&
        put_field(thread, object, offsets.RecordComponent_signature,
                  generic_signature(thread, attributes)) &&
        put_field(thread, object, offsets.RecordComponent_annotations,
                  raw_attribute(thread, attributes, ANNOTATIONS)) &&
        put_field(thread, object, offsets.RecordComponent_typeAnnotations,
                  raw_attribute(thread, attributes, TYPE_ANNOTATIONS));
    return filled ? *object : NULL;
}

JNIEXPORT jobjectArray JVM_GetRecordComponents(JNIEnv *env, jclass mirror) {
    ENTER_VM(env);
    KEEP_VERSIONS;
    const Class *class = jni_class(mirror);
    ConstantPool *pool = class->pool;
    Bytes table = record_attribute(class);
    if (!table.data) {
        return NULL;
    }
    Handle array = new_array(thread, KNOWN(thread, RecordComponent), attribute_count(table));
    const uint8_t *next = table.data + 2;
    for (unsigned i = 0; array && i < attribute_count(table); i++) {
        const Symbol *name = pool_symbol(pool, read_big_endian_16(next));
        const Symbol *type = pool_symbol(pool, read_big_endian_16(next + 2));
        Attributes attributes = {pool, next + 4};
        if (!put_element(thread, array, i, reflect_component(thread, name, type, attributes))) {
            return NULL;
        }
        next = attributes_end(attributes);
    }
    return (jobjectArray)array;
}
