#include "vm/threads/stacks.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "vm/host/memory.h"
#include "vm/outside/events.h"
#include "vm/threads/hooks.h"

/* One mapping holds a thread's stacks, and only what the thread reaches becomes memory:

       | signal stack | handles | Java stack (-Xss) | reserve | slack |

   Where the system meters memory that is merely mapped, the handles and the slack are smaller. */

/* The crash report, with its native backtrace, runs there. */
#define SIGNAL_STACK_SIZE (256 * KIB)
/* Four million JNI local references, since libraries create them in loops and never delete them. */
#define HANDLE_STACK_SIZE (32 * MIB)
/* Twice the 65,536 local references that HotSpot lets a library ask for. */
#define METERED_HANDLE_STACK_SIZE MIB
/* For a debugger's calls, a dump and @ReservedStackAccess: some thousands of frames. */
#define JAVA_STACK_RESERVE (256 * KIB)

/* The larger is two frames of the largest size that a class file allows. */
size_t stacks_most_rebuilt_words(void) {
    return memory_is_metered() ? 1 << 14 : 1 << 18;
}

static size_t handle_stack_size(size_t stack_size) {
    return memory_is_metered() ? LARGER(stack_size, METERED_HANDLE_STACK_SIZE) : HANDLE_STACK_SIZE;
}

/* The slack is doubled for the frames' own records. */
static size_t mapping_size(size_t stack_size) {
    size_t slack = 2 * stacks_most_rebuilt_words() * sizeof(Value);
    return SIGNAL_STACK_SIZE + handle_stack_size(stack_size) + stack_size + JAVA_STACK_RESERVE +
           slack;
}

/* The native stack has yet to be mapped too. */
static bool leaves_headroom(size_t stack_size) {
    if (!memory_is_metered()) {
        return true;
    }
    size_t size = mapping_size(stack_size) + stack_size + NATIVE_STACK_SPARE + NATIVE_HEADROOM;
    void *trial = memory_map(size);
    memory_unmap(trial, size);
    return trial;
}

bool stacks_map(Thread *thread) {
    char *memory =
        leaves_headroom(thread->stack_size) ? memory_map(mapping_size(thread->stack_size)) : NULL;
    if (!memory) {
        return false;
    }
    memory_avoid_huge_pages(memory, mapping_size(thread->stack_size));
    thread->handle_base = thread->handle_top = (Object **)(memory + SIGNAL_STACK_SIZE);
    thread->java_base = (char *)thread->handle_base + handle_stack_size(thread->stack_size);
    thread->handle_limit = (Object **)thread->java_base;
    thread->java_limit = thread->java_base + thread->stack_size;
    return true;
}

void stacks_unmap(Object **handle_base, size_t stack_size) {
    memory_unmap((char *)handle_base - SIGNAL_STACK_SIZE, mapping_size(stack_size));
}

/* A crash can then be reported even when it has exhausted the native stack. */
static void add_signal_stack(const Thread *thread) {
    stack_t present;
    stack_t own = {.ss_sp = (char *)thread->handle_base - SIGNAL_STACK_SIZE,
                   .ss_size = SIGNAL_STACK_SIZE};
    thread->carrier->has_our_signal_stack = sigaltstack(NULL, &present) == 0 &&
                                            present.ss_flags & SS_DISABLE &&
                                            sigaltstack(&own, NULL) == 0;
}

/* The JDK's launcher gives the main thread none, so an overflow would run on into other memory.
   Only foreign code can pass the thread's limit, so the thread goes on without one if it must. */
static void add_guard(Carrier *carrier) {
    enum { SHARE = 32 }; /* of a small stack, which a whole guard would eat */
    size_t page = (size_t)getpagesize();
    size_t share = (size_t)(carrier->native_base - carrier->native_end) / SHARE;
    char *guard = (char *)align_up((uintptr_t)carrier->native_end, page);
    size_t size = align_up(SMALLER(share, NATIVE_STACK_GUARD), page);
    if (mprotect(guard, size, PROT_NONE) == 0) {
        carrier->guard = guard;
        carrier->guard_size = size;
        carrier->native_end = guard + size;
    }
}

/* The first call fails only on the signal stack itself. If the second does, the thread keeps a
   guard in the last few per cent of its stack. */
void stacks_unbind_from_caller(const Carrier *carrier) {
    if (carrier->has_our_signal_stack) {
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    }
    if (carrier->guard) {
        mprotect(carrier->guard, carrier->guard_size, PROT_READ | PROT_WRITE);
    }
}

static size_t native_spare(const Carrier *carrier) {
    return SMALLER(NATIVE_STACK_SPARE,
                   (size_t)(carrier->native_base - carrier->native_end) / 3 * 2);
}

/* False when the C library cannot tell, as for a process's first thread without /proc. */
static bool find_native_stack(Carrier *carrier, size_t *guard_size) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
        return false;
    }
    size_t size = 0;
    pthread_attr_getstack(&attributes, (void **)&carrier->native_end, &size);
    pthread_attr_getguardsize(&attributes, guard_size);
    pthread_attr_destroy(&attributes);
    carrier->native_base = carrier->native_end + size;
    return true;
}

/* Every thread that the VM or its launcher starts has at least -Xss, and a first thread has 8 MiB.
   The guess leaves out what the thread may have used so far. */
static void guess_native_stack(Carrier *carrier, size_t stack_size) {
    carrier->native_base = __builtin_frame_address(0);
    carrier->native_end = carrier->native_base - stack_size / 8 * 7;
}

void stacks_bind_to_caller(Thread *thread) {
    Carrier *carrier = thread->carrier;
    size_t guard_size = 0;
    if (!find_native_stack(carrier, &guard_size)) {
        guess_native_stack(carrier, thread->stack_size);
    } else if (!guard_size && carrier->kernel_id != getpid()) { /* the kernel guards the first */
        add_guard(carrier);
    }
    add_signal_stack(thread);
    char *here = __builtin_frame_address(0);
    char *lowest = carrier->native_end + native_spare(carrier);
    thread->native_limit =
        here - lowest > (ptrdiff_t)thread->stack_size ? here - thread->stack_size : lowest;
}

bool stacks_may_overdraw(Thread *thread) {
    if (is_replaying()) {
        replay_diverge("a thread ran out of stack, where the recorded one did not");
    }
    if (!is_recording()) {
        return false;
    }
    /* Both lie within what is left beyond an open reserve. */
    bool has_room = (char *)java_stack_top(thread) < thread->java_limit + JAVA_STACK_RESERVE / 4 &&
                    (char *)__builtin_frame_address(0) >
                        thread->native_limit - native_spare(thread->carrier) / 4;
    if (!has_room) {
        record_give_up("a stack overflowed where a replay could not follow");
    }
    return has_room;
}

bool thread_check_native_stack(Thread *thread) {
    if (LIKELY((char *)__builtin_frame_address(0) > thread->native_limit) ||
        stacks_may_overdraw(thread)) {
        return true;
    }
    throw_stack_overflow(thread);
    return false;
}

void thread_open_reserve(Thread *thread) {
    if (!thread->reserve_depth++) {
        thread->java_limit += JAVA_STACK_RESERVE;
        thread->native_limit -= native_spare(thread->carrier) / 2;
    }
}

void thread_close_reserve(Thread *thread) {
    if (!--thread->reserve_depth) {
        thread->java_limit -= JAVA_STACK_RESERVE;
        thread->native_limit += native_spare(thread->carrier) / 2;
    }
}
