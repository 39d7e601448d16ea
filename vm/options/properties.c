#include "vm/options/properties.h"
#include "vm/options/log.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "protocol/support/jdk_home.h"
#include "vm/options/java_home.h"
#include "vm/options/release.h"

/* Debian's folders, and those of the systems that keep libraries in lib64. */
#define SYSTEM_LIBRARY_PATH                                                             \
    "/usr/java/packages/lib:/usr/lib/" VITRO_MULTIARCH "/jni:/lib/" VITRO_MULTIARCH ":" \
    "/usr/lib/" VITRO_MULTIARCH ":/usr/lib/jni:/usr/lib64:/lib64:/lib:/usr/lib"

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

/* Patterns for fnmatch. */
static const char fixed_keys[] =
    "@(java.vm.@(name|vendor|version|info|specification.@(name|vendor|version))|jdk.debug|"
    "jdk.boot.class.path.append|sun.management.compiler|sun.nio.MaxDirectMemorySize)";
static const char module_keys[] = "jdk.module.@(add@(exports|reads|opens|mods)|patch|limitmods|"
                                  "?(upgrade.)path|@(enable|illegal).native.access)?(.*)";

void property_set_by_user(const char *key, const char *value) {
    if (fnmatch(module_keys, key, FNM_EXTMATCH) == 0) {
        print_notice(stderr, "Vitro ignores -D%s: use the module option that it stands for\n", key);
    } else if (same_text(key, "sun.boot.library.path")) {
        property_set(key, format_string("%s:%s", options_property(key), value));
    } else if (fnmatch(fixed_keys, key, FNM_EXTMATCH) != 0) {
        property_set(key, value);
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

bool properties_set_defaults(void) {
    const char *home = options.java_home = java_home_find_jdk();
    if (!home) {
        return false;
    }
    const char *class_path = getenv("CLASSPATH");
    const char *library_path = getenv("LD_LIBRARY_PATH");
    const Property defaults[] = {
        {"java.home", java_home_for_children(home)},
        {"sun.boot.library.path", format_string("%s/lib", home)},
        {"java.library.path", library_path ? format_string("%s:" SYSTEM_LIBRARY_PATH, library_path)
                                           : SYSTEM_LIBRARY_PATH},
        {"java.class.path", class_path ? class_path : ""},
        {"java.vm.name", "Vitro 64-Bit Server VM"},
        {"java.vm.vendor", "Vitro"},
        {"java.vm.version", jdk_home_version(home)},
        {"java.vm.specification.name", "Java Virtual Machine Specification"},
        {"java.vm.specification.vendor", "Oracle Corporation"},
        {"java.vm.specification.version", format_string("%d", jdk_release)},
        {"jdk.debug", "release"},
    };
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        VECTOR_PUSH(&options.properties, defaults[i]);
    }
    return true;
}

void properties_finish(void) {
    const char *mode = options.interpret_only       ? "interpreted"
                       : options.compile_everything ? "compiled"
                                                    : "mixed";
    property_set("java.vm.info", format_string("%s mode, release " VITRO_VERSION, mode));
    if (options_setting("MaxDirectMemorySize")) {
        property_set("sun.nio.MaxDirectMemorySize",
                     format_string("%zu", options.maximum_direct_memory));
    }
    if (!options.interpret_only) {
        property_set("sun.management.compiler", "Vitro SSA compiler");
    }
}

void properties_append_boot_path(const char *path) {
    const char *before = options.boot_class_path;
    options.boot_class_path = before ? format_string("%s:%s", before, path) : strdup(path);
    property_set("jdk.boot.class.path.append", options.boot_class_path);
}
