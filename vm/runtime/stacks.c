#include "vm/runtime/stacks.h"

#include <sys/mman.h>

#include "vm/runtime/exception.h"

/* All of this is address space; only what a thread reaches becomes memory. The slack takes the
   frames of one deoptimisation at any depth. */
#define HANDLE_STACK_SIZE (32 * MIB)
#define JAVA_STACK_RESERVE (256 * KIB)
#define JAVA_STACK_SLACK (4 * MIB)

static size_t mapping_size(size_t stack_size) {
    return HANDLE_STACK_SIZE + stack_size + JAVA_STACK_RESERVE + JAVA_STACK_SLACK;
}

bool stacks_map(Thread *thread) {
    char *memory = mmap(NULL, mapping_size(thread->stack_size), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED) {
        return false;
    }
    madvise(memory, mapping_size(thread->stack_size), MADV_NOHUGEPAGE);
    thread->handle_base = thread->handle_top = (Object **)memory;
    thread->java_base = memory + HANDLE_STACK_SIZE;
    thread->handle_limit = (Object **)thread->java_base;
    thread->java_limit = thread->java_base + thread->stack_size;
    return true;
}

void stacks_unmap(Object **handle_base, size_t stack_size) {
    munmap(handle_base, mapping_size(stack_size));
}

static size_t native_spare(const Thread *thread) {
    return SMALLER(NATIVE_STACK_SPARE, (size_t)(thread->native_base - thread->native_end) / 3 * 2);
}

void stacks_measure_native(Thread *thread) {
    pthread_attr_t attributes;
    size_t size = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, (void **)&thread->native_end, &size);
    pthread_attr_destroy(&attributes);
    thread->native_base = thread->native_end + size;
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
