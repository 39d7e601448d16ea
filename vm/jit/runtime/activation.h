/* Compiled frames on the native stack. A FRAME_COMPILED record points at the return address of the
   innermost of its run; each frame's size leads to the next. */
#pragma once

#include "vm/interp/interpreter.h"
#include "vm/jit/runtime/code.h"
#include "vm/jit/runtime/services.h"

/* A debugger's change to one of the activations in a frame. */
typedef struct DeferredWrite {
    const FrameRecord *record;
    int32_t slot; /* or -1 for the marks */
    bool is_object;
    Value value;
} DeferredWrite;

/* Goes with a frame that will deoptimise when control reaches it. */
typedef struct PendingDeopt {
    void *return_address; /* the real one */
    VECTOR(DeferredWrite) writes;
    Object **objects; /* its virtual ones by number, once they are built */
} PendingDeopt;

typedef struct Activation {
    Frame *run;
    void **stack; /* at the return address into its code */
    Code *code;
    const SafepointInfo *safepoint;
} Activation;

/* What a FRAME_COMPILED record holds. */
enum { RUN_STACK, RUN_RESUMPTION /* for on-stack replacement: where to say how to go on */ };

/* False at the end of the run. */
bool activation_at(Activation *activation, Frame *run, void **stack);
/* False unless the thread's innermost frame is compiled. */
bool activation_innermost(Activation *activation, const Thread *thread);
/* Moves to the next frame of this or a later run; a zeroed activation starts at `thread`'s top. */
bool activation_advance(Activation *activation, const Thread *thread);

#define EACH_ACTIVATION(activation, thread) \
    for (Activation activation = {0}; activation_advance(&activation, thread);)

static inline void **activation_caller(const Activation *activation) {
    return activation->stack + 1 + activation->code->frame_size / sizeof(void *);
}

static inline PendingDeopt *activation_pending_deopt(const Activation *activation) {
    return *activation->stack == stubs.deoptimized ? activation->stack[1] : NULL;
}

PendingDeopt *activation_schedule_deopt(const Activation *activation);
void activation_free_pending_deopt(const Activation *activation);

static inline const FrameRecord *activation_record(const Activation *activation, uint32_t place) {
    return place ? (const FrameRecord *)(activation->code->records + place) : NULL;
}

static inline Body *record_body(const Activation *activation, const FrameRecord *record) {
    return activation->code->bodies[record->body];
}

/* From the innermost. */
#define EACH_RECORD(name, activation)                                                              \
    for (const FrameRecord *name = activation_record(activation, (activation)->safepoint->record); \
         name; name = activation_record(activation, name->caller))

/* The number of its locations. */
static inline unsigned record_length(const Activation *activation, const FrameRecord *record) {
    return (unsigned)record_body(activation, record)->max_slots + record->depth +
           record->monitor_count;
}

static inline int32_t record_bci(const FrameRecord *record) {
    return record->place - 1;
}

/* A register, a word of the frame or a constant. */
Value activation_value_at(const Activation *activation, Location location);
/* Where a record's value is; NOWHERE if a change has replaced it. */
Location activation_location(const Activation *activation, const FrameRecord *record,
                             unsigned index);
/* A slot, operand or monitor by its place in the record, with any change that was made to it. */
Value activation_read(const Activation *activation, const FrameRecord *record, unsigned index);
unsigned activation_marks(const Activation *activation, const FrameRecord *record);

/* ---- deoptimize.c ---- */

/* Replaces the innermost frame by interpreted ones, and runs them. `result` is its call's. */
Outcome deoptimize(Thread *thread, const Activation *activation, Value result);
/* Schedules the same for the innermost frame, if it is compiled. */
void deoptimize_on_return(Thread *thread);
/* Takes the pending exception to its handler, or out of the run. */
Outcome unwind(Thread *thread);
/* Later code will catch where this frame has left an exception to the interpreter. */
void note_handlers(const Activation *activation);
