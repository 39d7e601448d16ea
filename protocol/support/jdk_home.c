#include "protocol/support/jdk_home.h"

#include <ctype.h>
#include <fnmatch.h>
#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "protocol/support/base.h"

static char *read_release_file(const char *home) {
    AUTO_FREE char *path = format_string("%s/release", home);
    FILE *file = fopen(path, "re");
    if (!file) {
        return NULL;
    }
    AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    char *version = NULL;
    char *with_build = NULL;
    while (!with_build && getline(&line, &capacity, file) > 0) {
        sscanf(line, "JAVA_RUNTIME_VERSION=\"%m[^\"]", &with_build);
        if (!version) {
            sscanf(line, "JAVA_VERSION=\"%m[^\"]", &version);
        }
    }
    fclose(file);
    if (with_build) {
        free(version);
        return with_build;
    }
    return version;
}

/* The first C string in the binary that is a version with a build, or a pre-release with a note, as
 * JEP 322 writes them. */
static char *find_version_in(const char *home, const char *binary) {
    static const char version[] = "[1-9]*([0-9])*(.+([0-9]))"
                                  "@(?(-+([[:alnum:]]))[+]+([0-9])?(-*)|-+([[:alnum:]])-*)";
    AUTO_FREE char *path = format_string("%s/%s", home, binary);
    FILE *file = fopen(path, "re");
    if (!file) {
        return NULL;
    }
    AUTO_FREE char *text = NULL;
    char *found = NULL;
    for (size_t capacity = 0; !found && getdelim(&text, &capacity, '\0', file) > 0;) {
        bool is_likely = isdigit((unsigned char)text[0]) && isdigit((unsigned char)text[1]);
        found = is_likely && fnmatch(version, text, FNM_EXTMATCH) == 0 ? strdup(text) : NULL;
    }
    fclose(file);
    return found;
}

char *jdk_home_version(const char *home) {
    char *version = read_release_file(home);
    version = version ? version : find_version_in(home, "bin/java");
    return version ? version : find_version_in(home, "lib/server/libjvm.so");
}

int jdk_home_release(const char *home) {
    AUTO_FREE char *version = jdk_home_version(home);
    return version ? atoi(version) : 0;
}

bool jdk_release_is_supported(int release) {
    static const int supported[] = {JDK_RELEASES};
    for (size_t i = 0; i < COUNT_OF(supported); i++) {
        if (release == supported[i]) {
            return true;
        }
    }
    return false;
}

bool jdk_home_is_supported(const char *home) {
    return jdk_release_is_supported(jdk_home_release(home));
}

static char *try_home(const char *home) {
    AUTO_FREE char *launcher_library = format_string("%s/lib/libjli.so", home);
    return access(launcher_library, R_OK) == 0 && jdk_home_is_supported(home) ? strdup(home) : NULL;
}

static char *home_behind_java_in(const char *folder) {
    AUTO_FREE char *java = format_string("%s/java", folder);
    AUTO_FREE char *target = access(java, X_OK) == 0 ? realpath(java, NULL) : NULL;
    return target ? try_home(dirname(dirname(target))) : NULL;
}

char *jdk_home_named_by(const char *folder) {
    char *home = try_home(folder);
    AUTO_FREE char *programs = format_string("%s/bin", folder);
    return home ? home : home_behind_java_in(programs);
}

static char *search_path(const char *path) {
    AUTO_FREE char *folders = strdup(path);
    char *home = NULL;
    for (char *rest = folders; rest && !home;) {
        home = home_behind_java_in(strsep(&rest, ":"));
    }
    return home;
}

static char *search_system_folders(void) {
    glob_t found = {0};
    glob("{/usr/lib/jvm,/usr/lib64/jvm,/usr/java,/opt/java,/opt}/*", GLOB_BRACE, NULL, &found);
    char *home = NULL;
    for (size_t i = 0; i < found.gl_pathc && !home; i++) {
        home = try_home(found.gl_pathv[i]);
    }
    globfree(&found);
    return home;
}

char *jdk_home_find(void) {
    const char *java_home = getenv("JAVA_HOME");
    const char *path = getenv("PATH");
    char *home = java_home && *java_home ? jdk_home_named_by(java_home) : NULL;
    if (!home && path) {
        home = search_path(path);
    }
    return home ? home : search_system_folders();
}
