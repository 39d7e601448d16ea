/* The constant pool (JVMS 4.4): where each entry lies, then what it refers to, then its text. */
#include "vm/classfile/parse/parse.h"

static const struct {
    uint8_t size; /* 0 for an unknown tag */
    uint8_t since;
} layouts[256] = {
    [CONSTANT_UTF8] = {2},
    [CONSTANT_INTEGER] = {4},
    [CONSTANT_FLOAT] = {4},
    [CONSTANT_LONG] = {8},
    [CONSTANT_DOUBLE] = {8},
    [CONSTANT_CLASS] = {2},
    [CONSTANT_STRING] = {2},
    [CONSTANT_FIELD] = {4},
    [CONSTANT_METHOD] = {4},
    [CONSTANT_INTERFACE_METHOD] = {4},
    [CONSTANT_NAME_AND_TYPE] = {4},
    [CONSTANT_METHOD_HANDLE] = {3, VERSION_JAVA_7},
    [CONSTANT_METHOD_TYPE] = {2, VERSION_JAVA_7},
    [CONSTANT_DYNAMIC] = {4, VERSION_JAVA_11},
    [CONSTANT_INVOKE_DYNAMIC] = {4, VERSION_JAVA_7},
    [CONSTANT_MODULE] = {2, VERSION_JAVA_9},
    [CONSTANT_PACKAGE] = {2, VERSION_JAVA_9},
};

static void check_tag(Parser *parser, ConstantTag tag) {
    bool allowed = is_since(parser, layouts[tag].since);
    bool modular = tag == CONSTANT_MODULE || tag == CONSTANT_PACKAGE;
    REQUIRE(parser, layouts[tag].size && (allowed || !modular), "Unknown constant tag %u", tag);
    REQUIRE(parser, allowed, "Class file version does not support constant tag %u", tag);
    if (modular && !parser->module_tag) {
        parser->module_tag = tag;
    }
}

static void locate_entries(Parser *parser) {
    ConstantPool *pool = parser->pool;
    for (unsigned index = 1; index < pool->count; index++) {
        ConstantTag tag = pool->tags[index] = *take(parser, 1);
        pool->offsets[index] = (uint32_t)(parser->next - pool->file.data);
        unsigned size = layouts[tag].size;
        if (tag == CONSTANT_UTF8) {
            take(parser, take_16(parser));
            expect(parser, 1);
            REQUIRE(parser, !parser->checking || is_legal_utf8(parser, pool_text(pool, index)),
                    "Illegal UTF8 string in constant pool");
            continue;
        }
        if (!size || layouts[tag].since) {
            check_tag(parser, tag);
        } else if (size == 8) {
            REQUIRE(parser, index + 1 < pool->count, "Invalid constant pool entry %u", index);
            index++;
        }
        take(parser, size);
    }
}

static void check_operand(Parser *parser, unsigned index, unsigned which, ConstantTag tag) {
    unsigned operand = pool_operand(parser->pool, index, which);
    REQUIRE(parser, has_tag(parser, operand, tag), "Invalid constant pool index %u", operand);
}

static void check_handle_target(Parser *parser, unsigned index) {
    HandleReference handle = pool_handle(parser->pool, index);
    REQUIRE(parser, handle.member && handle.member < parser->pool->count,
            "Invalid constant pool index %u", handle.member);
    REQUIRE(parser, handle.kind >= REF_GET_FIELD && handle.kind <= REF_INVOKE_INTERFACE,
            "Bad method handle kind at constant pool index %u", index);
    ConstantTag tag = pool_tag(parser->pool, handle.member);
    const char *wanted = "a method";
    bool fits = tag == CONSTANT_METHOD;
    if (handle.kind <= REF_PUT_STATIC) {
        wanted = "a field";
        fits = tag == CONSTANT_FIELD;
    } else if (handle.kind == REF_INVOKE_INTERFACE) {
        wanted = "an interface method";
        fits = tag == CONSTANT_INTERFACE_METHOD;
    } else if (handle.kind == REF_INVOKE_STATIC || handle.kind == REF_INVOKE_SPECIAL) {
        fits |= tag == CONSTANT_INTERFACE_METHOD && is_since(parser, VERSION_JAVA_8);
    }
    if (!fits) {
        parse_fail(parser, "Invalid constant pool index %u in class file %s (not %s)",
                   handle.member, parser->name, wanted);
    }
}

static void check_references(Parser *parser, unsigned index) {
    switch (parser->pool->tags[index]) {
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE:
        check_operand(parser, index, 0, CONSTANT_UTF8);
        break;
    case CONSTANT_FIELD:
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
        check_operand(parser, index, 0, CONSTANT_CLASS);
        check_operand(parser, index, 1, CONSTANT_NAME_AND_TYPE);
        break;
    case CONSTANT_NAME_AND_TYPE:
        check_operand(parser, index, 0, CONSTANT_UTF8);
        check_operand(parser, index, 1, CONSTANT_UTF8);
        break;
    case CONSTANT_METHOD_HANDLE:
        check_handle_target(parser, index);
        break;
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        parser->bootstraps_used =
            LARGER(parser->bootstraps_used, pool_operand(parser->pool, index, 0) + 1U);
        check_operand(parser, index, 1, CONSTANT_NAME_AND_TYPE);
        break;
    default:
        break;
    }
}

static bool has_initial(const Parser *parser, unsigned index, uint8_t letter) {
    Bytes text = pool_text(parser->pool, index);
    return text.length && text.data[0] == letter;
}

static void check_not_empty(Parser *parser, unsigned index) {
    if (!pool_text(parser->pool, index).length) {
        parse_fail(parser, "Illegal zero length constant pool entry at %u in class %s", index,
                   parser->name);
    }
}

static void check_name_and_type(Parser *parser, unsigned index) {
    unsigned name = pool_operand(parser->pool, index, 0);
    unsigned descriptor = pool_operand(parser->pool, index, 1);
    check_not_empty(parser, descriptor);
    check_not_empty(parser, name);
    if (has_initial(parser, descriptor, '(')) {
        check_method_name(parser, name);
        check_method_descriptor(parser, name, descriptor);
    } else {
        check_field_name(parser, name);
        check_field_descriptor(parser, name, descriptor);
    }
}

static unsigned member_name_index(const Parser *parser, unsigned member) {
    return pool_operand(parser->pool, pool_operand(parser->pool, member, 1), 0);
}

static bool names_constructor(const Parser *parser, unsigned name) {
    return has_initial(parser, name, '<') && pool_symbol(parser->pool, name) == SYMBOL("<init>");
}

static void check_member(Parser *parser, unsigned index, const char *sort, bool is_method) {
    unsigned name = member_name_index(parser, index);
    unsigned descriptor = pool_operand(parser->pool, pool_operand(parser->pool, index, 1), 1);
    if (has_initial(parser, descriptor, '(') != is_method) {
        fail_descriptor(parser, sort, name, descriptor);
    }
    if (has_tag(parser, index, CONSTANT_METHOD)) {
        REQUIRE(parser, !has_initial(parser, name, '<') || names_constructor(parser, name),
                "Bad method name at constant pool index %u", name);
    }
}

static void check_handle_name(Parser *parser, unsigned index) {
    HandleReference handle = pool_handle(parser->pool, index);
    unsigned name = member_name_index(parser, handle.member);
    if (handle.kind == REF_NEW_INVOKE_SPECIAL) {
        REQUIRE(parser, names_constructor(parser, name),
                "Bad constructor name at constant pool index %u", name);
    } else if (handle.kind >= REF_INVOKE_VIRTUAL && handle.kind != REF_INVOKE_INTERFACE) {
        REQUIRE(parser, !names_constructor(parser, name),
                "Bad method name at constant pool index %u", name);
    }
}

static void check_text(Parser *parser, unsigned index) {
    switch (parser->pool->tags[index]) {
    case CONSTANT_CLASS:
        check_class_name(parser, pool_operand(parser->pool, index, 0));
        break;
    case CONSTANT_NAME_AND_TYPE:
        check_name_and_type(parser, index);
        break;
    case CONSTANT_DYNAMIC:
        check_member(parser, index, "CONSTANT_Dynamic", false);
        break;
    case CONSTANT_FIELD:
        check_member(parser, index, "Field", false);
        break;
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
    case CONSTANT_INVOKE_DYNAMIC:
        check_member(parser, index, "Method", true);
        break;
    case CONSTANT_METHOD_HANDLE:
        check_handle_name(parser, index);
        break;
    case CONSTANT_METHOD_TYPE:
        check_method_descriptor(parser, 0, pool_operand(parser->pool, index, 0));
        break;
    default:
        break;
    }
}

void parse_constants(Parser *parser) {
    ConstantPool *pool = parser->pool;
    Arena *arena = &parser->class->arena;
    expect(parser, 3);
    pool->count = take_16(parser);
    REQUIRE(parser, pool->count, "Illegal constant pool size %u", pool->count);
    pool->resolved = arena_allocate(
        arena, pool->count * (sizeof *pool->resolved + sizeof *pool->offsets + sizeof *pool->tags));
    pool->offsets = (uint32_t *)(pool->resolved + pool->count);
    pool->tags = (ConstantTag *)(pool->offsets + pool->count);
    const uint8_t *first = parser->next;
    locate_entries(parser);
    pool->entries = (Bytes){first, (uint32_t)(parser->next - first)};
    if (!parser->checking || parser->module_tag) {
        return;
    }
    parser->proven = arena_allocate(&parser->scratch, pool->count);
    for (unsigned index = 1; index < pool->count; index++) {
        check_references(parser, index);
    }
    for (unsigned index = 1; index < pool->count; index++) {
        check_text(parser, index);
    }
}
