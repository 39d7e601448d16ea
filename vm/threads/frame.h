/* A thread's frames: one chain of records on its Java stack.

       | slots ... | Frame | operands ... |
                                | callee's slots ... | Frame | ...

   A callee's first slots are the operands that its caller pushed, and belong to the callee from
   then on. Only the interpreter and the compiler touch records; all others read through walker.h.
 */
#pragma once

#include "vm/core/class.h"
#include "vm/threads/thread.h"

typedef enum __attribute__((packed)) FrameKind {
    FRAME_INTERPRETED,
    FRAME_NATIVE,   /* a JNI method or a builtin; its slots are its arguments */
    FRAME_COMPILED, /* stands for a whole run of compiled frames on the native stack */
} FrameKind;

enum FrameFlags {
    FRAME_RETURNS_TO_C = 1 << 0,   /* the outermost frame of one call of the interpreter */
    FRAME_HOLDS_MONITORS = 1 << 1, /* may have entries in thread->monitors */
    FRAME_USES_RESERVE = 1 << 2,   /* throws a delayed StackOverflowError when it ends */
    /* A debugger's marks; set them through frame_mark. */
    FRAME_STEPPING = 1 << 3,     /* debug_on_instruction before each instruction */
    FRAME_REPORT_EXIT = 1 << 4,  /* debug_on_frame_exit when it returns or is unwound */
    FRAME_POP = 1 << 5,          /* at its next instruction, go back to the caller's invoke */
    FRAME_FORCE_RETURN = 1 << 6, /* at its next instruction, return thread->forced_result */
    FRAME_JUMP = 1 << 7,         /* in place of its next instruction, debug_on_jump */
    /* While C code that this record called is itself calling Java. */
    FRAME_CALLS_FROM_C = 1 << 8,
    FRAME_PAUSES_CLOCK = 1 << 9, /* an atomic method's, in a recording; see interp/timing.h */
    FRAME_OVERFLOWED = 1 << 10,  /* ends for lack of stack or heap; its handlers do not see that */

    FRAME_KNOWS_HEIGHT = 1 << 11,

    FRAME_DIVERTED = FRAME_POP | FRAME_FORCE_RETURN | FRAME_JUMP,
    FRAME_NEEDS_ATTENTION = FRAME_STEPPING | FRAME_DIVERTED,
    FRAME_MARKS = FRAME_NEEDS_ATTENTION | FRAME_REPORT_EXIT,
};

struct Frame {
    Frame *caller;
    union {
        struct { /* interpreted */
            Body *body;
            Instruction *pc; /* the instruction being executed; in a caller, the invoke */
            Value *top;      /* past the last operand that is still this frame's */
        };
        Method *method;    /* native */
        void *compiled[3]; /* vm/jit's */
    };
    Value *slots;
    uint16_t flags;
    FrameKind kind;
    uint32_t height; /* with FRAME_KNOWS_HEIGHT; see frame_height */
};

/* Operands beyond max_stack, for the appendix of a linked call. */
enum { SPARE_OPERANDS = 2 };

static inline Value *frame_operands(const Frame *frame) {
    return (Value *)(frame + 1);
}

/* The first free place on the Java stack. */
static inline Value *java_stack_top(const Thread *thread) {
    const Frame *frame = thread->frame;
    if (!frame) {
        return (Value *)thread->java_base;
    }
    return frame_operands(frame) +
           (frame->kind == FRAME_INTERPRETED ? frame->body->max_stack + SPARE_OPERANDS : 0);
}

/* Records a monitor that the frame has entered. Does not collect. */
static inline void frame_hold_monitor(Thread *thread, Frame *frame, Object *object) {
    frame->flags |= FRAME_HOLDS_MONITORS;
    VECTOR_PUSH(&thread->monitors, (HeldMonitor){object, frame});
}
