#include "protocol/hprof/hprof.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "protocol/support/table.h"

enum Tag {
    RECORD_NAME = 0x01,
    RECORD_CLASS = 0x02,
    RECORD_FRAME = 0x04,
    RECORD_STACK = 0x05,
    RECORD_SEGMENT = 0x1c,
    RECORD_END = 0x2c,

    ENTRY_JNI_GLOBAL = 0x01,
    ENTRY_JNI_LOCAL = 0x02,
    ENTRY_JAVA_FRAME = 0x03,
    ENTRY_STICKY_CLASS = 0x05,
    ENTRY_MONITOR = 0x07,
    ENTRY_THREAD = 0x08,
    ENTRY_CLASS = 0x20,
    ENTRY_INSTANCE = 0x21,
    ENTRY_OBJECT_ARRAY = 0x22,
    ENTRY_PRIMITIVE_ARRAY = 0x23,
    ENTRY_UNKNOWN_ROOT = 0xff,
};

enum {
    ID = 8,
    REFERENCE_CODE = 2,
    EMPTY_STACK = 1, /* where every object claims to have been allocated */
    BUFFER_SIZE = 256 * 1024,
};

struct Hprof {
    char *path;
    int file;
    int error; /* the first */
    int64_t written;
    Table names;
    Table class_serials;
    uint64_t last_id; /* of a name or a frame */
    uint32_t thread_count;
    /* Small entries share a segment, whose length is filled in when the buffer is written. */
    uint8_t *open_segment;
    uint8_t *next;
    uint8_t buffer[BUFFER_SIZE + sizeof(uint64_t)];
};

static void flush(Hprof *hprof) {
    if (hprof->open_segment) {
        uint32_t length = htobe32((uint32_t)(hprof->next - hprof->open_segment));
        memcpy(hprof->open_segment - sizeof length, &length, sizeof length);
        hprof->open_segment = NULL;
    }
    for (uint8_t *rest = hprof->buffer; rest < hprof->next && !hprof->error;) {
        ssize_t count = write(hprof->file, rest, (size_t)(hprof->next - rest));
        if (count >= 0) {
            rest += count;
            hprof->written += count;
        } else if (errno != EINTR) {
            hprof->error = errno;
        }
    }
    hprof->next = hprof->buffer;
}

static size_t room(const Hprof *hprof) {
    return (size_t)(hprof->buffer + BUFFER_SIZE - hprof->next);
}

static inline void put(Hprof *hprof, size_t size, uint64_t value) {
    if (UNLIKELY(room(hprof) < size)) {
        flush(hprof);
    }
    value = htobe64(value << (64 - 8 * size));
    memcpy(hprof->next, &value, sizeof value);
    hprof->next += size;
}

static void put_bytes(Hprof *hprof, const char *bytes, size_t size) {
    while (size > room(hprof)) {
        size_t part = room(hprof);
        hprof->next = mempcpy(hprof->next, bytes, part);
        flush(hprof);
        bytes += part;
        size -= part;
    }
    hprof->next = mempcpy(hprof->next, bytes, size);
}

static void begin_record(Hprof *hprof, enum Tag tag, size_t size) {
    put(hprof, 1, tag);
    put(hprof, 4, 0);
    put(hprof, 4, size);
}

/* An entry that is larger than the buffer is a segment of its own. */
static void begin_entry(Hprof *hprof, enum Tag tag, uint64_t id, size_t rest) {
    size_t size = 1 + ID + rest;
    if (!hprof->open_segment || size > room(hprof)) {
        flush(hprof);
        begin_record(hprof, RECORD_SEGMENT, size);
        hprof->open_segment = size <= room(hprof) ? hprof->next : NULL;
    }
    put(hprof, 1, tag);
    put(hprof, ID, id);
}

static void begin_stack(Hprof *hprof, uint32_t thread, size_t count) {
    begin_record(hprof, RECORD_STACK, 12 + count * ID);
    put(hprof, 4, EMPTY_STACK + thread);
    put(hprof, 4, thread);
    put(hprof, 4, count);
}

Hprof *hprof_create(const char *path) {
    static const char MAGIC[] = "JAVA PROFILE 1.0.2";
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0) {
        return NULL;
    }
    Hprof *hprof = allocate_zeroed(sizeof *hprof);
    hprof->path = format_string("%s", path);
    hprof->file = file;
    hprof->next = hprof->buffer;
    put_bytes(hprof, MAGIC, sizeof MAGIC);
    put(hprof, 4, ID);
    put(hprof, 8, (uint64_t)time(NULL) * 1000);
    begin_stack(hprof, 0, 0);
    return hprof;
}

int64_t hprof_close(Hprof *hprof, bool complete) {
    flush(hprof);
    begin_record(hprof, RECORD_END, 0);
    flush(hprof);
    int error = close(hprof->file) && !hprof->error ? errno : hprof->error;
    int64_t size = complete && !error ? hprof->written : -1;
    if (size < 0) {
        unlink(hprof->path);
    }
    table_free(&hprof->names);
    table_free(&hprof->class_serials);
    free(hprof->path);
    free(hprof);
    errno = error;
    return size;
}

uint64_t hprof_name(Hprof *hprof, const char *text) {
    uint64_t id = (uintptr_t)table_get(&hprof->names, (uintptr_t)text);
    if (!id) {
        INVARIANT(!hprof->open_segment);
        id = ++hprof->last_id;
        table_put(&hprof->names, (uintptr_t)text, (void *)(uintptr_t)id);
        begin_record(hprof, RECORD_NAME, ID + strlen(text));
        put(hprof, ID, id);
        put_bytes(hprof, text, strlen(text));
    }
    return id;
}

void hprof_declare_class(Hprof *hprof, uint64_t id, const char *name) {
    uint64_t name_id = hprof_name(hprof, name);
    uintptr_t serial = hprof->class_serials.count + 1;
    table_put(&hprof->class_serials, id, (void *)serial);
    begin_record(hprof, RECORD_CLASS, 2 * (4 + ID));
    put(hprof, 4, serial);
    put(hprof, ID, id);
    put(hprof, 4, EMPTY_STACK);
    put(hprof, ID, name_id);
}

static uint64_t declare_frame(Hprof *hprof, const HprofFrame *frame) {
    uint64_t ids[] = {
        ++hprof->last_id,
        hprof_name(hprof, frame->method),
        hprof_name(hprof, frame->descriptor),
        hprof_name(hprof, frame->source_file ? frame->source_file : "Unknown Source"),
    };
    begin_record(hprof, RECORD_FRAME, sizeof ids + 8);
    for (size_t index = 0; index < COUNT_OF(ids); index++) {
        put(hprof, ID, ids[index]);
    }
    put(hprof, 4, (uintptr_t)table_get(&hprof->class_serials, frame->class_id));
    put(hprof, 4, (uint32_t)frame->line);
    return ids[0];
}

uint32_t hprof_declare_stack(Hprof *hprof, const HprofFrame *frames, size_t count) {
    AUTO_FREE uint64_t *ids = allocate_zeroed((count + 1) * sizeof *ids);
    for (size_t index = 0; index < count; index++) {
        ids[index] = declare_frame(hprof, &frames[index]);
    }
    begin_stack(hprof, ++hprof->thread_count, count);
    for (size_t index = 0; index < count; index++) {
        put(hprof, ID, ids[index]);
    }
    return hprof->thread_count;
}

static void put_type(Hprof *hprof, Type type) {
    put(hprof, 1, type == TYPE_REFERENCE ? REFERENCE_CODE : type);
}

static void put_fields(Hprof *hprof, const HprofClass *class, bool statics) {
    const HprofField *end = class->fields + class->field_count;
    size_t count = 0;
    for (const HprofField *field = class->fields; field < end; field++) {
        count += field->is_static == statics;
    }
    put(hprof, 2, count);
    for (const HprofField *field = class->fields; field < end; field++) {
        if (field->is_static == statics) {
            put(hprof, ID, hprof_name(hprof, field->name));
            put_type(hprof, field->type);
        }
        if (field->is_static && statics) {
            hprof_value(hprof, field->type, field->value);
        }
    }
}

void hprof_class(Hprof *hprof, const HprofClass *class) {
    uint64_t ids[] = {class->super, class->loader, class->signers, class->protection_domain, 0, 0};
    size_t size = 4 + sizeof ids + 4 + 3 * 2;
    for (size_t index = 0; index < class->field_count; index++) {
        const HprofField *field = &class->fields[index];
        size += ID + 1 + (field->is_static ? hprof_size_of(field->type) : 0);
    }
    begin_entry(hprof, ENTRY_CLASS, class->id, size);
    put(hprof, 4, EMPTY_STACK);
    for (size_t index = 0; index < COUNT_OF(ids); index++) {
        put(hprof, ID, ids[index]);
    }
    put(hprof, 4, class->instance_size);
    put(hprof, 2, 0); /* no constants */
    put_fields(hprof, class, true);
    put_fields(hprof, class, false);
}

static void put_thread_root(Hprof *hprof, enum Tag tag, uint64_t id, uint32_t thread,
                            uint32_t detail) {
    begin_entry(hprof, tag, id, 8);
    put(hprof, 4, thread);
    put(hprof, 4, detail);
}

void hprof_root(Hprof *hprof, JdwpRootKind kind, uint64_t id, uint32_t thread, int32_t depth) {
    switch (kind) {
    case JDWP_ROOT_SLOT:
    case JDWP_ROOT_OPERAND:
        put_thread_root(hprof, ENTRY_JAVA_FRAME, id, thread, (uint32_t)depth);
        break;
    case JDWP_ROOT_JNI_LOCAL:
        put_thread_root(hprof, ENTRY_JNI_LOCAL, id, thread, UINT32_MAX);
        break;
    case JDWP_ROOT_THREAD:
        put_thread_root(hprof, ENTRY_THREAD, id, thread, EMPTY_STACK + thread);
        break;
    case JDWP_ROOT_JNI_GLOBAL:
        begin_entry(hprof, ENTRY_JNI_GLOBAL, id, ID);
        put(hprof, ID, id);
        break;
    case JDWP_ROOT_MONITOR:
        begin_entry(hprof, ENTRY_MONITOR, id, 0);
        break;
    case JDWP_ROOT_CLASS:
        begin_entry(hprof, ENTRY_STICKY_CLASS, id, 0);
        break;
    case JDWP_ROOT_VM:
        begin_entry(hprof, ENTRY_UNKNOWN_ROOT, id, 0);
        break;
    default: /* a static field is in its class's entry */
        break;
    }
}

void hprof_instance(Hprof *hprof, uint64_t id, uint64_t class_id, size_t size) {
    begin_entry(hprof, ENTRY_INSTANCE, id, 4 + ID + 4 + size);
    put(hprof, 4, EMPTY_STACK);
    put(hprof, ID, class_id);
    put(hprof, 4, size);
}

size_t hprof_array(Hprof *hprof, uint64_t id, uint64_t class_id, Type type, size_t length) {
    bool of_objects = type == TYPE_REFERENCE;
    size_t header = 8 + (of_objects ? ID : 1);
    length = SMALLER(length, (UINT32_MAX - 1 - ID - header) / hprof_size_of(type));
    begin_entry(hprof, of_objects ? ENTRY_OBJECT_ARRAY : ENTRY_PRIMITIVE_ARRAY, id,
                header + length * hprof_size_of(type));
    put(hprof, 4, EMPTY_STACK);
    put(hprof, 4, length);
    put(hprof, of_objects ? ID : 1, of_objects ? class_id : type);
    return length;
}

void hprof_value(Hprof *hprof, Type type, uint64_t value) {
    put(hprof, hprof_size_of(type), value);
}

void hprof_values(Hprof *hprof, Type type, const void *values, size_t count) {
    size_t size = hprof_size_of(type);
    if (size == 1) {
        put_bytes(hprof, values, count);
        return;
    }
    for (size_t index = 0; index < count; index++) {
        put(hprof, size,
            size == 2   ? ((const uint16_t *)values)[index]
            : size == 4 ? ((const uint32_t *)values)[index]
                        : ((const uint64_t *)values)[index]);
    }
}
