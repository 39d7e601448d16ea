#include "vm/jit/runtime/services.h"

#include <stdio.h>

#include "vm/heap/heap.h"
#include "vm/interp/frames.h"
#include "vm/interp/hooks.h"
#include "vm/interp/probe.h"
#include "vm/jit/queue.h"
#include "vm/jit/runtime/activation.h"
#include "vm/link/link.h"
#include "vm/link/whereabouts.h"
#include "vm/options/compiler_settings.h"
#include "vm/options/options.h"
#include "vm/runtime/exception.h"
#include "vm/threads/monitor.h"

#define SERVICE(name) \
    Outcome service_##name(UNUSED Thread *thread, UNUSED uintptr_t first, UNUSED uintptr_t second)

static Outcome deoptimize_innermost(Thread *thread, Value result) {
    Activation activation;
    return activation_innermost(&activation, thread) ? deoptimize(thread, &activation, result)
                                                     : (Outcome){.value = result};
}

/* Under -XX:+DeoptimizeALot every safepoint comes here. Taking every one would mean that no code
   past a method's first safepoint ever ran, so the gaps between them cycle from 0 upwards. */
static void deoptimize_for_stress(Thread *thread) {
    enum { FRAMES = 2 };
    if (!thread->deoptimization_stress.left--) {
        unsigned gap = (thread->deoptimization_stress.gap + 1) % (jit_settings.longest_gap + 1);
        thread->deoptimization_stress.left = thread->deoptimization_stress.gap = gap;
        Activation activation = {0};
        for (unsigned i = 0; i <= gap % FRAMES && activation_advance(&activation, thread); i++) {
            activation_schedule_deopt(&activation);
        }
    }
}

static Outcome finish(Thread *thread, Value result) {
    if (UNLIKELY(jit_settings.deoptimize_often)) {
        deoptimize_for_stress(thread);
    }
    if (UNLIKELY(thread->exception)) {
        return unwind(thread);
    }
    if (clock_is_near_alarm()) {
        deoptimize_on_return(thread);
    }
    return UNLIKELY(thread->popped_arguments) ? deoptimize_innermost(thread, result)
                                              : (Outcome){.value = result};
}

/* ---- Calls ---- */

static inline Value call(Thread *thread, Method *method, Method *unselected) {
    Value *slots = frame_operands(thread->frame);
    if (method->entry == ENTRY_BUILTIN && !method->body) {
        return callee_run(thread, method, slots);
    }
    if (method == &stubs.selector) {
        method = method_select(thread, object_class(slots[0].object), unselected);
    }
    return method ? interpreter_call(thread, method) : (Value){0};
}

SERVICE(call) {
    return finish(thread, call(thread, (Method *)first, (Method *)second));
}

SERVICE(enter) {
    Body *body = ((Method *)first)->body;
    Value *slots = frame_operands(thread->frame);
    bool fits = (char *)thread->frame->compiled[RUN_STACK] >= thread->native_limit &&
                frame_fits(thread, body, slots);
    if (!fits && !stack_extend_or_throw(thread)) {
        return unwind(thread);
    }
    Frame *frame = interpreter_push_frame(thread, slots, body, PROBE_ENTRY, 0);
    return finish(thread, interpreter_resume(thread, frame, RESUME_EXECUTE, (Value){0}));
}

SERVICE(runtime) {
    return finish(thread, ((Builtin)first)(thread, frame_operands(thread->frame)));
}

/* The code of an atomic method has no ticks, so the clock is paused only for what that calls. */
SERVICE(call_paused) {
    ticks_pause(thread);
    Value result = call(thread, (Method *)first, (Method *)second);
    ticks_resume(thread);
    return finish(thread, result);
}

SERVICE(runtime_paused) {
    ticks_pause(thread);
    Value result = ((Builtin)first)(thread, frame_operands(thread->frame));
    ticks_resume(thread);
    return finish(thread, result);
}

/* ---- Leaving a frame ---- */

SERVICE(unwind) {
    return unwind(thread);
}

SERVICE(trap) {
    Activation activation;
    activation_innermost(&activation, thread);
    Reason reason = activation.safepoint->reason;
    const FrameRecord *record = activation_record(&activation, activation.safepoint->record);
    Body *body = record_body(&activation, record);
    if (jit_settings.log_compilation && !history_has_trapped(body, record_bci(record), reason)) {
        fprintf(stderr, "[jit] trap %s in %s.%s at %d\n", reason_names[reason],
                body->method->holder->name->text, body->method->name->text, record_bci(record));
    }
    history_record_trap(body, record_bci(record), reason);
    if (reason == REASON_HANDLER) {
        note_handlers(&activation);
    }
    if (reason != REASON_NEVER) {
        queue_count_trap(activation.code);
    }
    return deoptimize_innermost(thread, (Value){0});
}

SERVICE(deoptimize) {
    return deoptimize_innermost(thread, (Value){.j = (int64_t)first});
}

SERVICE(deoptimize_for_alarm) {
    return deoptimize_innermost(thread, (Value){0});
}

/* ---- Safepoints ---- */

SERVICE(poll) {
    thread_poll_in_java(thread);
    return finish(thread, (Value){0});
}

SERVICE(probe) {
    debug_on_instruction(thread, (int32_t)second, (Probe *)first, false);
    return finish(thread, (Value){0});
}

SERVICE(initialize) {
    class_initialize(thread, (Class *)first);
    return finish(thread, (Value){0});
}

/* Where an OutOfMemoryError is thrown, and what its trace holds, must not depend on the tier. So a
   recording and its replays leave that to the interpreter, which tries the instruction again. */
static void begin_allocation(void) {
    if (is_deterministic()) {
        heap_fails_quietly = true;
    }
}

static Outcome finish_allocation(Thread *thread, Object *object) {
    if (is_deterministic()) {
        heap_fails_quietly = false;
    }
    return object || thread->exception ? finish(thread, (Value){.object = object})
                                       : deoptimize_innermost(thread, (Value){0});
}

SERVICE(new_instance) {
    Class *class = (Class *)first;
    begin_allocation();
    Object *object = heap_new_instance(thread, class);
    /* The stores that follow mark no cards, which is right only for a young object. */
    if (object && heap_space_of(object) == SPACE_OLD) {
        for (uint32_t i = 0; i < class->reference_count; i++) {
            card_mark((char *)object + class->reference_offsets[i]);
        }
    }
    return finish_allocation(thread, object);
}

SERVICE(new_array) {
    begin_allocation();
    return finish_allocation(thread, heap_new_array(thread, (Class *)first, (int32_t)second));
}

SERVICE(lock) {
    if (!monitor_enter_without_blocking(thread, (Object *)first)) {
        HANDLE_SCOPE(thread);
        monitor_enter_for_frame(thread, handle_new(thread, (Object *)first));
    }
    return finish(thread, (Value){0});
}

/* ---- These two are no safepoints ---- */

SERVICE(unlock) {
    monitor_exit(thread, (Object *)first);
    return (Outcome){0};
}

SERVICE(is_subtype) {
    return (Outcome){.value.j = class_is_subtype((Class *)first, (Class *)second)};
}

/* ---- Runtime calls ---- */

Value service_throw(Thread *thread, Value *slots) {
    thread->exception = slots[0].object;
    thread->noticed_exception = NULL;
    return (Value){0};
}

Value service_throw_null(Thread *thread, UNUSED Value *slots) {
    throw_null_pointer(thread);
    return (Value){0};
}

Value service_throw_index(Thread *thread, Value *slots) {
    throw_array_index(thread, slots[0].i, slots[1].i);
    return (Value){0};
}

Value service_throw_cast(Thread *thread, Value *slots) {
    throw_class_cast(thread, object_class(slots[0].object), (Class *)(intptr_t)slots[1].i);
    return (Value){0};
}

Value service_throw_store(Thread *thread, Value *slots) {
    throw_array_store(thread, object_class(slots[0].object));
    return (Value){0};
}

Value service_throw_division(Thread *thread, UNUSED Value *slots) {
    throw_division_by_zero(thread);
    return (Value){0};
}

/* The slots are the class, the number of dimensions and their lengths. */
Value service_new_arrays(Thread *thread, Value *slots) {
    int32_t lengths[UINT8_MAX];
    for (int32_t i = 0; i < slots[1].i; i++) {
        lengths[i] = slots[2 + i].i;
    }
    return (Value){.object =
                       heap_new_arrays(thread, (Class *)(intptr_t)slots[0].i, lengths, slots[1].i)};
}
