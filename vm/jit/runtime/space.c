/* The space for compiled code: placing it, and finding it by address. */
#include <sys/mman.h>

#include "vm/heap/births.h"
#include "vm/host/code_memory.h"
#include "vm/jit/runtime/code.h"
#include "vm/options/compiler_settings.h"

/* A cache line: each method starts on one, and `owners` costs an eighth of the code. */
enum { GRANULE = 64 };

#define NO_ROOM SIZE_MAX

typedef struct Gap {
    uint32_t offset;
    uint32_t size;
} Gap;

static struct {
    CodeMemory memory;
    Code **owners; /* by granule */
    size_t used;
    VECTOR(Gap) gaps;
} space;

bool code_space_open(void) {
    bool will_fork = births_are_kept();
    if (!(will_fork ? code_memory_map_private : code_memory_map)(&space.memory,
                                                                 jit_settings.code_space_size)) {
        return false;
    }
    space.owners = mmap(NULL, space.memory.size / GRANULE * sizeof(Code *), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return space.owners != MAP_FAILED;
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
    if (space.used + size > space.memory.size) {
        return NO_ROOM;
    }
    space.used += size;
    return space.used - size;
}

/* A final call's return address lies just past the code, so there is always a byte to spare. */
static size_t room_for(size_t size) {
    return align_up(size + 1, GRANULE);
}

char *code_space_place(const MachineCode *machine_code, Code *owner) {
    size_t size = room_for(machine_code->size);
    size_t untouched = space.used;
    size_t offset = take(size);
    if (offset == NO_ROOM) {
        return NULL;
    }
    machine_install(machine_code, space.memory.writable + offset, space.memory.executable + offset);
    if (offset < untouched) {
        code_memory_note_rewritten(&space.memory, offset, size);
    }
    for (size_t granule = offset / GRANULE; granule < (offset + size) / GRANULE; granule++) {
        space.owners[granule] = owner;
    }
    /* Pages that are written no more would count twice in the resident size. A batch is large
     * enough to make the call rare. If it fails, they only go on counting twice. */
    const size_t batch = 512 * KIB;
    if (space.memory.writable != space.memory.executable &&
        offset / batch != (offset + size) / batch) {
        madvise(space.memory.writable, SMALLER(offset / batch * batch + batch, space.memory.size),
                MADV_DONTNEED);
    }
    return space.memory.executable + offset;
}

void code_space_release(const Code *code) {
    Gap freed = {code->start - space.memory.executable, room_for(code->size)};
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
    size_t offset = (uintptr_t)address - (uintptr_t)space.memory.executable;
    return offset < space.used ? space.owners[offset / GRANULE] : NULL;
}
