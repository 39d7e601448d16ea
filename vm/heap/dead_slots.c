#include "vm/heap/dead_slots.h"

#include "vm/classfile/liveness.h"
#include "vm/threads/walker.h"

static const bool *live_slots(DeadSlots *slots, Body *body, int32_t bci) {
    uintptr_t place = (uintptr_t)(body->code + bci);
    const bool *live = table_get(&slots->live_at, place);
    if (!live) {
        live = liveness_at(body, (unsigned)bci, &slots->arena);
        table_put(&slots->live_at, place, (void *)live);
    }
    return live;
}

/* The VM itself reads `this` to lock it for a synchronized method, and to register it for
   finalization at the end of Object's constructor. */
static bool vm_reads_receiver(const Method *method) {
    return !method_is_static(method) &&
           (method->access & ACC_SYNCHRONIZED || !method->holder->super);
}

/* A frame that a debugger is popping gives its arguments back to its caller. */
static bool is_being_popped(Thread *thread) {
    EACH_FRAME (frame, thread) {
        if (frame_marks(&frame) & FRAME_POP) {
            return true;
        }
    }
    return false;
}

/* Native code may use its arguments at any time. */
bool dead_slots_is_dead(DeadSlots *slots, Body *body, int32_t bci, unsigned slot) {
    return body && !live_slots(slots, body, bci)[slot] &&
           !(slot == 0 && vm_reads_receiver(body->method));
}

static bool is_dead(DeadSlots *slots, const FrameCursor *frame, unsigned slot, TypedValue held) {
    return held.kind == KIND_REFERENCE && dead_slots_is_dead(slots, frame->body, frame->bci, slot);
}

static void visit_value(RootVisitor *visitor, TypedValue held) {
    if (kind_is_object(held.kind) && held.value.object) {
        visitor->visit(visitor, &held.value.object);
    }
}

void dead_slots_visit_others(DeadSlots *slots, Thread *thread, RootVisitor *visitor) {
    bool keeps_all = is_being_popped(thread);
    EACH_FRAME (frame, thread) {
        AUTO_RELEASE Arena arena = {0};
        FrameValues values = frame_values(&frame, &arena);
        for (unsigned slot = 0; slot < values.slot_count; slot++) {
            if (keeps_all || !is_dead(slots, &frame, slot, values.slots[slot])) {
                visit_value(visitor, values.slots[slot]);
            }
        }
        for (unsigned index = 0; index < values.operand_count; index++) {
            visit_value(visitor, values.operands[index]);
        }
        for (unsigned index = 0; index < values.monitor_count; index++) {
            visitor->visit(visitor, &values.monitors[index]);
        }
    }
}

/* Step 1 has marked the objects of all the other slots, so an unmarked one is a dead slot's. A
   virtual object, which cannot be built now and so reads as released, may hold anything. */
static bool can_release(DeadSlots *slots, const FrameCursor *frame, unsigned slot,
                        bool (*is_marked)(const Object *object)) {
    TypedValue held = frame_slot(frame, slot);
    return held.kind == KIND_RELEASED
               ? dead_slots_is_dead(slots, frame->body, frame->bci, slot)
               : held.kind == KIND_REFERENCE && held.value.object && !is_marked(held.value.object);
}

void dead_slots_release(DeadSlots *slots, Thread *thread, bool (*is_marked)(const Object *object)) {
    EACH_FRAME (frame, thread) {
        for (unsigned slot = 0; frame.body && slot < frame.body->max_slots; slot++) {
            if (can_release(slots, &frame, slot, is_marked)) {
                frame_release_slot(&frame, slot);
            }
        }
    }
}

void dead_slots_free(DeadSlots *slots) {
    table_free(&slots->live_at);
    arena_release(&slots->arena);
}
