#include "vm/jdk/thread_object.h"

#include <stdio.h>
#include <sys/prctl.h>

#include "vm/continuations/hooks.h"
#include "vm/core/names.h"
#include "vm/heap/heap.h"
#include "vm/jdk/hooks.h"
#include "vm/library/known.h"
#include "vm/library/thread_fields.h"
#include "vm/link/link.h"
#include "vm/options/run_mode.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/threads/counters.h"
#include "vm/threads/monitor.h"
#include "vm/threads/park.h"
#include "vm/threads/status.h"

enum { NORMAL_PRIORITY = 5, SYSTEM_PRIORITY = 9 };

Handle system_thread_group;
Handle main_thread_group;

#define NAMED_CONSTRUCTOR "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"
#define UNNAMED_CONSTRUCTOR "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V"

/* From JDK 21 on a group keeps no list of its threads. */
static void join_group(Thread *thread, Handle group, Handle object) {
    if (upcall_exists(UPCALL_JOIN_GROUP)) {
        call_library(thread, UPCALL_JOIN_GROUP, group, object);
    }
}

/* Thread's constructor reads the current thread, which here is the one under construction. */
static bool construct_own(Thread *thread, const char *name, Handle group, bool daemon) {
    HANDLE_SCOPE(thread);
    Object *object = KNOWN(thread, Thread) ? heap_new_instance(thread, known.Thread) : NULL;
    if (!object) {
        return false;
    }
    thread_object_set_priority(object, NORMAL_PRIORITY);
    thread_object_bind(thread, object);
    thread->daemon = daemon;
    Method *constructor = class_declared_method(
        known.Thread, SYMBOL("<init>"), symbol_of(name ? NAMED_CONSTRUCTOR : UNNAMED_CONSTRUCTOR));
    Value arguments[] = {{.handle = group},
                         {.handle = handle_new(thread, string_new(thread, name))}};
    if (!thread->exception) {
        call_method(thread, constructor, &thread->object, arguments);
    }
    /* From JDK 21 on these have no place until the constructor has run. */
    thread_object_set_daemon(thread->object, daemon);
    thread_object_set_status(thread->object, STATUS_RUNNABLE);
    return !thread->exception;
}

bool thread_object_create_main(Thread *thread) {
    return construct_own(thread, "main", main_thread_group, false);
}

bool thread_create_object(Thread *thread, const char *name, Handle group, bool daemon) {
    group = group ? group : main_thread_group;
    if (construct_own(thread, name, group, daemon)) {
        join_group(thread, group, &thread->object);
    }
    return !thread->exception;
}

static Object *thread_object_new_system(Thread *thread, const char *name) {
    HANDLE_SCOPE(thread);
    Handle text = handle_new(thread, string_new(thread, name));
    Handle object = handle_new(
        thread, call_new(thread, known.Thread, NAMED_CONSTRUCTOR, system_thread_group, text));
    if (!object) {
        return NULL;
    }
    thread_object_set_priority(*object, SYSTEM_PRIORITY);
    thread_object_set_daemon(*object, true);
    join_group(thread, system_thread_group, object);
    return thread->exception ? NULL : *object;
}

void thread_object_name_native(Thread *thread) {
    if (is_in_replay()) {
        return; /* all share the process's first thread, whose name is the process's */
    }
    AUTO_FREE char *name = string_text(thread_object_name(thread->object));
    prctl(PR_SET_NAME, name);
}

static void thread_object_run(Thread *thread) {
    thread_object_name_native(thread);
    if (!offsets.Thread_stillborn || !FIELD(uint8_t, thread->object, offsets.Thread_stillborn)) {
        call_virtual(thread, &thread->object, "run", "()V");
    }
}

bool thread_object_has_handler(const Thread *thread) {
    const Object *group = thread_object_group(thread->object);
    while (group && object_class(group) == known.ThreadGroup) {
        group = thread_group_parent(group);
    }
    return group || object_get(thread->object, offsets.Thread_uncaughtExceptionHandler) ||
           object_get(class_mirror(known.Thread), offsets.Thread_defaultUncaughtExceptionHandler);
}

static void thread_object_dispatch_uncaught(Thread *thread, Handle exception) {
    call_library(thread, UPCALL_DISPATCH_UNCAUGHT, &thread->object, exception);
    if (thread->exception) {
        AUTO_RELEASE Arena arena = {0};
        AUTO_FREE char *name = string_text(thread_object_name(thread->object));
        fprintf(stderr,
                "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
                class_name(&arena, object_class(exception_take(thread))), name);
    }
}

static void thread_object_exit(Thread *thread) {
    call_library(thread, UPCALL_END_THREAD, &thread->object);
    exception_take(thread);
}

void thread_object_end(Thread *thread) {
    HANDLE_SCOPE(thread);
    if (thread->exception) {
        Handle exception = handle_new(thread, exception_take(thread));
        dump_on_uncaught(thread, exception);
        thread_object_dispatch_uncaught(thread, exception);
        dump_report_uncaught(exception);
    }
    thread_object_exit(thread);
    if (debug_wants(DEBUG_THREADS) || thread->debug) {
        debug_on_thread_end(thread);
    }
    native_release_thread(thread);
    /* Those who join wait on the Thread's own monitor. */
    monitor_enter(thread, &thread->object);
    thread_object_unbind(thread);
    monitor_notify(thread, thread->object, true);
    /* Once join has returned, this thread must be no root of its object. */
    Object *object = thread->object;
    thread_list_lock();
    thread->object = NULL;
    thread_list_unlock();
    monitor_exit(thread, object);
}

bool thread_start(Thread *thread, Handle object) {
    return thread_spawn(thread, object, thread_object_run);
}

bool thread_start_system(Thread *thread, const char *name, void (*body)(Thread *thread)) {
    HANDLE_SCOPE(thread);
    Handle object = handle_new(thread, thread_object_new_system(thread, name));
    return object && thread_spawn(thread, object, body);
}
