/* The operations of target.h, answered from a dump in memory. */
#include <string.h>

#include "protocol/dump/model.h"
#include "protocol/heap/queries.h"
#include "protocol/support/string_layout.h"
#include "protocol/support/unicode.h"

/* Declares `name` as the table's entry for the id, or returns the error. */
#define FIND(Type, name, table, id, error)                   \
    const Type *name = dump_find(&dump_of(call)->table, id); \
    if (!name) {                                             \
        return error;                                        \
    }

/* An id that the dump does not know may have been lost with the end of the file. */
static JdwpError unknown(const TargetCall *call, JdwpError error) {
    return dump_of(call)->is_complete ? error : JDWP_ERROR_NOT_CAPTURED;
}

#define FIND_CLASS(name, id) \
    FIND(DumpClass, name, classes, id, unknown(call, JDWP_ERROR_INVALID_CLASS))
#define FIND_THREAD(name, id) \
    FIND(DumpThread, name, threads, id, unknown(call, JDWP_ERROR_INVALID_THREAD))
#define FIND_OBJECT(name, id)                                \
    const DumpObject *name = dump_object(dump_of(call), id); \
    if (!name) {                                             \
        return unknown(call, JDWP_ERROR_INVALID_OBJECT);     \
    }

JdwpValue dump_reference(const Dump *dump, JdwpId id) {
    const DumpObject *object = dump_object(dump, id);
    return (JdwpValue){object ? object->shape->outline.tag : JDWP_TAG_OBJECT, id};
}

static JdwpValue typed_value(const Dump *dump, Type type, uint64_t bits) {
    return type == TYPE_REFERENCE ? dump_reference(dump, bits)
                                  : (JdwpValue){(JdwpTag)type_info[type].letter, bits};
}

JdwpValue dump_element(const Dump *dump, const DumpObject *array, uint32_t index) {
    Type type = array->shape->class->element_type;
    size_t size = type == TYPE_REFERENCE ? sizeof(JdwpId) : type_info[type].size;
    uint64_t bits = 0;
    memcpy(&bits, array->content + index * size, size);
    int spare =
        type == TYPE_BYTE || type == TYPE_SHORT || type == TYPE_INT ? 64 - (int)size * 8 : 0;
    return typed_value(dump, type, (uint64_t)((int64_t)(bits << spare) >> spare));
}

static JdwpError info(TargetCall *call, TargetInfo *out) {
    *out = dump_of(call)->info;
    return JDWP_OK;
}

static void add_if_listed(TargetCall *call, const DumpClass *class, const char *signature,
                          TargetIds *out) {
    if (class && (class->element_type || class->about.status & JDWP_CLASS_PREPARED) &&
        (!signature || same_text(signature, class->about.signature))) {
        VECTOR_PUSH_IN(call->arena, out, class->id);
    }
}

static JdwpError classes(TargetCall *call, JdwpId loader, const char *signature, TargetIds *out) {
    const Dump *dump = dump_of(call);
    const TargetIds *visible = dump_find(&dump->loaders, loader);
    if (visible) {
        VECTOR_EACH (id, visible) {
            add_if_listed(call, dump_find(&dump->classes, *id), signature, out);
        }
        return JDWP_OK;
    }
    VECTOR_EACH (class, &dump->class_list) {
        if (!loader || (*class)->about.loader == loader) {
            add_if_listed(call, *class, signature, out);
        }
    }
    return JDWP_OK;
}

static JdwpError describe_class(TargetCall *call, JdwpId class_id, TargetClass *out) {
    FIND_CLASS(class, class_id)
    *out = class->about;
    return JDWP_OK;
}

static JdwpError fields(TargetCall *call, JdwpId class_id, TargetMembers *out) {
    FIND_CLASS(class, class_id)
    *out = class->fields;
    return JDWP_OK;
}

static JdwpError methods(TargetCall *call, JdwpId class_id, TargetMembers *out) {
    FIND_CLASS(class, class_id)
    *out = class->methods;
    return JDWP_OK;
}

static JdwpError describe_field(TargetCall *call, JdwpId id, TargetMember *out) {
    FIND(DumpField, field, fields, id, JDWP_ERROR_INVALID_FIELDID)
    *out = field->member;
    return JDWP_OK;
}

static JdwpError describe_method(TargetCall *call, JdwpId id, TargetMethod *out) {
    FIND(TargetMethod, method, methods, id, JDWP_ERROR_INVALID_METHODID)
    *out = *method;
    return JDWP_OK;
}

static JdwpError has_code(const DumpClass *class) {
    return class->has_pool ? JDWP_OK : JDWP_ERROR_NOT_CAPTURED;
}

static JdwpError constant_pool(TargetCall *call, JdwpId class_id, TargetPool *out) {
    FIND_CLASS(class, class_id)
    *out = class->pool;
    return has_code(class);
}

static JdwpError resolved_constants(TargetCall *call, JdwpId class_id, TargetConstants *out) {
    FIND_CLASS(class, class_id)
    *out = class->resolved;
    return has_code(class);
}

static JdwpError class_layout(TargetCall *call, JdwpId class_id, TargetLayout *out) {
    FIND_CLASS(class, class_id)
    *out = class->layout;
    return JDWP_OK;
}

static JdwpError modules(TargetCall *call, TargetIds *out) {
    *out = dump_of(call)->module_ids;
    return JDWP_OK;
}

static JdwpError describe_module(TargetCall *call, JdwpId id, JdwpBytes *name, JdwpId *loader) {
    FIND(DumpModule, module, modules, id, unknown(call, JDWP_ERROR_INVALID_MODULE))
    *name = module->name;
    *loader = module->loader;
    return JDWP_OK;
}

static JdwpError threads(TargetCall *call, TargetIds *out) {
    *out = dump_of(call)->thread_ids;
    return JDWP_OK;
}

static JdwpError virtual_threads(TargetCall *call, UNUSED uint32_t most_alike,
                                 TargetVirtualThreads *out) {
    *out = dump_of(call)->virtual_threads;
    return JDWP_OK;
}

static JdwpError describe_thread(TargetCall *call, JdwpId id, TargetThread *out) {
    FIND_THREAD(thread, id)
    *out = thread->about;
    out->group = dump_find(&dump_of(call)->groups, out->group) ? out->group : 0;
    return JDWP_OK;
}

static JdwpError describe_group(TargetCall *call, JdwpId id, TargetGroup *out) {
    if (!id) {
        *out = dump_of(call)->top_groups;
        return JDWP_OK;
    }
    FIND(TargetGroup, group, groups, id, unknown(call, JDWP_ERROR_INVALID_THREAD_GROUP))
    *out = *group;
    return JDWP_OK;
}

static JdwpError thread_monitors(TargetCall *call, JdwpId id, TargetThreadMonitors *out) {
    FIND_THREAD(thread, id)
    out->contended = dump_reference(dump_of(call), thread->monitors.contended.bits);
    VECTOR_EACH (held, &thread->monitors.held) {
        held->object = dump_reference(dump_of(call), held->object.bits);
    }
    out->held = thread->monitors.held;
    out->awaited_class = thread->monitors.awaited_class;
    out->initializer = thread->monitors.initializer;
    return JDWP_OK;
}

static JdwpError frame_count(TargetCall *call, JdwpId id, uint32_t *out) {
    FIND_THREAD(thread, id)
    *out = thread->depth;
    return JDWP_OK;
}

static JdwpError find_frame(TargetCall *call, JdwpId id, uint32_t depth, const DumpFrame **out) {
    FIND_THREAD(thread, id)
    if (depth >= thread->depth) {
        return JDWP_ERROR_INVALID_FRAMEID;
    }
    *out = dump_frame(dump_of(call), thread, depth);
    return JDWP_OK;
}

static JdwpError frame(TargetCall *call, JdwpId thread, uint32_t depth, TargetFrame *out) {
    const DumpFrame *found;
    JDWP_TRY(find_frame(call, thread, depth, &found));
    *out = found->site->frame;
    out->address = found->address;
    return JDWP_OK;
}

static JdwpError frame_sites(TargetCall *call, JdwpId id, uint32_t first, uint32_t count,
                             TargetSites *sites, uint32_t *site_of) {
    FIND_THREAD(thread, id)
    dump_frame_sites(thread, first, count, call->arena, sites, site_of);
    return JDWP_OK;
}

static const uint64_t *unpack(TargetCall *call, const char *tags, const uint64_t *stored,
                              TargetValues *out) {
    for (const char *tag = tags; *tag; tag++) {
        JdwpValue value = {(JdwpTag)*tag,
                           dump_stored_type((unsigned char)*tag) == TYPE_VOID ? 0 : *stored++};
        VECTOR_PUSH_IN(call->arena, out,
                       jdwp_tag_is_object(value.tag) ? dump_reference(dump_of(call), value.bits)
                                                     : value);
    }
    return stored;
}

static JdwpError frame_values(TargetCall *call, JdwpId thread, uint32_t depth,
                              TargetFrameValues *out) {
    const DumpFrame *found;
    JDWP_TRY(find_frame(call, thread, depth, &found));
    const uint64_t *operands = unpack(call, found->site->slot_tags, found->values, &out->slots);
    unpack(call, found->site->operand_tags, operands, &out->operands);
    return JDWP_OK;
}

static JdwpError describe_object(TargetCall *call, JdwpId id, TargetObject *out) {
    FIND_OBJECT(object, id)
    *out = object->shape->outline;
    return JDWP_OK;
}

static bool extends(const DumpClass *class, const DumpClass *ancestor) {
    while (class && class != ancestor) {
        class = class->super;
    }
    return class;
}

static JdwpError read_field(TargetCall *call, JdwpId id, JdwpId field_id, JdwpValue *out) {
    FIND(DumpField, field, fields, field_id, JDWP_ERROR_INVALID_FIELDID)
    if (field->member.modifiers & ACC_STATIC) {
        *out = typed_value(dump_of(call), field->type, field->value);
        return field->has_value ? JDWP_OK : JDWP_ERROR_NOT_CAPTURED;
    }
    FIND_OBJECT(object, id)
    if (object->shape->class->element_type || !extends(object->shape->class, field->owner)) {
        return JDWP_ERROR_INVALID_FIELDID;
    }
    if (!object->content) {
        return JDWP_ERROR_NOT_CAPTURED;
    }
    *out = typed_value(dump_of(call), field->type, ((uint64_t *)object->content)[field->index]);
    return JDWP_OK;
}

static JdwpError read_elements(TargetCall *call, JdwpId id, int32_t first, int32_t count,
                               JdwpValue *out) {
    FIND_OBJECT(array, id)
    if ((int64_t)first + count > array->value_count) {
        return JDWP_ERROR_NOT_CAPTURED;
    }
    for (int32_t i = 0; i < count; i++) {
        out[i] = dump_element(dump_of(call), array, (uint32_t)(first + i));
    }
    return JDWP_OK;
}

static JdwpError read_named(TargetCall *call, const DumpObject *object, const char *name,
                            JdwpValue *out) {
    VECTOR_EACH (field, &object->shape->class->fields) {
        if (same_text(field->name, name)) {
            return read_field(call, object->id, field->id, out);
        }
    }
    return JDWP_ERROR_INVALID_STRING;
}

static JdwpError read_string(TargetCall *call, JdwpId id, JdwpBytes *out) {
    FIND_OBJECT(string, id)
    JdwpValue value;
    JdwpValue coder;
    JDWP_TRY(read_named(call, string, STRING_BYTES_FIELD, &value));
    JDWP_TRY(read_named(call, string, STRING_CODER_FIELD, &coder));
    FIND_OBJECT(array, value.bits)
    if (array->shape->class->element_type != TYPE_BYTE) {
        return JDWP_ERROR_INVALID_STRING;
    }
    if (!array->content || array->value_count != (uint32_t)array->shape->outline.length) {
        return JDWP_ERROR_NOT_CAPTURED;
    }
    size_t count = string_units_in(array->value_count, string_coder_from(coder.bits));
    uint16_t *units = ARENA_ARRAY(call->arena, uint16_t, count);
    string_decode(array->content, string_coder_from(coder.bits), 0, count, units);
    AUTO_BUFFER Buffer text = {0};
    utf8_encode(&text, units, count, UTF8_STANDARD);
    *out = (JdwpBytes){arena_copy(call->arena, buffer_text(&text), text.length), text.length};
    return JDWP_OK;
}

static JdwpError object_monitor(TargetCall *call, JdwpId id, TargetMonitor *out) {
    FIND_OBJECT(object, id)
    const TargetMonitor *monitor = dump_find(&dump_of(call)->monitors, id);
    *out = monitor ? *monitor : (TargetMonitor){0};
    return JDWP_OK;
}

static JdwpError object_placement(TargetCall *call, JdwpId id, TargetPlacement *out) {
    FIND_OBJECT(object, id)
    *out = object->shape->placement;
    out->address = object->address;
    return object->content ? JDWP_OK : JDWP_ERROR_NOT_CAPTURED;
}

static JdwpError memory(TargetCall *call, TargetMemory *out) {
    *out = dump_of(call)->memory;
    return out->areas.count ? JDWP_OK : JDWP_ERROR_NOT_CAPTURED;
}

static JdwpError heap(TargetCall *call, TargetHeap *out) {
    *out = dump_of(call)->heap;
    return out->spaces.count ? JDWP_OK : JDWP_ERROR_NOT_CAPTURED;
}

const TargetOperations dump_operations = {
    .info = info,
    .classes = classes,
    .describe_class = describe_class,
    .fields = fields,
    .methods = methods,
    .describe_field = describe_field,
    .describe_method = describe_method,
    .constant_pool = constant_pool,
    .resolved_constants = resolved_constants,
    .class_layout = class_layout,
    .modules = modules,
    .describe_module = describe_module,
    .threads = threads,
    .virtual_threads = virtual_threads,
    .describe_thread = describe_thread,
    .describe_group = describe_group,
    .thread_monitors = thread_monitors,
    .frame_count = frame_count,
    .frame = frame,
    .frame_sites = frame_sites,
    .frame_values = frame_values,
    .describe_object = describe_object,
    .read_field = read_field,
    .read_elements = read_elements,
    .read_string = read_string,
    .object_monitor = object_monitor,
    .object_placement = object_placement,
    .memory = memory,
    .heap = heap,
    .open_heap = dump_open_heap,
    .heap_export = query_export,
};
