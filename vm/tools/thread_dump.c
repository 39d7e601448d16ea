#include "vm/tools/thread_dump.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "protocol/support/escape.h"
#include "vm/classfile/attributes.h"
#include "vm/core/names.h"
#include "vm/jdk/thread_object.h"
#include "vm/library/known.h"
#include "vm/library/thread_fields.h"
#include "vm/link/module.h"
#include "vm/options/options.h"
#include "vm/outside/events.h"
#include "vm/runtime/strings.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/walker.h"
#include "vm/tools/deadlock.h"

#define ADDRESS "0x%016" PRIxPTR

typedef struct StatusText {
    ThreadStatus status;
    const char *activity;
    const char *state;
} StatusText;

static const StatusText status_texts[] = {
    {STATUS_RUNNABLE, "runnable", "RUNNABLE"},
    {STATUS_SLEEPING, "waiting on condition", "TIMED_WAITING (sleeping)"},
    {STATUS_WAITING, "in Object.wait()", "WAITING (on object monitor)"},
    {STATUS_TIMED_WAITING, "in Object.wait()", "TIMED_WAITING (on object monitor)"},
    {STATUS_PARKED, "waiting on condition", "WAITING (parking)"},
    {STATUS_TIMED_PARKED, "waiting on condition", "TIMED_WAITING (parking)"},
    {STATUS_BLOCKED, "waiting for monitor entry", "BLOCKED (on object monitor)"},
};

static const StatusText *status_of(const Thread *thread) {
    ThreadStatus status = thread_object_status(thread->object);
    for (size_t i = 0; i < COUNT_OF(status_texts); i++) {
        if (status_texts[i].status == status) {
            return &status_texts[i];
        }
    }
    return status_texts;
}

static void append_name(Buffer *out, const Thread *thread) {
    AUTO_FREE char *name = string_text(thread_object_name(thread->object));
    buffer_append_byte(out, '"');
    escape_text(out, name, name ? strlen(name) : 0, "");
    buffer_append_byte(out, '"');
}

static void append_lock(Buffer *out, const char *relation, const Object *object) {
    AUTO_RELEASE Arena arena = {0};
    const Class *class = object_class(object);
    bool is_mirror = class == known.Class;
    buffer_format(out, "\t- %s <" ADDRESS "> (a %s%s)\n", relation, (uintptr_t)object,
                  is_mirror ? "java.lang.Class for " : "",
                  class_name(&arena, is_mirror ? mirror_class(object) : class));
}

static void append_place(Buffer *out, const FrameCursor *frame, Arena *arena) {
    const Class *holder = frame->method->holder;
    const Module *module = class_module(holder);
    buffer_format(out, "\tat %s.%s(", class_name(arena, holder), frame->method->name->text);
    if (module->name && module->version) {
        buffer_format(out, "%s@%s/", module->name->text, module->version->text);
    } else if (module->name) {
        buffer_format(out, "%s/", module->name->text);
    }
    const Symbol *file = attribute_symbol(holder->attributes, "SourceFile");
    int line = frame->body && file ? body_line_at(frame->body, LARGER(frame->bci, 0)) : -1;
    buffer_append_text(out, !frame->body ? "Native Method" : file ? file->text : "Unknown Source");
    buffer_format(out, line < 0 ? ")\n" : ":%d)\n", line);
}

static void append_wait(Buffer *out, const Thread *thread) {
    const Object *blocker = thread_object_park_blocker(thread->object);
    if (thread->awaited_class) {
        AUTO_RELEASE Arena arena = {0};
        buffer_format(out, "\t- waiting on the Class initialization monitor for %s\n",
                      class_name(&arena, thread->awaited_class));
    } else if (thread->blocked_on) {
        bool entering = status_of(thread)->status == STATUS_BLOCKED;
        append_lock(out, entering ? "waiting to lock" : "waiting on", thread->blocked_on);
    } else if (blocker) {
        append_lock(out, "parking to wait for ", blocker);
    }
}

static void append_stack(Buffer *out, Thread *thread) {
    unsigned depth = 0;
    EACH_FRAME (frame, thread) {
        AUTO_RELEASE Arena arena = {0};
        append_place(out, &frame, &arena);
        if (depth == 0) {
            append_wait(out, thread);
        }
        FrameValues values = frame_values(&frame, &arena);
        for (uint32_t i = values.monitor_count; i-- > 0;) {
            append_lock(out, "locked", values.monitors[i]);
        }
        if (++depth == options.maximum_trace_depth) {
            break;
        }
    }
}

static void append_thread(Buffer *out, Thread *thread) {
    const StatusText *status = status_of(thread);
    append_name(out, thread);
    int kernel_id = thread->carrier->kernel_id;
    buffer_format(out, " #%" PRId64, thread_object_id(thread->object));
    if (jdk_release >= 21) {
        buffer_format(out, " [%d]", kernel_id);
    }
    buffer_format(out, " %sprio=%d os_prio=0 tid=" ADDRESS, thread->daemon ? "daemon " : "",
                  thread_object_priority(thread->object), (uintptr_t)thread);
    buffer_format(out, jdk_release < 21 ? " nid=0x%x %s\n" : " nid=%d %s\n", kernel_id,
                  status->activity);
    Thread *carried = thread_carried_by(thread);
    if (carried) {
        buffer_format(out, "   Carrying virtual thread #%" PRId64 "\n",
                      thread_object_id(carried->object));
        append_stack(out, thread);
        buffer_format(out, "   Mounted virtual thread #%" PRId64 "\n",
                      thread_object_id(carried->object));
    } else {
        buffer_format(out, "   java.lang.Thread.State: %s\n", status->state);
    }
    append_stack(out, carried ? carried : thread);
    buffer_append_byte(out, '\n');
}

static void append_deadlock(Buffer *out, Thread *first) {
    AUTO_RELEASE Arena arena = {0};
    AUTO_BUFFER Buffer stacks = {0};
    buffer_append_text(out, "\nFound one Java-level deadlock:\n=============================\n");
    Thread *thread = first;
    do {
        Wait wait = thread_wait(thread);
        append_name(out, thread);
        if (wait.class) {
            buffer_format(out, ":\n  waiting for the initialization of %s,\n  which is run by ",
                          class_name(&arena, wait.class));
        } else {
            buffer_format(out, ":\n  waiting %s " ADDRESS " (a %s),\n  which is held by ",
                          thread->blocked_on ? "to lock monitor" : "for ownable synchronizer",
                          (uintptr_t)wait.lock, class_name(&arena, object_class(wait.lock)));
        }
        append_name(out, wait.owner);
        buffer_append_text(out, "\n\n");
        append_name(&stacks, thread);
        buffer_append_text(&stacks, ":\n");
        append_stack(&stacks, thread);
        thread = wait.owner;
    } while (thread != first);
    buffer_format(out,
                  "Java stack information for the threads listed above:\n"
                  "===================================================\n%s",
                  buffer_text(&stacks));
}

static void append_deadlocks(Buffer *out) {
    AUTO_RELEASE Arena arena = {0};
    ThreadList cycles = deadlocks_find(&arena, WAITS_FOR_CLASSES);
    VECTOR_EACH (first, &cycles) {
        append_deadlock(out, *first);
    }
    if (cycles.count) {
        buffer_format(out, "\nFound %zu deadlock%s.\n\n", cycles.count,
                      cycles.count > 1 ? "s" : "");
    }
}

/* The names of classes, methods and files may hold any character too. */
static void append_escaped(Buffer *out, const Buffer *text) {
    escape_text(out, text->bytes, text->length, "\n\t");
}

void thread_dump_append_deadlocks(Buffer *out) {
    AUTO_BUFFER Buffer text = {0};
    append_deadlocks(&text);
    append_escaped(out, &text);
}

void thread_dump_append_user_threads(Buffer *out) {
    AUTO_BUFFER Buffer text = {0};
    buffer_append_byte(&text, '\n');
    EACH_THREAD (each) {
        if (each->object && !each->virtual && each->frame &&
            thread_object_group(each->object) != *system_thread_group) {
            append_thread(&text, each);
        }
    }
    append_escaped(out, &text);
}

void thread_dump_append(Thread *thread, Buffer *out) {
    char date[32];
    time_t now = time(NULL);
    strftime(date, sizeof date, "%F %T", localtime_r(&now, &(struct tm){0}));
    buffer_format(out, "%s\nFull thread dump %s (%s %s):\n\n", date,
                  options_property("java.vm.name"), options_property("java.vm.version"),
                  options_property("java.vm.info"));
    AUTO_BUFFER Buffer text = {0};
    safepoint_begin(thread);
    EACH_THREAD (each) {
        if (each->object && !each->virtual) {
            append_thread(&text, each);
        }
    }
    append_deadlocks(&text);
    safepoint_end(thread);
    append_escaped(out, &text);
}

void thread_dump_print(Thread *thread) {
    AUTO_BUFFER Buffer out = {0};
    thread_dump_append(thread, &out);
    if (is_recording()) {
        record_message(STANDARD_OUTPUT, buffer_text(&out));
    }
    thread_leave(thread, THREAD_BLOCKED);
    fwrite(out.bytes, 1, out.length, stdout);
    fflush(stdout);
    thread_enter(thread);
}
