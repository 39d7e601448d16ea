#include "vm/host/fiber.h"

#include <sys/mman.h>

#include "vm/host/memory.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define __sanitizer_start_switch_fiber(...) ((void)0)
#define __sanitizer_finish_switch_fiber(...) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(...) ((void)0)
#endif

/* The two ends of the switch under way. */
static Fiber *leaving;
static Fiber *arriving;

/* The sanitizer also reports where the former stack lies, which is news for the OS thread's own. */
static void finish_switch(UNUSED void *sanitizer_state) {
    __sanitizer_finish_switch_fiber(sanitizer_state, (const void **)&leaving->stack,
                                    &leaving->stack_size);
}

static void start(void) {
    finish_switch(NULL);
    arriving->body(arriving->argument);
    fatal("a fiber has returned");
}

bool fiber_create(Fiber *fiber, size_t stack_size, size_t guard_size, void (*body)(void *argument),
                  void *argument) {
    char *memory = memory_map(guard_size + stack_size);
    if (!memory || mprotect(memory, guard_size, PROT_NONE) != 0) {
        memory_unmap(memory, guard_size + stack_size);
        return false;
    }
    memory_avoid_huge_pages(memory + guard_size, stack_size);
    *fiber = (Fiber){.stack = memory + guard_size,
                     .stack_size = stack_size,
                     .guard_size = guard_size,
                     .body = body,
                     .argument = argument};
    getcontext(&fiber->registers);
    fiber->registers.uc_stack = (stack_t){.ss_sp = fiber->stack, .ss_size = stack_size};
    makecontext(&fiber->registers, start, 0);
    return true;
}

/* The sanitizer warns of swapcontext on standard error, though it is told of each switch. */
static void swap(ucontext_t *from, const ucontext_t *to) {
#ifdef __SANITIZE_ADDRESS__
    volatile bool is_back = false;
    getcontext(from);
    if (!is_back) {
        is_back = true;
        setcontext(to);
    }
#else
    swapcontext(from, to);
#endif
}

void fiber_switch(Fiber *from, Fiber *to) {
    void *sanitizer_state = NULL;
    leaving = from;
    arriving = to;
    __sanitizer_start_switch_fiber(&sanitizer_state, to->stack, to->stack_size);
    swap(&from->registers, &to->registers);
    finish_switch(sanitizer_state);
}

void fiber_destroy(Fiber *fiber) {
    if (fiber->body) {
        ASAN_UNPOISON_MEMORY_REGION(fiber->stack, fiber->stack_size);
        memory_unmap(fiber->stack - fiber->guard_size, fiber->guard_size + fiber->stack_size);
    }
}
