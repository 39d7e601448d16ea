#include "vm/start/boot.h"

#include <stdio.h>
#include <unistd.h>

#include "vm/core/names.h"
#include "vm/debug/debug.h"
#include "vm/dump/dump.h"
#include "vm/heap/heap.h"
#include "vm/host/memory.h"
#include "vm/jdk/libjava.h"
#include "vm/jdk/thread_object.h"
#include "vm/jit/jit.h"
#include "vm/jni/binding.h"
#include "vm/jni/script_output.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/link/boot_path.h"
#include "vm/link/define.h"
#include "vm/link/link.h"
#include "vm/options/log.h"
#include "vm/options/options.h"
#include "vm/runtime/boxes.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/start/recording.h"
#include "vm/start/signals.h"
#include "vm/threads/safepoint.h"
#include "vm/tools/flags.h"
#include "vm/tools/perf_data.h"
#include "vm/tools/watchdog.h"

void (*vm_exit_hook)(int status);

static bool start_core_classes(Thread *thread) {
    if (!classes_bootstrap(thread) || !KNOWN(thread, String)) {
        return false;
    }
    library_enable_compact_strings();
    return KNOWN(thread, System) && KNOWN(thread, Class) && KNOWN(thread, ThreadGroup);
}

static bool start_main_thread(Thread *thread) {
    HANDLE_SCOPE(thread);
    system_thread_group = heap_new_global(call_library(thread, UPCALL_NEW_SYSTEM_GROUP).object);
    Handle name = handle_new(thread, string_new(thread, "main"));
    main_thread_group = heap_new_global(call_new(thread, known.ThreadGroup,
                                                 "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
                                                 system_thread_group, name));
    return !thread->exception && thread_object_create_main(thread);
}

static bool describe_machine(Thread *thread) {
    Class *constants = KNOWN(thread, UnsafeConstants);
    if (constants) {
        library_describe_machine(getpagesize());
    }
    return constants;
}

static bool run_first_phase(Thread *thread) {
    if (KNOWN(thread, Module) && describe_machine(thread) && exceptions_preallocate(thread) &&
        boot_class(thread, "java/lang/reflect/Method") && KNOWN(thread, Finalizer)) {
        call_library(thread, UPCALL_INIT_PHASE_1);
    }
    return !thread->exception && signals_start(thread);
}

/* A full stack could not initialise these when it first needs them. */
static bool prepare_exceptions(Thread *thread) {
    static const char *const names[] = {
        "java/lang/NullPointerException",         "java/lang/ClassCastException",
        "java/lang/ArrayStoreException",          "java/lang/ArithmeticException",
        "java/lang/IllegalMonitorStateException", "java/lang/IllegalArgumentException"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!boot_class(thread, names[i])) {
            return false;
        }
    }
    return true;
}

/* From JDK 21 on reflection runs on method handles, once this class has said that they are ready.
 */
static bool enable_method_handles(Thread *thread) {
    return jdk_release < 21 || KNOWN(thread, MethodHandleNatives);
}

/* On failure the library prints the reason itself. */
static bool start_module_system(Thread *thread) {
    return !call_library(thread, UPCALL_INIT_PHASE_2, false, false).i && !thread->exception;
}

static bool start_class_loaders(Thread *thread) {
    call_library(thread, UPCALL_INIT_PHASE_3);
    system_class_loader = heap_new_global(call_library(thread, UPCALL_SYSTEM_LOADER).object);
    platform_class_loader = heap_new_global(call_library(thread, UPCALL_PLATFORM_LOADER).object);
    return !thread->exception;
}

/* System.err may not exist yet, so this uses no Java code. */
static void report_failure(Thread *thread) {
    AUTO_RELEASE Arena arena = {0};
    const char *prefix = "Error occurred during initialization of VM\n";
    for (Object *error = thread->exception, *last = NULL; error && error != last;
         last = error, error = throwable_cause(error)) {
        AUTO_FREE char *message = string_text(throwable_message(error));
        printf("%s%s%s%s\n", prefix, class_name(&arena, object_class(error)), message ? ": " : "",
               message ? message : "");
        prefix = "Caused by: ";
    }
    fflush(stdout);
}

Thread *vm_boot(void) {
    vm_start_time = monotonic_nanoseconds();
    memory_initialize();
    boot_path_open();
    if (!heap_initialize() || !dump_initialize() || !libjava_open() || !debug_initialize()) {
        return NULL;
    }
    flags_print_at_start();
    perf_data_start();
    Thread *thread = thread_attach();
    if (!thread) {
        fputs("Error: cannot reserve the main thread's stack\n", stderr);
        return NULL;
    }
    /* The library's start-up is over before compiling any of it could pay. */
    if (options.compile_everything) {
        jit_initialize(thread);
    }
    if (!start_core_classes(thread) || !start_main_thread(thread) || !run_first_phase(thread) ||
        !prepare_exceptions(thread) || !boxes_initialize(thread) ||
        !enable_method_handles(thread) || !start_module_system(thread) ||
        !start_class_loaders(thread)) {
        report_failure(thread);
        return NULL;
    }
    jit_initialize(thread);
    watchdog_start();
    return debug_on_vm_start(thread) ? thread : NULL;
}

void vm_shut_down(Thread *thread) {
    thread_await_last(thread);
    /* If the heap is still full, the program has had its OutOfMemoryError already. */
    thread->is_ending_without_memory = true;
    call_library(thread, UPCALL_SHUT_DOWN);
    exception_take(thread);
    script_output_finish();
    recording_finish();
    debug_on_vm_death(thread);
    /* Daemons stay stopped while the process ends. */
    safepoint_begin(thread);
}

void vm_exit(Thread *thread, int status) {
    script_output_finish();
    recording_finish();
    debug_on_vm_death(thread);
    safepoint_begin(thread);
    if (vm_exit_hook) {
        vm_exit_hook(status);
    }
    exit(status);
}
