/* How a command gives up. `fail` jumps to the innermost TRY, so code between the two neither checks
   nor cleans up: it takes its memory from the scratch arena (scratch.h), adds JSON nodes to their
   parent before filling them, and changes lasting state only once nothing more can fail.
   Scope-exit attributes such as AUTO_FREE do not run. For the main thread only. */
#pragma once

#include <setjmp.h>

#include "protocol/support/base.h"

enum { FAILURE_MESSAGE_LIMIT = 2048 };

typedef struct Failure {
    char message[FAILURE_MESSAGE_LIMIT]; /* one or more whole sentences */
    const char *place;                   /* points into the text that the user typed, or NULL */
    int code;                            /* the JDWP error behind it, or 0 */
} Failure;

typedef struct Guard {
    jmp_buf resume;
    struct Guard *outer;
} Guard;

/* Runs the statements and yields whether they finished. They must not return or jump out, and
   a local that they assign is not to be read if they did not finish. */
#define TRY(...)                           \
    ({                                     \
        Guard guard_;                      \
        bool finished_;                    \
        guard_enter(&guard_);              \
        if (_setjmp(guard_.resume) == 0) { \
            __VA_ARGS__;                   \
            guard_leave(&guard_);          \
            finished_ = true;              \
        } else {                           \
            finished_ = false;             \
        }                                  \
        finished_;                         \
    })

_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);
/* The view draws a caret under `place` if it lies within the command's text. */
_Noreturn void fail_at(const char *place, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void fail_with_code(int code, const char *format, ...) PRINTF_LIKE(2);
/* Passes a caught failure on to the next TRY. */
_Noreturn void fail_again(const Failure *failure);
/* Valid until the next failure. */
const Failure *last_failure(void);

void guard_enter(Guard *guard);
void guard_leave(const Guard *guard);
