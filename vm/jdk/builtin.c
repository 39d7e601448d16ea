#include "vm/jdk/builtin.h"

#include "vm/interp/hooks.h"
#include "vm/link/intrinsics.h"

static const struct {
    Builtin function;
} builtins[] = {
#define INTRINSIC(first, last, class_name, name, descriptor, ...) {__VA_ARGS__},
#define RUN(name) builtin_##name
#include "vm/library/intrinsic_table.h"
};

Builtin builtin_find(const Method *method) {
    int row = intrinsic_find(method);
    return row == NO_INTRINSIC ? NULL : builtins[row].function;
}

/* Builtins are found by name, so the classes that register theirs have nothing to do. */
BUILTIN(register_nothing) {
    return NO_VALUE;
}
