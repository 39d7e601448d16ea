#include "vm/foreign/trampolines.h"

#include "protocol/support/vector.h"
#include "vm/host/code_memory.h"
#include "vm/host/mutex.h"

/* Room for about a thousand. Each further block is twice as large, so there are few to search. */
#define FIRST_BLOCK_SIZE (64 * KIB)

static Mutex lock = MUTEX(TRAMPOLINES);
static VECTOR(CodeMemory) blocks;
static size_t used_of_last_block;
static VECTOR(char *) freed;

static char *take(void) {
    if (freed.count) {
        return VECTOR_POP(&freed);
    }
    CodeMemory block = blocks.count ? blocks.items[blocks.count - 1] : (CodeMemory){0};
    if (used_of_last_block + sizeof(ffi_closure) > block.size) {
        if (!code_memory_map(&block, LARGER(2 * block.size, FIRST_BLOCK_SIZE))) {
            return NULL;
        }
        VECTOR_PUSH(&blocks, block);
        used_of_last_block = 0;
    }
    char *function = block.executable + used_of_last_block;
    used_of_last_block += sizeof(ffi_closure);
    return function;
}

static ffi_closure *writable_view(const char *function) {
    const CodeMemory *block = blocks.items;
    while ((uintptr_t)function - (uintptr_t)block->executable >= block->size) {
        block++;
    }
    return (ffi_closure *)(block->writable + (function - block->executable));
}

/* All closures have the same instructions, so one that is reused is not rewritten code. */
void *trampoline_new(ffi_cif *interface, TrampolineHandler *handler, void *data) {
    mutex_lock(&lock);
    char *function = take();
    if (function) {
        ffi_prep_closure_loc(writable_view(function), interface, handler, data, function);
    }
    mutex_unlock(&lock);
    return function;
}

void *trampoline_free(void *function) {
    mutex_lock(&lock);
    void *data = writable_view(function)->user_data;
    VECTOR_PUSH(&freed, function);
    mutex_unlock(&lock);
    return data;
}
