/* Writes that no instruction makes, and that a debugger may be watching. */
#pragma once

typedef struct RawWrite {
    Thread *thread; /* NULL when nobody is watching */
    Handle object;
    size_t offset;
    size_t size;
} RawWrite;

static inline RawWrite raw_write_begin(RawWrite write) {
    if (!debug_wants(DEBUG_RAW_WRITES) || !*write.object) {
        return (RawWrite){0};
    }
    debug_before_raw_write(write.thread, write.object, write.offset, write.size);
    return write;
}

static inline void raw_write_end(const RawWrite *write) {
    if (write->thread) {
        debug_after_raw_write(write->thread, write->object, write->offset, write->size);
    }
}

/* The rest of the block writes to these bytes; a cell that holds null stands for memory outside the
   heap. Objects may move at the start and at the end. */
#define RAW_WRITE(thread, object, offset, size)                      \
    UNUSED RawWrite write_ __attribute__((cleanup(raw_write_end))) = \
        raw_write_begin((RawWrite){thread, object, offset, size})
