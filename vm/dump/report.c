#include "vm/dump/report.h"

#include <string.h>

#include "protocol/dump/format.h"
#include "protocol/dump/overflow.h"
#include "protocol/expression/lookup.h"
#include "protocol/expression/text.h"
#include "protocol/support/table.h"
#include "protocol/support/unicode.h"

enum { LONGEST_STRING = 40 };

typedef struct Reporter {
    const TargetOperations *operations;
    TargetCall call;
    JdwpId thread;
} Reporter;

#define ASK(operation, ...) \
    (reporter->operations->operation(&reporter->call, __VA_ARGS__) == JDWP_OK)

static const char *name_of(Reporter *reporter, const char *descriptor) {
    AUTO_BUFFER Buffer name = {0};
    descriptor_append_name(&name, descriptor);
    return arena_format(reporter->call.arena, "%s", buffer_text(&name));
}

static TargetMethod method_at(Reporter *reporter, uint32_t index, int64_t *bci) {
    TargetFrame frame = {0};
    TargetMethod method = {0};
    INVARIANT(ASK(frame, reporter->thread, index, &frame) &&
              ASK(describe_method, frame.location.method, &method));
    *bci = frame.location.offset;
    return method;
}

static OverflowFrame frame_at(void *context, uint32_t index) {
    Reporter *reporter = context;
    int64_t bci;
    TargetMethod method = method_at(reporter, index, &bci);
    TargetClass class = {0};
    INVARIANT(ASK(describe_class, method.member.class_id, &class));
    return (OverflowFrame){name_of(reporter, class.signature), method.member.name,
                           class.source_file, dump_line_at(&method, bci)};
}

static uint64_t append_string(Reporter *reporter, Buffer *out, JdwpId string) {
    AUTO_RELEASE Arena arena = {0};
    TargetCall call = {reporter->call.target, .arena = &arena};
    JdwpBytes text = {0};
    reporter->operations->read_string(&call, string, &text);
    uint16_t *units = ARENA_ARRAY(&arena, uint16_t, text.length);
    size_t count = utf8_decode(text.bytes, text.length, units);
    text_show_string(out, units, SMALLER(count, LONGEST_STRING), count);
    return hash_bytes(text.bytes, text.length);
}

/* Returns the identity. */
static uint64_t append_object(Reporter *reporter, Buffer *out, JdwpId id) {
    TargetObject object = {0};
    TargetClass class = {0};
    if (!id || !ASK(describe_object, id, &object) ||
        !ASK(describe_class, object.class_id, &class)) {
        buffer_append_text(out, "null");
        return id;
    }
    if (object.tag == JDWP_TAG_STRING) {
        return append_string(reporter, out, id);
    }
    Type boxed = unboxed_type(class.signature);
    TargetMembers fields = {0};
    JdwpValue content = {0};
    if (boxed && ASK(fields, object.class_id, &fields)) {
        VECTOR_EACH (field, &fields) {
            if (same_text(field->name, "value") && ASK(read_field, id, field->id, &content)) {
                text_show_primitive(out, host_value(boxed, content.bits));
                return content.bits;
            }
        }
    }
    text_show_object(out, name_of(reporter, class.signature), id);
    if (object.tag == JDWP_TAG_ARRAY) {
        buffer_format(out, " (length %d)", object.length);
    }
    return id;
}

static OverflowArgument argument_of(Reporter *reporter, const char *name, Type type,
                                    JdwpValue value) {
    AUTO_BUFFER Buffer text = {0};
    uint64_t identity = value.bits;
    if (jdwp_tag_is_object(value.tag) || value.tag == JDWP_TAG_UNINITIALIZED) {
        identity = append_object(reporter, &text, value.bits);
    } else if (value.tag == JDWP_TAG_UNSET || type == TYPE_REFERENCE) {
        buffer_append_text(&text, "?");
    } else {
        type = value.tag == JDWP_TAG_INT ? type : dump_stored_type(value.tag);
        text_show_primitive(&text, host_value(type, value.bits));
    }
    return (OverflowArgument){name, arena_format(reporter->call.arena, "%s", buffer_text(&text)),
                              identity};
}

static OverflowArguments arguments_at(void *context, uint32_t index, UNUSED bool with_text) {
    Reporter *reporter = context;
    Arena *arena = reporter->call.arena;
    int64_t bci;
    TargetMethod method = method_at(reporter, index, &bci);
    TargetFrameValues values = {0};
    OverflowArguments arguments = {0};
    if (!ASK(frame_values, reporter->thread, index, &values) || bci < 0) {
        return arguments;
    }
    size_t slot = !(method.member.modifiers & ACC_STATIC);
    if (slot) {
        VECTOR_PUSH_IN(arena, &arguments,
                       argument_of(reporter, "this", TYPE_REFERENCE, values.slots.items[0]));
    }
    int position = 0;
    EACH_PARAMETER (parameter, method.member.descriptor) {
        const char *name = arena_format(arena, "arg%d", position++);
        VECTOR_EACH (variable, &method.variables) {
            name = variable->slot == slot && variable->start == 0 ? variable->name : name;
        }
        Type type = type_of_letter(*parameter);
        VECTOR_PUSH_IN(arena, &arguments,
                       argument_of(reporter, name, type, values.slots.items[slot]));
        slot += type_info[type].slots;
    }
    return arguments;
}

char *report_overflow(Target *target, JdwpId thread) {
    AUTO_RELEASE Arena arena = {0};
    Reporter *reporter = &(Reporter){target->operations, {target, .arena = &arena}, thread};
    TargetThread about = {0};
    uint32_t depth = 0;
    if (!ASK(describe_thread, thread, &about) || !ASK(frame_count, thread, &depth)) {
        return NULL;
    }
    TargetSites found = {0};
    uint32_t *site_of = ARENA_ARRAY(&arena, uint32_t, depth);
    INVARIANT(!depth || ASK(frame_sites, thread, 0, depth, &found, site_of));
    OverflowSite *sites = ARENA_ARRAY(&arena, OverflowSite, found.count);
    for (size_t i = 0; i < found.count; i++) {
        sites[i] = (OverflowSite){found.items[i].location.method, found.items[i].location.offset};
    }
    OverflowStack stack = {
        arena_string(&arena, about.name.length ? about.name.bytes : "", about.name.length),
        depth,
        sites,
        found.count,
        site_of,
        reporter,
        frame_at,
        arguments_at};
    AUTO_JSON cJSON *report = cJSON_CreateObject();
    Buffer text = {0};
    overflow_report(report, &stack, &arena, &text);
    buffer_free(&reporter->call.detail);
    return text.bytes;
}
