#include "protocol/support/jdk_home.h"

#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "protocol/support/base.h"

char *jdk_home_version(const char *home) {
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

bool jdk_home_is_supported(const char *home) {
    AUTO_FREE char *version = jdk_home_version(home);
    return version && atoi(version) == atoi(JDK_FEATURE);
}

static char *try_home(const char *home) {
    AUTO_FREE char *launcher_library = format_string("%s/lib/libjli.so", home);
    return jdk_home_is_supported(home) && access(launcher_library, R_OK) == 0 ? strdup(home) : NULL;
}

static char *search_path(const char *path) {
    AUTO_FREE char *folders = strdup(path);
    char *home = NULL;
    for (char *rest = folders; rest && !home;) {
        AUTO_FREE char *java = format_string("%s/java", strsep(&rest, ":"));
        AUTO_FREE char *target = access(java, X_OK) == 0 ? realpath(java, NULL) : NULL;
        home = target ? try_home(dirname(dirname(target))) : NULL;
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
    char *home = java_home && *java_home ? try_home(java_home) : NULL;
    if (!home && path) {
        home = search_path(path);
    }
    return home ? home : search_system_folders();
}
