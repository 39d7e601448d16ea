/* The heap of a whole-heap dump, as an HPROF file with the dump's own ids. */
#include <errno.h>
#include <string.h>

#include "protocol/dump/model.h"
#include "protocol/hprof/hprof.h"

typedef struct Export {
    Dump *dump;
    Arena *arena;
    Hprof *hprof;
    Table thread_serials;
    int64_t object_count;
} Export;

static bool is_exported(const DumpClass *class) {
    return class && (*class->about.signature == 'L' || class->element_type);
}

static void declare_class(Export *export, const DumpClass *class) {
    const char *signature = class->about.signature;
    hprof_declare_class(export->hprof, class->id,
                        class->element_type
                            ? signature
                            : arena_string(export->arena, signature + 1, strlen(signature) - 2));
    VECTOR_EACH (field, &class->fields) {
        hprof_name(export->hprof, field->name);
    }
}

static void declare_thread(Export *export, JdwpId id) {
    const DumpThread *thread = dump_find(&export->dump->threads, id);
    HprofFrame *frames = ARENA_ARRAY(export->arena, HprofFrame, thread->depth);
    for (uint32_t i = 0; i < thread->depth; i++) {
        JdwpLocation at = dump_frame(export->dump, thread, i)->site->frame.location;
        const TargetMethod *method = dump_find(&export->dump->methods, at.method);
        const DumpClass *class = dump_find(&export->dump->classes, at.class_id);
        frames[i] = (HprofFrame){
            class->id, method->member.name, method->member.descriptor, class->about.source_file,
            at.offset < 0 ? HPROF_NATIVE_LINE : dump_line_at(method, at.offset)};
    }
    uintptr_t serial = hprof_declare_stack(export->hprof, frames, thread->depth);
    table_put(&export->thread_serials, id, (void *)serial);
}

static void write_class(Export *export, const DumpClass *class) {
    HprofField *fields = ARENA_ARRAY(export->arena, HprofField, class->fields.count);
    for (size_t i = 0; i < class->fields.count; i++) {
        const DumpField *field = &class->field_details[i];
        fields[i] = (HprofField){field->member.name, field->type,
                                 field->member.modifiers & ACC_STATIC, field->value};
    }
    hprof_class(export->hprof, &(HprofClass){.id = class->id,
                                             .super = class->about.super,
                                             .loader = class->about.loader,
                                             .instance_size = class->layout.instance_size,
                                             .fields = fields,
                                             .field_count = class->fields.count});
}

/* With no `hprof` it only measures. */
static size_t write_fields(Hprof *hprof, const DumpObject *object) {
    size_t size = 0;
    for (const DumpClass *class = object->shape->class; class; class = class->super) {
        for (size_t i = 0; i < class->fields.count; i++) {
            const DumpField *field = &class->field_details[i];
            if (field->member.modifiers & ACC_STATIC) {
                continue;
            }
            size += hprof_size_of(field->type);
            if (hprof) {
                hprof_value(hprof, field->type, ((const uint64_t *)object->content)[field->index]);
            }
        }
    }
    return size;
}

static void write_object(Export *export, const DumpObject *object) {
    const DumpClass *class = object->shape->class;
    export->object_count++;
    if (class->element_type) {
        size_t length = hprof_array(export->hprof, object->id, class->id, class->element_type,
                                    object->value_count);
        for (uint32_t i = 0; i < length; i++) {
            hprof_value(export->hprof, class->element_type,
                        dump_element(export->dump, object, i).bits);
        }
    } else if (!is_exported(dump_find(&export->dump->classes, object->id))) {
        hprof_instance(export->hprof, object->id, class->id, write_fields(NULL, object));
        write_fields(export->hprof, object);
    }
}

static void each_class(Export *export, void (*action)(Export *, const DumpClass *)) {
    VECTOR_EACH (class, &export->dump->class_list) {
        if (is_exported(*class)) {
            action(export, *class);
        }
    }
}

static void write_heap(Export *export) {
    const Dump *dump = export->dump;
    each_class(export, declare_class);
    VECTOR_EACH (thread, &dump->thread_ids) {
        declare_thread(export, *thread);
    }
    each_class(export, write_class);
    VECTOR_EACH (root, &dump->roots) {
        uintptr_t serial = (uintptr_t)dump_find(&export->thread_serials, root->about.thread);
        hprof_root(export->hprof, root->about.kind, root->object, (uint32_t)serial,
                   root->about.depth);
    }
    VECTOR_EACH (object, &dump->object_list) {
        write_object(export, *object);
    }
    table_free(&export->thread_serials);
}

JdwpError dump_heap_export(TargetCall *call, const char *path, TargetTally *out) {
    JDWP_TRY(dump_has_whole_heap(dump_of(call)));
    Export export = {dump_of(call), call->arena, .hprof = hprof_create(path)};
    if (export.hprof) {
        write_heap(&export);
        *out = (TargetTally){export.object_count, hprof_close(export.hprof, true)};
    }
    if (!export.hprof || out->bytes < 0) {
        buffer_format(&call->detail, "%s: %s", path, strerror(errno));
        return JDWP_ERROR_FILE_FAILED;
    }
    return JDWP_OK;
}
