/* ThreadMXBean: counts, times and allocation. */
#include <time.h>

#include "vm/heap/collect.h"
#include "vm/jdk/thread_object.h"
#include "vm/library/thread_fields.h"
#include "vm/threads/status.h"
#include "vm/tools/management/management.h"

Thread *thread_with_id(jlong id) {
    EACH_THREAD (thread) {
        if (thread_is_live(thread) && thread_object_id(thread->object) == id) {
            return thread;
        }
    }
    return NULL;
}

jlong threads_count_live(bool daemons_only) {
    jlong count = 0;
    thread_list_lock();
    EACH_THREAD (thread) {
        count += thread_is_live(thread) && (thread->daemon || !daemons_only);
    }
    thread_list_unlock();
    return count;
}

void threads_reset_contention(jlong id) {
    thread_list_lock();
    Thread *only = thread_with_id(id);
    EACH_THREAD (thread) {
        if (!id || thread == only) {
            thread->blocked_count = thread->waited_count = 0;
            thread->times = (struct StatusTimes){0};
        }
    }
    thread_list_unlock();
}

/* ---- Figures ---- */

typedef jlong Gauge(const Thread *thread);

static jlong allocation_of(const Thread *thread) {
    return (jlong)heap_allocated_by(thread);
}

/* Linux names a thread's clock by its id and a kind, of which glibc offers only the total. */
static jlong read_clock(const Thread *thread, unsigned kind) {
    enum { OF_ONE_THREAD = 4 };
    if (!thread->carrier->kernel_id) {
        return 0; /* it has yet to run, and the id 0 would name the caller */
    }
    clockid_t clock =
        (clockid_t)(~(unsigned)thread->carrier->kernel_id << 3 | OF_ONE_THREAD | kind);
    struct timespec time;
    return clock_gettime(clock, &time) ? NOT_MEASURED : time.tv_sec * 1000000000 + time.tv_nsec;
}

enum { USER_TIME = 1, TOTAL_TIME = 2 };

static jlong total_time_of(const Thread *thread) {
    return read_clock(thread, TOTAL_TIME);
}

static jlong user_time_of(const Thread *thread) {
    return read_clock(thread, USER_TIME);
}

/* An id of 0 is the caller. */
static jlong measure(jlong id, Gauge *gauge) {
    thread_list_lock();
    const Thread *thread = id ? thread_with_id(id) : current_thread;
    jlong figure = thread ? gauge(thread) : NOT_MEASURED;
    thread_list_unlock();
    return figure;
}

static jlong measure_one(JNIEnv *env, jlong id, Gauge *gauge) {
    ENTER_VM(env);
    return measure(id, gauge);
}

static void measure_each(JNIEnv *env, jlongArray ids, jlongArray figures, Gauge *gauge) {
    for (jsize index = 0; index < (*env)->GetArrayLength(env, ids); index++) {
        jlong id;
        (*env)->GetLongArrayRegion(env, ids, index, 1, &id);
        (*env)->SetLongArrayRegion(env, figures, index, 1, &(jlong){measure_one(env, id, gauge)});
    }
}

jlong management_thread_allocation(JNIEnv *env, jlong id) {
    return measure_one(env, id, allocation_of);
}

void management_thread_allocations(JNIEnv *env, jlongArray ids, jlongArray sizes) {
    measure_each(env, ids, sizes, allocation_of);
}

jlong management_total_allocation(JNIEnv *env) {
    ENTER_VM(env);
    return (jlong)(collection_freed_bytes + heap_used_bytes());
}

jlong management_thread_time(JNIEnv *env, jlong id, jboolean with_system) {
    return measure_one(env, id, with_system ? total_time_of : user_time_of);
}

void management_thread_times(JNIEnv *env, jlongArray ids, jlongArray times, jboolean with_system) {
    measure_each(env, ids, times, with_system ? total_time_of : user_time_of);
}

jint management_internal_thread_times(UNUSED JNIEnv *env, UNUSED jobjectArray names,
                                      UNUSED jlongArray times) {
    return 0; /* the VM's own threads are not shown */
}
