/* What every file may assume: fixed-width types, allocation that cannot fail, and invariants. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define UNUSED __attribute__((unused))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define SMALLER(a, b) ((a) < (b) ? (a) : (b))
#define LARGER(a, b) ((a) > (b) ? (a) : (b))

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

/* Frees a malloc'ed local when its scope ends. */
#define AUTO_FREE __attribute__((cleanup(free_pointee)))

/* For our own broken invariants only; bad input never reaches it. Checked in every build. */
#define INVARIANT(condition) \
    (LIKELY(condition)       \
         ? (void)0           \
         : fatal("%s:%d: broken invariant: %s", __FILE_NAME__, __LINE__, #condition))

_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1);

void *allocate_zeroed(size_t size) __attribute__((malloc, returns_nonnull));
void *reallocate(void *memory, size_t size) __attribute__((returns_nonnull));
char *format_string(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
void free_pointee(void *pointer_to_pointer);

uint64_t monotonic_nanoseconds(void);

static inline bool same_text(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text);
    return length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}

/* The alignment is a power of two. */
static inline size_t align_up(size_t size, size_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
}
