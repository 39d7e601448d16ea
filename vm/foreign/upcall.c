/* Calls from C into a method handle, through a function pointer. */
#include <string.h>

#include "vm/foreign/signature.h"
#include "vm/foreign/trampolines.h"
#include "vm/heap/heap.h"
#include "vm/jdk/builtin.h"
#include "vm/jit/c_convention.h"
#include "vm/jni/hooks.h"
#include "vm/jni/table.h"
#include "vm/library/fields.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"

typedef struct UpcallStub {
    CSignature signature;
    Handle target; /* a global root */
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
    fputs("Unrecoverable uncaught exception encountered. The VM will now exit\n", stderr);
    vm_exit(thread, 1);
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
    exception_take(thread); /* one that JNI has left pending is dropped, as on HotSpot */
    Value result = call_method(thread, method_handle_entry(*stub->target), NULL, arguments);
    if (UNLIKELY(thread->exception)) {
        exit_uncaught(thread);
    }
    return result;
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

static void free_stub(UpcallStub *stub) {
    heap_delete_root(stub->target);
    c_signature_free(&stub->signature);
    free(stub);
}

/* For 0 the library throws OutOfMemoryError. */
BUILTIN(make_upcall) {
    enum { TARGET, ABI, REGISTERS };
    const Object *registers = slots[REGISTERS].object;
    UpcallStub *stub = allocate_zeroed(sizeof *stub);
    stub->target = heap_new_global(slots[TARGET].object);
    c_signature_read(&stub->signature, method_handle_type(*stub->target),
                     call_registers_arguments(registers), call_registers_results(registers));
    void *function = trampoline_new(&stub->signature.interface, receive, stub);
    if (!function) {
        free_stub(stub);
    }
    return (Value){.j = (intptr_t)function};
}

BUILTIN(free_upcall) {
    free_stub(trampoline_free((void *)(intptr_t)slots[0].j));
    return (Value){.i = true};
}
