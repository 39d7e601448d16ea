/* The command line, parsed once before anything else starts. */
#pragma once

#include "vm/runtime/user_commands.h"

typedef struct Property {
    const char *key;
    const char *value;
} Property;

/* One -ea or -da with a name. Later rules override earlier ones. */
typedef struct AssertionRule {
    const char *name; /* with dots; empty for the unnamed package */
    bool package;     /* a package and those below it, not a class */
    bool enabled;
} AssertionRule;

typedef struct Options {
    const char *java_home;          /* the real JDK; the java.home property may name Vitro's own */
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
    size_t maximum_memory; /* -XX:MaxRAM: stands for the machine's memory */
    double initial_heap_percentage;
    double maximum_heap_percentage;
    unsigned new_ratio;
    unsigned survivor_ratio;
    unsigned tenuring_threshold;
    unsigned collect_every; /* stress: collect at every Nth allocation */
    bool verify_heap;
    bool explicit_gc_disabled;
    bool container_support;
    unsigned processors; /* 0 to ask the system */

    bool interpret_only;
    bool compile_everything;
    bool verify_classes;
    bool verify_boot_classes;
    bool enable_preview;
    bool detailed_null_messages;
    unsigned maximum_trace_depth;

    bool assertions;        /* -ea */
    bool system_assertions; /* -esa */
    VECTOR(AssertionRule) assertion_rules;
    bool reduced_signals; /* -Xrs */

    VECTOR(const char *) java_agents; /* "JAR" or "JAR=OPTIONS" */
    bool management_agent;            /* a com.sun.management property asks for remote JMX */
    const char *jdwp;                 /* the agent's option string, or NULL */
    bool attach_disabled;
    bool dynamic_agents;

    UserCommands on_out_of_memory;
    bool exit_on_out_of_memory;
    bool crash_on_out_of_memory;
    UserCommands on_error;
    const char *error_file;
    bool core_dump;

    const char *dump_path;
    const char *dump_on;
    unsigned dump_limit;
    bool dump_full_heap;
    bool heap_dump_on_out_of_memory;
    const char *heap_dump_path;
} Options;

extern Options options;

/* Reads the environment's options and these. False, with the reason printed, at the first bad one.
 */
bool options_parse(const char *const *given, size_t count, bool ignore_unknown);

/* A path or command with the process id for each %p, for the caller to free. */
char *options_expand_pid(const char *text);

/* The last value given for a system property, or NULL. */
const char *options_property(const char *key);
