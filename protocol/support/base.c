#include "protocol/support/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Writes to the descriptor, since a program may have redirected the stream into memory. */
void fatal(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    dprintf(STDERR_FILENO, "fatal: ");
    vdprintf(STDERR_FILENO, format, arguments);
    dprintf(STDERR_FILENO, "\n");
    va_end(arguments);
    abort();
}

static void *checked(void *memory, size_t size) {
    if (!memory) {
        fatal("the system refused %zu bytes of memory", size);
    }
    return memory;
}

void *allocate_zeroed(size_t size) {
    return checked(calloc(1, LARGER(size, 1)), size);
}

void *reallocate(void *memory, size_t size) {
    return checked(realloc(memory, LARGER(size, 1)), size);
}

char *format_string(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text, 0);
}

void free_pointee(void *pointer_to_pointer) {
    free(*(void **)pointer_to_pointer);
}

uint64_t monotonic_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
