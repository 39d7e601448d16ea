#include "vm/heap/memory.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Leaves room below for a host program that is not position-independent, and for its break. */
#define LOW_START (256 * MIB)
#define LOW_END (2 * GIB)
#define PERMANENT_STEP (64 * MIB)
#define SEARCH_STEP (64 * MIB)

static void *map(uintptr_t address, size_t size) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED_NOREPLACE : 0);
    void *memory = mmap((void *)address, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static void *map_between(uintptr_t start, uintptr_t end, size_t size) {
    for (uintptr_t address = start; address + size <= end; address += SEARCH_STEP) {
        void *memory = map(address, size);
        if (memory) {
            return memory;
        }
    }
    return NULL;
}

static void *insist(void *memory, size_t size) {
    if (!memory) {
        fprintf(stderr, "Error: cannot reserve %zu KiB of address space; is ulimit -v too low?\n",
                size / KIB);
        _exit(EXIT_FAILURE);
    }
    return memory;
}

void *memory_reserve(size_t size) {
    return insist(map(0, size), size);
}

void *memory_reserve_low(size_t size) {
    static uintptr_t next = LOW_START;
    void *memory = insist(map_between(next, LOW_END, size), size);
    next = align_up((uintptr_t)memory + size, HUGE_PAGE_SIZE);
    return memory;
}

/* AddressSanitizer's shadow takes everything from 2 GiB up, hence the second try. */
void *memory_reserve_below(size_t size, uintptr_t limit) {
    void *memory = map_between(LOW_END, limit, size);
    return memory ? memory : map_between(LOW_START, LOW_END, size);
}

void memory_unreserve(void *start, size_t size) {
    munmap(start, size);
}

void memory_release(void *start, size_t size) {
    size_t page = (size_t)getpagesize();
    size_t head = SMALLER(size, align_up((uintptr_t)start, page) - (uintptr_t)start);
    size_t body = (size - head) & ~(page - 1);
    memset(start, 0, head);
    if (body) {
        madvise((char *)start + head, body, MADV_DONTNEED);
    }
    memset((char *)start + head + body, 0, size - head - body);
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
        size_t length = LARGER(size, PERMANENT_STEP);
        bool is_first = !next;
        next = (char *)align_up((uintptr_t)memory_reserve(length + HUGE_PAGE_SIZE), HUGE_PAGE_SIZE);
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

static uint64_t thread_nanoseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* A huge page normally arrives ten times faster than its 512 small ones would. It can be five times
   slower when the kernel must compact memory, or a hypervisor has taken free huge pages back. */
bool memory_comes_slowly(char *address) {
    enum { SLOW_NANOSECONDS = 1500000 };
    uint64_t start = thread_nanoseconds();
    __atomic_compare_exchange_n(address, &(char){0}, 0, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return thread_nanoseconds() - start > SLOW_NANOSECONDS;
}
