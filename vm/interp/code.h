/* Decoded code: one Instruction for each bytecode instruction, after a prologue of ENTER, which
   LOCK precedes in a synchronized method. */
#pragma once

#include "vm/interp/handlers.h"
#include "vm/interp/profile.h"
#include "vm/link/hooks.h"

/* An invokevirtual or invokeinterface that must select its target, and the receivers it has seen.
 */
typedef struct VirtualCall {
    Method *method;
    Class *interface; /* that invokeinterface names, which the receiver must implement */
    Class *receivers[PROFILED_CLASSES];
    uint32_t counts[PROFILED_CLASSES];
    uint32_t others;
} VirtualCall;

typedef struct Case {
    int32_t key;
    int32_t jump;
    uint32_t taken;
} Case;

typedef struct Switch {
    uint32_t count;
    Case cases[]; /* sorted by key; the default follows them */
} Switch;

/* Other threads may be running an instruction while it changes. Its operands are written before
   the handler that reads them is published, and afterwards change only at a hot swap's
   safepoint, counters apart. */
struct Instruction {
    _Atomic Handler handler; /* what runs: `plain`, a fusion that starts with it, or PROBE */
    _Atomic Handler plain;
    uint16_t bci;
    union {
        int32_t jump; /* in bytes of Instructions */
        struct {
            uint16_t index; /* a slot or pool index; in ENTER, the count of instructions after it */
            union {
                struct { /* calls */
                    uint8_t argument_slots;
                    uint8_t result_slots;
                };
                struct {            /* fields */
                    Handler access; /* what a static access continues with */
                    Type type;
                };
                uint8_t null_seen; /* type checks */
                uint8_t dimensions;
            };
        };
    };
    union {
        Value constant; /* also an increment, an array's element type, or a return address */
        Handle root;
        Method *method;
        VirtualCall *site;
        const LinkedCall *linked;
        Switch *cases;
        uint32_t calls; /* ENTER */
        struct {        /* branches */
            uint32_t taken;
            uint32_t not_taken;
        };
        struct {
            uint32_t class; /* its address */
            union {
                uint32_t offset; /* of a field */
                uint32_t seen;   /* the class that a type check has met, or SEEN_MANY */
            };
        };
    };
};

_Static_assert(sizeof(Instruction) == 16, "four instructions to a cache line");

/* No class has this address. */
enum { SEEN_MANY = 1 };

static inline Class *instruction_class(const Instruction *instruction) {
    return (Class *)(uintptr_t)instruction->class;
}

/* The first instruction, decoding the body if need be. Does not collect. */
Instruction *code_of(Body *body);
/* The instruction at an original offset; for PROBE_ENTRY, the ENTER. */
Instruction *code_at(Body *body, int32_t bci);

/* Fills a call's argument_slots and result_slots, which needs no resolving. */
void code_count_slots(const Body *body, Instruction *call);

/* Gives a RESOLVE instruction the operands of `resolved`, unless another thread was first; with
   `for_good`, its handler too. */
void code_rewrite(Body *body, Instruction *instruction, const Instruction *resolved, bool for_good);

/* Resolves the top frame's instruction, and returns the handler to run it with; or HANDLER_RESOLVE
   with an exception pending. */
Handler code_resolve(Thread *thread, Frame *frame);
