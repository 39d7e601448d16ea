/* The dispatch loop.

   One activation runs any number of Java frames: calls and returns between interpreted methods
   never touch the C stack. Its registers are pc, sp, slots, frame and the dispatch table. Around
   anything that can collect, throw or stop, SLOWLY publishes pc and sp in the frame, and afterwards
   picks the table anew: a frame that a debugger is stepping dispatches through one whose every
   entry is `attend`, so no other frame or thread pays for it. So does every frame while a
   recording's clock is due. An instruction changes its operands only once it can no longer fail,
   so a stopped frame always matches its frame map. */
#include "vm/interp/interpreter.h"

#include <math.h>

#include "protocol/bytecode/arithmetic.h"
#include "vm/heap/clearing.h"
#include "vm/heap/heap.h"
#include "vm/interp/frames.h"
#include "vm/interp/hooks.h"
#include "vm/interp/probe.h"
#include "vm/interp/timing.h"
#include "vm/link/failures.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/link/whereabouts.h"
#include "vm/options/options.h"
#include "vm/runtime/exception.h"

/* Slots are always written whole: reading eight bytes just after writing four would stall. */
static inline Value from_int(int32_t value) {
    return (Value){.j = (uint32_t)value};
}

static inline Value from_float(float value) {
    return from_int((Value){.f = value}.i);
}

static inline Value from_long(int64_t value) {
    return (Value){.j = value};
}

static inline Value from_double(double value) {
    return (Value){.d = value};
}

static inline Value from_object(Object *value) {
    return (Value){.object = value};
}

static inline bool needs_attention(const Thread *thread, const Frame *frame) {
    return frame->flags & FRAME_NEEDS_ATTENTION || thread->observed || clock_is_due();
}

static void count_other_receiver(VirtualCall *site, Class *receiver) {
    for (int i = 0; i < PROFILED_CLASSES; i++) {
        if (!site->receivers[i] || site->receivers[i] == receiver) {
            site->receivers[i] = receiver;
            site->counts[i]++;
            return;
        }
    }
    site->others++;
}

/* Records the class of a type check's operand. */
static inline bool passes_type_check(Instruction *check, const Object *object) {
    if (UNLIKELY(check->seen != object->class && check->seen != SEEN_MANY)) {
        check->seen = check->seen ? SEEN_MANY : object->class;
    }
    return class_is_subtype(object_class(object), instruction_class(check));
}

static Case *table_case(Switch *table, int32_t key) {
    uint32_t index = (uint32_t)key - (uint32_t)table->cases[0].key;
    return &table->cases[SMALLER(index, table->count)];
}

static Case *lookup_case(Switch *table, int32_t key) {
    for (uint32_t low = 0, high = table->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (table->cases[middle].key == key) {
            return &table->cases[middle];
        }
        if (table->cases[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &table->cases[table->count];
}

static inline Object *try_new_array(Thread *thread, Class *class, int32_t length) {
    Object *array =
        length >= 0 ? heap_try_allocate(thread, class, array_size(class, length)) : NULL;
    if (array) {
        ((Array *)array)->length = length;
    }
    return array;
}

static Object *new_arrays(Thread *thread, const Instruction *instruction, const Value *sizes) {
    int32_t lengths[UINT8_MAX];
    for (unsigned i = 0; i < instruction->dimensions; i++) {
        lengths[i] = sizes[i].i;
    }
    return heap_new_arrays(thread, instruction_class(instruction), lengths,
                           instruction->dimensions);
}

static void report_instruction(Thread *thread, const Frame *frame) {
    int32_t bci = handler_enters(frame->pc->plain) ? PROBE_ENTRY : frame->pc->bci;
    Probe *probe = probe_at(frame->body, bci);
    bool stepping = frame->flags & FRAME_STEPPING || thread->observed;
    if ((probe || stepping) && !(frame->flags & FRAME_DIVERTED)) {
        debug_on_instruction(thread, bci, probe, stepping);
    }
}

// clang-format off
#define RUN(handler) goto *handlers[handler]
#define DISPATCH() goto *table[atomic_load_explicit(&pc->handler, memory_order_acquire)]
#define NEXT(stack_change) { sp += (stack_change); pc++; DISPATCH(); }
#define SAVE() (frame->pc = pc, frame->top = sp)
#define CHOOSE_TABLE() (table = UNLIKELY(needs_attention(thread, frame)) ? attending : handlers)
#define SLOWLY(statement) { SAVE(); statement; if (UNLIKELY(thread->exception)) { goto unwind; } CHOOSE_TABLE(); }
#define THROW(statement) { SAVE(); statement; goto unwind; }
#define TICK() { if (UNLIKELY(--the_clock.fuel <= 0)) { table = attending; } }
#define NOT_NULL(operand) { if (UNLIKELY(!(object = (operand).object))) { goto null_pointer; } }

/* `a` and `b` are the operands, bottom first; the numbers are their widths and the result's. */
#define UNARY(name, width, result_width, expression) \
    name: { Value a = sp[-(width)]; sp[-(width)] = expression; NEXT((result_width) - (width)) }
#define BINARY(name, ...) name: COMBINE(__VA_ARGS__)
#define COMBINE(width, right_width, result_width, expression) \
          { Value *place = sp - (width) - (right_width), a = *place, b = sp[-(right_width)]; \
            *place = expression; NEXT((result_width) - (width) - (right_width)) }
#define DIVISION(name, width, member, expression) \
    name: if (UNLIKELY(!sp[-(width)].member)) { goto division_by_zero; } \
          COMBINE(width, width, width, expression)
#define BRANCH(name, popped, condition) \
    name: sp -= (popped); \
          if (condition) { TAKE_BRANCH() } \
          pc->not_taken++; NEXT(0)
#define TAKE_BRANCH() \
    pc->taken++; \
    if (UNLIKELY(pc->jump <= 0)) { goto loop; } \
    pc = (Instruction *)((char *)pc + pc->jump); DISPATCH();
/* The array lies `depth` slots down, with the index above it. */
#define ELEMENT(depth) \
    NOT_NULL(sp[-(depth)]); index = sp[1 - (depth)].i; \
    if (UNLIKELY((uint32_t)index >= (uint32_t)array_length(object))) { goto bad_index; }
#define ARRAY_LOAD(name, width, expression) name: ELEMENT(2); sp[-2] = expression; NEXT((width) - 2)
#define ARRAY_STORE(name, width, c_type, value) name: ELEMENT(2 + (width)); ELEMENTS(c_type, object)[index] = (c_type)(value); NEXT(-2 - (width))
/* Every field is read as a volatile one is. */
#define GET(name, width, c_type, convert) \
    name: NOT_NULL(sp[-1]); sp[-1] = convert(__atomic_load_n(&FIELD(c_type, object, pc->offset), __ATOMIC_SEQ_CST)); NEXT((width) - 1)
#define PUT(name, width, c_type, value) name: NOT_NULL(sp[-1 - (width)]); FIELD(c_type, object, pc->offset) = (c_type)(value); NEXT(-1 - (width))

#define DO_ENTER \
    if (UNLIKELY(++pc->calls % JIT_CALL_PERIOD <= 1) && (pc->calls % JIT_CALL_PERIOD == 0 || options.compile_everything)) { \
        SLOWLY(jit_on_hot_method(thread, frame->body)) \
    } \
    if (UNLIKELY(atomic_load_explicit(&thread->requests, memory_order_relaxed))) { \
        SLOWLY(thread_poll_in_java(thread)) \
    }

/* The handlers that can start a fusion. */
#define DO_CONSTANT *sp++ = pc->constant
#define DO_LOAD *sp++ = slots[pc->index]
#define DO_LOAD2 *sp = slots[pc->index]; sp += 2
#define DO_STORE slots[pc->index] = *--sp
#define DO_STORE2 sp -= 2; slots[pc->index] = *sp
#define DO_IINC slots[pc->index] = from_int(slots[pc->index].i + pc->constant.i)

Value interpreter_resume(Thread *thread, Frame *outermost, Resumption how, Value result) {
#define SINGLE(name) [HANDLER_##name] = &&name,
#define FUSED(first, second) SINGLE(first##_##second)
    static const void *const handlers[] = {OWN_HANDLERS(SINGLE) DIRECT_HANDLERS(SINGLE) FUSIONS(FUSED)};
    static const void *const attending[] = {[0 ... HANDLER_COUNT - 1] = &&attend};
#undef SINGLE
#undef FUSED
    const void *const *table;
    Frame *frame;
    Instruction *pc;
    Value *sp, *slots, *arguments;
    Method *callee;
    Object *object;
    Class *class;
    Case *chosen;
    int32_t index;
    outermost->flags |= FRAME_RETURNS_TO_C;

    /* ---- Changing frames ---- */

resume: /* goes on in the top frame, as `how` says */
    frame = thread->frame;
    pc = frame->pc;
    sp = frame->top;
    slots = frame->slots;
    CHOOSE_TABLE();
    switch (how) {
    case RESUME_EXECUTE:
        DISPATCH();
    case RESUME_PAST_PROBE:
        pc += pc->plain == HANDLER_LOCK;
        goto past_probe;
    case RESUME_RETURNED:
        goto returned;
    case RESUME_THROWN:
        goto unwind;
    }

unwind:
    if (!frame_unwind(thread)) {
        return (Value){0};
    }
    how = RESUME_EXECUTE;
    goto resume;

null_pointer: THROW(throw_null_pointer(thread))
bad_index: THROW(throw_array_index(thread, index, array_length(object)))
division_by_zero: THROW(throw_division_by_zero(thread))

call: /* enters `callee`, whose slots start at `arguments` */
    frame->pc = pc;
    if (UNLIKELY(atomic_load_explicit(&callee->entry, memory_order_acquire) != ENTRY_INTERPRETED)) {
        frame->top = sp;
        if (callee->entry != ENTRY_COMPILED && !(callee = callee_settle(thread, callee, arguments))) {
            goto unwind;
        }
        if (!callee_is_interpreted(thread, callee)) {
            frame->top = arguments;
            result = callee_run(thread, callee, arguments);
            sp = arguments;
            CHOOSE_TABLE();
            goto returned;
        }
    }
    if (UNLIKELY(!frame_fits(thread, callee->body, arguments))) {
        SLOWLY(stack_extend_or_throw(thread))
    }
    frame->top = arguments;
    frame = frame_push(thread, frame, callee->body, arguments);
    pc = atomic_load_explicit(&frame->body->instructions, memory_order_relaxed);
    sp = frame_operands(frame);
    slots = arguments;
    DISPATCH();

LOCK:
    if (!(frame->flags & FRAME_HOLDS_MONITORS)) {
        SLOWLY(frame_lock(thread, frame, frame->body->method))
    }
    NEXT(0)
ENTER: DO_ENTER; NEXT(0)
ENTER_TICKING: DO_ENTER; TICK() NEXT(0)
ENTER_ATOMIC: DO_ENTER; frame_pause_clock(thread, frame); NEXT(0)

RETURN_NUMBERED:
    SLOWLY(clearing_number(slots[0].object))
    goto RETURN;
RETURN_CONSTRUCTED:
    if (object_class(slots[0].object)->finalizable) {
        SLOWLY(object_register_finalizer(thread, &slots[0].object))
    }
RETURN: result = (Value){0}; goto finish;
RETURN_NARROWED: result = from_int(value_narrow(sp[-1], pc->type).i); goto finish;
RETURN2: result = sp[-2]; goto finish;
RETURN1: result = sp[-1];
finish:
    if (UNLIKELY(frame->flags)) {
        SAVE();
        if (frame->flags == FRAME_RETURNS_TO_C) {
            thread->frame = frame->caller;
            return result;
        }
        result = frame_finish(thread, frame, result);
        goto popped;
    }
    sp = slots;
    thread->frame = frame = frame->caller;
    pc = frame->pc;
    slots = frame->slots;
    if (UNLIKELY(frame->flags & FRAME_NEEDS_ATTENTION)) {
        table = attending;
    }
    *sp = result;
    NEXT(pc->result_slots)

popped: /* `frame` has left the chain, and its record is still intact */
    if (frame->flags & FRAME_RETURNS_TO_C) {
        return result;
    }
    how = RESUME_RETURNED;
    goto resume;

returned: /* the invoke at pc has ended, in one of three ways */
    if (UNLIKELY(thread->exception)) {
        goto unwind;
    }
    if (UNLIKELY(thread->popped_arguments)) {
        frame_restore_arguments(thread, frame);
        how = RESUME_EXECUTE;
        goto resume;
    }
    *sp = result;
    NEXT(pc->result_slots)

    /* ---- Probes, stepping and resolution ---- */

attend:
    if (!needs_attention(thread, frame)) {
        table = handlers;
        DISPATCH();
    }
    if (pc->plain == HANDLER_LOCK) {
        goto LOCK;
    }
    if (clock_is_due()) {
        SLOWLY(timing_before_instruction(thread))
    }
PROBE:
    SLOWLY(report_instruction(thread, frame))
past_probe:
    if (frame->flags & FRAME_POP) {
        frame_abandon(thread, frame);
        goto popped;
    }
    if (frame->flags & FRAME_JUMP) {
        debug_on_jump(thread);
        how = RESUME_EXECUTE;
        goto resume;
    }
    if (frame->flags & FRAME_FORCE_RETURN) {
        result = frame_forced_result(thread, frame);
        goto finish;
    }
    RUN(atomic_load_explicit(&pc->plain, memory_order_acquire));

RESOLVE:
    SLOWLY(index = code_resolve(thread, frame))
    if (UNLIKELY(frame->body->probes || clock_is_due())) {
        SLOWLY(debug_on_resolved(thread))
    }
    RUN(index);

    /* ---- Calls ---- */

CALL_OBJECT_CONSTRUCTOR:
    if (LIKELY(!object_class(sp[-1].object)->finalizable && !pc->method->body->probes && table == handlers)) {
        NEXT(-1)
    }
CALL_DIRECT:
    NOT_NULL(sp[-pc->argument_slots])
CALL_STATIC:
    arguments = sp - pc->argument_slots;
    callee = pc->method;
    goto call;
CALL_CHECKED:
    NOT_NULL(sp[-pc->argument_slots])
    class = object_class(object);
    if (UNLIKELY(!class_is_subtype(class, frame->body->method->holder))) {
        THROW(throw_unrelated_receiver(thread, class, frame->body->method->holder))
    }
    goto CALL_STATIC;
CALL_VIRTUAL:
    arguments = sp - pc->argument_slots;
    NOT_NULL(*arguments)
    class = object_class(object);
    if (LIKELY(pc->site->receivers[0] == class)) {
        pc->site->counts[0]++;
    } else {
        count_other_receiver(pc->site, class);
    }
    callee = class->vtable[pc->site->method->table_index];
    goto call;
CALL_INTERFACE:
    arguments = sp - pc->argument_slots;
    NOT_NULL(*arguments)
    class = object_class(object);
    if (LIKELY(pc->site->receivers[0] == class)) {
        pc->site->counts[0]++;
    } else if (class_is_subtype(class, pc->site->interface)) {
        count_other_receiver(pc->site, class);
    } else {
        THROW(throw_not_implemented(thread, class, pc->site->interface))
    }
    if (UNLIKELY(!(callee = method_try_select(class, pc->site->method)))) {
        SLOWLY(callee = method_select(thread, class, pc->site->method))
    }
    goto call;
CALL_LINKED:
    if (UNLIKELY(pc->linked->failure)) {
        THROW(throw_again(thread, pc->linked->failure))
    }
    arguments = sp - pc->argument_slots;
    if (frame->body->code[pc->bci] != OP_INVOKEDYNAMIC) {
        NOT_NULL(*arguments)
    }
    *sp = from_object(handle_get(pc->linked->appendix));
    callee = pc->linked->adapter;
    goto call;

    /* ---- Branches ---- */

BRANCH(IFEQ, 1, sp[0].i == 0)
BRANCH(IFNE, 1, sp[0].i != 0)
BRANCH(IFLT, 1, sp[0].i < 0)
BRANCH(IFGE, 1, sp[0].i >= 0)
BRANCH(IFGT, 1, sp[0].i > 0)
BRANCH(IFLE, 1, sp[0].i <= 0)
BRANCH(IFNULL, 1, !sp[0].object)
BRANCH(IFNONNULL, 1, sp[0].object)
BRANCH(IF_ICMPEQ, 2, sp[0].i == sp[1].i)
BRANCH(IF_ICMPNE, 2, sp[0].i != sp[1].i)
BRANCH(IF_ICMPLT, 2, sp[0].i < sp[1].i)
BRANCH(IF_ICMPGE, 2, sp[0].i >= sp[1].i)
BRANCH(IF_ICMPGT, 2, sp[0].i > sp[1].i)
BRANCH(IF_ICMPLE, 2, sp[0].i <= sp[1].i)
BRANCH(IF_ACMPEQ, 2, sp[0].object == sp[1].object)
BRANCH(IF_ACMPNE, 2, sp[0].object != sp[1].object)
GOTO:
    TAKE_BRANCH()
loop: /* a backward branch has been taken */
    index = pc->taken % JIT_LOOP_PERIOD;
    pc = (Instruction *)((char *)pc + pc->jump);
    if (is_deterministic()) {
        TICK()
    }
    if (LIKELY(index && !atomic_load_explicit(&thread->requests, memory_order_relaxed))) {
        DISPATCH();
    }
    SLOWLY(thread_poll_in_java(thread))
    if (!index && table == handlers) {
        Resumed resumed = jit_on_hot_loop(thread, frame);
        how = resumed.how;
        result = resumed.result;
        goto resume;
    }
    DISPATCH();

JSR:
    *sp++ = pc->constant;
    index = pc->jump;
    goto jump;
RET:
    index = (int32_t)((char *)code_at(frame->body, slots[pc->index].i) - (char *)pc);
    goto jump;
TABLESWITCH: chosen = table_case(pc->cases, (--sp)->i); goto take_case;
LOOKUPSWITCH: chosen = lookup_case(pc->cases, (--sp)->i);
take_case:
    chosen->taken++;
    index = chosen->jump;
jump: /* by `index` bytes */
    pc = (Instruction *)((char *)pc + index);
    if (UNLIKELY(index <= 0) && is_deterministic()) {
        TICK()
    }
    if (UNLIKELY(atomic_load_explicit(&thread->requests, memory_order_relaxed))) {
        SLOWLY(thread_poll_in_java(thread))
    }
    DISPATCH();

ATHROW:
    NOT_NULL(sp[-1])
    thread->noticed_exception = NULL;
    THROW(thread->exception = object)

    /* ---- Slots and the operand stack ---- */

NOP: NEXT(0)
CONSTANT: DO_CONSTANT; NEXT(0)
CONSTANT2: *sp = pc->constant; NEXT(2)
OBJECT_CONSTANT: *sp = from_object(*pc->root); NEXT(1)
LOAD: DO_LOAD; NEXT(0)
LOAD2: DO_LOAD2; NEXT(0)
STORE: DO_STORE; NEXT(0)
STORE2: DO_STORE2; NEXT(0)
IINC: DO_IINC; NEXT(0)
POP: NEXT(-1)
POP2: NEXT(-2)
DUP: sp[0] = sp[-1]; NEXT(1)
DUP_X1: sp[0] = sp[-1]; sp[-1] = sp[-2]; sp[-2] = sp[0]; NEXT(1)
DUP_X2: sp[0] = sp[-1]; sp[-1] = sp[-2]; sp[-2] = sp[-3]; sp[-3] = sp[0]; NEXT(1)
DUP2: sp[0] = sp[-2]; sp[1] = sp[-1]; NEXT(2)
DUP2_X1: sp[1] = sp[-1]; sp[0] = sp[-2]; sp[-1] = sp[-3]; sp[-2] = sp[1]; sp[-3] = sp[0]; NEXT(2)
DUP2_X2: sp[1] = sp[-1]; sp[0] = sp[-2]; sp[-1] = sp[-3]; sp[-2] = sp[-4]; sp[-3] = sp[1]; sp[-4] = sp[0]; NEXT(2)
SWAP: sp[0] = sp[-1]; sp[-1] = sp[-2]; sp[-2] = sp[0]; NEXT(0)

#define FUSED(first, second) first##_##second: DO_##first; pc++; goto second;
FUSIONS(FUSED)
#undef FUSED

    /* ---- Arithmetic ---- */

BINARY(IADD, 1, 1, 1, from_int(a.i + b.i))
BINARY(ISUB, 1, 1, 1, from_int(a.i - b.i))
BINARY(IMUL, 1, 1, 1, from_int(a.i * b.i))
BINARY(IAND, 1, 1, 1, from_int(a.i & b.i))
BINARY(IOR, 1, 1, 1, from_int(a.i | b.i))
BINARY(IXOR, 1, 1, 1, from_int(a.i ^ b.i))
BINARY(ISHL, 1, 1, 1, from_int(int_shift_left(a.i, b.i)))
BINARY(ISHR, 1, 1, 1, from_int(int_shift_right(a.i, b.i)))
BINARY(IUSHR, 1, 1, 1, from_int(int_shift_unsigned(a.i, b.i)))
DIVISION(IDIV, 1, i, from_int(int_quotient(a.i, b.i)))
DIVISION(IREM, 1, i, from_int(int_remainder(a.i, b.i)))
UNARY(INEG, 1, 1, from_int(-a.i))

BINARY(LADD, 2, 2, 2, from_long(a.j + b.j))
BINARY(LSUB, 2, 2, 2, from_long(a.j - b.j))
BINARY(LMUL, 2, 2, 2, from_long(a.j * b.j))
BINARY(LAND, 2, 2, 2, from_long(a.j & b.j))
BINARY(LOR, 2, 2, 2, from_long(a.j | b.j))
BINARY(LXOR, 2, 2, 2, from_long(a.j ^ b.j))
BINARY(LSHL, 2, 1, 2, from_long(long_shift_left(a.j, b.i)))
BINARY(LSHR, 2, 1, 2, from_long(long_shift_right(a.j, b.i)))
BINARY(LUSHR, 2, 1, 2, from_long(long_shift_unsigned(a.j, b.i)))
DIVISION(LDIV, 2, j, from_long(long_quotient(a.j, b.j)))
DIVISION(LREM, 2, j, from_long(long_remainder(a.j, b.j)))
UNARY(LNEG, 2, 2, from_long(-a.j))
BINARY(LCMP, 2, 2, 1, from_int((a.j > b.j) - (a.j < b.j)))

BINARY(FADD, 1, 1, 1, from_float(a.f + b.f))
BINARY(FSUB, 1, 1, 1, from_float(a.f - b.f))
BINARY(FMUL, 1, 1, 1, from_float(a.f * b.f))
BINARY(FDIV, 1, 1, 1, from_float(a.f / b.f))
BINARY(FREM, 1, 1, 1, from_float(fmodf(a.f, b.f)))
UNARY(FNEG, 1, 1, from_float(-a.f))
BINARY(FCMPL, 1, 1, 1, from_int(compare_doubles(a.f, b.f, -1)))
BINARY(FCMPG, 1, 1, 1, from_int(compare_doubles(a.f, b.f, 1)))

BINARY(DADD, 2, 2, 2, from_double(a.d + b.d))
BINARY(DSUB, 2, 2, 2, from_double(a.d - b.d))
BINARY(DMUL, 2, 2, 2, from_double(a.d * b.d))
BINARY(DDIV, 2, 2, 2, from_double(a.d / b.d))
BINARY(DREM, 2, 2, 2, from_double(fmod(a.d, b.d)))
UNARY(DNEG, 2, 2, from_double(-a.d))
BINARY(DCMPL, 2, 2, 1, from_int(compare_doubles(a.d, b.d, -1)))
BINARY(DCMPG, 2, 2, 1, from_int(compare_doubles(a.d, b.d, 1)))

UNARY(I2L, 1, 2, from_long(a.i))
UNARY(I2F, 1, 1, from_float((float)a.i))
UNARY(I2D, 1, 2, from_double(a.i))
UNARY(I2B, 1, 1, from_int((int8_t)a.i))
UNARY(I2C, 1, 1, from_int((uint16_t)a.i))
UNARY(I2S, 1, 1, from_int((int16_t)a.i))
UNARY(L2I, 2, 1, from_int((int32_t)a.j))
UNARY(L2F, 2, 1, from_float((float)a.j))
UNARY(L2D, 2, 2, from_double((double)a.j))
UNARY(F2I, 1, 1, from_int(double_to_int(a.f)))
UNARY(F2L, 1, 2, from_long(double_to_long(a.f)))
UNARY(F2D, 1, 2, from_double(a.f))
UNARY(D2I, 2, 1, from_int(double_to_int(a.d)))
UNARY(D2L, 2, 2, from_long(double_to_long(a.d)))
UNARY(D2F, 2, 1, from_float((float)a.d))

    /* ---- Arrays ---- */

ARRAY_LOAD(BALOAD, 1, from_int(ELEMENTS(int8_t, object)[index]))
ARRAY_LOAD(CALOAD, 1, from_int(ELEMENTS(uint16_t, object)[index]))
ARRAY_LOAD(SALOAD, 1, from_int(ELEMENTS(int16_t, object)[index]))
ARRAY_LOAD(IALOAD, 1, from_int(ELEMENTS(int32_t, object)[index]))
ARRAY_LOAD(LALOAD, 2, from_long(ELEMENTS(int64_t, object)[index]))
ARRAY_LOAD(AALOAD, 1, from_object(array_get(object, index)))
ARRAY_STORE(BASTORE, 1, int8_t, object_class(object)->element_type == TYPE_BOOLEAN ? sp[-1].i & 1 : sp[-1].i)
ARRAY_STORE(SASTORE, 1, int16_t, sp[-1].i)
ARRAY_STORE(IASTORE, 1, int32_t, sp[-1].i)
ARRAY_STORE(LASTORE, 2, int64_t, sp[-2].j)
AASTORE:
    ELEMENT(3)
    if (sp[-1].object && UNLIKELY(!class_is_subtype(object_class(sp[-1].object), object_class(object)->component))) {
        THROW(throw_array_store(thread, object_class(sp[-1].object)))
    }
    array_set(object, index, sp[-1].object);
    NEXT(-3)
ARRAYLENGTH:
    NOT_NULL(sp[-1])
    sp[-1] = from_int(array_length(object));
    NEXT(0)

    /* ---- Fields. A static one is a field of its class's mirror. ---- */

GET(GET_BYTE, 1, int8_t, from_int)
GET(GET_CHAR, 1, uint16_t, from_int)
GET(GET_SHORT, 1, int16_t, from_int)
GET(GET_INT, 1, int32_t, from_int)
GET(GET_LONG, 2, int64_t, from_long)
GET_REFERENCE:
    NOT_NULL(sp[-1])
    sp[-1] = from_object(object_get(object, pc->offset));
    NEXT(0)
GET_STATIC:
    *sp++ = from_object(*instruction_class(pc)->mirror);
    RUN(pc->access);
PUT(PUT_BOOLEAN, 1, uint8_t, sp[-1].i & 1)
PUT(PUT_BYTE, 1, int8_t, sp[-1].i)
PUT(PUT_SHORT, 1, int16_t, sp[-1].i)
PUT(PUT_INT, 1, int32_t, sp[-1].i)
PUT(PUT_LONG, 2, int64_t, sp[-2].j)
PUT_REFERENCE:
    NOT_NULL(sp[-2])
    object_set(object, pc->offset, sp[-1].object);
    NEXT(-2)
PUT_VOLATILE:
    index = type_info[pc->type].slots;
    NOT_NULL(sp[-1 - index])
    atomic_thread_fence(memory_order_release);
    object_write(object, pc->offset, pc->type, value_narrow(sp[-index], pc->type));
    atomic_thread_fence(memory_order_seq_cst);
    NEXT(-1 - index)
PUT_STATIC:
    index = type_info[pc->type].slots;
    sp[1 - index] = sp[-index];
    sp++[-index] = from_object(*instruction_class(pc)->mirror);
    RUN(pc->access);

    /* ---- Objects ---- */

NEW:
    class = instruction_class(pc);
    if (UNLIKELY(!(object = heap_try_allocate(thread, class, class->instance_size)))) {
        SLOWLY(object = heap_new_instance(thread, class))
    }
    *sp = from_object(object);
    NEXT(1)
NEWARRAY: class = primitive_classes[pc->constant.i]->array_class; goto new_array;
ANEWARRAY: class = instruction_class(pc);
new_array:
    if (UNLIKELY(!(object = try_new_array(thread, class, sp[-1].i)))) {
        SLOWLY(object = heap_new_array(thread, class, sp[-1].i))
    }
    sp[-1] = from_object(object);
    NEXT(0)
MULTIANEWARRAY:
    SLOWLY(object = new_arrays(thread, pc, sp - pc->dimensions))
    sp[-pc->dimensions] = from_object(object);
    NEXT(1 - pc->dimensions)
CHECKCAST:
    if (!sp[-1].object) {
        pc->null_seen = true;
    } else if (UNLIKELY(!passes_type_check(pc, sp[-1].object))) {
        THROW(throw_class_cast(thread, object_class(sp[-1].object), instruction_class(pc)))
    }
    NEXT(0)
INSTANCEOF: /* null and false are the same bits */
    if (!sp[-1].object) {
        pc->null_seen = true;
    } else {
        sp[-1] = from_int(passes_type_check(pc, sp[-1].object));
    }
    NEXT(0)
MONITORENTER:
    NOT_NULL(sp[-1])
    SLOWLY(frame_enter_monitor(thread, frame, &sp[-1].object))
    NEXT(-1)
MONITOREXIT:
    NOT_NULL(sp[-1])
    SLOWLY(frame_exit_monitor(thread, frame, object))
    NEXT(-1)
}
// clang-format on
