/* The two errors that must be thrown without the resource that ran out. Neither constructor is run.
 */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "vm/heap/heap.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/library/thread_fields.h"
#include "vm/options/options.h"
#include "vm/outside/events.h"
#include "vm/runtime/classes.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/hooks.h"
#include "vm/runtime/strings.h"
#include "vm/threads/walker.h"

/* Shared errors without a trace, for a heap with no room even for a new error. */
static struct {
    const char *message;
    Handle error;
} spare_errors[] = {{"Java heap space", NULL}, {"Metaspace", NULL}};
static Handle spare_overflow;

static Object *new_error(Thread *thread, Class *class, const char *message) {
    HANDLE_SCOPE(thread);
    Handle text = handle_new(thread, string_new(thread, message));
    Object *error = thread->exception ? NULL : heap_new_instance(thread, class);
    if (error) {
        throwable_set_message(error, handle_get(text));
    }
    return error;
}

/* With no room, an OutOfMemoryError is pending instead. */
static void throw_with_trace(Thread *thread, Class *class, const char *message) {
    HANDLE_SCOPE(thread);
    exception_take(thread);
    Handle error = handle_new(thread, new_error(thread, class, message));
    if (error) {
        backtrace_fill(thread, error);
        thread->exception = *error;
    }
}

bool exceptions_preallocate(Thread *thread) {
    if (!KNOWN(thread, StackOverflowError) || !KNOWN(thread, OutOfMemoryError)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(spare_errors); i++) {
        spare_errors[i].error =
            heap_new_global(new_error(thread, known.OutOfMemoryError, spare_errors[i].message));
    }
    spare_overflow = heap_new_global(new_error(thread, known.StackOverflowError, NULL));
    released_slot_marker = heap_new_global(heap_new_instance(thread, known.Object));
    return !thread->exception;
}

static Object *spare_error(const char *message) {
    Handle error = spare_errors[0].error;
    if (!error) {
        fatal("out of memory while starting (%s): the limit is too small", message);
    }
    for (size_t i = 0; i < COUNT_OF(spare_errors); i++) {
        error = same_text(spare_errors[i].message, message) ? spare_errors[i].error : error;
    }
    return *error;
}

/* The commands run with this thread outside, so that they can attach to the VM and inspect it. A
   second thread that runs out meanwhile must not end the process under them. */
static void obey_options(Thread *thread, const char *message) {
    static _Atomic bool has_run_out;
    if (atomic_exchange(&has_run_out, true)) {
        return;
    }
    if (options.on_out_of_memory.count) {
        thread_leave(thread, THREAD_BLOCKED);
        dprintf(STDOUT_FILENO, "#\n# java.lang.OutOfMemoryError: %s\n", message);
        user_commands_run(&options.on_out_of_memory, STDOUT_FILENO);
        thread_enter(thread);
    }
    if (options.crash_on_out_of_memory) {
        print_recorded(STANDARD_OUTPUT, "Aborting due to java.lang.OutOfMemoryError: %s\n",
                       message);
        record_finish();
        abort();
    }
    if (options.exit_on_out_of_memory) {
        print_recorded(STANDARD_OUTPUT, "Terminating due to java.lang.OutOfMemoryError: %s\n",
                       message);
        record_finish();
        record_exit_status(3);
        _exit(3);
    }
}

/* Either error may cut short the code that restores a thread's scoped values. The library counts
   on the VM to forget them, and then finds them again on the stack. */
static void forget_scoped_values(Thread *thread) {
    if (thread->current) {
        thread->platform->scoped_value_cache = NULL;
        thread_object_forget_bindings(thread->current);
    }
}

/* How much of an OutOfMemoryError there was room for. An EVENT_OUT_OF_MEMORY has the place of its
   moment, its message, and this. */
typedef enum Detail { DETAIL_SPARE, DETAIL_MESSAGE, DETAIL_TRACE } Detail;

static Detail throw_with_detail(Thread *thread, const char *message, Detail most) {
    thread->may_use_heap_reserve = true;
    bool was_filling = thread->is_filling_backtrace;
    thread->is_filling_backtrace |= most < DETAIL_TRACE; /* which leaves the trace empty */
    throw_with_trace(thread, known.OutOfMemoryError, message);
    thread->is_filling_backtrace = was_filling;
    thread->may_use_heap_reserve = false;
    if (most == DETAIL_SPARE || thread->exception == *spare_errors[0].error) {
        thread->exception = spare_error(message);
        return DETAIL_SPARE;
    }
    return throwable_has_backtrace(thread->exception) ? DETAIL_TRACE : DETAIL_MESSAGE;
}

static void record_out_of_memory(Thread *thread, const char *message, Detail detail) {
    uint64_t place = moment_of(thread).place;
    record_begin(EVENT_OUT_OF_MEMORY);
    record_number(place);
    record_text(message);
    record_number(detail);
    record_end();
}

bool out_of_memory_is_due(Thread *thread, const char *message) {
    if (!is_replaying() || thread->service || thread->may_use_heap_reserve ||
        !replay_next_is(EVENT_OUT_OF_MEMORY)) {
        return false;
    }
    Fields fields = replay_peek()->fields;
    uint64_t place;
    const char *recorded;
    return fields_take_number(&fields, &place) && fields_take_text(&fields, &recorded) &&
           recorded && same_text(recorded, message) && place == moment_of(thread).place;
}

static Detail replay_out_of_memory(Thread *thread, const char *message) {
    replay_await();
    if (!out_of_memory_is_due(thread, message)) {
        replay_diverge("it ran out of memory (%s) where the recorded run did not; a larger -Xmx "
                       "may help",
                       message);
    }
    replay_begin(EVENT_OUT_OF_MEMORY);
    replay_number();
    replay_text();
    return (Detail)replay_number_below(DETAIL_TRACE + 1);
}

void throw_out_of_memory(Thread *thread, const char *message) {
    forget_scoped_values(thread);
    if (thread->may_use_heap_reserve || thread->service || !spare_errors[0].error) {
        thread->exception = spare_error(message);
        return;
    }
    if (is_replaying()) {
        throw_with_detail(thread, message, replay_out_of_memory(thread, message));
        replay_end();
        return;
    }
    Detail detail = throw_with_detail(thread, message, DETAIL_TRACE);
    if (is_recording()) {
        record_out_of_memory(thread, message, detail);
    }
    thread_open_reserve(thread);
    heap_dump_on_out_of_memory(thread, message);
    dump_on_out_of_memory(thread);
    thread_close_reserve(thread);
    obey_options(thread, message);
}

void throw_stack_overflow(Thread *thread) {
    forget_scoped_values(thread);
    thread_open_reserve(thread);
    bool reserve_was_open = thread->may_use_heap_reserve;
    thread->may_use_heap_reserve = true;
    throw_with_trace(thread, known.StackOverflowError, NULL);
    thread->may_use_heap_reserve = reserve_was_open;
    if (object_class(thread->exception) != known.StackOverflowError) {
        thread->exception = *spare_overflow;
    }
    dump_on_overflow(thread);
    thread_close_reserve(thread);
}

bool stack_overflow_try_reserve(Thread *thread) {
    FrameCursor outermost = {0};
    if (thread->reserve_depth) {
        return false;
    }
    EACH_FRAME (cursor, thread) {
        outermost =
            cursor.body && cursor.method->traits & TRAIT_RESERVED_STACK ? cursor : outermost;
    }
    if (outermost.method) {
        frame_mark(&outermost, FRAME_USES_RESERVE);
        thread_open_reserve(thread);
    }
    return outermost.method;
}

void stack_overflow_throw_delayed(Thread *thread) {
    forget_scoped_values(thread);
    throw_with_trace(thread, known.StackOverflowError,
                     "Delayed StackOverflowError due to ReservedStackAccess annotated method");
    dump_on_overflow(thread);
    thread_close_reserve(thread);
}
