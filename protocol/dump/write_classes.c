/* The records of classes, their code, their loaders and their modules. */
#include <string.h>

#include "protocol/dump/writing.h"

/* Every class with a frame has its code in the dump. The program's other classes, but not the boot
   loader's, share this much more. */
#define CODE_BUDGET (1 * MIB)

static void put_member(Buffer *line, const TargetMember *member) {
    put_number(line, NULL, (int64_t)member->id);
    put_text(line, NULL, member->name);
    put_text(line, NULL, member->descriptor);
    put_number(line, NULL, member->modifiers);
    put_text(line, NULL, member->generic_signature);
}

static void put_fields(Writer *writer, Buffer *line, JdwpId id, WrittenClass *written) {
    TargetMembers fields = {0};
    writer->operations->fields(&writer->call, id, &fields);
    put_open(line, "fields", '[');
    VECTOR_EACH (field, &fields) {
        Type type = type_of_letter(*field->descriptor);
        JdwpValue value = {0};
        put_open(line, NULL, '[');
        put_member(line, field);
        if (!(field->modifiers & ACC_STATIC)) {
            VECTOR_PUSH_IN(&writer->lasting, &written->field_types, type);
        } else if (ASK(writer, read_field, 0, field->id, &value)) {
            put_value(line, NULL, type, value.bits);
        }
        put_close(line, ']');
        if (type == TYPE_REFERENCE && value.bits) {
            VECTOR_PUSH(&writer->later, value.bits);
        }
    }
    put_close(line, ']');
}

static void put_methods(Writer *writer, Buffer *line, JdwpId id) {
    TargetMembers methods = {0};
    writer->operations->methods(&writer->call, id, &methods);
    put_open(line, "methods", '[');
    VECTOR_EACH (method, &methods) {
        put_open(line, NULL, '[');
        put_member(line, method);
        put_close(line, ']');
    }
    put_close(line, ']');
}

static void put_layout(Writer *writer, Buffer *line, JdwpId id) {
    TargetLayout layout = {0};
    writer->operations->class_layout(&writer->call, id, &layout);
    put_number(line, "instance_size", layout.instance_size);
    put_text(line, "origin", layout.origin);
    put_open(line, "method_table", '[');
    VECTOR_EACH (method, &layout.method_table) {
        put_number(line, NULL, (int64_t)method->id);
    }
    put_close(line, ']');
}

static WrittenClass *remember_class(Writer *writer, JdwpId id, const TargetClass *class) {
    WrittenClass *super = write_class(writer, class->super);
    VECTOR_EACH (interface, &class->interfaces) {
        write_class(writer, *interface);
    }
    WrittenClass *written = ARENA_NEW(&writer->lasting, WrittenClass);
    AUTO_BUFFER Buffer name = {0};
    descriptor_append_name(&name, class->signature);
    written->name = arena_string(&writer->lasting, buffer_text(&name), name.length);
    written->element_type = *class->signature == '[' ? type_of_letter(class->signature[1]) : 0;
    for (size_t i = 0; super && i < super->field_types.count; i++) {
        VECTOR_PUSH_IN(&writer->lasting, &written->field_types, super->field_types.items[i]);
    }
    table_put(&writer->classes, id, written);
    VECTOR_PUSH(&writer->later, id);
    VECTOR_PUSH(&writer->later, class->loader);
    VECTOR_PUSH(&writer->later, class->module);
    return written;
}

WrittenClass *write_class(Writer *writer, JdwpId id) {
    WrittenClass *written = id ? table_get(&writer->classes, id) : NULL;
    TargetClass class = {0};
    if (written || !id || !ASK(writer, describe_class, id, &class)) {
        return written;
    }
    written = remember_class(writer, id, &class);
    Buffer *line = writer_begin(writer, "class");
    put_number(line, "id", (int64_t)id);
    put_text(line, "signature", class.signature);
    put_text(line, "generic", class.generic_signature);
    put_text(line, "source", class.source_file);
    if (class.debug_extension.bytes) {
        put_base64(line, "debug_extension", class.debug_extension.bytes,
                   class.debug_extension.length);
    }
    put_number(line, "tag", class.tag);
    put_number(line, "status", class.status);
    put_number(line, "modifiers", class.modifiers);
    put_number(line, "major", class.major_version);
    put_number(line, "minor", class.minor_version);
    put_number(line, "super", (int64_t) class.super);
    put_ids(line, "interfaces", &class.interfaces);
    put_number(line, "loader", (int64_t) class.loader);
    put_number(line, "module", (int64_t) class.module);
    put_fields(writer, line, id, written);
    put_methods(writer, line, id);
    put_layout(writer, line, id);
    put_end(&writer->lines);
    return written;
}

static void put_numbers(Buffer *line, const uint16_t *numbers, size_t count) {
    put_open(line, NULL, '[');
    for (size_t i = 0; i < count; i++) {
        put_number(line, NULL, numbers[i]);
    }
}

static void put_tables(Buffer *line, const TargetMethod *method) {
    put_open(line, "lines", '[');
    VECTOR_EACH (entry, &method->lines) {
        put_numbers(line, (uint16_t[]){entry->offset, entry->line}, 2);
        put_close(line, ']');
    }
    put_close(line, ']');
    put_open(line, "handlers", '[');
    VECTOR_EACH (entry, &method->handlers) {
        put_numbers(line, (uint16_t[]){entry->start, entry->end, entry->handler, entry->catch_type},
                    4);
        put_close(line, ']');
    }
    put_close(line, ']');
    if (method->has_variables) {
        put_open(line, "variables", '[');
        VECTOR_EACH (entry, &method->variables) {
            put_numbers(line, (uint16_t[]){entry->start, entry->length, entry->slot}, 3);
            put_text(line, NULL, entry->name);
            put_text(line, NULL, entry->descriptor);
            put_text(line, NULL, entry->generic_signature);
            put_close(line, ']');
        }
        put_close(line, ']');
    }
}

static void write_method(Writer *writer, JdwpId id) {
    TargetMethod method = {0};
    if (!ASK(writer, describe_method, id, &method)) {
        return;
    }
    Buffer *line = writer_begin(writer, "method");
    put_number(line, "class", (int64_t)method.member.class_id);
    put_open(line, "member", '[');
    put_member(line, &method.member);
    put_close(line, ']');
    put_base64(line, "code", method.code.bytes, method.code.length);
    put_number(line, "max_stack", method.max_stack);
    put_number(line, "max_locals", method.max_locals);
    put_number(line, "tier", method.tier);
    put_tables(line, &method);
    put_end(&writer->lines);
    writer->code_bytes += method.code.length;
}

static void write_pool(Writer *writer, JdwpId id) {
    TargetPool pool = {0};
    TargetConstants resolved = {0};
    writer->operations->constant_pool(&writer->call, id, &pool);
    writer->operations->resolved_constants(&writer->call, id, &resolved);
    Buffer *line = writer_begin(writer, "pool");
    put_number(line, "class", (int64_t)id);
    put_number(line, "count", pool.count);
    put_base64(line, "bytes", pool.bytes.bytes, pool.bytes.length);
    put_open(line, "resolved", '[');
    VECTOR_EACH (constant, &resolved) {
        put_numbers(line, &constant->index, 1);
        put_text(line, NULL, constant->text);
        put_close(line, ']');
    }
    put_close(line, ']');
    put_end(&writer->lines);
    writer->code_bytes += pool.bytes.length;
}

void write_code(Writer *writer, JdwpId id) {
    WrittenClass *written = write_class(writer, id);
    TargetMembers methods = {0};
    if (!written || written->has_code || !ASK(writer, methods, id, &methods)) {
        return;
    }
    written->has_code = true;
    write_pool(writer, id);
    VECTOR_EACH (method, &methods) {
        write_method(writer, method->id);
    }
}

static void write_loader(Writer *writer, JdwpId loader) {
    TargetIds visible = {0};
    if (writer_mark(writer, loader, MARK_DESCRIBED) &&
        ASK(writer, classes, loader, NULL, &visible)) {
        Buffer *line = writer_begin(writer, "loader");
        put_number(line, "id", (int64_t)loader);
        put_ids(line, "classes", &visible);
        put_end(&writer->lines);
    }
}

static void write_modules(Writer *writer) {
    TargetIds modules = {0};
    writer->operations->modules(&writer->call, &modules);
    VECTOR_EACH (module, &modules) {
        JdwpBytes name = {0};
        JdwpId loader = 0;
        writer->operations->describe_module(&writer->call, *module, &name, &loader);
        Buffer *line = writer_begin(writer, "module");
        put_number(line, "id", (int64_t)*module);
        put_utf8(line, "name", name.bytes, name.length);
        put_number(line, "loader", (int64_t)loader);
        put_end(&writer->lines);
        VECTOR_PUSH(&writer->later, *module);
    }
}

void write_remaining_classes(Writer *writer) {
    TargetIds all = {0};
    writer->operations->classes(&writer->call, 0, NULL, &all);
    all.items = arena_copy(&writer->lasting, all.items, all.count * sizeof(JdwpId));
    writer->code_bytes = 0;
    VECTOR_EACH (id, &all) {
        TargetClass class = {0};
        if (write_class(writer, *id) && ASK(writer, describe_class, *id, &class)) {
            write_loader(writer, class.loader);
            if (writer->request->full_heap || (class.loader && writer->code_bytes < CODE_BUDGET)) {
                write_code(writer, *id);
            }
        }
        arena_release(&writer->passing);
    }
    write_modules(writer);
}
