/* The compiler's thread, and what it is asked to compile. */
#pragma once

#include "vm/jit/runtime/code.h"
#include "vm/threads/thread.h"

typedef struct Request {
    Body *body;
    int32_t loop_bci; /* -1 for the whole method */
    unsigned loop_monitors;
    unsigned heat; /* how often it has been asked for; the hottest goes first */
} Request;

/* Whether this run compiles. The first call, made while there is one thread, sets things up. */
bool compiler_is_available(void);

/* Does not collect. */
void queue_add(Request request);
/* Blocks until all that has been asked for is done. */
void queue_await(Thread *thread);
/* Ends the pause that jit_pause_for_collection began. */
void queue_resume(void);
/* Asks for new code once this code's traps have cost about as much as compiling would. */
void queue_count_trap(Code *code);
/* With code_lock. */
void queue_forget_class(const Class *class);

/* compile.c: runs the passes and installs the result, or records why it cannot. */
void compile(Thread *thread, const Request *request);
