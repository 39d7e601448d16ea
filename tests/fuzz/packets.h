/* For the fuzzers of JDWP: makes up and damages packets by the layouts of protocol/jdwp/tables.h.
   Values that were seen in sound replies are used again, since they get past the first checks. */
#pragma once

#include <string.h>
#include <sys/socket.h>

#include "protocol/jdwp/trace.h"
#include "protocol/jdwp/transport.h"
#include "protocol/support/vector.h"
#include "tests/fuzz/chance.h"

enum { REMEMBERED = 16 };

/* A field of a packet's body, where '[' is a list's count. */
typedef struct Field {
    char letter;
    JdwpBytes bytes;
} Field;

typedef VECTOR(Field) Fields;

/* Some values of each letter, as they were on the wire. */
typedef struct Memory {
    Buffer values[128][REMEMBERED];
    size_t counts[128];
} Memory;

static const int64_t odd_numbers[] = {0,     0,         1,         1,         2,         3,
                                      7,     -1,        -2,        100,       255,       65535,
                                      65536, INT32_MAX, INT32_MIN, 1LL << 32, INT64_MAX, INT64_MIN};
static const char *const odd_texts[] = {
    "",   "[", "L", "L;",   "[[[I", "V",        "J",      "(",    "()",    "()V",
    "(L", "*", ".", "%s%n", "\xff", "\xed\xa0", "<init>", "this", "(JJ)J", "Ljava/lang/String;"};

#define X(set, name, number, needs, request, reply) JDWP_##set##_##name,
static const unsigned command_numbers[] = {JDWP_COMMANDS(X)};
#undef X

#define X(name, number, layout) number,
static const uint8_t event_kinds[] = {JDWP_EVENT_KINDS(X)};
static const uint8_t modifier_kinds[] = {JDWP_MODIFIER_KINDS(X)};
static const uint8_t value_tags[] = {JDWP_TAGS(X)};
#undef X

static inline const char *list_end(const char *open) {
    for (int depth = 0;; open++) {
        depth += (*open == '[') - (*open == ']');
        if (!depth) {
            return open;
        }
    }
}

static inline void skip_field(JdwpReader *body, char letter) {
    if (strchr("bz", letter)) {
        jdwp_read_byte(body);
    } else if (letter == 'i') {
        jdwp_read_int(body);
    } else if (strchr("sx", letter)) {
        jdwp_read_bytes(body);
    } else if (strchr("Tv", letter)) {
        jdwp_read_value(body);
    } else if (strchr("R*", letter)) {
        body->next = body->end;
    } else {
        jdwp_read_long(body);
    }
}

static inline void list_fields(JdwpReader *body, const char *layout, Fields *fields) {
    for (; *layout && *layout != ']' && !body->failed; layout++) {
        const char *start = (const char *)body->next;
        if (*layout == '[') {
            VECTOR_PUSH(fields, ((Field){'[', {start, sizeof(int32_t)}}));
            for (size_t left = jdwp_read_count(body); left; left--) {
                list_fields(body, layout + 1, fields);
            }
            layout = list_end(layout);
        } else if (strchr("CL", *layout)) {
            list_fields(body, *layout == 'C' ? "bc" : "bcml", fields);
        } else {
            skip_field(body, *layout);
            VECTOR_PUSH(fields, ((Field){*layout, {start, (const char *)body->next - start}}));
        }
    }
}

static inline Buffer *memory_cell(Memory *memory, char letter) {
    Buffer *cell = &memory->values[(int)letter][memory->counts[(int)letter]++ % REMEMBERED];
    buffer_truncate(cell, 0);
    return cell;
}

/* An object that comes as a value is asked about by its bare id. */
static inline void remember(Memory *memory, const Fields *fields) {
    for (size_t left = SMALLER(fields->count, 8); left; left--) {
        Field field = fields->items[below(fields->count)];
        buffer_append(memory_cell(memory, field.letter), field.bytes.bytes, field.bytes.length);
        if (strchr("Tv", field.letter) && jdwp_tag_is_object((uint8_t)field.bytes.bytes[0])) {
            buffer_append(memory_cell(memory, 'o'), field.bytes.bytes + 1, JDWP_ID_SIZE);
        }
    }
}

/* The body of a successful reply must be just what the command's layout spells. */
static inline void check_and_remember(Memory *memory, unsigned command, JdwpReader body) {
    const char *layout = jdwp_command_info(command).reply;
    INVARIANT(jdwp_body_fits(body, layout));
    Fields fields = {0};
    list_fields(&body, layout, &fields);
    INVARIANT(jdwp_remaining(&body) == 0);
    remember(memory, &fields);
    VECTOR_FREE(&fields);
}

static inline void forget(Memory *memory) {
    for (size_t letter = 0; letter < COUNT_OF(memory->values); letter++) {
        for (size_t i = 0; i < REMEMBERED; i++) {
            buffer_free(&memory->values[letter][i]);
        }
    }
}

static inline void invent(const Memory *memory, const char *layout, Buffer *out);

static inline void invent_kinds(const Memory *memory, bool are_events, Buffer *out) {
    int count = (int)below(3) + are_events;
    jdwp_put_int(out, count);
    while (count--) {
        size_t start = out->length;
        invent(memory, are_events ? "r" : "b", out);
        if (!are_events) {
            out->bytes[start] = (char)ANY_OF(modifier_kinds);
        } else if (!jdwp_event_info((uint8_t)out->bytes[start]).name || below(4) == 0) {
            out->bytes[start] = (char)(below(2) ? ANY_OF(event_kinds) : JDWP_EVENT_MESSAGE);
        }
        unsigned kind = (uint8_t)out->bytes[start];
        invent(memory, (are_events ? jdwp_event_info : jdwp_modifier_info)(kind).layout, out);
    }
}

/* The letter r stands for the kind and id of an event request. */
static inline void invent_field(const Memory *memory, char letter, Buffer *out) {
    size_t known = SMALLER(memory->counts[(int)letter], REMEMBERED);
    int64_t number = below(2) ? ANY_OF(odd_numbers) : (int64_t)below(below(2) ? 8 : 300);
    if (known && below(strchr("tcmfFr", letter) ? 8 : 2)) {
        const Buffer *value = &memory->values[(int)letter][below(known)];
        buffer_append(out, value->bytes, value->length);
    } else if (strchr("bzy", letter)) {
        jdwp_put_byte(out, (uint8_t)(below(4) ? number : ANY_OF(value_tags)));
    } else if (strchr("ij[", letter)) {
        jdwp_put_int(out, (int32_t)number);
    } else if (strchr("sx", letter)) {
        jdwp_put_string(out, ANY_OF(odd_texts));
    } else if (strchr("Tvw", letter)) {
        jdwp_put_value(out, (JdwpValue){ANY_OF(value_tags), (uint64_t)number});
    } else if (strchr("CLKRr", letter)) {
        invent(memory,
               letter == 'C'   ? "bc"
               : letter == 'R' ? "b[v]"
               : letter == 'r' ? "bi"
                               : "bcml",
               out);
    } else if (strchr("EM", letter)) {
        invent_kinds(memory, letter == 'E', out);
    } else {
        jdwp_put_long(out, number);
    }
}

static inline void invent(const Memory *memory, const char *layout, Buffer *out) {
    for (; *layout && *layout != ']'; layout++) {
        if (*layout != '[') {
            invent_field(memory, *layout, out);
            continue;
        }
        int count = (int)below(4);
        jdwp_put_int(out, count);
        while (count--) {
            invent(memory, layout + 1, out);
        }
        layout = list_end(layout);
    }
}

/* Cuts short or overwrites what lies after `start`, with no regard for fields. */
static inline void damage_bytes(Buffer *bytes, size_t start) {
    if (bytes->length == start) {
        return;
    }
    size_t at = start + below(bytes->length - start);
    if (below(3) == 0) {
        buffer_truncate(bytes, at);
    } else {
        bytes->bytes[at] = (char)(below(2) ? (int64_t)below(256) : ANY_OF(odd_numbers));
    }
}

/* Now and then a number beside a real command's. Left out are those that end the connection, and
   those that would write a file under a random name. */
static inline unsigned pick_jdwp_command(void) {
    unsigned command = ANY_OF(command_numbers) + (below(50) ? 0 : (unsigned)below(300));
    bool is_left_out = command == JDWP_VitroHeap_Export || command == JDWP_Vitro_Dump ||
                       command == JDWP_VirtualMachine_Exit ||
                       command == JDWP_VirtualMachine_Dispose;
    return is_left_out ? pick_jdwp_command() : command;
}

static inline void invent_request(const Memory *memory, unsigned command, Buffer *out) {
    JdwpCommandInfo info = jdwp_command_info(command);
    size_t start = out->length;
    invent(memory, info.name && below(20) ? info.request : "ois", out);
    while (below(8) == 0) {
        damage_bytes(out, start);
    }
}

/* The server must let go of a stream that ends in a packet of the wrong length. */
static inline void part_badly(const Memory *memory, unsigned command, JdwpInbox *inbox,
                              int socket) {
    AUTO_BUFFER Buffer out = {0};
    jdwp_begin_command(&out, 1, command);
    invent_request(memory, command, &out);
    jdwp_patch_int(&out, 0, (int32_t)ANY_OF(odd_numbers));
    jdwp_send_all(socket, out.bytes, out.length);
    shutdown(socket, SHUT_WR);
    while (!inbox->closed) {
        jdwp_inbox_fill(inbox, socket, true);
    }
}

/* False at the end of the stream. */
static inline bool receive_packet(JdwpInbox *inbox, int socket, JdwpBytes *packet) {
    while (!jdwp_inbox_take(inbox, INT32_MAX, packet)) {
        if (inbox->closed) {
            return false;
        }
        jdwp_inbox_fill(inbox, socket, true);
    }
    return true;
}
