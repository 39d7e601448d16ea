/* The passage from Java into a JNI function. */
#include "vm/jni/binding.h"
#include "vm/jni/script.h"
#include "vm/jni/script_output.h"
#include "vm/outside/outside.h"

/* A reference is passed as the address of its slot. */
static void convert_arguments(const NativeBinding *binding, Value *slot, Value *out) {
    for (unsigned i = 0; i < binding->parameter_count; i++) {
        Type type = binding->parameters[i];
        if (type == TYPE_REFERENCE) {
            out[i].handle = slot->object ? &slot->object : NULL;
        } else {
            out[i] = *slot;
        }
        slot += type_info[type].slots;
    }
}

/* All that the C function gets. */
static inline void fill_arguments(Thread *thread, const Method *method, Value *slots, Value *out) {
    bool is_static = method_is_static(method);
    out[0].j = (intptr_t)jni_env(thread);
    out[1].handle = is_static ? handle_cell(thread, class_mirror(method->holder)) : &slots->object;
    convert_arguments(method->native, slots + !is_static, out + HIDDEN_ARGUMENTS);
}

static size_t room_for_arguments(const NativeBinding *binding) {
    return LARGER(HIDDEN_ARGUMENTS + binding->parameter_count, MOST_WORD_ARGUMENTS + 1);
}

static inline Value call_function(NativeBinding *binding, void *function, Value *values) {
    Value result = {0};
    if (binding->only_words) {
        unsigned count = HIDDEN_ARGUMENTS + binding->parameter_count;
        result.j = outside_call_with_words(function, values, count);
    } else {
        outside_call(function, &binding->interface, values, &result);
    }
    return result;
}

static Value narrow_result(Value result, Type type) {
    return type == TYPE_BOOLEAN ? (Value){.i = (uint8_t)result.i != 0} : value_narrow(result, type);
}

static inline Value call_unlogged(Thread *thread, Method *method, void *function, Value *values) {
    LocalFrame outer = foreign_call_begin(thread);
    Value result = call_function(method->native, function, values);
    foreign_call_end(thread, outer);
    if (thread->exception) {
        return (Value){0};
    }
    return method->result == TYPE_REFERENCE ? (Value){.object = handle_get(result.handle)}
                                            : narrow_result(result, method->result);
}

/* NULL when it has thrown. */
static inline void *function_of(Thread *thread, Method *method) {
    const NativeBinding *binding = __atomic_load_n(&method->native, __ATOMIC_ACQUIRE);
    void *function = binding ? binding->function : NULL;
    return LIKELY(function) ? function : binding_look_up(thread, method);
}

/* ---- In a recording or a replay ---- */

typedef struct ScriptedCall {
    NativeBinding *binding;
    void *function;
    Value *values;
} ScriptedCall;

static Value run_native_code(Thread *thread, void *context) {
    const ScriptedCall *call = context;
    const NativeEffects *effects = call->binding->effects;
    if (effects->before) {
        effects->before(thread, call->values + 1);
        script_output_catch_up();
    }
    gate_close(&thread);
    Value result = call_function(call->binding, call->function, call->values);
    gate_open(thread);
    if (effects->after) {
        effects->after(thread, call->values + 1, result);
    }
    return result;
}

/* A script's first local references are the receiver or class, and each parameter that is one. */
static Value call_scripted(Thread *thread, Method *method, ScriptedCall *call) {
    Handle first = thread->handle_top;
    for (int i = -1; i < call->binding->parameter_count; i++) {
        Value *value = &call->values[HIDDEN_ARGUMENTS + i];
        if (i < 0 || call->binding->parameters[i] == TYPE_REFERENCE) {
            Handle cell = handle_cell(thread, handle_get(value->handle));
            value->handle = *cell ? cell : NULL;
        }
    }
    return narrow_result(script_run(thread, first, call->binding->result, run_native_code, call),
                         method->result);
}

static __attribute__((noinline)) Value call_repeatably(Thread *thread, Method *method,
                                                       Value *slots) {
    NativeBinding *binding = binding_of(method);
    bool is_off_the_record = run_mode == RUN_OFF_THE_RECORD;
    bool is_own = binding->own && (!binding->own->is_stand_in || is_off_the_record);
    void *function = is_own || is_off_the_record ? NULL : function_of(thread, method);
    if (thread->exception || !thread_check_native_stack(thread)) {
        return (Value){0};
    }
    Value values[room_for_arguments(binding)];
    fill_arguments(thread, method, slots, values);
    if (is_own) {
        bool skips_class = binding->own->skips_class;
        values[skips_class] = values[0];
        return call_unlogged(thread, method, binding->own->function, values + skips_class);
    }
    if (is_off_the_record && binding->effects->instead) {
        binding->effects->instead(thread, values + 1);
        return (Value){0};
    }
    return call_scripted(thread, method, &(ScriptedCall){binding, function, values});
}

Value native_call(Thread *thread, Method *method, Value *slots) {
    if (is_deterministic()) {
        return call_repeatably(thread, method, slots);
    }
    void *function = function_of(thread, method);
    if (UNLIKELY(!function || !thread_check_native_stack(thread))) {
        return (Value){0};
    }
    Value values[room_for_arguments(method->native)];
    fill_arguments(thread, method, slots, values);
    return call_unlogged(thread, method, function, values);
}
