#include "vm/runtime/stacks.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "vm/runtime/exception.h"

/* All of this is address space; only what a thread reaches becomes memory. The slack takes the
   frames of one deoptimisation at any depth. */
#define SIGNAL_STACK_SIZE (256 * KIB)
#define HANDLE_STACK_SIZE (32 * MIB)
#define JAVA_STACK_RESERVE (256 * KIB)
#define JAVA_STACK_SLACK (4 * MIB)

static size_t mapping_size(size_t stack_size) {
    return SIGNAL_STACK_SIZE + HANDLE_STACK_SIZE + stack_size + JAVA_STACK_RESERVE +
           JAVA_STACK_SLACK;
}

bool stacks_map(Thread *thread) {
    char *memory = mmap(NULL, mapping_size(thread->stack_size), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED) {
        return false;
    }
    madvise(memory, mapping_size(thread->stack_size), MADV_NOHUGEPAGE);
    thread->handle_base = thread->handle_top = (Object **)(memory + SIGNAL_STACK_SIZE);
    thread->java_base = (char *)thread->handle_base + HANDLE_STACK_SIZE;
    thread->handle_limit = (Object **)thread->java_base;
    thread->java_limit = thread->java_base + thread->stack_size;
    return true;
}

void stacks_unmap(Object **handle_base, size_t stack_size) {
    munmap((char *)handle_base - SIGNAL_STACK_SIZE, mapping_size(stack_size));
}

/* What stacks_bind_to_caller has added to the OS thread. */
static _Thread_local struct {
    bool signal_stack;
    char *guard;
    size_t guard_size;
} added;

/* A crash can then be reported even when it has exhausted the native stack. */
static void add_signal_stack(const Thread *thread) {
    stack_t present;
    stack_t own = {.ss_sp = (char *)thread->handle_base - SIGNAL_STACK_SIZE,
                   .ss_size = SIGNAL_STACK_SIZE};
    added.signal_stack = sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE &&
                         sigaltstack(&own, NULL) == 0;
}

/* The JDK's launcher gives the main thread none, so an overflow would run on into other memory. */
static void add_guard(Thread *thread) {
    size_t page = (size_t)getpagesize();
    size_t share = (size_t)(thread->native_base - thread->native_end) / 32;
    added.guard = (char *)align_up((uintptr_t)thread->native_end, page);
    added.guard_size = align_up(SMALLER(share, NATIVE_STACK_GUARD), page);
    mprotect(added.guard, added.guard_size, PROT_NONE);
    thread->native_end = added.guard + added.guard_size;
}

void stacks_unbind_from_caller(void) {
    if (added.signal_stack) {
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    }
    if (added.guard) {
        mprotect(added.guard, added.guard_size, PROT_READ | PROT_WRITE);
    }
    memset(&added, 0, sizeof added);
}

static size_t native_spare(const Thread *thread) {
    return SMALLER(NATIVE_STACK_SPARE, (size_t)(thread->native_base - thread->native_end) / 3 * 2);
}

void stacks_bind_to_caller(Thread *thread) {
    pthread_attr_t attributes;
    size_t size = 0;
    size_t guard_size = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, (void **)&thread->native_end, &size);
    pthread_attr_getguardsize(&attributes, &guard_size);
    pthread_attr_destroy(&attributes);
    thread->native_base = thread->native_end + size;
    /* The kernel guards the stack of a process's first thread. */
    if (!guard_size && thread->kernel_id != getpid()) {
        add_guard(thread);
    }
    add_signal_stack(thread);
    char *here = __builtin_frame_address(0);
    char *lowest = thread->native_end + native_spare(thread);
    thread->native_limit =
        here - lowest > (ptrdiff_t)thread->stack_size ? here - thread->stack_size : lowest;
}

bool thread_check_native_stack(Thread *thread) {
    if (LIKELY((char *)__builtin_frame_address(0) > thread->native_limit)) {
        return true;
    }
    throw_stack_overflow(thread);
    return false;
}

void thread_open_reserve(Thread *thread) {
    if (!thread->reserve_depth++) {
        thread->java_limit += JAVA_STACK_RESERVE;
        thread->native_limit -= native_spare(thread) / 2;
    }
}

void thread_close_reserve(Thread *thread) {
    if (!--thread->reserve_depth) {
        thread->java_limit -= JAVA_STACK_RESERVE;
        thread->native_limit += native_spare(thread) / 2;
    }
}
