/* ThreadMXBean's stacks with their locks, and deadlocks. Snapshots are taken with the world
   stopped, and turned into objects once it runs again. */
#include "vm/heap/walk.h"
#include "vm/jdk/backtrace.h"
#include "vm/jdk/thread_object.h"
#include "vm/library/thread_fields.h"
#include "vm/outside/events.h"
#include "vm/runtime/arrays.h"
#include "vm/runtime/call.h"
#include "vm/threads/counters.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/status.h"
#include "vm/threads/walker.h"
#include "vm/tools/deadlock.h"
#include "vm/tools/management/management.h"

enum { STATE_SUSPENDED = 0x100000, STATE_IN_NATIVE = 0x400000 };

typedef VECTOR(Handle) Roots;

typedef struct Snapshot {
    Handle thread; /* NULL when there is no such thread */
    Handle lock;
    Handle lock_owner;
    int32_t state;
    int64_t blocked_count;
    int64_t waited_count;
    int64_t blocked_time; /* in milliseconds, as is the next */
    int64_t waited_time;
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

static int64_t milliseconds_of(uint64_t nanoseconds) {
    return counters.times_contention ? (int64_t)(nanoseconds / MILLISECOND) : NOT_MEASURED;
}

static void record_thread(Album *album, Snapshot *snapshot, Thread *thread) {
    /* As on HotSpot, a carrier waits for its virtual thread. */
    Thread *carried = thread_carried_by(thread);
    Wait wait = carried ? (Wait){.lock = carried->object, .owner = carried} : thread_wait(thread);
    snapshot->thread = keep(album, thread->object);
    snapshot->lock = keep(album, wait.lock);
    snapshot->lock_owner = keep(album, wait.lock && wait.owner ? wait.owner->object : NULL);
    ThreadStatus status = thread_object_status(thread->object);
    struct StatusTimes times = counters_status_times(thread, status);
    snapshot->blocked_time = milliseconds_of(times.blocked);
    snapshot->waited_time = milliseconds_of(times.waited);
    status = carried ? STATUS_WAITING : status;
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
        keep(album, class_is_permanent(holder) ? NULL : class_mirror(holder));
        VECTOR_PUSH_IN(&album->arena, &snapshot->frames, trace_frame_of(&frame));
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

/* An order that does not depend on where the collector has put them. */
static int compare_locks(const void *one, const void *other) {
    const Object *first = **(const Handle *)one;
    const Object *second = **(const Handle *)other;
    int order = strcmp(object_class(first)->name->text, object_class(second)->name->text);
    return order ? order
                 : (int)(first->status >> STATUS_HASH_SHIFT) -
                       (int)(second->status >> STATUS_HASH_SHIFT);
}

/* What is not Java's own state differs in a replay. */
static void make_repeatable(Snapshot *snapshot) {
    snapshot->state = (int32_t)RECORDED(EVENT_VALUE, snapshot->state);
    snapshot->blocked_count = RECORDED(EVENT_VALUE, snapshot->blocked_count);
    snapshot->waited_count = RECORDED(EVENT_VALUE, snapshot->waited_count);
    snapshot->blocked_time = RECORDED(EVENT_VALUE, snapshot->blocked_time);
    snapshot->waited_time = RECORDED(EVENT_VALUE, snapshot->waited_time);
    if (snapshot->synchronizers.count) {
        qsort(snapshot->synchronizers.items, snapshot->synchronizers.count, sizeof(Handle),
              compare_locks);
    }
}

/* Without ids, every live thread. */
static ThreadList choose_threads(Arena *arena, const Object *ids) {
    ThreadList chosen = {0};
    for (int32_t index = 0; ids && index < array_length(ids); index++) {
        VECTOR_PUSH_IN(arena, &chosen, thread_with_id(ELEMENTS(jlong, ids)[index]));
    }
    EACH_THREAD (thread) {
        if (!ids && thread_is_live(thread)) {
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

static Object *thread_info_new(Thread *thread, const Snapshot *snapshot) {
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
    return call_library(thread, UPCALL_NEW_THREAD_INFO, snapshot->thread, snapshot->state,
                        snapshot->lock, snapshot->lock_owner, snapshot->blocked_count,
                        snapshot->blocked_time, snapshot->waited_count, snapshot->waited_time,
                        trace, monitors, depths, synchronizers)
        .object;
}

/* Fills `infos`, or else a new array. */
static Handle describe_threads(Thread *thread, Album *album, jlongArray ids, Handle infos) {
    SCRIPT(thread, describe_threads, ids, infos, (int64_t)album->depth,
           (int64_t)album->with_monitors, (int64_t)album->with_synchronizers);
    Class *info_class = upcall_class(thread, UPCALL_NEW_THREAD_INFO);
    if (!info_class) {
        return NULL;
    }
    take_snapshots(thread, album, ids);
    infos = infos ? infos : new_array(thread, info_class, album->count);
    for (size_t index = 0; index < album->count && !thread->exception; index++) {
        Snapshot *snapshot = &album->snapshots[index];
        if (is_deterministic()) {
            make_repeatable(snapshot);
        }
        put_element(thread, infos, index,
                    snapshot->thread ? thread_info_new(thread, snapshot) : NULL);
    }
    return (Handle)script_keep(thread, (jobject)infos);
}

PERFORM(describe_threads) {
    const Object *ids = handle_get(arguments[0].handle);
    const Object *infos = handle_get(arguments[1].handle);
    bool has_room = !infos || (ids && object_class(infos)->shape == SHAPE_OBJECT_ARRAY &&
                               array_length(infos) >= array_length(ids));
    if ((ids && object_class(ids)->element_type != TYPE_LONG) || !has_room) {
        replay_diverge("the recording asks about threads in a way that the library cannot");
    }
    AUTO_ALBUM Album album = {.depth = (size_t)arguments[2].j,
                              .with_monitors = arguments[3].j,
                              .with_synchronizers = arguments[4].j};
    return RESULT_OF(
        describe_threads(jni_env_thread(env), &album, ARGUMENT(0), arguments[1].handle));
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
    SCRIPT(thread, find_deadlocks, (int64_t)monitors_only);
    AUTO_ALBUM Album album = {0};
    safepoint_begin(thread);
    ThreadList cycles =
        deadlocks_find(&album.arena, monitors_only ? WAITS_FOR_MONITORS : WAITS_FOR_SYNCHRONIZERS);
    VECTOR_EACH (first, &cycles) {
        const Thread *member = *first;
        do {
            keep(&album, member->object);
            member = thread_wait(member).owner;
        } while (member != *first);
    }
    safepoint_end(thread);
    return cycles.count ? script_keep(thread, (jobjectArray)array_of_roots(thread, known.Thread,
                                                                           album.roots))
                        : NULL;
}

PERFORM(find_deadlocks) {
    return RESULT_OF(management_deadlocks(env, arguments[0].j != 0));
}

jobjectArray management_monitor_deadlocks(JNIEnv *env) {
    return management_deadlocks(env, true);
}
