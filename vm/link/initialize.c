/* Linking and initialisation (JVMS 5.4 and 5.5). */
#include <sched.h>

#include "vm/core/names.h"
#include "vm/heap/heap.h"
#include "vm/host/mutex.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/library/thread_fields.h"
#include "vm/link/hooks.h"
#include "vm/link/layout.h"
#include "vm/link/link.h"
#include "vm/link/resolve.h"
#include "vm/link/verify.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/threads/park.h"

static Mutex claims_lock = MUTEX(INITIALIZATION);
static Condition claim_released;

/* With the mutex. A recording must not show a wait for the debugger's thread, so that one keeps the
   token. It is short: that thread only links. */
static void await_release(Thread *thread, const Class *class) {
    if (thread->platform->turn && class->initializer->service) {
        mutex_unlock(&claims_lock);
        thread_poll(thread);
        sched_yield();
        mutex_lock(&claims_lock);
    } else {
        condition_await(thread, &claim_released, &claims_lock);
    }
}

/* Only the thread that has claimed a class changes its state. False if this thread already has. */
static bool claim(Thread *thread, Class *class) {
    mutex_lock(&claims_lock);
    bool fresh = class->initializer != thread;
    while (fresh && class->initializer) {
        thread->awaited_class = class;
        await_release(thread, class);
    }
    thread->awaited_class = NULL;
    class->initializer = thread;
    mutex_unlock(&claims_lock);
    return fresh;
}

static bool is_awaited(const Class *class) {
    VECTOR_EACH (waiter, &claim_released) {
        if ((*waiter)->awaited_class == class) {
            return true;
        }
    }
    return false;
}

static void release(Class *class, bool claimed) {
    if (claimed) {
        mutex_lock(&claims_lock);
        class->initializer = NULL;
        if (is_awaited(class)) {
            condition_wake_all(&claim_released);
        }
        mutex_unlock(&claims_lock);
    }
}

static bool set_constant_values(Thread *thread, Class *class) {
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (!field->constant_value) {
            continue;
        }
        ConstantPool *pool = field->attributes.pool;
        Value value = field->type == TYPE_REFERENCE
                          ? (Value){.object = handle_get(
                                        resolve_constant(thread, pool, field->constant_value))}
                          : pool_number(pool, field->constant_value);
        if (thread->exception) {
            return false;
        }
        object_write(class_mirror(class), field->offset, field->type, value);
    }
    return true;
}

/* The claim outlasts the debugger's event, so no thread runs the class before its probes are in. */
static bool prepare(Thread *thread, Class *class) {
    bool claimed = claim(thread, class);
    if (class->state == CLASS_LOADED && layout_vtable(thread, class) &&
        set_constant_values(thread, class)) {
        jit_on_class_linked(thread, class);
        class->state = CLASS_LINKED;
        if (debug_wants(DEBUG_CLASSES)) {
            debug_on_class_prepared(thread, class);
        }
    }
    release(class, claimed);
    return class->state >= CLASS_LINKED;
}

bool class_link(Thread *thread, Class *class) {
    if (class->state >= CLASS_LINKED) {
        return true;
    }
    if (!thread_check_native_stack(thread) || (class->super && !class_link(thread, class->super))) {
        return false;
    }
    for (unsigned i = 0; i < class->interface_count; i++) {
        if (!class_link(thread, class->interfaces[i])) {
            return false;
        }
    }
    return (class->trusted || verify_class(thread, class)) &&
           (class->state >= CLASS_LINKED || prepare(thread, class));
}

static bool declares_default_method(const Class *interface) {
    for (unsigned i = 0; i < interface->method_count; i++) {
        if (!(interface->methods[i]->access & (ACC_ABSTRACT | ACC_STATIC))) {
            return true;
        }
    }
    return false;
}

/* `visited` keeps a lattice of interfaces from being walked along each of its paths. */
static bool initialize_interfaces(Thread *thread, const Class *class, Table *visited) {
    for (unsigned i = 0; i < class->interface_count; i++) {
        Class *interface = class->interfaces[i];
        if (interface->interface_count && !table_get(visited, (uintptr_t)interface)) {
            table_put(visited, (uintptr_t)interface, interface);
            if (!thread_check_native_stack(thread) ||
                !initialize_interfaces(thread, interface, visited)) {
                return false;
            }
        }
        if (!class_is_initialized(interface) && declares_default_method(interface) &&
            !class_initialize(thread, interface)) {
            return false;
        }
    }
    return true;
}

static bool initialize_supertypes(Thread *thread, const Class *class) {
    Table visited = {0};
    bool initialized =
        class_is_interface(class) || ((!class->super || class_initialize(thread, class->super)) &&
                                      initialize_interfaces(thread, class, &visited));
    table_free(&visited);
    return initialized;
}

/* Later users get a summary as the cause, since the exception itself could keep classes alive. */
static void remember_failure(Thread *thread, Class *class) {
    HANDLE_SCOPE(thread);
    AUTO_RELEASE Arena arena = {0};
    Handle failure = handle_new(thread, exception_take(thread));
    AUTO_FREE char *detail = string_text(throwable_message(*failure));
    AUTO_FREE char *thread_name =
        thread->object ? string_text(thread_object_name(thread->object)) : NULL;
    throw_new(thread, "java/lang/ExceptionInInitializerError",
              "Exception %s%s%s [in thread \"%s\"]", class_name(&arena, object_class(*failure)),
              detail ? ": " : "", detail ? detail : "", thread_name ? thread_name : "main");
    if (exception_is(thread, "java/lang/ExceptionInInitializerError")) {
        class->initialization_error = heap_new_class_root(class, exception_take(thread));
        Object *trace =
            call_virtual(thread, failure, "getStackTrace", "()[Ljava/lang/StackTraceElement;")
                .object;
        throwable_replace_trace(*class->initialization_error, trace);
    }
    thread->exception = thread->noticed_exception = *failure;
}

static void run_initializer(Thread *thread, Class *class) {
    class->state = CLASS_INITIALIZING;
    Method *initializer = class_declared_method(class, SYMBOL("<clinit>"), SYMBOL("()V"));
    if (initialize_supertypes(thread, class) && initializer) {
        call_method(thread, initializer, NULL, NULL);
    }
    if (!thread->exception) {
        class->state = CLASS_INITIALIZED;
        return;
    }
    remember_failure(thread, class);
    class->state = CLASS_FAILED;
    if (!exception_is(thread, "java/lang/Error")) {
        throw_wrapped(thread, "java/lang/ExceptionInInitializerError", NULL);
    }
}

bool class_initialize_slowly(Thread *thread, Class *class) {
    if (class->state == CLASS_INITIALIZING && class->initializer == thread) {
        return true;
    }
    if (!class_link(thread, class)) {
        return false;
    }
    bool claimed = claim(thread, class);
    ClassState found = class->state;
    if (found == CLASS_LINKED) {
        run_initializer(thread, class);
    }
    release(class, claimed);
    if (found == CLASS_FAILED) {
        AUTO_RELEASE Arena arena = {0};
        thread->exception = handle_get(class->initialization_error);
        throw_wrapped(thread, "java/lang/NoClassDefFoundError", "Could not initialize class %s",
                      class_name(&arena, class));
    }
    return class->state != CLASS_FAILED;
}

bool class_check_instantiable(Thread *thread, const Class *class, const char *error_class) {
    if (!(class->access & (ACC_ABSTRACT | ACC_INTERFACE)) && class != known.Class) {
        return true;
    }
    AUTO_RELEASE Arena arena = {0};
    throw_new(thread, class == known.Class ? "java/lang/IllegalAccessError" : error_class, "%s",
              class_name(&arena, class));
    return false;
}

Object *class_instantiate(Thread *thread, Class *class, const char *error_class) {
    return class_check_instantiable(thread, class, error_class) && class_initialize(thread, class)
               ? heap_new_instance(thread, class)
               : NULL;
}
