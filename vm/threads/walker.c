#include "vm/threads/walker.h"
#include "vm/options/run_mode.h"
#include "vm/threads/hooks.h"

Handle released_slot_marker;

static bool is_compiled(const FrameCursor *cursor) {
    return cursor->frame->kind == FRAME_COMPILED;
}

/* Moves to the innermost Java frame at or below this record. */
static bool settle(FrameCursor *cursor, Frame *frame) {
    for (; frame; frame = frame->caller) {
        *cursor = (FrameCursor){.thread = cursor->thread, .frame = frame};
        switch (frame->kind) {
        case FRAME_INTERPRETED:
            cursor->body = frame->body;
            cursor->method = frame->body->method;
            cursor->bci = (int32_t)interpreter_bci(frame);
            cursor->tier = TIER_INTERPRETED;
            return true;
        case FRAME_NATIVE:
            cursor->method = frame->method;
            cursor->bci = -1;
            cursor->tier = TIER_NATIVE;
            return true;
        case FRAME_COMPILED:
            if (jit_frame_first(cursor)) {
                return true;
            }
        }
    }
    return false;
}

bool frame_first(FrameCursor *cursor, Thread *thread) {
    cursor->thread = thread;
    return settle(cursor, thread->frame);
}

bool frame_next(FrameCursor *cursor) {
    return (is_compiled(cursor) && jit_frame_next(cursor)) || settle(cursor, cursor->frame->caller);
}

static bool knows_height(const FrameCursor *cursor) {
    return cursor->tier == TIER_INTERPRETED && cursor->frame->flags & FRAME_KNOWS_HEIGHT;
}

/* A replay that looks back asks at each instruction, so there interpreted frames keep the answer.
   Elsewhere the flag would only slow their return. */
uint32_t frame_height(const FrameCursor *cursor) {
    uint32_t height = 0;
    FrameCursor outer = *cursor;
    while (!knows_height(&outer) && (height++, frame_next(&outer))) {
    }
    uint32_t unknown = height;
    height += knows_height(&outer) ? outer.frame->height : 0;
    outer = *cursor;
    for (uint32_t i = 0; is_in_replay() && i < unknown; i++, frame_next(&outer)) {
        if (outer.tier == TIER_INTERPRETED) {
            outer.frame->height = height - i;
            outer.frame->flags |= FRAME_KNOWS_HEIGHT;
        }
    }
    return height;
}

/* The kinds of an interpreted or native record. */
typedef struct Layout {
    const Kind *kinds; /* of the slots, then the operands */
    unsigned slot_count;
    unsigned operand_count;
    Kind argument_kinds[MAXIMUM_ARGUMENTS];
} Layout;

static void read_layout(const Frame *frame, Layout *layout) {
    if (frame->kind == FRAME_NATIVE) {
        frame_map_arguments(frame->method, layout->argument_kinds);
        layout->kinds = layout->argument_kinds;
        layout->slot_count = frame->method->argument_slots;
        layout->operand_count = 0;
        return;
    }
    const FrameMap *map =
        frame_map_at(frame->body, interpreter_bci(frame), frame->slots, frame_operands(frame));
    INVARIANT(map);
    layout->kinds = map->kinds;
    layout->slot_count = frame->body->max_slots;
    layout->operand_count = SMALLER(map->depth, frame->top - frame_operands(frame));
}

static TypedValue typed(Kind kind, const Value *place) {
    return (TypedValue){kind, kind == KIND_UNSET || kind == KIND_UPPER ? (Value){0} : *place};
}

static TypedValue unless_released(TypedValue held) {
    bool is_released = held.kind == KIND_REFERENCE && released_slot_marker &&
                       held.value.object == *released_slot_marker;
    return UNLIKELY(is_released) ? (TypedValue){.kind = KIND_RELEASED} : held;
}

TypedValue frame_slot(const FrameCursor *cursor, unsigned slot) {
    if (is_compiled(cursor)) {
        return unless_released(jit_frame_slot(cursor, slot));
    }
    Layout layout;
    read_layout(cursor->frame, &layout);
    Kind kind = slot < layout.slot_count ? layout.kinds[slot] : KIND_UNSET;
    return unless_released(typed(kind, cursor->frame->slots + slot));
}

TypedValue frame_operand(const FrameCursor *cursor, unsigned index) {
    if (is_compiled(cursor)) {
        return unless_released(jit_frame_operand(cursor, index));
    }
    Layout layout;
    read_layout(cursor->frame, &layout);
    return typed(index < layout.operand_count ? layout.kinds[layout.slot_count + index]
                                              : KIND_UNSET,
                 frame_operands(cursor->frame) + index);
}

unsigned frame_operand_count(const FrameCursor *cursor) {
    if (is_compiled(cursor)) {
        return jit_frame_operand_count(cursor);
    }
    Layout layout;
    read_layout(cursor->frame, &layout);
    return layout.operand_count;
}

/* Records lie in the order of their frames, which the Java stack orders by address. */
static size_t first_monitor_from(const Thread *thread, const Frame *frame) {
    size_t low = 0;
    for (size_t high = thread->monitors.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (thread->monitors.items[middle].frame < frame) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

Object *frame_monitor(const FrameCursor *cursor, unsigned index) {
    if (is_compiled(cursor)) {
        return jit_frame_monitor(cursor, index);
    }
    const Thread *thread = cursor->thread;
    size_t place = first_monitor_from(thread, cursor->frame) + index;
    bool held =
        place < thread->monitors.count && thread->monitors.items[place].frame == cursor->frame;
    return held ? thread->monitors.items[place].object : NULL;
}

static unsigned read_record_cells(const FrameCursor *cursor, TypedValue *cells) {
    Layout layout;
    read_layout(cursor->frame, &layout);
    for (unsigned slot = 0; slot < layout.slot_count; slot++) {
        *cells++ = typed(layout.kinds[slot], cursor->frame->slots + slot);
    }
    for (unsigned index = 0; index < layout.operand_count; index++) {
        *cells++ =
            typed(layout.kinds[layout.slot_count + index], frame_operands(cursor->frame) + index);
    }
    return layout.slot_count + layout.operand_count;
}

unsigned frame_read_cells(const FrameCursor *cursor, TypedValue *cells) {
    unsigned count = is_compiled(cursor) ? jit_frame_read_cells(cursor, cells)
                                         : read_record_cells(cursor, cells);
    for (unsigned index = 0; index < count; index++) {
        cells[index] = unless_released(cells[index]);
    }
    return count;
}

FrameValues frame_values(const FrameCursor *cursor, Arena *arena) {
    FrameValues values = {.slots = ARENA_ARRAY(arena, TypedValue, frame_capacity(cursor)),
                          .slot_count = cursor->body ? cursor->body->max_slots
                                                     : cursor->method->argument_slots};
    values.operands = values.slots + values.slot_count;
    values.operand_count = frame_read_cells(cursor, values.slots) - values.slot_count;
    VECTOR(Object *) monitors = {0};
    for (Object *object; (object = frame_monitor(cursor, monitors.count));) {
        VECTOR_PUSH_IN(arena, &monitors, object);
    }
    values.monitors = monitors.items;
    values.monitor_count = monitors.count;
    return values;
}

bool frame_build_objects(const FrameCursor *cursor) {
    return !is_compiled(cursor) || jit_frame_build_objects(cursor);
}

size_t frame_size(const FrameCursor *cursor) {
    if (is_compiled(cursor)) {
        return jit_frame_size(cursor);
    }
    return sizeof(Frame) + sizeof(Value) * frame_capacity(cursor);
}

bool frame_called_from_vm(const FrameCursor *cursor) {
    if (is_compiled(cursor) && !jit_frame_is_outermost(cursor)) {
        return false;
    }
    for (const Frame *frame = cursor->frame->caller; frame; frame = frame->caller) {
        FrameCursor caller = {.thread = cursor->thread, .frame = (Frame *)frame};
        if (frame->kind != FRAME_COMPILED || jit_frame_first(&caller) ||
            frame->flags & FRAME_CALLS_FROM_C) {
            return frame->flags & FRAME_CALLS_FROM_C;
        }
    }
    return true;
}

static void note_edit(Thread *thread) {
    thread->young_roots_are_known = false;
    thread->frame_edits++;
}

void frame_set_slot(const FrameCursor *cursor, unsigned slot, Value value) {
    note_edit(cursor->thread);
    if (is_compiled(cursor)) {
        jit_frame_set_slot(cursor, slot, value);
    } else {
        cursor->frame->slots[slot] = value;
    }
}

void frame_release_slot(const FrameCursor *cursor, unsigned slot) {
    frame_set_slot(cursor, slot, (Value){.object = *released_slot_marker});
}

void frame_set_operand(const FrameCursor *cursor, unsigned index, Value value) {
    note_edit(cursor->thread);
    if (is_compiled(cursor)) {
        /* A compiled frame's record numbers its operands on from its slots. */
        jit_frame_set_slot(cursor, cursor->body->max_slots + index, value);
    } else {
        frame_operands(cursor->frame)[index] = value;
    }
}

enum { SETTABLE_FLAGS = FRAME_MARKS | FRAME_USES_RESERVE };

unsigned frame_marks(const FrameCursor *cursor) {
    return is_compiled(cursor) ? jit_frame_marks(cursor) : cursor->frame->flags & SETTABLE_FLAGS;
}

static void set_marks(const FrameCursor *cursor, unsigned marks) {
    note_edit(cursor->thread);
    if (is_compiled(cursor)) {
        jit_frame_set_marks(cursor, marks);
    } else {
        cursor->frame->flags = (cursor->frame->flags & ~SETTABLE_FLAGS) | marks;
    }
}

void frame_mark(const FrameCursor *cursor, unsigned flags) {
    set_marks(cursor, frame_marks(cursor) | flags);
}

void frame_unmark(const FrameCursor *cursor, unsigned flags) {
    if (frame_marks(cursor) & flags) {
        set_marks(cursor, frame_marks(cursor) & ~flags);
    }
}

static void visit_values(RootVisitor *visitor, const Kind *kinds, Value *values, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        if (kind_is_object(kinds[i]) && values[i].object) {
            visitor->visit(visitor, &values[i].object);
        }
    }
}

size_t frames_visit_references(Thread *thread, RootVisitor *visitor) {
    size_t count = 0;
    for (Frame *frame = thread->frame; frame; frame = frame->caller) {
        if (frame->kind == FRAME_COMPILED) {
            count += jit_visit_references(thread, frame, visitor);
            continue;
        }
        Layout layout;
        read_layout(frame, &layout);
        visit_values(visitor, layout.kinds, frame->slots, layout.slot_count);
        visit_values(visitor, layout.kinds + layout.slot_count, frame_operands(frame),
                     layout.operand_count);
        count++;
    }
    return count;
}
