/* The memory for machine code, mapped twice so that no address is both writable and executable. */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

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
    char *executable;
    char *writable;
    Code **owners; /* by granule */
    size_t size;
    size_t used;
    VECTOR(Gap) gaps;
    int file; /* behind both views, or -1 when they are anonymous */
} space = {.file = -1};

/* The executable view comes first. A hardened service (systemd's MemoryDenyWriteExecute) may map
   such memory and take the permission away, but never add it. */
static bool map_anonymous_views(void) {
    space.executable = mmap(NULL, space.size, PROT_READ | PROT_EXEC,
                            MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (space.executable == MAP_FAILED) {
        return false;
    }
    /* Remapping no bytes of a shared mapping makes a second view of it. */
    space.writable = mremap(space.executable, 0, space.size, MREMAP_MAYMOVE);
    if (space.writable != MAP_FAILED &&
        !mprotect(space.writable, space.size, PROT_READ | PROT_WRITE)) {
        return true;
    }
    if (space.writable != MAP_FAILED) {
        munmap(space.writable, space.size);
    }
    munmap(space.executable, space.size);
    return false;
}

/* For emulators such as qemu-user, which lack that use of mremap. It is the second choice because
   it holds a descriptor and counts against the limit on a file's size. */
static bool map_file_views(void) {
    struct rlimit limit;
    if (!getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur < space.size) {
        errno = EFBIG; /* ftruncate would raise SIGXFSZ */
        return false;
    }
    space.file = memfd_create("vitro-code", MFD_CLOEXEC);
    if (space.file < 0 || ftruncate(space.file, (off_t)space.size)) {
        return false;
    }
    space.executable = mmap(NULL, space.size, PROT_READ | PROT_EXEC, MAP_SHARED, space.file, 0);
    if (space.executable == MAP_FAILED) {
        return false;
    }
    space.writable = mmap(NULL, space.size, PROT_READ | PROT_WRITE, MAP_SHARED, space.file, 0);
    return space.writable != MAP_FAILED;
}

bool code_space_open(void) {
    space.size = jit_settings.code_space_size;
    if (!map_anonymous_views() && !map_file_views()) {
        return false;
    }
    space.owners = mmap(NULL, space.size / GRANULE * sizeof(Code *), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return space.owners != MAP_FAILED;
}

/* An emulator does not see writes through the other view, and would go on running its translation
   of the code that lay here before. Mapping the pages anew makes it drop that. */
static void discard_translations(size_t offset, size_t size) {
    size_t first = offset - offset % getpagesize();
    if (mmap(space.executable + first, offset + size - first, PROT_READ | PROT_EXEC,
             MAP_SHARED | MAP_FIXED, space.file, (off_t)first) == MAP_FAILED) {
        fatal("cannot map the space for compiled code again: %s", strerror(errno));
    }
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

char *code_space_place(const MachineCode *machine_code, Code *owner) {
    size_t size = room_for(machine_code->size);
    size_t untouched = space.used;
    size_t offset = take(size);
    if (offset == NO_ROOM) {
        return NULL;
    }
    machine_install(machine_code, space.writable + offset, space.executable + offset);
    if (space.file >= 0 && offset < untouched) {
        discard_translations(offset, size);
    }
    for (size_t granule = offset / GRANULE; granule < (offset + size) / GRANULE; granule++) {
        space.owners[granule] = owner;
    }
    /* Pages that are written no more would count twice in the resident size. A batch is large
     * enough to make the call rare. If it fails, they only go on counting twice. */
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
