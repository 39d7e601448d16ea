/* One version of a class's constant pool, read in place from the class file. The parser has
   checked every index inside the pool, so these functions trust the tag that they expect. */
#pragma once

#include "protocol/bytecode/bytecode.h"
#include "protocol/bytecode/class_format.h"
#include "protocol/support/arena.h"
#include "protocol/support/table.h"
#include "vm/core/symbol.h"

typedef enum ReferenceKind {
    REF_GET_FIELD = 1,
    REF_GET_STATIC,
    REF_PUT_FIELD,
    REF_PUT_STATIC,
    REF_INVOKE_VIRTUAL,
    REF_INVOKE_STATIC,
    REF_INVOKE_SPECIAL,
    REF_NEW_INVOKE_SPECIAL,
    REF_INVOKE_INTERFACE,
} ReferenceKind;

/* The major versions of class files, by the release that introduced them. */
enum ClassFileVersion {
    VERSION_JAVA_1 = 45,
    VERSION_JAVA_4 = 48,
    VERSION_JAVA_5,
    VERSION_JAVA_6,
    VERSION_JAVA_7,
    VERSION_JAVA_8,
    VERSION_JAVA_9,
    VERSION_JAVA_11 = 55,
    VERSION_JAVA_12,
    VERSION_JAVA_16 = 60,
    VERSION_JAVA_17,
};

struct ConstantPool {
    Class *holder;
    Bytes file;    /* the whole class file, never changed */
    Bytes entries; /* the pool's part of it, after the count */
    uint16_t count;
    uint16_t version;    /* the file's major one */
    uint16_t this_class; /* the index that names the holder */
    ConstantTag *tags;
    uint32_t *offsets; /* into the file, just past each entry's tag */
    /* NULL until resolved, then fixed: a Symbol, Class, Field or Method, or for a loadable
       constant a Handle (see resolve.h). */
    void *_Atomic *resolved;
    Table failures; /* index -> Handle of the LinkageError that resolving it gave */
    uint16_t bootstrap_count;
    uint32_t *bootstrap_offsets;
    bool mortal; /* it may be freed, so it only borrows its symbols */

    /* For a version that a hot swap brought in; see vm/link/versions.h. */
    uint32_t redefinition; /* the class's count of them at the time; 0 in its first version */
    uint32_t found_in_search;
    ConstantPool *previous; /* the one that it replaced, or an older one if that has been freed */
    Arena arena;            /* holds the pool itself */
    struct VersionRoot *_Atomic roots;
};

/* A field, method, dynamic constant or call site. */
typedef struct MemberReference {
    uint16_t owner; /* a class's index, or a bootstrap method's */
    Symbol *name;
    Symbol *descriptor;
} MemberReference;

typedef struct HandleReference {
    ReferenceKind kind;
    uint16_t member;
} HandleReference;

typedef struct Bootstrap {
    uint16_t method_handle;
    uint16_t argument_count;
    const uint8_t *arguments; /* big-endian pool indexes */
} Bootstrap;

/* CONSTANT_UNUSED for an index out of range. */
static inline ConstantTag pool_tag(const ConstantPool *pool, unsigned index) {
    return index < pool->count ? pool->tags[index] : CONSTANT_UNUSED;
}

static inline void *pool_resolved(const ConstantPool *pool, unsigned index) {
    return atomic_load_explicit(&pool->resolved[index], memory_order_acquire);
}

/* The first or second 16-bit number in an entry, which for most tags is another entry's index. */
static inline uint16_t pool_operand(const ConstantPool *pool, unsigned index, unsigned which) {
    return read_big_endian_16(pool->file.data + pool->offsets[index] + 2 * which);
}

/* A UTF-8 entry, in place. */
static inline Bytes pool_text(const ConstantPool *pool, unsigned index) {
    return (Bytes){pool->file.data + pool->offsets[index] + 2, pool_operand(pool, index, 0)};
}

/* A UTF-8 entry, interned on first use. */
Symbol *pool_symbol(ConstantPool *pool, unsigned index);
/* The text that a class, string or method-type entry points to. */
Symbol *pool_name(ConstantPool *pool, unsigned index);
Value pool_number(const ConstantPool *pool, unsigned index);
/* For a name-and-type entry the owner is 0. */
MemberReference pool_member(ConstantPool *pool, unsigned index);
HandleReference pool_handle(const ConstantPool *pool, unsigned index);
Bootstrap pool_bootstrap(const ConstantPool *pool, unsigned bootstrap_index);
/* Gives up what the pool holds outside its arena, even if parsing failed. */
void pool_release(ConstantPool *pool);
/* What ldc pushes for this entry. */
Type pool_constant_type(ConstantPool *pool, unsigned index);
