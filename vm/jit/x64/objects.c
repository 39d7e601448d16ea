/* Memory accesses, card marks, allocation and thin locks. */
#include "vm/core/object.h"
#include "vm/heap/births.h"
#include "vm/jit/x64/emitter.h"
#include "vm/options/compiler_settings.h"
#include "vm/options/options.h"
#include "vm/threads/monitor.h"

static Operand address_of(Emitter *emitter, const Node *node) {
    unsigned index = node->input_locations[1] == NOWHERE ? NO_REGISTER : node->input_locations[1];
    return at_index(input_register(emitter, node, 0, RAX), index, node->scale, node->bits);
}

static void emit_load(Emitter *emitter, const Node *node) {
    static const unsigned opcodes[] = {
        [TYPE_BOOLEAN] = X86_MOVZX_8,  [TYPE_BYTE] = X86_MOVSX_8,
        [TYPE_CHAR] = X86_MOVZX_16,    [TYPE_SHORT] = X86_MOVSX_16,
        [TYPE_INT] = X86_LOAD,         [TYPE_LONG] = WIDE | X86_LOAD,
        [TYPE_FLOAT] = X86_MOVSS_LOAD, [TYPE_DOUBLE] = X86_MOVSD_LOAD,
        [TYPE_REFERENCE] = X86_LOAD};
    x86(emitter->out, opcodes[node->type], node->location, address_of(emitter, node));
}

static void mark_card(Emitter *emitter, Operand address) {
    x86(emitter->out, WIDE | X86_LEA, R11, address);
    x86_shift(emitter->out, WIDE, SHIFT_SHR, R11, CARD_SHIFT);
    x86_store_immediate(emitter->out, 1, at(R11, (uintptr_t)heap_cards), CARD_DIRTY);
}

/* Puts the input in the register as memory holds it. */
static unsigned stored_form(Emitter *emitter, unsigned reg, const Node *node, unsigned input) {
    if (node->type != TYPE_REFERENCE) {
        emit_input(emitter, reg, node, input);
    } else {
        /* A reference's low bits are zero, so this rotation is a shift that also copies. */
        x86(emitter->out, WIDE | X86_RORX, reg, input_operand(emitter, node, input, reg));
        x86_bytes(emitter->out, REFERENCE_SHIFT, 1);
    }
    return reg;
}

static void emit_store(Emitter *emitter, const Node *node, Operand address) {
    unsigned size = type_info[node->type].size;
    if (is_immediate(node, 2)) {
        x86_store_immediate(emitter->out, size, address, immediate_of(node, 2));
        return;
    }
    unsigned value = node->type == TYPE_REFERENCE ? stored_form(emitter, R11, node, 2)
                                                  : input_register(emitter, node, 2, R11);
    unsigned opcode = size == 1   ? X86_STORE_8
                      : size == 2 ? X86_STORE_16
                      : size == 4 ? X86_STORE
                                  : WIDE | X86_STORE;
    x86(emitter->out,
        value < XMM0 ? opcode
        : size == 4  ? X86_MOVSS_STORE
                     : X86_MOVSD_STORE,
        value, address);
}

static void emit_atomic(Emitter *emitter, const Node *node, Operand address) {
    unsigned wide = node->type == TYPE_LONG ? WIDE : 0;
    bool compares = node->operation == IR_COMPARE_EXCHANGE;
    stored_form(emitter, R11, node, 2);
    if (compares) {
        stored_form(emitter, RAX, node, 3);
    }
    x86(emitter->out,
        wide | (compares                         ? X86_CMPXCHG
                : node->operation == IR_EXCHANGE ? X86_XCHG
                                                 : X86_XADD),
        R11, address);
    x86(emitter->out, wide | X86_LOAD, node->location, in(compares ? RAX : R11));
}

/* x86 lets only a store be overtaken, and only by a later load, so no order but the volatile one
   needs a barrier. A locked instruction is one, and is faster than mfence. */
static void emit_barrier(Emitter *emitter, MemoryOrder order) {
    const size_t unused_word = -64; /* a cache line below the frame, which nothing is waiting for */
    if (order == ORDER_VOLATILE) {
        x86_immediate(emitter->out, LOCKED | X86_ADD, at(RSP, unused_word), 0);
    }
}

static void emit_write(Emitter *emitter, const Node *node) {
    Operand address = address_of(emitter, node);
    if (node->operation == IR_STORE) {
        emit_store(emitter, node, address);
    } else {
        emit_atomic(emitter, node, address);
    }
    if (node->type == TYPE_REFERENCE && !node->unmarked) {
        mark_card(emitter, address);
    }
    if (node->operation == IR_STORE) {
        emit_barrier(emitter, node->order);
    }
}

void emit_access(Emitter *emitter, const Node *node) {
    if (node->operation == IR_FENCE) {
        emit_barrier(emitter, node->order);
    } else if (node->operation == IR_LOAD) {
        emit_load(emitter, node);
    } else {
        emit_write(emitter, node);
    }
    if (node->type == TYPE_REFERENCE && node->kind == KIND_REFERENCE) {
        x86_shift(emitter->out, WIDE, SHIFT_SHL, node->location, REFERENCE_SHIFT);
    }
}

/* ---- Allocation: the thread's buffer is already zeroed ---- */

static void allocate_slowly(Emitter *emitter, const SlowPath *slow_path) {
    const Node *node = slow_path->node;
    emit_input(emitter, RAX, node, 0);
    if (node->operation == IR_NEW_ARRAY) {
        emit_input(emitter, R11, node, 1);
    }
    emit_service(emitter, node,
                 node->operation == IR_NEW ? SERVICE_new_instance : SERVICE_new_array);
    x86_move(emitter->out, in(node->location), in(RAX));
    x86_jump(emitter->out, ALWAYS, slow_path->back);
}

static void store_word(Emitter *emitter, const Node *node, unsigned input, size_t offset) {
    if (is_immediate(node, input)) {
        x86_store_immediate(emitter->out, sizeof(int32_t), at(node->location, offset),
                            immediate_of(node, input));
    } else {
        x86(emitter->out, X86_STORE, node->input_locations[input], at(node->location, offset));
    }
}

/* Brings the births up to the clock, as births_last_by_now does, and tests their alarm. */
static void prepare_birth(Assembler *out, Label slow_path) {
    Operand last = at(RAX, offsetof(Births, last));
    emit_clock_now(out);
    x86_shift(out, WIDE, SHIFT_SHL, R11, __builtin_ctz(BIRTHS_PER_TICK));
    x86_load_immediate(out, RAX, (intptr_t)&births);
    x86(out, WIDE | X86_CMP, R11, last);
    x86(out, WIDE | (X86_CMOV + ON_BELOW), R11, last);
    x86(out, WIDE | X86_CMP, R11, at(RAX, offsetof(Births, alarm)));
    x86_jump(out, ON_ABOVE_EQUAL, slow_path);
    x86_move(out, last, in(R11));
}

/* rax has the object's end. */
static void give_birth(Assembler *out) {
    x86_load_immediate(out, R11, (intptr_t)&births.last);
    x86_immediate(out, WIDE | X86_ADD, at(R11, 0), 1);
    x86_move(out, in(R11), at(R11, 0));
    x86_move(out, at(RAX, -sizeof(uint64_t)), in(R11));
}

void emit_allocation(Emitter *emitter, const Node *node) {
    const int32_t longest_known = 1 << 20; /* so that the size fits in a displacement */
    Assembler *out = emitter->out;
    unsigned object = node->location;
    bool is_array = node->operation == IR_NEW_ARRAY;
    SlowPath slow_path = emit_slow_path(emitter, node, allocate_slowly);
    if (births_are_kept()) {
        prepare_birth(out, slow_path.start);
    }
    x86_move(out, in(object), IN_THREAD(allocation_top));
    if (!is_array) {
        x86(out, WIDE | X86_LEA, RAX, at(object, node->bits));
    } else if (is_immediate(node, 1) && (uint32_t)immediate_of(node, 1) < (uint32_t)longest_known) {
        size_t size = ARRAY_DATA_OFFSET + ((size_t)immediate_of(node, 1) << node->scale);
        x86(out, WIDE | X86_LEA, RAX, at(object, align_up(size, OBJECT_ALIGNMENT) + birth_size));
    } else {
        /* A negative length, zero-extended, is larger than any buffer. */
        unsigned length = input_register(emitter, node, 1, R11);
        x86(out, WIDE | X86_LEA, RAX,
            at_index(object, length, node->scale,
                     ARRAY_DATA_OFFSET + birth_size + OBJECT_ALIGNMENT - 1));
        x86_immediate(out, WIDE | X86_AND, in(RAX), -OBJECT_ALIGNMENT);
    }
    x86(out, WIDE | X86_CMP, RAX, IN_THREAD(allocation_end));
    x86_jump(out, jit_settings.deoptimize_often ? ALWAYS : ON_ABOVE, slow_path.start);
    x86_move(out, IN_THREAD(allocation_top), in(RAX));
    if (births_are_kept()) {
        give_birth(out);
    }
    store_word(emitter, node, 0, offsetof(Object, class));
    if (is_array) {
        store_word(emitter, node, 1, offsetof(Array, length));
    }
    x86_bind(out, slow_path.back);
}

/* ---- Locks: thin ones are inline ---- */

/* rax has the lock word that was found. Changes the count of re-entries, if that will do. */
static void try_reentry(Emitter *emitter, const SlowPath *slow_path) {
    Assembler *out = emitter->out;
    bool enters = slow_path->node->operation == IR_LOCK;
    x86(out, X86_LOAD, R11, in(RAX));
    x86(out, X86_XOR, R11, IN_THREAD(lock_word));
    x86_immediate(out, X86_CMP, in(R11), LOCK_REENTRY_MASK);
    uint32_t other = x86_skip(out, ON_ABOVE_EQUAL);
    x86_immediate(out, X86_AND, in(R11), LOCK_INFLATED);
    uint32_t inflated = x86_skip(out, ON_NOT_EQUAL);
    x86(out, X86_LEA, R11, at(RAX, enters ? LOCK_REENTRY : -LOCK_REENTRY));
    x86(out, X86_CMPXCHG, R11, at(slow_path->node->input_locations[0], offsetof(Object, lock)));
    x86_jump(out, ON_EQUAL, slow_path->back);
    x86_land(out, other);
    x86_land(out, inflated);
}

static void lock_slowly(Emitter *emitter, const SlowPath *slow_path) {
    try_reentry(emitter, slow_path);
    emit_input(emitter, RAX, slow_path->node, 0);
    if (slow_path->node->operation == IR_LOCK) {
        emit_service(emitter, slow_path->node, SERVICE_lock);
    } else {
        x86_call(emitter->out, stubs.services[SERVICE_unlock]);
    }
    x86_jump(emitter->out, ALWAYS, slow_path->back);
}

/* A failing compare-and-swap costs as much as one that succeeds, so a plain load looks first. */
void emit_locking(Emitter *emitter, const Node *node) {
    Assembler *out = emitter->out;
    bool enters = node->operation == IR_LOCK;
    SlowPath slow_path = emit_slow_path(emitter, node, lock_slowly);
    x86(out, X86_LOAD, RAX, at(node->input_locations[0], offsetof(Object, lock)));
    if (enters) {
        x86_immediate(out, X86_CMP, in(RAX), 0);
        x86_jump(out, ON_NOT_EQUAL, slow_path.start);
        x86(out, X86_LOAD, R11, IN_THREAD(lock_word));
    } else {
        x86(out, X86_CMP, RAX, IN_THREAD(lock_word));
        x86_jump(out, ON_NOT_EQUAL, slow_path.start);
        x86_load_immediate(out, R11, 0);
    }
    x86(out, X86_CMPXCHG, R11, at(node->input_locations[0], offsetof(Object, lock)));
    x86_jump(out, ON_NOT_EQUAL, slow_path.start);
    x86_bind(out, slow_path.back);
}
