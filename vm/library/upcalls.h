/* The rows of upcall_table.h, by name. */
#pragma once

#include "vm/options/release.h"

typedef enum Upcall {
#define UPCALL(name, ...) UPCALL_##name,
#include "vm/library/upcall_table.h"
    UPCALL_COUNT
} Upcall;

typedef struct UpcallRow {
    const char *class_name;
    const char *method_name;
    const char *descriptor;
    int first_release;
    int last_release;
} UpcallRow;

extern const UpcallRow upcall_rows[UPCALL_COUNT];

/* Whether the running release has the method. */
static inline bool upcall_exists(Upcall upcall) {
    return release_is_within(upcall_rows[upcall].first_release, upcall_rows[upcall].last_release);
}
