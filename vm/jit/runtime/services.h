/* The ways out of compiled code into the VM, and the stubs that lead there. */
#pragma once

#include "vm/threads/frame.h"

/* What a stub saves first. */
typedef enum Saving { SAVES_NOTHING, SAVES_ARGUMENTS, SAVES_REGISTERS } Saving;

/* X(name, saving). A service's own two arguments come in the back end's scratch registers. */
#define SERVICES(X)                    \
    X(call, ARGUMENTS)                 \
    X(enter, ARGUMENTS)                \
    X(runtime, ARGUMENTS)              \
    X(call_paused, ARGUMENTS)          \
    X(runtime_paused, ARGUMENTS)       \
    X(unwind, NOTHING)                 \
    X(trap, REGISTERS)                 \
    X(deoptimize, REGISTERS)           \
    X(deoptimize_for_alarm, REGISTERS) \
    X(poll, REGISTERS)                 \
    X(probe, REGISTERS)                \
    X(initialize, REGISTERS)           \
    X(new_instance, REGISTERS)         \
    X(new_array, REGISTERS)            \
    X(lock, REGISTERS)                 \
    X(unlock, REGISTERS)               \
    X(is_subtype, REGISTERS)

typedef enum Service {
#define X(name, saving) SERVICE_##name,
    SERVICES(X)
#undef X
        SERVICE_COUNT
} Service;

/* The stub returns `value`. With `stack` set, it returns to the address that lies there. */
typedef struct Outcome {
    Value value;
    void **stack;
} Outcome;

#define X(name, saving) Outcome service_##name(Thread *thread, uintptr_t first, uintptr_t second);
SERVICES(X)
#undef X

typedef struct Stubs {
    void *services[SERVICE_COUNT];
    /* Calls compiled code from C, with eight slots for the registers. */
    Value (*enter)(Thread *thread, void *entry, Method *method, const Value *slots);
    void *entered;     /* the return address of that call, which ends a run of frames */
    void *deoptimized; /* replaces the return address of a frame that must not go on compiled */
    void *is_subtype;  /* tests the classes in the scratch registers; the flags answer */
    Method selector;   /* stands for an interface's method, passed too and not yet selected */
} Stubs;

extern Stubs stubs;

/* A Method that compiled code calls needs an entry; this gives it the one that interprets. */
static inline void services_prepare_entry(Method *method) {
    void *none = NULL;
    __atomic_compare_exchange_n(&method->compiled_entry, &none, stubs.services[SERVICE_call], false,
                                __ATOMIC_RELEASE, __ATOMIC_RELAXED);
}

/* For IR_CALL_RUNTIME. */
Value service_throw(Thread *thread, Value *slots);
Value service_throw_null(Thread *thread, Value *slots);
Value service_throw_index(Thread *thread, Value *slots);
Value service_throw_cast(Thread *thread, Value *slots);
Value service_throw_store(Thread *thread, Value *slots);
Value service_throw_division(Thread *thread, Value *slots);
Value service_new_arrays(Thread *thread, Value *slots);
