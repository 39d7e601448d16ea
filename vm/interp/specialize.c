/* Turns a RESOLVE instruction into the specific one for what its pool entry names. */
#include "vm/heap/metaspace.h"
#include "vm/interp/code.h"
#include "vm/jdk/known.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/runtime/boxes.h"
#include "vm/runtime/frame.h"

typedef struct Site {
    Thread *thread;
    Body *body;
    ConstantPool *pool;
    Bytecode bytecode;
    Instruction resolved;
    Class *to_initialize; /* until it is, the instruction must stay RESOLVE */
} Site;

static uint32_t address_of(const Class *class) {
    return (uint32_t)(uintptr_t) class;
}

static Handler specialize_constant(Site *site) {
    Handle root = resolve_constant(site->thread, site->pool, site->bytecode.index);
    Type type = pool_constant_type(site->pool, site->bytecode.index);
    if (!root) {
        return HANDLER_RESOLVE;
    }
    if (type == TYPE_REFERENCE) {
        site->resolved.root = root;
        return HANDLER_OBJECT_CONSTANT;
    }
    box_open(*root, &site->resolved.constant);
    return type_info[type].slots == 2 ? HANDLER_CONSTANT2 : HANDLER_CONSTANT;
}

static Handler specialize_field(Site *site) {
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
    Opcode opcode = site->bytecode.opcode;
    const Field *field = resolve_field(site->thread, site->body, site->bytecode.index, opcode);
    if (!field) {
        return HANDLER_RESOLVE;
    }
    bool reads = opcode == OP_GETFIELD || opcode == OP_GETSTATIC;
    Instruction *resolved = &site->resolved;
    resolved->class = address_of(field->holder);
    resolved->offset = field->offset;
    resolved->type = field->type;
    resolved->access = reads                          ? accessors[field->type].get
                       : field->access & ACC_VOLATILE ? HANDLER_PUT_VOLATILE
                                                      : accessors[field->type].put;
    if (!field_is_static(field)) {
        return resolved->access;
    }
    site->to_initialize = field->holder;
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

static Handler specialize_linked_call(Site *site) {
    site->resolved.linked = resolve_linked_call(site->thread, site->pool, site->bytecode.index);
    return site->resolved.linked ? HANDLER_CALL_LINKED : HANDLER_RESOLVE;
}

static Handler specialize_dispatch(Site *site, Method *method) {
    bool interface = site->bytecode.opcode == OP_INVOKEINTERFACE;
    CallSite *call = site->resolved.site = VERSION_ARRAY(site->pool, CallSite, 1);
    call->method = method;
    call->interface =
        interface ? pool_resolved(site->pool, pool_member(site->pool, site->bytecode.index).owner)
                  : method->holder;
    return interface || class_is_interface(method->holder) ? HANDLER_CALL_INTERFACE
                                                           : HANDLER_CALL_VIRTUAL;
}

static Handler specialize_call(Site *site) {
    Opcode opcode = site->bytecode.opcode;
    code_count_slots(site->body, &site->resolved);
    if (opcode == OP_INVOKEDYNAMIC) {
        return specialize_linked_call(site);
    }
    Method *method = resolve_method(site->thread, site->pool, site->bytecode.index, opcode);
    if (!method) {
        return HANDLER_RESOLVE;
    }
    if (method_needs_linking(method)) {
        return specialize_linked_call(site);
    }
    if (opcode == OP_INVOKEINTERFACE ||
        (opcode == OP_INVOKEVIRTUAL && method->table_index != NOT_IN_TABLE)) {
        return specialize_dispatch(site, method);
    }
    site->resolved.method = method;
    if (opcode == OP_INVOKESTATIC) {
        site->to_initialize = method->holder;
        return HANDLER_CALL_STATIC;
    }
    return method->holder == known.Object && method->name == SYMBOL("<init>")
               ? HANDLER_CALL_OBJECT_CONSTRUCTOR
               : HANDLER_CALL_DIRECT;
}

static Handler specialize_class_use(Site *site) {
    Opcode opcode = site->bytecode.opcode;
    Class *class = resolve_class(site->thread, site->pool, site->bytecode.index);
    if (class && opcode == OP_ANEWARRAY) {
        class = class_array_of(site->thread, class);
    }
    if (!class || (opcode == OP_NEW && !class_check_instantiable(site->thread, class,
                                                                 "java/lang/InstantiationError"))) {
        return HANDLER_RESOLVE;
    }
    site->resolved.class = address_of(class);
    switch (opcode) {
    case OP_NEW:
        site->to_initialize = class;
        return HANDLER_NEW;
    case OP_MULTIANEWARRAY:
        site->resolved.dimensions = site->bytecode.value;
        return HANDLER_MULTIANEWARRAY;
    case OP_ANEWARRAY:
        return HANDLER_ANEWARRAY;
    default:
        return opcode == OP_CHECKCAST ? HANDLER_CHECKCAST : HANDLER_INSTANCEOF;
    }
}

static Handler specialize(Site *site) {
    Opcode opcode = site->bytecode.opcode;
    if (opcode == OP_LDC || opcode == OP_LDC2_W) {
        return specialize_constant(site);
    }
    if (opcode >= OP_GETSTATIC && opcode <= OP_PUTFIELD) {
        return specialize_field(site);
    }
    return opcode_is_invoke(opcode) ? specialize_call(site) : specialize_class_use(site);
}

Handler code_resolve(Thread *thread, Frame *frame) {
    Instruction *instruction = frame->pc;
    Site site = {.thread = thread,
                 .body = frame->body,
                 .pool = body_pool(frame->body),
                 .resolved = {.bci = instruction->bci, .index = instruction->index}};
    bytecode_decode(site.body->code, site.body->code_length, instruction->bci, &site.bytecode);
    /* A type check of null resolves nothing, so its class need not exist. */
    if ((site.bytecode.opcode == OP_CHECKCAST || site.bytecode.opcode == OP_INSTANCEOF) &&
        !frame->top[-1].object) {
        instruction->null_seen = true;
        return HANDLER_NOP;
    }
    site.resolved.null_seen = instruction->null_seen;
    Handler handler = specialize(&site);
    if (handler == HANDLER_RESOLVE ||
        (site.to_initialize && !class_initialize(thread, site.to_initialize))) {
        return HANDLER_RESOLVE;
    }
    atomic_init(&site.resolved.plain, handler);
    code_rewrite(site.body, instruction, &site.resolved,
                 !site.to_initialize || class_is_initialized(site.to_initialize));
    return thread->exception ? HANDLER_RESOLVE : handler;
}
