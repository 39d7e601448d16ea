/* A stack's shape is all that frozen frames say apart from their values: the methods, the offsets,
   and where each slot, operand and monitor finds its value. Threads that park at one place share
   one shape, so each pays only for its own values.

   A shape belongs to one StackChunk, which the continuations of that shape point to. The chunk
   keeps the frames' classes alive, and the shape is freed some time after the chunk has died. */
#pragma once

#include "vm/threads/frame.h"

/* Compared as bytes, so it has no padding. */
typedef struct ShapeFrame {
    Body *body; /* NULL in a native method */
    Method *method;
    int32_t bci; /* may be PROBE_ENTRY */
    uint32_t marks;
    uint32_t operand_count;
    uint32_t monitor_count;
} ShapeFrame;

/* Where a slot, operand or monitor finds its value: at an index among the frozen references or
   numbers, or among the anchors, which are objects that the continuation names anyway. */
typedef uint32_t Cell;
typedef enum CellKind { CELL_ZERO, CELL_ANCHOR, CELL_REFERENCE, CELL_NUMBER } CellKind;
enum { CELL_KIND_BITS = 2 };

static inline Cell cell_new(CellKind kind, size_t index) {
    return (Cell)index << CELL_KIND_BITS | kind;
}

static inline CellKind cell_kind(Cell cell) {
    return cell & ((1 << CELL_KIND_BITS) - 1);
}

static inline int32_t cell_index(Cell cell) {
    return (int32_t)(cell >> CELL_KIND_BITS);
}

static inline unsigned shape_frame_slots(const ShapeFrame *frame) {
    return frame->body ? frame->body->max_slots : frame->method->argument_slots;
}

/* Innermost first. The cells are each frame's slots, operands and monitors in turn. */
typedef struct ShapeKey {
    VECTOR(ShapeFrame) frames;
    VECTOR(Cell) cells;
} ShapeKey;

typedef struct StackShape {
    struct StackShape *next; /* in its bucket */
    uint64_t hash;
    Handle chunk;  /* weak */
    Handle sample; /* weak: the values of some continuation of this shape, for others to share */
    ShapeKey key;
    size_t stack_bytes;               /* that its frames take once they are thawed */
    Instruction *_Atomic positions[]; /* of each frame; NULL until it is first thawed */
} StackShape;

size_t shape_stack_bytes(const ShapeKey *key);

/* The chunk of the shape, made if need be; NULL with an exception pending. */
Object *shape_chunk(Thread *thread, const ShapeKey *key);

bool shapes_exist(void);
