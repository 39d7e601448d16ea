/* The reachable heap as an HPROF file. An object's id is its address. */
#include <errno.h>
#include <string.h>

#include "protocol/hprof/hprof.h"
#include "vm/classfile/attributes.h"
#include "vm/debug/heap_roots.h"
#include "vm/debug/heap_survey.h"
#include "vm/debug/operations.h"
#include "vm/heap/class_graph.h"
#include "vm/heap/metaspace.h"
#include "vm/heap/roots.h"

/* An instance's fields in the order of the format. */
typedef struct Record {
    VECTOR(const Field *) fields;
    size_t size;
} Record;

typedef struct Export {
    RootVisitor constants;
    Hprof *hprof;
    Arena *arena;
    Record *records; /* by class index */
    Table thread_serials;
    VECTOR(HprofField) fields; /* of the class being written */
    int64_t object_count;
} Export;

/* The format has no place for what a class's code holds, nor for the fields of its mirror, so
   those pose as static fields. */
static const char CONSTANT_NAME[] = "<constant>";
static const char MIRROR_NAME[] = "<java.lang.Class>";

static uint64_t class_id(const Class *class) {
    return class ? (uintptr_t)handle_get(class->mirror) : 0;
}

static uint64_t value_at(const Object *object, const Field *field) {
    Value value = object_read(object, field->offset, field->type);
    return hprof_size_of(field->type) == sizeof value ? (uint64_t)value.j : (uint32_t)value.i;
}

static bool is_exported(const Class *class) {
    return class && class->marked && class_id(class) && !class_is_primitive(class);
}

static void declare_class(Export *export, const Class *class) {
    hprof_declare_class(export->hprof, class_id(class), class->name->text);
    for (unsigned index = 0; index < class->field_count; index++) {
        hprof_name(export->hprof, class->fields[index].name->text);
    }
    Record *record = &export->records[metaspace_class_index(class)];
    for (; class; class = class->super) {
        for (unsigned index = 0; index < class->field_count; index++) {
            const Field *field = &class->fields[index];
            if (!field_is_static(field)) {
                VECTOR_PUSH_IN(export->arena, &record->fields, field);
                record->size += hprof_size_of(field->type);
            }
        }
    }
}

static HprofFrame describe_frame(const FrameCursor *cursor) {
    const Method *method = cursor->method;
    const Symbol *source = attribute_symbol(method->holder->attributes, "SourceFile");
    return (HprofFrame){
        .class_id = class_id(method->holder),
        .method = method->name->text,
        .descriptor = method->descriptor->text,
        .source_file = source ? source->text : NULL,
        .line = cursor->body ? body_line_at(cursor->body, (unsigned)LARGER(cursor->bci, 0))
                             : HPROF_NATIVE_LINE,
    };
}

static void declare_thread(Export *export, Thread *thread) {
    VECTOR(HprofFrame) frames = {0};
    EACH_FRAME (cursor, thread) {
        VECTOR_PUSH(&frames, describe_frame(&cursor));
    }
    uintptr_t serial = hprof_declare_stack(export->hprof, frames.items, frames.count);
    table_put(&export->thread_serials, (uintptr_t)thread, (void *)serial);
    VECTOR_FREE(&frames);
}

static void add_constant(RootVisitor *visitor, Object **cell) {
    Export *export = (Export *)visitor;
    if (object_class(*cell)->shape != SHAPE_MIRROR && export->fields.count < UINT16_MAX) {
        VECTOR_PUSH_IN(export->arena, &export->fields,
                       (HprofField){CONSTANT_NAME, TYPE_REFERENCE, true, (uintptr_t)*cell});
    }
}

static void add_mirror_fields(Export *export, const Object *mirror) {
    VECTOR_EACH (entry, &export->records[metaspace_class_index(known.Class)].fields) {
        const Field *field = *entry;
        if (field->type == TYPE_REFERENCE && field->offset != offsets.Class_classLoader &&
            object_get(mirror, field->offset) && export->fields.count < UINT16_MAX) {
            VECTOR_PUSH_IN(export->arena, &export->fields,
                           (HprofField){MIRROR_NAME, field->type, true, value_at(mirror, field)});
        }
    }
}

static void write_class(Export *export, const Class *class) {
    const Object *mirror = class_mirror(class);
    export->fields.count = 0;
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        bool is_static = field_is_static(field);
        VECTOR_PUSH_IN(export->arena, &export->fields,
                       (HprofField){field->name->text, field->type, is_static,
                                    is_static ? value_at(mirror, field) : 0});
    }
    roots_visit_class(class, ROOT_OF_CLASS, &export->constants);
    add_mirror_fields(export, mirror);
    HprofClass entry = {
        .id = class_id(class),
        .super = class_id(class->super),
        .loader = (uintptr_t)class_graph_loader(class),
        .signers = (uintptr_t)object_get(mirror, offsets.Class_signers),
        .protection_domain = (uintptr_t)object_get(mirror, offsets.Class_protection_domain),
        .instance_size = class->instance_size,
        .fields = export->fields.items,
        .field_count = export->fields.count,
    };
    hprof_class(export->hprof, &entry);
}

static void write_root(void *context, const HeapRoot *root) {
    Export *export = context;
    void *serial = root->thread ? table_get(&export->thread_serials, (uintptr_t)root->thread) : 0;
    hprof_root(export->hprof, root->kind, (uintptr_t)root->object, (uint32_t)(uintptr_t)serial,
               root->depth);
}

static void write_array(Hprof *hprof, const Object *array, const Class *class) {
    size_t length = hprof_array(hprof, (uintptr_t)array, class_id(class), class->element_type,
                                (size_t)array_length(array));
    if (class->shape == SHAPE_PRIMITIVE_ARRAY) {
        hprof_values(hprof, class->element_type, ELEMENTS(char, array), length);
        return;
    }
    for (size_t index = 0; index < length; index++) {
        hprof_value(hprof, TYPE_REFERENCE, (uintptr_t)array_get(array, (int32_t)index));
    }
}

static void write_object(void *context, Object *object, UNUSED size_t size) {
    Export *export = context;
    const Class *class = object_class(object);
    export->object_count++;
    if (class_is_array(class)) {
        write_array(export->hprof, object, class);
    } else if (class->shape != SHAPE_MIRROR || !is_exported(mirror_class(object))) {
        const Record *record = &export->records[metaspace_class_index(class)];
        hprof_instance(export->hprof, (uintptr_t)object, class_id(class), record->size);
        VECTOR_EACH (field, &record->fields) {
            hprof_value(export->hprof, (*field)->type, value_at(object, *field));
        }
    }
}

static void each_class(Export *export, void (*action)(Export *, const Class *)) {
    for (size_t index = 0; index < metaspace_class_limit(); index++) {
        if (is_exported(metaspace_class_at(index))) {
            action(export, metaspace_class_at(index));
        }
    }
}

static JdwpError write_heap(TargetCall *call, Export *export) {
    STOP_THE_WORLD();
    AUTO_SURVEY Survey survey = {0};
    TargetHeapFilter filter = {.spaces = JDWP_SPACE_ALL, .live_only = true, .counts_weak = true};
    JDWP_TRY(survey_begin(&survey, call, filter));
    export->records = ARENA_ARRAY(call->arena, Record, metaspace_class_limit());
    hprof_name(export->hprof, CONSTANT_NAME);
    hprof_name(export->hprof, MIRROR_NAME);
    each_class(export, declare_class);
    EACH_THREAD (thread) {
        if (thread->object) {
            declare_thread(export, thread);
        }
    }
    each_class(export, write_class);
    heap_roots_of_program(write_root, export);
    heap_roots_of_vm(write_root, export);
    table_free(&export->thread_serials);
    return survey_each(&survey, write_object, export);
}

static JdwpError file_failure(TargetCall *call, const char *path) {
    buffer_format(&call->detail, "%s: %s", path, strerror(errno));
    return JDWP_ERROR_FILE_FAILED;
}

JdwpError live_heap_export(TargetCall *call, const char *path, TargetTally *out) {
    Export export = {
        .constants = {add_constant}, .hprof = hprof_create(path), .arena = call->arena};
    if (!export.hprof) {
        return file_failure(call, path);
    }
    JdwpError error = write_heap(call, &export);
    *out = (TargetTally){export.object_count, hprof_close(export.hprof, error == JDWP_OK)};
    return error == JDWP_OK && out->bytes < 0 ? file_failure(call, path) : error;
}
