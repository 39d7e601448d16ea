/* Methods that go through arrays, as C routines: copies, strings, checksums and big numbers. */
#include <string.h>

#include "vm/jit/front/intrinsics/expanders.h"
#include "vm/jit/runtime/routines.h"
#include "vm/link/loader.h"

static Node *call_routine(Builder *builder, const Call *call, intptr_t routine) {
    Node *inputs[MOST_INPUTS];
    unsigned count = call_gather(call, inputs);
    Node *answer = build_leaf(builder, (void *)routine, KIND_LONG, count, inputs);
    build_guard(builder, (Test){IF_NOT_EQUAL, answer, long_constant(builder, ROUTINE_DECLINES)},
                REASON_INTRINSIC);
    return answer;
}

EXPANDER(reading_routine) {
    *result = build_unary(builder, IR_CONVERT, KIND_INT, call_routine(builder, call, detail));
    return true;
}

EXPANDER(writing_routine) {
    if (debugger_watches_writes()) {
        return false;
    }
    Node *answer = call_routine(builder, call, detail);
    for (unsigned alias = ALIAS_FIRST_ARRAY; alias < ALIAS_FIRST_FIELD; alias++) {
        forget_memory(builder, alias);
    }
    *result = call->result == TYPE_INT ? build_unary(builder, IR_CONVERT, KIND_INT, answer) : NULL;
    return true;
}

/* The class of both, if that is known to be one class of primitive arrays. */
static const Class *common_primitive_array(const Builder *builder, Node *one, Node *other) {
    const Class *class = facts_of_object(one, builder->block).class;
    return class && class->shape == SHAPE_PRIMITIVE_ARRAY &&
                   class == facts_of_object(other, builder->block).class
               ? class
               : NULL;
}

/* Guards that the index is that of an element or, for an empty copy, of the array's end. */
static Node *guard_room(Builder *builder, Node *array, Node *index, bool is_empty) {
    build_guard(builder, test_not_null(builder, array), REASON_INTRINSIC);
    Node *length = build_length(builder, array);
    Test fits =
        is_empty ? test_negate((Test){IF_BELOW, length, index}) : (Test){IF_BELOW, index, length};
    return build_guard(builder, fits, REASON_INTRINSIC);
}

/* The constant parts of a string concatenation are mostly empty or one character long. */
EXPANDER(copy_array) {
    enum { SOURCE, SOURCE_START, TARGET, TARGET_START, COUNT };
    Node *const *inputs = call->arguments;
    const Class *class = common_primitive_array(builder, inputs[SOURCE], inputs[TARGET]);
    bool is_empty = node_is_number(inputs[COUNT], 0);
    if (!class || !(is_empty || node_is_number(inputs[COUNT], 1)) || debugger_watches_writes()) {
        return expand_writing_routine(builder, call, detail, result);
    }
    Node *readable = guard_room(builder, inputs[SOURCE], inputs[SOURCE_START], is_empty);
    Node *writable = guard_room(builder, inputs[TARGET], inputs[TARGET_START], is_empty);
    if (!is_empty) {
        /* The bytecodes reach booleans as bytes, so the two share their memory. */
        Type type = class->element_type == TYPE_BOOLEAN ? TYPE_BYTE : class->element_type;
        Address from = element_address(inputs[SOURCE], inputs[SOURCE_START], type, readable);
        Address to = element_address(inputs[TARGET], inputs[TARGET_START], type, writable);
        build_store(builder, to, build_load(builder, from));
    }
    return true;
}

/* A guess, which keeps the library's code warm for a program that often needs it. */
static const float accept_probability = 0.9F;

bool call_or_fall_back(Builder *builder, const Call *call, intptr_t routine, unsigned count,
                       Node *const *inputs, Node **result) {
    if (debugger_watches_writes()) {
        return false;
    }
    Node *answer = build_leaf(builder, (void *)routine, KIND_LONG, count, inputs);
    forget_memory(builder, ALIAS_RAW);
    Test accepted = {IF_NOT_EQUAL, answer, long_constant(builder, ROUTINE_DECLINES)};
    Edge declined = build_split(builder, accepted, accept_probability);
    EdgeList join = {0};
    join_add(builder, &join,
             call->result == TYPE_INT ? build_unary(builder, IR_CONVERT, KIND_INT, answer) : NULL);
    build_resume(builder, &declined);
    join_add(builder, &join, build_plain_call(builder, call));
    *result = join_finish(builder, &join);
    return true;
}

/* Both forms of Arrays.fill, with and without a range, for integers. */
EXPANDER(fill) {
    Node *inputs[MOST_INPUTS];
    unsigned count = call_gather(call, inputs);
    Node *array = inputs[0];
    Node *value = inputs[count - 1];
    if (debugger_watches_writes()) {
        return false;
    }
    build_guard(builder, test_not_null(builder, array), REASON_INTRINSIC);
    Node *start = count > 2 ? inputs[1] : int_constant(builder, 0);
    Node *end = count > 2 ? inputs[2] : build_length(builder, array);
    Node *arguments[] = {array, start, end, value};
    return expand_writing_routine(builder,
                                  &(Call){call->method, arguments, COUNT_OF(arguments), TYPE_VOID},
                                  (intptr_t)routine_fill, result);
}

EXPANDER(square) {
    bool built = expand_writing_routine(builder, call, (intptr_t)routine_square, result);
    *result = call->arguments[2];
    return built;
}

/* The array that the library's code would put a product of this length in. */
static Node *room_for_product(Builder *builder, Node *offered, Node *length) {
    EdgeList join = {0};
    /* The odds are guesses, which only keep all three ways warm. */
    Edge absent = build_split(builder, test_not_null(builder, offered), 0.5F);
    Edge too_short = build_split(
        builder, (Test){IF_GREATER_EQUAL, build_length(builder, offered), length}, 0.9F);
    join_add(builder, &join, offered);
    for (unsigned i = 0; i < 2; i++) {
        build_resume(builder, i ? &absent : &too_short);
        Node *class = build_class(builder, primitive_classes[TYPE_INT]->array_class);
        join_add(builder, &join,
                 build_new_array(builder, class, __builtin_ctz(sizeof(int32_t)), length));
    }
    return join_finish(builder, &join);
}

/* The squaring form, whose `detail` is 1, has one operand less. The library's code gives an array
   of twice the length. Its callers do not need that, but a recording can tell. */
EXPANDER(montgomery) {
    enum { LENGTH = 3, PRODUCT = MOST_INPUTS - 1 };
    Node *inputs[MOST_INPUTS] = {call->arguments[0]};
    call_gather(call, inputs + detail);
    if (debugger_watches_writes()) {
        return false;
    }
    if (is_deterministic()) {
        Node *doubled = build_binary(builder, IR_ADD, inputs[LENGTH], inputs[LENGTH]);
        inputs[PRODUCT] = room_for_product(builder, inputs[PRODUCT], doubled);
    }
    *result = inputs[PRODUCT];
    return expand_writing_routine(builder, &(Call){call->method, inputs, MOST_INPUTS, TYPE_VOID},
                                  (intptr_t)routine_montgomery, &(Node *){0});
}

/* The caller passes null for the product unless it has an array to use again. */
EXPANDER(multiply) {
    Node *arguments[5];
    memcpy(arguments, call->arguments, sizeof arguments);
    if (debugger_watches_writes()) {
        return false;
    }
    Node *length = build_binary(builder, IR_ADD, arguments[1], arguments[3]);
    arguments[4] = room_for_product(builder, arguments[4], length);
    expand_writing_routine(builder, &(Call){call->method, arguments, call->count, call->result},
                           (intptr_t)routine_multiply, result);
    *result = arguments[4];
    return true;
}

/* Its last two arguments, a length and the log2 of an element's size, travel as one. */
static Node *build_mismatch(Builder *builder, Node *const *arguments) {
    Node *bytes =
        build_binary(builder, IR_SHIFT_LEFT,
                     build_unary(builder, IR_CONVERT, KIND_LONG, arguments[6]), arguments[7]);
    return build_leaf(
        builder, routine_mismatch, KIND_INT,
        INPUTS(arguments[0], arguments[1], arguments[3], arguments[4], bytes, arguments[7]));
}

/* Where a recording must see the reads, the method itself makes them, in the same order. */
EXPANDER(mismatch) {
    Node *bases[] = {call->arguments[0], call->arguments[3]};
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        if (may_be_shadowed(builder, bases[i]) && node_is_null(bases[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        if (may_be_shadowed(builder, bases[i])) {
            build_guard(builder, test_not_null(builder, bases[i]), REASON_INTRINSIC);
        }
    }
    *result = build_mismatch(builder, call->arguments);
    return true;
}

/* StringUTF16.getChar and putChar, whose callers have checked the index. */
EXPANDER(wide_character) {
    Address address = element_address(call->arguments[0], call->arguments[1], TYPE_CHAR, NULL);
    address.alias = ALIAS_RAW;
    if (call->result != TYPE_VOID) {
        *result = build_load(builder, address);
        return true;
    }
    if (debugger_watches_writes()) {
        return false;
    }
    build_write(builder, IR_STORE, address, call->arguments[2], NULL);
    forget_memory(builder, alias_of_elements(TYPE_BYTE));
    return true;
}
