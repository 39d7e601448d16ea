#include "vm/runtime/exception.h"

#include <stdio.h>
#include <string.h>

#include "vm/core/loader.h"
#include "vm/core/lookup.h"
#include "vm/core/names.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/outside/events.h"
#include "vm/runtime/call.h"
#include "vm/runtime/hooks.h"
#include "vm/runtime/strings.h"

_Atomic unsigned exception_observers;
_Atomic unsigned caught_exception_observers;

static void require_java(const Thread *thread, const char *class_name, const char *message) {
    if (!known.OutOfMemoryError || (thread->service && !thread->object)) {
        if (is_replaying()) {
            replay_diverge("it threw %s before Java code can run", class_name);
        }
        fatal("%s before Java code can run: %s", class_name, message ? message : "");
    }
}

static void construct_and_throw(Thread *thread, const char *class_name, const char *message,
                                Handle cause) {
    HANDLE_SCOPE(thread);
    require_java(thread, class_name, message);
    Class *class = boot_class(thread, class_name);
    Handle text = class ? handle_new(thread, string_new(thread, message)) : NULL;
    bool with_cause =
        class && cause &&
        class_declared_method(class, SYMBOL("<init>"), SYMBOL("(Ljava/lang/Throwable;)V")) && !text;
    Handle exception =
        handle_new(thread, with_cause ? call_new(thread, class, "(Ljava/lang/Throwable;)V", cause)
                           : text     ? call_new(thread, class, "(Ljava/lang/String;)V", text)
                                      : call_new(thread, class, "()V"));
    if (exception) {
        if (cause && !with_cause) {
            throwable_set_cause(*exception, *cause);
        }
        thread->exception = *exception;
    }
}

static void throw_formatted(Thread *thread, const char *class_name, bool wrap, const char *format,
                            va_list arguments) {
    HANDLE_SCOPE(thread);
    AUTO_BUFFER Buffer message = {0};
    if (format) {
        buffer_format_list(&message, format, arguments);
    }
    Handle cause = handle_new(thread, exception_take(thread));
    construct_and_throw(thread, class_name, format ? buffer_text(&message) : NULL,
                        wrap ? cause : NULL);
}

void throw_new(Thread *thread, const char *class_name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(thread, class_name, false, format, arguments);
    va_end(arguments);
}

void throw_wrapped(Thread *thread, const char *class_name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(thread, class_name, true, format, arguments);
    va_end(arguments);
}

/* As throw_new, without looking anything up by name. */
static void throw_common(Thread *thread, Upcall constructor, const char *message) {
    require_java(thread, upcall_rows[constructor].class_name, message);
    HANDLE_SCOPE(thread);
    exception_take(thread);
    Handle text = handle_new(thread, string_new(thread, message));
    Object *exception = call_library(thread, constructor, text).object;
    if (exception) {
        thread->exception = exception;
    }
}

void throw_null_pointer(Thread *thread) {
    throw_common(thread, UPCALL_NEW_NULL_POINTER, NULL);
}

void throw_division_by_zero(Thread *thread) {
    throw_common(thread, UPCALL_NEW_ARITHMETIC, "/ by zero");
}

void throw_array_index(Thread *thread, int32_t index, int32_t length) {
    char message[sizeof "Index -2147483648 out of bounds for length -2147483648"];
    snprintf(message, sizeof message, "Index %d out of bounds for length %d", index, length);
    throw_common(thread, UPCALL_NEW_ARRAY_INDEX, message);
}

void throw_array_store(Thread *thread, const Class *value_class) {
    AUTO_RELEASE Arena arena = {0};
    throw_new(thread, "java/lang/ArrayStoreException", "%s", class_name(&arena, value_class));
}

bool exception_is(const Thread *thread, const char *class_name) {
    for (const Class *class = thread->exception ? object_class(thread->exception) : NULL; class;
         class = class->super) {
        if (class->loader == &boot_loader && same_text(class->name->text, class_name)) {
            return true;
        }
    }
    return false;
}

void exception_notice(Thread *thread) {
    if (thread->exception == thread->noticed_exception) {
        return;
    }
    dump_on_throw(thread);
    if (debug_wants(DEBUG_EXCEPTIONS)) {
        debug_on_exception(thread);
    }
    thread->noticed_exception = thread->exception;
}
