#include "vm/link/verify.h"

#include "vm/link/verify/verifier.h"
#include "vm/runtime/exception.h"

static void add_argument(Verifier *verifier, Cell type) {
    verifier->state->cells[verifier->slot_count++] = type;
    if (kind_is_wide(cell_kind(type))) {
        verifier->state->cells[verifier->slot_count++] = type_upper(type);
    }
}

static void enter_method(Verifier *verifier, const Method *method) {
    verifier->body = method->body;
    verifier->work = verifier->slot_count = verifier->bci = 0;
    verifier_use_state(verifier,
                       arena_allocate(&verifier->method_arena, flow_state_size(method->body)));
    if (!method_is_static(method)) {
        verifier->state->constructing = method->name == SYMBOL("<init>") && verifier->class->super;
        add_argument(verifier,
                     verifier->state->constructing ? CELL_UNINITIALIZED_THIS : verifier->self);
    }
    const Signature *signature = signature_at(verifier, method->descriptor_index);
    for (unsigned i = 0; i < signature->count; i++) {
        add_argument(verifier, signature->parameters[i]);
    }
    verifier->result = signature->result;
}

static void verify_method(Verifier *verifier, const Method *method) {
    arena_release(&verifier->method_arena);
    enter_method(verifier, method);
    find_instructions(verifier);
    check_handlers(verifier);
    if (verifier->inferring) {
        infer_method(verifier);
    } else {
        check_method(verifier);
    }
}

static bool try_methods(Verifier *verifier, const Class *version) {
    if (setjmp(verifier->escape)) {
        return false;
    }
    /* While we load a class, another thread may link this one and even swap its code. */
    for (unsigned i = 0; i < version->method_count && !version->redefinitions; i++) {
        if (version->methods[i]->body) {
            verify_method(verifier, version->methods[i]);
        }
    }
    return true;
}

bool verify_version(Thread *thread, Class *class, const Class *version) {
    Verifier verifier = {.thread = thread,
                         .class = class,
                         .pool = version->pool,
                         .inferring = version->pool->version < VERSION_JAVA_6};
    types_initialize(&verifier);
    bool verified = try_methods(&verifier, version);
    if (!verified && version->pool->version == VERSION_JAVA_6 && !thread->exception) {
        verifier.inferring = true;
        verified = try_methods(&verifier, version);
    }
    if (!verified && !thread->exception) {
        throw_new(thread, verifier.error_class, "%s", verifier.error_message);
    }
    table_free(&verifier.type_places);
    arena_release(&verifier.method_arena);
    arena_release(&verifier.arena);
    return verified;
}

bool verify_class(Thread *thread, Class *class) {
    return verify_version(thread, class, class);
}
