#include "protocol/support/vitro_home.h"

#include <dirent.h>
#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/support/base.h"
#include "protocol/support/jdk_home.h"
#include "protocol/support/table.h"

/* A link to the real JDK, which only a home in the cache has. */
#define ORIGIN "origin"

static bool same_library(const char *home, const char *other_home) {
    AUTO_FREE char *path = format_string("%s/lib", home);
    AUTO_FREE char *other_path = format_string("%s/lib", other_home);
    struct stat one;
    struct stat other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

/* The installed home's bin/java chooses a JDK anew, so it must come to the same one. */
static bool installed_home_fits(const char *home, const char *jdk) {
    if (!same_library(home, jdk)) {
        return false;
    }
    AUTO_FREE char *chosen = jdk_home_find();
    return chosen && same_library(chosen, jdk);
}

static bool make_link(const char *target, const char *folder, const char *name) {
    AUTO_FREE char *path = format_string("%s/%s", folder, name);
    return symlink(target, path) == 0;
}

static bool link_entries(const char *from, const char *to, const char *except) {
    DIR *folder = opendir(from);
    bool linked = folder;
    for (const struct dirent *entry; linked && (entry = readdir(folder));) {
        if (entry->d_name[0] != '.' && !same_text(entry->d_name, except)) {
            AUTO_FREE char *target = format_string("%s/%s", from, entry->d_name);
            linked = make_link(target, to, entry->d_name);
        }
    }
    if (folder) {
        closedir(folder);
    }
    return linked;
}

static bool fill_home(const char *home, const char *jdk, const char *vm_folder) {
    AUTO_FREE char *tools = format_string("%s/bin", jdk);
    AUTO_FREE char *own_tools = format_string("%s/bin", home);
    AUTO_FREE char *vitro = format_string("%s/../../bin/vitro", vm_folder);
    return access(vitro, X_OK) == 0 && link_entries(jdk, home, "bin") &&
           make_link(jdk, home, ORIGIN) && mkdir(own_tools, S_IRWXU) == 0 &&
           link_entries(tools, own_tools, "java") && make_link(vitro, own_tools, "java");
}

static int remove_entry(const char *path, UNUSED const struct stat *status, UNUSED int kind,
                        UNUSED struct FTW *place) {
    return remove(path);
}

static bool is_own_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

/* The home appears whole or not at all, as other VMs may be starting at the same time. */
static void create_home(const char *home, const char *jdk, const char *vm_folder) {
    enum { FOLDER_DEPTH = 2 };
    AUTO_FREE char *draft = format_string("%s.XXXXXX", home);
    if (mkdtemp(draft) && !(fill_home(draft, jdk, vm_folder) && rename(draft, home) == 0)) {
        nftw(draft, remove_entry, FOLDER_DEPTH, FTW_DEPTH | FTW_PHYS);
    }
}

/* NULL unless it is this user's: under sudo, HOME may still name another's. */
static char *cache_folder(void) {
    const char *named = getenv("XDG_CACHE_HOME");
    const char *user_home = getenv("HOME");
    bool is_named = named && *named == '/';
    if (!is_named && !(user_home && *user_home == '/' && is_own_folder(user_home))) {
        return NULL;
    }
    AUTO_FREE char *cache = is_named ? strdup(named) : format_string("%s/.cache", user_home);
    mkdir(cache, S_IRWXU);
    if (!is_own_folder(cache)) {
        return NULL;
    }
    AUTO_FREE char *folder = format_string("%s/vitro", cache);
    mkdir(folder, S_IRWXU);
    return is_own_folder(folder) ? strdup(folder) : NULL;
}

static char *cached_home(const char *jdk, const char *vm_folder) {
    /* By way of `lib`, so that one of these homes leads to the real JDK. */
    AUTO_FREE char *library = format_string("%s/lib", jdk);
    AUTO_FREE char *real_library = realpath(library, NULL);
    const char *real_jdk = real_library ? dirname(real_library) : jdk;
    AUTO_FREE char *compiler = format_string("%s/bin/javac", real_jdk);
    AUTO_FREE char *cache = access(compiler, X_OK) == 0 ? cache_folder() : NULL;
    if (!cache) {
        return NULL;
    }
    /* The version counts, because another JDK in the same place may have other tools. */
    AUTO_FREE char *version = jdk_home_version(real_jdk);
    AUTO_FREE char *key = format_string("%s\n%s\n%s", real_jdk, version ? version : "", vm_folder);
    AUTO_FREE char *home =
        format_string("%s/home-%08x", cache, (unsigned)hash_bytes(key, strlen(key)));
    if (access(home, F_OK) != 0) {
        create_home(home, real_jdk, vm_folder);
    }
    return same_library(home, real_jdk) ? strdup(home) : NULL;
}

char *vitro_home_for(const char *jdk, const char *vm_folder) {
    AUTO_FREE char *installed = format_string("%s/jdk", vm_folder);
    return installed_home_fits(installed, jdk) ? strdup(installed) : cached_home(jdk, vm_folder);
}

char *vitro_home_jdk(const char *java) {
    AUTO_FREE char *copy = strdup(java);
    AUTO_FREE char *origin = format_string("%s/../" ORIGIN, dirname(copy));
    return jdk_home_is_supported(origin) ? realpath(origin, NULL) : NULL;
}
