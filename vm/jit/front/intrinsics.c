#include "vm/jit/front/intrinsics.h"

#include <math.h>
#include <string.h>

#include "vm/debug/hooks.h"
#include "vm/jdk/jni/binding.h"
#include "vm/jdk/known.h"
#include "vm/jdk/math_functions.h"
#include "vm/jdk/reflection.h"
#include "vm/jit/runtime/dependencies.h"
#include "vm/jit/runtime/routines.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"

#define INTRINSIC(name)                                                                        \
    static bool name(UNUSED Builder *builder, UNUSED const Call *call, UNUSED intptr_t detail, \
                     UNUSED Node **result)

enum {
    MOST_INPUTS = 6,
    HIDDEN_LEVELS = 3, /* of calls beneath a method, as from Math.floor to Math.getExponent */
};

/* The arguments without the empty halves of longs and doubles. */
static unsigned gather(const Call *call, Node **inputs) {
    unsigned count = 0;
    for (unsigned i = 0; i < call->count; i++) {
        if (call->arguments[i]) {
            inputs[count++] = call->arguments[i];
        }
    }
    return count;
}

/* ---- Numbers ---- */

INTRINSIC(operation) {
    Node *inputs[MOST_INPUTS];
    unsigned count = gather(call, inputs);
    *result = build_pure(builder, (Node){.operation = detail,
                                         .kind = kind_of_type(call->result),
                                         .input_count = count,
                                         .inputs = inputs});
    return true;
}

INTRINSIC(rounding) {
    *result = build_pure(builder, (Node){.operation = IR_ROUND,
                                         .kind = KIND_DOUBLE,
                                         .bits = detail,
                                         .input_count = 1,
                                         .inputs = (Node *[]){call->arguments[0]}});
    return true;
}

INTRINSIC(extreme) {
    Node *first = call->arguments[0];
    Node *second = call->arguments[1];
    *result = build_select(builder, (Test){detail, first, second}, first, second);
    return true;
}

INTRINSIC(magnitude) {
    Node *value = call->arguments[0];
    Test negative = {IF_LESS, value, constant_new(builder->graph, value->kind, 0)};
    *result = kind_is_floating(value->kind)
                  ? build_unary(builder, IR_ABSOLUTE, value->kind, value)
                  : build_select(builder, negative,
                                 build_unary(builder, IR_NEGATE, value->kind, value), value);
    return true;
}

INTRINSIC(pure_routine) {
    Node *inputs[MOST_INPUTS];
    unsigned count = gather(call, inputs);
    *result = build_leaf(builder, (void *)detail, kind_of_type(call->result), count, inputs);
    return true;
}

static void *bound_function(const Method *method) {
    const NativeBinding *binding = __atomic_load_n(&method->native, __ATOMIC_ACQUIRE);
    return binding ? binding->function : NULL;
}

/* StrictMath's JNI functions use neither their environment nor their class, and their arguments
   travel in other registers than those two. */
INTRINSIC(strict_function) {
    void *function = call->method->body ? NULL : bound_function(call->method);
    return function && pure_routine(builder, call, (intptr_t)function, result);
}

INTRINSIC(power) {
    Node *base = call->arguments[0];
    if (node_is_number(call->arguments[2], (Value){.d = 2}.j)) {
        *result = build_binary(builder, IR_MULTIPLY, base, base);
        return true;
    }
    return pure_routine(builder, call, (intptr_t)java_pow, result);
}

INTRINSIC(check_index) {
    Node *length = call->arguments[1];
    build_guard(builder, (Test){IF_GREATER_EQUAL, length, int_constant(builder, 0)},
                REASON_INTRINSIC);
    build_guard(builder, (Test){IF_BELOW, call->arguments[0], length}, REASON_INTRINSIC);
    *result = call->arguments[0];
    return true;
}

/* ---- Routines on arrays ---- */

static Node *call_routine(Builder *builder, const Call *call, intptr_t routine) {
    Node *inputs[MOST_INPUTS];
    unsigned count = gather(call, inputs);
    Node *answer = build_leaf(builder, (void *)routine, KIND_LONG, count, inputs);
    build_guard(builder, (Test){IF_NOT_EQUAL, answer, long_constant(builder, ROUTINE_DECLINES)},
                REASON_INTRINSIC);
    return answer;
}

INTRINSIC(reading_routine) {
    *result = build_unary(builder, IR_CONVERT, KIND_INT, call_routine(builder, call, detail));
    return true;
}

INTRINSIC(writing_routine) {
    if (debug_wants(DEBUG_RAW_WRITES)) {
        return false;
    }
    Node *answer = call_routine(builder, call, detail);
    for (unsigned alias = ALIAS_FIRST_ARRAY; alias < ALIAS_FIRST_FIELD; alias++) {
        forget_memory(builder, alias);
    }
    *result = call->result == TYPE_INT ? build_unary(builder, IR_CONVERT, KIND_INT, answer) : NULL;
    return true;
}

/* Both forms of Arrays.fill, with and without a range, for integers. */
INTRINSIC(fill) {
    Node *inputs[MOST_INPUTS];
    unsigned count = gather(call, inputs);
    Node *array = inputs[0];
    Node *value = inputs[count - 1];
    if ((value->kind != KIND_INT && value->kind != KIND_LONG) || debug_wants(DEBUG_RAW_WRITES)) {
        return false;
    }
    build_guard(builder, test_not_null(builder, array), REASON_INTRINSIC);
    Node *start = count > 2 ? inputs[1] : int_constant(builder, 0);
    Node *end = count > 2 ? inputs[2] : build_length(builder, array);
    Node *arguments[] = {array, start, end, value};
    return writing_routine(builder,
                           &(Call){call->method, arguments, COUNT_OF(arguments), TYPE_VOID},
                           (intptr_t)routine_fill, result);
}

INTRINSIC(square) {
    bool built = writing_routine(builder, call, (intptr_t)routine_square, result);
    *result = call->arguments[2];
    return built;
}

/* The squaring form, whose `detail` is 1, has one operand less. */
INTRINSIC(montgomery) {
    Node *inputs[MOST_INPUTS] = {call->arguments[0]};
    gather(call, inputs + detail);
    *result = inputs[MOST_INPUTS - 1];
    return writing_routine(builder, &(Call){call->method, inputs, MOST_INPUTS, TYPE_VOID},
                           (intptr_t)routine_montgomery, &(Node *){0});
}

/* The caller passes null for the product unless it has an array to use again. */
INTRINSIC(multiply) {
    Node *arguments[5];
    memcpy(arguments, call->arguments, sizeof arguments);
    if (debug_wants(DEBUG_RAW_WRITES)) {
        return false;
    }
    Node *length = build_binary(builder, IR_ADD, arguments[1], arguments[3]);
    EdgeList join = {0};
    Edge absent = build_split(builder, test_not_null(builder, arguments[4]), 0.5F);
    Edge too_short = build_split(
        builder, (Test){IF_GREATER_EQUAL, build_length(builder, arguments[4]), length}, 0.9F);
    join_add(builder, &join, arguments[4]);
    for (unsigned i = 0; i < 2; i++) {
        build_resume(builder, i ? &absent : &too_short);
        Node *class = build_class(builder, primitive_classes[TYPE_INT]->array_class);
        join_add(builder, &join,
                 build_new_array(builder, class, __builtin_ctz(sizeof(int32_t)), length));
    }
    arguments[4] = join_finish(builder, &join);
    writing_routine(builder, &(Call){call->method, arguments, call->count, call->result},
                    (intptr_t)routine_multiply, result);
    *result = arguments[4];
    return true;
}

/* Its last two arguments, a length and the log2 of an element's size, travel as one. */
INTRINSIC(mismatch) {
    Node *const *arguments = call->arguments;
    Node *bytes =
        build_binary(builder, IR_SHIFT_LEFT,
                     build_unary(builder, IR_CONVERT, KIND_LONG, arguments[6]), arguments[7]);
    *result = build_leaf(
        builder, routine_mismatch, KIND_INT,
        INPUTS(arguments[0], arguments[1], arguments[3], arguments[4], bytes, arguments[7]));
    return true;
}

/* StringUTF16.getChar and putChar, whose callers have checked the index. */
INTRINSIC(wide_character) {
    Address address = element_address(call->arguments[0], call->arguments[1], TYPE_CHAR, NULL);
    address.alias = ALIAS_RAW;
    if (call->result != TYPE_VOID) {
        *result = build_load(builder, address);
        return true;
    }
    if (debug_wants(DEBUG_RAW_WRITES)) {
        return false;
    }
    build_write(builder, IR_STORE, address, call->arguments[2], NULL);
    forget_memory(builder, alias_of_elements(TYPE_BYTE));
    return true;
}

/* ---- Objects and classes ---- */

Node *build_mirrored(Builder *builder, Node *mirror) {
    Object *object = known_instance(mirror, known.Class);
    if (object) {
        return build_class(builder, mirror_class(object));
    }
    /* The mirror may itself have come from a class, through its root. */
    const Node *root =
        mirror->operation == IR_LOAD && mirror->type == TYPE_LONG ? mirror->inputs[0] : NULL;
    if (root && root->operation == IR_LOAD && root->alias == ALIAS_IMMUTABLE &&
        root->bits == offsetof(Class, mirror)) {
        return root->inputs[0];
    }
    return build_load(builder, hidden_address(mirror, offsets.Class_class, known.Class));
}

static Node *mirror_of(Builder *builder, Node *class) {
    if (node_is_constant(class)) {
        return build_mirror(builder, node_as_class(class));
    }
    Node *root = build_metadata(builder, class, offsetof(Class, mirror), KIND_LONG);
    Node *mirror = build_metadata(builder, root, 0, KIND_REFERENCE);
    mirror->class = known.Class;
    mirror->non_null = true;
    return mirror;
}

static Node *class_byte(Builder *builder, Node *class, size_t offset) {
    if (node_is_constant(class)) {
        return int_constant(builder, FIELD(uint8_t, node_as_class(class), offset));
    }
    return build_binary(builder, IR_AND,
                        build_load(builder, metadata_address(class, offset, TYPE_BYTE)),
                        int_constant(builder, UINT8_MAX));
}

INTRINSIC(get_class) {
    *result = mirror_of(builder, build_class_of(builder, call->arguments[0]));
    return true;
}

INTRINSIC(is_instance) {
    *result = build_truth(builder, (Test){IF_INSTANCE, call->arguments[1],
                                          build_mirrored(builder, call->arguments[0])});
    return true;
}

INTRINSIC(cast) {
    *result = call->arguments[1];
    build_guard(builder, (Test){IF_CASTABLE, *result, build_mirrored(builder, call->arguments[0])},
                REASON_INTRINSIC);
    return true;
}

INTRINSIC(is_assignable_from) {
    build_guard(builder, test_not_null(builder, call->arguments[1]), REASON_INTRINSIC);
    Node *super = build_mirrored(builder, call->arguments[0]);
    Node *class = build_mirrored(builder, call->arguments[1]);
    *result =
        node_is_constant(super) && node_is_constant(class)
            ? int_constant(builder, class_is_subtype(node_as_class(class), node_as_class(super)))
            : build_leaf(builder, routine_is_subtype, KIND_INT, INPUTS(class, super));
    return true;
}

INTRINSIC(is_array) {
    Node *dimensions = class_byte(builder, build_mirrored(builder, call->arguments[0]),
                                  offsetof(Class, dimensions));
    *result = build_truth(builder, (Test){IF_NOT_EQUAL, dimensions, int_constant(builder, 0)});
    return true;
}

INTRINSIC(is_primitive) {
    Node *type =
        class_byte(builder, build_mirrored(builder, call->arguments[0]), offsetof(Class, type));
    *result =
        build_truth(builder, (Test){IF_NOT_EQUAL, type, int_constant(builder, TYPE_REFERENCE)});
    return true;
}

/* Array.newArray, for references. */
INTRINSIC(new_array) {
    Node *length = call->arguments[1];
    build_guard(builder, test_not_null(builder, call->arguments[0]), REASON_INTRINSIC);
    build_guard(builder, (Test){IF_GREATER_EQUAL, length, int_constant(builder, 0)},
                REASON_INTRINSIC);
    Node *component = build_mirrored(builder, call->arguments[0]);
    Node *type = class_byte(builder, component, offsetof(Class, type));
    build_guard(builder, (Test){IF_EQUAL, type, int_constant(builder, TYPE_REFERENCE)},
                REASON_INTRINSIC);
    Node *class = build_word(builder, component, offsetof(Class, array_class), KIND_INT);
    build_guard(builder, (Test){IF_NOT_EQUAL, class, int_constant(builder, 0)}, REASON_INTRINSIC);
    *result = build_new_array(builder, class, __builtin_ctz(sizeof(Reference)), length);
    return true;
}

/* The library's own method makes the hash when the object has none yet. */
INTRINSIC(identity_hash) {
    Node *object = call->arguments[0];
    EdgeList join = {0};
    if (method_is_static(call->method)) {
        Edge is_null = build_split(builder, test_not_null(builder, object), 0.99F);
        Edge is_object = {.block = builder->block, .memory = builder->memory};
        build_resume(builder, &is_null);
        join_add(builder, &join, int_constant(builder, 0));
        build_resume(builder, &is_object);
    }
    Node *status = build_word(builder, object, offsetof(Object, status), KIND_INT);
    Node *hash =
        build_binary(builder, IR_SHIFT_UNSIGNED, status, int_constant(builder, STATUS_HASH_SHIFT));
    Edge unhashed =
        build_split(builder, (Test){IF_NOT_EQUAL, hash, int_constant(builder, 0)}, 0.995F);
    join_add(builder, &join, hash);
    build_resume(builder, &unhashed);
    join_add(builder, &join,
             build_leaf(builder, object_identity_hash, KIND_INT,
                        INPUTS(builder->running_thread, object)));
    *result = join_finish(builder, &join);
    return true;
}

INTRINSIC(clone_object) {
    EdgeList join = {0};
    Node *copy = build_leaf(builder, routine_clone, KIND_REFERENCE,
                            INPUTS(builder->running_thread, call->arguments[0]));
    Edge declined = build_split(builder, test_not_null(builder, copy), 0.995F);
    join_add(builder, &join, copy);
    build_resume(builder, &declined);
    join_add(builder, &join, build_plain_call(builder, call));
    *result = join_finish(builder, &join);
    return true;
}

/* Known when the caller-sensitive method has been inlined into its real caller. */
INTRINSIC(caller_class) {
    const Scope *scope = builder->scope;
    if (!(scope->body->method->traits & TRAIT_CALLER_SENSITIVE)) {
        return false;
    }
    do {
        scope = scope->caller;
    } while (scope && method_is_go_between(scope->body->method));
    if (scope) {
        *result = build_mirror(builder, scope->body->method->holder);
    }
    return scope;
}

INTRINSIC(running_thread) {
    *result =
        build_metadata(builder, builder->running_thread, offsetof(Thread, object), KIND_REFERENCE);
    (*result)->non_null = true;
    return true;
}

INTRINSIC(refers_to) {
    Address referent = raw_address(call->arguments[0], offsets.Reference_referent, TYPE_REFERENCE);
    *result =
        build_truth(builder, (Test){IF_EQUAL, build_load(builder, referent), call->arguments[1]});
    return true;
}

INTRINSIC(is_compile_constant) {
    *result = int_constant(builder, node_is_constant(call->arguments[0]));
    return true;
}

INTRINSIC(first_argument) {
    *result = call->arguments[0];
    return true;
}

/* ---- The table ---- */

typedef struct Row {
    const char *name;       /* NULL matches any */
    const char *descriptor; /* a prefix; NULL matches any */
    Intrinsic build;
    intptr_t detail;
} Row;

#define ROUTINE(function) ((intptr_t)(function))
#define ROWS(...) ((const Row[]){__VA_ARGS__, {0}})
#define BIT_OPERATIONS                                                 \
    {"numberOfLeadingZeros", NULL, operation, IR_LEADING_ZEROS},       \
        {"numberOfTrailingZeros", NULL, operation, IR_TRAILING_ZEROS}, \
        {"bitCount", NULL, operation, IR_BIT_COUNT}, {                 \
        "reverseBytes", NULL, operation, IR_REVERSE_BYTES              \
    }

// clang-format off
static const struct {
    const char *name;
    const Row *rows;
} classes[] = {
    {"java/lang/Object", ROWS(
        {"getClass", NULL, get_class, 0},
        {"clone", NULL, clone_object, 0},
        {"hashCode", NULL, identity_hash, 0})},
    {"java/lang/Class", ROWS(
        {"isInstance", NULL, is_instance, 0},
        {"cast", NULL, cast, 0},
        {"isAssignableFrom", NULL, is_assignable_from, 0},
        {"isArray", NULL, is_array, 0},
        {"isPrimitive", NULL, is_primitive, 0})},
    {"java/lang/System", ROWS(
        {"arraycopy", NULL, writing_routine, ROUTINE(routine_copy)},
        {"identityHashCode", NULL, identity_hash, 0},
        {"nanoTime", NULL, pure_routine, ROUTINE(monotonic_nanoseconds)})},
    {"java/lang/Thread", ROWS(
        {"currentThread", NULL, running_thread, 0})},
    {"java/lang/Math", ROWS(
        {"min", "(II)", extreme, IF_LESS},
        {"min", "(FF)", operation, IR_MINIMUM},
        {"min", "(DD)", operation, IR_MINIMUM},
        {"max", "(II)", extreme, IF_GREATER},
        {"max", "(FF)", operation, IR_MAXIMUM},
        {"max", "(DD)", operation, IR_MAXIMUM},
        {"abs", NULL, magnitude, 0},
        {"sqrt", NULL, operation, IR_SQUARE_ROOT},
        {"fma", NULL, operation, IR_FUSED_MULTIPLY_ADD},
        {"multiplyHigh", NULL, operation, IR_MULTIPLY_HIGH},
        {"floor", NULL, rounding, ROUND_DOWN},
        {"ceil", NULL, rounding, ROUND_UP},
        {"rint", NULL, rounding, ROUND_TO_EVEN},
        {"sin", NULL, pure_routine, ROUTINE(java_sin)},
        {"cos", NULL, pure_routine, ROUTINE(java_cos)},
        {"tan", NULL, pure_routine, ROUTINE(java_tan)},
        {"exp", NULL, pure_routine, ROUTINE(exp)},
        {"log", NULL, pure_routine, ROUTINE(log)},
        {"log10", NULL, pure_routine, ROUTINE(log10)},
        {"pow", NULL, power, 0})},
    {"java/lang/StrictMath", ROWS(
        {"sqrt", NULL, operation, IR_SQUARE_ROOT},
        {NULL, NULL, strict_function, 0})},
    {"java/lang/Integer", ROWS(BIT_OPERATIONS)},
    {"java/lang/Long", ROWS(BIT_OPERATIONS)},
    {"java/lang/Float", ROWS(
        {"floatToRawIntBits", NULL, operation, IR_REINTERPRET},
        {"intBitsToFloat", NULL, operation, IR_REINTERPRET})},
    {"java/lang/Double", ROWS(
        {"doubleToRawLongBits", NULL, operation, IR_REINTERPRET},
        {"longBitsToDouble", NULL, operation, IR_REINTERPRET})},
    {"java/lang/StringLatin1", ROWS(
        {"equals", NULL, pure_routine, ROUTINE(routine_bytes_equal)},
        {"compareTo", "([B[B)", pure_routine, ROUTINE(routine_bytes_compare)},
        {"indexOfChar", NULL, reading_routine, ROUTINE(routine_find_byte)},
        {"indexOf", "([BI[BII)", reading_routine, ROUTINE(routine_find_bytes)},
        {"inflate", NULL, writing_routine, ROUTINE(routine_inflate)})},
    {"java/lang/StringUTF16", ROWS(
        {"getChar", NULL, wide_character, 0},
        {"putChar", NULL, wide_character, 0},
        {"compress", NULL, writing_routine, ROUTINE(routine_compress)})},
    {"java/lang/StringCoding", ROWS(
        {"hasNegatives", NULL, reading_routine, ROUTINE(routine_has_negatives)})},
    {"java/lang/ref/Reference", ROWS(
        {"refersTo0", NULL, refers_to, 0})},
    {"java/lang/reflect/Array", ROWS(
        {"newArray", NULL, new_array, 0})},
    {"java/lang/invoke/MethodHandleImpl", ROWS(
        {"isCompileConstant", NULL, is_compile_constant, 0},
        {"profileBoolean", NULL, first_argument, 0})},
    {"java/math/BigInteger", ROWS(
        {"implMultiplyToLen", NULL, multiply, 0},
        {"implSquareToLen", NULL, square, 0},
        {"implMontgomeryMultiply", NULL, montgomery, 0},
        {"implMontgomerySquare", NULL, montgomery, 1},
        {"implMulAdd", NULL, writing_routine, ROUTINE(routine_multiply_add)})},
    {"java/util/Arrays", ROWS(
        {"fill", NULL, fill, 0})},
    {"jdk/internal/reflect/Reflection", ROWS(
        {"getCallerClass", NULL, caller_class, 0})},
    {"java/util/zip/CRC32", ROWS(
        {"update", "(II)", pure_routine, ROUTINE(routine_crc_of_byte)},
        {"updateBytes0", NULL, pure_routine, ROUTINE(routine_crc)},
        {"updateByteBuffer0", NULL, pure_routine, ROUTINE(routine_crc_at)})},
    {"java/util/zip/CRC32C", ROWS(
        {"updateBytes", NULL, pure_routine, ROUTINE(routine_crc32c)},
        {"updateDirectByteBuffer", NULL, pure_routine, ROUTINE(routine_crc32c_at)})},
    {"java/util/zip/Adler32", ROWS(
        {"updateBytes", NULL, pure_routine, ROUTINE(routine_adler)})},
    {"jdk/internal/util/Preconditions", ROWS(
        {"checkIndex", "(II", check_index, 0})},
    {"jdk/internal/util/ArraysSupport", ROWS(
        {"vectorizedMismatch", NULL, mismatch, 0})},
    {"jdk/internal/misc/Unsafe", ROWS(
        {NULL, NULL, build_unsafe, 0})},
};
// clang-format on

static const Row *find_row(const Method *method) {
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (!same_text(classes[i].name, method->holder->name->text)) {
            continue;
        }
        for (const Row *row = classes[i].rows; row->build; row++) {
            if ((!row->name || same_text(row->name, method->name->text)) &&
                (!row->descriptor ||
                 !strncmp(row->descriptor, method->descriptor->text, strlen(row->descriptor)))) {
                return row;
            }
        }
    }
    return NULL;
}

static bool has_probes(const Body *body) {
    for (int32_t i = 0; body->probes && i <= body->code_length; i++) {
        if (body->probes[i]) {
            return true;
        }
    }
    return false;
}

/* Whether a debugger has probed or replaced the method, or what it has been seen to call. The code
   is doomed if one does so later. */
static bool is_watched(Graph *graph, const Method *method, unsigned levels) {
    Body *body = method->body;
    if (!body) {
        return method->probed;
    }
    graph_assume(graph, ASSUME_BODY, body, compilations_of(body)->version);
    if (has_probes(body) || body->previous) {
        return true;
    }
    Bytecode instruction;
    for (uint32_t bci = 0; levels && bci < body->code_length; bci += instruction.length) {
        instruction = body_instruction(body, bci);
        bool calls = opcode_is_invoke(instruction.opcode) && instruction.opcode != OP_INVOKEDYNAMIC;
        const Method *callee = calls ? pool_resolved(body_pool(body), instruction.index) : NULL;
        if (callee && is_watched(graph, callee, levels - 1)) {
            return true;
        }
    }
    return false;
}

/* The library marks neither Arrays.fill, whose loop it expects a compiler to recognise, nor
   StrictMath's natives. */
bool may_be_intrinsic(const Method *method) {
    return method->traits & TRAIT_INTRINSIC ||
           (method->holder->loader == &boot_loader &&
            (method->name == SYMBOL("fill") ||
             method->holder->name == SYMBOL("java/lang/StrictMath")));
}

bool build_intrinsic(Builder *builder, const Call *call, Node **result) {
    Method *method = call->method;
    const Row *row = may_be_intrinsic(method) ? find_row(method) : NULL;
    if (!row || has_trapped(builder, REASON_INTRINSIC)) {
        return false;
    }
    graph_assume(builder->graph, ASSUME_UNWATCHED, NULL, watch_version);
    return !is_watched(builder->graph, method, HIDDEN_LEVELS) &&
           row->build(builder, call, row->detail, result);
}
