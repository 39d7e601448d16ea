#include "vm/link/fingerprint.h"

#include <string.h>

/* A dynamic constant may be among its own arguments. No compiler nests them this deep. */
enum { DEEPEST_CONSTANT = 3 };

Fingerprint fingerprint_mix(Fingerprint so_far, uint64_t part) {
    uint64_t both[] = {so_far, part};
    return hash_bytes(both, sizeof both);
}

Fingerprint fingerprint_mix_symbol(Fingerprint so_far, const Symbol *symbol) {
    return fingerprint_mix(so_far, hash_bytes(symbol->text, symbol->length));
}

/* javac writes lambda$make$0, ecj lambda$0, kotlinc make$lambda$0 or make$lambda-0, and scalac
   $anonfun$make$1. */
static bool is_lambda_name(const Symbol *name) {
    return starts_with(name->text, "lambda$") || strstr(name->text, "$lambda$") ||
           strstr(name->text, "$lambda-") || strstr(name->text, "$anonfun$");
}

bool method_is_lambda(const Method *method) {
    return method->body && method->access & (ACC_PRIVATE | ACC_SYNTHETIC) &&
           !method_is_virtual(method) && is_lambda_name(method->name);
}

static bool is_own_class(ConstantPool *pool, unsigned index) {
    return pool_name(pool, index) == pool_name(pool, pool->this_class);
}

static Symbol *lambda_in_entry(ConstantPool *pool, unsigned index) {
    if (pool_tag(pool, index) == CONSTANT_METHOD_HANDLE) {
        index = pool_handle(pool, index).member;
    }
    ConstantTag tag = pool_tag(pool, index);
    if (tag != CONSTANT_METHOD && tag != CONSTANT_INTERFACE_METHOD) {
        return NULL;
    }
    MemberReference member = pool_member(pool, index);
    return is_lambda_name(member.name) && is_own_class(pool, member.owner) ? member.name : NULL;
}

Symbol *lambda_named_by(ConstantPool *pool, const Bytecode *instruction) {
    if (instruction->opcode != OP_INVOKEDYNAMIC) {
        return opcode_is_invoke(instruction->opcode) ? lambda_in_entry(pool, instruction->index)
                                                     : NULL;
    }
    if (pool_tag(pool, instruction->index) != CONSTANT_INVOKE_DYNAMIC) {
        return NULL; /* the code need not have been verified */
    }
    Bootstrap bootstrap = pool_bootstrap(pool, pool_member(pool, instruction->index).owner);
    Symbol *name = NULL;
    for (unsigned i = 0; i < bootstrap.argument_count && !name; i++) {
        name = lambda_in_entry(pool, read_big_endian_16(bootstrap.arguments + 2 * i));
    }
    return name;
}

static Fingerprint of_constant(ConstantPool *pool, unsigned index, unsigned depth);

static Fingerprint of_member(ConstantPool *pool, unsigned index, Fingerprint owner) {
    MemberReference member = pool_member(pool, index);
    Fingerprint print = fingerprint_mix_symbol(owner, member.descriptor);
    return lambda_in_entry(pool, index) ? print : fingerprint_mix_symbol(print, member.name);
}

static Fingerprint of_bootstrap(ConstantPool *pool, unsigned bootstrap_index, unsigned depth) {
    Bootstrap bootstrap = pool_bootstrap(pool, bootstrap_index);
    Fingerprint print = of_constant(pool, bootstrap.method_handle, depth);
    for (unsigned i = 0; i < bootstrap.argument_count && depth < DEEPEST_CONSTANT; i++) {
        unsigned argument = read_big_endian_16(bootstrap.arguments + 2 * i);
        print = fingerprint_mix(print, of_constant(pool, argument, depth + 1));
    }
    return print;
}

static Fingerprint of_constant(ConstantPool *pool, unsigned index, unsigned depth) {
    ConstantTag tag = pool_tag(pool, index);
    switch (tag) {
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT:
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE:
        return fingerprint_mix(tag, (uint64_t)pool_number(pool, index).j);
    case CONSTANT_CLASS:
        return is_own_class(pool, index) ? tag
                                         : fingerprint_mix_symbol(tag, pool_name(pool, index));
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE:
        return fingerprint_mix_symbol(tag, pool_name(pool, index));
    case CONSTANT_METHOD_HANDLE:
        return fingerprint_mix(pool_handle(pool, index).kind,
                               of_constant(pool, pool_handle(pool, index).member, depth));
    case CONSTANT_FIELD:
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
        return of_member(pool, index, of_constant(pool, pool_member(pool, index).owner, depth));
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        return of_member(pool, index, of_bootstrap(pool, pool_member(pool, index).owner, depth));
    default:
        return tag;
    }
}

Fingerprint fingerprint_instruction(ConstantPool *pool, const Bytecode *instruction) {
    Fingerprint print = fingerprint_mix(instruction->opcode, (uint32_t)instruction->value);
    return opcode_names_constant(instruction->written)
               ? fingerprint_mix(print, of_constant(pool, instruction->index, 0))
               : print;
}

static Fingerprint mix_slot_and_targets(Fingerprint print, const Bytecode *instruction,
                                        uint32_t bci) {
    if (!opcode_names_constant(instruction->written)) {
        print = fingerprint_mix(print, instruction->index);
    }
    for (uint32_t i = 0; i < instruction->case_count; i++) {
        SwitchCase entry = bytecode_case(instruction, bci, i);
        print = fingerprint_mix(print, (uint64_t)entry.key << 32 | (uint32_t)entry.target);
    }
    return fingerprint_mix(print, (uint32_t)instruction->target);
}

Fingerprint fingerprint_body(const Body *body) {
    ConstantPool *pool = body_pool(body);
    Fingerprint print = 0;
    Bytecode instruction;
    EACH_INSTRUCTION(bci, instruction, body) {
        print = fingerprint_mix(print, fingerprint_instruction(pool, &instruction));
        print = mix_slot_and_targets(print, &instruction, bci);
    }
    for (unsigned i = 0; i < body->handler_count; i++) {
        ExceptionHandler row = body->handlers[i];
        uint16_t offsets[] = {row.start, row.end, row.target};
        print = fingerprint_mix(print, hash_bytes(offsets, sizeof offsets));
        print = fingerprint_mix(print, of_constant(pool, row.class_index, 0));
    }
    return print;
}
