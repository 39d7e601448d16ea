#include "protocol/jdwp/codec.h"

#include <endian.h>
#include <string.h>

static void fail(JdwpReader *reader) {
    reader->failed = true;
    reader->next = reader->end;
}

static inline uint64_t read_unsigned(JdwpReader *reader, size_t size) {
    if (jdwp_remaining(reader) < size) {
        fail(reader);
        return 0;
    }
    uint64_t wire = 0;
    memcpy((char *)&wire + sizeof wire - size, reader->next, size);
    reader->next += size;
    return be64toh(wire);
}

uint8_t jdwp_read_byte(JdwpReader *reader) {
    return (uint8_t)read_unsigned(reader, 1);
}

int32_t jdwp_read_int(JdwpReader *reader) {
    return (int32_t)read_unsigned(reader, 4);
}

int64_t jdwp_read_long(JdwpReader *reader) {
    return (int64_t)read_unsigned(reader, 8);
}

JdwpId jdwp_read_id(JdwpReader *reader) {
    return read_unsigned(reader, JDWP_ID_SIZE);
}

size_t jdwp_read_count(JdwpReader *reader) {
    size_t count = (size_t)jdwp_read_int(reader);
    if (count > jdwp_remaining(reader)) {
        fail(reader);
        return 0;
    }
    return count;
}

JdwpBytes jdwp_read_bytes(JdwpReader *reader) {
    size_t length = jdwp_read_count(reader);
    reader->next += length;
    return (JdwpBytes){(const char *)reader->next - length, length};
}

char *jdwp_read_string(JdwpReader *reader, Arena *arena) {
    JdwpBytes text = jdwp_read_bytes(reader);
    return arena_string(arena, text.bytes, text.length);
}

JdwpValue jdwp_read_untagged(JdwpReader *reader, JdwpTag tag) {
    int size = jdwp_tag_size(tag);
    if (size < 0) {
        fail(reader);
        return (JdwpValue){.tag = JDWP_TAG_VOID};
    }
    uint64_t bits = read_unsigned(reader, (size_t)size);
    if (tag == JDWP_TAG_BYTE || tag == JDWP_TAG_SHORT || tag == JDWP_TAG_INT) {
        int spare = 64 - 8 * size;
        bits = (uint64_t)((int64_t)(bits << spare) >> spare);
    }
    return (JdwpValue){tag, tag == JDWP_TAG_BOOLEAN ? bits != 0 : bits};
}

JdwpValue jdwp_read_value(JdwpReader *reader) {
    return jdwp_read_untagged(reader, jdwp_read_byte(reader));
}

JdwpLocation jdwp_read_location(JdwpReader *reader) {
    JdwpLocation location = {.type_tag = jdwp_read_byte(reader)};
    location.class_id = jdwp_read_id(reader);
    location.method = jdwp_read_id(reader);
    location.offset = jdwp_read_long(reader);
    return location;
}

static inline void put_unsigned(Buffer *out, uint64_t value, size_t size) {
    uint64_t wire = htobe64(value);
    memcpy(buffer_extend(out, size), (char *)&wire + sizeof wire - size, size);
}

void jdwp_put_byte(Buffer *out, unsigned value) {
    put_unsigned(out, value, 1);
}

void jdwp_put_int(Buffer *out, int32_t value) {
    put_unsigned(out, (uint32_t)value, 4);
}

void jdwp_put_long(Buffer *out, int64_t value) {
    put_unsigned(out, (uint64_t)value, 8);
}

void jdwp_put_id(Buffer *out, JdwpId id) {
    put_unsigned(out, id, JDWP_ID_SIZE);
}

void jdwp_put_bytes(Buffer *out, const void *bytes, size_t length) {
    jdwp_put_int(out, (int32_t)length);
    if (length) {
        buffer_append(out, bytes, length);
    }
}

void jdwp_put_string(Buffer *out, const char *text) {
    jdwp_put_bytes(out, text, text ? strlen(text) : 0);
}

void jdwp_put_untagged(Buffer *out, JdwpValue value) {
    int size = jdwp_tag_size(value.tag);
    INVARIANT(size >= 0);
    put_unsigned(out, value.bits, (size_t)size);
}

void jdwp_put_value(Buffer *out, JdwpValue value) {
    jdwp_put_byte(out, value.tag);
    jdwp_put_untagged(out, value);
}

void jdwp_put_location(Buffer *out, JdwpLocation location) {
    jdwp_put_byte(out, location.type_tag);
    jdwp_put_id(out, location.class_id);
    jdwp_put_id(out, location.method);
    jdwp_put_long(out, location.offset);
}

void jdwp_patch_int(Buffer *out, size_t position, int32_t value) {
    uint32_t wire = htobe32((uint32_t)value);
    memcpy(out->bytes + position, &wire, sizeof wire);
}

/* X(layout letter, member, how it is read and put) */
#define EVENT_MEMBERS(X)             \
    X('t', thread, id)               \
    X('L', location, location)       \
    X('K', catch_location, location) \
    X('C', type_tag, byte)           \
    X('C', class_id, id)             \
    X('f', field, id)                \
    X('T', object, value)            \
    X('v', value, value)             \
    X('w', old_value, value)         \
    X('s', text, text)               \
    X('b', flag, byte)               \
    X('i', number, int)              \
    X('l', amount, long)             \
    X('k', second_amount, long)

#define MODIFIER_MEMBERS(X)    \
    X('t', thread, id)         \
    X('c', class_id, id)       \
    X('f', field, id)          \
    X('o', object, id)         \
    X('L', location, location) \
    X('s', text, text)         \
    X('x', text, text)         \
    X('i', number, int)        \
    X('j', second_number, int) \
    X('b', flag, byte)         \
    X('y', second_flag, byte)

#define jdwp_read_text jdwp_read_bytes
#define jdwp_put_text(out, text) jdwp_put_bytes(out, (text).bytes, (text).length)

#define READ_MEMBER(letter, member, form)         \
    if (*layout == (letter)) {                    \
        record.member = jdwp_read_##form(reader); \
    }

#define PUT_MEMBER(letter, member, form)     \
    if (*layout == (letter)) {               \
        jdwp_put_##form(out, record.member); \
    }

static const char *known_layout(JdwpReader *reader, JdwpKindInfo kind) {
    if (!kind.name) {
        fail(reader);
        return "";
    }
    return kind.layout;
}

JdwpEvent jdwp_read_event(JdwpReader *reader) {
    JdwpEvent record = {.kind = jdwp_read_byte(reader)};
    record.request = jdwp_read_int(reader);
    for (const char *layout = known_layout(reader, jdwp_event_info(record.kind)); *layout;
         layout++) {
        EVENT_MEMBERS(READ_MEMBER)
    }
    return record;
}

void jdwp_put_event(Buffer *out, const JdwpEvent *event) {
    JdwpEvent record = *event;
    jdwp_put_byte(out, record.kind);
    jdwp_put_int(out, record.request);
    for (const char *layout = jdwp_event_info(record.kind).layout; *layout; layout++) {
        EVENT_MEMBERS(PUT_MEMBER)
    }
}

JdwpEventSet jdwp_read_event_set(JdwpReader *reader, Arena *arena) {
    JdwpEventSet set = {.policy = jdwp_read_byte(reader)};
    size_t count = jdwp_read_count(reader);
    set.events = ARENA_ARRAY(arena, JdwpEvent, count);
    while (set.count < count && !reader->failed) {
        set.events[set.count] = jdwp_read_event(reader);
        set.count += !reader->failed;
    }
    return set;
}

void jdwp_put_events(Buffer *out, const JdwpEvent *events, size_t count) {
    jdwp_put_int(out, (int32_t)count);
    for (size_t i = 0; i < count; i++) {
        jdwp_put_event(out, &events[i]);
    }
}

JdwpModifier jdwp_read_modifier(JdwpReader *reader) {
    JdwpModifier record = {.kind = jdwp_read_byte(reader)};
    for (const char *layout = known_layout(reader, jdwp_modifier_info(record.kind)); *layout;
         layout++) {
        MODIFIER_MEMBERS(READ_MEMBER)
    }
    return record;
}

void jdwp_put_modifier(Buffer *out, const JdwpModifier *modifier) {
    JdwpModifier record = *modifier;
    jdwp_put_byte(out, record.kind);
    for (const char *layout = jdwp_modifier_info(record.kind).layout; *layout; layout++) {
        MODIFIER_MEMBERS(PUT_MEMBER)
    }
}

static size_t begin_packet(Buffer *out, uint32_t id, unsigned flags, unsigned code) {
    size_t position = out->length;
    jdwp_put_int(out, 0);
    jdwp_put_int(out, (int32_t)id);
    jdwp_put_byte(out, flags);
    put_unsigned(out, code, 2);
    return position;
}

size_t jdwp_begin_command(Buffer *out, uint32_t id, unsigned command) {
    return begin_packet(out, id, 0, command);
}

size_t jdwp_begin_reply(Buffer *out, uint32_t id, JdwpError error) {
    return begin_packet(out, id, JDWP_REPLY_FLAG, error);
}

void jdwp_end_packet(Buffer *out, size_t position) {
    jdwp_patch_int(out, position, (int32_t)(out->length - position));
}

JdwpPacket jdwp_parse_packet(const void *bytes, size_t length) {
    JdwpPacket packet = {.body = jdwp_reader(bytes, length)};
    jdwp_read_int(&packet.body);
    packet.id = (uint32_t)jdwp_read_int(&packet.body);
    packet.is_reply = jdwp_read_byte(&packet.body) & JDWP_REPLY_FLAG;
    unsigned code = (unsigned)read_unsigned(&packet.body, 2);
    packet.command = packet.is_reply ? 0 : code;
    packet.error = packet.is_reply ? code : JDWP_OK;
    return packet;
}
