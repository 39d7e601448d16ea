#include "vm/options/java_home.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/support/jdk_home.h"
#include "protocol/support/vector.h"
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

static bool same_library(const char *home, const char *other_home) {
    AUTO_FREE char *path = format_string("%s/lib", home);
    AUTO_FREE char *other_path = format_string("%s/lib", other_home);
    struct stat one;
    struct stat other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

const char *java_home_for_children(const char *jdk) {
    AUTO_FREE char *folder = library_folder(java_home_for_children);
    if (!folder) {
        return jdk; /* children then run on the JDK's own VM */
    }
    char *own_home = format_string("%s/jdk", folder);
    setenv(ALTERNATE_VM, folder, true);
    if (same_library(own_home, jdk)) {
        return own_home;
    }
    free(own_home);
    return jdk;
}

const char *java_home_find_jdk(void) {
    char *home = find_jdk();
    if (!check_jdk(home)) {
        free(home);
        return NULL;
    }
    return home;
}
