/* What each instruction needs of the types in slots and operands, and what it leaves there. Most
   rules are just the stack effects of opcodes.h. */
#include <string.h>

#include "vm/link/verify/stack.h"

static void apply_effect(Verifier *verifier, const char *effect) {
    const char *arrow = effect;
    while (*arrow != '>') {
        arrow++;
    }
    for (const char *letter = arrow; letter-- != effect;) {
        if (*letter == 'A') {
            pop_object(verifier);
        } else {
            pop(verifier, kind_of_letter(*letter));
        }
    }
    if (arrow[1]) {
        push(verifier, kind_of_letter(arrow[1]));
    }
}

static const char *in_instruction(Verifier *verifier, const Bytecode *instruction) {
    return TEXT(verifier, "Bad type on operand stack in %s",
                opcode_info[instruction->opcode].mnemonic);
}

/* ---- Slots ---- */

static _Noreturn void refuse_index(Verifier *verifier, unsigned slot, const char *message) {
    REFUSE(verifier, message, .reason = TEXT(verifier, "Local index %u is invalid", slot));
}

static void require_slots(Verifier *verifier, unsigned slot, unsigned count) {
    if (UNLIKELY(slot + count > verifier->body->max_slots)) {
        refuse_index(verifier, slot, "Local variable table overflow");
    }
}

static bool are_unset_from(const Verifier *verifier, unsigned slot) {
    while (slot < verifier->body->max_slots && verifier->state->cells[slot] == KIND_UNSET) {
        slot++;
    }
    return slot == verifier->body->max_slots;
}

static _Noreturn void refuse_slot(Verifier *verifier, unsigned slot, unsigned at, Cell wanted) {
    Cell given = verifier->state->cells[at];
    bool pair = kind_is_wide(cell_kind(wanted)) || cell_kind(wanted) == KIND_UPPER;
    const char *name =
        pair ? TEXT(verifier, " pair %u/%u", slot, slot + 1) : TEXT(verifier, " %u", slot);
    const char *old_message = TEXT(verifier, "Register%s contains wrong type", name);
    if (are_unset_from(verifier, at)) {
        old_message = TEXT(verifier, "Accessing value from uninitialized register%s", name);
    } else if (wanted == KIND_REFERENCE && cell_kind(given) == KIND_RETURN_ADDRESS) {
        old_message = TEXT(verifier, "Cannot load return address from register%s", name);
    }
    REFUSE(verifier, "Bad local variable type", old_message,
           mismatch_text(verifier, cell_text(verifier, verifier->state, at),
                         wanted == KIND_REFERENCE ? "reference type" : type_text(verifier, wanted)),
           true);
}

static Cell read_slot(Verifier *verifier, unsigned slot, Kind kind) {
    bool wide = kind_is_wide(kind);
    if (wide && !verifier->inferring && slot + 1 >= verifier->slot_count) {
        refuse_index(verifier, slot, "get long/double overflows locals");
    }
    require_slots(verifier, slot, 1 + wide);
    const Cell *cells = verifier->state->cells;
    Kind found = cell_kind(cells[slot]);
    if (kind == KIND_REFERENCE ? !kind_is_object(found) : found != kind) {
        refuse_slot(verifier, slot, slot, kind);
    }
    if (wide && cells[slot + 1] != type_upper(kind)) {
        refuse_slot(verifier, slot, slot + 1, type_upper(kind));
    }
    return cells[slot];
}

static void write_slot(Verifier *verifier, unsigned slot, Cell type) {
    unsigned count = 1 + kind_is_wide(cell_kind(type));
    require_slots(verifier, slot, count);
    Cell *cells = verifier->state->cells;
    if (cell_kind(cells[slot]) == KIND_UPPER) {
        cells[slot - 1] = KIND_UNSET;
    }
    if (kind_is_wide(cell_kind(cells[slot + count - 1]))) {
        cells[slot + count] = KIND_UNSET;
    }
    cells[slot + count - 1] = type_upper(type);
    cells[slot] = type;
    verifier->slot_count = LARGER(verifier->slot_count, slot + count);
}

static Cell pop_storable(Verifier *verifier, Kind kind) {
    if (kind != KIND_REFERENCE) {
        return pop(verifier, kind);
    }
    unsigned depth = verifier->state->depth;
    bool address = depth && cell_kind(verifier->operands[depth - 1]) == KIND_RETURN_ADDRESS;
    return address ? pop_cell(verifier) : pop_object(verifier);
}

/* ---- Arrays ---- */

/* The elements' letter follows the order of the loads, and of the stores. */
static Cell pop_array(Verifier *verifier, const Bytecode *instruction, unsigned order) {
    static const char *const old_names[] = {
        "ints",  "longs", "floats", "doubles", "objects or arrays", "bytes or Booleans",
        "chars", "shorts"};
    char wanted = "IJFDLBCS"[order];
    Cell array = pop_object(verifier);
    char given = type_element_letter(verifier, array);
    if (given != wanted && array != CELL_NULL && !(wanted == 'L' && given == '[') &&
        !(wanted == 'B' && given == 'Z')) {
        const char *name = wanted == 'L' ? "reference type" : TEXT(verifier, "'[%c'", wanted);
        refuse_operand(verifier, wanted == 'B' ? NULL : name, in_instruction(verifier, instruction),
                       TEXT(verifier, "Expecting to find array of %s on stack", old_names[order]));
    }
    return array;
}

static void load_element(Verifier *verifier, const Bytecode *instruction, const char *effect) {
    pop(verifier, KIND_INT);
    Cell array = pop_array(verifier, instruction, instruction->opcode - OP_IALOAD);
    /* From null, aaload gives a reference with no detail, which is null. */
    push(verifier,
         array == CELL_NULL ? kind_of_letter(effect[3]) : type_component(verifier, array));
}

static void store_element(Verifier *verifier, const Bytecode *instruction, const char *effect) {
    pop(verifier, effect[2] == 'A' ? CELL_OBJECT : kind_of_letter(effect[2]));
    pop(verifier, KIND_INT);
    pop_array(verifier, instruction, instruction->opcode - OP_IASTORE);
}

static void take_length(Verifier *verifier, const Bytecode *instruction) {
    Cell array = pop_object(verifier);
    if (array != CELL_NULL && !type_dimensions(verifier, array)) {
        refuse_operand(verifier, NULL, in_instruction(verifier, instruction),
                       "Expecting to find array on stack");
    }
    push(verifier, KIND_INT);
}

static void make_array(Verifier *verifier, const Bytecode *instruction) {
    static const char primitive_arrays[][3] = {
#define X(name, letter, java_name, c_type, wrapper, code) [code] = {'[', letter},
        PRIMITIVE_TYPES(X)
#undef X
    };
    for (int32_t i = instruction->opcode == OP_MULTIANEWARRAY ? instruction->value : 1; i; i--) {
        pop(verifier, KIND_INT);
    }
    if (instruction->opcode == OP_NEWARRAY) {
        push(verifier, type_of_text(verifier, primitive_arrays[instruction->value]));
        return;
    }
    Cell type = type_of_class(verifier, instruction->index);
    push(verifier, instruction->opcode == OP_ANEWARRAY ? type_array_of(verifier, type) : type);
}

/* ---- The rest ---- */

static bool is_single(Cell type) {
    return type != KIND_UNSET && cell_kind(type) != KIND_UPPER && !kind_is_wide(cell_kind(type));
}

/* Pops whole values that fill exactly one or two cells. */
static void pop_group(Verifier *verifier, const Bytecode *instruction, unsigned size) {
    const char *split = "Attempt to split long or double on the stack";
    if (size == 2) {
        Cell top = pop_cell(verifier);
        if (cell_kind(top) == KIND_UPPER) {
            verifier->state->depth++;
            pop(verifier, cell_detail(top));
            return;
        }
        if (!is_single(top)) {
            refuse_operand(verifier, NULL, in_instruction(verifier, instruction), split);
        }
    }
    if (size && !is_single(pop_cell(verifier))) {
        refuse_operand(verifier, "category1 type", "Bad type on operand stack", split);
    }
}

static void shuffle(Verifier *verifier, const Bytecode *instruction, const char *effect) {
    /* The sizes of the group on top, and of the one beneath that it is moved across. */
    static const uint8_t groups[][2] = {
        [OP_POP] = {1},        [OP_POP2] = {2},       [OP_DUP] = {1},
        [OP_DUP_X1] = {1, 1},  [OP_DUP_X2] = {1, 2},  [OP_DUP2] = {2},
        [OP_DUP2_X1] = {2, 1}, [OP_DUP2_X2] = {2, 2}, [OP_SWAP] = {1, 1}};
    const uint8_t *sizes = groups[instruction->opcode];
    unsigned popped = sizes[0] + sizes[1];
    pop_group(verifier, instruction, sizes[0]);
    pop_group(verifier, instruction, sizes[1]);
    require_room(verifier, strlen(effect + popped + 1));
    verifier->state->depth += popped;
    flow_shuffle(verifier->body, verifier->state, effect);
}

static Cell constant_type(Verifier *verifier, unsigned index) {
    ConstantPool *pool = verifier->pool;
    switch (pool_tag(pool, index)) {
    case CONSTANT_STRING:
        return CELL_STRING;
    case CONSTANT_CLASS:
        return CELL_CLASS;
    case CONSTANT_METHOD_HANDLE:
        return type_of_text(verifier, "java/lang/invoke/MethodHandle");
    case CONSTANT_METHOD_TYPE:
        return type_of_text(verifier, "java/lang/invoke/MethodType");
    case CONSTANT_DYNAMIC:
        return signature_at(verifier, pool_operand(pool, pool_operand(pool, index, 1), 1))->result;
    default:
        return kind_of_letter(type_info[pool_constant_type(pool, index)].letter);
    }
}

static void return_value(Verifier *verifier, Kind kind) {
    const char *old_message = "Wrong return type in function";
    Cell given = kind == KIND_REFERENCE ? pop_object(verifier) : pop(verifier, kind);
    if (cell_kind(given) == KIND_UNINITIALIZED) {
        old_message = "Expecting to find object/array on stack";
    }
    if (verifier->result == KIND_UNSET || !type_accepts(verifier, verifier->result, given)) {
        refuse_operand(
            verifier,
            TEXT(verifier, "%s (from method signature)", type_text(verifier, verifier->result)),
            verifier->result ? "Bad return type" : "Method does not expect a return value",
            old_message);
    }
}

static void return_nothing(Verifier *verifier) {
    if (verifier->result != KIND_UNSET) {
        REFUSE(verifier, "Method expects a return value", "Wrong return type in function");
    }
    if (verifier->state->constructing && verifier->body->method->name == SYMBOL("<init>")) {
        REFUSE(verifier, "Constructor must call super() or this() before return",
               "Constructor must call super() or this()");
    }
}

void apply_rule(Verifier *verifier, const Bytecode *instruction) {
    const char *effect = opcode_info[instruction->opcode].effect;
    verifier->first_depth = verifier->state->depth;
    switch (instruction->opcode) {
    case OP_LDC:
    case OP_LDC2_W:
        push(verifier, constant_type(verifier, instruction->index));
        break;
    case OP_ILOAD ... OP_ALOAD:
        push(verifier, read_slot(verifier, instruction->index, kind_of_letter(effect[1])));
        break;
    case OP_ISTORE ... OP_ASTORE:
        write_slot(verifier, instruction->index, pop_storable(verifier, kind_of_letter(effect[0])));
        break;
    case OP_IINC:
        read_slot(verifier, instruction->index, KIND_INT);
        break;
    case OP_IALOAD ... OP_SALOAD:
        load_element(verifier, instruction, effect);
        break;
    case OP_IASTORE ... OP_SASTORE:
        store_element(verifier, instruction, effect);
        break;
    case OP_POP ... OP_SWAP:
        shuffle(verifier, instruction, effect);
        break;
    case OP_JSR:
        require_room(verifier, 1);
        break;
    case OP_RET:
        read_slot(verifier, instruction->index, KIND_RETURN_ADDRESS);
        break;
    case OP_IRETURN ... OP_ARETURN:
        return_value(verifier, kind_of_letter(effect[0]));
        break;
    case OP_RETURN:
        return_nothing(verifier);
        break;
    case OP_GETSTATIC ... OP_PUTFIELD:
        apply_field_rule(verifier, instruction);
        break;
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC:
        apply_invoke_rule(verifier, instruction);
        break;
    case OP_NEW:
        push(verifier, cell_of(KIND_UNINITIALIZED, verifier->bci));
        break;
    case OP_NEWARRAY:
    case OP_ANEWARRAY:
    case OP_MULTIANEWARRAY:
        make_array(verifier, instruction);
        break;
    case OP_ARRAYLENGTH:
        take_length(verifier, instruction);
        break;
    case OP_ATHROW:
        pop_as(verifier, CELL_THROWABLE, "Can only throw Throwable objects");
        break;
    case OP_CHECKCAST:
    case OP_INSTANCEOF:
        pop(verifier, CELL_OBJECT);
        push(verifier, instruction->opcode == OP_CHECKCAST
                           ? type_of_class(verifier, instruction->index)
                           : KIND_INT);
        break;
    default:
        apply_effect(verifier, effect);
        break;
    }
}
