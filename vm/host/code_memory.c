#include "vm/host/code_memory.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* The executable view comes first. A hardened service (systemd's MemoryDenyWriteExecute) may map
   such memory and take the permission away, but never add it. */
static bool map_anonymous_views(CodeMemory *memory) {
    memory->executable = mmap(NULL, memory->size, PROT_READ | PROT_EXEC,
                              MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory->executable == MAP_FAILED) {
        return false;
    }
    /* Remapping no bytes of a shared mapping makes a second view of it. */
    memory->writable = mremap(memory->executable, 0, memory->size, MREMAP_MAYMOVE);
    if (memory->writable != MAP_FAILED &&
        !mprotect(memory->writable, memory->size, PROT_READ | PROT_WRITE)) {
        return true;
    }
    if (memory->writable != MAP_FAILED) {
        munmap(memory->writable, memory->size);
    }
    munmap(memory->executable, memory->size);
    return false;
}

/* For emulators such as qemu-user, which lack that use of mremap. It is the second choice because
   it holds a descriptor and counts against the limit on a file's size. */
static bool map_file_views(CodeMemory *memory) {
    struct rlimit limit;
    if (!getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur < memory->size) {
        errno = EFBIG; /* ftruncate would raise SIGXFSZ */
        return false;
    }
    memory->file = memfd_create("vitro-code", MFD_CLOEXEC);
    if (memory->file < 0 || ftruncate(memory->file, (off_t)memory->size)) {
        return false;
    }
    memory->executable =
        mmap(NULL, memory->size, PROT_READ | PROT_EXEC, MAP_SHARED, memory->file, 0);
    if (memory->executable == MAP_FAILED) {
        return false;
    }
    memory->writable =
        mmap(NULL, memory->size, PROT_READ | PROT_WRITE, MAP_SHARED, memory->file, 0);
    return memory->writable != MAP_FAILED;
}

bool code_memory_map(CodeMemory *memory, size_t size) {
    *memory = (CodeMemory){.size = size, .file = -1};
    return map_anonymous_views(memory) || map_file_views(memory);
}

bool code_memory_map_private(CodeMemory *memory, size_t size) {
    char *view = mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    *memory = (CodeMemory){view, view, size, .file = -1};
    return view != MAP_FAILED;
}

/* An emulator does not see writes through the other view, and would go on running its translation
   of the code that lay here before. Mapping the pages anew makes it drop that. */
void code_memory_note_rewritten(const CodeMemory *memory, size_t offset, size_t size) {
    size_t first = offset - offset % getpagesize();
    if (memory->file >= 0 &&
        mmap(memory->executable + first, offset + size - first, PROT_READ | PROT_EXEC,
             MAP_SHARED | MAP_FIXED, memory->file, (off_t)first) == MAP_FAILED) {
        fatal("cannot map the space for compiled code again: %s", strerror(errno));
    }
}
