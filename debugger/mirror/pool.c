#include "debugger/mirror/pool.h"

#include "debugger/mirror/names.h"
#include "debugger/support/words.h"
#include "protocol/bytecode/bytecode.h"
#include "protocol/json/decimal.h"
#include "protocol/json/json.h"

static const struct {
    const char *label;
    size_t size;
} tag_info[] = {
#define X(name, tag, label, size) [tag] = {label, size},
    CONSTANT_TAGS(X)
#undef X
};

const char *pool_tag_label(ConstantTag tag) {
    return tag_info[tag].label;
}

static void expect_room(size_t needed, size_t length) {
    if (needed > length) {
        fail("The constant pool is cut short.");
    }
}

size_t pool_parse(Arena *arena, ConstantPool *pool, uint32_t count, const uint8_t *bytes,
                  size_t length) {
    expect_room(count, length + 1);
    PoolEntry *entries = ARENA_ARRAY(arena, PoolEntry, count + 1);
    size_t used = 0;
    for (uint32_t i = 1; i < count; i++) {
        expect_room(used + 1, length);
        ConstantTag tag = bytes[used++];
        if (tag >= COUNT_OF(tag_info) || !tag_info[tag].label) {
            fail("Constant #%u has the unknown tag %u.", i, tag);
        }
        entries[i] = (PoolEntry){.tag = tag, .bytes = bytes + used};
        expect_room(used += tag_info[tag].size, length);
        if (tag == CONSTANT_UTF8) {
            size_t size = read_big_endian_16(entries[i].bytes);
            expect_room(used + size, length);
            entries[i].text = arena_string(arena, (const char *)bytes + used, size);
            used += size;
        }
        i += tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE;
    }
    *pool = (ConstantPool){entries, count};
    return used;
}

void pool_read(Arena *arena, ConstantPool *pool, JdwpReader *reply) {
    uint32_t count = jdwp_read_int(reply);
    JdwpBytes bytes = jdwp_read_bytes(reply);
    pool_parse(arena, pool, count, arena_copy(arena, bytes.bytes, bytes.length), bytes.length);
}

static const PoolEntry *entry_at(const ConstantPool *pool, uint32_t index) {
    if (index >= pool->count || pool->entries[index].tag == CONSTANT_UNUSED) {
        fail("There is no constant #%u.", index);
    }
    return &pool->entries[index];
}

static const PoolEntry *entry_tagged(const ConstantPool *pool, uint32_t index, ConstantTag tag) {
    const PoolEntry *entry = entry_at(pool, index);
    if (entry->tag != tag) {
        fail("Constant #%u is no %s.", index, pool_tag_label(tag));
    }
    return entry;
}

static uint32_t first_index(const PoolEntry *entry) {
    return read_big_endian_16(entry->bytes);
}

static uint32_t second_index(const PoolEntry *entry) {
    return read_big_endian_16(entry->bytes + 2);
}

const char *pool_utf8(const ConstantPool *pool, uint32_t index) {
    return entry_tagged(pool, index, CONSTANT_UTF8)->text;
}

const char *pool_class_descriptor(const ConstantPool *pool, uint32_t index) {
    const char *name = pool_utf8(pool, first_index(entry_tagged(pool, index, CONSTANT_CLASS)));
    return checked_field_descriptor(*name == '[' ? name : scratch_format("L%s;", name));
}

const char *pool_dotted_name(const ConstantPool *pool, uint32_t index, ConstantTag tag) {
    return with_replaced(pool_utf8(pool, first_index(entry_tagged(pool, index, tag))), '/', '.');
}

static const char *describe_type(const char *descriptor) {
    if (*descriptor != '(') {
        return scratch_format(": %s", type_name(checked_field_descriptor(descriptor)));
    }
    checked_method_descriptor(descriptor);
    return scratch_format("%s: %s", parameters_text(descriptor),
                          type_name(descriptor_result(descriptor)));
}

static const char *describe_name_and_type(const ConstantPool *pool, uint32_t index) {
    const PoolEntry *entry = entry_tagged(pool, index, CONSTANT_NAME_AND_TYPE);
    return scratch_format("%s%s", pool_utf8(pool, first_index(entry)),
                          describe_type(pool_utf8(pool, second_index(entry))));
}

PoolMember pool_member(const ConstantPool *pool, uint32_t index) {
    const PoolEntry *entry = entry_at(pool, index);
    if (entry->tag == CONSTANT_METHOD_HANDLE) {
        entry = entry_at(pool, read_big_endian_16(entry->bytes + 1));
    }
    if (entry->tag < CONSTANT_FIELD || entry->tag > CONSTANT_INTERFACE_METHOD) {
        fail("Constant #%u refers to a %s, which is no member.", index, pool_tag_label(entry->tag));
    }
    const PoolEntry *signature = entry_tagged(pool, second_index(entry), CONSTANT_NAME_AND_TYPE);
    return (PoolMember){type_name(pool_class_descriptor(pool, first_index(entry))),
                        pool_utf8(pool, first_index(signature)),
                        pool_utf8(pool, second_index(signature))};
}

const char *pool_call_site_descriptor(const ConstantPool *pool, uint32_t index) {
    uint32_t signature = second_index(entry_tagged(pool, index, CONSTANT_INVOKE_DYNAMIC));
    return checked_method_descriptor(
        pool_utf8(pool, second_index(entry_tagged(pool, signature, CONSTANT_NAME_AND_TYPE))));
}

static const char *describe_member(PoolMember member) {
    return scratch_format("%s.%s%s", member.class, member.name, describe_type(member.descriptor));
}

static const char *describe_number(const PoolEntry *entry) {
    union {
        uint64_t bits;
        float single;
        double real;
    } number = {read_big_endian_32(entry->bytes)};
    if (tag_info[entry->tag].size == sizeof(uint64_t)) {
        number.bits = number.bits << 32 | read_big_endian_32(entry->bytes + 4);
    }
    Buffer *text = scratch_buffer();
    if (entry->tag == CONSTANT_FLOAT) {
        decimal_append_float(text, number.single);
    } else if (entry->tag == CONSTANT_DOUBLE) {
        decimal_append_double(text, number.real);
    } else {
        decimal_append_integer(text, entry->tag == CONSTANT_LONG ? (int64_t)number.bits
                                                                 : (int32_t)number.bits);
    }
    return buffer_text(text);
}

/* JSON's string literals are Java's too. */
static const char *quoted(const char *text) {
    Buffer *literal = scratch_buffer();
    json_append_utf8(literal, text, strlen(text));
    return buffer_text(literal);
}

const char *pool_describe(const ConstantPool *pool, uint32_t index) {
    const PoolEntry *entry = entry_at(pool, index);
    switch (entry->tag) {
    case CONSTANT_UTF8:
        return quoted(entry->text);
    case CONSTANT_STRING:
        return quoted(pool_utf8(pool, first_index(entry)));
    case CONSTANT_CLASS:
        return type_name(pool_class_descriptor(pool, index));
    case CONSTANT_FIELD:
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
    case CONSTANT_METHOD_HANDLE:
        return describe_member(pool_member(pool, index));
    case CONSTANT_NAME_AND_TYPE:
        return describe_name_and_type(pool, index);
    case CONSTANT_METHOD_TYPE:
        return describe_type(pool_utf8(pool, first_index(entry)));
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        return describe_name_and_type(pool, second_index(entry));
    case CONSTANT_MODULE:
    case CONSTANT_PACKAGE:
        return pool_utf8(pool, first_index(entry));
    default:
        return describe_number(entry);
    }
}
