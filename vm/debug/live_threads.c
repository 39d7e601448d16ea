/* The live target's operations on threads and their groups. */
#include "vm/continuations/virtual_thread.h"
#include "vm/debug/ids.h"
#include "vm/debug/operations.h"
#include "vm/debug/threads.h"
#include "vm/debug/values.h"
#include "vm/debug/virtual_threads.h"
#include "vm/jdk/rescheduler.h"
#include "vm/jdk/thread_object.h"
#include "vm/library/known.h"
#include "vm/library/thread_fields.h"
#include "vm/link/link.h"
#include "vm/threads/park.h"
#include "vm/threads/safepoint.h"

JdwpError live_threads(TargetCall *call, TargetIds *out) {
    DebugThreads records = threads_list_platform(call->arena);
    VECTOR_EACH (record, &records) {
        VECTOR_PUSH_IN(call->arena, out, ids_of_object((*record)->thread->object));
    }
    return JDWP_OK;
}

static JdwpThreadStatus status_of(const Object *thread) {
    switch (virtual_thread_is(thread) ? virtual_thread_status(thread)
                                      : (ThreadStatus)thread_object_status(thread)) {
    case STATUS_NEW:
        return JDWP_THREAD_NOT_STARTED;
    case STATUS_TERMINATED:
        return JDWP_THREAD_ZOMBIE;
    case STATUS_RUNNABLE:
        return JDWP_THREAD_RUNNING;
    case STATUS_SLEEPING:
        return JDWP_THREAD_SLEEPING;
    case STATUS_BLOCKED:
        return JDWP_THREAD_MONITOR;
    default:
        return JDWP_THREAD_WAIT;
    }
}

/* The library makes the group of all virtual threads only when it first needs it. */
static Object *group_of(const Object *thread, Arena *arena) {
    if (status_of(thread) == JDWP_THREAD_ZOMBIE) {
        return NULL;
    }
    if (!virtual_thread_is(thread)) {
        return thread_object_group(thread);
    }
    ThreadGroups groups = thread_group_children(*system_thread_group, arena);
    VECTOR_EACH (group, &groups) {
        if (same_text(values_string_text(arena, thread_group_name(*group)).bytes,
                      "VirtualThreads")) {
            return *group;
        }
    }
    return *system_thread_group;
}

JdwpError live_describe_thread(TargetCall *call, JdwpId thread, TargetThread *out) {
    DebugThread *record;
    Object *object;
    JDWP_TRY(threads_find(thread, &record));
    JDWP_TRY(ids_object(thread, &object));
    *out = (TargetThread){.name = values_string_text(call->arena, thread_object_name(object)),
                          .group = ids_of_object(group_of(object, call->arena)),
                          .status = record && record->has_given_way ? JDWP_THREAD_RUNNING
                                                                    : status_of(object),
                          .suspend_count = threads_suspensions(thread, record),
                          .epoch = threads_epoch(record),
                          .serial = thread_object_id(object),
                          .is_virtual = thread_object_is_virtual(object)};
    return JDWP_OK;
}

JdwpError live_describe_group(TargetCall *call, JdwpId group, TargetGroup *out) {
    if (!group) {
        VECTOR_PUSH_IN(call->arena, &out->groups, ids_of_object(*system_thread_group));
        return JDWP_OK;
    }
    Object *object;
    JDWP_TRY(ids_object(group, &object));
    if (ids_tag(object) != JDWP_TAG_THREAD_GROUP) {
        return JDWP_ERROR_INVALID_THREAD_GROUP;
    }
    out->name = values_string_text(call->arena, thread_group_name(object));
    out->parent = ids_of_object(thread_group_parent(object));
    ThreadGroups children = thread_group_children(object, call->arena);
    VECTOR_EACH (child, &children) {
        VECTOR_PUSH_IN(call->arena, &out->groups, ids_of_object(*child));
    }
    DebugThreads records = threads_list_platform(call->arena);
    VECTOR_EACH (record, &records) {
        Object *thread = (*record)->thread->object;
        if (thread_object_group(thread) == object) {
            VECTOR_PUSH_IN(call->arena, &out->threads, ids_of_object(thread));
        }
    }
    return JDWP_OK;
}

static JdwpError change_suspension(JdwpId thread, int change) {
    DebugThread *record = NULL;
    JDWP_TRY(thread ? threads_retain(thread, &record) : JDWP_OK);
    if (thread && !record) {
        threads_suspend_absent(thread, change);
        requests_update_interests();
    } else {
        (change > 0 ? threads_suspend : threads_resume)(record);
    }
    return JDWP_OK;
}

JdwpError live_suspend(UNUSED TargetCall *call, JdwpId thread) {
    return change_suspension(thread, 1);
}

JdwpError live_resume(UNUSED TargetCall *call, JdwpId thread) {
    ids_age();
    return change_suspension(thread, -1);
}

static JdwpError find_running(JdwpId id, Thread **out) {
    DebugThread *record;
    JDWP_TRY(threads_retain(id, &record));
    *out = record ? record->thread : NULL;
    return record ? JDWP_OK : JDWP_ERROR_INVALID_THREAD;
}

static void interrupt(Thread *target) {
    *thread_object_interrupt_flag(target->object) = true;
    thread_unpark(target->platform);
    thread_wake(target);
}

JdwpError live_interrupt(UNUSED TargetCall *call, JdwpId thread) {
    Thread *target;
    JDWP_TRY(find_running(thread, &target));
    interrupt(target);
    /* Only the library can make a parked one runnable. */
    bool is_done = !target->virtual || call_on_new_thread(UPCALL_INTERRUPT_VIRTUAL, target->object);
    return is_done ? JDWP_OK : JDWP_ERROR_OUT_OF_MEMORY;
}

JdwpError live_stop(UNUSED TargetCall *call, JdwpId thread, JdwpId throwable) {
    Thread *target;
    Object *exception;
    JDWP_TRY(find_running(thread, &target));
    JDWP_TRY(ids_object(throwable, &exception));
    if (!object_is_instance(exception, known.Throwable)) {
        return JDWP_ERROR_INVALID_OBJECT;
    }
    if (virtual_threads_is_in_library(threads_record(target))) {
        return JDWP_ERROR_OPAQUE_FRAME;
    }
    thread_request_throw(target, exception);
    interrupt(target); /* so that it does not sleep through it */
    return JDWP_OK;
}
