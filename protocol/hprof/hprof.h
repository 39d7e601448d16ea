/* Writes HPROF 1.0.2, the heap format that Java's analysers read, as a stream. Ids are the
   caller's, and 0 is null. Names, classes and stacks must all come before the first heap entry. */
#pragma once

#include "protocol/bytecode/descriptor.h"
#include "protocol/jdwp/jdwp.h"

typedef struct Hprof Hprof;

/* Makes a private file, and never replaces one. NULL with errno set on failure. */
Hprof *hprof_create(const char *path);
/* Frees the writer and gives the file's size. Unless `complete`, or when a write has failed (errno
   then says why), it removes the file and gives -1. */
int64_t hprof_close(Hprof *hprof, bool complete);

/* The id of a text. Texts are told apart by address, so each must outlive the writer. */
uint64_t hprof_name(Hprof *hprof, const char *text);
/* The name is an internal one, such as "a/B" or "[I". */
void hprof_declare_class(Hprof *hprof, uint64_t id, const char *name);

enum { HPROF_NATIVE_LINE = -3 };

typedef struct HprofFrame {
    uint64_t class_id;
    const char *method;
    const char *descriptor;
    const char *source_file; /* may be NULL */
    int32_t line;
} HprofFrame;

/* Innermost first. Returns the thread's serial number. */
uint32_t hprof_declare_stack(Hprof *hprof, const HprofFrame *frames, size_t count);

/* Heap entries. A value is an id, or a primitive's bits. */

typedef struct HprofField {
    const char *name; /* already given to hprof_name */
    Type type;
    bool is_static;
    uint64_t value; /* of a static one */
} HprofField;

typedef struct HprofClass {
    uint64_t id;
    uint64_t super;
    uint64_t loader;
    uint64_t signers;
    uint64_t protection_domain;
    uint32_t instance_size;
    const HprofField *fields; /* the declared ones */
    size_t field_count;
} HprofClass;

void hprof_class(Hprof *hprof, const HprofClass *class);
/* The thread's serial number and the frame's depth count where the kind has them. */
void hprof_root(Hprof *hprof, JdwpRootKind kind, uint64_t id, uint32_t thread, int32_t depth);

/* The values follow, `size` bytes in all: the class's own fields, then its superclass's. */
void hprof_instance(Hprof *hprof, uint64_t id, uint64_t class_id, size_t size);
/* Returns how many elements must follow, since the format cuts an array at 4 GiB. */
size_t hprof_array(Hprof *hprof, uint64_t id, uint64_t class_id, Type type, size_t length);
void hprof_value(Hprof *hprof, Type type, uint64_t value);
/* Primitive values in the machine's own order. */
void hprof_values(Hprof *hprof, Type type, const void *values, size_t count);

static inline size_t hprof_size_of(Type type) {
    return type == TYPE_REFERENCE ? sizeof(uint64_t) : type_info[type].size;
}
