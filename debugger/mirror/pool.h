/* A class's constant pool, in the form that class files and JDWP share. */
#pragma once

#include "debugger/mirror/class.h"
#include "protocol/jdwp/codec.h"

typedef struct PoolEntry {
    ConstantTag tag;
    const uint8_t *bytes;
    const char *text; /* of a CONSTANT_UTF8 */
} PoolEntry;

typedef struct ConstantPool {
    PoolEntry *entries;
    uint32_t count;
} ConstantPool;

typedef struct PoolMember {
    const char *class; /* the binary name */
    const char *name;
    const char *descriptor;
} PoolMember;

/* The entries point into `bytes`. Returns the number of bytes that they take. */
size_t pool_parse(Arena *arena, ConstantPool *pool, uint32_t count, const uint8_t *bytes,
                  size_t length);
/* Takes a count and the entries' bytes, which it copies. */
void pool_read(Arena *arena, ConstantPool *pool, JdwpReader *reply);
const ConstantPool *class_pool(ClassMirror *class);
/* The one that its code refers to, which after a hot swap is no longer its class's. */
const ConstantPool *method_pool(const MethodMirror *method);

const char *pool_tag_label(ConstantTag tag);
const char *pool_utf8(const ConstantPool *pool, uint32_t index);
/* The descriptor of the class that a CONSTANT_CLASS entry names. */
const char *pool_class_descriptor(const ConstantPool *pool, uint32_t index);
/* Takes a CONSTANT_MODULE or a CONSTANT_PACKAGE. */
const char *pool_dotted_name(const ConstantPool *pool, uint32_t index, ConstantTag tag);
/* Takes a reference to a field or method, or a method handle. */
PoolMember pool_member(const ConstantPool *pool, uint32_t index);
/* The descriptor of an invokedynamic's call site. */
const char *pool_call_site_descriptor(const ConstantPool *pool, uint32_t index);
/* What the entry means, in Java's notation: "a.B.run(int): void". */
const char *pool_describe(const ConstantPool *pool, uint32_t index);
