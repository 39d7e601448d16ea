#include "vm/replay/writes.h"

#include "protocol/support/vector.h"
#include "vm/debug/back_end.h"
#include "vm/outside/output.h"

typedef struct Write {
    Moment moment;
    OutputStream stream;
    uint32_t length;
    size_t start; /* in `text` */
} Write;

static VECTOR(Write) writes;
static Buffer text;
static size_t printed;

/* A checkpoint can be used before all that its parent has sent is read, so a write may come before
   its predecessors. They have no stream until they come. */
Moment writes_note(JdwpReader *body) {
    Moment moment = back_end_read_moment(body);
    uint64_t ordinal = (uint64_t)jdwp_read_long(body);
    OutputStream stream = jdwp_read_byte(body);
    JdwpBytes bytes = jdwp_read_bytes(body);
    while (writes.count <= ordinal) {
        VECTOR_PUSH(&writes, (Write){moment});
    }
    if (!writes.items[ordinal].stream) {
        writes.items[ordinal] = (Write){moment, stream, (uint32_t)bytes.length, text.length};
        buffer_append(&text, bytes.bytes, bytes.length);
    }
    return moment;
}

void writes_print_before(Position position) {
    for (; printed < writes.count; printed++) {
        const Write *write = &writes.items[printed];
        if (!write->stream || !position_precedes((Position){write->moment}, position)) {
            return;
        }
        output_print(write->stream,
                     (Bytes){(const uint8_t *)text.bytes + write->start, write->length});
    }
}

void writes_rewind(void) {
    printed = 0;
}

void writes_list(Buffer *out) {
    jdwp_put_int(out, (int32_t)writes.count);
    VECTOR_EACH (write, &writes) {
        jdwp_put_string(out, moment_text(write->moment).text);
        jdwp_put_byte(out, write->stream);
        jdwp_put_bytes(out, buffer_text(&text) + write->start, write->length);
    }
}
