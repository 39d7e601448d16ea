#include "vm/dump/throw.h"

#include <string.h>

#include "protocol/bytecode/bytecode.h"
#include "protocol/support/table.h"
#include "vm/heap/object.h"
#include "vm/jdk/known.h"
#include "vm/link/link.h"
#include "vm/runtime/walker.h"

#define REFLECTION "jdk/internal/reflect/"

enum {
    /* A program may overflow over and over, so the signature costs no more than a stack trace. */
    SIGNATURE_FRAMES = 1024,
    /* Calls made near the top, outside the recursion, stay below this share of its frames. */
    MINOR_SHARE = 8,
    /* As deep as a handler is likely to call, and still far from where a recursion began. */
    NEARBY = 128,
};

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
        const ExceptionHandler *handler = find_handler(&frame, object_class(thread->exception));
        if (handler && handler != passed && !may_rethrow(frame.body, handler->target)) {
            return FATE_SWALLOWED;
        }
        passed = handler ? handler : passed;
        fate = handler || !frame.body ? FATE_UNSURE : fate;
    }
    return fate;
}

uint64_t throw_recursion_signature(Thread *thread) {
    Table counts = {0};
    uintptr_t most = 0;
    FrameCursor frame;
    bool more = frame_first(&frame, thread);
    for (int i = 0; more && i < SIGNATURE_FRAMES; i++, more = frame_next(&frame)) {
        /* Hidden frames and reflection's accessors change as the library warms up. */
        const Method *method = frame.method;
        if (method->traits & TRAIT_HIDDEN || starts_with(method->holder->name->text, REFLECTION)) {
            continue;
        }
        uintptr_t count = (uintptr_t)table_get(&counts, (uintptr_t)method) + 1;
        table_put(&counts, (uintptr_t)method, (void *)count);
        most = LARGER(most, count);
    }
    uint64_t signature = 0;
    TABLE_EACH (entry, &counts) {
        if ((uintptr_t)entry->value > most / MINOR_SHARE) {
            signature += hash_bytes(&entry->key, sizeof entry->key);
        }
    }
    table_free(&counts);
    return signature;
}

uint64_t throw_site_signature(Thread *thread) {
    FrameCursor frame;
    bool has_frame = frame_first(&frame, thread);
    uintptr_t site[] = {(uintptr_t)object_class(thread->exception),
                        has_frame ? (uintptr_t)frame.method : 0,
                        has_frame ? (uintptr_t)frame.bci : 0};
    return hash_bytes(site, sizeof site);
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
