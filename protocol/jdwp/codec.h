/* Reads and writes JDWP's big-endian fields. Every id is 8 bytes, as on HotSpot. */
#pragma once

#include "protocol/jdwp/jdwp.h"
#include "protocol/support/arena.h"
#include "protocol/support/buffer.h"

/* A read past the end, or of an unknown tag or kind, gives zeroes and sets `failed` for good, so
   a caller checks once, after its last read. */
typedef struct JdwpReader {
    const uint8_t *next;
    const uint8_t *end;
    bool failed;
} JdwpReader;

typedef struct JdwpPacket {
    uint32_t id;
    bool is_reply;
    unsigned command; /* of a command: a JdwpCommand or JDWP_EVENT_COMPOSITE, if it is known */
    JdwpError error;  /* of a reply */
    JdwpReader body;
} JdwpPacket;

typedef struct JdwpEventSet {
    JdwpSuspendPolicy policy;
    size_t count;
    JdwpEvent *events;
} JdwpEventSet;

static inline JdwpReader jdwp_reader(const void *bytes, size_t length) {
    return (JdwpReader){.next = bytes, .end = (const uint8_t *)bytes + length};
}

static inline size_t jdwp_remaining(const JdwpReader *reader) {
    return (size_t)(reader->end - reader->next);
}

uint8_t jdwp_read_byte(JdwpReader *reader);
int32_t jdwp_read_int(JdwpReader *reader);
int64_t jdwp_read_long(JdwpReader *reader);
JdwpId jdwp_read_id(JdwpReader *reader);
/* The int before a list. It fails if negative or above the bytes left, so it is safe to allocate
 * by. */
size_t jdwp_read_count(JdwpReader *reader);
/* A string or counted bytes, left in the packet. */
JdwpBytes jdwp_read_bytes(JdwpReader *reader);
/* The same, copied and ended with a NUL. */
char *jdwp_read_string(JdwpReader *reader, Arena *arena);
/* Also reads a tagged object id. */
JdwpValue jdwp_read_value(JdwpReader *reader);
JdwpValue jdwp_read_untagged(JdwpReader *reader, JdwpTag tag);
JdwpLocation jdwp_read_location(JdwpReader *reader);
JdwpEvent jdwp_read_event(JdwpReader *reader);
/* The body of Event.Composite, as far as it is sound. */
JdwpEventSet jdwp_read_event_set(JdwpReader *reader, Arena *arena);
JdwpModifier jdwp_read_modifier(JdwpReader *reader);

void jdwp_put_byte(Buffer *out, unsigned value);
void jdwp_put_int(Buffer *out, int32_t value);
void jdwp_put_long(Buffer *out, int64_t value);
void jdwp_put_id(Buffer *out, JdwpId id);
void jdwp_put_bytes(Buffer *out, const void *bytes, size_t length);
/* NULL is written as the empty string. */
void jdwp_put_string(Buffer *out, const char *text);
void jdwp_put_value(Buffer *out, JdwpValue value);
void jdwp_put_untagged(Buffer *out, JdwpValue value);
void jdwp_put_location(Buffer *out, JdwpLocation location);
void jdwp_put_event(Buffer *out, const JdwpEvent *event);
/* With their count. */
void jdwp_put_events(Buffer *out, const JdwpEvent *events, size_t count);
void jdwp_put_modifier(Buffer *out, const JdwpModifier *modifier);
/* For a count that is known only after its list: overwrites the int at `position`. */
void jdwp_patch_int(Buffer *out, size_t position, int32_t value);

/* Each appends a header and returns its position, which jdwp_end_packet takes after the body. */
size_t jdwp_begin_command(Buffer *out, uint32_t id, unsigned command);
size_t jdwp_begin_reply(Buffer *out, uint32_t id, JdwpError error);
void jdwp_end_packet(Buffer *out, size_t position);
/* `bytes` is one whole packet. */
JdwpPacket jdwp_parse_packet(const void *bytes, size_t length);
