/* The command line, parsed once before anything else starts. */
#pragma once

#include "vm/options/user_commands.h"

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

typedef enum OptionOrigin {
    ORIGIN_DEFAULT,
    ORIGIN_ERGONOMIC, /* worked out from the machine and from other options */
    ORIGIN_IMAGE,     /* jlink --add-options */
    ORIGIN_FILE,      /* -XX:Flags */
    ORIGIN_ENVIRONMENT,
    ORIGIN_COMMAND_LINE,
    ORIGIN_MANAGEMENT, /* these two while the VM runs */
    ORIGIN_ATTACH,
} OptionOrigin;

/* A value that was given to a flag, which is an option by its -XX name. */
typedef struct FlagSetting {
    const char *name;
    const char *value;
    OptionOrigin origin;
} FlagSetting;

typedef struct Options {
    const char *java_home;          /* the real JDK; the java.home property may name Vitro's own */
    const char *boot_class_path;    /* -Xbootclasspath/a, colon-separated, or NULL */
    VECTOR(const char *) patches;   /* --patch-module values */
    VECTOR(Property) properties;    /* the VM's own, then the user's */
    VECTOR(const char *) arguments; /* as RuntimeMXBean reports them */
    VECTOR(FlagSetting) settings;   /* in the order given */

    size_t stack_size;
    /* 0 where the user gave none. */
    size_t initial_heap;
    size_t maximum_heap;
    size_t young_size;
    size_t maximum_metaspace;
    size_t maximum_direct_memory;
    size_t maximum_memory; /* -XX:MaxRAM: stands for the machine's memory */
    double initial_heap_percentage;
    double maximum_heap_percentage;
    unsigned new_ratio;
    unsigned survivor_ratio;
    unsigned tenuring_threshold;
    unsigned collector_threads; /* 0 for one on each processor */
    unsigned collect_every;     /* stress: collect at every Nth allocation */
    bool verify_heap;
    bool explicit_gc_disabled;
    bool container_support;
    unsigned processors; /* 0 to ask the system */

    bool interpret_only;
    bool compile_everything;
    bool verify_classes;
    bool verify_boot_classes;
    bool enable_preview;
    bool finalization_disabled;
    bool continuations; /* without them, the library gives each virtual thread an OS thread */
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
    bool attach_listener_at_start;
    bool perf_data;
    bool perf_data_is_private; /* it has no file */
    bool print_all_flags;
    bool print_chosen_flags;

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

    const char *record_path;
    size_t record_limit;
    bool record_as_last; /* what `vdb --replay last` opens */
    bool record_chaos;
    bool exit_on_deadlock;
    size_t record_seed; /* drawn at random unless it is given */
    const char *replay_path;
    size_t checkpoint_memory; /* 0 for the default */
    size_t replay_door;       /* the descriptor that a live run's front gives its replayer */
    size_t recorded_heap;     /* in a replay, the recorded run's -Xmx, or 0 */
} Options;

extern Options options;

typedef struct OptionSources {
    const char *linked; /* the text of jlink --add-options; may be empty */
    const char *const *given;
    size_t count;
    bool ignore_unknown;
    bool is_replay; /* the JDK's environment variables, which speak to programs, do not apply */
} OptionSources;

/* Reads the environment's options and these, once the default properties are set. False, with the
   reason printed, at the first bad one. */
bool options_parse(const OptionSources *sources);

/* The last that the flag was given at the start, or NULL. */
const FlagSetting *options_setting(const char *flag);
/* The arguments joined by spaces, for the caller to free. */
char *options_argument_line(void);

/* A path or command with the process id for each %p, for the caller to free. */
char *options_expand_pid(const char *text);

/* The last value given for a system property, or NULL. */
const char *options_property(const char *key);
