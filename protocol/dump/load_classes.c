/* The records of classes, their code, their loaders and their modules. */
#include <string.h>

#include "protocol/dump/loading.h"

enum { DEEPEST_HIERARCHY = 1000 };

static const char *as_descriptor(Loading *loading, const cJSON *item, bool is_method) {
    const char *descriptor = as_text(loading, item);
    bool is_valid = is_method ? descriptor_is_method(descriptor) : descriptor_is_field(descriptor);
    return expect(loading, is_valid) ? descriptor : "I";
}

static TargetMember take_member(Loading *loading, const cJSON **cursor, JdwpId class_id,
                                bool is_method) {
    TargetMember taken = {.id = as_count(loading, take(cursor)), .class_id = class_id};
    taken.name = as_text(loading, take(cursor));
    taken.descriptor = as_descriptor(loading, take(cursor), is_method);
    taken.modifiers = as_int(loading, take(cursor));
    taken.generic_signature = as_optional_text(loading, take(cursor));
    expect(loading, taken.id);
    return taken;
}

static void read_fields(Loading *loading, const cJSON *list, DumpClass *class) {
    class->field_details = ARENA_ARRAY(loading->arena, DumpField, cJSON_GetArraySize(list));
    EACH_ITEM(entry, loading, list) {
        const cJSON *cursor = first_of(loading, entry);
        DumpField *field = &class->field_details[class->fields.count];
        field->member = take_member(loading, &cursor, class->id, false);
        field->owner = class;
        field->type = type_of_letter(*field->member.descriptor);
        if (!(field->member.modifiers & ACC_STATIC)) {
            field->index = class->instance_field_count++;
        } else if (cursor) {
            field->has_value = true;
            field->value = as_value(loading, cursor, field->type);
        }
        VECTOR_PUSH_IN(loading->arena, &class->fields, field->member);
    }
}

static void read_supertypes(Loading *loading, const cJSON *record, DumpClass *class) {
    const Table *classes = &loading->dump->classes;
    class->about.super = as_count(loading, member(record, "super"));
    class->about.interfaces = as_ids(loading, member(record, "interfaces"));
    class->super = class->about.super ? as_known(loading, member(record, "super"), classes) : NULL;
    if (class->super) {
        class->depth = class->super->depth + 1;
        class->instance_field_count = class->super->instance_field_count;
    }
    VECTOR_EACH (id, &class->about.interfaces) {
        const DumpClass *interface = dump_find(classes, *id);
        class->depth = expect(loading, interface) ? LARGER(class->depth, interface->depth + 1) : 0;
    }
    expect(loading, class->depth < DEEPEST_HIERARCHY);
}

static void read_about(Loading *loading, const cJSON *record, TargetClass *about) {
    about->signature = as_text(loading, member(record, "signature"));
    about->generic_signature = as_optional_text(loading, member(record, "generic"));
    about->source_file = as_optional_text(loading, member(record, "source"));
    if (member(record, "debug_extension")) {
        about->debug_extension = as_base64(loading, member(record, "debug_extension"));
    }
    about->tag =
        (JdwpTypeTag)as_number(loading, member(record, "tag"), JDWP_TYPE_CLASS, JDWP_TYPE_ARRAY);
    about->status = as_int(loading, member(record, "status"));
    about->modifiers = as_int(loading, member(record, "modifiers"));
    about->major_version = as_short(loading, member(record, "major"));
    about->minor_version = as_short(loading, member(record, "minor"));
    about->loader = as_count(loading, member(record, "loader"));
    about->module = as_count(loading, member(record, "module"));
    expect(loading, descriptor_is_field(about->signature) || same_text(about->signature, "V"));
    expect(loading, (about->tag == JDWP_TYPE_ARRAY) == (*about->signature == '['));
}

static void add_method(Dump *dump, TargetMethod method) {
    TargetMethod *kept = arena_copy(&dump->arena, &method, sizeof method);
    table_put(&dump->methods, method.member.id, kept);
}

void load_class(Loading *loading, const cJSON *record) {
    Dump *dump = loading->dump;
    DumpClass *class = ARENA_NEW(loading->arena, DumpClass);
    class->id = as_new_id(loading, member(record, "id"), &dump->classes);
    read_about(loading, record, &class->about);
    read_supertypes(loading, record, class);
    read_fields(loading, member(record, "fields"), class);
    EACH_ITEM(entry, loading, member(record, "methods")) {
        const cJSON *cursor = first_of(loading, entry);
        VECTOR_PUSH_IN(loading->arena, &class->methods,
                       take_member(loading, &cursor, class->id, true));
    }
    class->layout.instance_size = (uint32_t)as_int(loading, member(record, "instance_size"));
    class->layout.origin = as_optional_text(loading, member(record, "origin"));
    TargetIds method_table = as_ids(loading, member(record, "method_table"));
    if (loading->problem) {
        return;
    }
    const char *signature = class->about.signature;
    class->element_type = *signature == '[' ? type_of_letter(signature[1]) : 0;
    table_put(&dump->classes, class->id, class);
    class->index = dump->class_list.count;
    VECTOR_PUSH(&dump->class_list, class);
    for (size_t i = 0; i < class->fields.count; i++) {
        table_put(&dump->fields, class->fields.items[i].id, &class->field_details[i]);
    }
    VECTOR_EACH (method, &class->methods) {
        add_method(dump, (TargetMethod){.member = *method});
    }
    VECTOR_EACH (id, &method_table) {
        const TargetMethod *method = dump_find(&dump->methods, *id);
        TargetMember entry = method ? method->member : (TargetMember){0};
        VECTOR_PUSH_IN(loading->arena, &class->layout.method_table, entry);
    }
}

static const cJSON *take_shorts(Loading *loading, const cJSON *entry, uint16_t *numbers,
                                size_t count) {
    const cJSON *cursor = first_of(loading, entry);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = as_short(loading, take(&cursor));
    }
    return cursor;
}

static void read_tables(Loading *loading, const cJSON *record, TargetMethod *method) {
    uint16_t row[4];
    EACH_ITEM(entry, loading, member(record, "lines")) {
        take_shorts(loading, entry, row, 2);
        VECTOR_PUSH_IN(loading->arena, &method->lines, (TargetLine){row[0], row[1]});
    }
    EACH_ITEM(entry, loading, member(record, "handlers")) {
        take_shorts(loading, entry, row, 4);
        VECTOR_PUSH_IN(loading->arena, &method->handlers,
                       (TargetHandler){row[0], row[1], row[2], row[3]});
    }
    method->has_variables = member(record, "variables");
    if (!method->has_variables) {
        return;
    }
    EACH_ITEM(entry, loading, member(record, "variables")) {
        const cJSON *cursor = take_shorts(loading, entry, row, 3);
        TargetVariable variable = {row[0], row[1], row[2], .name = as_text(loading, take(&cursor))};
        variable.descriptor = as_descriptor(loading, take(&cursor), false);
        variable.generic_signature = as_optional_text(loading, cursor);
        VECTOR_PUSH_IN(loading->arena, &method->variables, variable);
    }
}

void load_method(Loading *loading, const cJSON *record) {
    const DumpClass *class = as_known(loading, member(record, "class"), &loading->dump->classes);
    const cJSON *cursor = first_of(loading, member(record, "member"));
    TargetMethod method = {.member = take_member(loading, &cursor, class ? class->id : 0, true)};
    method.code = as_base64(loading, member(record, "code"));
    method.max_stack = as_short(loading, member(record, "max_stack"));
    method.max_locals = as_short(loading, member(record, "max_locals"));
    method.tier = (JdwpTier)as_number(loading, member(record, "tier"), 0, JDWP_TIER_NATIVE);

    read_tables(loading, record, &method);
    if (expect(loading, method.code.length <= UINT16_MAX)) {
        add_method(loading->dump, method);
    }
}

void load_pool(Loading *loading, const cJSON *record) {
    DumpClass *class = as_known(loading, member(record, "class"), &loading->dump->classes);
    TargetPool pool = {as_short(loading, member(record, "count")),
                       as_base64(loading, member(record, "bytes"))};
    TargetConstants resolved = {0};
    EACH_ITEM(entry, loading, member(record, "resolved")) {
        TargetConstant constant;
        const cJSON *text = take_shorts(loading, entry, &constant.index, 1);
        constant.text = as_text(loading, text);
        VECTOR_PUSH_IN(loading->arena, &resolved, constant);
    }
    if (!loading->problem) {
        class->has_pool = true;
        class->pool = pool;
        class->resolved = resolved;
    }
}

void load_loader(Loading *loading, const cJSON *record) {
    JdwpId id = as_new_id(loading, member(record, "id"), &loading->dump->loaders);
    TargetIds visible = as_ids(loading, member(record, "classes"));
    if (!loading->problem) {
        table_put(&loading->dump->loaders, id,
                  arena_copy(loading->arena, &visible, sizeof visible));
    }
}

void load_module(Loading *loading, const cJSON *record) {
    Dump *dump = loading->dump;
    JdwpId id = as_new_id(loading, member(record, "id"), &dump->modules);
    DumpModule module = {as_name(loading, member(record, "name")),
                         as_count(loading, member(record, "loader"))};
    if (!loading->problem) {
        table_put(&dump->modules, id, arena_copy(loading->arena, &module, sizeof module));
        VECTOR_PUSH_IN(loading->arena, &dump->module_ids, id);
    }
}
