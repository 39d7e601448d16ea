#include "vm/jit/front/intrinsics/intrinsics.h"

#include <stdio.h>

#include "vm/heap/clearing.h"
#include "vm/interp/profile.h"
#include "vm/jit/front/intrinsics/expanders.h"
#include "vm/jit/runtime/codecs.h"
#include "vm/jit/runtime/dependencies.h"
#include "vm/jit/runtime/routines.h"
#include "vm/link/intrinsics.h"
#include "vm/options/compiler_settings.h"
#include "vm/outside/outside.h"
#include "vm/runtime/java_math.h"

typedef struct Expansion {
    bool (*expand)(Builder *builder, const Call *call, intptr_t detail, Node **result);
    intptr_t detail;
} Expansion;

static const Expansion expansions[] = {
#define INTRINSIC(first, last, class_name, name, descriptor, ...) {__VA_ARGS__},
#define EXPAND(name, detail) expand_##name, (intptr_t)(detail)
#include "vm/library/intrinsic_table.h"
};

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

bool debugger_watches_writes(void) {
    return debug_wants(DEBUG_RAW_WRITES);
}

/* A call of the C function in `detail`, which writes nothing and cannot fail. */
EXPANDER(plain_routine) {
    Node *inputs[MOST_INPUTS];
    unsigned count = call_gather(call, inputs);
    *result = build_leaf(builder, (void *)detail, kind_of_type(call->result), count, inputs);
    return true;
}

static const Expansion *expansion_of(const Method *method) {
    int row = intrinsic_find(method);
    return row != NO_INTRINSIC && expansions[row].expand ? &expansions[row] : NULL;
}

static bool has_probes(const Body *body) {
    for (int32_t i = 0; body->probes && i <= body->code_length; i++) {
        if (body->probes[i]) {
            return true;
        }
    }
    return false;
}

bool method_is_watched(Graph *graph, const Method *method, unsigned levels) {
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
        if (callee && method_is_watched(graph, callee, levels - 1)) {
            return true;
        }
    }
    return false;
}

bool has_expander(const Method *method) {
    return expansion_of(method) != NULL;
}

static void report(const Graph *graph, const Method *method) {
    const Method *compiled = graph->body->method;
    fprintf(stderr, "[jit] intrinsic %s.%s%s in %s.%s\n", method->holder->name->text,
            method->name->text, method->descriptor->text, compiled->holder->name->text,
            compiled->name->text);
}

/* A method's own code may load and initialise classes, which a recording would show. It has done
   so once it has run. */
static bool may_have_side_effects(const Method *method) {
    return is_deterministic() && method->body && !intrinsic_has_builtin(intrinsic_find(method)) &&
           !profile_invocations(method->body);
}

bool build_intrinsic(Builder *builder, const Call *call, Node **result) {
    Method *method = call->method;
    const Expansion *expansion = expansion_of(method);
    if (!expansion || has_trapped(builder, REASON_INTRINSIC) || may_have_side_effects(method)) {
        return false;
    }
    graph_assume(builder->graph, ASSUME_UNWATCHED, NULL, watch_version);
    /* A method handle's call has an erased result. */
    Call declared = {method, call->arguments, call->count, method->result};
    bool expanded = !method_is_watched(builder->graph, method, HIDDEN_LEVELS) &&
                    expansion->expand(builder, &declared, expansion->detail, result);
    if (expanded && jit_settings.log_intrinsics) {
        report(builder->graph, method);
    }
    return expanded;
}
