/* Tells listeners of collections, and of pools that pass their thresholds. Pools are checked after
   each collection. A thread of its own, started when first needed, runs the listeners. */
#include "vm/host/mutex.h"
#include "vm/jdk/thread_object.h"
#include "vm/outside/outside.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/tools/management/pools.h"

#define GC_INFO "Lcom/sun/management/GcInfo;"

/* Each kind has a high and a low number, which the library always sets alike. */
enum { FIRST_THRESHOLD_KIND = 901 };
enum { AT_ANY_TIME, AFTER_COLLECTION, ALARM_KINDS };

typedef struct Alarm {
    Handle sensor;           /* a global root */
    _Atomic jlong threshold; /* 0 is off */
    bool is_on;
} Alarm;

typedef struct Notice {
    Collection kind;
    CollectionRecord record; /* with a count of 0, it only asks for a look at the pools */
} Notice;

static Alarm alarms[POOL_COUNT][ALARM_KINDS];
static _Atomic bool announces[COLLECT_FULL + 1];

static VECTOR(Notice) notices;
static size_t next_notice;
static Mutex notices_lock = MUTEX(NOTIFICATIONS);
static pthread_cond_t notices_changed = PTHREAD_COND_INITIALIZER;

static void post(Collection kind, const CollectionRecord *record) {
    mutex_lock(&notices_lock);
    VECTOR_PUSH(&notices, (Notice){kind, *record});
    mutex_unlock(&notices_lock);
    pthread_cond_signal(&notices_changed);
}

static Notice await_notice(Thread *thread) {
    thread_leave(thread, THREAD_BLOCKED);
    mutex_lock(&notices_lock);
    while (!notices.count) {
        mutex_wait(&notices_lock, &notices_changed);
    }
    Notice notice = notices.items[next_notice++];
    if (next_notice == notices.count) {
        next_notice = notices.count = 0;
    }
    mutex_unlock(&notices_lock);
    thread_enter(thread);
    return notice;
}

/* The alarm for usage rings once for each crossing, and the other after each collection. */
static void check(Thread *thread, Pool pool, unsigned kind, SpaceUsage usage) {
    Alarm *alarm = &alarms[pool][kind];
    bool over = alarm->threshold && usage.used >= (size_t)alarm->threshold;
    if (alarm->sensor && over && (!alarm->is_on || kind == AFTER_COLLECTION)) {
        Handle bean = handle_new(thread, pool_usage_new(thread, pool, usage));
        call_library(thread, UPCALL_TRIGGER_SENSOR, alarm->sensor, 1, bean);
    } else if (alarm->sensor && alarm->is_on && !over) {
        call_library(thread, UPCALL_CLEAR_SENSOR, alarm->sensor, 0);
    }
    alarm->is_on = over;
    exception_take(thread);
}

static Handle text(Thread *thread, const char *characters) {
    return thread->exception ? NULL : handle_new(thread, string_new(thread, characters));
}

static void announce(Thread *thread, const Notice *notice) {
    Handle bean = collector_bean(notice->kind);
    thread->announced_collection = &notice->record;
    Handle info =
        handle_new(thread, call_virtual(thread, bean, "getLastGcInfo", "()" GC_INFO).object);
    thread->announced_collection = NULL;
    const char *action = notice->kind == COLLECT_FULL ? "end of major GC" : "end of minor GC";
    call_library(thread, UPCALL_ANNOUNCE_COLLECTION, bean, outside_milliseconds(),
                 text(thread, collector_name(notice->kind)), text(thread, action),
                 text(thread, notice->record.cause), info);
    exception_take(thread);
}

static void deliver_notices(Thread *thread) {
    for (;;) {
        HANDLE_SCOPE(thread);
        Notice notice = await_notice(thread);
        bool collected = notice.record.count;
        for (Pool pool = 0; pool < POOL_COUNT; pool++) {
            SpaceUsage usage =
                collected ? pool_select(pool, notice.record.after) : pool_measure(pool);
            check(thread, pool, AT_ANY_TIME, usage);
            if (collected && pool_is_collected_by(pool, notice.kind)) {
                check(thread, pool, AFTER_COLLECTION, usage);
            }
        }
        if (collected && announces[notice.kind]) {
            announce(thread, &notice);
        }
    }
}

static void start_listening(Thread *thread) {
    CollectionListener *none = NULL;
    if (atomic_compare_exchange_strong(&collection_listener, &none, post) &&
        !thread_start_system(thread, "Notification Thread", deliver_notices)) {
        collection_listener = NULL;
    }
}

static Alarm *find_alarm(jobject pool, jint threshold_kind) {
    return &alarms[pool_of(pool)][(threshold_kind - FIRST_THRESHOLD_KIND) / 2];
}

void management_set_sensor(JNIEnv *env, jobject pool, jint threshold_kind, jobject sensor) {
    ENTER_VM(env);
    find_alarm(pool, threshold_kind)->sensor = heap_new_global(jni_object(sensor));
}

jlong management_set_threshold(JNIEnv *env, jobject pool, jint threshold_kind, jlong threshold) {
    ENTER_VM(env);
    jlong before = atomic_exchange(&find_alarm(pool, threshold_kind)->threshold, threshold);
    start_listening(thread);
    post(COLLECT_MINOR, &(CollectionRecord){0});
    return before;
}

void management_announce_collections(JNIEnv *env, jobject collector, jboolean enabled) {
    ENTER_VM(env);
    announces[collector_of(collector)] = enabled;
    start_listening(thread);
}
