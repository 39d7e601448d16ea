#include "vm/jdk/libjava.h"
#include "vm/options/options.h"
#include "vm/options/run_mode.h"
#include <dlfcn.h>
#include <stdio.h>

static void *java_library;

bool libjava_open(void) {
    if (is_in_replay()) {
        return true;
    }
    AUTO_FREE char *path = format_string("%s/lib/libjava.so", options.java_home);
    java_library = dlopen(path, RTLD_LAZY);
    if (!java_library) {
        fprintf(stderr, "Vitro cannot load the JDK's native library: %s\n", dlerror());
    }
    return java_library;
}

void *libjava_find(const char *symbol) {
    return dlsym(java_library, symbol);
}
