/* The passage from Java into a JNI function. */
#include "vm/jni/binding.h"

typedef int64_t Word;

/* In the 64-bit C calling conventions each integer or pointer takes one register or stack slot, and
   a function ignores surplus ones. Most JNI functions can so be called without libffi's cost. */
static Word call_with_words(void *function, const Value *values, unsigned count) {
    typedef Word Short(Word, Word, Word, Word, Word, Word);
    typedef Word Long(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);
    const Word *w = &values->j;
    return count <= 6 ? ((Short *)function)(w[0], w[1], w[2], w[3], w[4], w[5])
                      : ((Long *)function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8],
                                           w[9], w[10], w[11]);
}

static Value call_with_ffi(NativeBinding *binding, void *function, Value *values, unsigned count) {
    void *addresses[count];
    for (unsigned i = 0; i < count; i++) {
        addresses[i] = &values[i];
    }
    Value result = {0};
    ffi_call(&binding->interface, FFI_FN(function), &result, addresses);
    return result;
}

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
    values[0].j = (Word)jni_env(thread);
    values[1].handle =
        is_static ? handle_cell(thread, class_mirror(method->holder)) : &slots->object;
    convert_arguments(binding, slots + !is_static, values + HIDDEN_ARGUMENTS);

    LocalFrame outer = foreign_call_begin(thread);
    Value result = binding->only_words ? (Value){.j = call_with_words(function, values, count)}
                                       : call_with_ffi(binding, function, values, count);
    foreign_call_end(thread, outer);
    return thread->exception ? (Value){0} : convert_result(result, method->result);
}
