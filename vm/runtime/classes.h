/* Makes sure that a class is ready before C code uses it. */
#pragma once

#include "vm/library/known.h"
#include "vm/runtime/hooks.h"

static inline bool class_initialize(Thread *thread, Class *class) {
    return class_is_initialized(class) || class_initialize_slowly(thread, class);
}

/* The known class, loaded and initialised first if need be; NULL with an exception pending. */
#define KNOWN(thread, name) known_class(thread, &known.name)

static inline Class *known_class(Thread *thread, Class *const *entry) {
    return *entry && class_is_initialized(*entry) ? *entry : boot_class(thread, known_name(entry));
}
