#include "vm/debug/threads.h"

#include "vm/continuations/virtual_thread.h"
#include "vm/debug/connection.h"
#include "vm/debug/frozen.h"
#include "vm/debug/ids.h"
#include "vm/debug/step.h"
#include "vm/heap/heap.h"
#include "vm/threads/safepoint.h"

/* Resuming all wakes the threads that are at an event, and this many others in rotation. That is
   all of them in most programs, and in the rest it keeps a run of quick stops from starving any. */
enum { WOKEN_AT_ONCE = 32 };

/* Suspensions of the whole VM that have not been undone. */
static int world_suspensions;
/* Id -> suspension count, for java.lang.Threads that have no record. It leaves out the suspensions
   of the whole VM, which also hold for each of these. */
static Table absent_suspensions;
static uint32_t last_epoch;
static uint32_t world_epoch; /* of the frozen threads */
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
    frozen_forget();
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
    frozen_forget();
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

bool threads_have_absent_suspensions(void) {
    return absent_suspensions.count;
}

static bool is_frozen(JdwpId id) {
    Object *object;
    return ids_object(id, &object) == JDWP_OK && frozen_is(object);
}

int threads_suspensions(JdwpId id, const DebugThread *record) {
    if (record) {
        return record->suspensions;
    }
    int own = absent_count(id);
    return own || is_frozen(id) ? own + (snapshot.count ? 1 : world_suspensions) : 0;
}

uint32_t threads_epoch(const DebugThread *record) {
    if (births_are_kept()) {
        return 1; /* a frame's id must mean the same to every back end */
    }
    return record ? record->epoch : world_epoch;
}

static int take_absent_suspensions(const Thread *thread) {
    return absent_suspensions.count && thread->object && ids_is_known(thread->object)
               ? (int)(intptr_t)table_remove(&absent_suspensions, ids_of_object(thread->object))
               : 0;
}

void threads_add(Thread *thread) {
    if (thread->debug || thread->service || !(thread->object || thread->virtual)) {
        return;
    }
    DebugThread *record = allocate_zeroed(sizeof *record);
    *record = (DebugThread){.thread = thread,
                            .suspensions = world_suspensions + take_absent_suspensions(thread)};
    thread->debug = record;
    threads_apply(record);
    if (thread->virtual) {
        record->epoch = world_epoch; /* a frozen thread's frames keep their ids in it */
    }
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

DebugThreads threads_list_platform(Arena *arena) {
    DebugThreads all = threads_list(arena);
    DebugThreads platform = {0};
    VECTOR_EACH (record, &all) {
        if (!(*record)->thread->virtual) {
            VECTOR_PUSH_IN(arena, &platform, *record);
        }
    }
    return platform;
}

JdwpError threads_find(JdwpId id, DebugThread **out) {
    for (;;) {
        Object *object;
        JDWP_TRY(ids_object(id, &object));
        if (ids_tag(object) != JDWP_TAG_THREAD) {
            return JDWP_ERROR_INVALID_THREAD;
        }
        Thread *thread = thread_of(object);
        *out = thread ? visible_record(thread) : NULL;
        if (!*out || (*out)->state != STATE_GIVING_WAY) {
            return JDWP_OK;
        }
        debug_wait(current_thread);
    }
}

JdwpError threads_retain(JdwpId id, DebugThread **out) {
    Object *object;
    JDWP_TRY(threads_find(id, out));
    JDWP_TRY(ids_object(id, &object));
    if (!virtual_thread_is(object)) {
        return JDWP_OK;
    }
    HANDLE_SCOPE(current_thread);
    Handle thread = handle_new(current_thread, object);
    Thread *context = virtual_thread_retain(current_thread, thread);
    *out = context ? threads_record(context) : NULL;
    if (*out) {
        threads_inherit_absent(*out);
    }
    return !context && frozen_is(*thread) ? JDWP_ERROR_OUT_OF_MEMORY : JDWP_OK;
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
        *out = frozen_copy(id);
        return *out ? JDWP_OK : JDWP_ERROR_INVALID_THREAD;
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

/* While the whole VM is suspended, nobody could use the carrier. */
static bool should_give_way(const DebugThread *record) {
    return record->may_give_way && record->state == STATE_AT_EVENT && record->suspensions &&
           !world_suspensions && !record->invocation && !record->invoke_depth;
}

static void apply(DebugThread *record, void (*resume)(Thread *thread)) {
    if (should_give_way(record)) {
        record->state = STATE_GIVING_WAY;
    }
    bool halts =
        record->suspensions && record->state != STATE_POPPING && record->state != STATE_GIVING_WAY;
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

bool threads_inherit_absent(DebugThread *record) {
    int count = take_absent_suspensions(record->thread);
    if (count) {
        record->suspensions += count;
        threads_apply(record);
    }
    return count;
}

bool threads_end_giving_way(DebugThread *record) {
    uint32_t epoch = record->epoch;
    record->state = record->suspensions ? STATE_AT_EVENT : STATE_IN_PROGRAM;
    bool leaves = should_give_way(record);
    record->may_give_way = !leaves;
    threads_apply(record);
    record->epoch = epoch; /* it has not moved */
    debug_wake();
    return leaves;
}

/* Lets a virtual thread give up its context, if nothing sets it apart from the others any more. */
static void release_if_plain(DebugThread *record) {
    if (record->thread->virtual && record->suspensions == world_suspensions &&
        !record->step.request && !record->observers && !record->is_traced && !record->invocation) {
        virtual_thread_release(record->thread);
    }
}

static void suspend_others(const DebugThread *own) {
    AUTO_RELEASE Arena arena = {0};
    if (!world_suspensions++) {
        world_epoch = ++last_epoch;
        frozen_forget();
    }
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
        release_if_plain(record);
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
        if (record == own && self->virtual) {
            virtual_thread_retain(self, &self->object);
        }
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

static void resume_absent(void) {
    Table earlier = absent_suspensions;
    absent_suspensions = (Table){0};
    TABLE_EACH (entry, &earlier) {
        threads_suspend_absent(entry->key, (int)(intptr_t)entry->value - 1);
    }
    table_free(&earlier);
}

bool threads_are_all_suspended(void) {
    return world_suspensions;
}

void threads_resume(DebugThread *record) {
    if (record) {
        change_count(record, -1);
        release_if_plain(record);
        return;
    }
    if (!world_suspensions) {
        resume_absent();
    }
    resume_all(1);
}

void threads_resume_for_good(void) {
    table_free(&absent_suspensions);
    resume_all(INT32_MAX);
}

void threads_suspend_once(void) {
    AUTO_RELEASE Arena arena = {0};
    table_free(&absent_suspensions);
    world_suspensions = 1;
    frozen_forget();
    DebugThreads records = threads_list(&arena);
    VECTOR_EACH (record, &records) {
        change_count(*record, 1 - (*record)->suspensions);
    }
}

void threads_update_observed(DebugThread *record) {
    record->thread->observed = record->observers || record->trace_looks || step_needs_calls(record);
}

bool frame_seek_height(FrameCursor *cursor, uint32_t height) {
    int64_t above = (int64_t)frame_height(cursor) - height;
    while (above > 0 && frame_next(cursor)) {
        above--;
    }
    return above == 0;
}
