/* The attributes of the class itself (JVMS 4.7). */
#include <stdlib.h>
#include <string.h>

#include "vm/classfile/parse/parse.h"

enum { INNER_CLASS_SIZE = 8 };

static bool is_loadable(ConstantTag tag) {
    return (tag >= CONSTANT_INTEGER && tag <= CONSTANT_STRING) ||
           (tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_DYNAMIC);
}

static void parse_bootstrap(Parser *parser, const Attribute *attribute) {
    unsigned handle = take_16(parser);
    unsigned count = take_16(parser);
    REQUIRE(parser, has_tag(parser, handle, CONSTANT_METHOD_HANDLE),
            "bootstrap_method_index %u has bad constant type", handle);
    REQUIRE(parser, parser->next - attribute->start + 2 * count <= attribute->length,
            "Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value");
    while (count--) {
        unsigned argument = take_16(parser);
        REQUIRE(parser, is_loadable(pool_tag(parser->pool, argument)),
                "argument_index %u has bad constant type", argument);
    }
}

static void parse_bootstraps(Parser *parser, const Attribute *attribute) {
    ConstantPool *pool = parser->pool;
    REQUIRE(parser, attribute->length >= 2, "Invalid BootstrapMethods attribute length %u",
            attribute->length);
    expect(parser, attribute->length);
    pool->bootstrap_count = take_16(parser);
    REQUIRE(parser, parser->bootstraps_used <= pool->bootstrap_count,
            "Short length on BootstrapMethods");
    pool->bootstrap_offsets = ARENA_ARRAY(&parser->class->arena, uint32_t, pool->bootstrap_count);
    for (unsigned i = 0; i < pool->bootstrap_count; i++) {
        pool->bootstrap_offsets[i] = (uint32_t)(parser->next - pool->file.data);
        parse_bootstrap(parser, attribute);
    }
    REQUIRE(parser, is_at_end_of(parser, attribute), "Bad length on BootstrapMethods");
}

static void require_length(Parser *parser, const Attribute *attribute, const char *name,
                           uint32_t length) {
    REQUIRE(parser, attribute->length == length, "Wrong %s attribute length", name);
}

static void check_source_file(Parser *parser, const Attribute *attribute) {
    require_length(parser, attribute, "SourceFile", 2);
    unsigned index = take_16(parser);
    REQUIRE(parser, has_tag(parser, index, CONSTANT_UTF8),
            "Invalid SourceFile attribute at constant pool index %u", index);
}

static void check_enclosing_method(Parser *parser, const Attribute *attribute) {
    REQUIRE(parser, attribute->length == 4, "Wrong EnclosingMethod attribute length %u",
            attribute->length);
    unsigned class = take_16(parser);
    unsigned method = take_16(parser);
    REQUIRE(parser, class, "Invalid class index in EnclosingMethod attribute");
    REQUIRE(parser, has_tag(parser, class, CONSTANT_CLASS),
            "Invalid or out-of-bounds class index in EnclosingMethod attribute");
    REQUIRE(parser, !method || has_tag(parser, method, CONSTANT_NAME_AND_TYPE),
            "Invalid or out-of-bounds method index in EnclosingMethod attribute");
}

static void check_class_index(Parser *parser, const char *role) {
    unsigned index = take_16(parser);
    REQUIRE(parser, has_tag(parser, index, CONSTANT_CLASS),
            "%s class_info_index %u has bad constant type", role, index);
}

static void check_class_list(Parser *parser, const Attribute *attribute, const char *name,
                             const char *role) {
    unsigned count = take_16(parser);
    expect(parser, 2 * count);
    for (unsigned i = 0; i < count; i++) {
        check_class_index(parser, role);
    }
    require_length(parser, attribute, name, 2 + 2 * count);
}

static void check_inner_class(Parser *parser) {
    unsigned inner = take_16(parser);
    unsigned outer = take_16(parser);
    unsigned name = take_16(parser);
    REQUIRE(parser, has_tag(parser, inner, CONSTANT_CLASS),
            "inner_class_info_index %u has bad constant type", inner);
    REQUIRE(parser, !outer || has_tag(parser, outer, CONSTANT_CLASS),
            "outer_class_info_index %u has bad constant type", outer);
    REQUIRE(parser, !outer || !names_array(parser, outer), "Outer class is an array class");
    REQUIRE(parser, !name || has_tag(parser, name, CONSTANT_UTF8),
            "inner_name_index %u has bad constant type", name);
    REQUIRE(parser, inner != outer, "Class is both outer and inner class");
    checked_class_access(parser, take_16(parser) & (CLASS_FLAGS | MEMBER_FLAGS));
}

static int compare_inner_classes(const void *first, const void *second) {
    return memcmp(first, second, INNER_CLASS_SIZE);
}

static void check_inner_classes(Parser *parser, const Attribute *attribute) {
    unsigned count = take_16(parser);
    size_t size = INNER_CLASS_SIZE * count;
    expect(parser, size);
    char *sorted = arena_copy(&parser->scratch, parser->next, size);
    for (unsigned i = 0; i < count; i++) {
        check_inner_class(parser);
    }
    if (is_since(parser, VERSION_JAVA_5)) {
        qsort(sorted, count, INNER_CLASS_SIZE, compare_inner_classes);
        for (size_t at = INNER_CLASS_SIZE; at < size; at += INNER_CLASS_SIZE) {
            REQUIRE(parser, compare_inner_classes(sorted + at - INNER_CLASS_SIZE, sorted + at),
                    "Duplicate entry in InnerClasses attribute");
        }
        require_length(parser, attribute, "InnerClasses", 2 + size);
    }
}

static void check_record(Parser *parser, const Attribute *attribute) {
    for (unsigned count = take_16(parser); count; count--) {
        expect(parser, 6);
        unsigned name = take_16(parser);
        REQUIRE(parser, has_tag(parser, name, CONSTANT_UTF8),
                "Invalid constant pool index %u for name in Record attribute", name);
        check_field_name(parser, name);
        unsigned descriptor = take_16(parser);
        REQUIRE(parser, has_tag(parser, descriptor, CONSTANT_UTF8),
                "Invalid constant pool index %u for descriptor in Record attribute", descriptor);
        check_field_descriptor(parser, name, descriptor);
        AttributeList list = attributes_begin(parser, IN_COMPONENT);
        while (attributes_next(parser, &list)) {
        }
    }
    REQUIRE(parser, is_at_end_of(parser, attribute), "Record attribute has wrong length");
}

/* The checks that need no other attribute, in the order in which the file has them. */
static void check_in_place(Parser *parser, const AttributeList *list) {
    const Attribute *attribute = &list->current;
    switch (attribute->kind) {
    case ATTRIBUTE_SourceFile:
        check_source_file(parser, attribute);
        break;
    case ATTRIBUTE_EnclosingMethod:
        check_enclosing_method(parser, attribute);
        break;
    case ATTRIBUTE_NestHost:
        require_length(parser, attribute, "NestHost", 2);
        REQUIRE(parser, !attributes_seen(list, ATTRIBUTE_NestMembers),
                "Conflicting NestMembers and NestHost attributes");
        check_class_index(parser, "Nest-host");
        break;
    case ATTRIBUTE_NestMembers:
        REQUIRE(parser, !attributes_seen(list, ATTRIBUTE_NestHost),
                "Conflicting NestHost and NestMembers attributes");
        break;
    case ATTRIBUTE_PermittedSubclasses:
        REQUIRE(parser, !(parser->class->access & ACC_FINAL),
                "PermittedSubclasses attribute in final class");
        break;
    default:
        break;
    }
}

static const Attribute *revisit(Parser *parser, const Attribute *attribute) {
    parser->next = attribute->start;
    return attribute;
}

static void check_tables(Parser *parser, const Attribute *found) {
    const uint8_t *end = parser->next;
    if (found[ATTRIBUTE_InnerClasses].start) {
        check_inner_classes(parser, revisit(parser, &found[ATTRIBUTE_InnerClasses]));
    }
    if (found[ATTRIBUTE_NestMembers].start) {
        check_class_list(parser, revisit(parser, &found[ATTRIBUTE_NestMembers]), "NestMembers",
                         "Nest member");
    }
    if (found[ATTRIBUTE_Record].start) {
        check_record(parser, revisit(parser, &found[ATTRIBUTE_Record]));
    }
    if (found[ATTRIBUTE_PermittedSubclasses].start) {
        check_class_list(parser, revisit(parser, &found[ATTRIBUTE_PermittedSubclasses]),
                         "PermittedSubclasses", "Permitted subclass");
    }
    REQUIRE(parser, !parser->bootstraps_used || found[ATTRIBUTE_BootstrapMethods].start,
            "Missing BootstrapMethods attribute");
    parser->next = end;
}

void parse_class_attributes(Parser *parser) {
    Attribute found[ATTRIBUTE_UNKNOWN + 1] = {0};
    AttributeList list = attributes_begin(parser, IN_CLASS);
    parser->class->attributes = list.attributes;
    while (attributes_next(parser, &list)) {
        found[list.current.kind] = list.current;
        if (list.current.kind == ATTRIBUTE_BootstrapMethods) {
            parse_bootstraps(parser, &list.current);
        } else if (list.current.kind == ATTRIBUTE_Synthetic) {
            parser->class->access |= ACC_SYNTHETIC;
        } else if (parser->checking) {
            check_in_place(parser, &list);
        }
    }
    if (parser->checking) {
        check_tables(parser, found);
    }
}
