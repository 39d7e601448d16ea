/* The records of objects and arrays. */
#include <string.h>

#include "protocol/dump/base64.h"
#include "protocol/dump/entries.h"

typedef VECTOR(const DumpShape *) Shapes;

enum {
    OBJECT_MEMORY = sizeof(DumpObject) + sizeof(DumpObject *),
    /* An id that has no neighbours takes a page of `object_numbers` to itself. */
    NUMBER_PAGE_MEMORY = 192,
};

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
    shape->is_new = cJSON_IsTrue(member(entry, "new"));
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

/* Returns the index of its shape. */
static size_t read_identity(Entries *entries, const Shapes *shapes, DumpObject *object) {
    object->id = entry_value(entries, &entries->leading[0], TYPE_REFERENCE);
    int64_t index = entry_number(entries, &entries->leading[1], 0, (int64_t)shapes->count - 1);
    object->shape = expect(entries->loading, object->id) ? shapes->items[index] : NULL;
    return (size_t)index;
}

/* In place of its outline, if there is one. */
static void add_object(Entries *entries, DumpObject *object) {
    Dump *dump = entries->loading->dump;
    size_t pages = dump->object_numbers.pages.count;
    uint32_t *number = sparse_cell(&dump->object_numbers, object->id);
    entry_reserve(entries, (dump->object_numbers.pages.count - pages) * NUMBER_PAGE_MEMORY);
    if (!*number) {
        VECTOR_PUSH(&dump->object_list, object);
        *number = (uint32_t)dump->object_list.count;
    }
    object->index = *number - 1;
    dump->object_list.items[object->index] = object;
    dump->captured_count += object->content != NULL;
    dump->object_bytes += object->shape->placement.size;
}

void load_outlines(Loading *loading, const cJSON *record) {
    Shapes shapes = read_shapes(loading, record, false);
    Entries entries = entries_open(loading, record, "objects");
    while (entries_next(&entries) && entry_reserve(&entries, OBJECT_MEMORY)) {
        DumpObject object = {0};
        read_identity(&entries, &shapes, &object);
        if (!loading->problem && !dump_object(loading->dump, object.id)) {
            add_object(&entries, arena_copy(loading->arena, &object, sizeof object));
        }
    }
}

static void read_fields(Entries *entries, const DumpClass *class, Column *columns,
                        uint64_t *values) {
    if (class->super && class->super->instance_field_count) {
        read_fields(entries, class->super, columns, values);
    }
    for (size_t i = 0; i < class->fields.count; i++) {
        const DumpField *field = &class->field_details[i];
        if (!(field->member.modifiers & ACC_STATIC)) {
            values[field->index] = entry_value(entries, &columns[field->index], field->type);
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

/* `columns` are those of the object's shape, or NULL until they are first needed. */
static void read_content(Entries *entries, DumpObject *object, Column **columns, Arena *passing) {
    const DumpClass *class = object->shape->class;
    if (class->element_type) {
        append_elements(entries->loading, entry_array(entries), object);
    } else if (entry_reserve(entries, class->instance_field_count * sizeof(uint64_t))) {
        object->value_count = class->instance_field_count;
        uint64_t *values = ARENA_ARRAY(entries->loading->arena, uint64_t, object->value_count);
        *columns = *columns ? *columns : ARENA_ARRAY(passing, Column, object->value_count);
        read_fields(entries, class, *columns, values);
        object->content = (char *)values;
    }
}

static bool may_add(const Dump *dump, const DumpObject *object) {
    const DumpObject *outline = dump_object(dump, object->id);
    return !outline ||
           (!outline->content && outline->shape->outline.tag == object->shape->outline.tag);
}

void load_objects(Loading *loading, const cJSON *record) {
    AUTO_RELEASE Arena passing = {0};
    Shapes shapes = read_shapes(loading, record, true);
    Column **columns = ARENA_ARRAY(&passing, Column *, shapes.count);
    Entries entries = entries_open(loading, record, "objects");
    while (entries_next(&entries) && entry_reserve(&entries, OBJECT_MEMORY)) {
        DumpObject *object = ARENA_NEW(loading->arena, DumpObject);
        size_t shape = read_identity(&entries, &shapes, object);
        object->address = entry_value(&entries, &entries.leading[2], TYPE_REFERENCE);
        if (loading->problem) {
            return;
        }
        read_content(&entries, object, &columns[shape], &passing);
        if (expect(loading, !entries.next_item && may_add(loading->dump, object))) {
            add_object(&entries, object);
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
