#include "vm/tools/flags.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>

#include "vm/heap/sizing.h"
#include "vm/heap/workers.h"
#include "vm/host/machine.h"
#include "vm/options/log.h"
#include "vm/options/option_table.h"

/* The VM reads these options afresh at each use. */
static struct Writable {
    const char *name;
    _Atomic OptionOrigin origin; /* of the latest change since the start */
} writables[] = {
    {"HeapDumpOnOutOfMemoryError"},
    {"HeapDumpPath"},
    {"ShowCodeDetailsInExceptionMessages"},
};

static struct Writable *find_writable(const char *name) {
    for (size_t i = 0; i < COUNT_OF(writables); i++) {
        if (same_text(writables[i].name, name)) {
            return &writables[i];
        }
    }
    return NULL;
}

/* Vitro's heap is most like the serial collector's. But a server that asks for another checks that
   it has not got that one, and Elasticsearch would refuse to start. */
static bool asks_for_another_collector(void) {
    VECTOR_EACH (argument, &options.arguments) {
        if (fnmatch("-XX:[+]Use@(G1|Parallel|Z|Shenandoah)GC", *argument, FNM_EXTMATCH) == 0) {
            return true;
        }
    }
    return false;
}

/* Flags whose value is not simply what an option has stored, and fixed ones. */
static void add_derived(Arena *arena, Flags *flags) {
    const char *box_limit = options_property("java.lang.Integer.IntegerCache.high");
    const double heap_share = options.maximum_heap_percentage;
#define FLAG(name, type, value, ...) \
    { #name, FLAG_##type, {(int64_t)(value) }, __VA_ARGS__ }
    const Flag derived[] = {
        FLAG(InitialHeapSize, SIZE, sizing.initial, ORIGIN_ERGONOMIC),
        FLAG(MaxHeapSize, SIZE, sizing.maximum, ORIGIN_ERGONOMIC),
        FLAG(MaxNewSize, SIZE, sizing.largest_young, ORIGIN_ERGONOMIC),
        FLAG(MinHeapSize, SIZE, sizing.initial, ORIGIN_ERGONOMIC),
        FLAG(MaxMetaspaceSize, SIZE,
             options.maximum_metaspace ? options.maximum_metaspace : SIZE_MAX),
        FLAG(MaxRAM, SIZE, options.maximum_memory ? options.maximum_memory : machine_memory()),
        FLAG(MaxRAMFraction, INTEGER, heap_share > 0 ? 100 / heap_share + 0.5 : 0),
        FLAG(MaxTenuringThreshold, INTEGER, options.tenuring_threshold),
        FLAG(ThreadStackSize, INTEGER, options.stack_size / KIB),
        FLAG(ParallelGCThreads, INTEGER, workers_count()),
        FLAG(ActiveProcessorCount, INTEGER, options.processors ? (int)options.processors : -1),
        FLAG(AutoBoxCacheMax, INTEGER, box_limit ? atoi(box_limit) : 128),

        FLAG(ObjectAlignmentInBytes, INTEGER, OBJECT_ALIGNMENT),
        FLAG(CompactStrings, BOOLEAN, true),
        FLAG(LockingMode, INTEGER, 2), /* HotSpot 25's default, in which monitors do not pin */
        FLAG(UseCompressedOops, BOOLEAN, true, ORIGIN_ERGONOMIC),
        FLAG(UseCompressedClassPointers, BOOLEAN, true, ORIGIN_ERGONOMIC),
        FLAG(UseSerialGC, BOOLEAN, !asks_for_another_collector(), ORIGIN_ERGONOMIC),
        FLAG(UseParallelGC, BOOLEAN, false),
        FLAG(UseG1GC, BOOLEAN, false),
        FLAG(UseZGC, BOOLEAN, false),
        FLAG(UseShenandoahGC, BOOLEAN, false),
        /* Elasticsearch's launcher reads these whatever the collector. They are HotSpot's. */
        FLAG(G1HeapRegionSize, SIZE, 0),
        FLAG(G1ReservePercent, INTEGER, 10),
        FLAG(InitiatingHeapOccupancyPercent, INTEGER, 45),
    };
#undef FLAG
    for (size_t i = 0; i < COUNT_OF(derived); i++) {
        VECTOR_PUSH_IN(arena, flags, derived[i]);
    }
}

static Flag read_option(const Option *option, const char *name) {
    const void *target = option->target;
    switch (option->kind) {
    case OPTION_SWITCH:
        return (Flag){name, FLAG_BOOLEAN, .number = *(const bool *)target};
    case OPTION_NUMBER:
        return (Flag){name, FLAG_INTEGER, .number = *(const unsigned *)target};
    case OPTION_SIZE:
        return (Flag){name, FLAG_SIZE, .number = (int64_t) * (const size_t *)target};
    case OPTION_PERCENT:
        return (Flag){name, FLAG_REAL, .real = *(const double *)target};
    case OPTION_TEXT: {
        const char *text = *(const char *const *)target;
        return (Flag){name, FLAG_TEXT, .text = text ? text : ""};
    }
    default: {
        const FlagSetting *setting = options_setting(name);
        return (Flag){name, FLAG_TEXT, .text = setting ? setting->value : ""};
    }
    }
}

static void find_origin(Flag *flag) {
    const struct Writable *writable = find_writable(flag->name);
    const FlagSetting *setting = options_setting(flag->name);
    flag->writable = writable;
    if (writable && writable->origin != ORIGIN_DEFAULT) {
        flag->origin = writable->origin;
    } else if (setting) {
        flag->origin = setting->origin;
    }
}

static int compare_names(const void *one, const void *other) {
    return strcmp(((const Flag *)one)->name, ((const Flag *)other)->name);
}

Flags flags_list(Arena *arena) {
    Flags flags = {0};
    add_derived(arena, &flags);
    for (const Option *option = option_table; option->name; option++) {
        AUTO_FREE char *name = option_flag_name(option);
        if (name && !flags_find(flags, name)) {
            VECTOR_PUSH_IN(arena, &flags, read_option(option, arena_format(arena, "%s", name)));
        }
    }
    VECTOR_EACH (flag, &flags) {
        find_origin(flag);
    }
    qsort(flags.items, flags.count, sizeof(Flag), compare_names);
    return flags;
}

const Flag *flags_find(Flags flags, const char *name) {
    VECTOR_EACH (flag, &flags) {
        if (same_text(flag->name, name)) {
            return flag;
        }
    }
    return NULL;
}

static const Option *find_option(const char *flag) {
    for (const Option *option = option_table; option->name; option++) {
        AUTO_FREE char *name = option_flag_name(option);
        if (name && same_text(name, flag)) {
            return option;
        }
    }
    return NULL;
}

const char *flags_set(const char *name, const char *value, OptionOrigin origin) {
    struct Writable *writable = find_writable(name);
    if (!writable) {
        AUTO_RELEASE Arena arena = {0};
        return flags_find(flags_list(&arena), name) ? "only 'writeable' flags can be set"
                                                    : "there is no such flag";
    }
    const Option *option = find_option(name);
    if (option->kind != OPTION_SWITCH) {
        option_apply(option, strdup(value)); /* never freed: a reader may hold the old one */
    } else if (same_text(value, "true") || same_text(value, "1")) {
        option_apply(option, "+");
    } else if (same_text(value, "false") || same_text(value, "0")) {
        option_apply(option, "-");
    } else {
        return "flag value must be a boolean (1/0 or true/false)";
    }
    writable->origin = origin;
    return NULL;
}

/* For the caller to free. */
static char *value_text(const Flag *flag) {
    switch (flag->type) {
    case FLAG_BOOLEAN:
        return strdup(flag->number ? "true" : "false");
    case FLAG_INTEGER:
        return format_string("%" PRId64, flag->number);
    case FLAG_SIZE:
        return format_string("%zu", (size_t)flag->number);
    case FLAG_REAL:
        return format_string("%f", flag->real);
    default:
        return strdup(flag->text);
    }
}

void flag_append_option(Buffer *out, const Flag *flag) {
    if (flag->type == FLAG_BOOLEAN) {
        buffer_format(out, "-XX:%c%s", flag->number ? '+' : '-', flag->name);
    } else {
        AUTO_FREE char *value = value_text(flag);
        buffer_format(out, "-XX:%s=%s", flag->name, value);
    }
}

void flags_append_chosen(Buffer *out) {
    AUTO_RELEASE Arena arena = {0};
    Flags flags = flags_list(&arena);
    VECTOR_EACH (flag, &flags) {
        if (flag->origin != ORIGIN_DEFAULT) {
            flag_append_option(out, flag);
            buffer_append_byte(out, ' ');
        }
    }
    buffer_append_byte(out, '\n');
}

void flags_append_table(Buffer *out) {
    static const char *const types[] = {[FLAG_BOOLEAN] = "bool",
                                        [FLAG_INTEGER] = "intx",
                                        [FLAG_SIZE] = "size_t",
                                        [FLAG_REAL] = "double",
                                        [FLAG_TEXT] = "ccstr"};
    static const char *const origins[] = {[ORIGIN_DEFAULT] = "default",
                                          [ORIGIN_ERGONOMIC] = "ergonomic",
                                          [ORIGIN_IMAGE] = "jimage",
                                          [ORIGIN_FILE] = "config file",
                                          [ORIGIN_ENVIRONMENT] = "environment",
                                          [ORIGIN_COMMAND_LINE] = "command line",
                                          [ORIGIN_MANAGEMENT] = "management",
                                          [ORIGIN_ATTACH] = "attach"};
    AUTO_RELEASE Arena arena = {0};
    Flags flags = flags_list(&arena);
    buffer_append_text(out, "[Global flags]\n");
    VECTOR_EACH (flag, &flags) {
        AUTO_FREE char *value = value_text(flag);
        buffer_format(out, "%9s %-40s = %-30s %20s {%s}\n", types[flag->type], flag->name, value,
                      flag->writable ? "{manageable}" : "{product}", origins[flag->origin]);
    }
}

void flags_print_at_start(void) {
    AUTO_BUFFER Buffer text = {0};
    if (options.print_chosen_flags) {
        flags_append_chosen(&text);
    }
    if (options.print_all_flags) {
        flags_append_table(&text);
    }
    if (text.length) {
        print_notice(stdout, "%s", buffer_text(&text));
    }
}
