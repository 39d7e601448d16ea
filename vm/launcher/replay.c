#include "vm/launcher/replay.h"

#include <dlfcn.h>
#include <jni.h>
#include <stdlib.h>

#include "vm/options/run_mode.h"

bool replay_is_wanted(int count, char **arguments) {
    for (int i = 1; i < count && *arguments[i] == '-'; i++) {
        if (starts_with(arguments[i], REPLAY_OPTION)) {
            return true;
        }
    }
    return false;
}

const char *replay_launch(const char *prefix, int count, char **arguments) {
    AUTO_FREE JavaVMOption *given = allocate_zeroed((size_t)count * sizeof *given);
    for (int i = 1; i < count; i++) {
        if (*arguments[i] != '-') {
            return format_string("a replay has its program and arguments already; remove %s",
                                 arguments[i]);
        }
        given[i - 1].optionString = arguments[i];
    }
    AUTO_FREE char *path = format_string("%s/lib/vitro/libjvm.so", prefix);
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    typeof(JNI_CreateJavaVM) *create = library ? dlsym(library, "JNI_CreateJavaVM") : NULL;
    if (!create) {
        return dlerror();
    }
    /* This performs the recorded launcher's calls too, and ends the process. */
    JavaVM *vm;
    void *env;
    create(&vm, &env, &(JavaVMInitArgs){JNI_VERSION_10, count - 1, given});
    return "the replay could not start";
}
