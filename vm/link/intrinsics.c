#include "vm/link/intrinsics.h"

#include <string.h>

#include "vm/link/loader.h"
#include "vm/options/release.h"
#include "vm/outside/events.h"

typedef struct Row {
    const char *class_name;
    const char *name;
    const char *descriptor;
    uint8_t first_release;
    uint8_t last_release;
    bool has_builtin;
    bool is_for_recordings;
} Row;

static const Row rows[] = {
#define INTRINSIC(first, last, class_name, name, descriptor, ...) \
    {class_name, name, descriptor, first, last, __VA_ARGS__},
#define RUN(builtin) .has_builtin = true,
#define WHEN_RECORDED .is_for_recordings = true
#include "vm/library/intrinsic_table.h"
};

/* Rows are chained by their method's name, the last first. With more buckets than rows, the
   compiler, which asks at every call of a library method, mostly finds an empty one. */
enum { BUCKET_COUNT = 1024 };
static int16_t first_in_bucket[BUCKET_COUNT];
static int16_t next_in_bucket[COUNT_OF(rows)];

static size_t bucket_of(const char *name) {
    return hash_bytes(name, strlen(name)) % BUCKET_COUNT;
}

static void chain_rows(void) {
    for (size_t bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        first_in_bucket[bucket] = NO_INTRINSIC;
    }
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        size_t bucket = bucket_of(rows[row].name);
        next_in_bucket[row] = first_in_bucket[bucket];
        first_in_bucket[bucket] = (int16_t)row;
    }
}

static bool matches(const Row *row, const Method *method) {
    return same_text(row->name, method->name->text) &&
           same_text(row->class_name, method->holder->name->text) &&
           same_text(row->descriptor, method->descriptor->text) &&
           release_is_within(row->first_release, row->last_release) &&
           (!row->is_for_recordings || is_deterministic());
}

/* A builtin replaces only the Java code that the library offers for that. Other code is an agent's
   wrapper around a native method, and must run. */
static bool may_be_wrapper(const Method *method) {
    return method->body && !(method->traits & TRAIT_INTRINSIC);
}

int intrinsic_find(const Method *method) {
    static pthread_once_t chained = PTHREAD_ONCE_INIT;
    if (method->holder->loader != &boot_loader) {
        return NO_INTRINSIC;
    }
    pthread_once(&chained, chain_rows);
    int row = first_in_bucket[bucket_of(method->name->text)];
    while (row != NO_INTRINSIC && !matches(&rows[row], method)) {
        row = next_in_bucket[row];
    }
    if (row == NO_INTRINSIC || (rows[row].has_builtin && may_be_wrapper(method))) {
        return NO_INTRINSIC;
    }
    return is_in_replay() && method->body && !method_is_atomic(method) ? NO_INTRINSIC : row;
}

bool intrinsic_has_builtin(int row) {
    return row != NO_INTRINSIC && rows[row].has_builtin;
}

/* ---- Atomic methods ---- */

typedef struct AtomicMethod {
    Symbol *class_name;
    Symbol *name;
    Symbol *descriptor;
    bool needs_annotation; /* @IntrinsicCandidate; see may_be_wrapper */
} AtomicMethod;

static VECTOR(AtomicMethod) atomic_methods;

static void list_atomic_methods(void) {
    record_begin(EVENT_ATOMIC_METHODS);
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (release_is_within(row->first_release, row->last_release)) {
            VECTOR_PUSH(&atomic_methods,
                        (AtomicMethod){symbol_of(row->class_name), symbol_of(row->name),
                                       symbol_of(row->descriptor), row->has_builtin});
            record_text(row->class_name);
            record_text(row->name);
            record_text(row->descriptor);
            record_number(row->has_builtin);
        }
    }
    record_end();
}

static Symbol *replay_symbol(void) {
    const char *text = replay_text();
    return symbol_of(text ? text : "");
}

static void read_atomic_methods(void) {
    replay_begin(EVENT_ATOMIC_METHODS);
    while (replay_has_more()) {
        AtomicMethod method;
        method.class_name = replay_symbol();
        method.name = replay_symbol();
        method.descriptor = replay_symbol();
        method.needs_annotation = replay_number();
        VECTOR_PUSH(&atomic_methods, method);
    }
    replay_end();
}

void atomic_methods_settle(void) {
    if (is_recording()) {
        list_atomic_methods();
    } else if (is_replaying()) {
        read_atomic_methods();
    }
}

bool method_is_atomic(const Method *method) {
    for (size_t i = 0; method->holder->loader == &boot_loader && i < atomic_methods.count; i++) {
        const AtomicMethod *listed = &atomic_methods.items[i];
        if (listed->name == method->name && listed->class_name == method->holder->name &&
            listed->descriptor == method->descriptor) {
            return !(listed->needs_annotation && may_be_wrapper(method));
        }
    }
    return false;
}
