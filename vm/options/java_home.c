#include "vm/options/java_home.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <unistd.h>

#include "protocol/support/jdk_home.h"
#include "protocol/support/vector.h"
#include "protocol/support/vitro_home.h"
#include "vm/options/release.h"

/* The JDK's launchers load the VM in this folder, and child processes inherit it. */
#define ALTERNATE_VM "JDK_ALTERNATE_VM"

int jdk_release = 25;

/* The folder of the shared library that holds this address. */
static char *library_folder(const void *address) {
    Dl_info library;
    char *path = address && dladdr(address, &library) ? realpath(library.dli_fname, NULL) : NULL;
    return path ? dirname(path) : NULL;
}

char *java_home_vm_folder(void) {
    return library_folder(java_home_vm_folder);
}

/* The JDK of the launcher that loaded us. A program that embeds the VM has none, so search. */
static char *find_jdk(void) {
    char *folder = library_folder(dlsym(RTLD_DEFAULT, "JLI_Launch"));
    return folder ? dirname(folder) : jdk_home_find();
}

/* A program on Vitro has started another version's `java`, which was not meant for us. */
static void restart_on_its_own_vm(void) {
    unsetenv(ALTERNATE_VM);
    FILE *file = fopen("/proc/self/cmdline", "re");
    if (!file) {
        return;
    }
    VECTOR(char *) arguments = {0};
    char *argument = NULL;
    for (size_t size = 0; getdelim(&argument, &size, '\0', file) > 0; argument = NULL) {
        VECTOR_PUSH(&arguments, argument);
    }
    VECTOR_PUSH(&arguments, NULL);
    execv("/proc/self/exe", arguments.items);
}

static bool check_jdk(const char *home) {
    if (!home) {
        fputs("Vitro: " JDK_MISSING_MESSAGE "\n", stderr);
        return false;
    }
    jdk_release = jdk_home_release(home);
    if (jdk_release_is_supported(jdk_release)) {
        return true;
    }
    if (getenv(ALTERNATE_VM)) {
        restart_on_its_own_vm();
    }
    fprintf(stderr, "Vitro runs the class library of JDK " JDK_RELEASES_TEXT ", which %s is not\n",
            home);
    return false;
}

const char *java_home_for_children(const char *jdk) {
    AUTO_FREE char *folder = java_home_vm_folder();
    if (!folder) {
        return jdk; /* children then run on the JDK's own VM */
    }
    setenv(ALTERNATE_VM, folder, true);
    const char *own_home = vitro_home_for(jdk, folder);
    return own_home ? own_home : jdk;
}

const char *java_home_find_jdk(void) {
    char *home = find_jdk();
    if (!check_jdk(home)) {
        free(home);
        return NULL;
    }
    return home;
}
