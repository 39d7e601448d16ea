#include "vm/jit/front/intrinsics/intrinsics.h"

#include "vm/jit/front/intrinsics/rows.h"
#include "vm/jit/runtime/dependencies.h"
#include "vm/link/loader.h"

/* Of calls beneath a method, as from Math.floor to Math.getExponent. */
enum { HIDDEN_LEVELS = 3 };

unsigned call_gather(const Call *call, Node **inputs) {
    unsigned count = 0;
    for (unsigned i = 0; i < call->count; i++) {
        if (call->arguments[i]) {
            inputs[count++] = call->arguments[i];
        }
    }
    return count;
}

bool plain_routine(Builder *builder, const Call *call, intptr_t detail, Node **result) {
    Node *inputs[MOST_INPUTS];
    unsigned count = call_gather(call, inputs);
    *result = build_leaf(builder, (void *)detail, kind_of_type(call->result), count, inputs);
    return true;
}

static const Row *find_in_class(const Row *row, const Method *method) {
    for (; row->build; row++) {
        if ((!row->name || same_text(row->name, method->name->text)) &&
            (!row->descriptor || starts_with(method->descriptor->text, row->descriptor))) {
            return row;
        }
    }
    return NULL;
}

static const Row *find_row(const Method *method) {
    const IntrinsicClass *tables[] = {number_intrinsics, array_intrinsics, object_intrinsics};
    const Row *row = NULL;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const IntrinsicClass *class = tables[i]; class->name && !row; class ++) {
            if (same_text(class->name, method->holder->name->text)) {
                row = find_in_class(class->rows, method);
            }
        }
    }
    return row;
}

static bool has_probes(const Body *body) {
    for (int32_t i = 0; body->probes && i <= body->code_length; i++) {
        if (body->probes[i]) {
            return true;
        }
    }
    return false;
}

/* Whether a debugger has probed or replaced the method, or what it has been seen to call. The code
   is doomed if one does so later. */
static bool is_watched(Graph *graph, const Method *method, unsigned levels) {
    Body *body = method->body;
    if (!body) {
        return method->probed;
    }
    graph_assume(graph, ASSUME_BODY, body, compilations_of(body)->version);
    if (has_probes(body) || body->previous) {
        return true;
    }
    Bytecode instruction;
    for (uint32_t bci = 0; levels && bci < body->code_length; bci += instruction.length) {
        instruction = body_instruction(body, bci);
        bool calls = opcode_is_invoke(instruction.opcode) && instruction.opcode != OP_INVOKEDYNAMIC;
        const Method *callee = calls ? pool_resolved(body_pool(body), instruction.index) : NULL;
        if (callee && is_watched(graph, callee, levels - 1)) {
            return true;
        }
    }
    return false;
}

/* The library marks neither Arrays.fill, whose loop it expects a compiler to recognise, nor
   StrictMath's natives. */
bool may_be_intrinsic(const Method *method) {
    return method->traits & TRAIT_INTRINSIC ||
           (method->holder->loader == &boot_loader &&
            (method->name == SYMBOL("fill") ||
             method->holder->name == SYMBOL("java/lang/StrictMath")));
}

bool build_intrinsic(Builder *builder, const Call *call, Node **result) {
    Method *method = call->method;
    const Row *row = may_be_intrinsic(method) ? find_row(method) : NULL;
    if (!row || has_trapped(builder, REASON_INTRINSIC)) {
        return false;
    }
    graph_assume(builder->graph, ASSUME_UNWATCHED, NULL, watch_version);
    /* A method handle's call has an erased result. */
    Call declared = {method, call->arguments, call->count, method->result};
    return !is_watched(builder->graph, method, HIDDEN_LEVELS) &&
           row->build(builder, &declared, row->detail, result);
}
