/* The static constraints on code (JVMS 4.9.1). They hold of unreachable instructions too, so the
   interpreter may decode a whole body. */
#include "vm/core/names.h"
#include "vm/link/verify/verifier.h"

#define TAG(name) (1U << CONSTANT_##name)

bool decode_leniently(const Body *body, unsigned bci, Bytecode *instruction) {
    if (LIKELY(bytecode_decode(body->code, body->code_length, bci, instruction))) {
        return true;
    }
    if (bci >= body->code_length || body->code[bci] >= OPCODE_COUNT ||
        instruction->length > body->code_length - bci) {
        return false;
    }
    OperandFormat format = opcode_info[body->code[bci]].format;
    return format == OPERANDS_BRANCH || format == OPERANDS_FAR_BRANCH || instruction->cases;
}

static _Noreturn void refuse_undecodable(Verifier *verifier) {
    unsigned bci = verifier->bci;
    unsigned opcode = verifier->body->code[bci];
    bool is_cut = opcode < OPCODE_COUNT && opcode_info[opcode].format < OPERANDS_TABLE;
    REFUSE(verifier, "Bad instruction",
           is_cut ? TEXT(verifier, "Code stops in the middle of instruction  starting at offset %u",
                         bci)
                  : TEXT(verifier, "Illegal instruction found at offset %u", bci));
}

void find_instructions(Verifier *verifier) {
    const Body *body = verifier->body;
    verifier->starts = ARENA_ARRAY(&verifier->method_arena, bool, body->code_length);
    Bytecode instruction;
    for (unsigned bci = 0; bci < body->code_length; bci += instruction.length) {
        verifier->starts[bci] = true;
        if (!decode_leniently(body, bci, &instruction)) {
            verifier->bci = bci;
            refuse_undecodable(verifier);
        }
    }
}

Cell handler_type(Verifier *verifier, const ExceptionHandler *handler) {
    return handler->class_index ? type_of_class(verifier, handler->class_index) : CELL_THROWABLE;
}

static void check_handler_offset(Verifier *verifier, unsigned bci, const char *role) {
    /* HotSpot's inference takes no handler at the very start. */
    if (starts_instruction(verifier, bci) && (bci || *role != 'h' || !verifier->inferring)) {
        return;
    }
    if (verifier->inferring) {
        refuse_format(verifier, *role == 'h' ? "Illegal exception table handler"
                                             : "Illegal exception table range");
    }
    refuse_format(verifier, TEXT(verifier, "Illegal exception table %s_pc %u", role, bci));
}

void check_handlers(Verifier *verifier) {
    const Body *body = verifier->body;
    for (unsigned i = 0; i < body->handler_count; i++) {
        const ExceptionHandler *handler = &body->handlers[i];
        check_handler_offset(verifier, handler->start, "start");
        if (handler->end != body->code_length) {
            check_handler_offset(verifier, handler->end, "end");
        }
        check_handler_offset(verifier, handler->target, "handler");
        Cell caught = handler_type(verifier, handler);
        if (!type_accepts(verifier, CELL_THROWABLE, caught)) {
            verifier->bci = handler->target;
            REFUSE(verifier,
                   TEXT(verifier,
                        "Catch type is not a subclass of Throwable in exception handler %u",
                        handler->target),
                   "catch_type not a subclass of Throwable",
                   mismatch_text(verifier,
                                 TEXT(verifier, "%s (constant pool %u)",
                                      type_text(verifier, caught), handler->class_index),
                                 type_text(verifier, CELL_THROWABLE)));
        }
    }
}

static _Noreturn void refuse_constant(Verifier *verifier, unsigned index, const char *message) {
    bool inside = index && index < verifier->pool->count;
    const char *name = verifier->class->name->text;
    if (!message) {
        message = TEXT(verifier, "Illegal %s %u in class %s",
                       inside ? "type at constant pool entry" : "constant pool index", index,
                       dotted_name(&verifier->arena, name));
    }
    REFUSE(verifier, message,
           inside ? "Illegal type in constant pool" : "Illegal constant pool index",
           TEXT(verifier, "Constant pool index %u is invalid", index));
}

static void require_constant(Verifier *verifier, unsigned index, unsigned tags) {
    if (UNLIKELY(!(tags >> pool_tag(verifier->pool, index) & 1))) {
        refuse_constant(verifier, index, NULL);
    }
}

static void check_loadable(Verifier *verifier, const Bytecode *instruction) {
    bool wide = instruction->opcode == OP_LDC2_W;
    unsigned narrow = TAG(INTEGER) | TAG(FLOAT) | TAG(STRING) | TAG(METHOD_HANDLE) |
                      TAG(METHOD_TYPE) |
                      (verifier->pool->version >= VERSION_JAVA_5 ? TAG(CLASS) : 0);
    require_constant(verifier, instruction->index,
                     TAG(DYNAMIC) | (wide ? TAG(LONG) | TAG(DOUBLE) : narrow));
    if (type_info[pool_constant_type(verifier->pool, instruction->index)].slots != 1 + wide) {
        refuse_constant(verifier, instruction->index, "Invalid index in ldc");
    }
}

static void check_field_reference(Verifier *verifier, const Bytecode *instruction) {
    require_constant(verifier, instruction->index, TAG(FIELD));
    Cell owner = type_of_class(verifier, pool_operand(verifier->pool, instruction->index, 0));
    if (instruction->opcode >= OP_GETFIELD && type_dimensions(verifier, owner)) {
        REFUSE(verifier,
               TEXT(verifier, "Expecting reference to class in class %s at constant pool index %u",
                    dotted_name(&verifier->arena, verifier->class->name->text), instruction->index),
               "Illegal type",
               mismatch_text(verifier,
                             TEXT(verifier, "%s (constant pool %u)", type_text(verifier, owner),
                                  instruction->index),
                             NULL));
    }
}

static unsigned callable_tags(const Verifier *verifier, Opcode opcode) {
    switch (opcode) {
    case OP_INVOKEINTERFACE:
        return TAG(INTERFACE_METHOD);
    case OP_INVOKEDYNAMIC:
        return TAG(INVOKE_DYNAMIC);
    case OP_INVOKEVIRTUAL:
        return TAG(METHOD);
    default:
        return TAG(METHOD) |
               (verifier->pool->version >= VERSION_JAVA_8 ? TAG(INTERFACE_METHOD) : 0);
    }
}

static bool is_direct_supertype(const Verifier *verifier, Cell type) {
    const Class *class = verifier->class;
    for (unsigned i = 0; i < class->interface_count; i++) {
        if (type_names_class(verifier, type, class->interfaces[i])) {
            return true;
        }
    }
    return class->super && type_names_class(verifier, type, class->super);
}

static void check_nonvirtual_owner(Verifier *verifier, unsigned index) {
    Cell owner = type_of_class(verifier, pool_operand(verifier->pool, index, 0));
    if (owner == verifier->self || is_direct_supertype(verifier, owner)) {
        return;
    }
    const char *old_message = "Illegal use of nonvirtual function call";
    if (!type_accepts(verifier, owner, verifier->self)) {
        REFUSE(verifier,
               "Bad invokespecial instruction: current class isn't assignable to reference class.",
               old_message);
    }
    if (pool_tag(verifier->pool, index) == CONSTANT_INTERFACE_METHOD) {
        REFUSE(verifier,
               "Bad invokespecial instruction: interface method reference is in an indirect "
               "superinterface.",
               old_message);
    }
}

static void check_call_site(Verifier *verifier, const Bytecode *instruction, unsigned descriptor) {
    unsigned last = verifier->body->code[verifier->bci + 4];
    if (instruction->opcode == OP_INVOKEDYNAMIC) {
        if (instruction->value || last) {
            REFUSE(verifier, "Third and fourth operand bytes of invokedynamic must be zero");
        }
    } else if (instruction->value != signature_at(verifier, descriptor)->slots + 1) {
        REFUSE(verifier, "Inconsistent args count operand in invokeinterface",
               "Inconsistent args_size for invokeinterface");
    } else if (last) {
        REFUSE(verifier, "Fourth operand byte of invokeinterface must be zero");
    }
}

static void check_method_reference(Verifier *verifier, const Bytecode *instruction) {
    ConstantPool *pool = verifier->pool;
    Opcode opcode = instruction->opcode;
    if (opcode == OP_INVOKEDYNAMIC && verifier->inferring) {
        REFUSE(verifier, "invokedynamic bytecode is not supported in this class file version");
    }
    require_constant(verifier, instruction->index, callable_tags(verifier, opcode));
    unsigned name_and_type = pool_operand(pool, instruction->index, 1);
    unsigned name = pool_operand(pool, name_and_type, 0);
    if (opcode >= OP_INVOKEINTERFACE) {
        check_call_site(verifier, instruction, pool_operand(pool, name_and_type, 1));
    }
    if (pool_text(pool, name).data[0] == '<') {
        bool constructs = pool_symbol(pool, name) == SYMBOL("<init>");
        if (opcode != OP_INVOKESPECIAL || !constructs) {
            REFUSE(verifier, "Illegal call to internal method",
                   constructs ? "Must call initializers using invokespecial" : NULL);
        }
    } else if (opcode == OP_INVOKESPECIAL) {
        check_nonvirtual_owner(verifier, instruction->index);
    }
}

static void check_class_reference(Verifier *verifier, const Bytecode *instruction) {
    require_constant(verifier, instruction->index, TAG(CLASS));
    Cell type = type_of_class(verifier, instruction->index);
    int32_t dimensions = (int32_t)type_dimensions(verifier, type);
    if (instruction->opcode == OP_NEW && dimensions) {
        REFUSE(verifier, "Illegal new instruction", "Illegal creation of multi-dimensional array",
               mismatch_text(verifier,
                             TEXT(verifier, "%s (constant pool %u)", type_text(verifier, type),
                                  instruction->index),
                             NULL));
    }
    if (instruction->opcode == OP_ANEWARRAY && dimensions == MOST_DIMENSIONS) {
        REFUSE(verifier, "Illegal anewarray instruction, array has more than 255 dimensions",
               "Array with too many dimensions");
    }
    if (instruction->opcode == OP_MULTIANEWARRAY &&
        (!instruction->value || instruction->value > dimensions)) {
        REFUSE(verifier,
               dimensions ? TEXT(verifier, "Illegal dimension in multianewarray instruction: %d",
                                 instruction->value)
                          : "Illegal constant pool index in multianewarray instruction",
               "Illegal dimension argument");
    }
}

static void check_switch(Verifier *verifier, const Bytecode *instruction) {
    for (unsigned at = verifier->bci + 1; at % 4 && verifier->pool->version < VERSION_JAVA_7;
         at++) {
        if (verifier->body->code[at]) {
            REFUSE(verifier, "Nonzero padding byte in lookupswitch or tableswitch",
                   "Non zero padding bytes in switch");
        }
    }
    for (uint32_t i = 1; instruction->opcode == OP_LOOKUPSWITCH && i < instruction->case_count;
         i++) {
        if (bytecode_case(instruction, 0, i - 1).key >= bytecode_case(instruction, 0, i).key) {
            REFUSE(verifier, "Bad lookupswitch instruction", "Unsorted lookup switch");
        }
    }
}

void check_operands(Verifier *verifier, const Bytecode *instruction) {
    switch (instruction->opcode) {
    case OP_LDC:
    case OP_LDC2_W:
        check_loadable(verifier, instruction);
        break;
    case OP_GETSTATIC ... OP_PUTFIELD:
        check_field_reference(verifier, instruction);
        break;
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC:
        check_method_reference(verifier, instruction);
        break;
    case OP_NEW:
    case OP_ANEWARRAY:
    case OP_CHECKCAST:
    case OP_INSTANCEOF:
    case OP_MULTIANEWARRAY:
        check_class_reference(verifier, instruction);
        break;
    case OP_NEWARRAY:
        if (instruction->value < TYPE_BOOLEAN || instruction->value > TYPE_LONG) {
            REFUSE(verifier, "Illegal newarray instruction", "Bad type passed to newarray");
        }
        break;
    case OP_TABLESWITCH:
    case OP_LOOKUPSWITCH:
        check_switch(verifier, instruction);
        break;
    default:
        break;
    }
}
