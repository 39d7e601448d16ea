/* The command line, parsed once before anything else starts. */
#pragma once

#include "protocol/support/vector.h"

typedef struct Property {
    const char *key;
    const char *value;
} Property;

typedef struct Options {
    const char *java_home;
    const char *boot_class_path;    /* -Xbootclasspath/a, colon-separated, or NULL */
    VECTOR(const char *) patches;   /* --patch-module values */
    VECTOR(Property) properties;    /* the VM's own, then the user's */
    VECTOR(const char *) arguments; /* as RuntimeMXBean reports them */

    size_t stack_size;
    /* 0 where the user gave none. */
    size_t initial_heap;
    size_t maximum_heap;
    size_t young_size;
    size_t maximum_metaspace;
    unsigned new_ratio;
    unsigned survivor_ratio;
    unsigned tenuring_threshold;
    unsigned collect_every; /* stress: collect at every Nth allocation */
    bool verify_heap;

    bool interpret_only;
    bool compile_everything;
    bool verify_classes;
    bool enable_preview;
    bool verbose_gc;
    bool verbose_class;
    bool detailed_null_messages;
    unsigned maximum_trace_depth;

    const char *jdwp; /* the agent's option string, or NULL */
    bool attach_disabled;

    const char *dump_path;
    const char *dump_on;
    unsigned dump_limit;
    bool dump_full_heap;
} Options;

extern Options options;

/* The last value given for a system property, or NULL. */
const char *options_property(const char *key);
