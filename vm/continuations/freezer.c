#include "vm/continuations/freezer.h"

#include "vm/heap/heap.h"
#include "vm/interp/frames.h"
#include "vm/interp/interpreter.h"
#include "vm/interp/probe.h"
#include "vm/library/continuation_fields.h"
#include "vm/runtime/arrays.h"
#include "vm/runtime/exception.h"

enum {
    /* A reference is compared with this many, the first ones met. Most repeats are the thread and
       what it parks on, which the innermost frames name; a longer search would slow deep stacks. */
    SHARED_REFERENCES = 16,
    HANDLE_RESERVE = 1024, /* for the allocations that follow, and any error that they throw */
};

/* Every virtual thread's frames hold its continuation, that one's scope and target, and the thread
   and task, which are the target's two final fields. Storing them would double the usual array. */
enum { OWN_ANCHORS = 3, VIRTUAL_ANCHORS = OWN_ANCHORS + 2 };

static Object *anchor_of(Object *continuation, int32_t index) {
    if (index == 0) {
        return continuation;
    }
    if (index == 1) {
        return continuation_object_scope(continuation);
    }
    Object *target = continuation_object_target(continuation);
    return index == 2
               ? target
               : object_get(target, object_class(target)->reference_offsets[index - OWN_ANCHORS]);
}

/* ---- Freezing ---- */

/* A stack that fits these needs no arena. */
enum { USUAL_FRAMES = 64, USUAL_CELLS = 512, USUAL_NUMBERS = 64, USUAL_FRAME_CELLS = 64 };

typedef struct Room {
    ShapeFrame frames[USUAL_FRAMES];
    Cell cells[USUAL_CELLS];
    int64_t numbers[USUAL_NUMBERS];
    TypedValue scratch[USUAL_FRAME_CELLS];
} Room;

typedef struct Freezer {
    Thread *thread;
    Arena *arena;
    const Object *anchors[VIRTUAL_ANCHORS]; /* good until the first allocation */
    ShapeKey key;
    Handle references; /* they lie on the handle stack, from here to its top */
    VECTOR(int64_t) numbers;
    VECTOR(TypedValue) scratch; /* for one frame */
    bool holds_monitors;
} Freezer;

static Freezer new_freezer(Thread *thread, Room *room, Arena *arena) {
    return (Freezer){.thread = thread,
                     .arena = arena,
                     .key = {{room->frames, 0, USUAL_FRAMES}, {room->cells, 0, USUAL_CELLS}},
                     .references = thread->handle_top,
                     .numbers = {room->numbers, 0, USUAL_NUMBERS},
                     .scratch = {room->scratch, 0, USUAL_FRAME_CELLS}};
}

static inline Cell reference_cell(Freezer *freezer, Object *object) {
    if (!object) {
        return CELL_ZERO;
    }
    for (size_t index = 0; index < VIRTUAL_ANCHORS; index++) {
        if (freezer->anchors[index] == object) {
            return cell_new(CELL_ANCHOR, index);
        }
    }
    size_t count = (size_t)(freezer->thread->handle_top - freezer->references);
    for (size_t index = 0; index < SMALLER(count, SHARED_REFERENCES); index++) {
        if (freezer->references[index] == object) {
            return cell_new(CELL_REFERENCE, index);
        }
    }
    handle_cell(freezer->thread, object);
    return cell_new(CELL_REFERENCE, count);
}

static inline Cell number_cell(Freezer *freezer, int64_t number) {
    if (!number) {
        return CELL_ZERO;
    }
    VECTOR_PUSH_IN(freezer->arena, &freezer->numbers, number);
    return cell_new(CELL_NUMBER, freezer->numbers.count - 1);
}

static inline Cell value_cell(Freezer *freezer, TypedValue held) {
    switch (held.kind) {
    case KIND_REFERENCE:
    case KIND_UNINITIALIZED:
        return reference_cell(freezer, held.value.object);
    case KIND_RELEASED:
        return reference_cell(freezer, *released_slot_marker);
    case KIND_LONG:
    case KIND_DOUBLE:
        return number_cell(freezer, held.value.j);
    default:
        return number_cell(freezer, (uint32_t)held.value.i);
    }
}

static bool has_handles_for(const Thread *thread, unsigned count) {
    return thread->handle_limit - thread->handle_top > (ptrdiff_t)count + HANDLE_RESERVE;
}

static bool describe_frame(Freezer *freezer, const FrameCursor *cursor) {
    unsigned capacity = frame_capacity(cursor);
    if (capacity > freezer->scratch.capacity) {
        freezer->scratch.items = ARENA_ARRAY(freezer->arena, TypedValue, capacity);
        freezer->scratch.capacity = capacity;
    }
    if (!has_handles_for(freezer->thread, capacity) || !frame_build_objects(cursor)) {
        return false;
    }
    ShapeFrame frame = {cursor->body, cursor->method, cursor->bci, .marks = frame_marks(cursor)};
    unsigned count = frame_read_cells(cursor, freezer->scratch.items);
    frame.operand_count = count - shape_frame_slots(&frame);
    for (unsigned i = 0; i < count; i++) {
        VECTOR_PUSH_IN(freezer->arena, &freezer->key.cells,
                       value_cell(freezer, freezer->scratch.items[i]));
    }
    for (Object *object; (object = frame_monitor(cursor, frame.monitor_count));
         frame.monitor_count++) {
        if (!has_handles_for(freezer->thread, 1)) {
            return false;
        }
        VECTOR_PUSH_IN(freezer->arena, &freezer->key.cells, reference_cell(freezer, object));
        freezer->holds_monitors = true;
    }
    VECTOR_PUSH_IN(freezer->arena, &freezer->key.frames, frame);
    return true;
}

static bool describe(Freezer *freezer, const Frame *base, Stop *stop) {
    freezer->key.cells.count = STOP_CELLS;
    FrameCursor cursor;
    bool more = frame_first(&cursor, freezer->thread);
    if (stop->kind == STOP_YIELD) {
        more = frame_next(&cursor);
    }
    for (; more && cursor.frame != base; more = frame_next(&cursor)) {
        if (!describe_frame(freezer, &cursor)) {
            return false;
        }
    }
    if (stop->is_at_entry) {
        freezer->key.frames.items[0].bci = PROBE_ENTRY;
    }
    stop->lock_word = freezer->holds_monitors ? freezer->thread->lock_word : 0;
    Cell *cells = freezer->key.cells.items;
    cells[STOP_KIND_CELL] = stop->kind;
    cells[WAITER_CELL] = number_cell(freezer, (intptr_t)stop->waiter);
    cells[LOCK_WORD_CELL] = number_cell(freezer, stop->lock_word);
    return true;
}

static Object *new_values(Freezer *freezer) {
    Thread *thread = freezer->thread;
    if (freezer->numbers.count) {
        Object *numbers = array_new_primitive(thread, TYPE_LONG, (int32_t)freezer->numbers.count);
        if (!numbers) {
            return NULL;
        }
        memcpy(ELEMENTS(int64_t, numbers), freezer->numbers.items,
               freezer->numbers.count * sizeof(int64_t));
        handle_cell(thread, numbers);
    }
    int32_t count = (int32_t)(thread->handle_top - freezer->references);
    Object *values = array_new_of(thread, known.Object, count);
    for (int32_t i = 0; values && i < count; i++) {
        array_set(values, i, freezer->references[i]);
    }
    return values;
}

/* Whether new_values would make an equal array. */
static bool has_same_values(const Freezer *freezer, const Object *values) {
    int32_t count = (int32_t)(freezer->thread->handle_top - freezer->references);
    for (int32_t i = 0; i < count; i++) {
        if (array_get(values, i) != freezer->references[i]) {
            return false;
        }
    }
    return !freezer->numbers.count ||
           !memcmp(ELEMENTS(int64_t, array_get(values, count)), freezer->numbers.items,
                   freezer->numbers.count * sizeof(int64_t));
}

/* Threads that run one task and wait for one thing often differ in nothing but their anchors. */
static Object *share_or_new_values(Freezer *freezer, const StackShape *shape) {
    if (*shape->sample && has_same_values(freezer, *shape->sample)) {
        return *shape->sample;
    }
    Object *values = new_values(freezer);
    if (values && !*shape->sample) {
        heap_set_root(shape->sample, values);
    }
    return values;
}

static bool store(Thread *thread, const Frame *base, Handle continuation, Stop *stop,
                  size_t most_bytes) {
    Room room;
    AUTO_RELEASE Arena arena = {0};
    HANDLE_SCOPE(thread);
    Handle chunk = handle_cell(thread, NULL);
    Freezer freezer = new_freezer(thread, &room, &arena);
    for (int32_t i = 0; i < (base ? OWN_ANCHORS : VIRTUAL_ANCHORS); i++) {
        freezer.anchors[i] = anchor_of(*continuation, i);
    }
    *chunk = describe(&freezer, base, stop) ? shape_chunk(thread, &freezer.key) : NULL;
    const StackShape *shape = *chunk ? chunk_object_shape(*chunk) : NULL;
    Object *values =
        shape && shape->stack_bytes <= most_bytes ? share_or_new_values(&freezer, shape) : NULL;
    if (!values) {
        exception_take(thread);
        return false;
    }
    continuation_object_set_chunk(*continuation, *chunk);
    continuation_object_set_values(*continuation, values);
    return true;
}

static void pop_frames(Thread *thread, Frame *base, const Stop *stop) {
    for (Frame *frame = thread->frame; frame != base; frame = frame->caller) {
        if (frame->kind == FRAME_COMPILED) {
            jit_discard_frames(thread, frame, stop->waiter);
        }
    }
    while (thread->monitors.count && (!base || VECTOR_LAST(&thread->monitors).frame > base)) {
        thread->monitors.count--;
    }
    thread->frame = base;
}

bool frames_freeze(Thread *thread, Frame *base, Handle continuation, Stop *stop,
                   size_t most_bytes) {
    /* An allocation may halt the thread, and a debugger may then change what has been read. */
    uint32_t edits;
    do {
        edits = thread->frame_edits;
        continuation_object_set_values(*continuation, NULL);
        if (!store(thread, base, continuation, stop, most_bytes)) {
            return false;
        }
    } while (edits != thread->frame_edits);
    pop_frames(thread, base, stop);
    return true;
}

/* ---- Thawing ---- */

typedef struct FrozenValues {
    Object *continuation;
    const Reference *references;
    const int64_t *numbers;
} FrozenValues;

static FrozenValues values_of(Object *continuation) {
    const Object *array = continuation_object_values(continuation);
    const Object *last = array_length(array) ? array_get(array, array_length(array) - 1) : NULL;
    /* The last is the numbers only if there are any, but otherwise no cell asks. */
    return (FrozenValues){continuation, ELEMENTS(Reference, array),
                          last ? ELEMENTS(int64_t, last) : NULL};
}

static inline Value cell_value(FrozenValues values, Cell cell) {
    switch (cell_kind(cell)) {
    case CELL_ANCHOR:
        return (Value){.object = anchor_of(values.continuation, cell_index(cell))};
    case CELL_REFERENCE:
        return (Value){.object = reference_decode(values.references[cell_index(cell)])};
    case CELL_NUMBER:
        return (Value){.j = values.numbers[cell_index(cell)]};
    default:
        return (Value){.j = 0};
    }
}

StackShape *frozen_shape(const Object *continuation) {
    return continuation_object_values(continuation)
               ? chunk_object_shape(continuation_object_chunk(continuation))
               : NULL;
}

Stop frozen_stop(Object *continuation) {
    const ShapeKey *key = &frozen_shape(continuation)->key;
    FrozenValues values = values_of(continuation);
    return (Stop){.kind = key->cells.items[STOP_KIND_CELL],
                  .is_at_entry = key->frames.items[0].bci == PROBE_ENTRY,
                  .waiter = (Waiter *)cell_value(values, key->cells.items[WAITER_CELL]).j,
                  .lock_word = (uint32_t)cell_value(values, key->cells.items[LOCK_WORD_CELL]).j};
}

/* Finding an offset's instruction takes a search, so it is remembered if there is a place for it.
 */
static Frame *push_frame(Thread *thread, const ShapeFrame *frozen,
                         Instruction *_Atomic *known_position, Value *slots) {
    if (!frozen->body) {
        return frame_push_native(thread, frozen->method, slots);
    }
    Instruction *position = known_position ? *known_position : NULL;
    if (!position) {
        Frame *frame =
            interpreter_push_frame(thread, slots, frozen->body, frozen->bci, frozen->operand_count);
        if (known_position) {
            *known_position = frame->pc;
        }
        return frame;
    }
    Frame *frame = frame_push(thread, thread->frame, frozen->body, slots);
    frame->pc = position;
    frame->top = frame_operands(frame) + frozen->operand_count;
    return frame;
}

static void rebuild(Thread *thread, const ShapeKey *key, Instruction *_Atomic *positions,
                    FrozenValues values) {
    const Cell *end = key->cells.items + key->cells.count;
    Value *slots = java_stack_top(thread);
    for (size_t index = key->frames.count; index--;) {
        const ShapeFrame *frozen = &key->frames.items[index];
        unsigned slot_count = shape_frame_slots(frozen);
        end -= slot_count + frozen->operand_count + frozen->monitor_count;
        const Cell *cell = end;
        Frame *frame = push_frame(thread, frozen, positions ? &positions[index] : NULL, slots);
        for (unsigned i = 0; i < slot_count; i++) {
            slots[i] = cell_value(values, *cell++);
        }
        for (unsigned i = 0; i < frozen->operand_count; i++) {
            frame_operands(frame)[i] = cell_value(values, *cell++);
        }
        for (unsigned i = 0; i < frozen->monitor_count; i++) {
            frame_hold_monitor(thread, frame, cell_value(values, *cell++).object);
        }
        frame->flags |= frozen->marks;
        slots = frame_operands(frame) + frozen->operand_count;
    }
    thread->young_roots_are_known = false;
}

void frames_thaw(Thread *thread, Object *continuation) {
    StackShape *shape = frozen_shape(continuation);
    rebuild(thread, &shape->key, shape->positions, values_of(continuation));
}

bool frames_interpret(Thread *thread, Stop *stop, size_t most_bytes) {
    Room room;
    AUTO_RELEASE Arena arena = {0};
    HANDLE_SCOPE(thread);
    Freezer freezer = new_freezer(thread, &room, &arena);
    if (!describe(&freezer, NULL, stop) || shape_stack_bytes(&freezer.key) > most_bytes) {
        return false;
    }
    size_t count = (size_t)(thread->handle_top - freezer.references);
    Reference *references = ARENA_ARRAY(&arena, Reference, count);
    for (size_t i = 0; i < count; i++) {
        references[i] = reference_encode(freezer.references[i]);
    }
    pop_frames(thread, NULL, stop);
    rebuild(thread, &freezer.key, NULL, (FrozenValues){NULL, references, freezer.numbers.items});
    return true;
}
