#include "vm/host/memory.h"

#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* Leaves room below for a host program that is not position-independent, and for its break. */
#define LOW_START (256 * MIB)
#define LOW_END (2 * GIB)
/* Few programs need a second piece. A smaller one is for when addresses are rationed. */
#define PERMANENT_STEP (64 * MIB)
#define METERED_PERMANENT_STEP (8 * MIB)
/* Keeps the search for a gap below 32 GiB to some hundreds of tries. */
#define SEARCH_STEP (64 * MIB)

static uintptr_t next_low = LOW_START;

static void *map(uintptr_t address, size_t size, int protection) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED_NOREPLACE : 0);
    void *memory = mmap((void *)address, size, protection, flags, -1, 0);
    if (memory == MAP_FAILED) {
        return NULL;
    }
    /* Kernels before 4.17, and emulators, take the address as a mere hint. */
    if (address && (uintptr_t)memory != address) {
        memory_unmap(memory, size);
        return NULL;
    }
    return memory;
}

static void *map_between(uintptr_t start, uintptr_t end, size_t size, int protection) {
    for (uintptr_t address = start; address + size <= end; address += SEARCH_STEP) {
        void *memory = map(address, size, protection);
        if (memory) {
            return memory;
        }
    }
    return NULL;
}

void *memory_reserve(size_t size) {
    return map(0, size, PROT_READ);
}

void *memory_reserve_low(size_t size) {
    void *memory = map_between(next_low, LOW_END, size, PROT_READ);
    if (memory) {
        next_low = align_up((uintptr_t)memory + size, HUGE_PAGE_SIZE);
        return memory;
    }
    /* The kernel starts a break at a random distance from its program, which leaves a gap. */
    return map_between(SEARCH_STEP / 4, LOW_END, size, PROT_READ);
}

void *memory_reserve_low_share(size_t *size) {
    for (; *size >= HUGE_PAGE_SIZE; *size /= 2) {
        char *memory = memory_reserve_low(2 * *size);
        if (memory) {
            memory_unmap(memory + *size, *size);
            next_low = (uintptr_t)memory + *size;
            return memory;
        }
    }
    return NULL;
}

/* AddressSanitizer's shadow takes everything from 2 GiB up, hence the second try. */
void *memory_reserve_below(size_t size, uintptr_t limit) {
    void *memory = map_between(LOW_END, limit, size, PROT_NONE);
    return memory ? memory : map_between(LOW_START, LOW_END, size, PROT_NONE);
}

bool memory_commit(void *start, size_t size) {
    size_t into_page = (uintptr_t)start % (size_t)getpagesize();
    return mprotect((char *)start - into_page, into_page + size, PROT_READ | PROT_WRITE) == 0;
}

void *memory_map(size_t size) {
    return map(0, size, PROT_READ | PROT_WRITE);
}

/* Unmapping fails when it would split a mapping and the process already has the most that it may.
   The addresses are then lost, but the pages need not be. */
void memory_unmap(void *start, size_t size) {
    if (start && munmap(start, size) != 0) {
        madvise(start, size, MADV_DONTNEED);
    }
}

void memory_exit_refused(size_t size, const char *use) {
    fprintf(stderr,
            "Error: the system refused %zu KiB of memory for %s. Check ulimit -v, ulimit -d and "
            "vm.overcommit_memory, or lower -Xmx.\n",
            size / KIB, use);
    _exit(EXIT_FAILURE);
}

void *memory_require(void *memory, size_t size, const char *use) {
    if (!memory) {
        memory_exit_refused(size, use);
    }
    return memory;
}

static bool is_limited(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

void memory_initialize(void) {
    if (is_limited(RLIMIT_AS)) {
        mallopt(M_ARENA_MAX, 2);
    }
}

static bool overcommit_is_strict(void) {
    int file = open("/proc/sys/vm/overcommit_memory", O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    char mode = 0;
    bool is_strict = read(file, &mode, 1) == 1 && mode == '2';
    close(file);
    return is_strict;
}

/* The first call comes before there is a second thread. */
bool memory_is_metered(void) {
    static bool is_known;
    static bool is_metered;
    if (!is_known) {
        is_metered = is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA) || overcommit_is_strict();
        is_known = true;
    }
    return is_metered;
}

/* The kernel keeps pages that are locked, as they all are after mlockall. */
void memory_release(void *start, size_t size) {
    size_t page = (size_t)getpagesize();
    size_t head = SMALLER(size, align_up((uintptr_t)start, page) - (uintptr_t)start);
    size_t body = (size - head) & ~(page - 1);
    if (body && madvise((char *)start + head, body, MADV_DONTNEED) == 0) {
        memset(start, 0, head);
        memset((char *)start + head + body, 0, size - head - body);
    } else {
        memset(start, 0, size);
    }
}

void memory_prefer_huge_pages(void *start, size_t size) {
    madvise(start, size, MADV_HUGEPAGE);
}

/* The library's start-up fills two huge pages and a little of a third, which does not repay one.
   Nor does the second, when the first was slow to come. */
static void choose_startup_pages(char *start) {
    char *small = start + (memory_comes_slowly(start) ? 1 : 2) * HUGE_PAGE_SIZE;
    memory_avoid_huge_pages(small, (size_t)(start + 3 * HUGE_PAGE_SIZE - small));
}

void *memory_take_permanent(size_t size) {
    static char *next;
    static char *end;
    static atomic_flag busy = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set_explicit(&busy, memory_order_acquire)) {
        sched_yield();
    }
    if (size > (size_t)(end - next)) {
        size_t step = memory_is_metered() ? METERED_PERMANENT_STEP : PERMANENT_STEP;
        size_t length = LARGER(size, step);
        void *piece = memory_require(memory_map(length + HUGE_PAGE_SIZE), length, "class metadata");
        bool is_first = !next;
        next = (char *)align_up((uintptr_t)piece, HUGE_PAGE_SIZE);
        end = next + length;
        memory_prefer_huge_pages(next, length);
        if (is_first) {
            choose_startup_pages(next);
        }
    }
    void *memory = next;
    next += size;
    atomic_flag_clear_explicit(&busy, memory_order_release);
    return memory;
}

void memory_avoid_huge_pages(void *start, size_t size) {
    madvise(start, size, MADV_NOHUGEPAGE);
}

/* 0 where the kernel keeps no such clock. */
static uint64_t thread_nanoseconds(void) {
    struct timespec time = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* A huge page normally arrives ten times faster than its 512 small ones would. It can be five times
   slower when the kernel must compact memory, or a hypervisor has taken free huge pages back. */
bool memory_comes_slowly(char *address) {
    enum { SLOW_NANOSECONDS = 1500000 };
    uint64_t start = thread_nanoseconds();
    __atomic_compare_exchange_n(address, &(char){0}, 0, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return start && thread_nanoseconds() > start + SLOW_NANOSECONDS;
}

void memory_wipe_on_fork(void *start, size_t size, bool wipes) {
    madvise(start, size, wipes ? MADV_WIPEONFORK : MADV_KEEPONFORK);
}
