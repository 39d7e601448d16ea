#include "vm/dump/throw.h"

#include "protocol/bytecode/bytecode.h"
#include "vm/core/object.h"
#include "vm/library/continuation_fields.h"
#include "vm/library/known.h"
#include "vm/link/link.h"
#include "vm/threads/walker.h"

/* As deep as a handler is likely to call, and still far from where a recursion began. */
enum { NEARBY = 128 };

/* Whether an athrow can be reached from the handler. A switch or a subroutine counts as one. */
static bool may_rethrow(const Body *body, uint32_t start) {
    AUTO_RELEASE Arena arena = {0};
    bool *seen = ARENA_ARRAY(&arena, bool, body->code_length + 1);
    VECTOR(uint32_t) pending = {0};
    VECTOR_PUSH_IN(&arena, &pending, start);
    while (pending.count) {
        Bytecode next;
        for (uint32_t at = VECTOR_POP(&pending); at < body->code_length && !seen[at];
             at += next.length) {
            seen[at] = true;
            if (!bytecode_decode(body->code, body->code_length, at, &next) ||
                next.opcode == OP_ATHROW || next.opcode == OP_JSR || next.case_count) {
                return true;
            }
            if (next.target >= 0) {
                VECTOR_PUSH_IN(&arena, &pending, (uint32_t)next.target);
            }
            if (opcode_info[next.opcode].flags & ENDS_FLOW) {
                break;
            }
        }
    }
    return false;
}

/* By name, because resolving the handler's class could run a loader. */
static bool catches(const Body *body, const ExceptionHandler *handler, const Class *thrown) {
    const Symbol *name =
        handler->class_index ? pool_name(body_pool(body), handler->class_index) : NULL;
    while (name && thrown && thrown->name != name) {
        thrown = thrown->super;
    }
    return thrown;
}

static const ExceptionHandler *find_handler(const FrameCursor *frame, const Class *thrown) {
    for (unsigned i = 0; frame->body && i < frame->body->handler_count; i++) {
        const ExceptionHandler *handler = &frame->body->handlers[i];
        if (frame->bci >= handler->start && frame->bci < handler->end &&
            catches(frame->body, handler, thrown)) {
            return handler;
        }
    }
    return NULL;
}

Fate throw_fate(Thread *thread) {
    Fate fate = FATE_UNCAUGHT;
    const ExceptionHandler *passed = NULL;
    EACH_FRAME (frame, thread) {
        if (method_runs_virtual_task(frame.method)) {
            break;
        }
        const ExceptionHandler *handler = find_handler(&frame, object_class(thread->exception));
        if (handler && handler != passed && !may_rethrow(frame.body, handler->target)) {
            return FATE_SWALLOWED;
        }
        passed = handler ? handler : passed;
        fate = handler || !frame.body ? FATE_UNSURE : fate;
    }
    return fate;
}

static void add_if_throwable(Throwables *found, Arena *arena, const Object *object) {
    if (object && object_is_instance(object, known.Throwable)) {
        VECTOR_PUSH_IN(arena, found, object);
    }
}

Throwables throw_handled_nearby(Thread *thread, Arena *arena) {
    Throwables found = {0};
    for (ptrdiff_t i = 1; i <= SMALLER(thread->handle_top - thread->handle_base, NEARBY); i++) {
        add_if_throwable(&found, arena, thread->handle_top[-i]);
    }
    FrameCursor frame;
    bool more = frame_first(&frame, thread);
    for (int i = 0; more && i < NEARBY; i++, more = frame_next(&frame)) {
        FrameValues values = frame_values(&frame, arena);
        for (uint32_t k = 0; k < values.slot_count + values.operand_count; k++) {
            TypedValue held =
                k < values.slot_count ? values.slots[k] : values.operands[k - values.slot_count];
            add_if_throwable(&found, arena, held.kind == KIND_REFERENCE ? held.value.object : NULL);
        }
    }
    return found;
}
