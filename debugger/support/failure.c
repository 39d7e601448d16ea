#include "debugger/support/failure.h"

#include <stdarg.h>
#include <stdio.h>

static Guard *innermost;
static Failure latest;

void guard_enter(Guard *guard) {
    guard->outer = innermost;
    innermost = guard;
}

void guard_leave(const Guard *guard) {
    innermost = guard->outer;
}

const Failure *last_failure(void) {
    return &latest;
}

void fail_again(const Failure *failure) {
    if (failure != &latest) {
        latest = *failure;
    }
    Guard *guard = innermost;
    if (!guard) {
        fatal("%s", latest.message);
    }
    guard_leave(guard);
    _longjmp(guard->resume, 1);
}

/* The message is built apart from `latest`, since its arguments may quote that. */
#define FAIL_FORMATTED(...)                                                \
    Failure failure = {__VA_ARGS__};                                       \
    va_list arguments;                                                     \
    va_start(arguments, format);                                           \
    vsnprintf(failure.message, sizeof failure.message, format, arguments); \
    va_end(arguments);                                                     \
    fail_again(&failure)

void fail(const char *format, ...) {
    FAIL_FORMATTED(.place = NULL);
}

void fail_at(const char *place, const char *format, ...) {
    FAIL_FORMATTED(.place = place);
}

void fail_with_code(int code, const char *format, ...) {
    FAIL_FORMATTED(.code = code);
}
