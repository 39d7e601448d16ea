/* Memory that lasts until the current command ends, however it ends. Scopes nest, so that a loop
   over millions of events or objects can give back what each turn took. */
#pragma once

#include "protocol/support/buffer.h"
#include "protocol/support/vector.h"

#define SCRATCH_NEW(Type) ARENA_NEW(scratch(), Type)
#define SCRATCH_ARRAY(Type, count) ARENA_ARRAY(scratch(), Type, count)
#define SCRATCH_PUSH(vector, ...) VECTOR_PUSH_IN(scratch(), vector, __VA_ARGS__)
#define scratch_format(...) arena_format(scratch(), __VA_ARGS__)

typedef size_t ScratchScope;

ScratchScope scratch_open(void);
/* Also closes the scopes that a failure left open within it. */
void scratch_close(ScratchScope scope);

/* The arena of the innermost scope. */
Arena *scratch(void);
/* Copies that take NULL too. */
const char *arena_text(Arena *arena, const char *text);
char *scratch_text(const char *text);
/* An empty buffer that is freed with the scope. */
Buffer *scratch_buffer(void);
/* Hands `resource` to the scope, which calls `release` on it when it closes. Returns `resource`. */
void *scratch_own(void *resource, void (*release)(void *));
