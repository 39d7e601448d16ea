/* A class's constant pool, in the form that class files and JDWP share. */
#pragma once

#include "debugger/mirror/class.h"

/* X(name, tag, label, bytes after the tag) */
#define POOL_TAGS(X)                                 \
    X(UTF8, 1, "Utf8", 2)                            \
    X(INTEGER, 3, "Integer", 4)                      \
    X(FLOAT, 4, "Float", 4)                          \
    X(LONG, 5, "Long", 8)                            \
    X(DOUBLE, 6, "Double", 8)                        \
    X(CLASS, 7, "Class", 2)                          \
    X(STRING, 8, "String", 2)                        \
    X(FIELD, 9, "Fieldref", 4)                       \
    X(METHOD, 10, "Methodref", 4)                    \
    X(INTERFACE_METHOD, 11, "InterfaceMethodref", 4) \
    X(NAME_AND_TYPE, 12, "NameAndType", 4)           \
    X(METHOD_HANDLE, 15, "MethodHandle", 3)          \
    X(METHOD_TYPE, 16, "MethodType", 2)              \
    X(DYNAMIC, 17, "Dynamic", 4)                     \
    X(INVOKE_DYNAMIC, 18, "InvokeDynamic", 4)        \
    X(MODULE, 19, "Module", 2)                       \
    X(PACKAGE, 20, "Package", 2)

typedef enum PoolTag {
    POOL_UNUSED, /* index 0, and the index after a long or double */
#define X(name, tag, label, size) POOL_##name = (tag),
    POOL_TAGS(X)
#undef X
} PoolTag;

typedef struct PoolEntry {
    PoolTag tag;
    const uint8_t *bytes;
    const char *text; /* of a POOL_UTF8 */
} PoolEntry;

typedef struct ConstantPool {
    PoolEntry *entries;
    uint32_t count;
} ConstantPool;

/* The entries point into `bytes`. Returns the number of bytes that they take. */
size_t pool_parse(Arena *arena, ConstantPool *pool, uint32_t count, const uint8_t *bytes,
                  size_t length);
const ConstantPool *class_pool(ClassMirror *class);
/* The one that its code refers to, which after a hot swap is no longer its class's. */
const ConstantPool *method_pool(const MethodMirror *method);

const char *pool_tag_label(PoolTag tag);
const char *pool_utf8(const ConstantPool *pool, uint32_t index);
/* The descriptor of the class that a POOL_CLASS entry names. */
const char *pool_class_descriptor(const ConstantPool *pool, uint32_t index);
/* What the entry means, in Java's notation: "a.B.run(int): void". */
const char *pool_describe(const ConstantPool *pool, uint32_t index);
