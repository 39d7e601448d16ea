/* Turns a RESOLVE instruction into the specific one for what its pool entry names. */
#include "vm/heap/metaspace.h"
#include "vm/interp/code.h"
#include "vm/library/known.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/runtime/boxes.h"
#include "vm/threads/frame.h"

typedef struct Resolution {
    Thread *thread;
    Body *body;
    ConstantPool *pool;
    Bytecode bytecode;
    Instruction resolved;
    Class *to_initialize; /* until it is, the instruction must stay RESOLVE */
} Resolution;

static uint32_t address_of(const Class *class) {
    return (uint32_t)(uintptr_t) class;
}

static Handler specialize_constant(Resolution *resolution) {
    Handle root =
        resolve_constant(resolution->thread, resolution->pool, resolution->bytecode.index);
    Type type = pool_constant_type(resolution->pool, resolution->bytecode.index);
    if (!root) {
        return HANDLER_RESOLVE;
    }
    if (type == TYPE_REFERENCE) {
        resolution->resolved.root = root;
        return HANDLER_OBJECT_CONSTANT;
    }
    box_open(*root, &resolution->resolved.constant);
    return type_info[type].slots == 2 ? HANDLER_CONSTANT2 : HANDLER_CONSTANT;
}

static Handler specialize_field(Resolution *resolution) {
    static const struct {
        Handler get;
        Handler put;
    } accessors[TYPE_COUNT] = {
        [TYPE_BOOLEAN] = {HANDLER_GET_BYTE, HANDLER_PUT_BOOLEAN},
        [TYPE_BYTE] = {HANDLER_GET_BYTE, HANDLER_PUT_BYTE},
        [TYPE_CHAR] = {HANDLER_GET_CHAR, HANDLER_PUT_SHORT},
        [TYPE_SHORT] = {HANDLER_GET_SHORT, HANDLER_PUT_SHORT},
        [TYPE_INT] = {HANDLER_GET_INT, HANDLER_PUT_INT},
        [TYPE_FLOAT] = {HANDLER_GET_INT, HANDLER_PUT_INT},
        [TYPE_LONG] = {HANDLER_GET_LONG, HANDLER_PUT_LONG},
        [TYPE_DOUBLE] = {HANDLER_GET_LONG, HANDLER_PUT_LONG},
        [TYPE_REFERENCE] = {HANDLER_GET_REFERENCE, HANDLER_PUT_REFERENCE},
    };
    Opcode opcode = resolution->bytecode.opcode;
    const Field *field =
        resolve_field(resolution->thread, resolution->body, resolution->bytecode.index, opcode);
    if (!field) {
        return HANDLER_RESOLVE;
    }
    bool reads = opcode == OP_GETFIELD || opcode == OP_GETSTATIC;
    Instruction *resolved = &resolution->resolved;
    resolved->class = address_of(field->holder);
    resolved->offset = field->offset;
    resolved->type = field->type;
    resolved->access = reads                          ? accessors[field->type].get
                       : field->access & ACC_VOLATILE ? HANDLER_PUT_VOLATILE
                                                      : accessors[field->type].put;
    if (!field_is_static(field)) {
        return resolved->access;
    }
    resolution->to_initialize = field->holder;
    return reads ? HANDLER_GET_STATIC : HANDLER_PUT_STATIC;
}

void code_count_slots(const Body *body, Instruction *call) {
    const uint8_t *bytes = body->code + call->bci;
    const char *descriptor =
        pool_member(body_pool(body), read_big_endian_16(bytes + 1)).descriptor->text;
    bool has_receiver = *bytes != OP_INVOKESTATIC && *bytes != OP_INVOKEDYNAMIC;
    call->argument_slots = descriptor_argument_slots(descriptor) + has_receiver;
    call->result_slots = type_info[type_of_letter(*descriptor_result(descriptor))].slots;
}

static Handler specialize_linked_call(Resolution *resolution) {
    resolution->resolved.linked =
        resolve_linked_call(resolution->thread, resolution->pool, resolution->bytecode.index);
    return resolution->resolved.linked ? HANDLER_CALL_LINKED : HANDLER_RESOLVE;
}

static Handler specialize_dispatch(Resolution *resolution, Method *method) {
    bool interface = resolution->bytecode.opcode == OP_INVOKEINTERFACE;
    VirtualCall *call = resolution->resolved.site = VERSION_ARRAY(resolution->pool, VirtualCall, 1);
    call->method = method;
    call->interface =
        interface ? pool_resolved(resolution->pool,
                                  pool_member(resolution->pool, resolution->bytecode.index).owner)
                  : method->holder;
    return interface || class_is_interface(method->holder) ? HANDLER_CALL_INTERFACE
                                                           : HANDLER_CALL_VIRTUAL;
}

static Handler specialize_call(Resolution *resolution) {
    Opcode opcode = resolution->bytecode.opcode;
    code_count_slots(resolution->body, &resolution->resolved);
    if (opcode == OP_INVOKEDYNAMIC) {
        return specialize_linked_call(resolution);
    }
    Method *method =
        resolve_method(resolution->thread, resolution->pool, resolution->bytecode.index, opcode);
    if (!method) {
        return HANDLER_RESOLVE;
    }
    if (method_needs_linking(method)) {
        return specialize_linked_call(resolution);
    }
    if (opcode == OP_INVOKEINTERFACE ||
        (opcode == OP_INVOKEVIRTUAL && method->table_index != NOT_IN_TABLE)) {
        return specialize_dispatch(resolution, method);
    }
    resolution->resolved.method = method;
    if (opcode == OP_INVOKESTATIC) {
        resolution->to_initialize = method->holder;
        return HANDLER_CALL_STATIC;
    }
    if (call_checks_receiver(resolution->pool->holder, opcode, method)) {
        return HANDLER_CALL_CHECKED;
    }
    return method->holder == known.Object && method->name == SYMBOL("<init>")
               ? HANDLER_CALL_OBJECT_CONSTRUCTOR
               : HANDLER_CALL_DIRECT;
}

static Handler specialize_class_use(Resolution *resolution) {
    Opcode opcode = resolution->bytecode.opcode;
    Class *class = resolve_class(resolution->thread, resolution->pool, resolution->bytecode.index);
    if (class && opcode == OP_ANEWARRAY) {
        class = class_array_of(resolution->thread, class);
    }
    if (!class || (opcode == OP_NEW && !class_check_instantiable(resolution->thread, class,
                                                                 "java/lang/InstantiationError"))) {
        return HANDLER_RESOLVE;
    }
    resolution->resolved.class = address_of(class);
    switch (opcode) {
    case OP_NEW:
        resolution->to_initialize = class;
        return HANDLER_NEW;
    case OP_MULTIANEWARRAY:
        resolution->resolved.dimensions = resolution->bytecode.value;
        return HANDLER_MULTIANEWARRAY;
    case OP_ANEWARRAY:
        return HANDLER_ANEWARRAY;
    default:
        return opcode == OP_CHECKCAST ? HANDLER_CHECKCAST : HANDLER_INSTANCEOF;
    }
}

static Handler specialize(Resolution *resolution) {
    Opcode opcode = resolution->bytecode.opcode;
    if (opcode == OP_LDC || opcode == OP_LDC2_W) {
        return specialize_constant(resolution);
    }
    if (opcode >= OP_GETSTATIC && opcode <= OP_PUTFIELD) {
        return specialize_field(resolution);
    }
    return opcode_is_invoke(opcode) ? specialize_call(resolution)
                                    : specialize_class_use(resolution);
}

Handler code_resolve(Thread *thread, Frame *frame) {
    Instruction *instruction = frame->pc;
    Resolution resolution = {.thread = thread,
                             .body = frame->body,
                             .pool = body_pool(frame->body),
                             .resolved = {.bci = instruction->bci, .index = instruction->index}};
    bytecode_decode(resolution.body->code, resolution.body->code_length, instruction->bci,
                    &resolution.bytecode);
    /* A type check of null resolves nothing, so its class need not exist. */
    if ((resolution.bytecode.opcode == OP_CHECKCAST ||
         resolution.bytecode.opcode == OP_INSTANCEOF) &&
        !frame->top[-1].object) {
        instruction->null_seen = true;
        return HANDLER_NOP;
    }
    resolution.resolved.null_seen = instruction->null_seen;
    Handler handler = specialize(&resolution);
    if (handler == HANDLER_RESOLVE ||
        (resolution.to_initialize && !class_initialize(thread, resolution.to_initialize))) {
        return HANDLER_RESOLVE;
    }
    atomic_init(&resolution.resolved.plain, handler);
    code_rewrite(resolution.body, instruction, &resolution.resolved,
                 !resolution.to_initialize || class_is_initialized(resolution.to_initialize));
    if (handler == HANDLER_CALL_LINKED && instruction->linked != resolution.resolved.linked) {
        /* An overlapping attempt ended first, and its outcome stands for this one too. */
        thread->exception = NULL;
    }
    return thread->exception ? HANDLER_RESOLVE : handler;
}
