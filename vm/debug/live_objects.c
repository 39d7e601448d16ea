/* The live target's operations on objects, fields and elements. */
#include "vm/debug/frozen.h"
#include "vm/debug/ids.h"
#include "vm/debug/operations.h"
#include "vm/debug/values.h"
#include "vm/heap/heap.h"
#include "vm/jit/jit.h"
#include "vm/library/known.h"
#include "vm/link/link.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/threads/monitor.h"
#include "vm/threads/safepoint.h"

JdwpError live_describe_object(UNUSED TargetCall *call, JdwpId object, TargetObject *out) {
    Object *found;
    JDWP_TRY(ids_object(object, &found));
    Class *class = object_class(found);
    *out = (TargetObject){ids_tag(found), ids_of_class(class),
                          class_is_array(class) ? array_length(found) : 0};
    return JDWP_OK;
}

static JdwpError find_field(JdwpId object_id, JdwpId field_id, Object **object, Field **field) {
    JDWP_TRY(ids_field(field_id, field));
    if (field_is_static(*field)) {
        *object = class_mirror((*field)->holder);
        return JDWP_OK;
    }
    JDWP_TRY(ids_object(object_id, object));
    return object_is_instance(*object, (*field)->holder) ? JDWP_OK : JDWP_ERROR_INVALID_FIELDID;
}

JdwpError live_read_field(UNUSED TargetCall *call, JdwpId object, JdwpId field, JdwpValue *out) {
    Object *holder;
    Field *found;
    JDWP_TRY(find_field(object, field, &holder, &found));
    *out = ids_typed_value(found->type, object_read(holder, found->offset, found->type));
    return JDWP_OK;
}

JdwpError live_write_field(UNUSED TargetCall *call, JdwpId object, JdwpId field, JdwpValue value) {
    Object *holder;
    Field *found;
    Value accepted;
    JDWP_TRY(find_field(object, field, &holder, &found));
    JDWP_TRY(values_accept_declared(value, found->holder, found->descriptor->text, &accepted));
    object_write(holder, found->offset, found->type, accepted);
    jit_on_debugger_write(current_thread, holder, found);
    return JDWP_OK;
}

JdwpError live_read_elements(UNUSED TargetCall *call, JdwpId array, int32_t first, int32_t count,
                             JdwpValue *out) {
    Object *found;
    JDWP_TRY(ids_object(array, &found));
    const Class *class = object_class(found);
    for (int32_t i = 0; i < count; i++) {
        out[i] =
            ids_typed_value(class->element_type, object_read(found, array_offset(class, first + i),
                                                             class->element_type));
    }
    return JDWP_OK;
}

JdwpError live_write_elements(UNUSED TargetCall *call, JdwpId array, int32_t first, int32_t count,
                              const JdwpValue *values) {
    Object *found;
    JDWP_TRY(ids_object(array, &found));
    const Class *class = object_class(found);
    JdwpError error = JDWP_OK;
    for (int32_t i = 0; i < count && error == JDWP_OK; i++) {
        Value accepted;
        error = values_accept(values[i], class->element_type, class->component, &accepted);
        if (error == JDWP_OK) {
            object_write(found, array_offset(class, first + i), class->element_type, accepted);
        }
    }
    jit_on_debugger_write(current_thread, found, NULL);
    return error;
}

JdwpError live_read_string(TargetCall *call, JdwpId string, JdwpBytes *out) {
    Object *found;
    JDWP_TRY(ids_object(string, &found));
    *out = values_string_text(call->arena, found);
    return JDWP_OK;
}

static JdwpError describe_monitor(TargetCall *call, JdwpId object, TargetMonitor *out) {
    Object *found;
    JDWP_TRY(ids_object(object, &found));
    MonitorState state = monitor_state(found, call->arena);
    out->owner = ids_of_object(state.owner ? state.owner->object : frozen_owner(found));
    unsigned elided = state.owner ? jit_elided_entries(state.owner, found) : 0;
    out->entry_count = out->owner ? (int32_t)(LARGER(state.entries, 1) + elided) : 0;
    VECTOR_EACH (thread, &state.entering) {
        VECTOR_PUSH_IN(call->arena, &out->waiters, ids_of_object((*thread)->object));
    }
    VECTOR_EACH (thread, &state.entering_unmounted) {
        VECTOR_PUSH_IN(call->arena, &out->waiters, ids_of_object(*thread));
    }
    VECTOR_EACH (thread, &state.waiting) {
        VECTOR_PUSH_IN(call->arena, &out->waiters, ids_of_object((*thread)->object));
    }
    VECTOR_EACH (thread, &state.waiting_unmounted) {
        VECTOR_PUSH_IN(call->arena, &out->waiters, ids_of_object(*thread));
    }
    return JDWP_OK;
}

JdwpError live_object_monitor(TargetCall *call, JdwpId object, TargetMonitor *out) {
    Object *found;
    JDWP_TRY(ids_object(object, &found));
    if (!found->lock) {
        return JDWP_OK;
    }
    safepoint_begin(current_thread);
    JdwpError error = describe_monitor(call, object, out);
    safepoint_end(current_thread);
    return error;
}

static JdwpError give_new_object(Object *object, JdwpId *out) {
    exception_take(current_thread);
    *out = ids_of_fresh_object(object, FRESH_MADE);
    return object ? JDWP_OK : JDWP_ERROR_OUT_OF_MEMORY;
}

JdwpError live_new_string(UNUSED TargetCall *call, JdwpBytes text, JdwpId *out) {
    return give_new_object(string_from_utf8(current_thread, text.bytes, text.length), out);
}

JdwpError live_new_array(UNUSED TargetCall *call, JdwpId class_id, int32_t length, JdwpId *out) {
    Class *class;
    JDWP_TRY(ids_class(class_id, &class));
    HANDLE_SCOPE(current_thread);
    handle_new(current_thread, class_mirror(class));
    return give_new_object(heap_new_array(current_thread, class, length), out);
}

JdwpError live_pin(UNUSED TargetCall *call, JdwpId object, bool pinned) {
    return ids_pin(object, pinned);
}

JdwpError live_is_collected(UNUSED TargetCall *call, JdwpId object, bool *out) {
    return ids_is_collected(object, out);
}

void live_release(UNUSED TargetCall *call, JdwpId object, int32_t times) {
    ids_release(object, times);
}
