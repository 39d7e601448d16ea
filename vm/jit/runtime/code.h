/* Compiled code and the space that holds it. */
#pragma once

#include "vm/host/mutex.h"
#include "vm/jit/machine.h"
#include "vm/jit/runtime/constants.h"
#include "vm/jit/runtime/history.h"

typedef enum CodeState {
    CODE_CURRENT,
    CODE_RETIRED,     /* no longer entered, but right for the activations that it has */
    CODE_INVALIDATED, /* its activations must deoptimise */
} CodeState;

/* One allocation holds this and its tables. */
struct Code {
    Body *body;
    char *start;
    uint32_t size;
    uint32_t text_size;
    uint32_t warm_size;
    uint32_t frame_size;
    int32_t loop_bci; /* -1 unless it is entered by on-stack replacement */
    uint32_t loop_monitors;
    uint32_t traps;
    CodeState state;
    bool active; /* during a sweep */
    Code *next_loop;
    CodeRoots roots;

    SafepointInfo *safepoints;
    uint16_t *records;
    Body **bodies;
    FrameConstant *constants;
    Assumption *assumptions;
    Mark *marks;
    uint32_t virtual_count;
    uint32_t safepoint_count;
    uint32_t assumption_count;
    uint32_t mark_count;
};

/* Guards the space, the list of all code, each body's Compilations and the compiler's queue. */
extern Mutex code_lock;

typedef VECTOR(Code *) CodeList;
extern CodeList all_code;
/* Whether some of it is no longer current. */
extern _Atomic bool has_withdrawn_code;

/* ---- space.c ---- */

/* False, with errno set, when the system allows no executable memory. */
bool code_space_open(void);
/* Copies the code in, and returns where it runs. NULL when the space is full. */
char *code_space_place(const MachineCode *machine_code, Code *owner);
void code_space_release(const Code *code);
/* NULL outside the space, and in a stub. */
Code *code_at_address(const void *address);

/* ---- code.c; all need code_lock ---- */

/* NULL when the space is full. */
Code *code_new(const Graph *graph, MachineCode *machine_code);
/* Makes it the code that its method, or its loop, enters. */
void code_publish(Code *code);
void code_withdraw(Code *code, CodeState state);
void code_free(Code *code);

const SafepointInfo *code_safepoint(const Code *code, const void *return_address);
