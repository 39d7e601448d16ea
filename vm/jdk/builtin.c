#include "vm/jdk/builtin.h"

#include <string.h>

#include "vm/link/loader.h"

extern const BuiltinEntry __start_builtins[] __attribute__((visibility("hidden")));
extern const BuiltinEntry __stop_builtins[] __attribute__((visibility("hidden")));

static bool matches(const BuiltinEntry *entry, const Method *method) {
    return entry->name[0] == method->name->text[0] && same_text(entry->name, method->name->text) &&
           same_text(entry->class_name, method->holder->name->text) &&
           (!entry->descriptor || same_text(entry->descriptor, method->descriptor->text));
}

Builtin builtin_find(const Method *method) {
    if (method->holder->loader != &boot_loader) {
        return NULL;
    }
    for (const BuiltinEntry *entry = __start_builtins; entry < __stop_builtins; entry++) {
        if (matches(entry, method)) {
            return entry->function;
        }
    }
    return NULL;
}

/* Builtins are found by name, so the classes that register theirs have nothing to do. */
BUILTIN(register_nothing, "jdk/internal/misc/Unsafe", "registerNatives", "()V") {
    return NO_VALUE;
}
BUILTIN_ALIAS(register_handles, register_nothing, "java/lang/invoke/MethodHandleNatives",
              "registerNatives", "()V");
BUILTIN_ALIAS(register_scopes, register_nothing, "jdk/internal/misc/ScopedMemoryAccess",
              "registerNatives", "()V");
BUILTIN_ALIAS(register_perf, register_nothing, "jdk/internal/perf/Perf", "registerNatives", "()V");
