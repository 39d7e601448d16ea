/* A library for LD_PRELOAD that looks for the files of control groups under $FAKE_ROOT. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef FILE *Opener(const char *path, const char *mode);

__attribute__((visibility("default"))) FILE *fake_fopen(const char *path,
                                                        const char *mode) __asm__("fopen");

FILE *fake_fopen(const char *path, const char *mode) {
    char moved[PATH_MAX];
    const char *root = getenv("FAKE_ROOT");
    if (root && strstr(path, "/cgroup")) {
        snprintf(moved, sizeof moved, "%s%s", root, path);
        path = moved;
    }
    return ((Opener *)dlsym(RTLD_NEXT, "fopen"))(path, mode);
}
