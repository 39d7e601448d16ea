#include "debugger/postmortem/overflow.h"

#include "debugger/mirror/lines.h"
#include "debugger/mirror/outline.h"
#include "debugger/values/reader.h"
#include "protocol/dump/overflow.h"
#include "protocol/expression/access.h"
#include "protocol/support/table.h"

static OverflowFrame frame_at(void *outline, uint32_t index) {
    CodeLocation location = outline_frame(outline, index).location;
    MethodMirror *method = location.method;
    return (OverflowFrame){method->owner->name, method->name, location_file(location),
                           location_line(location)};
}

static uint64_t identity_of(Debuggee *debuggee, Datum datum) {
    Evaluation *evaluation = evaluation_begin(&reader_host, &(Reader){.debuggee = debuggee}, NULL);
    HostValue value = access_unbox(evaluation, value_from_datum(datum));
    if (!access_is_string(evaluation, value)) {
        return value.bits;
    }
    /* Reading a long string in every frame would take for ever; it counts as an object. */
    size_t length;
    JavaText text = string_read(debuggee, datum.object, LONG_STRING, &length);
    return text.count < length ? value.bits : hash_bytes(text.units, length * sizeof(uint16_t));
}

static OverflowArgument argument_of(const StackFrame *frame, const LocalVariable *variable,
                                    bool with_text) {
    Datum value = frame_read(frame, variable->slot, type_of_letter(*variable->descriptor));
    OverflowArgument argument = {variable->name, "", value_from_datum(value).bits};
    if (with_text) {
        argument.text = value_text(frame->debuggee, value, (ValueStyle){.brief = true});
    }
    TRY(argument.identity = identity_of(frame->debuggee, value));
    return argument;
}

static OverflowArguments arguments_at(void *outline, uint32_t index, bool with_text) {
    StackFrame frame = outline_frame(outline, index);
    MethodMirror *method = frame.location.method;
    VariableList variables =
        method_has_code(method) ? location_variables(frame.location) : (VariableList){0};
    OverflowArguments arguments = {0};
    for (size_t i = 0;
         i < variables.count && variables.items[i].slot < method_argument_slots(method); i++) {
        OverflowArgument argument;
        if (TRY(argument = argument_of(&frame, &variables.items[i], with_text))) {
            SCRATCH_PUSH(&arguments, argument);
        }
    }
    return arguments;
}

void overflow_describe(cJSON *into, Debuggee *debuggee, ObjectHandle thread) {
    StackOutline outline = thread_outline(debuggee, thread, 0, thread_depth(debuggee, thread));
    OverflowSite *sites = SCRATCH_ARRAY(OverflowSite, outline.sites.count);
    for (size_t i = 0; i < outline.sites.count; i++) {
        CodeLocation site = outline.sites.items[i];
        sites[i] = (OverflowSite){(uintptr_t)site.method, site.bci};
    }
    OverflowStack stack = {.thread_name = thread_name(debuggee, thread),
                           .depth = outline.count,
                           .sites = sites,
                           .site_count = outline.sites.count,
                           .site_of = outline.site_of,
                           .shows_values = true,
                           .context = &outline,
                           .frame = frame_at,
                           .arguments = arguments_at};
    overflow_report(into, &stack, scratch(), scratch_buffer());
}
