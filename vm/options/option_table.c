#include "vm/options/option_table.h"

#include <fnmatch.h>
#include <limits.h>
#include <string.h>

#include "protocol/support/size.h"
#include "vm/options/compiler_settings.h"
#include "vm/options/log.h"
#include "vm/options/main_stack.h"
#include "vm/options/properties.h"
#include "vm/options/run_mode.h"

Options options = {
    .stack_size = MIB,
    .initial_heap_percentage = 1.5625,
    .maximum_heap_percentage = 25,
    .new_ratio = 2,
    .survivor_ratio = 8,
    .tenuring_threshold = 15,
    .container_support = true,
    .verify_classes = true,
    .continuations = true,
    .detailed_null_messages = true,
    .maximum_trace_depth = 1024,
    .dynamic_agents = true,
    .perf_data = true,
    .core_dump = true,
    .dump_on = "overflow",
    .dump_limit = 4,
    .record_limit = 8 * GIB,
    .record_as_last = true,
};

RunMode run_mode;

static const char *define_property(const char *value) {
    if (fnmatch("java.@(ext|endorsed).dirs=!(|\"\")", value, FNM_EXTMATCH) == 0) {
        return "Java no longer has such folders; use the class path or --upgrade-module-path";
    }
    size_t length = strcspn(value, "=");
    property_set_by_user(strndup(value, length), value + length + (value[length] == '='));
    if (starts_with(value, "com.sun.management") && !options.management_agent) {
        options.management_agent = true;
        property_add_numbered("jdk.module.addmods", "jdk.management.agent");
    }
    return NULL;
}

static const char *set_stack_bytes(size_t size) {
    if (size > GIB) {
        return "the most is 1g";
    }
    if (size && size < 128 * KIB) {
        return "the least is 128k";
    }
    options.stack_size = size ? size : MIB;
    return NULL;
}

static const char *set_stack_size(const char *value) {
    size_t size;
    return size_parse(value, &size) ? set_stack_bytes(size) : "";
}

static const char *set_stack_kibibytes(const char *value) {
    size_t size;
    return size_parse(value, &size) ? set_stack_bytes(SMALLER(size, GIB) * KIB) : "";
}

/* HotSpot's 16 means "never". Ages end at 15, so that is the nearest. */
static const char *set_tenuring_threshold(const char *value) {
    size_t age;
    if (!size_parse(value, &age) || age > 16) {
        return "expected 0 to 16";
    }
    options.tenuring_threshold = SMALLER((unsigned)age, 15);
    return NULL;
}

/* Any count that is not positive asks the system. */
static const char *set_processors(const char *value) {
    bool negative = *value == '-';
    size_t count;
    if (!size_parse(value + negative, &count) || count > INT_MAX) {
        return "";
    }
    options.processors = negative ? 0 : (unsigned)count;
    return NULL;
}

static const char *decline_flight_recorder(const char *name, const char *value) {
    if (*value && *value != '=' && *value != ':') {
        return "";
    }
    print_notice(stderr,
                 "Vitro has no Flight Recorder: it ignores %s, and runs without recording\n", name);
    return NULL;
}

static const char *start_flight_recording(const char *value) {
    return decline_flight_recorder("-XX:StartFlightRecording", value);
}

static const char *configure_flight_recorder(const char *value) {
    return decline_flight_recorder("-XX:FlightRecorderOptions", value);
}

static const char *enable_flight_recorder(const char *value) {
    return decline_flight_recorder("-XX:+FlightRecorder", value);
}

static const char *interpret_only(const char *value) {
    options.interpret_only = true;
    options.compile_everything = false;
    return *value ? "" : NULL;
}

static const char *compile_everything(const char *value) {
    options.interpret_only = false;
    options.compile_everything = true;
    return *value ? "" : NULL;
}

static const char *mix_tiers(const char *value) {
    options.interpret_only = options.compile_everything = false;
    return *value ? "" : NULL;
}

static const char *append_boot_path(const char *value) {
    properties_append_boot_path(value);
    return NULL;
}

static const char *patch_module(const char *value) {
    if (!strchr(value, '=')) {
        return "expected MODULE=PATH";
    }
    VECTOR_PUSH(&options.patches, value);
    property_add_numbered("jdk.module.patch", value);
    return NULL;
}

static const char *set_assertions(const char *value, bool enabled) {
    if (!*value) {
        options.assertions = enabled;
        return NULL;
    }
    if (*value != ':') {
        return "";
    }
    const char *name = value + 1;
    size_t length = strlen(name);
    bool package = length >= 3 && same_text(name + length - 3, "...");
    AssertionRule rule = {strndup(name, package ? length - 3 : length), package, enabled};
    VECTOR_PUSH(&options.assertion_rules, rule);
    return NULL;
}

static const char *enable_assertions(const char *value) {
    return set_assertions(value, true);
}

static const char *disable_assertions(const char *value) {
    return set_assertions(value, false);
}

static const char *add_java_agent(const char *value) {
    VECTOR_PUSH(&options.java_agents, value);
    property_add_numbered("jdk.module.addmods", "java.instrument");
    return NULL;
}

static const char *serve_debugger(const char *value) {
    if (options.jdwp) {
        return "JDWP is already set up by an earlier option";
    }
    options.jdwp = value;
    return NULL;
}

static const char *refuse_native_agent(UNUSED const char *value) {
    return "Vitro runs no native agents; it supports -javaagent and -agentlib:jdwp";
}

static const char *set_verification(const char *value) {
    options.verify_classes = !same_text(value, ":none");
    options.verify_boot_classes = !*value || same_text(value, ":all");
    return fnmatch("?(:@(none|remote|all))", value, FNM_EXTMATCH) ? "expected none, remote or all"
                                                                  : NULL;
}

static const char *set_finalization(const char *value) {
    options.finalization_disabled = same_text(value, "disabled");
    return options.finalization_disabled || same_text(value, "enabled")
               ? NULL
               : "expected enabled or disabled";
}

static const char *set_unsafe_access(const char *value) {
    property_set("sun.misc.unsafe.memory.access", value);
    return fnmatch("@(allow|warn|debug|deny)", value, FNM_EXTMATCH)
               ? "expected allow, warn, debug or deny"
               : NULL;
}

static const char *set_heap_fraction(const char *value) {
    size_t divisor;
    if (!size_parse(value, &divisor) || !divisor) {
        return "";
    }
    options.maximum_heap_percentage = 100.0 / (double)divisor;
    return NULL;
}

static const char *add_error_commands(const char *value) {
    user_commands_add(&options.on_error, value);
    return NULL;
}

static const char *add_out_of_memory_commands(const char *value) {
    user_commands_add(&options.on_out_of_memory, value);
    return NULL;
}

static const char *set_error_file(const char *value) {
    options.error_file = options_expand_pid(value);
    return NULL;
}

#define ACTION(name, function) \
    { name, OPTION_ACTION, .action = function }
#define ON(name, member) \
    { name, OPTION_ON, .target = &options.member }
#define OFF(name, member) \
    { name, OPTION_OFF, .target = &options.member }
#define SWITCH(name, member) \
    { name, OPTION_SWITCH, .target = &options.member }
#define COMPILER_SWITCH(name, member) \
    { name, OPTION_SWITCH, .target = &jit_settings.member }
#define TEXT(name, member) \
    { name, OPTION_TEXT, .target = &options.member }
#define PERCENT(name, member) \
    { name, OPTION_PERCENT, .target = &options.member }
#define NUMBER(name, member, from, to) \
    { name, OPTION_NUMBER, .target = &options.member, .least = from, .most = to }
#define SIZE(name, member, from, what) \
    { name, OPTION_SIZE, &options.member, from, SIZE_MAX, .subject = what }
#define SHORT_SIZE(name, member, from, what, long_name) \
    { name, OPTION_SIZE, &options.member, from, SIZE_MAX, .subject = what, .flag = long_name }
#define STACK_SIZE(name)                                                               \
    {                                                                                  \
        name, OPTION_ACTION, .action = set_stack_size, .subject = "thread stack size", \
                             .flag = "ThreadStackSize"                                 \
    }
#define PROPERTY(name, key) \
    { name, OPTION_PROPERTY, .target = key }
#define NUMBERED(name, key) \
    { name, OPTION_NUMBERED, .target = key }

const Option option_table[] = {
    ACTION("-D", define_property),

    /* Modules and classes. */
    PROPERTY("--module-path=", "jdk.module.path"),
    PROPERTY("--upgrade-module-path=", "jdk.module.upgrade.path"),
    PROPERTY("--limit-modules=", "jdk.module.limitmods"),
    NUMBERED("--add-modules=", "jdk.module.addmods"),
    NUMBERED("--add-opens=", "jdk.module.addopens"),
    NUMBERED("--add-exports=", "jdk.module.addexports"),
    NUMBERED("--add-reads=", "jdk.module.addreads"),
    NUMBERED("--enable-native-access=", "jdk.module.enable.native.access"),
    {"--illegal-native-access=", OPTION_PROPERTY, "jdk.module.illegal.native.access",
     .first_release = 25},
    {"--sun-misc-unsafe-memory-access=", OPTION_ACTION, .action = set_unsafe_access,
     .first_release = 25},
    ACTION("--patch-module=", patch_module),
    ACTION("-Xbootclasspath/a:", append_boot_path),
    ON("--enable-preview", enable_preview),
    ACTION("-Xverify", set_verification),
    SWITCH("BytecodeVerificationLocal", verify_boot_classes),
    SWITCH("BytecodeVerificationRemote", verify_classes),

    /* Memory. */
    STACK_SIZE("-Xss"),
    STACK_SIZE(JAVA_STACK_OPTION),
    ACTION("-XX:ThreadStackSize=", set_stack_kibibytes),
    SHORT_SIZE("-Xms", initial_heap, 0, "initial heap size", "InitialHeapSize"),
    SHORT_SIZE("-Xmx", maximum_heap, 2 * MIB, "maximum heap size", "MaxHeapSize"),
    SHORT_SIZE("-Xmn", young_size, 1, "initial young generation size", "MaxNewSize"),
    SIZE("-XX:InitialHeapSize=", initial_heap, 0, NULL),
    SIZE("-XX:MaxHeapSize=", maximum_heap, 2 * MIB, NULL),
    SIZE("-XX:MaxNewSize=", young_size, 1, NULL),
    SIZE("-XX:MaxMetaspaceSize=", maximum_metaspace, 1, NULL),
    SIZE("-XX:MaxRAM=", maximum_memory, 1, NULL),
    SIZE("-XX:MaxDirectMemorySize=", maximum_direct_memory, 0, NULL),
    PERCENT("-XX:InitialRAMPercentage=", initial_heap_percentage),
    PERCENT("-XX:MaxRAMPercentage=", maximum_heap_percentage),
    ACTION("-XX:MaxRAMFraction=", set_heap_fraction),
    NUMBER("-XX:NewRatio=", new_ratio, 1, INT_MAX),
    NUMBER("-XX:SurvivorRatio=", survivor_ratio, 1, INT_MAX),
    ACTION("-XX:MaxTenuringThreshold=", set_tenuring_threshold),
    NUMBER("-XX:ParallelGCThreads=", collector_threads, 0, INT_MAX),
    {"--finalization=", OPTION_ACTION, .action = set_finalization, .first_release = 21},
    SWITCH("DisableExplicitGC", explicit_gc_disabled),
    SWITCH("UseContainerSupport", container_support),

    /* Execution. */
    {"VMContinuations", OPTION_SWITCH, .target = &options.continuations, .first_release = 21},
    ACTION("-Xint", interpret_only),
    ACTION("-Xcomp", compile_everything),
    ACTION("-Xmixed", mix_tiers),
    {"-Xbatch", OPTION_ON, .target = &jit_settings.wait_for_compiler},
    COMPILER_SWITCH("UseCompiler", use_compiler),
    COMPILER_SWITCH("DeoptimizeALot", deoptimize_often),
    {"-XX:DeoptimizeGap=", OPTION_NUMBER, .target = &jit_settings.longest_gap, .most = INT_MAX},
    {"-XX:CodeSpaceSize=", OPTION_SIZE, &jit_settings.code_space_size, 16 * KIB, GIB},
    COMPILER_SWITCH("VerifyGraphs", check_graphs),
    COMPILER_SWITCH("PrintCompilation", log_compilation),
    COMPILER_SWITCH("PrintIntrinsics", log_intrinsics),
    COMPILER_SWITCH("WritePerfMap", perf_map),
    {"-XX:PrintGraphs=", OPTION_TEXT, .target = &jit_settings.print_graphs},
    ACTION("-XX:DisablePasses=", jit_disable_passes),
    ACTION("-XX:ActiveProcessorCount=", set_processors),
    NUMBER("-XX:MaxJavaStackTraceDepth=", maximum_trace_depth, 0, INT_MAX),
    PROPERTY("-XX:AutoBoxCacheMax=", "java.lang.Integer.IntegerCache.high"),
    SWITCH("ShowCodeDetailsInExceptionMessages", detailed_null_messages),
    ON("-Xrs", reduced_signals),
    SWITCH("ReduceSignalUsage", reduced_signals),

    /* Assertions. */
    ON("-esa", system_assertions),
    ON("-enablesystemassertions", system_assertions),
    OFF("-dsa", system_assertions),
    OFF("-disablesystemassertions", system_assertions),
    ACTION("-ea", enable_assertions),
    ACTION("-enableassertions", enable_assertions),
    ACTION("-da", disable_assertions),
    ACTION("-disableassertions", disable_assertions),

    /* Logs. */
    {"-verbose", OPTION_ON, .target = &class_log.enabled},
    {"-verbose:class", OPTION_ON, .target = &class_log.enabled},
    {"-verbose:gc", OPTION_ON, .target = &gc_log.enabled},
    {"PrintGC", OPTION_SWITCH, .target = &gc_log.enabled},
    {"PrintGCDetails", OPTION_SWITCH, .target = &gc_log.enabled},
    ACTION("-Xlog:", log_configure),
    ACTION("-Xloggc:", log_collections_to_file),

    /* Running out of memory, and crashing. */
    ACTION("-XX:OnOutOfMemoryError=", add_out_of_memory_commands),
    SWITCH("ExitOnOutOfMemoryError", exit_on_out_of_memory),
    SWITCH("CrashOnOutOfMemoryError", crash_on_out_of_memory),
    ACTION("-XX:OnError=", add_error_commands),
    ACTION("-XX:ErrorFile=", set_error_file),
    SWITCH("CreateCoredumpOnCrash", core_dump),

    /* Agents, debuggers and dumps. */
    ACTION("-javaagent:", add_java_agent),
    ACTION("-agentlib:instrument=", add_java_agent),
    ACTION("-agentlib:jdwp=", serve_debugger),
    ACTION("-Xrunjdwp:", serve_debugger),
    ACTION("-agentlib:", refuse_native_agent),
    ACTION("-agentpath:", refuse_native_agent),
    ACTION("-Xrun", refuse_native_agent),
    TEXT("-XX:DumpPath=", dump_path),
    TEXT("-XX:DumpOn=", dump_on),
    NUMBER("-XX:DumpLimit=", dump_limit, 0, INT_MAX),
    SWITCH("DumpFullHeap", dump_full_heap),
    SWITCH("HeapDumpOnOutOfMemoryError", heap_dump_on_out_of_memory),
    TEXT("-XX:HeapDumpPath=", heap_dump_path),

    /* Recording. */
    TEXT("-XX:Record=", record_path),
    SIZE("-XX:RecordLimit=", record_limit, 256 * KIB, NULL),
    SWITCH("RecordAsLast", record_as_last),
    SWITCH("RecordChaos", record_chaos),
    SIZE("-XX:RecordSeed=", record_seed, 0, NULL),
    SWITCH("ExitOnDeadlock", exit_on_deadlock),
    TEXT("-XX:Replay=", replay_path),
    SIZE("-XX:CheckpointMemory=", checkpoint_memory, MIB, NULL),
    SIZE("-XX:ReplayDoor=", replay_door, 3, NULL),

    /* The JDK's tools. */
    SWITCH("DisableAttachMechanism", attach_disabled),
    SWITCH("StartAttachListener", attach_listener_at_start),
    SWITCH("EnableDynamicAgentLoading", dynamic_agents),
    SWITCH("UsePerfData", perf_data),
    SWITCH("PerfDisableSharedMem", perf_data_is_private),
    SWITCH("PrintFlagsFinal", print_all_flags),
    SWITCH("PrintCommandLineFlags", print_chosen_flags),
    ACTION("-XX:StartFlightRecording", start_flight_recording),
    ACTION("-XX:FlightRecorderOptions", configure_flight_recorder),
    ACTION("-XX:+FlightRecorder", enable_flight_recorder),

    /* Stress, for tests of the VM itself. */
    NUMBER("-XX:CollectEvery=", collect_every, 0, INT_MAX),
    SWITCH("VerifyHeap", verify_heap),

    {0},
};
