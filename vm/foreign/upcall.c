/* Calls from C into a method handle, through a function pointer. */
#include <string.h>

#include "vm/foreign/signature.h"
#include "vm/foreign/trampolines.h"
#include "vm/heap/heap.h"
#include "vm/jdk/builtin.h"
#include "vm/jit/c_convention.h"
#include "vm/jni/hooks.h"
#include "vm/jni/script.h"
#include "vm/library/fields.h"
#include "vm/outside/events.h"
#include "vm/outside/output.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"

typedef struct UpcallStub {
    CSignature signature;
    Handle target;  /* a global root */
    void *function; /* by which a script knows it */
} UpcallStub;

/* ---- Threads that C has started. They stay attached, as daemons, until they end. ---- */

static pthread_key_t attachment;

static void detach(UNUSED void *env) {
    java_vm->DetachCurrentThread(&java_vm);
}

static void create_attachment_key(void) {
    if (pthread_key_create(&attachment, detach)) {
        fatal("cannot attach a thread for an upcall: no thread-specific key is left");
    }
}

static Thread *attach(void) {
    static pthread_once_t created = PTHREAD_ONCE_INIT;
    pthread_once(&created, create_attachment_key);
    void *env;
    if (java_vm->AttachCurrentThreadAsDaemon(&java_vm, &env, NULL) != JNI_OK) {
        fatal("cannot attach a thread for an upcall");
    }
    pthread_setspecific(attachment, env);
    return current_thread;
}

/* ---- The call ---- */

/* The library ends the program when the target throws. This is for what escapes even that, such as
   a StackOverflowError on the way in. C cannot be unwound, and has no result to go on with. */
static _Noreturn void exit_uncaught(Thread *thread) {
    Handle exception = handle_new(thread, exception_take(thread));
    thread_open_reserve(thread);
    call_virtual(thread, exception, "printStackTrace", "()V");
    exception_take(thread);
    output_format(STANDARD_ERROR,
                  "Unrecoverable uncaught exception encountered. The VM will now exit\n");
    vm_exit(thread, 1);
}

/* The first argument is the target. */
static Value call_handle(Thread *thread, const Value *arguments) {
    exception_take(thread); /* one that JNI has left pending is dropped, as on HotSpot */
    Value result = call_method(thread, method_handle_entry(*arguments[0].handle), NULL, arguments);
    if (UNLIKELY(thread->exception)) {
        exit_uncaught(thread);
    }
    return result;
}

static Value call_target(Thread *thread, const UpcallStub *stub, void **cells,
                         char *return_buffer) {
    const CSignature *signature = &stub->signature;
    Value arguments[1 + signature->parameter_count];
    arguments[0].handle = stub->target;
    for (unsigned i = 0; i < signature->parameter_count; i++) {
        unsigned cell = signature->parameters[i].cell;
        arguments[1 + i] = cell == CELL_RETURN_BUFFER ? (Value){.j = (intptr_t)return_buffer}
                                                      : *(Value *)cells[cell - CELL_FIRST_ARGUMENT];
    }
    SCRIPT(thread, upcall, (int64_t)stub->function, &arguments[1],
           signature->parameter_count * sizeof(Value));
    return call_handle(thread, arguments);
}

/* The target may free its own stub, so that is not read after the call. */
static void receive(UNUSED ffi_cif *interface, void *result, void **cells, void *data) {
    const UpcallStub *stub = data;
    unsigned result_count = stub->signature.result_count;
    size_t second_offset = c_signature_second_result_offset(&stub->signature);
    Thread *thread = current_thread ? current_thread : attach();
    if (UNLIKELY(thread->place == THREAD_INSIDE)) {
        fatal("wrong thread state for upcall: a critical function has called back into Java");
    }
    _Alignas(Value) char buffer[C_FLOAT_REGISTER_SIZE * MOST_RESULTS];
    Value single = call_target(gate_open(thread), stub, cells, buffer);
    gate_close(&thread);
    Value *results = result;
    if (result_count == MOST_RESULTS) {
        memcpy(&results[0], buffer, sizeof(Value));
        memcpy(&results[1], buffer + second_offset, sizeof(Value));
    } else if (result_count) {
        results[0] = single;
    }
}

/* ---- Stubs ---- */

enum { TARGET, ABI, REGISTERS };

static void free_stub(UpcallStub *stub) {
    heap_delete_root(stub->target);
    c_signature_free(&stub->signature);
    free(stub);
}

static void *make_stub(const Value *slots) {
    const Object *registers = slots[REGISTERS].object;
    UpcallStub *stub = allocate_zeroed(sizeof *stub);
    stub->target = heap_new_global(slots[TARGET].object);
    c_signature_read(&stub->signature, method_handle_type(*stub->target),
                     call_registers_arguments(registers), call_registers_results(registers));
    void *function = stub->function = trampoline_new(&stub->signature.interface, receive, stub);
    if (!function) {
        free_stub(stub);
    }
    return function;
}

/* A replay has no stubs, only their targets: a recorded function pointer -> a global root. */
static Table replayed_targets;

/* For 0 the library throws OutOfMemoryError. */
BUILTIN(make_upcall) {
    int64_t function = RECORDED(EVENT_VALUE, is_in_replay() ? 0 : (intptr_t)make_stub(slots));
    if (is_in_replay() && function) {
        table_put(&replayed_targets, function, heap_new_global(slots[TARGET].object));
    }
    return (Value){.j = function};
}

BUILTIN(free_upcall) {
    if (is_in_replay()) {
        heap_delete_root(slots[0].j ? table_remove(&replayed_targets, slots[0].j) : NULL);
    } else {
        free_stub(trampoline_free((void *)(intptr_t)slots[0].j));
    }
    return (Value){.i = true};
}

/* Whether the handle takes that many values, none of them a reference. */
static bool takes_numbers(const Object *handle, size_t count) {
    const char *descriptor = method_handle_entry(handle)->descriptor->text;
    const char *rest = descriptor_skip(descriptor + 1);
    return descriptor_argument_count(descriptor) == 1 + count && rest[strcspn(rest, "L[)")] == ')';
}

PERFORM(upcall) {
    Handle target = arguments[0].j ? table_get(&replayed_targets, arguments[0].j) : NULL;
    size_t count = (size_t)arguments[2].j / sizeof(Value);
    if (!target || !takes_numbers(*target, count)) {
        replay_diverge("native code made an upcall that the replay does not have");
    }
    Value values[1 + count];
    values[0].handle = target;
    memcpy(&values[1], ARGUMENT(1), count * sizeof(Value));
    call_handle(jni_env_thread(env), values);
    return NO_VALUE;
}
