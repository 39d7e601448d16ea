#include "debugger/support/scratch.h"

typedef struct Owned {
    void *resource;
    void (*release)(void *);
    struct Owned *next;
} Owned;

typedef struct Scope {
    Arena arena;
    Owned *owned;
    ScratchScope depth;
    struct Scope *outer;
} Scope;

static Scope outermost;
static Scope *innermost = &outermost;

ScratchScope scratch_open(void) {
    Scope *scope = allocate_zeroed(sizeof *scope);
    scope->depth = innermost->depth + 1;
    scope->outer = innermost;
    innermost = scope;
    return scope->depth;
}

void scratch_close(ScratchScope scope) {
    while (innermost->depth >= scope) {
        Scope *closed = innermost;
        for (const Owned *owned = closed->owned; owned; owned = owned->next) {
            owned->release(owned->resource);
        }
        innermost = closed->outer;
        arena_release(&closed->arena);
        free(closed);
    }
}

Arena *scratch(void) {
    return &innermost->arena;
}

void *scratch_own(void *resource, void (*release)(void *)) {
    Owned *owned = SCRATCH_NEW(Owned);
    *owned = (Owned){resource, release, innermost->owned};
    innermost->owned = owned;
    return resource;
}

static void release_buffer(void *buffer) {
    buffer_free(buffer);
}

Buffer *scratch_buffer(void) {
    return scratch_own(SCRATCH_NEW(Buffer), release_buffer);
}

const char *arena_text(Arena *arena, const char *text) {
    return text ? arena_string(arena, text, strlen(text)) : NULL;
}

char *scratch_text(const char *text) {
    return (char *)arena_text(scratch(), text);
}
