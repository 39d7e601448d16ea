/* The kind of value in each slot and operand before each instruction, from a lazy dataflow over
   the bytecode that loads no class. It is safe on any thread, also during a collection. */
#pragma once

#include "vm/core/class.h"

typedef enum __attribute__((packed)) Kind {
    KIND_UNSET, /* never written, or written with different kinds on merging paths */
    KIND_INT,
    KIND_FLOAT,
    KIND_LONG,
    KIND_DOUBLE,
    KIND_UPPER, /* the second slot of a long or double */
    KIND_REFERENCE,
    KIND_UNINITIALIZED,  /* a reference to an object whose constructor has not run */
    KIND_RELEASED,       /* in no map: the walker says so of a slot whose object was taken away */
    KIND_RETURN_ADDRESS, /* `i` is the offset of the instruction after the jsr */
} Kind;

typedef struct FrameMap {
    uint16_t depth; /* operand slots in use */
    Kind kinds[];   /* the body's max_slots slots, then the operands from the bottom */
} FrameMap;

/* The map lives as long as the body, and asking again is fast. NULL for unreachable code.
   In a subroutine the map depends on who called it, which the return addresses in the frame's
   `slots` and `operands` tell; with NULL for both, all callers are merged. */
const FrameMap *frame_map_at(Body *body, unsigned bci, const Value *slots, const Value *operands);

/* Fills the kinds of the method's argument slots. */
void frame_map_arguments(const Method *method, Kind *kinds);

static inline bool kind_is_object(Kind kind) {
    return kind == KIND_REFERENCE || kind == KIND_UNINITIALIZED;
}
