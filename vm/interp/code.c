/* Decodes bytecode, and keeps each instruction's handler in step with resolution and probes. */
#include "vm/interp/code.h"

#include <string.h>

#include "vm/heap/clearing.h"
#include "vm/heap/metaspace.h"
#include "vm/host/mutex.h"
#include "vm/interp/probe.h"
#include "vm/interp/timing.h"
#include "vm/library/known.h"
#include "vm/link/intrinsics.h"

/* Guards every change to decoded code, counters apart. */
static Mutex lock = MUTEX(DECODED_CODE);

/* By the general form of the opcode. Those left out name a pool entry, and start as RESOLVE. */
static const Handler first_handlers[OPCODE_COUNT] = {
#define X(name) [OP_##name] = HANDLER_##name,
    DIRECT_HANDLERS(X)
#undef X
        [OP_ILOAD] = HANDLER_LOAD,
    [OP_FLOAD] = HANDLER_LOAD,
    [OP_ALOAD] = HANDLER_LOAD,
    [OP_LLOAD] = HANDLER_LOAD2,
    [OP_DLOAD] = HANDLER_LOAD2,
    [OP_ISTORE] = HANDLER_STORE,
    [OP_FSTORE] = HANDLER_STORE,
    [OP_ASTORE] = HANDLER_STORE,
    [OP_LSTORE] = HANDLER_STORE2,
    [OP_DSTORE] = HANDLER_STORE2,
    [OP_FALOAD] = HANDLER_IALOAD,
    [OP_DALOAD] = HANDLER_LALOAD,
    [OP_FASTORE] = HANDLER_IASTORE,
    [OP_DASTORE] = HANDLER_LASTORE,
    [OP_CASTORE] = HANDLER_SASTORE,
    [OP_IRETURN] = HANDLER_RETURN1,
    [OP_FRETURN] = HANDLER_RETURN1,
    [OP_ARETURN] = HANDLER_RETURN1,
    [OP_LRETURN] = HANDLER_RETURN2,
    [OP_DRETURN] = HANDLER_RETURN2,
};

/* No handler after IINC starts a fusion. */
static const Handler fusions[HANDLER_IINC + 1][HANDLER_COUNT] = {
#define X(first, second) [HANDLER_##first][HANDLER_##second] = HANDLER_##first##_##second,
    FUSIONS(X)
#undef X
};

static Instruction *enter_of(Instruction *first) {
    return first + (first->plain == HANDLER_LOCK);
}

static Handler choose_handler(const Body *body, const Instruction *instruction,
                              const Instruction *enter) {
    Handler plain = instruction->plain;
    if (probe_at(body, instruction == enter ? PROBE_ENTRY : instruction->bci)) {
        return HANDLER_PROBE;
    }
    const Instruction *next = instruction + 1;
    if (plain >= COUNT_OF(fusions) || next > enter + enter->index ||
        next->handler == HANDLER_PROBE) {
        return plain;
    }
    Handler longer = fusions[plain][next->handler];
    Handler shorter = fusions[plain][next->plain];
    return longer ? longer : shorter ? shorter : plain;
}

/* Goes backwards, as a fusion depends on the instructions after it. */
static void refresh(const Body *body, Instruction *last, size_t count, const Instruction *enter) {
    for (Instruction *instruction = last; count-- && instruction >= enter; instruction--) {
        atomic_store_explicit(&instruction->handler, choose_handler(body, instruction, enter),
                              memory_order_release);
    }
}

typedef struct Decoder {
    Body *body;
    uint32_t bci;
    Bytecode bytecode;
} Decoder;

static Switch *decode_switch(const Decoder *decoder) {
    uint32_t count = decoder->bytecode.case_count;
    Switch *table = metaspace_allocate_for(body_pool(decoder->body),
                                           sizeof(Switch) + (count + 1) * sizeof(Case));
    table->count = count;
    for (uint32_t i = 0; i < count; i++) {
        SwitchCase entry = bytecode_case(&decoder->bytecode, decoder->bci, i);
        table->cases[i] = (Case){.key = entry.key, .jump = entry.target};
    }
    table->cases[count].jump = decoder->bytecode.target;
    return table;
}

/* The type of the number or null that the instruction pushes, or 0 if it pushes no such thing. */
static Type decode_constant(const Decoder *decoder, Value *value) {
    const Bytecode *bytecode = &decoder->bytecode;
    Opcode opcode = bytecode->opcode;
    ConstantPool *pool = body_pool(decoder->body);
    if (opcode == OP_LDC || opcode == OP_LDC2_W) {
        ConstantTag tag = pool_tag(pool, bytecode->index);
        if (tag < CONSTANT_INTEGER || tag > CONSTANT_DOUBLE) {
            return 0;
        }
        *value = pool_number(pool, bytecode->index);
        return pool_constant_type(pool, bytecode->index);
    }
    if (opcode == OP_SIPUSH || opcode == OP_ACONST_NULL) {
        value->i = bytecode->value;
        return TYPE_INT;
    }
    if (opcode == OP_LCONST_0 || opcode == OP_LCONST_1) {
        value->j = opcode - OP_LCONST_0;
        return TYPE_LONG;
    }
    if (opcode >= OP_FCONST_0 && opcode <= OP_FCONST_2) {
        value->f = (float)(opcode - OP_FCONST_0);
        return TYPE_FLOAT;
    }
    if (opcode == OP_DCONST_0 || opcode == OP_DCONST_1) {
        value->d = opcode - OP_DCONST_0;
        return TYPE_DOUBLE;
    }
    return 0;
}

static Handler return_handler(const Method *method, Handler usual) {
    if (method->holder == known.Object && method->name == SYMBOL("<init>")) {
        return HANDLER_RETURN_CONSTRUCTED;
    }
    if (clearing_numbers_in(method)) {
        return HANDLER_RETURN_NUMBERED;
    }
    return usual == HANDLER_RETURN1 && type_info[method->result].size < sizeof(int32_t)
               ? HANDLER_RETURN_NARROWED
               : usual;
}

/* Jumps are left as the offsets of their targets. */
static void decode_instruction(const Decoder *decoder, Instruction *out) {
    const Bytecode *bytecode = &decoder->bytecode;
    Handler handler = first_handlers[bytecode->opcode];
    *out = (Instruction){.bci = decoder->bci, .index = bytecode->index};
    Type constant = decode_constant(decoder, &out->constant);
    if (constant) {
        handler = type_info[constant].slots == 2 ? HANDLER_CONSTANT2 : HANDLER_CONSTANT;
    } else if (bytecode->cases) {
        out->cases = decode_switch(decoder);
    } else if (bytecode->target >= 0) {
        out->jump = bytecode->target;
        out->constant.i = handler == HANDLER_JSR ? (int32_t)(decoder->bci + bytecode->length) : 0;
    } else if (handler == HANDLER_IINC || handler == HANDLER_NEWARRAY) {
        out->constant.i = bytecode->value;
    } else if (opcode_is_return(bytecode->opcode)) {
        handler = return_handler(decoder->body->method, handler);
        out->type = decoder->body->method->result;
    }
    atomic_init(&out->plain, handler);
}

static bool decode_next(Decoder *decoder) {
    decoder->bci += decoder->bytecode.length;
    return bytecode_decode(decoder->body->code, decoder->body->code_length, decoder->bci,
                           &decoder->bytecode);
}

static void aim(int32_t *jump, uint32_t from, const uint16_t *positions) {
    *jump = (positions[*jump] - (int32_t)from) * (int32_t)sizeof(Instruction);
}

static void aim_jumps(Instruction *instruction, uint32_t position, const uint16_t *positions) {
    Handler handler = instruction->plain;
    if (handler >= HANDLER_IFEQ && handler <= HANDLER_JSR) {
        aim(&instruction->jump, position, positions);
    } else if (handler == HANDLER_TABLESWITCH || handler == HANDLER_LOOKUPSWITCH) {
        for (uint32_t i = 0; i <= instruction->cases->count; i++) {
            aim(&instruction->cases->cases[i].jump, position, positions);
        }
    }
}

/* What entering the body does to a recording's clock; see timing.h. */
static Handler enter_handler(const Body *body, bool calls) {
    if (!is_deterministic()) {
        return HANDLER_ENTER;
    }
    if (method_is_atomic(body->method)) {
        return HANDLER_ENTER_ATOMIC;
    }
    return calls ? HANDLER_ENTER_TICKING : HANDLER_ENTER;
}

static Instruction *decode(Body *body) {
    /* Under the lock, and as large as a method can be. */
    static Instruction decoded[UINT16_MAX];
    static uint16_t positions[UINT16_MAX]; /* offset -> number of the instruction there */
    uint32_t count = 0;
    bool calls = false;
    for (Decoder decoder = {.body = body}; decode_next(&decoder); count++) {
        positions[decoder.bci] = count;
        decode_instruction(&decoder, &decoded[count]);
        calls |= opcode_is_invoke(decoder.bytecode.opcode);
    }
    bool locks =
        body->method->access & ACC_SYNCHRONIZED && body->method->name != SYMBOL("<clinit>");
    Instruction *first = VERSION_ARRAY(body_pool(body), Instruction, locks + 1 + count);
    Instruction *enter = first + locks;
    *first = (Instruction){.handler = HANDLER_LOCK, .plain = HANDLER_LOCK};
    *enter = (Instruction){.plain = enter_handler(body, calls), .index = count};
    for (uint32_t position = 0; position < count; position++) {
        aim_jumps(&decoded[position], position, positions);
    }
    memcpy(enter + 1, decoded, count * sizeof *decoded);
    refresh(body, enter + count, count + 1, enter);
    return first;
}

Instruction *code_of(Body *body) {
    if (!body->instructions) {
        mutex_lock(&lock);
        if (!body->instructions) {
            body->instructions = decode(body);
        }
        mutex_unlock(&lock);
    }
    return body->instructions;
}

Timing body_timing(Body *body) {
    Handler enter = enter_of(code_of(body))->plain;
    return enter == HANDLER_ENTER_TICKING  ? TIMING_TICKS
           : enter == HANDLER_ENTER_ATOMIC ? TIMING_ATOMIC
                                           : TIMING_NONE;
}

Instruction *code_at(Body *body, int32_t bci) {
    Instruction *enter = enter_of(code_of(body));
    Instruction *low = enter + (bci != PROBE_ENTRY);
    for (Instruction *high = enter + enter->index; low < high;) {
        Instruction *middle = low + (high - low) / 2;
        if (middle->bci < bci) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void code_rewrite(Body *body, Instruction *instruction, const Instruction *resolved,
                  bool for_good) {
    mutex_lock(&lock);
    if (instruction->plain == HANDLER_RESOLVE) {
        instruction->jump = resolved->jump;
        instruction->constant = resolved->constant;
        if (for_good) {
            atomic_store_explicit(&instruction->plain, resolved->plain, memory_order_release);
            refresh(body, instruction, LONGEST_FUSION, enter_of(body->instructions));
        }
    }
    mutex_unlock(&lock);
}

/* A call keeps its counts of slots, for the frames that are in the middle of it. */
bool code_unresolve(Body *body) {
    bool found = false;
    Instruction *enter = body->instructions ? enter_of(body->instructions) : NULL;
    for (uint32_t position = 1; enter && position <= enter->index; position++) {
        Instruction *instruction = enter + position;
        Opcode opcode = body->code[instruction->bci];
        bool names_entry = (opcode_is_invoke(opcode) && opcode != OP_INVOKEDYNAMIC) ||
                           instruction->plain == HANDLER_OBJECT_CONSTANT;
        if (names_entry && instruction->method &&
            !pool_resolved(body_pool(body), instruction->index)) {
            instruction->plain = HANDLER_RESOLVE;
            instruction->method = NULL;
            refresh(body, instruction, LONGEST_FUSION, enter);
            found = true;
        }
    }
    return found;
}

void probe_set(Body *body, int32_t bci, Probe *probe) {
    mutex_lock(&lock);
    if (!body->probes) {
        body->probes =
            VERSION_ARRAY(body_pool(body), Probe * _Atomic, body->code_length - PROBE_ENTRY);
    }
    body->probes[bci - PROBE_ENTRY] = probe;
    if (body->instructions) {
        refresh(body, code_at(body, bci), LONGEST_FUSION, enter_of(body->instructions));
    }
    mutex_unlock(&lock);
}
