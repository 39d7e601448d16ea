/* Fibers: native stacks that take turns on one OS thread, and switch only when they ask to. */
#pragma once

#include <ucontext.h>

#include "protocol/support/base.h"

/* A zeroed one stands for the OS thread's own stack. */
typedef struct Fiber {
    ucontext_t registers;
    char *stack; /* the low end, above its guard */
    size_t stack_size;
    size_t guard_size;
    void (*body)(void *argument);
    void *argument;
} Fiber;

/* The first switch to it calls `body`, which must not return. False when the system has no room. */
bool fiber_create(Fiber *fiber, size_t stack_size, size_t guard_size, void (*body)(void *argument),
                  void *argument);
/* `from` is the caller's. Returns when another fiber switches back to it. */
void fiber_switch(Fiber *from, Fiber *to);
/* For one that is not running, and never will again. */
void fiber_destroy(Fiber *fiber);
