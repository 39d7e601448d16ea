#include "vm/dump/report.h"

#include "protocol/dump/format.h"
#include "protocol/dump/overflow.h"
#include "protocol/expression/lookup.h"
#include "protocol/support/table.h"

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

/* Strings and boxes count by their content. */
static uint64_t identity_of(Reporter *reporter, JdwpValue value) {
    TargetObject object = {0};
    TargetClass class = {0};
    if (!jdwp_tag_is_object(value.tag) || !value.bits ||
        !ASK(describe_object, value.bits, &object) ||
        !ASK(describe_class, object.class_id, &class)) {
        return value.bits;
    }
    if (object.tag == JDWP_TAG_STRING) {
        AUTO_RELEASE Arena arena = {0};
        TargetCall call = {reporter->call.target, .arena = &arena};
        JdwpBytes text = {0};
        reporter->operations->read_string(&call, value.bits, &text);
        return hash_bytes(text.bytes, text.length);
    }
    TargetMembers fields = {0};
    if (unboxed_type(class.signature) && ASK(fields, object.class_id, &fields)) {
        VECTOR_EACH (field, &fields) {
            JdwpValue content = {0};
            if (!(field->modifiers & ACC_STATIC) &&
                ASK(read_field, value.bits, field->id, &content)) {
                return content.bits;
            }
        }
    }
    return value.bits;
}

static OverflowArguments arguments_at(void *context, uint32_t index, UNUSED bool with_text) {
    Reporter *reporter = context;
    int64_t bci;
    TargetMethod method = method_at(reporter, index, &bci);
    TargetFrameValues values = {0};
    OverflowArguments arguments = {0};
    if (!ASK(frame_values, reporter->thread, index, &values) || bci < 0) {
        return arguments;
    }
    size_t slot_count = !(method.member.modifiers & ACC_STATIC);
    EACH_PARAMETER (parameter, method.member.descriptor) {
        slot_count += type_info[type_of_letter(*parameter)].slots;
    }
    for (size_t slot = 0; slot < slot_count; slot++) {
        uint64_t identity = identity_of(reporter, values.slots.items[slot]);
        VECTOR_PUSH_IN(reporter->call.arena, &arguments, (OverflowArgument){.identity = identity});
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
        .thread_name = about.is_virtual && !about.name.length
                           ? arena_format(&arena, UNNAMED_VIRTUAL_THREAD, (long long)about.serial)
                           : arena_string(&arena, about.name.length ? about.name.bytes : "",
                                          about.name.length),
        .depth = depth,
        .sites = sites,
        .site_count = found.count,
        .site_of = site_of,
        .context = reporter,
        .frame = frame_at,
        .arguments = arguments_at};
    AUTO_JSON cJSON *report = cJSON_CreateObject();
    Buffer text = {0};
    overflow_report(report, &stack, &arena, &text);
    buffer_free(&reporter->call.detail);
    return text.bytes;
}
