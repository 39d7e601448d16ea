/* Finds the recursion on a stack and reports it. The VM does so for an uncaught overflow, and the
   debugger for `info overflow`; each describes the frames in its own way. */
#pragma once

#include "protocol/json/json.h"
#include "protocol/support/vector.h"

typedef struct OverflowSite {
    uint64_t method; /* any number but 0 that tells it from the others */
    int64_t bci;
} OverflowSite;

typedef struct OverflowFrame {
    const char *class; /* the binary name */
    const char *method;
    const char *file; /* or NULL */
    int32_t line;     /* or -1 */
} OverflowFrame;

typedef struct OverflowArgument {
    const char *name;
    const char *text; /* short, and escaped; only where the stack shows values */
    /* Equal for equal primitives, strings and boxes, and for the same object. */
    uint64_t identity;
} OverflowArgument;

typedef VECTOR(OverflowArgument) OverflowArguments;

typedef struct OverflowStack {
    const char *thread_name;
    uint32_t depth;
    const OverflowSite *sites; /* which need not differ */
    size_t site_count;
    const uint32_t *site_of; /* for each frame, innermost first, its index in `sites` */
    /* Arguments may be secrets, so a report that goes to a log leaves them out. */
    bool shows_values;
    void *context;
    OverflowFrame (*frame)(void *context, uint32_t index);
    /* With `this`, in slot order. */
    OverflowArguments (*arguments)(void *context, uint32_t index, bool with_text);
} OverflowStack;

static inline OverflowSite overflow_site(const OverflowStack *stack, uint32_t index) {
    return stack->sites[stack->site_of[index]];
}

/* Adds the report's keys, and writes the whole of it to the empty `text`: one screen, safe for a
   terminal. All memory is the caller's, so a describer may jump out. */
void overflow_report(cJSON *into, const OverflowStack *stack, Arena *arena, Buffer *text);
