/* The passage from Java into a JNI function. */
#include "vm/jni/binding.h"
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

static Value convert_result(Value result, Type type) {
    switch (type) {
    case TYPE_REFERENCE:
        return (Value){.object = handle_get(result.handle)};
    case TYPE_BOOLEAN:
        return (Value){.i = (uint8_t)result.i != 0};
    default:
        return value_narrow(result, type);
    }
}

Value native_call(Thread *thread, Method *method, Value *slots) {
    NativeBinding *binding = __atomic_load_n(&method->native, __ATOMIC_ACQUIRE);
    void *function = binding ? binding->function : NULL;
    if (UNLIKELY(!function)) {
        function = binding_look_up(thread, method);
        binding = method->native;
    }
    if (UNLIKELY(!function || !thread_check_native_stack(thread))) {
        return (Value){0};
    }

    bool is_static = method_is_static(method);
    unsigned count = HIDDEN_ARGUMENTS + binding->parameter_count;
    Value values[LARGER(count, MOST_WORD_ARGUMENTS)];
    values[0].j = (intptr_t)jni_env(thread);
    values[1].handle =
        is_static ? handle_cell(thread, class_mirror(method->holder)) : &slots->object;
    convert_arguments(binding, slots + !is_static, values + HIDDEN_ARGUMENTS);

    LocalFrame outer = foreign_call_begin(thread);
    Value result = {0};
    if (binding->only_words) {
        result.j = outside_call_with_words(function, values, count);
    } else {
        outside_call(function, &binding->interface, values, &result);
    }
    foreign_call_end(thread, outer);
    return thread->exception ? (Value){0} : convert_result(result, method->result);
}
