#include "vm/foreign/signature.h"

#include <stdlib.h>

#include "vm/jit/c_convention.h"
#include "vm/library/fields.h"

/* C and libffi fill in this register by themselves. */
static bool is_variadic_count(const Object *storage) {
    return storage_type(storage) == STORAGE_INTEGER &&
           storage_index(storage) == C_VARIADIC_REGISTER;
}

/* libffi puts integers on the stack only when their registers are full. */
static void count_places(CSignature *signature, const Object *storages) {
    for (int32_t i = 0; i < array_length(storages); i++) {
        const Object *storage = array_get(storages, i);
        if (!storage || is_variadic_count(storage)) {
            signature->is_variadic |= storage != NULL;
            continue;
        }
        int type = storage_type(storage);
        signature->integer_count += type == STORAGE_INTEGER;
        signature->float_count += type == STORAGE_FLOAT;
        if (type == STORAGE_STACK) {
            unsigned words = storage_index(storage) / sizeof(Value) + 1;
            signature->stack_count = LARGER(signature->stack_count, words);
        }
    }
    if (signature->stack_count) {
        signature->integer_count = C_INTEGER_REGISTERS;
    }
}

/* The library hands out the registers of each kind in order. */
static void assign_cells(CSignature *signature, const Object *types, const Object *storages) {
    const unsigned first_float = CELL_FIRST_ARGUMENT + signature->integer_count;
    const unsigned first_on_stack = first_float + signature->float_count;
    unsigned next_integer = CELL_FIRST_ARGUMENT;
    unsigned next_float = first_float;
    unsigned next_slot = 0;
    for (int32_t i = 0; i < array_length(storages); i++) {
        Parameter found = {.type = mirror_class(array_get(types, i))->type, .slot = next_slot};
        next_slot += type_info[found.type].slots;
        const Object *storage = array_get(storages, i);
        if (!storage) {
            continue; /* the offset of a heap address */
        }
        Parameter *parameter = &signature->parameters[signature->parameter_count++];
        *parameter = found;
        switch (storage_type(storage)) {
        case STORAGE_INTEGER:
            parameter->cell = is_variadic_count(storage) ? CELL_UNUSED : next_integer++;
            break;
        case STORAGE_FLOAT:
            parameter->cell = next_float++;
            break;
        case STORAGE_STACK:
            parameter->cell = first_on_stack + storage_index(storage) / sizeof(Value);
            break;
        default:
            parameter->cell = storage_index(storage);
        }
    }
}

static ffi_type *read_results(CSignature *signature, const Object *storages) {
    signature->result_count = array_length(storages);
    INVARIANT(signature->result_count <= MOST_RESULTS);
    for (int32_t i = 0; i < array_length(storages); i++) {
        bool is_float = storage_type(array_get(storages, i)) == STORAGE_FLOAT;
        signature->results[i] = is_float ? &ffi_type_double : &ffi_type_sint64;
    }
    signature->pair = (ffi_type){.type = FFI_TYPE_STRUCT, .elements = signature->results};
    ffi_type *const by_count[] = {&ffi_type_void, signature->results[0], &signature->pair};
    return by_count[signature->result_count];
}

static void prepare_interface(CSignature *signature, ffi_type *result) {
    unsigned past_floats = signature->integer_count + signature->float_count;
    unsigned count = past_floats + signature->stack_count;
    ffi_type **types = allocate_zeroed((count + 1) * sizeof(ffi_type *));
    for (unsigned i = 0; i < count; i++) {
        bool is_float = i >= signature->integer_count && i < past_floats;
        types[i] = is_float ? &ffi_type_double : &ffi_type_sint64;
    }
    ffi_prep_cif(&signature->interface, FFI_DEFAULT_ABI, count, result, types);
}

void c_signature_read(CSignature *signature, const Object *method_type, const Object *arguments,
                      const Object *results) {
    *signature = (CSignature){
        .parameters = allocate_zeroed((array_length(arguments) + 1) * sizeof(Parameter))};
    count_places(signature, arguments);
    assign_cells(signature, method_type_parameters(method_type), arguments);
    prepare_interface(signature, read_results(signature, results));
}

void c_signature_free(CSignature *signature) {
    free(signature->interface.arg_types);
    free(signature->parameters);
}

size_t c_signature_second_result_offset(const CSignature *signature) {
    return signature->results[0] == &ffi_type_double ? C_FLOAT_REGISTER_SIZE : sizeof(int64_t);
}
