#include "vm/tools/perf_data.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>

#include "vm/heap/collect.h"
#include "vm/host/mutex.h"
#include "vm/link/unload.h"
#include "vm/options/log.h"
#include "vm/options/options.h"
#include "vm/outside/outside.h"
#include "vm/threads/counters.h"
#include "vm/threads/park.h"
#include "vm/tools/perf_file.h"
#include "vm/tools/perf_memory.h"

enum {
    PERIOD_MILLISECONDS = 50, /* HotSpot's, and so the finest that tools expect */
    PERIODS_PER_CHECK = 100,  /* that the file is still there */
    TICKS_PER_SECOND = 1000 * 1000 * 1000,
    LONGEST_CONSTANT = 8 * KIB,
    CAUSE_LENGTH = 80,
    SAMPLER_STACK_SIZE = 256 * KIB, /* the name service needs most of it */
};

/* A sample visits the same counters in the same order each time. The first one makes them. */
static struct {
    Mutex lock;
    VECTOR(void *) values;
    size_t next;
    void *file; /* its mapping, or NULL */
    bool has_tried_file;
} sampler = {MUTEX(PERF_SAMPLER)};

static void *next_value(const char *prefix, const char *name, PerfUnits units, size_t length) {
    if (sampler.next == sampler.values.count) {
        AUTO_FREE char *whole = format_string("%s%s", prefix, name);
        bool only_grows = units == PERF_EVENTS || units == PERF_TICKS;
        void *value =
            perf_memory_add(whole, units, only_grows ? PERF_MONOTONIC : PERF_VARIABLE, length);
        VECTOR_PUSH(&sampler.values, value);
    }
    return sampler.values.items[sampler.next++];
}

static void put(const char *prefix, const char *name, PerfUnits units, uint64_t number) {
    uint64_t *value = next_value(prefix, name, units, 0);
    if (value) {
        *value = number;
    }
}

static void put_cause(const char *name, const char *cause) {
    char *value = next_value("sun.gc.", name, PERF_STRING, CAUSE_LENGTH);
    if (value) {
        snprintf(value, CAUSE_LENGTH, "%s", cause ? cause : "No GC");
    }
}

static void add_text(const char *prefix, const char *name, const char *text) {
    AUTO_FREE char *whole = format_string("%s%s", prefix, name);
    size_t length = text ? strnlen(text, LONGEST_CONSTANT) : 0;
    char *value = perf_memory_add(whole, PERF_STRING, PERF_CONSTANT, length + 1);
    if (value && length) {
        memcpy(value, text, length);
    }
}

static void add_number(const char *name, PerfUnits units, int64_t number) {
    int64_t *value = perf_memory_add(name, units, PERF_CONSTANT, 0);
    if (value) {
        *value = number;
    }
}

static uint64_t ticks_at(uint64_t time) {
    return time ? time - vm_start_time : 0;
}

static void add_constants(void) {
    static const char *const properties[] = {
        "java.vm.name", "java.vm.vendor",  "java.vm.version",   "java.vm.info",
        "java.home",    "java.class.path", "java.library.path", "java.vm.specification.version"};
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        add_text("java.property.", properties[i], options_property(properties[i]));
    }
    AUTO_FREE char *arguments = options_argument_line();
    add_text("java.rt.", "vmArgs", arguments);
    add_text("java.rt.", "vmFlags", "");
    add_text("sun.rt.", "javaCommand", options_property("sun.java.command"));
    add_text("sun.rt.", "jvmCapabilities", options.attach_disabled ? "00" : "10");
    add_text("sun.gc.", "collector.0.name", "Copy");
    add_text("sun.gc.", "collector.1.name", "MSC");
    add_text("sun.gc.", "generation.0.name", "new");
    add_text("sun.gc.", "generation.1.name", "old");
    add_number("sun.os.hrt.frequency", PERF_HERTZ, TICKS_PER_SECOND);
    int64_t uptime = (int64_t)(ticks_at(monotonic_nanoseconds()) / MILLISECOND);
    add_number("sun.rt.createVmBeginTime", PERF_NUMBER, outside_milliseconds() - uptime);
    add_number("sun.gc.policy.maxTenuringThreshold", PERF_NUMBER, options.tenuring_threshold);
    /* jstat adds these to its columns, and Vitro has no such things. */
    static const char *const absent[] = {"java.cls.sharedLoadedClasses",
                                         "java.cls.sharedUnloadedClasses",
                                         "sun.cls.sharedLoadedBytes",
                                         "sun.cls.sharedUnloadedBytes",
                                         "sun.gc.compressedclassspace.capacity",
                                         "sun.gc.compressedclassspace.used",
                                         "sun.gc.compressedclassspace.minCapacity",
                                         "sun.gc.compressedclassspace.maxCapacity",
                                         "sun.gc.metaspace.minCapacity"};
    for (size_t i = 0; i < COUNT_OF(absent); i++) {
        add_number(absent[i], PERF_NUMBER, 0);
    }
}

static void put_usage(const char *prefix, SpaceUsage usage) {
    put(prefix, "used", PERF_BYTES, usage.used);
    put(prefix, "capacity", PERF_BYTES, usage.capacity);
    put(prefix, "maxCapacity", PERF_BYTES, LARGER(usage.maximum, usage.capacity));
}

static void put_generation(const char *prefix, const SpaceUsage *spaces, size_t count,
                           size_t first) {
    SpaceUsage sum = {0};
    for (size_t i = 0; i < count; i++) {
        sum.used += spaces[i].used;
        sum.capacity += spaces[i].capacity;
        sum.maximum += spaces[i].maximum;
    }
    put_usage(prefix, sum);
    put(prefix, "minCapacity", PERF_BYTES, SMALLER(first, sum.capacity));
}

/* The figures race with the program, as they do on HotSpot. */
static void sample_spaces(void) {
    SpaceUsage usage[SPACE_COUNT];
    thread_list_lock();
    for (Space space = 0; space < SPACE_COUNT; space++) {
        usage[space] = heap_usage(space);
    }
    thread_list_unlock();
    put_usage("sun.gc.generation.0.space.0.", usage[SPACE_EDEN]);
    put_usage("sun.gc.generation.0.space.1.", usage[SPACE_SURVIVOR0]);
    put_usage("sun.gc.generation.0.space.2.", usage[SPACE_SURVIVOR1]);
    put_usage("sun.gc.generation.1.space.0.", usage[SPACE_OLD]);
    put_usage("sun.gc.metaspace.", usage[SPACE_METASPACE]);
    /* The young spaces come first. */
    put_generation("sun.gc.generation.0.", usage, SPACE_OLD,
                   sizing.first.eden + 2 * sizing.first.survivor);
    put_generation("sun.gc.generation.1.", usage + SPACE_OLD, 1, sizing.first.old);
    put("sun.gc.policy.", "tenuringThreshold", PERF_NUMBER, options.tenuring_threshold);
    put("sun.gc.policy.", "desiredSurvivorSize", PERF_BYTES, usage[SPACE_SURVIVOR0].capacity);
}

static void sample_collections(void) {
    static const char *const prefixes[] = {
        [COLLECT_MINOR] = "sun.gc.collector.0.", [COLLECT_FULL] = "sun.gc.collector.1."};
    const char *running = NULL;
    const CollectionRecord *last = collection_records;
    for (Collection kind = COLLECT_MINOR; kind <= COLLECT_FULL; kind++) {
        const CollectionRecord *record = &collection_records[kind];
        put(prefixes[kind], "invocations", PERF_EVENTS, record->count);
        put(prefixes[kind], "time", PERF_TICKS, record->total_nanoseconds);
        put(prefixes[kind], "lastEntryTime", PERF_TICKS, ticks_at(record->start_time));
        put(prefixes[kind], "lastExitTime", PERF_TICKS, ticks_at(record->end_time));
        running = record->start_time > record->end_time ? "In progress" : running;
        last = record->end_time > last->end_time ? record : last;
    }
    put_cause("cause", running);
    put_cause("lastCause", last->cause);
}

static void sample_threads(void) {
    uint64_t live = 0;
    uint64_t daemons = 0;
    thread_list_lock();
    EACH_THREAD (thread) {
        bool is_counted = !thread->service && !thread->virtual;
        live += is_counted;
        daemons += is_counted && thread->daemon;
    }
    thread_list_unlock();
    put("java.threads.", "live", PERF_NUMBER, live);
    put("java.threads.", "daemon", PERF_NUMBER, daemons);
    put("java.threads.", "livePeak", PERF_NUMBER, counters.threads_peak);
    put("java.threads.", "started", PERF_EVENTS, counters.threads_started);
}

static void sample(void) {
    if (!sampler.values.count) {
        add_constants();
    }
    sampler.next = 0;
    put("sun.os.", "hrt.ticks", PERF_TICKS, ticks_at(monotonic_nanoseconds()));
    put("java.cls.", "loadedClasses", PERF_EVENTS, counters.classes_loaded);
    put("java.cls.", "unloadedClasses", PERF_EVENTS, unloaded_class_count);
    put("sun.cls.", "loadedBytes", PERF_BYTES, counters.class_file_bytes);
    put("java.ci.", "totalTime", PERF_TICKS, counters.compile_nanoseconds);
    put("sun.ci.", "totalCompiles", PERF_EVENTS, counters.compilations);
    sample_spaces();
    sample_collections();
    sample_threads();
}

static bool wants_file(void) {
    return options.perf_data && !options.perf_data_is_private;
}

/* Returns whether there is a file. */
static bool refresh(bool checks_file) {
    mutex_lock(&sampler.lock);
    sample();
    if (checks_file && sampler.file && perf_file_is_gone()) {
        munmap(sampler.file, PERF_MEMORY_SIZE);
        sampler.file = perf_file_create();
    } else if (!sampler.has_tried_file && wants_file()) {
        sampler.has_tried_file = true;
        sampler.file = perf_file_create();
    } else if (sampler.file) {
        perf_memory_copy(sampler.file);
    }
    bool has_file = sampler.file;
    mutex_unlock(&sampler.lock);
    return has_file;
}

void perf_data_refresh(void) {
    refresh(false);
}

static void *sample_for_ever(UNUSED void *argument) {
    pthread_setname_np(pthread_self(), "vitro-perfdata");
    unsigned periods = 0;
    do {
        nanosleep(&(struct timespec){.tv_nsec = PERIOD_MILLISECONDS * MILLISECOND}, NULL);
    } while (refresh(++periods % PERIODS_PER_CHECK == 0));
    return NULL;
}

/* If the thread cannot start, the VM runs as with -XX:-UsePerfData. */
void perf_data_start(void) {
    if (!wants_file()) {
        return;
    }
    sigset_t all;
    sigfillset(&all);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SAMPLER_STACK_SIZE);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setsigmask_np(&attributes, &all);
    pthread_create(&(pthread_t){0}, &attributes, sample_for_ever, NULL);
    pthread_attr_destroy(&attributes);
}
