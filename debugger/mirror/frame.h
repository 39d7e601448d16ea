/* The frames of a stopped thread. A frame is named by its thread and depth, so it stays good across
   the calls that an expression makes, and until the thread is resumed. */
#pragma once

#include "debugger/mirror/method.h"
#include "debugger/mirror/thread.h"

typedef struct StackFrame {
    Debuggee *debuggee;
    ObjectHandle thread;
    uint32_t index; /* 0 is the innermost */
    CodeLocation location;
} StackFrame;

typedef enum CellKind {
    CELL_VALUE,
    CELL_UNSET,
    CELL_RELEASED,       /* a dead slot, whose object the VM gave up when memory was short */
    CELL_UPPER,          /* the second slot of a long or double */
    CELL_RETURN_ADDRESS, /* `value` is the offset, as an int */
    CELL_UNINITIALIZED,  /* `value` is the object, whose constructor has not run */
} CellKind;

/* A slot or an operand, typed by the bytecode: a boolean, byte, char or short is an int here. */
typedef struct Cell {
    CellKind kind;
    Datum value;
} Cell;

typedef VECTOR(Cell) CellList;

uint32_t thread_depth(Debuggee *debuggee, ObjectHandle thread);
StackFrame thread_frame(Debuggee *debuggee, ObjectHandle thread, uint32_t index);
/* `count` frames from `first`, in one round trip. */
StackFrame *thread_frames(Debuggee *debuggee, ObjectHandle thread, uint32_t first, uint32_t count);

/* On other VMs than Vitro, call this before the classes are redefined, so that frames in their old
 * code keep their names. */
void thread_remember_code(Debuggee *debuggee, ObjectHandle thread, ClassList changing);

/* The innermost frame that is not the JDK's; or frame 0, if there is none nearby. */
StackFrame thread_program_frame(Debuggee *debuggee, ObjectHandle thread);

/* Zero in a static method. */
ObjectHandle frame_this(const StackFrame *frame);
Datum frame_read(const StackFrame *frame, uint32_t slot, Type type);
/* The values of all the variables in one round trip. */
Datum *frame_read_all(const StackFrame *frame, VariableList variables);
void frame_write(const StackFrame *frame, uint32_t slot, Datum value);
/* One cell for each slot. On other VMs than Vitro, a slot that the VM does not give is unset. */
CellList frame_slots(const StackFrame *frame);
/* Bottom first, with one cell for a long or double. Needs Vitro. */
CellList frame_operands(const StackFrame *frame);
/* The bytecode knows the small integral types only as ints, so `type` tells what is expected. */
Datum frame_top_operand(const StackFrame *frame, Type type);
void frame_write_operand(const StackFrame *frame, uint32_t index, Datum value);
/* Discards the frame and those above it. Its caller then stands at the call again. */
void frame_pop(const StackFrame *frame);
