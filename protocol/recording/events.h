/* The kinds of event in a recording. A row's number and fields bind for ever once released, so
   they speak of Java and never of this VM's workings. docs/recording-format.md has the whole
   format. */
#pragma once

typedef enum EventTiming {
    /* Written where the program does something, and consumed by the code that does it again. */
    SYNCHRONOUS,
    /* Written right at a tick, for a reason that a replay does not share, such as a timer. The
       replay stops at that tick to deliver it. */
    ASYNCHRONOUS,
    /* Not the program's doing. A replay takes it in as soon as it is next. */
    PASSIVE,
} EventTiming;

/* Name, number, timing, and the words that messages use. The comment lists the fields. */
// clang-format off
#define EVENT_KINDS(X)                                                                            \
    /* ---- The run: 1 to 15 ---- */                                                              \
    X(SETTINGS,      1, SYNCHRONOUS,  "the VM's settings")     /* pairs of texts */               \
    X(PROGRESS,      2, PASSIVE,      "a mark of progress")    /* none */                         \
    X(MESSAGE,       3, PASSIVE,      "a message of the VM's") /* stream, bytes */                \
    X(CLASS_FILE,    4, PASSIVE,      "a boot class")          /* name; if found: source, bytes */\
    X(STRING_DIED,   5, PASSIVE,      "a string's death")      /* the number of its call */       \
    /* ---- Values and classes: 16 to 39 ---- */                                                  \
    X(NANO_TIME,    16, SYNCHRONOUS,  "System.nanoTime")       /* change since the last */        \
    X(TIME_OF_DAY,  17, SYNCHRONOUS,  "the time of day")       /* change since the last, in ms */ \
    X(VALUE,        18, SYNCHRONOUS,  "a figure of the machine or the VM") /* signed number */    \
    X(REFERENCES,   19, SYNCHRONOUS,  "the clearing of references") /* see heap/clearing.c */     \
    X(OUT_OF_MEMORY, 20, SYNCHRONOUS, "an OutOfMemoryError")   /* see runtime/exhaustion.c */     \
    X(INTERN,       21, SYNCHRONOUS,  "String.intern")         /* whether it gave its receiver */ \
    /* ---- The clock: 40 to 47 ---- */                                                           \
    X(ATOMIC_METHODS, 40, SYNCHRONOUS, "the list of atomic methods") /* see link/intrinsics.c */  \
    X(STACK_OVERFLOW, 41, ASYNCHRONOUS, "a StackOverflowError") /* none */                        \
    /* ---- Threads: 48 to 79 ---- */                                                             \
    X(SWITCH,       48, SYNCHRONOUS,  "a switch of threads")   /* why; next thread; a check */    \
    X(THREAD_START, 49, SYNCHRONOUS,  "the start of a thread") /* whether it could start */       \
    X(SIGNAL,       50, SYNCHRONOUS,  "a signal")              /* its number */                   \
    X(PREEMPTION,   51, ASYNCHRONOUS, "a preemption")          /* bytecodes until the switch */   \
    /* ---- Native code and memory: 80 to 159 ---- */                                             \
    X(ACTION,       80, SYNCHRONOUS,  "an action of native code") /* its number, its arguments */ \
    X(ACTION_RESULT,81, SYNCHRONOUS,  "the result of an action") /* the number that it gets */    \
    X(RETURN,       82, SYNCHRONOUS,  "a native's return")     /* the result, unless it threw */  \
    X(MEMORY,       83, SYNCHRONOUS,  "a read outside the heap") /* address, offset, bytes */     \
    X(OUTPUT,       84, SYNCHRONOUS,  "native code's output")  /* stream, bytes */                \
    X(TRANSFORMED,  85, SYNCHRONOUS,  "an agent's class file") /* bytes; none if unchanged */ \
    X(MEMORY_FAULT, 86, ASYNCHRONOUS, "a fault in a mapped file") /* none */
// clang-format on

typedef enum EventKind {
    EVENT_NONE, /* not in files: what a reader sees after the last event */
#define X(name, number, timing, words) EVENT_##name = (number),
    EVENT_KINDS(X)
#undef X
} EventKind;

EventTiming event_timing(EventKind kind);
/* NULL for a number that is no kind. */
const char *event_words(EventKind kind);
