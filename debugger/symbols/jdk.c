#include "debugger/symbols/jdk.h"

#include "debugger/support/files.h"
#include "protocol/support/jdk_home.h"

static const char system_folder[] = "/usr/lib/jvm";

static struct {
    Arena arena;
    int release; /* zero until a VM has told it */
    const char *likely_home;
    bool was_sought;
    const char *home;
} jdk;

void jdk_follow(int release, const char *likely_home) {
    if (release != jdk.release) {
        jdk.release = release;
        jdk.likely_home = arena_text(&jdk.arena, likely_home);
        jdk.was_sought = false;
    }
}

static const char *find_home(void) {
    const char *usual = scratch_own(jdk_home_find(), free);
    WordList homes = {0};
    PUSH_WORDS(&homes, jdk.likely_home, usual);
    WordList names = directory_names(system_folder);
    VECTOR_EACH (name, &names) {
        SCRATCH_PUSH(&homes, scratch_format("%s/%s", system_folder, *name));
    }
    VECTOR_EACH (home, &homes) {
        if (*home && jdk_home_release(*home) == jdk.release) {
            return *home;
        }
    }
    return NULL;
}

const char *jdk_home(void) {
    if (!jdk.was_sought) {
        jdk.was_sought = true;
        const char *home = jdk.release ? find_home() : scratch_own(jdk_home_find(), free);
        if (!home || !jdk.home || !same_text(home, jdk.home)) {
            jdk.home = arena_text(&jdk.arena, home);
        }
    }
    return jdk.home;
}
