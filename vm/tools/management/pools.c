#include "vm/tools/management/pools.h"

#include "vm/link/module.h"
#include "vm/options/log.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

#define MANAGEMENT "java/lang/management/"

/* The first two are numbered as Collection. */
enum { MANAGER_METASPACE = COLLECT_FULL + 1, MANAGER_COUNT };

static const char *const POOL_NAMES[POOL_COUNT] = {"Metaspace", "Tenured Gen", "Eden Space",
                                                   "Survivor Space"};
static const char *const MANAGER_NAMES[MANAGER_COUNT] = {"Copy", "MarkSweepCompact",
                                                         "Metaspace Manager"};

static _Atomic Handle pool_beans[POOL_COUNT];
static _Atomic Handle manager_beans[MANAGER_COUNT];

static unsigned index_of(_Atomic Handle *beans, unsigned count, jobject bean) {
    unsigned index = 0;
    while (index < count - 1 && handle_get(beans[index]) != jni_object(bean)) {
        index++;
    }
    return index;
}

Pool pool_of(jobject bean) {
    return index_of(pool_beans, POOL_COUNT, bean);
}

Collection collector_of(jobject bean) {
    return index_of(manager_beans, COLLECT_FULL + 1, bean);
}

Handle collector_bean(Collection kind) {
    return manager_beans[kind];
}

const char *collector_name(Collection kind) {
    return MANAGER_NAMES[kind];
}

static bool manages(unsigned manager, Pool pool) {
    return manager == MANAGER_METASPACE ? pool == POOL_METASPACE
                                        : pool_is_collected_by(pool, manager);
}

bool pool_is_collected_by(Pool pool, Collection kind) {
    return pool != POOL_METASPACE && (pool != POOL_OLD || kind == COLLECT_FULL);
}

/* Of two threads that make a bean, both get the first one's. */
static Object *keep_bean(_Atomic Handle *place, Object *bean) {
    Handle none = NULL;
    Handle root = bean ? heap_new_global(bean) : NULL;
    if (!atomic_compare_exchange_strong(place, &none, root)) {
        heap_delete_root(root);
    }
    return handle_get(*place);
}

static Object *find_pool_bean(Thread *thread, unsigned pool) {
    if (pool_beans[pool]) {
        return *pool_beans[pool];
    }
    Handle name = handle_new(thread, string_new(thread, POOL_NAMES[pool]));
    /* -1 means that the pool has no such threshold. */
    int64_t usage_threshold = pool == POOL_OLD || pool == POOL_METASPACE ? 0 : -1;
    int64_t collection_threshold = pool == POOL_METASPACE ? -1 : 0;
    Value bean = call_library(thread, UPCALL_NEW_POOL_BEAN, name, pool != POOL_METASPACE,
                              usage_threshold, collection_threshold);
    return keep_bean(&pool_beans[pool], bean.object);
}

static Object *find_manager_bean(Thread *thread, unsigned manager) {
    if (manager_beans[manager]) {
        return *manager_beans[manager];
    }
    bool extended =
        boot_module_of(symbol_of(upcall_rows[UPCALL_NEW_EXTENDED_COLLECTOR_BEAN].class_name));
    Upcall create_collector =
        extended ? UPCALL_NEW_EXTENDED_COLLECTOR_BEAN : UPCALL_NEW_COLLECTOR_BEAN;
    Handle name = handle_new(thread, string_new(thread, MANAGER_NAMES[manager]));
    Value bean = manager == MANAGER_METASPACE ? call_library(thread, UPCALL_NEW_MANAGER_BEAN, name)
                                              : call_library(thread, create_collector, name, NULL);
    return keep_bean(&manager_beans[manager], bean.object);
}

/* The beans whose numbers are the bits of `chosen`. */
static jobjectArray list_beans(Thread *thread, const char *class_name, unsigned chosen,
                               Object *(*find)(Thread *, unsigned)) {
    Handle beans =
        new_array(thread, boot_class(thread, class_name), (size_t)__builtin_popcount(chosen));
    for (size_t index = 0; chosen && !thread->exception; chosen &= chosen - 1) {
        put_element(thread, beans, index++, find(thread, (unsigned)__builtin_ctz(chosen)));
    }
    return script_keep(thread, (jobjectArray)beans);
}

jobjectArray management_pools(JNIEnv *env, jobject manager) {
    ENTER_VM(env);
    SCRIPT(thread, list_pools, manager);
    unsigned chosen = 0;
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        unsigned index = manager ? index_of(manager_beans, MANAGER_COUNT, manager) : 0;
        chosen |= (unsigned)(!manager || manages(index, pool)) << pool;
    }
    return list_beans(thread, MANAGEMENT "MemoryPoolMXBean", chosen, find_pool_bean);
}

jobjectArray management_managers(JNIEnv *env, jobject pool) {
    ENTER_VM(env);
    SCRIPT(thread, list_managers, pool);
    unsigned chosen = 0;
    for (unsigned manager = 0; manager < MANAGER_COUNT; manager++) {
        chosen |= (unsigned)(!pool || manages(manager, pool_of(pool))) << manager;
    }
    return list_beans(thread, MANAGEMENT "MemoryManagerMXBean", chosen, find_manager_bean);
}

PERFORM(list_pools) {
    return RESULT_OF(management_pools(env, ARGUMENT(0)));
}

PERFORM(list_managers) {
    return RESULT_OF(management_managers(env, ARGUMENT(0)));
}

/* ---- Usage ---- */

SpaceUsage pool_select(Pool pool, const SpaceUsage spaces[SPACE_COUNT]) {
    if (pool == POOL_SURVIVOR) {
        return spaces[spaces[SPACE_SURVIVOR0].used > spaces[SPACE_SURVIVOR1].used
                          ? SPACE_SURVIVOR0
                          : SPACE_SURVIVOR1];
    }
    return spaces[pool == POOL_EDEN ? SPACE_EDEN : pool == POOL_OLD ? SPACE_OLD : SPACE_METASPACE];
}

SpaceUsage pool_measure(Pool pool) {
    SpaceUsage spaces[SPACE_COUNT];
    collection_measure(spaces);
    return pool_select(pool, spaces);
}

static jobject usage_of(Thread *thread, int64_t initial, int64_t used, int64_t committed,
                        int64_t maximum) {
    SCRIPT(thread, new_usage, initial, used, committed, maximum);
    Object *usage = call_new(thread, boot_class(thread, MANAGEMENT "MemoryUsage"), "(JJJJ)V",
                             initial, used, committed, maximum);
    return script_keep(thread, jni_local(thread, usage));
}

PERFORM(new_usage) {
    return RESULT_OF(usage_of(jni_env_thread(env), arguments[0].j, arguments[1].j, arguments[2].j,
                              arguments[3].j));
}

/* The constructor refuses figures that are out of order. Metadata can be: the limit is checked only
   when a class is defined. So can a peak, which any thread may be raising. */
static jobject usage_new(Thread *thread, size_t initial, SpaceUsage usage) {
    size_t committed = LARGER(usage.capacity, usage.used);
    return usage_of(thread, (int64_t)initial, (int64_t)usage.used, (int64_t)committed,
                    usage.maximum ? (int64_t)LARGER(usage.maximum, committed) : -1);
}

jobject pool_usage_new(Thread *thread, Pool pool, SpaceUsage usage) {
    const size_t initial[POOL_COUNT] = {[POOL_OLD] = sizing.first.old,
                                        [POOL_EDEN] = sizing.first.eden,
                                        [POOL_SURVIVOR] = sizing.first.survivor};
    return usage_new(thread, initial[pool], usage);
}

jobject management_pool_usage(JNIEnv *env, jobject pool) {
    ENTER_VM(env);
    return pool_usage_new(thread, pool_of(pool), pool_measure(pool_of(pool)));
}

jobject management_pool_peak(JNIEnv *env, jobject pool) {
    ENTER_VM(env);
    pool_measure(pool_of(pool));
    SpaceUsage peak = pool_select(pool_of(pool), collection_peaks);
    return pool_usage_new(thread, pool_of(pool), peak);
}

void pool_reset_peak(jobject pool) {
    static const Pool POOLS[SPACE_COUNT] = {POOL_EDEN, POOL_SURVIVOR, POOL_SURVIVOR, POOL_OLD,
                                            POOL_METASPACE};
    for (Space space = 0; space < SPACE_COUNT; space++) {
        if (POOLS[space] == pool_of(pool)) {
            collection_peaks[space] = heap_usage(space);
        }
    }
}

jobject management_pool_after_collection(JNIEnv *env, jobject pool) {
    ENTER_VM(env);
    Pool which = pool_of(pool);
    if (which == POOL_METASPACE) {
        return NULL;
    }
    const CollectionRecord *minor = &collection_records[COLLECT_MINOR];
    const CollectionRecord *full = &collection_records[COLLECT_FULL];
    bool by_minor = pool_is_collected_by(which, COLLECT_MINOR) && minor->end_time > full->end_time;
    SpaceUsage usage = pool_select(which, (by_minor ? minor : full)->after);
    if (!by_minor && !full->count) {
        usage.maximum = pool_measure(which).maximum;
    }
    return pool_usage_new(thread, which, usage);
}

jobject management_memory_usage(JNIEnv *env, jboolean of_heap) {
    ENTER_VM(env);
    SpaceUsage whole = {heap_used_bytes(), heap_total_bytes(), heap_maximum_bytes()};
    return of_heap ? usage_new(thread, sizing.initial, whole)
                   : usage_new(thread, 0, heap_usage(SPACE_METASPACE));
}

/* ---- Collectors ---- */

static jlong milliseconds(uint64_t nanoseconds) {
    return (jlong)(nanoseconds / MILLISECOND);
}

jlong collector_count(jobject collector) {
    return (jlong)collection_records[collector_of(collector)].count;
}

jlong collector_milliseconds(jobject collector) {
    return milliseconds(collection_records[collector_of(collector)].total_nanoseconds);
}

static void fill_usages(Thread *thread, jobjectArray usages, const SpaceUsage spaces[SPACE_COUNT]) {
    for (Pool pool = 0; pool < POOL_COUNT && !thread->exception; pool++) {
        jobject usage = pool_usage_new(thread, pool, pool_select(pool, spaces));
        SCRIPT(thread, set_element, usages, (int64_t)pool, usage);
        put_element(thread, (Handle)usages, pool, jni_object(usage));
    }
}

/* The library insists on at least one. */
jint management_collector_attributes(UNUSED JNIEnv *env, UNUSED jobject collector, GcAttribute *out,
                                     UNUSED jint room) {
    *out = (GcAttribute){"GcThreadCount", 'I', "Number of GC threads"};
    return 1;
}

void management_last_collection(JNIEnv *env, jobject collector, GcStatistics *out) {
    ENTER_VM(env);
    CollectionRecord record = collection_records[collector_of(collector)];
    if (thread->announced_collection) { /* which need no longer be the latest */
        record = *thread->announced_collection;
    }
    out->index = (jlong)record.count;
    out->attribute_count = 1;
    out->attributes[0].i = 1;
    if (record.count) {
        out->start_time = milliseconds(record.start_time - vm_start_time);
        out->end_time = milliseconds(record.end_time - vm_start_time);
        fill_usages(thread, out->before, record.before);
        fill_usages(thread, out->after, record.after);
    }
}
