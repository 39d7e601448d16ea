#include "vm/debug/bodies.h"

#include <string.h>

#include "protocol/bytecode/bytecode.h"

static bool same_constant(ConstantPool *pool, unsigned index, ConstantPool *other,
                          unsigned other_index) {
    ConstantTag tag = pool_tag(pool, index);
    if (tag != pool_tag(other, other_index)) {
        return false;
    }
    switch (tag) {
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT:
        return pool_number(pool, index).i == pool_number(other, other_index).i;
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE:
        return pool_number(pool, index).j == pool_number(other, other_index).j;
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE:
        return pool_name(pool, index) == pool_name(other, other_index);
    case CONSTANT_METHOD_HANDLE:
        return same_constant(pool, pool_handle(pool, index).member, other,
                             pool_handle(other, other_index).member);
    default: {
        MemberReference a = pool_member(pool, index);
        MemberReference b = pool_member(other, other_index);
        bool is_dynamic = tag == CONSTANT_DYNAMIC || tag == CONSTANT_INVOKE_DYNAMIC;
        return a.name == b.name && a.descriptor == b.descriptor &&
               (is_dynamic || same_constant(pool, a.owner, other, b.owner));
    }
    }
}

static bool same_code(const Body *body, const Body *other) {
    Bytecode a;
    Bytecode b;
    for (uint32_t bci = 0; bci < body->code_length; bci += a.length) {
        if (!bytecode_decode(body->code, body->code_length, bci, &a) ||
            !bytecode_decode(other->code, other->code_length, bci, &b) || a.written != b.written) {
            return false;
        }
        if (opcode_names_constant(a.written)
                ? !same_constant(body_pool(body), a.index, body_pool(other), b.index)
                : memcmp(body->code + bci, other->code + bci, a.length) != 0) {
            return false;
        }
    }
    return true;
}

bool body_has_changed(const Body *body) {
    const Body *current = body->method->body;
    if (body->is_obsolete || body->method->presence == METHOD_REMOVED) {
        return true;
    }
    return current != body &&
           (!current || current->code_length != body->code_length || !same_code(body, current));
}

void bodies_mark_obsolete(const Class *class) {
    for (unsigned i = 0; i < class->method_count; i++) {
        const Body *current = class->methods[i]->body;
        Body *old = current ? current->previous : NULL;
        /* The bodies that are not yet obsolete are the newest, and all alike. */
        if (old && body_has_changed(old)) {
            for (; old && !old->is_obsolete; old = old->previous) {
                old->is_obsolete = true;
            }
        }
    }
}
