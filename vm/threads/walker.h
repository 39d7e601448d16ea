/* The one frame walker. It hides tiers and inlining from the collector, stack traces, the debugger
   and the dump writer. The thread must be the caller or be stopped. Nothing here collects. */
#pragma once

#include "vm/classfile/frame_map.h"
#include "vm/threads/frame.h"

typedef enum Tier { TIER_INTERPRETED, TIER_COMPILED, TIER_INLINED, TIER_NATIVE } Tier;

/* A plain value: copy it to remember a place. It stays valid while the thread stays stopped. */
typedef struct FrameCursor {
    Method *method;
    Body *body;  /* NULL in a native method */
    int32_t bci; /* -1 in a native method */
    Tier tier;

    Thread *thread;
    Frame *frame;
    void *compiled[4]; /* vm/jit's place inside a FRAME_COMPILED record */
} FrameCursor;

/* Innermost first. Both return false when no frame is left. */
bool frame_first(FrameCursor *cursor, Thread *thread);
bool frame_next(FrameCursor *cursor);

/* How many frames there are from this one outwards. */
uint32_t frame_height(const FrameCursor *cursor);

#define EACH_FRAME(cursor, of_thread)                                                          \
    for (FrameCursor cursor, *more_ = frame_first(&cursor, of_thread) ? &cursor : NULL; more_; \
         more_ = frame_next(&cursor) ? more_ : NULL)

typedef struct TypedValue {
    Kind kind;
    Value value;
} TypedValue;

/* One entry for each slot, so a long is followed by a KIND_UPPER. References are raw. In a calling
   frame the operands are those beneath the call. */
typedef struct FrameValues {
    TypedValue *slots;
    TypedValue *operands;
    Object **monitors; /* in the order of entry */
    uint32_t slot_count;
    uint32_t operand_count;
    uint32_t monitor_count;
} FrameValues;

FrameValues frame_values(const FrameCursor *cursor, Arena *arena);
/* The slots and then the operands, into room for frame_capacity. Returns how many there are. */
unsigned frame_read_cells(const FrameCursor *cursor, TypedValue *cells);

static inline unsigned frame_capacity(const FrameCursor *cursor) {
    const Body *body = cursor->body;
    return body ? body->max_slots + body->max_stack : cursor->method->argument_slots;
}

/* One value, quickly. Operands count from the bottom; beyond the end, the kind is KIND_UNSET. */
TypedValue frame_slot(const FrameCursor *cursor, unsigned slot);
TypedValue frame_operand(const FrameCursor *cursor, unsigned index);
unsigned frame_operand_count(const FrameCursor *cursor);
/* In the order of entry; NULL beyond the last. */
Object *frame_monitor(const FrameCursor *cursor, unsigned index);

/* Compiled code keeps some objects as separate values. Reading one builds it, without a collection;
   if the heap has no room or stands still, it reads as KIND_RELEASED. This builds the frame's ahead
   of time, and returns whether it could. */
bool frame_build_objects(const FrameCursor *cursor);

/* Bytes of stack; 0 for an inlined frame. */
size_t frame_size(const FrameCursor *cursor);
/* Whether the frame was called by C code (JNI, reflection, class initialisation, a debugger)
   rather than by an invoke instruction of the next frame. */
bool frame_called_from_vm(const FrameCursor *cursor);

/* These change a frame. A compiled one is deoptimised when control next reaches it, and reads show
   the change at once. The value must be of the slot's kind. */
void frame_set_slot(const FrameCursor *cursor, unsigned slot, Value value);
void frame_set_operand(const FrameCursor *cursor, unsigned index, Value value);
void frame_mark(const FrameCursor *cursor, unsigned flags);
void frame_unmark(const FrameCursor *cursor, unsigned flags);
unsigned frame_marks(const FrameCursor *cursor);

/* Lets go of the object in a dead slot, which then reads as KIND_RELEASED until the program stores
   into it. The slot holds a marker object, so that no tier needs to know. */
void frame_release_slot(const FrameCursor *cursor, unsigned slot);
/* The root of that marker; NULL until start-up has made it. */
extern Handle released_slot_marker;

/* Every reference in the thread's frames. Returns the number of physical frames. */
size_t frames_visit_references(Thread *thread, RootVisitor *visitor);
