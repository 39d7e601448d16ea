/* The compiler's lists, each written once. */
#pragma once

#include "protocol/support/base.h"

enum OperationProperties {
    PURE = 1 << 0,        /* depends only on its inputs, and may be computed anywhere */
    COMMUTATIVE = 1 << 1, /* in its two inputs */
    EFFECT = 1 << 2,      /* stays even when nothing uses its value */
    TESTS = 1 << 3,       /* has a condition */
    STOPS = 1 << 4,       /* a safepoint: objects may move, and the frame may be read */
    CALLS = 1 << 5,       /* destroys registers */
    ENDS = 1 << 6,        /* ends a block */
};

/* X(name, properties). An address is a base, an index (the constant 0 for none) and `bits`. */
#define OPERATIONS(X)                                                                           \
    X(CONSTANT, 0)                                                                              \
    X(VIRTUAL, 0) /* in a state: an object that was not allocated */                            \
    X(THREAD, 0)  /* the running Thread; in no block, like a constant */                        \
    X(PARAMETER, 0)                                                                             \
    X(PHI, 0)                                                                                   \
    X(ADD, PURE | COMMUTATIVE)                                                                  \
    X(SUBTRACT, PURE)                                                                           \
    X(MULTIPLY, PURE | COMMUTATIVE)                                                             \
    X(MULTIPLY_HIGH, PURE | COMMUTATIVE)                                                        \
    X(DIVIDE, PURE) /* but an integer one stays behind the check of its divisor */              \
    X(REMAINDER, PURE)                                                                          \
    X(AND, PURE | COMMUTATIVE)                                                                  \
    X(OR, PURE | COMMUTATIVE)                                                                   \
    X(XOR, PURE | COMMUTATIVE)                                                                  \
    X(SHIFT_LEFT, PURE)                                                                         \
    X(SHIFT_RIGHT, PURE)                                                                        \
    X(SHIFT_UNSIGNED, PURE)                                                                     \
    X(ROTATE_RIGHT, PURE) /* by a constant */                                                   \
    X(NEGATE, PURE)                                                                             \
    X(CONVERT, PURE)                                                                            \
    X(NARROW, PURE)                                                                             \
    X(REINTERPRET, PURE)                                                                        \
    X(COMPARE, PURE)        /* -1, 0 or 1; `bits` when unordered */                             \
    X(SELECT, PURE | TESTS) /* the third input if the condition holds, else the fourth */       \
    X(MINIMUM, PURE)        /* these six are of floating-point values */                        \
    X(MAXIMUM, PURE)                                                                            \
    X(ABSOLUTE, PURE)                                                                           \
    X(SQUARE_ROOT, PURE)                                                                        \
    X(ROUND, PURE) /* `bits` is a Rounding */                                                   \
    X(FUSED_MULTIPLY_ADD, PURE)                                                                 \
    X(LEADING_ZEROS, PURE)                                                                      \
    X(TRAILING_ZEROS, PURE)                                                                     \
    X(BIT_COUNT, PURE)                                                                          \
    X(REVERSE_BYTES, PURE)                                                                      \
    X(LOAD, 0)                  /* address */                                                   \
    X(STORE, EFFECT)            /* address, value */                                            \
    X(EXCHANGE, EFFECT)         /* address, value */                                            \
    X(FETCH_ADD, EFFECT)        /* address, value */                                            \
    X(COMPARE_EXCHANGE, EFFECT) /* address, value, expected; gives what it found */             \
    X(FENCE, EFFECT)                                                                            \
    X(NEW, STOPS)                 /* class; `bits` is the size */                               \
    X(NEW_ARRAY, EFFECT | STOPS)  /* class, length; `scale` is the element's */                 \
    X(LOCK, EFFECT | STOPS)       /* object */                                                  \
    X(UNLOCK, EFFECT)             /* object */                                                  \
    X(INITIALIZE, EFFECT | STOPS) /* class */                                                   \
    X(POLL, EFFECT | STOPS)                                                                     \
    X(TICK, EFFECT) /* count; with a state it then traps near an alarm: see passes/ticks.c */   \
    X(FUEL, EFFECT) /* how many ticks may pass before that; it may be negative */               \
    X(PROBE, EFFECT | STOPS)                                                                    \
    X(GUARD, EFFECT | TESTS)                  /* traps unless the condition holds */            \
    X(CALL, EFFECT | STOPS | CALLS)           /* argument slots, then the Method */             \
    X(CALL_INTERFACE, EFFECT | STOPS | CALLS) /* argument slots */                              \
    X(CALL_RUNTIME, EFFECT | STOPS | CALLS)   /* the slots of a Builtin, which has no frame */  \
    X(CALL_LEAF, EFFECT | CALLS)              /* C arguments; it neither collects nor throws */ \
    X(VECTOR_LOOP, EFFECT | CALLS)            /* see passes/vectors.h */                        \
    X(CATCH, EFFECT)                          /* takes the pending exception */                 \
    X(MOVE, EFFECT)                           /* the register allocator's */                    \
    X(GOTO, ENDS)                                                                               \
    X(BRANCH, ENDS | TESTS) /* to the first successor if the condition holds */                 \
    X(SWITCH, ENDS)         /* on an index that lies within its table */                        \
    X(FORK, ENDS)           /* after a call: to the second successor if that throws */          \
    X(RETURN, ENDS)                                                                             \
    X(UNWIND, ENDS) /* throws the pending exception on to the caller */                         \
    X(TRAP, ENDS)   /* goes on in the interpreter */                                            \
    X(UNREACHABLE, ENDS)

typedef enum __attribute__((packed)) Operation {
#define X(name, properties) IR_##name,
    OPERATIONS(X)
#undef X
} Operation;

typedef struct OperationInfo {
    const char *name;
    unsigned properties;
} OperationInfo;

extern const OperationInfo operation_info[];

/* How a memory access or a fence is ordered among those of its thread, in VarHandle's terms. An
   access that is not plain has the alias class ALIAS_RAW, so no pass merges or moves it. */
#define MEMORY_ORDERS(X)                                        \
    X(PLAIN)                                                    \
    X(OPAQUE)   /* it happens, once, but orders nothing else */ \
    X(ACQUIRE)  /* later accesses stay after this load */       \
    X(RELEASE)  /* earlier accesses stay before this store */   \
    X(VOLATILE) /* both, and all volatile accesses have one total order */

typedef enum __attribute__((packed)) MemoryOrder {
#define X(name) ORDER_##name,
    MEMORY_ORDERS(X)
#undef X
} MemoryOrder;

typedef enum Rounding { ROUND_TO_EVEN, ROUND_DOWN, ROUND_UP } Rounding;

/* Each is next to its opposite. Between floating-point values, the unsigned conditions and
   NOT_EQUAL also hold when either is NaN. The last six test an object against a class. */
#define CONDITIONS(X)                                          \
    X(EQUAL)                                                   \
    X(NOT_EQUAL)                                               \
    X(LESS)                                                    \
    X(GREATER_EQUAL)                                           \
    X(GREATER)                                                 \
    X(LESS_EQUAL)                                              \
    X(BELOW)                                                   \
    X(ABOVE_EQUAL)                                             \
    X(ABOVE)                                                   \
    X(BELOW_EQUAL)                                             \
    X(INSTANCE) /* false for null */                           \
    X(NOT_INSTANCE)                                            \
    X(CASTABLE) /* true for null */                            \
    X(NOT_CASTABLE)                                            \
    X(EXACTLY) /* of an object that is known not to be null */ \
    X(NOT_EXACTLY)

typedef enum __attribute__((packed)) Condition {
#define X(name) IF_##name,
    CONDITIONS(X)
#undef X
} Condition;

/* Why compiled code gives a frame back to the interpreter. The next compilation does not make the
   same bet at the same instruction. */
#define REASONS(X)                                                                     \
    X(UNREACHED) /* the profile had never come here */                                 \
    X(CHECK)     /* the instruction throws */                                          \
    X(PROFILE)   /* an object of a class, or a null, that it had not seen */           \
    X(HOISTED)   /* a check that was moved out of its loop failed */                   \
    X(RANGE)     /* a counter would have left an array, had its loop run to the end */ \
    X(INTRINSIC) /* a case that only the library's own code handles */                 \
    X(HANDLER)   /* an exception reached a handler or a monitor */                     \
    X(NEVER)     /* too rare or too odd to compile; recompiling would not help */

typedef enum __attribute__((packed)) Reason {
#define X(name) REASON_##name,
    REASONS(X)
#undef X
} Reason;

extern const char *const reason_names[];

/* How the interpreter goes on from a node's state, after deoptimisation. */
typedef enum __attribute__((packed)) DeoptMode {
    DEOPT_REEXECUTE,   /* the instruction runs, perhaps again */
    DEOPT_AFTER_PROBE, /* the same, but its probe has been reported */
    DEOPT_AFTER_CALL,  /* the call has returned, and its result is to be pushed */
    DEOPT_AFTER_LOCK,  /* the instruction, or the method's entry, has taken its monitor */
} DeoptMode;

typedef enum __attribute__((packed)) AssumptionKind {
    ASSUME_BODY,           /* is current, and has the same probes */
    ASSUME_NOT_OVERRIDDEN, /* a Method */
    ASSUME_CLASS,          /* stays loaded */
    ASSUME_CALL_SITE,      /* a CallSiteBinding */
    ASSUME_UNWRITTEN,      /* by a debugger: a Field, or the elements of a Class of arrays */
    ASSUME_SEALED_STRINGS, /* no program knows where a String's final fields lie */
    ASSUME_UNWATCHED,      /* no debugger watches raw writes or native methods */
} AssumptionKind;

/* Why a method stays interpreted. */
#define BAIL_OUTS(X)                           \
    X(NONE, "")                                \
    X(SUBROUTINE, "it uses jsr")               \
    X(MONITORS, "its monitors are not nested") \
    X(TOO_LARGE, "it is too large")            \
    X(CODE_SPACE, "the space for compiled code is full")

typedef enum BailOut {
#define X(name, text) BAIL_##name,
    BAIL_OUTS(X)
#undef X
} BailOut;

extern const char *const bail_out_texts[];
