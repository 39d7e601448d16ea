/* One instruction into nodes. */
#include <math.h>
#include <string.h>

#include "vm/interp/profile.h"
#include "vm/jit/front/builder.h"
#include "vm/jit/runtime/services.h"

/* The typed families of instructions all list their members in these orders. */
static const Kind family_kinds[] = {KIND_INT, KIND_LONG, KIND_FLOAT, KIND_DOUBLE};
static const Type element_types[] = {TYPE_INT,       TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE,
                                     TYPE_REFERENCE, TYPE_BYTE, TYPE_CHAR,  TYPE_SHORT};

static void store_slot(Scope *scope, unsigned slot, Node *value) {
    if (slot && scope->values[slot - 1] && kind_is_double_slot(scope->values[slot - 1]->kind)) {
        scope->values[slot - 1] = NULL;
    }
    scope->values[slot] = value;
    if (kind_is_double_slot(value->kind)) {
        scope->values[slot + 1] = NULL;
    }
}

/* pop, dup, swap and their kin, straight from their stack effects. */
static void shuffle(Scope *scope, const char *effect) {
    Node *popped[4];
    size_t count = strcspn(effect, ">");
    scope->depth -= count;
    memcpy(popped, scope_top(scope), count * sizeof(Node *));
    for (const char *letter = effect + count + 1; *letter; letter++) {
        *scope_top(scope) = popped[*letter - 'a'];
        scope->depth++;
    }
}

static void arithmetic(Builder *builder, Operation operation) {
    Node *right = pop(builder);
    Node *left = pop(builder);
    bool floating = kind_is_floating(left->kind);
    if (operation == IR_REMAINDER && floating) {
        void *function = left->kind == KIND_FLOAT ? (void *)fmodf : (void *)fmod;
        push(builder, build_leaf(builder, function, left->kind, INPUTS(left, right)));
        return;
    }
    if ((operation == IR_DIVIDE || operation == IR_REMAINDER) && !floating) {
        Test divisible = {IF_NOT_EQUAL, right, constant_new(builder->graph, right->kind, 0)};
        build_check(builder, divisible, service_throw_division, 0, NULL);
    }
    push(builder, build_binary(builder, operation, left, right));
}

static void convert(Builder *builder, Opcode opcode) {
    Type type = type_of_letter(opcode_info[opcode].effect[2]);
    push(builder, build_unary(builder, IR_CONVERT, kind_of_type(type), pop(builder)));
}

static void push_number(Builder *builder, Kind kind, int32_t number) {
    Node *integer = int_constant(builder, number);
    push(builder, build_unary(builder, IR_CONVERT, kind, integer));
}

static void load_constant(Builder *builder, unsigned index) {
    Node *constant = fold_pool_constant(builder, index);
    if (constant) {
        push(builder, constant);
    } else {
        build_trap(builder, REASON_UNREACHED);
    }
}

static void check_cast(Builder *builder, unsigned index) {
    Scope *scope = builder->scope;
    Node *object = scope_top(scope)[-1];
    Class *class = pool_resolved(body_pool(scope->body), index);
    if (!class) {
        /* A cast of null resolves nothing. */
        build_guard(builder, test_negate(test_not_null(builder, object)), REASON_UNREACHED);
        return;
    }
    Test castable = {IF_CASTABLE, object, build_class(builder, class)};
    SiteProfile profile = profile_at(scope->body, scope->bci);
    bool steady = profile.classes[0] && !profile.null_seen && !has_trapped(builder, REASON_PROFILE);
    if (steady && decide(builder, castable) == VERDICT_UNKNOWN) {
        build_guard(builder, test_not_null(builder, object), REASON_PROFILE);
        if (class->display_index == DISPLAY_SIZE && !profile.others) {
            Test as_before = {IF_EXACTLY, object, build_class(builder, profile.classes[0])};
            build_guard(builder, as_before, REASON_PROFILE);
        }
    }
    build_check(builder, castable, service_throw_cast, INPUTS(object, castable.right));
}

static void exit_monitor(Builder *builder) {
    Scope *scope = builder->scope;
    Node *object = pop(builder);
    bool synchronized = scope->body->method->access & ACC_SYNCHRONIZED;
    if (!scope->held || scope->held->count == synchronized) {
        build_trap(builder, REASON_NEVER);
        return;
    }
    build_guard(builder, (Test){IF_EQUAL, object, scope->held->object}, REASON_NEVER);
    build_unlock(builder);
}

static Node *pop_non_null(Builder *builder) {
    Node *object = pop(builder);
    build_null_check(builder, object);
    return object;
}

static void translate_simple(Builder *builder, const Bytecode *instruction) {
    static const Operation operations[] = {IR_ADD, IR_SUBTRACT, IR_MULTIPLY, IR_DIVIDE,
                                           IR_REMAINDER};
    static const Operation bitwise[] = {IR_SHIFT_LEFT, IR_SHIFT_RIGHT, IR_SHIFT_UNSIGNED,
                                        IR_AND,        IR_OR,          IR_XOR};
    static const Type narrow_types[] = {TYPE_BYTE, TYPE_CHAR, TYPE_SHORT};
    Scope *scope = builder->scope;
    Opcode opcode = instruction->opcode;
    switch (opcode) {
    case OP_NOP:
        break;
    case OP_ACONST_NULL:
        push(builder, constant_null(builder->graph));
        break;
    case OP_SIPUSH:
        push(builder, int_constant(builder, instruction->value));
        break;
    case OP_LCONST_0 ... OP_LCONST_1:
        push_number(builder, KIND_LONG, opcode - OP_LCONST_0);
        break;
    case OP_FCONST_0 ... OP_FCONST_2:
        push_number(builder, KIND_FLOAT, opcode - OP_FCONST_0);
        break;
    case OP_DCONST_0 ... OP_DCONST_1:
        push_number(builder, KIND_DOUBLE, opcode - OP_DCONST_0);
        break;
    case OP_LDC ... OP_LDC2_W:
        load_constant(builder, instruction->index);
        break;
    case OP_ILOAD ... OP_ALOAD:
        push(builder, scope->values[instruction->index]);
        break;
    case OP_ISTORE ... OP_ASTORE:
        store_slot(scope, instruction->index, pop(builder));
        break;
    case OP_IINC:
        scope->values[instruction->index] =
            build_binary(builder, IR_ADD, scope->values[instruction->index],
                         int_constant(builder, instruction->value));
        break;
    case OP_IALOAD ... OP_SALOAD:
        translate_array_load(builder, element_types[opcode - OP_IALOAD]);
        break;
    case OP_IASTORE ... OP_SASTORE:
        translate_array_store(builder, element_types[opcode - OP_IASTORE]);
        break;
    case OP_POP ... OP_SWAP:
        shuffle(scope, opcode_info[opcode].effect);
        break;
    case OP_IADD ... OP_DREM:
        arithmetic(builder, operations[(opcode - OP_IADD) / COUNT_OF(family_kinds)]);
        break;
    case OP_INEG ... OP_DNEG:
        push(builder,
             build_unary(builder, IR_NEGATE, family_kinds[opcode - OP_INEG], pop(builder)));
        break;
    case OP_ISHL ... OP_LXOR:
        arithmetic(builder, bitwise[(opcode - OP_ISHL) / 2]);
        break;
    case OP_I2L ... OP_D2F:
        convert(builder, opcode);
        break;
    case OP_I2B ... OP_I2S:
        push(builder, build_narrow(builder, pop(builder), narrow_types[opcode - OP_I2B]));
        break;
    case OP_GOTO:
        build_jump(builder, instruction->target);
        break;
    case OP_TABLESWITCH ... OP_LOOKUPSWITCH:
        translate_switch(builder, instruction);
        break;
    case OP_IRETURN ... OP_RETURN:
        build_return(builder, opcode == OP_RETURN ? NULL : pop(builder));
        break;
    case OP_GETSTATIC ... OP_PUTFIELD:
        translate_field(builder, instruction);
        break;
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC:
        translate_invoke(builder, instruction);
        break;
    case OP_NEW ... OP_ANEWARRAY:
    case OP_MULTIANEWARRAY:
        translate_allocation(builder, instruction);
        break;
    case OP_ARRAYLENGTH:
        push(builder, build_length(builder, pop_non_null(builder)));
        break;
    case OP_ATHROW: {
        Node *exception = pop_non_null(builder);
        build_throw(builder, service_throw, INPUTS(exception));
        break;
    }
    case OP_CHECKCAST:
        check_cast(builder, instruction->index);
        break;
    case OP_MONITORENTER:
        build_lock(builder, pop_non_null(builder));
        break;
    case OP_MONITOREXIT:
        exit_monitor(builder);
        break;
    default:
        fatal("the compiler met %s", opcode_info[opcode].mnemonic);
    }
}

uint32_t translate(Builder *builder) {
    uint32_t bci = builder->scope->bci;
    Bytecode instruction = body_instruction(builder->scope->body, bci);
    switch (instruction.opcode) {
    case OP_LCMP ... OP_DCMPG:
        return translate_comparison(builder, instruction.opcode);
    case OP_INSTANCEOF:
        return translate_instanceof(builder, &instruction);
    case OP_IFEQ ... OP_IF_ACMPNE:
    case OP_IFNULL ... OP_IFNONNULL:
        return translate_if(builder, &instruction);
    default:
        translate_simple(builder, &instruction);
        return bci + instruction.length;
    }
}
