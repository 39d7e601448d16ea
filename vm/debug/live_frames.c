/* The live target's operations on frames. */
#include <string.h>

#include "vm/debug/connection.h"
#include "vm/debug/events.h"
#include "vm/debug/ids.h"
#include "vm/debug/invoke.h"
#include "vm/debug/live.h"
#include "vm/debug/operations.h"
#include "vm/debug/step.h"
#include "vm/debug/values.h"
#include "vm/jdk/jni/table.h"
#include "vm/jdk/known.h"
#include "vm/runtime/monitor.h"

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

static void add_monitors(Arena *arena, const FrameCursor *frame, int32_t depth,
                         TargetThreadMonitors *out) {
    if (frame->tier == TIER_INTERPRETED && !(frame->frame->flags & FRAME_HOLDS_MONITORS)) {
        return;
    }
    unsigned count = 0;
    while (frame_monitor(frame, count)) {
        count++;
    }
    while (count--) {
        Object *monitor = frame_monitor(frame, count);
        if (monitor_is_owned_by(monitor, frame->thread)) { /* wait() lets go of it */
            VECTOR_PUSH_IN(arena, &out->held, (TargetHeldMonitor){ids_value(monitor), depth});
        }
    }
}

JdwpError live_thread_monitors(TargetCall *call, JdwpId thread, TargetThreadMonitors *out) {
    DebugThread *record;
    JDWP_TRY(threads_find_stopped(thread, &record));
    Object *blocked_on = record->thread->blocked_on;
    int32_t depth = 0;
    EACH_FRAME (frame, record->thread) {
        add_monitors(call->arena, &frame, depth++, out);
    }
    const JniThread *native = record->thread->jni;
    for (size_t i = native ? native->monitors.count : 0; i-- > 0;) {
        VECTOR_PUSH_IN(call->arena, &out->held,
                       (TargetHeldMonitor){ids_value(*native->monitors.items[i]), -1});
    }
    if (record->just_entered) {
        add_unlisted(call->arena, *record->just_entered, out);
    }
    out->contended = ids_value(blocked_on);
    return JDWP_OK;
}

JdwpError live_write_frame(UNUSED TargetCall *call, JdwpId thread, uint32_t depth, bool is_operand,
                           uint32_t index, JdwpValue value) {
    FrameCursor frame;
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

JdwpError live_force_return(UNUSED TargetCall *call, JdwpId thread, JdwpValue value) {
    DebugThread *record;
    JDWP_TRY(threads_find(thread, &record));
    JDWP_TRY(record ? threads_find_stopped(thread, &record) : JDWP_ERROR_INVALID_THREAD);
    if (!record->frames.count) {
        return JDWP_ERROR_NO_MORE_FRAMES;
    }
    FrameCursor frame = stack_index_find(&record->frames, 0);
    if (!frame.body) {
        return JDWP_ERROR_OPAQUE_FRAME;
    }
    const Method *method = frame.method;
    bool is_int = method->result != TYPE_VOID &&
                  type_info[method->result].size <= sizeof(int32_t) &&
                  method->result != TYPE_FLOAT && method->result != TYPE_REFERENCE;
    if (is_int && value.tag && strchr("ZBCSI", (int)value.tag)) {
        value.tag =
            (JdwpTag)type_info[method->result].letter; /* bytecode returns them all as ints */
    }
    Value result;
    JDWP_TRY(values_accept_declared(value, method->holder,
                                    descriptor_result(method->descriptor->text), &result));
    record->thread->forced_result = value_narrow(result, method->result);
    record->thread->forced_object = method->result == TYPE_REFERENCE ? result.object : NULL;
    record->is_returning_early = true;
    frame_mark(&frame, FRAME_FORCE_RETURN | FRAME_REPORT_EXIT);
    return JDWP_OK;
}

static JdwpError check_poppable(DebugThread *record, uint32_t depth) {
    if (depth + 1 >= record->frames.count) {
        return JDWP_ERROR_NO_MORE_FRAMES;
    }
    for (uint32_t i = 0; i <= depth; i++) {
        FrameCursor frame = stack_index_find(&record->frames, i);
        if (!frame.body || frame_called_from_vm(&frame)) {
            return JDWP_ERROR_OPAQUE_FRAME;
        }
    }
    /* Method-handle plumbing has dropped an argument that its invoke would need again. */
    if (stack_index_find(&record->frames, depth + 1).method->traits & TRAIT_LAMBDA_FORM) {
        return JDWP_ERROR_OPAQUE_FRAME;
    }
    /* A thread that waits for a monitor could not get to its next instruction. */
    return record->thread->blocked_on ? JDWP_ERROR_OPAQUE_FRAME : JDWP_OK;
}

/* The thread pops its own frames: it runs, reporting nothing, until it is back at the invoke. */
JdwpError live_pop_frames(UNUSED TargetCall *call, JdwpId thread, uint32_t depth) {
    DebugThread *record;
    JDWP_TRY(threads_find_stopped(thread, &record));
    JDWP_TRY(check_poppable(record, depth));
    FrameCursor frame = stack_index_find(&record->frames, 0);
    for (uint32_t i = 0; i <= depth; i++, frame_next(&frame)) {
        frame_unmark(&frame, FRAME_MARKS);
        frame_mark(&frame, FRAME_POP);
    }
    frame_mark(&frame, FRAME_STEPPING);
    record->is_returning_early = false;
    record->popping_to = record->frames.count - depth - 1;
    threads_apply(record);
    while (record->popping_to) {
        debug_wait(current_thread);
    }
    return JDWP_OK;
}

void live_on_popped_instruction(DebugThread *record) {
    Thread *thread = record->thread;
    FrameCursor frame;
    frame_first(&frame, thread);
    if (frame_marks(&frame) & FRAME_POP || frame_height(&frame) != record->popping_to) {
        return;
    }
    debug_lock(thread);
    record->popping_to = 0;
    step_restart(record);
    threads_apply(record);
    debug_wake();
    debug_unlock(thread);
    invoke_serve(record);
}
