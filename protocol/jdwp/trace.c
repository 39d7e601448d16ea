#include "protocol/jdwp/trace.h"

#include <inttypes.h>
#include <string.h>

/* A walk with no `out` only checks. */
typedef struct Walk {
    JdwpReader body;
    Buffer *out;
} Walk;

#define SHOW(walk, ...)                              \
    do {                                             \
        if ((walk)->out) {                           \
            buffer_format((walk)->out, __VA_ARGS__); \
        }                                            \
    } while (0)

static void walk_layout(Walk *walk, const char *layout);

static void walk_number(Walk *walk, const char *label, int64_t number) {
    SHOW(walk, " %s%" PRId64, label, number);
}

static void walk_id(Walk *walk, const char *label) {
    walk_number(walk, label, (int64_t)jdwp_read_id(&walk->body));
}

static void walk_string(Walk *walk) {
    JdwpBytes text = jdwp_read_bytes(&walk->body);
    SHOW(walk, " \"");
    for (size_t i = 0; walk->out && i < text.length; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        bool plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
        buffer_format(walk->out, plain ? "%c" : "\\x%02x", byte);
    }
    SHOW(walk, "\"");
}

static void show_value(Walk *walk, JdwpValue value) {
    union {
        uint64_t bits;
        float single;
        double wide;
    } number = {value.bits};
    if (value.tag == JDWP_TAG_FLOAT || value.tag == JDWP_TAG_DOUBLE) {
        SHOW(walk, " %c:%.17g", value.tag,
             value.tag == JDWP_TAG_FLOAT ? number.single : number.wide);
    } else {
        SHOW(walk, " %c:%" PRId64, value.tag, (int64_t)value.bits);
    }
}

static void walk_location(Walk *walk) {
    JdwpLocation at = jdwp_read_location(&walk->body);
    SHOW(walk, " class#%" PRIu64 ".method#%" PRIu64 "@%" PRId64, at.class_id, at.method, at.offset);
}

static void walk_region(Walk *walk) {
    JdwpTag tag = jdwp_read_byte(&walk->body);
    for (size_t left = jdwp_read_count(&walk->body); left && !walk->body.failed; left--) {
        show_value(walk, jdwp_tag_is_object(tag) ? jdwp_read_value(&walk->body)
                                                 : jdwp_read_untagged(&walk->body, tag));
    }
}

static void walk_kinds(Walk *walk, JdwpKindInfo (*describe)(unsigned), const char *common) {
    for (size_t left = jdwp_read_count(&walk->body); left && !walk->body.failed; left--) {
        JdwpKindInfo kind = describe(jdwp_read_byte(&walk->body));
        if (!kind.name) {
            walk->body.failed = true;
            return;
        }
        SHOW(walk, " {%s", kind.name);
        walk_layout(walk, common);
        walk_layout(walk, kind.layout);
        SHOW(walk, "}");
    }
}

static void walk_field(Walk *walk, char letter) {
    static const char *const id_labels[128] = {
        ['o'] = "object#", ['t'] = "thread#", ['c'] = "class#",
        ['m'] = "method#", ['f'] = "field#",  ['F'] = "frame#"};
    JdwpReader *body = &walk->body;
    if (id_labels[(int)letter]) {
        walk_id(walk, id_labels[(int)letter]);
    } else if (strchr("bzy", letter)) {
        walk_number(walk, "", jdwp_read_byte(body));
    } else if (strchr("ij", letter)) {
        walk_number(walk, "", jdwp_read_int(body));
    } else if (strchr("lk", letter)) {
        walk_number(walk, "", jdwp_read_long(body));
    } else if (strchr("Tvw", letter)) {
        show_value(walk, jdwp_read_value(body));
    } else if (strchr("LK", letter)) {
        walk_location(walk);
    } else if (letter == 'C') {
        walk_layout(walk, "bc");
    } else if (letter == 's') {
        walk_string(walk);
    } else if (letter == 'x') {
        walk_number(walk, "bytes:", (int64_t)jdwp_read_bytes(body).length);
    } else if (letter == 'R') {
        walk_region(walk);
    } else if (letter == 'E') {
        walk_kinds(walk, jdwp_event_info, "i");
    } else if (letter == 'M') {
        walk_kinds(walk, jdwp_modifier_info, "");
    } else {
        while (walk->out && jdwp_remaining(body)) {
            buffer_format(walk->out, " %02x", jdwp_read_byte(body));
        }
    }
}

/* Returns the bracket that closes the list. */
static const char *walk_list(Walk *walk, const char *element) {
    SHOW(walk, " [");
    for (size_t left = jdwp_read_count(&walk->body); left && !walk->body.failed; left--) {
        walk_layout(walk, element);
        SHOW(walk, "%s", left > 1 ? "," : "");
    }
    SHOW(walk, " ]");
    for (int depth = 1;; element++) {
        depth += (*element == '[') - (*element == ']');
        if (!depth) {
            return element;
        }
    }
}

static void walk_layout(Walk *walk, const char *layout) {
    for (; *layout && *layout != ']' && !walk->body.failed; layout++) {
        if (*layout == '[') {
            layout = walk_list(walk, layout + 1);
        } else {
            walk_field(walk, *layout);
        }
    }
}

bool jdwp_body_fits(JdwpReader body, const char *layout) {
    Walk walk = {body, NULL};
    walk_layout(&walk, layout);
    return !walk.body.failed;
}

void jdwp_trace(Buffer *out, const JdwpPacket *packet, unsigned command) {
    JdwpCommandInfo info = jdwp_command_info(command);
    buffer_format(out, "%s %" PRIu32 " ", packet->is_reply ? "reply" : "command", packet->id);
    if (info.name) {
        buffer_append_text(out, info.name);
    } else {
        buffer_format(out, "%u.%u", command >> 8, command & 0xff);
    }
    Walk walk = {packet->body, out};
    if (packet->error) {
        buffer_format(out, " error %s", jdwp_error_name(packet->error));
        walk_layout(&walk, jdwp_remaining(&walk.body) ? "s" : "");
    } else {
        walk_layout(&walk, packet->is_reply ? info.reply : info.request);
    }
    buffer_append_text(out, walk.body.failed ? " (malformed)\n" : "\n");
}
