/* Tells listeners of collections, and of pools that pass their thresholds. Pools are checked after
   each collection. A thread of its own, started when first needed, runs the listeners. */
#include "vm/host/mutex.h"
#include "vm/jdk/thread_object.h"
#include "vm/outside/events.h"
#include "vm/outside/outside.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/tools/management/pools.h"

#define GC_INFO "Lcom/sun/management/GcInfo;"

/* Each kind has a high and a low number, which the library always sets alike. */
enum { FIRST_THRESHOLD_KIND = 901 };
enum { AT_ANY_TIME, AFTER_COLLECTION, ALARM_KINDS };

typedef struct Threshold {
    Handle sensor;           /* a global root */
    _Atomic jlong threshold; /* 0 is off */
    bool is_on;
} Threshold;

typedef struct Notice {
    Collection kind;
    CollectionRecord record; /* with a count of 0, it only asks for a look at the pools */
} Notice;

static Threshold alarms[POOL_COUNT][ALARM_KINDS];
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
    thread_leave(thread, is_recording() ? THREAD_NATIVE : THREAD_BLOCKED); /* to lend its turn */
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

/* Triggers the alarm's sensor, or without a usage clears it. */
static void signal_sensor(Thread *thread, Pool pool, unsigned kind, jobject usage) {
    SCRIPT(thread, signal_sensor, (int64_t)pool, (int64_t)kind, usage);
    if (usage) {
        call_library(thread, UPCALL_TRIGGER_SENSOR, alarms[pool][kind].sensor, 1, usage);
    } else {
        call_library(thread, UPCALL_CLEAR_SENSOR, alarms[pool][kind].sensor, 0);
    }
    exception_take(thread);
}

/* The alarm for usage rings once for each crossing, and the other after each collection. */
static void check(Thread *thread, Pool pool, unsigned kind, SpaceUsage usage) {
    Threshold *alarm = &alarms[pool][kind];
    bool over = alarm->threshold && usage.used >= (size_t)alarm->threshold;
    if (alarm->sensor && over && (!alarm->is_on || kind == AFTER_COLLECTION)) {
        signal_sensor(thread, pool, kind, pool_usage_new(thread, pool, usage));
    } else if (alarm->sensor && alarm->is_on && !over) {
        signal_sensor(thread, pool, kind, NULL);
    }
    alarm->is_on = over;
}

static Handle text(Thread *thread, const char *characters) {
    return thread->exception ? NULL : handle_new(thread, string_new(thread, characters));
}

static void announce(Thread *thread, Collection kind, int64_t time, const char *cause) {
    SCRIPT(thread, announce_collection, (int64_t)kind, time, cause);
    Handle bean = collector_bean(kind);
    Handle info =
        handle_new(thread, call_virtual(thread, bean, "getLastGcInfo", "()" GC_INFO).object);
    const char *action = kind == COLLECT_FULL ? "end of major GC" : "end of minor GC";
    call_library(thread, UPCALL_ANNOUNCE_COLLECTION, bean, time, text(thread, collector_name(kind)),
                 text(thread, action), text(thread, cause), info);
    exception_take(thread);
}

static Value deliver_notices(Thread *thread, UNUSED void *context) {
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
            thread->announced_collection = &notice.record;
            announce(thread, notice.kind, outside_milliseconds(), notice.record.cause);
            thread->announced_collection = NULL;
        }
    }
    return (Value){0};
}

/* A replay's collections are not the recorded ones, so all that the thread does is a script. */
static void run_notification_thread(Thread *thread) {
    script_run(thread, thread->handle_top, "V", deliver_notices, NULL);
}

static bool start_thread(Thread *thread) {
    SCRIPT(thread, start_notifications);
    return thread_start_system(thread, "Notification Thread", run_notification_thread);
}

static void start_listening(Thread *thread) {
    CollectionListener *none = NULL;
    if (atomic_compare_exchange_strong(&collection_listener, &none, post) &&
        !start_thread(thread)) {
        collection_listener = NULL;
    }
}

static unsigned alarm_kind(jint threshold_kind) {
    return (unsigned)(threshold_kind - FIRST_THRESHOLD_KIND) / 2;
}

void management_set_sensor(JNIEnv *env, jobject pool, jint threshold_kind, jobject sensor) {
    ENTER_VM(env);
    SCRIPT(thread, set_sensor, (int64_t)pool_of(pool), (int64_t)alarm_kind(threshold_kind), sensor);
    alarms[pool_of(pool)][alarm_kind(threshold_kind)].sensor = heap_new_global(jni_object(sensor));
}

jlong management_set_threshold(JNIEnv *env, jobject pool, jint threshold_kind, jlong threshold) {
    ENTER_VM(env);
    jlong before =
        atomic_exchange(&alarms[pool_of(pool)][alarm_kind(threshold_kind)].threshold, threshold);
    start_listening(thread);
    post(COLLECT_MINOR, &(CollectionRecord){0});
    return before;
}

void management_announce_collections(JNIEnv *env, jobject collector, jboolean enabled) {
    ENTER_VM(env);
    announces[collector_of(collector)] = enabled;
    start_listening(thread);
}

/* ---- In a replay ---- */

static unsigned checked(Value index, unsigned count) {
    if ((uint64_t)index.j >= count) {
        replay_diverge("the recording names a pool or a collector that does not exist");
    }
    return (unsigned)index.j;
}

PERFORM(start_notifications) {
    start_thread(jni_env_thread(env));
    return (Value){0};
}

PERFORM(set_sensor) {
    script_instance(arguments[2], "sun/management/Sensor");
    alarms[checked(arguments[0], POOL_COUNT)][checked(arguments[1], ALARM_KINDS)].sensor =
        heap_new_global(*arguments[2].handle);
    return (Value){0};
}

PERFORM(signal_sensor) {
    signal_sensor(jni_env_thread(env), checked(arguments[0], POOL_COUNT),
                  checked(arguments[1], ALARM_KINDS), ARGUMENT(2));
    return (Value){0};
}

PERFORM(announce_collection) {
    announce(jni_env_thread(env), checked(arguments[0], COLLECT_FULL + 1), arguments[1].j,
             ARGUMENT(2));
    return (Value){0};
}
