/* The memory for machine code, mapped twice so that no address is both writable and executable. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "vm/jit/runtime/code.h"
#include "vm/jit/settings.h"

enum { GRANULE = 64 };

#define NO_ROOM SIZE_MAX

typedef struct Gap {
    uint32_t offset;
    uint32_t size;
} Gap;

static struct {
    char *executable;
    char *writable;
    Code **owners; /* by granule */
    size_t size;
    size_t used;
    VECTOR(Gap) gaps;
} space;

bool code_space_open(void) {
    space.size = jit_settings.code_space_size;
    char *writable = mmap(NULL, space.size, PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    /* Remapping no bytes of a shared mapping makes a second view of it. */
    char *executable =
        writable == MAP_FAILED ? writable : mremap(writable, 0, space.size, MREMAP_MAYMOVE);
    space.owners = mmap(NULL, space.size / GRANULE * sizeof(Code *), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    space.writable = writable;
    space.executable = executable;
    return executable != MAP_FAILED && space.owners != MAP_FAILED &&
           !mprotect(executable, space.size, PROT_READ | PROT_EXEC);
}

static size_t take(size_t size) {
    VECTOR_EACH (gap, &space.gaps) {
        if (gap->size >= size) {
            size_t offset = gap->offset;
            *gap = (Gap){offset + size, gap->size - size};
            if (!gap->size) {
                *gap = VECTOR_POP(&space.gaps);
            }
            return offset;
        }
    }
    if (space.used + size > space.size) {
        return NO_ROOM;
    }
    space.used += size;
    return space.used - size;
}

/* A final call's return address lies just past the code, so there is always a byte to spare. */
static size_t room_for(size_t size) {
    return align_up(size + 1, GRANULE);
}

char *code_space_place(Assembler *assembler, Code *owner) {
    size_t size = room_for(assembler->bytes.count);
    size_t offset = take(size);
    if (offset == NO_ROOM) {
        return NULL;
    }
    x86_finish(assembler, space.executable + offset);
    memcpy(space.writable + offset, assembler->bytes.items, assembler->bytes.count);
    for (size_t granule = offset / GRANULE; granule < (offset + size) / GRANULE; granule++) {
        space.owners[granule] = owner;
    }
    /* Pages that are written no more would count twice in the resident size. */
    const size_t batch = 512 * KIB;
    if (offset / batch != (offset + size) / batch) {
        madvise(space.writable, SMALLER(offset / batch * batch + batch, space.size), MADV_DONTNEED);
    }
    return space.executable + offset;
}

void code_space_release(const Code *code) {
    Gap freed = {code->start - space.executable, room_for(code->size)};
    for (size_t i = space.gaps.count; i-- > 0;) {
        Gap gap = space.gaps.items[i];
        if (gap.offset + gap.size == freed.offset || freed.offset + freed.size == gap.offset) {
            freed = (Gap){SMALLER(gap.offset, freed.offset), gap.size + freed.size};
            VECTOR_SWAP_REMOVE(&space.gaps, i);
        }
    }
    VECTOR_PUSH(&space.gaps, freed);
}

Code *code_at_address(const void *address) {
    size_t offset = (uintptr_t)address - (uintptr_t)space.executable;
    return offset < space.used ? space.owners[offset / GRANULE] : NULL;
}
