/* The live target's operations on frames. */
#include "vm/debug/events.h"
#include "vm/debug/ids.h"
#include "vm/debug/operations.h"
#include "vm/debug/threads.h"
#include "vm/debug/values.h"
#include "vm/jni/table.h"
#include "vm/library/known.h"
#include "vm/threads/monitor.h"

JdwpError live_frame_count(UNUSED TargetCall *call, JdwpId thread, uint32_t *out) {
    DebugThread *record;
    JDWP_TRY(threads_find_stopped(thread, &record));
    *out = record->frames.count;
    return JDWP_OK;
}

_Static_assert((int)TIER_COMPILED == JDWP_TIER_COMPILED && (int)TIER_INLINED == JDWP_TIER_INLINED &&
                   (int)TIER_NATIVE == JDWP_TIER_NATIVE,
               "tiers are sent as they are");

static TargetFrame describe_frame(const FrameCursor *frame) {
    TargetFrame described = {.location = events_location(frame),
                             .tier = (JdwpTier)frame->tier,
                             .size = (uint32_t)frame_size(frame),
                             .address = (uintptr_t)frame->frame};
    if (!described.location.method) {
        described.is_obsolete = true;
        described.location.method = ids_of_method(frame->method);
        described.old_method = frame->body ? ids_of_body(frame->body) : 0;
    }
    return described;
}

JdwpError live_frame(UNUSED TargetCall *call, JdwpId thread, uint32_t depth, TargetFrame *out) {
    FrameCursor frame;
    JDWP_TRY(threads_find_frame(thread, depth, &frame));
    *out = describe_frame(&frame);
    return JDWP_OK;
}

typedef struct RecentSite {
    const void *code;
    int32_t bci;
    uint32_t site;
} RecentSite;

enum { RECENT_SITES = 251 };

JdwpError live_frame_sites(TargetCall *call, JdwpId thread, uint32_t first, uint32_t count,
                           TargetSites *sites, uint32_t *site_of) {
    RecentSite recent[RECENT_SITES] = {0};
    FrameCursor frame;
    JDWP_TRY(threads_find_frame(thread, first, &frame));
    for (uint32_t i = 0; i < count; i++, frame_next(&frame)) {
        const void *code = frame.body ? (void *)frame.body : frame.method;
        RecentSite *seen = &recent[(uint32_t)((uintptr_t)code + frame.bci) % RECENT_SITES];
        if (seen->code != code || seen->bci != frame.bci) {
            *seen = (RecentSite){code, frame.bci, (uint32_t)sites->count};
            VECTOR_PUSH_IN(call->arena, sites, describe_frame(&frame));
        }
        site_of[i] = seen->site;
    }
    return JDWP_OK;
}

static JdwpValue describe(TypedValue typed) {
    switch (typed.kind) {
    case KIND_UNSET:
        return (JdwpValue){.tag = JDWP_TAG_UNSET};
    case KIND_RELEASED:
        return (JdwpValue){.tag = JDWP_TAG_RELEASED};
    case KIND_UPPER:
        return (JdwpValue){.tag = JDWP_TAG_UPPER};
    case KIND_UNINITIALIZED:
        return (JdwpValue){JDWP_TAG_UNINITIALIZED, ids_of_object(typed.value.object)};
    case KIND_RETURN_ADDRESS:
        return (JdwpValue){JDWP_TAG_RETURN_ADDRESS, (uint32_t)typed.value.i};
    default:
        return ids_typed_value(values_type_of_kind(typed.kind), typed.value);
    }
}

JdwpError live_frame_values(TargetCall *call, JdwpId thread, uint32_t depth,
                            TargetFrameValues *out) {
    FrameCursor frame;
    JDWP_TRY(threads_find_frame(thread, depth, &frame));
    FrameValues values = frame_values(&frame, call->arena);
    out->slots.items =
        ARENA_ARRAY(call->arena, JdwpValue, values.slot_count + values.operand_count);
    out->operands.items = out->slots.items + values.slot_count;
    for (uint32_t i = 0; i < values.slot_count; i++) {
        out->slots.items[out->slots.count++] = describe(values.slots[i]);
    }
    for (uint32_t i = 0; i < values.operand_count; i++) {
        if (values.operands[i].kind != KIND_UPPER) {
            out->operands.items[out->operands.count++] = describe(values.operands[i]);
        }
    }
    return JDWP_OK;
}

static void add_unlisted(Arena *arena, Object *monitor, TargetThreadMonitors *out) {
    JdwpValue object = ids_value(monitor);
    VECTOR_EACH (held, &out->held) {
        if (held->object.bits == object.bits) {
            return;
        }
    }
    VECTOR_PUSH_IN(arena, &out->held, (TargetHeldMonitor){object, 0});
}

/* A synchronized recursion holds millions, so the list is made at its full size. */
static void add_frames_monitors(Arena *arena, const DebugThread *record,
                                TargetThreadMonitors *out) {
    size_t left = out->held.capacity = record->frames.monitor_count;
    out->held.items = ARENA_ARRAY(arena, TargetHeldMonitor, left);
    FrameCursor frame;
    bool more = frame_first(&frame, record->thread);
    for (int32_t depth = 0; more && left; depth++, more = frame_next(&frame)) {
        for (unsigned i = frame_monitor_count(&frame); i-- > 0; left--) {
            Object *monitor = frame_monitor(&frame, i);
            if (monitor_is_owned_by(monitor, record->thread)) { /* wait() lets go of it */
                VECTOR_PUSH_IN(arena, &out->held, (TargetHeldMonitor){ids_value(monitor), depth});
            }
        }
    }
}

JdwpError live_thread_monitors(TargetCall *call, JdwpId thread, TargetThreadMonitors *out) {
    DebugThread *record;
    JDWP_TRY(threads_find_stopped(thread, &record));
    Object *blocked_on = record->thread->blocked_on;
    add_frames_monitors(call->arena, record, out);
    const JniThread *native = record->thread->jni;
    for (size_t i = native ? native->monitors.count : 0; i-- > 0;) {
        VECTOR_PUSH_IN(call->arena, &out->held,
                       (TargetHeldMonitor){ids_value(*native->monitors.items[i]), -1});
    }
    if (record->just_entered) {
        add_unlisted(call->arena, *record->just_entered, out);
    }
    out->contended = ids_value(blocked_on);
    Class *awaited = record->thread->awaited_class;
    const Thread *initializer = awaited ? awaited->initializer : NULL;
    if (initializer) {
        out->awaited_class = ids_of_class(awaited);
        out->initializer = ids_of_object(initializer->object);
    }
    return JDWP_OK;
}

JdwpError live_write_frame(UNUSED TargetCall *call, JdwpId thread, uint32_t depth, bool is_operand,
                           uint32_t index, JdwpValue value) {
    FrameCursor frame;
    JDWP_TRY(threads_retain(thread, &(DebugThread *){0}));
    JDWP_TRY(threads_find_frame(thread, depth, &frame));
    if (!frame.body) {
        return JDWP_ERROR_OPAQUE_FRAME;
    }
    unsigned place = is_operand ? values_operand_place(&frame, index) : index;
    if (is_operand
            ? place >= frame_operand_count(&frame)
            : place >= frame.body->max_slots || frame_slot(&frame, place).kind == KIND_UNSET) {
        return JDWP_ERROR_INVALID_SLOT;
    }
    Type type = jdwp_tag_is_object(value.tag) ? TYPE_REFERENCE : type_of_letter((char)value.tag);
    if (!type || type == TYPE_VOID) {
        return JDWP_ERROR_INVALID_TAG;
    }
    Value accepted;
    JDWP_TRY(values_accept(value, type, known.Object, &accepted));
    if (!values_fit_frame(&frame, place + (is_operand ? frame.body->max_slots : 0), type,
                          accepted)) {
        return JDWP_ERROR_TYPE_MISMATCH;
    }
    if (is_operand) {
        frame_set_operand(&frame, place, accepted);
    } else {
        frame_set_slot(&frame, place, accepted);
    }
    return JDWP_OK;
}
