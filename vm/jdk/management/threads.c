/* ThreadMXBean: times, allocation, stacks with their locks, and deadlocks. */
#include <time.h>

#include "vm/heap/collect.h"
#include "vm/heap/walk.h"
#include "vm/jdk/backtrace.h"
#include "vm/jdk/management/management.h"
#include "vm/runtime/arrays.h"
#include "vm/runtime/call.h"
#include "vm/runtime/counters.h"
#include "vm/runtime/deadlock.h"
#include "vm/runtime/safepoint.h"
#include "vm/runtime/walker.h"

enum { STATE_SUSPENDED = 0x100000, STATE_IN_NATIVE = 0x400000, NOT_MEASURED = -1 };

static bool is_live(const Thread *thread) {
    return thread->object && thread_of(thread->object) == thread;
}

/* An id of 0 is the caller. The thread list must be locked, or the world stopped. */
static Thread *find_thread(jlong id) {
    EACH_THREAD (thread) {
        if (id ? is_live(thread) && FIELD(jlong, thread->object, offsets.Thread_tid) == id
               : thread == current_thread) {
            return thread;
        }
    }
    return NULL;
}

jlong threads_count_live(bool daemons_only) {
    jlong count = 0;
    thread_list_lock();
    EACH_THREAD (thread) {
        count += is_live(thread) && (thread->daemon || !daemons_only);
    }
    thread_list_unlock();
    return count;
}

void threads_reset_contention(jlong id) {
    thread_list_lock();
    Thread *only = id ? find_thread(id) : NULL;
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

static jlong read_clock(clockid_t clock) {
    struct timespec time;
    return clock_gettime(clock, &time) ? NOT_MEASURED : time.tv_sec * 1000000000 + time.tv_nsec;
}

/* Linux names a thread's clock by its id and a kind, of which glibc offers only the total. */
static clockid_t clock_of(const Thread *thread, bool user_only) {
    enum { USER_TIME = 1, TOTAL_TIME = 2, OF_ONE_THREAD = 4 };
    return (clockid_t)(~(unsigned)thread->kernel_id << 3 | OF_ONE_THREAD |
                       (user_only ? USER_TIME : TOTAL_TIME));
}

static jlong total_time_of(const Thread *thread) {
    return read_clock(clock_of(thread, false));
}

static jlong user_time_of(const Thread *thread) {
    return read_clock(clock_of(thread, true));
}

static jlong measure(jlong id, Gauge *gauge) {
    thread_list_lock();
    const Thread *thread = id ? find_thread(id) : current_thread;
    jlong figure = thread ? gauge(thread) : NOT_MEASURED;
    thread_list_unlock();
    return figure;
}

static void measure_each(jlongArray ids, jlongArray figures, Gauge *gauge) {
    for (int32_t index = 0; index < array_length(jni_object(ids)); index++) {
        ELEMENTS(jlong, jni_object(figures))
        [index] = measure(ELEMENTS(jlong, jni_object(ids))[index], gauge);
    }
}

jlong management_thread_allocation(JNIEnv *env, jlong id) {
    ENTER_VM(env);
    return measure(id, allocation_of);
}

void management_thread_allocations(JNIEnv *env, jlongArray ids, jlongArray sizes) {
    ENTER_VM(env);
    measure_each(ids, sizes, allocation_of);
}

jlong management_total_allocation(JNIEnv *env) {
    ENTER_VM(env);
    return (jlong)(collection_freed_bytes + heap_used_bytes());
}

jlong management_thread_time(JNIEnv *env, jlong id, jboolean with_system) {
    ENTER_VM(env);
    return measure(id, with_system ? total_time_of : user_time_of);
}

void management_thread_times(JNIEnv *env, jlongArray ids, jlongArray times, jboolean with_system) {
    ENTER_VM(env);
    measure_each(ids, times, with_system ? total_time_of : user_time_of);
}

jint management_internal_thread_times(UNUSED JNIEnv *env, UNUSED jobjectArray names,
                                      UNUSED jlongArray times) {
    return 0; /* the VM's own threads are not shown */
}

/* ---- Snapshots: taken with the world stopped, and turned into objects once it runs again ---- */

typedef VECTOR(Handle) Roots;

typedef struct Snapshot {
    Handle thread; /* NULL when there is no such thread */
    Handle lock;
    Handle lock_owner;
    int32_t state;
    int64_t blocked_count;
    int64_t waited_count;
    struct StatusTimes times;
    VECTOR(TraceFrame) frames;
    Roots monitors;
    VECTOR(int32_t) monitor_depths;
    Roots synchronizers;
} Snapshot;

typedef struct Album {
    Arena arena;
    Roots roots; /* all that it has made */
    Snapshot *snapshots;
    size_t count;
    size_t depth;
    bool with_monitors;
    bool with_synchronizers;
} Album;

static void album_release(Album *album) {
    VECTOR_EACH (root, &album->roots) {
        heap_delete_root(*root);
    }
    arena_release(&album->arena);
}

#define AUTO_ALBUM __attribute__((cleanup(album_release)))

static Handle keep(Album *album, Object *object) {
    if (object) {
        VECTOR_PUSH_IN(&album->arena, &album->roots, heap_new_global(object));
    }
    return object ? VECTOR_LAST(&album->roots) : NULL;
}

/* A monitor that is being waited on has been given up. */
static void record_monitors(Album *album, Snapshot *snapshot, const FrameCursor *frame) {
    FrameValues values = frame_values(frame, &album->arena);
    for (uint32_t index = values.monitor_count; index-- > 0;) {
        if (values.monitors[index] != frame->thread->blocked_on) {
            VECTOR_PUSH_IN(&album->arena, &snapshot->monitors, keep(album, values.monitors[index]));
            VECTOR_PUSH_IN(&album->arena, &snapshot->monitor_depths,
                           (int32_t)snapshot->frames.count);
        }
    }
}

static void record_thread(Album *album, Snapshot *snapshot, Thread *thread) {
    Wait wait = thread_wait(thread);
    snapshot->thread = keep(album, thread->object);
    snapshot->lock = keep(album, wait.lock);
    snapshot->lock_owner = keep(album, wait.owner ? wait.owner->object : NULL);
    ThreadStatus status = FIELD(int32_t, thread->object, offsets.Thread_threadStatus);
    snapshot->times = counters_status_times(thread, status);
    snapshot->state = (int32_t)status | (thread->place == THREAD_NATIVE ? STATE_IN_NATIVE : 0) |
                      (thread->suspended_by_program ? STATE_SUSPENDED : 0);
    snapshot->blocked_count = (int64_t)thread->blocked_count;
    snapshot->waited_count = (int64_t)thread->waited_count;
    EACH_FRAME (frame, thread) {
        if (snapshot->frames.count == album->depth) {
            break;
        }
        if (album->with_monitors) {
            record_monitors(album, snapshot, &frame);
        }
        const Class *holder = frame.method->holder;
        keep(album, holder->loader != &boot_loader || holder->hidden ? class_mirror(holder) : NULL);
        VECTOR_PUSH_IN(&album->arena, &snapshot->frames,
                       (TraceFrame){frame.method, frame.body, frame.bci});
    }
}

/* Only the locks know their owners, so this takes a walk over the heap. */
static void record_synchronizers(Album *album) {
    walk_cover_buffers(true);
    for (const Region *region = heap.regions; region < heap.regions + SPACE_METASPACE; region++) {
        for (char *place = region->base; place < region->top; place += walk_step((Object *)place)) {
            Object *object = (Object *)place;
            const Object *owner = gap_size(object) ? NULL : synchronizer_owner(object);
            for (size_t index = 0; owner && index < album->count; index++) {
                Snapshot *snapshot = &album->snapshots[index];
                if (handle_get(snapshot->thread) == owner) {
                    VECTOR_PUSH_IN(&album->arena, &snapshot->synchronizers, keep(album, object));
                }
            }
        }
    }
    walk_cover_buffers(false);
}

/* Without ids, every live thread. */
static ThreadList choose_threads(Arena *arena, const Object *ids) {
    ThreadList chosen = {0};
    for (int32_t index = 0; ids && index < array_length(ids); index++) {
        VECTOR_PUSH_IN(arena, &chosen, find_thread(ELEMENTS(jlong, ids)[index]));
    }
    EACH_THREAD (thread) {
        if (!ids && is_live(thread)) {
            VECTOR_PUSH_IN(arena, &chosen, thread);
        }
    }
    return chosen;
}

static void take_snapshots(Thread *thread, Album *album, jlongArray ids) {
    safepoint_begin(thread);
    ThreadList chosen = choose_threads(&album->arena, jni_object(ids));
    album->count = chosen.count;
    album->snapshots = ARENA_ARRAY(&album->arena, Snapshot, chosen.count);
    for (size_t index = 0; index < chosen.count; index++) {
        if (chosen.items[index]) {
            record_thread(album, &album->snapshots[index], chosen.items[index]);
        }
    }
    if (album->with_synchronizers) {
        record_synchronizers(album);
    }
    safepoint_end(thread);
}

static Handle array_of_roots(Thread *thread, Class *component, Roots roots) {
    Handle array = thread->exception ? NULL : new_array(thread, component, roots.count);
    for (size_t index = 0; array && index < roots.count; index++) {
        array_set(*array, (int32_t)index, *roots.items[index]);
    }
    return array;
}

static int64_t milliseconds_of(uint64_t nanoseconds) {
    return counters.times_contention ? (int64_t)(nanoseconds / MILLISECOND) : NOT_MEASURED;
}

static Object *thread_info_new(Thread *thread, Class *info_class, const Snapshot *snapshot) {
    HANDLE_SCOPE(thread);
    Handle trace = handle_new(
        thread, trace_elements_new(thread, snapshot->frames.items, snapshot->frames.count));
    Handle monitors = array_of_roots(thread, known.Object, snapshot->monitors);
    Handle synchronizers = array_of_roots(thread, known.Object, snapshot->synchronizers);
    int32_t count = (int32_t)snapshot->monitors.count;
    Handle depths =
        synchronizers ? handle_new(thread, array_new_primitive(thread, TYPE_INT, count)) : NULL;
    for (int32_t index = 0; depths && index < count; index++) {
        ELEMENTS(int32_t, *depths)[index] = snapshot->monitor_depths.items[index];
    }
    return call_new(thread, info_class,
                    "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
                    "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
                    snapshot->thread, snapshot->state, snapshot->lock, snapshot->lock_owner,
                    snapshot->blocked_count, milliseconds_of(snapshot->times.blocked),
                    snapshot->waited_count, milliseconds_of(snapshot->times.waited), trace,
                    monitors, depths, synchronizers);
}

/* Fills `infos`, or else a new array. */
static Handle describe_threads(Thread *thread, Album *album, jlongArray ids, Handle infos) {
    Class *info_class = boot_class(thread, "java/lang/management/ThreadInfo");
    if (!info_class) {
        return NULL;
    }
    take_snapshots(thread, album, ids);
    infos = infos ? infos : new_array(thread, info_class, album->count);
    for (size_t index = 0; index < album->count && !thread->exception; index++) {
        const Snapshot *snapshot = &album->snapshots[index];
        put_element(thread, infos, index,
                    snapshot->thread ? thread_info_new(thread, info_class, snapshot) : NULL);
    }
    return infos;
}

/* A depth of -1 means the whole stack. */
jint management_thread_info(JNIEnv *env, jlongArray ids, jint depth, jobjectArray infos) {
    ENTER_VM(env);
    AUTO_ALBUM Album album = {.depth = (size_t)depth};
    describe_threads(thread, &album, ids, (Handle)infos);
    return thread->exception ? -1 : 0;
}

jobjectArray management_dump_threads(JNIEnv *env, jlongArray ids, jboolean monitors,
                                     jboolean synchronizers, jint depth) {
    ENTER_VM(env);
    AUTO_ALBUM Album album = {
        .depth = (size_t)depth, .with_monitors = monitors, .with_synchronizers = synchronizers};
    return (jobjectArray)describe_threads(thread, &album, ids, NULL);
}

/* Null when there is none. */
jobjectArray management_deadlocks(JNIEnv *env, jboolean monitors_only) {
    ENTER_VM(env);
    AUTO_ALBUM Album album = {0};
    safepoint_begin(thread);
    ThreadList cycles = deadlocks_find(&album.arena, !monitors_only);
    VECTOR_EACH (first, &cycles) {
        const Thread *member = *first;
        do {
            keep(&album, member->object);
            member = thread_wait(member).owner;
        } while (member != *first);
    }
    safepoint_end(thread);
    return cycles.count ? (jobjectArray)array_of_roots(thread, known.Thread, album.roots) : NULL;
}

jobjectArray management_monitor_deadlocks(JNIEnv *env) {
    return management_deadlocks(env, true);
}
