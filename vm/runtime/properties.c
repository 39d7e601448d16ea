#include "vm/runtime/properties.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/support/jdk_home.h"

/* The JDK's launchers load the VM in this folder, and child processes inherit it. */
#define ALTERNATE_VM "JDK_ALTERNATE_VM"

#define SYSTEM_LIBRARY_PATH                                                             \
    "/usr/java/packages/lib:/usr/lib/" VITRO_MULTIARCH "/jni:/lib/" VITRO_MULTIARCH ":" \
    "/usr/lib/" VITRO_MULTIARCH ":/usr/lib/jni:/lib:/usr/lib"

static Property *find(const char *key) {
    VECTOR_EACH (property, &options.properties) {
        if (same_text(property->key, key)) {
            return property;
        }
    }
    return NULL;
}

const char *options_property(const char *key) {
    const Property *property = find(key);
    return property ? property->value : NULL;
}

void property_set(const char *key, const char *value) {
    Property *property = find(key);
    if (property) {
        property->value = value;
    } else {
        VECTOR_PUSH(&options.properties, (Property){key, value});
    }
}

void property_add_numbered(const char *key, const char *value) {
    size_t length = strlen(key);
    unsigned number = 0;
    VECTOR_EACH (property, &options.properties) {
        number += strncmp(property->key, key, length) == 0 && property->key[length] == '.';
    }
    property_set(format_string("%s.%u", key, number), value);
}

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
    if (jdk_home_is_supported(home)) {
        return true;
    }
    if (getenv(ALTERNATE_VM)) {
        restart_on_its_own_vm();
    }
    fprintf(stderr, "Vitro runs the class library of JDK " JDK_FEATURE ", which %s is not\n", home);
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

/* Programs start JVMs through java.home or through PATH, and both ways lead back to Vitro. */
static void keep_children_on_vitro(void) {
    AUTO_FREE char *folder = library_folder(&options);
    char *own_home = format_string("%s/jdk", folder);
    if (same_library(own_home, options.java_home)) {
        property_set("java.home", own_home);
    } else {
        free(own_home);
    }
    setenv(ALTERNATE_VM, folder, true);
}

bool properties_set_defaults(void) {
    const char *home = options.java_home = find_jdk();
    if (!check_jdk(home)) {
        return false;
    }
    const char *class_path = getenv("CLASSPATH");
    const char *library_path = getenv("LD_LIBRARY_PATH");
    const Property defaults[] = {
        {"java.home", home},
        {"sun.boot.library.path", format_string("%s/lib", home)},
        {"java.library.path", library_path ? format_string("%s:" SYSTEM_LIBRARY_PATH, library_path)
                                           : SYSTEM_LIBRARY_PATH},
        {"java.class.path", class_path ? class_path : ""},
        {"java.vm.name", "Vitro 64-Bit Server VM"},
        {"java.vm.vendor", "Vitro"},
        {"java.vm.version", jdk_home_version(home)},
        {"java.vm.specification.name", "Java Virtual Machine Specification"},
        {"java.vm.specification.vendor", "Oracle Corporation"},
        {"java.vm.specification.version", JDK_FEATURE},
        {"jdk.debug", "release"},
    };
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        VECTOR_PUSH(&options.properties, defaults[i]);
    }
    keep_children_on_vitro();
    return true;
}

void properties_finish(void) {
    const char *mode = options.interpret_only       ? "interpreted"
                       : options.compile_everything ? "compiled"
                                                    : "mixed";
    property_set("java.vm.info", format_string("%s mode, release " VITRO_VERSION, mode));
    if (!options.interpret_only) {
        property_set("sun.management.compiler", "Vitro SSA compiler");
    }
}

void properties_append_boot_path(const char *path) {
    const char *before = options.boot_class_path;
    options.boot_class_path = before ? format_string("%s:%s", before, path) : strdup(path);
    property_set("jdk.boot.class.path.append", options.boot_class_path);
}
