/* The rules for instructions that use a field or call a method. */
#include "vm/link/link.h"
#include "vm/link/verify/stack.h"
#include "vm/options/release.h"

typedef struct Use {
    unsigned index;
    Opcode opcode;
    Cell owner;
    const Signature *signature;
} Use;

static Use use_of(Verifier *verifier, const Bytecode *instruction) {
    ConstantPool *pool = verifier->pool;
    unsigned index = instruction->index;
    bool has_owner = instruction->opcode != OP_INVOKEDYNAMIC;
    return (Use){index, instruction->opcode,
                 has_owner ? type_of_class(verifier, pool_operand(pool, index, 0)) : KIND_UNSET,
                 signature_at(verifier, pool_operand(pool, pool_operand(pool, index, 1), 1))};
}

static bool is_foreign_protected(const Verifier *verifier, unsigned access, const Class *holder) {
    return access & ACC_PROTECTED && holder->package != verifier->class->package;
}

/* Whether the member is a protected one that a superclass in another package declares. */
static bool is_protected_use(Verifier *verifier, const Use *use) {
    Class *owner = verifier->class->super;
    while (owner && !type_names_class(verifier, use->owner, owner)) {
        owner = owner->super;
    }
    if (!owner) {
        return false;
    }
    MemberReference member = pool_member(verifier->pool, use->index);
    if (!opcode_is_invoke(use->opcode)) {
        const Field *field = class_find_field(owner, member.name, member.descriptor);
        return field && is_foreign_protected(verifier, field->access, field->holder);
    }
    for (; owner; owner = owner->super) {
        const Method *method = class_declared_method(owner, member.name, member.descriptor);
        if (method) {
            return is_foreign_protected(verifier, method->access, owner);
        }
    }
    return false;
}

/* Such a member may be used only on objects of the current class (JVMS 4.10.1.8). */
static bool is_receiver_allowed(Verifier *verifier, const Use *use, Cell receiver) {
    if (receiver == verifier->self || !is_protected_use(verifier, use)) {
        return true;
    }
    if (use->owner == CELL_OBJECT && type_dimensions(verifier, receiver) &&
        pool_member(verifier->pool, use->index).name == SYMBOL("clone")) {
        return true;
    }
    return receiver != CELL_OBJECT && type_accepts(verifier, verifier->self, receiver);
}

static void check_protected(Verifier *verifier, const Use *use, Cell receiver) {
    if (!is_receiver_allowed(verifier, use, receiver)) {
        refuse_operand(
            verifier, type_text(verifier, verifier->self),
            TEXT(verifier, "Bad access to protected data in %s", opcode_info[use->opcode].mnemonic),
            "Bad access to protected data");
    }
}

static const char *owner_text(Verifier *verifier, Cell type, unsigned index) {
    return TEXT(verifier, "%s (constant pool %u)", type_text(verifier, type), index);
}

/* A constructor may set its own class's fields before it calls another. */
static Cell pop_assignee(Verifier *verifier, const Use *use) {
    Cell object = pop_cell(verifier);
    if (object == CELL_UNINITIALIZED_THIS && use->owner == verifier->self) {
        MemberReference member = pool_member(verifier->pool, use->index);
        if (class_declared_field(verifier->class, member.name, member.descriptor)) {
            return verifier->self;
        }
    }
    if (!type_accepts(verifier, use->owner, object)) {
        refuse_operand(verifier, owner_text(verifier, use->owner, use->index),
                       "Bad type on operand stack in putfield",
                       cell_kind(object) == KIND_REFERENCE
                           ? "Incompatible type for getting or setting field"
                           : "Expecting to find object/array on stack");
    }
    return object;
}

void apply_field_rule(Verifier *verifier, const Bytecode *instruction) {
    Use use = use_of(verifier, instruction);
    if (use.opcode == OP_GETFIELD) {
        check_protected(
            verifier, &use,
            pop_as(verifier, use.owner, "Incompatible type for getting or setting field"));
    }
    if (use.opcode == OP_GETFIELD || use.opcode == OP_GETSTATIC) {
        push(verifier, use.signature->result);
        return;
    }
    pop_as(verifier, use.signature->result, "Bad type in putfield/putstatic");
    if (use.opcode == OP_PUTFIELD) {
        check_protected(verifier, &use, pop_assignee(verifier, &use));
    }
}

static void construct(Verifier *verifier, const Use *use) {
    const char *wrong = "Call to wrong initialization method";
    Cell object = pop_object(verifier);
    Cell built = verifier->self;
    if (object == CELL_UNINITIALIZED_THIS) {
        if (use->owner != built &&
            !type_names_class(verifier, use->owner, verifier->class->super)) {
            REFUSE(verifier, "Bad <init> method call", wrong,
                   mismatch_text(verifier, type_text(verifier, use->owner),
                                 type_text(verifier, built)));
        }
        verifier->state->constructing = false;
    } else if (cell_kind(object) == KIND_UNINITIALIZED) {
        /* A stack map may name a `new` that has not been checked yet. */
        unsigned index = read_big_endian_16(verifier->body->code + cell_detail(object) + 1);
        bool is_class = pool_tag(verifier->pool, index) == CONSTANT_CLASS;
        built = is_class ? type_of_class(verifier, index) : KIND_UNSET;
        if (built != use->owner) {
            REFUSE(verifier, "Call to wrong <init> method", wrong,
                   mismatch_text(verifier, owner_text(verifier, built, index),
                                 owner_text(verifier, use->owner, use->index)));
        }
        if (!is_receiver_allowed(verifier, use, built)) {
            REFUSE(verifier, "Bad access to protected <init> method",
                   "Bad access to protected data",
                   mismatch_text(verifier, owner_text(verifier, built, index),
                                 type_text(verifier, verifier->self)),
                   true);
        }
    } else {
        refuse_operand(verifier, NULL, "Bad operand type when invoking <init>",
                       jdk_release < 21 ? "Expecting to find unitialized object on stack"
                                        : "Expecting to find uninitialized object on stack");
    }
    flow_replace(verifier->body, verifier->state, object, built);
}

static void pop_receiver(Verifier *verifier, const Use *use) {
    const char *incompatible = "Incompatible object argument for function call";
    if (use->opcode == OP_INVOKEVIRTUAL) {
        check_protected(verifier, use, pop_as(verifier, use->owner, incompatible));
    } else if (use->opcode == OP_INVOKEINTERFACE) {
        pop_as(verifier, use->owner, incompatible);
    } else if (pool_member(verifier->pool, use->index).name == SYMBOL("<init>")) {
        construct(verifier, use);
    } else {
        pop_as(verifier, verifier->self, "Incompatible object argument for invokespecial");
    }
}

void apply_invoke_rule(Verifier *verifier, const Bytecode *instruction) {
    Use use = use_of(verifier, instruction);
    for (unsigned i = use.signature->count; i--;) {
        pop_as(verifier, use.signature->parameters[i], "Incompatible argument to function");
    }
    if (use.opcode != OP_INVOKESTATIC && use.opcode != OP_INVOKEDYNAMIC) {
        pop_receiver(verifier, &use);
    }
    if (use.signature->result != KIND_UNSET) {
        push(verifier, use.signature->result);
    }
}
