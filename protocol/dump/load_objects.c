/* The records of objects, arrays and roots. */
#include <string.h>

#include "protocol/dump/base64.h"
#include "protocol/dump/loading.h"

typedef VECTOR(const DumpShape *) Shapes;

static void read_placement(Loading *loading, const cJSON *entry, DumpShape *shape) {
    const cJSON *hash = member(entry, "hash");
    shape->placement = (TargetPlacement){
        .space =
            (JdwpSpace)as_number(loading, member(entry, "space"), JDWP_SPACE_EDEN, JDWP_SPACE_OLD),
        .age = (uint8_t)as_number(loading, member(entry, "age"), 0, TARGET_AGES - 1),
        .size = (uint64_t)as_number(loading, member(entry, "size"), 0, (int64_t)1 << 35),
        .header = as_value(loading, member(entry, "header"), TYPE_LONG),
        .hash = hash ? as_int(loading, hash) : 0,
        .is_inflated = cJSON_IsTrue(member(entry, "inflated"))};
    shape->is_dead = cJSON_IsTrue(member(entry, "dead"));
    expect(loading, shape->placement.space != JDWP_SPACE_YOUNG);
}

static Shapes read_shapes(Loading *loading, const cJSON *record, bool are_placed) {
    Shapes shapes = {0};
    EACH_ITEM(entry, loading, member(record, "shapes")) {
        DumpShape *shape = ARENA_NEW(loading->arena, DumpShape);
        shape->class = as_known(loading, member(entry, "class"), &loading->dump->classes);
        const char *tag = cJSON_GetStringValue(member(entry, "tag"));
        if (!expect(loading, tag && jdwp_tag_is_object((unsigned char)*tag))) {
            break;
        }
        bool is_array = *tag == JDWP_TAG_ARRAY;
        int64_t length = is_array ? as_number(loading, member(entry, "length"), 0, INT32_MAX) : 0;
        shape->outline = (TargetObject){(JdwpTag)*tag, shape->class->id, (int32_t)length};
        expect(loading, *shape->class->about.signature == (is_array ? '[' : 'L'));
        if (are_placed) {
            read_placement(loading, entry, shape);
        }
        VECTOR_PUSH_IN(loading->arena, &shapes, shape);
    }
    return shapes;
}

static const cJSON *read_identity(Loading *loading, const cJSON *entry, const Shapes *shapes,
                                  DumpObject *object) {
    const cJSON *cursor = first_of(loading, entry);
    object->id = as_count(loading, take(&cursor));
    int64_t index = as_number(loading, take(&cursor), 0, (int64_t)shapes->count - 1);
    object->shape = expect(loading, object->id) ? shapes->items[index] : NULL;
    return cursor;
}

/* In place of its outline, if there is one. */
static void add_object(Dump *dump, DumpObject *object) {
    uint32_t *number = sparse_cell(&dump->object_numbers, object->id);
    if (!*number) {
        VECTOR_PUSH(&dump->object_list, object);
        *number = (uint32_t)dump->object_list.count;
    }
    object->index = *number - 1;
    dump->object_list.items[object->index] = object;
    dump->captured_count += object->content != NULL;
}

void load_outlines(Loading *loading, const cJSON *record) {
    Shapes shapes = read_shapes(loading, record, false);
    EACH_ITEM(entry, loading, member(record, "objects")) {
        DumpObject object = {0};
        read_identity(loading, entry, &shapes, &object);
        if (!loading->problem && !dump_object(loading->dump, object.id)) {
            add_object(loading->dump, arena_copy(loading->arena, &object, sizeof object));
        }
    }
}

static void read_fields(Loading *loading, const DumpClass *class, const cJSON **cursor,
                        uint64_t *values) {
    if (class->super && class->super->instance_field_count) {
        read_fields(loading, class->super, cursor, values);
    }
    for (size_t i = 0; i < class->fields.count; i++) {
        const DumpField *field = &class->field_details[i];
        if (!(field->member.modifiers & ACC_STATIC)) {
            values[field->index] = as_value(loading, take(cursor), field->type);
        }
    }
}

static size_t capacity_for(size_t size) {
    return size <= 1 ? 1 : (size_t)1 << (64 - __builtin_clzll(size - 1));
}

/* The array's declared length is not trusted with memory: its content grows as it arrives. */
static void append_elements(Loading *loading, const cJSON *item, DumpObject *array) {
    Type type = array->shape->class->element_type;
    size_t size = type == TYPE_REFERENCE ? sizeof(JdwpId) : type_info[type].size;
    Buffer *bytes = &loading->bytes;
    const char *text = cJSON_GetStringValue(member(item, "text"));
    if (type == TYPE_REFERENCE) {
        EACH_ITEM(element, loading, item) {
            buffer_append(bytes, &(JdwpId){as_count(loading, element)}, size);
        }
    } else if (text) {
        buffer_append_text(bytes, text);
    } else {
        expect(loading, cJSON_IsString(item) && base64_decode(bytes, item->valuestring));
    }
    size_t used = array->value_count * size;
    size_t total = used + bytes->length;
    size_t whole = (size_t)array->shape->outline.length * size;
    if (expect(loading, bytes->length % size == 0 && total <= whole)) {
        if (!array->content || total > capacity_for(used)) {
            char *larger = arena_allocate(loading->arena, SMALLER(capacity_for(total), whole));
            array->content = used ? memcpy(larger, array->content, used) : larger;
        }
        memcpy(array->content + used, buffer_text(bytes), bytes->length);
        array->value_count = (uint32_t)(total / size);
    }
    buffer_truncate(bytes, 0);
}

void load_objects(Loading *loading, const cJSON *record) {
    Dump *dump = loading->dump;
    Shapes shapes = read_shapes(loading, record, true);
    EACH_ITEM(entry, loading, member(record, "objects")) {
        DumpObject *object = ARENA_NEW(loading->arena, DumpObject);
        const cJSON *cursor = read_identity(loading, entry, &shapes, object);
        object->address = as_count(loading, take(&cursor));
        if (loading->problem) {
            return;
        }
        const DumpClass *class = object->shape->class;
        if (class->element_type) {
            append_elements(loading, take(&cursor), object);
        } else {
            object->value_count = class->instance_field_count;
            object->content =
                arena_allocate(loading->arena, object->value_count * sizeof(uint64_t));
            read_fields(loading, class, &cursor, (uint64_t *)object->content);
        }
        const DumpObject *outline = dump_object(dump, object->id);
        if (expect(loading, !cursor && (!outline ||
                                        (!outline->content && outline->shape->outline.tag ==
                                                                  object->shape->outline.tag)))) {
            add_object(dump, object);
        }
    }
}

void load_elements(Loading *loading, const cJSON *record) {
    DumpObject *array = dump_object(loading->dump, as_count(loading, member(record, "array")));
    uint64_t first = as_count(loading, member(record, "first"));
    if (expect(loading, array && array->content && array->shape->class->element_type &&
                            first == array->value_count)) {
        append_elements(loading, member(record, "values"), array);
    }
}

void load_roots(Loading *loading, const cJSON *record) {
    EACH_ITEM(entry, loading, member(record, "roots")) {
        const cJSON *cursor = first_of(loading, entry);
        DumpRoot root = {.object = as_count(loading, take(&cursor))};
        root.about.kind =
            (JdwpRootKind)as_number(loading, take(&cursor), JDWP_ROOT_SLOT, JDWP_ROOT_VM);
        root.about.text = as_text(loading, take(&cursor));
        root.about.thread = as_count(loading, take(&cursor));
        root.about.depth = as_int(loading, take(&cursor));
        root.about.slot = as_int(loading, take(&cursor));
        root.about.holder = as_count(loading, take(&cursor));
        if (!loading->problem) {
            VECTOR_PUSH(&loading->dump->roots, root);
        }
    }
}
