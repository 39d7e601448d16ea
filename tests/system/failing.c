/* A library for LD_PRELOAD that makes Vitro's own system calls fail, one place at a time. Calls
   from the JDK and from within the C library are left alone.

   CALL_LOG=FILE       appends a line, such as "mmap@libjvm.so+5a3c1", for every call
   FAIL_AT=PLACE       fails the calls at the place that such a line names,
   FAIL_FROM=N         from the Nth on */
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* X(function, what it returns on failure, an error that its manual page lists) */
#define CALLS(X)                          \
    X(accept4, -1, EPERM)                 \
    X(access, -1, EACCES)                 \
    X(bind, -1, EACCES)                   \
    X(chmod, -1, EPERM)                   \
    X(close, -1, EIO)                     \
    X(connect, -1, ENETUNREACH)           \
    X(execv, -1, ENOMEM)                  \
    X(execve, -1, ENOMEM)                 \
    X(fcntl, -1, EINVAL)                  \
    X(fdopen, 0, ENOMEM)                  \
    X(flock, -1, ENOLCK)                  \
    X(fopen, 0, EMFILE)                   \
    X(fork, -1, EAGAIN)                   \
    X(fstat, -1, EIO)                     \
    X(ftruncate, -1, EFBIG)               \
    X(getcwd, 0, ENOENT)                  \
    X(getloadavg, -1, EMFILE)             \
    X(getpeername, -1, ENOBUFS)           \
    X(getpwuid, 0, EIO)                   \
    X(getrlimit, -1, EPERM)               \
    X(getsockname, -1, ENOBUFS)           \
    X(getsockopt, -1, ENOPROTOOPT)        \
    X(kill, -1, EPERM)                    \
    X(link, -1, EPERM)                    \
    X(linkat, -1, EPERM)                  \
    X(listen, -1, EADDRINUSE)             \
    X(lstat, -1, EIO)                     \
    X(madvise, -1, EINVAL)                \
    X(memfd_create, -1, ENOSYS)           \
    X(mkdir, -1, EROFS)                   \
    X(mkostemp, -1, ENOSPC)               \
    X(mmap, -1, ENOMEM)                   \
    X(mprotect, -1, ENOMEM)               \
    X(mremap, -1, ENOMEM)                 \
    X(munmap, -1, ENOMEM)                 \
    X(nanosleep, -1, EINTR)               \
    X(open, -1, EMFILE)                   \
    X(openat, -1, EMFILE)                 \
    X(opendir, 0, EMFILE)                 \
    X(pipe2, -1, EMFILE)                  \
    X(poll, -1, ENOMEM)                   \
    X(posix_spawn, EAGAIN, EAGAIN)        \
    X(prctl, -1, EPERM)                   \
    X(pthread_create, EAGAIN, EAGAIN)     \
    X(pthread_getattr_np, ENOMEM, ENOMEM) \
    X(pthread_setname_np, EACCES, EACCES) \
    X(read, -1, EIO)                      \
    X(readlink, -1, EACCES)               \
    X(realpath, 0, EACCES)                \
    X(recv, -1, ECONNRESET)               \
    X(recvmsg, -1, ENOMEM)                \
    X(rename, -1, ENOSPC)                 \
    X(renameat2, -1, EINVAL)              \
    X(sched_getaffinity, -1, EINVAL)      \
    X(send, -1, ENOBUFS)                  \
    X(sendfile, -1, EIO)                  \
    X(sendmsg, -1, ENOBUFS)               \
    X(setrlimit, -1, EPERM)               \
    X(setsid, -1, EPERM)                  \
    X(setsockopt, -1, ENOPROTOOPT)        \
    X(shutdown, -1, ENOTCONN)             \
    X(sigaltstack, -1, ENOMEM)            \
    X(socket, -1, EAFNOSUPPORT)           \
    X(socketpair, -1, EMFILE)             \
    X(stat, -1, EIO)                      \
    X(symlink, -1, EROFS)                 \
    X(sysconf, -1, EINVAL)                \
    X(unlink, -1, EPERM)                  \
    X(unlinkat, -1, EPERM)                \
    X(waitpid, -1, ECHILD)                \
    X(write, -1, ENOSPC)                  \
    X(writev, -1, ENOSPC)

/* False for a caller that is not Vitro's. */
static bool name_place(char *place, size_t size, const char *function, const void *caller) {
    Dl_info module;
    if (!dladdr(caller, &module)) {
        return false;
    }
    const char *file = basename(module.dli_fname);
    snprintf(place, size, "%s@%s+%tx", function, file,
             (const char *)caller - (char *)module.dli_fbase);
    return (strstr(module.dli_fname, "/vitro/") && strcmp(file, "libjvm.so") == 0) ||
           strcmp(file, "vitro") == 0;
}

static bool must_fail(const char *function, const void *caller) {
    static atomic_long calls;
    const char *log = getenv("CALL_LOG");
    const char *chosen = getenv("FAIL_AT");
    const char *first = getenv("FAIL_FROM");
    char place[256];
    if (!name_place(place, sizeof place, function, caller)) {
        return false;
    }
    FILE *file = log ? fopen(log, "ae") : NULL;
    if (file) {
        fprintf(file, "%s\n", place);
        fclose(file);
    }
    return chosen && first && strcmp(place, chosen) == 0 && ++calls >= strtol(first, NULL, 10);
}

/* Linux frees the descriptor whatever close returns. */
static bool acts_even_when_failing(const char *function) {
    return strcmp(function, "close") == 0;
}

/* None has more than six arguments, and all of them travel in integer registers. */
typedef long Function(long, ...);

#define X(function, failure, error)                                               \
    __attribute__((visibility("default"))) long failing_##function(               \
        long a, long b, long c, long d, long e, long f) __asm__(#function);       \
    long failing_##function(long a, long b, long c, long d, long e, long f) {     \
        bool fails = must_fail(#function, __builtin_return_address(0));           \
        long result = 0;                                                          \
        if (!fails || acts_even_when_failing(#function)) {                        \
            result = ((Function *)dlsym(RTLD_NEXT, #function))(a, b, c, d, e, f); \
        }                                                                         \
        errno = fails ? (error) : errno;                                          \
        return fails ? (failure) : result;                                        \
    }
CALLS(X)
#undef X
