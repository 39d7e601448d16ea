/* Calls from Java into any C function. A downcall handle ends in MethodHandle.linkToNative, whose
   last argument, a NativeEntryPoint, holds a Downcall in place of the address of a stub. */
#include <errno.h>
#include <string.h>

#include "vm/foreign/signature.h"
#include "vm/jdk/builtin.h"
#include "vm/jit/c_convention.h"
#include "vm/jit/hooks.h"
#include "vm/jni/script.h"
#include "vm/library/fields.h"
#include "vm/outside/events.h"
#include "vm/outside/raw_memory.h"
#include "vm/threads/frame.h"

/* Its bit among the library's capturable states. */
enum { CAPTURE_ERRNO = 1 << 2 };

typedef struct Downcall {
    CSignature signature;
    bool needs_libffi;
    bool captures_errno;
    bool is_critical; /* the thread stays inside, so objects do not move during the call */
} Downcall;

static void fill_cells(const CSignature *signature, const Value *slots, Value *cells) {
    for (unsigned i = 0; i < signature->parameter_count; i++) {
        Parameter parameter = signature->parameters[i];
        const Value *slot = &slots[parameter.slot];
        cells[parameter.cell].j = parameter.type == TYPE_INT ? slot->i : slot->j;
        if (UNLIKELY(parameter.type == TYPE_REFERENCE)) {
            cells[parameter.cell].j += slot[1].j;
        }
    }
}

__attribute__((noinline)) static Value call_through_libffi(CSignature *signature, void *function,
                                                           Value *cells) {
    Value results[MOST_RESULTS] = {0};
    outside_call(function, &signature->interface, cells + CELL_FIRST_ARGUMENT, results);
    if (signature->result_count == MOST_RESULTS) {
        char *buffer = raw_pointer(cells[CELL_RETURN_BUFFER].j);
        memcpy(buffer, &results[0], sizeof(Value));
        memcpy(buffer + c_signature_second_result_offset(signature), &results[1], sizeof(Value));
    }
    return results[0];
}

__attribute__((always_inline)) static inline Value call(Downcall *downcall, Value *cells) {
    CSignature *signature = &downcall->signature;
    void *function = raw_pointer(cells[CELL_TARGET].j);
    const Value *words = cells + CELL_FIRST_ARGUMENT;
    Value result =
        downcall->needs_libffi
            ? call_through_libffi(signature, function, cells)
            : outside_call_with_registers(function, words, words + signature->integer_count,
                                          signature->results[0] == &ffi_type_double);
    if (downcall->captures_errno) {
        memcpy(raw_pointer(cells[CELL_CAPTURED_STATE].j), &errno, sizeof errno);
    }
    return result;
}

static inline Downcall *downcall_in(const Thread *thread, const Value *slots) {
    return entry_point_stub(slots[thread->frame->method->argument_slots - 1].object);
}

__attribute__((always_inline)) static inline Value call_with_slots(Thread *thread, Value *slots) {
    Downcall *downcall = downcall_in(thread, slots);
    Value cells[CELL_FIRST_ARGUMENT + C_INTEGER_REGISTERS + C_FLOAT_REGISTERS + MAXIMUM_ARGUMENTS];
    fill_cells(&downcall->signature, slots, cells);
    if (downcall->is_critical) {
        return call(downcall, cells);
    }
    /* The function may use JNI too. */
    LocalFrame outer = foreign_call_begin(thread);
    Value result = call(downcall, cells);
    foreign_call_end(thread, outer);
    return result;
}

/* ---- In a recording or a replay, where a call is a script ---- */

typedef struct ScriptedDowncall {
    Value *slots;
    Handle arrays; /* those behind the heap segments that a critical function gets */
    size_t array_count;
} ScriptedDowncall;

static Value run_function(Thread *thread, void *context) {
    const ScriptedDowncall *scripted = context;
    for (size_t i = 0; i < scripted->array_count; i++) {
        script_record_pinning(thread, (jarray)&scripted->arrays[i]);
    }
    Value result = call_with_slots(thread, scripted->slots);
    for (size_t i = 0; i < scripted->array_count; i++) {
        script_record_release(thread, (jarray)&scripted->arrays[i]);
    }
    return result;
}

static __attribute__((noinline)) Value call_scripted(Thread *thread, Value *slots) {
    const Method *method = thread->frame->method;
    ScriptedDowncall scripted = {slots, thread->handle_top};
    const Value *slot = slots;
    EACH_PARAMETER (parameter, method->descriptor->text) {
        Type type = type_of_letter(*parameter);
        if (type == TYPE_REFERENCE && slot->object &&
            object_class(slot->object)->shape == SHAPE_PRIMITIVE_ARRAY) {
            handle_cell(thread, slot->object);
            scripted.array_count++;
        }
        slot += type_info[type].slots;
    }
    return script_run(thread, scripted.arrays, descriptor_result(method->descriptor->text),
                      run_function, &scripted);
}

Value foreign_downcall(Thread *thread, Value *slots) {
    if (UNLIKELY(!thread_check_native_stack(thread))) {
        return NO_VALUE;
    }
    return is_deterministic() ? call_scripted(thread, slots) : call_with_slots(thread, slots);
}

/* ---- Entry points. In a replay they hold a recorded number, and there is no Downcall. ---- */

bool foreign_is_leaf(const Object *entry_point) {
    const Downcall *downcall = entry_point_stub(entry_point);
    const CSignature *signature = &downcall->signature;
    for (unsigned i = 0; i < signature->parameter_count; i++) {
        if (signature->parameters[i].type == TYPE_REFERENCE) {
            return false;
        }
    }
    return downcall->is_critical && !downcall->needs_libffi && !downcall->captures_errno &&
           !signature->is_variadic && !(signature->integer_count && signature->float_count);
}

static Downcall *downcall_new(const Value *slots) {
    enum { TYPE, ABI, ARGUMENTS, RESULTS, NEEDS_RETURN_BUFFER, CAPTURED_STATES, NEEDS_TRANSITION };
    Downcall *downcall = allocate_zeroed(sizeof *downcall);
    CSignature *signature = &downcall->signature;
    c_signature_read(signature, slots[TYPE].object, slots[ARGUMENTS].object, slots[RESULTS].object);
    downcall->needs_libffi = signature->stack_count || slots[NEEDS_RETURN_BUFFER].i ||
                             signature->integer_count > DIRECT_WORDS ||
                             signature->float_count > DIRECT_FLOATS;
    downcall->captures_errno = slots[CAPTURED_STATES].i & CAPTURE_ERRNO;
    downcall->is_critical = !slots[NEEDS_TRANSITION].i;
    return downcall;
}

BUILTIN(make_downcall) {
    return (Value){.j = RECORDED(EVENT_VALUE, (intptr_t)downcall_new(slots))};
}

BUILTIN(free_downcall) {
    Downcall *downcall = (Downcall *)(intptr_t)slots[0].j;
    if (!is_in_replay()) {
        c_signature_free(&downcall->signature);
        free(downcall);
    }
    return (Value){.i = true};
}
