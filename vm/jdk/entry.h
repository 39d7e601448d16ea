/* What the JVM_ entry points share: taking their arguments apart and building their results. */
#pragma once

#include "protocol/bytecode/bytecode.h"
#include "vm/jdk/native.h"
#include "vm/library/known.h"
#include "vm/library/upcalls.h"
#include "vm/link/loader.h"

#define ILLEGAL_ARGUMENT "java/lang/IllegalArgumentException"
#define INTERNAL_ERROR "java/lang/InternalError"

static inline Object *mirror_or_null(const Class *class) {
    return class ? class_mirror(class) : NULL;
}

static inline jclass class_result(Thread *thread, const Class *class) {
    return jni_local(thread, mirror_or_null(class));
}

/* These store the result of a call that may have collected or thrown, and tell whether it
   succeeded, so that they chain with &&. */
static inline bool put_field(Thread *thread, Handle object, size_t offset, const Object *value) {
    object_set(*object, offset, value);
    return !thread->exception;
}

static inline bool put_element(Thread *thread, Handle array, size_t index, const Object *value) {
    array_set(*array, (int32_t)index, value);
    return !thread->exception;
}

/* Each gives a handle to a new object, or NULL with an exception pending. So does a NULL class,
   which is the result of a failed KNOWN. */
Handle new_instance(Thread *thread, Class *class);
Handle new_array(Thread *thread, Class *component, size_t length);

/* The classes must be kept alive by something else. */
Object *class_array(Thread *thread, ClassList classes);
/* Interned; null for NULL. */
Object *optional_string(Thread *thread, const Symbol *symbol);
/* As Class.getName. */
Object *class_name_string(Thread *thread, const Class *class);
/* A binary name with its dots turned into slashes, for the caller to release. */
Symbol *internal_name_of(const Object *string);

/* As throw_new, through JNI. What a scripted native calls must act that way: see jni/script.h. */
void jni_throw(JNIEnv *env, const char *class_name, const char *format, ...) PRINTF_LIKE(3);
/* A String[] of nulls, through JNI too. */
jobjectArray jni_new_strings(JNIEnv *env, size_t count);
/* False, with an exception pending, if it cannot make the string. */
bool jni_put_string(JNIEnv *env, jobjectArray array, size_t index, const char *text);

/* A ByteBuffer over memory that it does not own. */
Object *direct_buffer_new(Thread *thread, const void *address, int32_t capacity);
/* Into a java.util.Properties; a NULL value is an empty one. */
void put_property(Thread *thread, Handle properties, const char *key, const char *value);
/* Appends the properties that this method writes. */
bool append_serialized(Thread *thread, Upcall serializer, Buffer *out);
/* Adds one of the JDK's modules to the running VM. */
bool load_system_module(Thread *thread, const char *name);
/* An instance on which no constructor has run, for Unsafe and JNI. */
Object *instantiate_bare(Thread *thread, Class *class);

/* Throws IllegalArgumentException unless the entry's tag is one of the bits of `tags`. */
bool pool_check_index(Thread *thread, const ConstantPool *pool, unsigned index, uint32_t tags);
/* A widening primitive conversion (JLS 5.1.2), or none. False when the types allow neither. */
bool value_widen(Value *value, Type from, Type to);

#define ANNOTATIONS "RuntimeVisibleAnnotations"
#define TYPE_ANNOTATIONS "RuntimeVisibleTypeAnnotations"

/* A byte[] and a String for the library to parse. Null when absent, and before Java 5. */
Object *raw_attribute(Thread *thread, Attributes attributes, const char *name);
Object *generic_signature(Thread *thread, Attributes attributes);

/* An attribute that counts only from a class-file version on; the parser has not checked it in an
   older file. */
Bytes class_attribute_since(const Class *class, const char *name, unsigned major_version);

/* The nth 16-bit number of an attribute. */
static inline uint16_t attribute_word(Bytes attribute, size_t index) {
    return read_big_endian_16(attribute.data + 2 * index);
}

/* The first number, which counts entries; 0 when the attribute is absent. */
static inline unsigned attribute_count(Bytes attribute) {
    return attribute.data ? attribute_word(attribute, 0) : 0;
}
