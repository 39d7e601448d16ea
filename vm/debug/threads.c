#include "vm/debug/threads.h"

#include "vm/debug/connection.h"
#include "vm/debug/ids.h"
#include "vm/debug/step.h"
#include "vm/heap/heap.h"
#include "vm/threads/safepoint.h"

/* Resuming all wakes the threads that are at an event, and this many others in rotation. That is
   all of them in most programs, and in the rest it keeps a run of quick stops from starving any. */
enum { WOKEN_AT_ONCE = 32 };

/* Suspensions of the whole VM that have not been undone. */
static int world_suspensions;
/* Id -> suspension count, for java.lang.Threads that have no record. */
static Table absent_suspensions;
static uint32_t last_epoch;
/* Only the server's thread resumes, and only it uses these. */
static bool has_unwoken_threads;
static size_t first_woken;

/* Thread -> a stand-in record, during a snapshot. */
static Table snapshot;

static DebugThread *visible_record(const Thread *thread) {
    return snapshot.count ? table_get(&snapshot, (uintptr_t)thread) : thread->debug;
}

static void list_frames(DebugThread *record) {
    stack_index_build(&record->frames, record->thread);
    record->suspension = SUSPENSION_CONFIRMED;
}

void threads_begin_snapshot(void) {
    EACH_THREAD (thread) {
        if (thread->object && !thread->service && thread_of(thread->object) == thread) {
            DebugThread *record = allocate_zeroed(sizeof *record);
            *record = (DebugThread){.thread = thread, .suspensions = 1};
            list_frames(record);
            table_put(&snapshot, (uintptr_t)thread, record);
        }
    }
}

void threads_end_snapshot(void) {
    TABLE_EACH (entry, &snapshot) {
        DebugThread *record = entry->value;
        stack_index_free(&record->frames);
        free(record);
    }
    table_free(&snapshot);
}

static int absent_count(JdwpId id) {
    return (int)(intptr_t)table_get(&absent_suspensions, id);
}

void threads_suspend_absent(JdwpId id, int change) {
    intptr_t count = absent_count(id) + change;
    if (count > 0) {
        table_put(&absent_suspensions, id, (void *)count);
    } else {
        table_remove(&absent_suspensions, id);
    }
}

int threads_suspensions(JdwpId id, const DebugThread *record) {
    return record ? record->suspensions : absent_count(id);
}

void threads_add(Thread *thread) {
    if (thread->debug || thread->service || !thread->object) {
        return;
    }
    DebugThread *record = allocate_zeroed(sizeof *record);
    *record = (DebugThread){.thread = thread, .suspensions = world_suspensions};
    if (absent_suspensions.count) {
        record->suspensions +=
            (int)(intptr_t)table_remove(&absent_suspensions, ids_of_object(thread->object));
    }
    thread->debug = record;
    threads_apply(record);
}

void threads_remove(Thread *thread) {
    DebugThread *record = thread->debug;
    thread->debug = NULL;
    thread->observed = false;
    stack_index_free(&record->frames);
    VECTOR_FREE(&record->accesses);
    free(record->jump.zeroed_slots);
    free(record);
}

DebugThreads threads_list(Arena *arena) {
    DebugThreads records = {0};
    thread_list_lock();
    EACH_THREAD (thread) {
        if (visible_record(thread)) {
            VECTOR_PUSH_IN(arena, &records, visible_record(thread));
        }
    }
    thread_list_unlock();
    return records;
}

JdwpError threads_find(JdwpId id, DebugThread **out) {
    Object *object;
    JDWP_TRY(ids_object(id, &object));
    if (ids_tag(object) != JDWP_TAG_THREAD) {
        return JDWP_ERROR_INVALID_THREAD;
    }
    Thread *thread = thread_of(object);
    *out = thread ? visible_record(thread) : NULL;
    return JDWP_OK;
}

static void await_stop(const DebugThread *record) {
    thread_hold(current_thread, record->thread);
    thread_release(current_thread, record->thread);
}

JdwpError threads_find_stopped(JdwpId id, DebugThread **out) {
    JDWP_TRY(threads_find(id, out));
    DebugThread *record = *out;
    if (!threads_suspensions(id, record)) {
        return JDWP_ERROR_THREAD_NOT_SUSPENDED;
    }
    if (!record) {
        return JDWP_ERROR_INVALID_THREAD;
    }
    if (record->suspension != SUSPENSION_CONFIRMED) {
        await_stop(record);
        list_frames(record);
    }
    return JDWP_OK;
}

JdwpError threads_find_frame(JdwpId id, uint32_t depth, FrameCursor *out) {
    DebugThread *record;
    JDWP_TRY(threads_find_stopped(id, &record));
    if (depth >= record->frames.count) {
        return JDWP_ERROR_INVALID_FRAMEID;
    }
    *out = stack_index_find(&record->frames, depth);
    return JDWP_OK;
}

static void apply(DebugThread *record, void (*resume)(Thread *thread)) {
    bool halts = record->suspensions && record->state != STATE_POPPING;
    if (halts && record->suspension == SUSPENSION_NONE) {
        record->suspension = SUSPENSION_REQUESTED;
        record->epoch = ++last_epoch;
        thread_suspend(record->thread);
    } else if (!halts && record->suspension != SUSPENSION_NONE) {
        record->suspension = SUSPENSION_NONE;
        record->frames.count = 0;
        threads_change_state(record, STATE_AT_EVENT, STATE_IN_PROGRAM);
        resume(record->thread);
        debug_wake();
    }
}

void threads_apply(DebugThread *record) {
    apply(record, thread_resume);
}

static void change_count(DebugThread *record, int change) {
    record->suspensions = LARGER(record->suspensions + change, 0);
    threads_apply(record);
}

static void suspend_others(const DebugThread *own) {
    AUTO_RELEASE Arena arena = {0};
    world_suspensions++;
    DebugThreads records = threads_list(&arena);
    VECTOR_EACH (record, &records) {
        if (*record != own) {
            change_count(*record, 1);
        }
    }
}

static void resume_all(int times) {
    AUTO_RELEASE Arena arena = {0};
    world_suspensions = LARGER(world_suspensions - times, 0);
    DebugThreads records = threads_list(&arena);
    first_woken += WOKEN_AT_ONCE;
    for (size_t i = 0; i < records.count; i++) {
        DebugThread *record = records.items[(first_woken + i) % records.count];
        bool is_urgent = i < WOKEN_AT_ONCE || record->state == STATE_AT_EVENT ||
                         record->step.request || record->invocation;
        record->suspensions = LARGER(record->suspensions - times, 0);
        apply(record, is_urgent ? thread_resume : thread_resume_lazily);
        has_unwoken_threads |= !is_urgent;
    }
}

void threads_finish_resuming(void) {
    if (has_unwoken_threads) {
        has_unwoken_threads = false;
        threads_wake_resumed(current_thread);
    }
}

void threads_suspend_others(void) {
    suspend_others(threads_record(current_thread));
}

void threads_suspend(DebugThread *record) {
    Thread *self = current_thread;
    DebugThread *own = threads_record(self);
    if (record) {
        change_count(record, 1);
        if (record != own) {
            await_stop(record);
        }
        return;
    }
    /* The caller comes last, because waiting for the others is a poll. */
    suspend_others(own);
    safepoint_begin(self);
    safepoint_end(self);
    if (own) {
        change_count(own, 1);
    }
}

void threads_resume(DebugThread *record) {
    if (record) {
        change_count(record, -1);
        return;
    }
    resume_all(1);
    Table earlier = absent_suspensions;
    absent_suspensions = (Table){0};
    TABLE_EACH (entry, &earlier) {
        threads_suspend_absent(entry->key, (int)(intptr_t)entry->value - 1);
    }
    table_free(&earlier);
}

void threads_resume_for_good(void) {
    table_free(&absent_suspensions);
    resume_all(INT32_MAX);
}

void threads_update_observed(DebugThread *record) {
    record->thread->observed = record->observers || step_needs_calls(record);
}

uint32_t frame_height(const FrameCursor *cursor) {
    uint32_t height = 1;
    for (FrameCursor outer = *cursor; frame_next(&outer);) {
        height++;
    }
    return height;
}
